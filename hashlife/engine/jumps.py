"""Advances trees by any number of generations, as a series of power-of-two jumps."""

from collections.abc import Callable
from functools import partial

from hashlife.engine.background import LOCK, settle, unsettled
from hashlife.engine.batches import ALL_DONE
from hashlife.engine.codes import stepper_for
from hashlife.engine.effort import Effort
from hashlife.engine.leaping import FLAT, HASHLIFE, STREAMLIFE, leap
from hashlife.engine.methods import suits
from hashlife.engine.store import FIELD_LAG
from hashlife.engine.tree import Tree, placed
from hashlife.rules import Rule

Progress = Callable[[int, int], object]

DEEP = 1000  # levels; a jump of more could overflow the stack of the caller's thread
ANY_METHOD = (HASHLIFE, STREAMLIFE, FLAT)


def advance(
    tree: Tree,
    rule: Rule,
    generation: int,
    count: int,
    progress: Progress | None = None,
    methods: tuple[int, ...] = ANY_METHOD,
    *,
    surrounded: bool = True,
) -> Tree:
    """The tree ``count`` generations after ``generation``, by any of these methods that suits the rule."""
    forest, done, reported, effort = tree.square.forest, 0, 0, None
    memory = forest.memory
    is_brief = methods[0] == HASHLIFE and max(tree.square.level, count.bit_length()) <= DEEP
    while done < count and (square := tree.square).id:
        left, method = count - done, HASHLIFE
        step_log2 = (left & -left).bit_length() - 1  # short jumps first, while the pattern is small
        with LOCK:
            if unsettled:
                settle()
            memory.calls = calls = memory.calls + 1
            stepper = stepper_for(rule, (generation + done) % len(rule.phases))
            if not is_brief:
                effort = effort or Effort(forest, [method for method in methods if suits(method, rule)])
                method, step_log2 = effort.plan(stepper, step_log2)
            least_level = step_log2 + (FIELD_LAG if method == FLAT else 3)  # so that even light stays inside
            margins = max(2, least_level - square.level) if surrounded else 0
            level = square.level + margins - 1
            task = forest.store, square, square.level, margins, stepper.code, step_log2, method
            shrunk = effort.go_on(partial(leap.native, *task), level > DEEP) if effort else leap.native(*task)
            if forest.halt.value or memory.calls != calls:
                is_brief = False
            else:
                corner = (1 << square.level) - (1 << level) >> 1
                tree = placed(forest, shrunk, level, tree.x + corner, tree.y + corner)
                done += 1 << step_log2
                if effort:
                    effort.finish_jump()
        if progress and done < count:
            under_way = (effort.chooser.progress << step_log2) // ALL_DONE if effort else 0
            progress(reported := max(reported, done + under_way), count)
    if progress:
        progress(count, count)
    return tree


def jump(tree: Tree, rule: Rule, generation: int, count: int, progress: Progress | None = None) -> Tree:
    """The central half of the tree's square, after a power of two up to a quarter of its side."""
    return advance(tree, rule, generation, count, progress, (HASHLIFE, STREAMLIFE), surrounded=False)
