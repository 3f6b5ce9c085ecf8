"""The transitions of a rule with more than two states, as a layered decision diagram."""

from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import chain
from typing import TypeVar

import attrs

from hashlife.errors import LimitError
from hashlife.geometry import Symmetry
from hashlife.rules.neighbourhoods import Offset, in_lookup_order

MAX_STATES = 256
MAX_ENTRIES = 1 << 24
MAX_WORK = 15_000_000  # steps of about one dictionary lookup; the heaviest of Golly 3.3 takes a tenth

Key = TypeVar("Key", bound=Hashable)
# What one neighbour, at an offset and in a state, tells a cell. Each bit is one fact.
Sense = Callable[[Offset, int], int]


@attrs.frozen
class Diagram:
    """A rule's transitions as one lookup for each cell that it reads.

    Start with ``at = 0``. For the state of each of ``neighbours``, set ``at = table[at + state]``. The last
    ``at`` is the next state. ``table`` holds native unsigned 32-bit integers. The centre is read first, and
    rules with the same transitions have equal diagrams.
    """

    states: int
    neighbours: tuple[Offset, ...]
    table: bytes = attrs.field(repr=False)

    def next_state(self, states: Iterable[int]) -> int:
        """The centre's next state, given the states of ``neighbours``."""
        table, at = memoryview(self.table).cast("I"), 0
        for state in states:
            at = table[at + state]
        return at

    def commutes_with(self, symmetry: Symmetry) -> bool:
        """Whether transforming and then stepping is the same as stepping and then transforming."""
        images = tuple(symmetry.apply(*cell) for cell in self.neighbours)
        if images == self.neighbours:
            return True
        if set(images) != set(self.neighbours):
            return False
        builder = Builder(self.states, budget=float("inf"))
        return builder.is_unchanged_by(builder.load(self), [self.neighbours.index(cell) for cell in images])


def group(keys: Iterable[Key]) -> tuple[bytes, list[Key]]:
    """The distinct keys in order of appearance, and before them the place among those of each key."""
    places: dict[Key, int] = {}
    return bytes([places.setdefault(key, len(places)) for key in keys]), list(places)


class Builder:
    """Makes each distinct node once. The numbers below ``MAX_STATES`` are next states, and the rest nodes.

    Most states lead to the same few children, so a node is its distinct children and, for each state, a byte
    that says which of them it leads to.
    """

    def __init__(self, states: int, budget: float = MAX_WORK) -> None:
        self.states, self.budget = states, budget
        self.nodes: list[tuple[bytes, tuple[int, ...]]] = [(b"", ())] * MAX_STATES
        self._numbers: dict[tuple[bytes, tuple[int, ...]], int] = {}

    def spend(self, work: int) -> None:
        """Account for work done, so that a rule that would expand without bound is refused."""
        self.budget -= work
        if self.budget < 0:
            raise LimitError(f"the rule takes more than the limit of {MAX_WORK:,} steps to expand")

    def node(self, branches: bytes, children: Sequence[int]) -> int:
        """The node that takes each state to ``children[branches[state]]``, with branches as `group` gives."""
        self.spend(30 + len(children))
        if len(set(children)) < len(children):
            merged, children = group(children)
            branches = branches.translate(merged.ljust(256))
        node = branches, tuple(children)
        if (number := self._numbers.setdefault(node, len(self.nodes))) == len(self.nodes):
            self.nodes.append(node)
        return number

    def finish(self, root: int, cells: tuple[Offset, ...]) -> Diagram:
        """The diagram whose layers read ``cells``, less any layer that decides nothing."""
        layers = [[root]]
        for _ in cells:
            layers.append(list(dict.fromkeys(chain.from_iterable(self.nodes[n][1] for n in layers[-1]))))
        read = [d for d in range(len(cells)) if d == 0 or any(len(self.nodes[n][1]) > 1 for n in layers[d])]
        kept = [number for depth in read for number in layers[depth]]
        if len(kept) * self.states > MAX_ENTRIES:
            raise LimitError(
                f"the rule's decision diagram has more than the limit of {MAX_ENTRIES:,} entries"
            )
        # What stands for each number in the table: a state itself, a kept node its offset, and a node of a
        # dropped layer whatever stands for its only child.
        entry = {state: state for state in range(self.states)}
        entry |= {number: place * self.states for place, number in enumerate(kept)}
        for number in chain.from_iterable(reversed(layers)):
            if number not in entry:
                entry[number] = entry[self.nodes[number][1][0]]
        table = array("I")
        for number in kept:
            branches, children = self.nodes[number]
            targets = [entry[child] for child in children]
            table.fromlist([targets[branch] for branch in branches])
        return Diagram(self.states, tuple(cells[depth] for depth in read), table.tobytes())

    def load(self, diagram: Diagram) -> int:
        """The root of a finished diagram."""
        table = memoryview(diagram.table).cast("I")

        @cache
        def visit(at: int, layers: int) -> int:
            if not layers:
                return at
            branches, targets = group(table[at : at + self.states])
            return self.node(branches, [visit(target, layers - 1) for target in targets])

        return visit(0, len(diagram.neighbours))

    def is_unchanged_by(self, root: int, order: list[int]) -> bool:
        """Whether the function is the same with its layers in this order, which must begin with 0."""
        twins: dict[int, int] = {}
        below = {branches for number, (branches, _) in enumerate(self.nodes) if branches and number != root}
        # States that every node below the root treats alike need trying only once.
        unlike = list(dict(zip(zip(*below, strict=True), range(self.states), strict=True)).values())

        @cache
        def fix(number: int, depth: int, state: int) -> int:
            """The node with one layer's state fixed, and that layer removed."""
            branches, children = self.nodes[number]
            if not depth:
                return children[branches[state]]
            return self.node(branches, [fix(child, depth - 1, state) for child in children])

        def agree(number: int, twin: int, order: list[int]) -> bool:
            """Whether a node is what its twin would be, were the twin's layers read in this order."""
            if not order:
                return number == twin
            if number in twins:
                return twins[number] == twin
            twins[number] = twin
            rest = [depth - (depth > order[0]) for depth in order[1:]]
            states = range(self.states) if number == root else unlike
            return all(agree(fix(number, 0, s), fix(twin, order[0], s), rest) for s in states)

        return agree(root, root, order)


def deduce(
    states: int, cells: tuple[Offset, ...], sense: Callable[[int], Sense], decide: Callable[[int, int], int]
) -> Diagram:
    """The diagram of a rule in which a cell gathers facts from its neighbours and then decides.

    ``sense(centre)(offset, state)`` gives one neighbour's facts as bits, and ``decide(centre, facts)`` gives
    the next state from the OR of them all.
    """
    builder, cells = Builder(states), in_lookup_order(cells)

    @cache
    def heard(sensor: Sense, cell: Offset) -> tuple[bytes, list[int]]:
        return group(sensor(cell, state) for state in range(states))

    @cache
    def visit(centre: int, sensor: Sense, depth: int, facts: int) -> int:
        if depth == len(cells):
            return decide(centre, facts)
        branches, news = heard(sensor, cells[depth])
        return builder.node(branches, [visit(centre, sensor, depth + 1, facts | new) for new in news])

    by_centre = [visit(centre, sense(centre), 1, 0) for centre in range(states)]
    return builder.finish(builder.node(*group(by_centre)), cells)
