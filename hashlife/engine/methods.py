"""Chooses how to advance, from what the work so far has been like. All ways give the same cells."""

from functools import partial
from math import sqrt

from hashlife.engine.background import shielded
from hashlife.engine.batches import ALL_DONE
from hashlife.engine.codes import Stepper
from hashlife.engine.forest import Forest
from hashlife.engine.leaping import FLAT, HASHLIFE, SAMPLES, STREAMLIFE, sample_streams
from hashlife.engine.store import FIELD_STEP_LOG2
from hashlife.rules import Rule

FIRST_TRIAL = 1_500_000  # nodes stepped before streams are first tried; then again at each doubling
ROUNDS, ROUND_SHARE = 8, 1 / 256  # of the work so far, at most, for each round of samples
CLEARLY = 1.3  # over two and a half standard deviations, whatever the share
STREAMS_ENOUGH = 0.59  # the share of the work so far that StreamLife would have spared
WORTH_RESTARTING = 3  # how many times the work so far must seem to lie ahead

FIRST_LOOK = 8192  # nodes stepped before a jump may be called chaos; twice as many after each spell of it
CHAOS_ENOUGH = 0.4  # new leaves for each node stepped; machines make fewer
LONGEST_FLAT_LOG2 = 10  # so that the end of chaos is soon noticed
BANDS_PER_LEAF = 128  # as many as take the time that Hashlife does to make a new leaf
BANDS_PER_JUMP = 20_000  # and to start a jump


def suits(method: int, rule: Rule) -> bool:
    """Only Hashlife takes many states, and StreamLife also needs a steady background."""
    return method == HASHLIFE or (rule.states == 2 and (method == FLAT or len(rule.phases) == 1))


class Chooser:
    """The method for a series of jumps. It starts with the first that is allowed."""

    def __init__(self, forest: Forest, allowed: list[int]) -> None:
        self.forest, self.allowed = forest, allowed
        self.patience = FIRST_LOOK
        self.credit = self.most_credit = 0  # bands that earlier flat jumps saved, and the next may waste
        self._begin(allowed[0])

    def _begin(self, method: int) -> None:
        self.method = method
        self.stepped = self.swept = self.progress = 0
        self.tried_at = self.progress_when_tried = self.avoidable = 0
        self.leaves_before = self.forest.store.leaf_table.made

    def plan(self, stepper: Stepper, step_log2: int) -> tuple[int, int]:
        """The method and step for the next attempt at a jump. A change of either starts the jump again."""
        is_free = len(self.allowed) > 1
        if is_free:
            self._review(stepper, step_log2)
        if self.method == STREAMLIFE:
            shielded(partial(stepper.prepare_streams, self.forest.memory))
        if self.method != FLAT:
            return self.method, step_log2
        if step_log2 < FIELD_STEP_LOG2:
            return HASHLIFE, step_log2
        if not stepper.code.odd_sweeper:
            shielded(stepper.prepare_fields)
        return FLAT, min(step_log2, LONGEST_FLAT_LOG2) if is_free else step_log2

    def note(self, stepped: int, swept: int, progress: int) -> None:
        """Count the work of an attempt."""
        self.stepped, self.swept = self.stepped + stepped, self.swept + swept
        self.progress = max(self.progress, min(progress, ALL_DONE - 1))

    def finish_jump(self) -> None:
        if self.method == FLAT:
            self.credit = min(self._bands_saved - BANDS_PER_JUMP, self.most_credit)
        self._begin(FLAT if self.method == FLAT else self.allowed[0])

    def fall_back(self) -> bool:
        """Keep to Hashlife, which needs the least memory. False if that is no change, or is not allowed."""
        if self.method == HASHLIFE or HASHLIFE not in self.allowed:
            return False
        self.allowed = [HASHLIFE]
        self._begin(HASHLIFE)
        return True

    def _review(self, stepper: Stepper, step_log2: int) -> None:
        if self.method == FLAT and self._bands_saved < 0:
            self.patience *= 2
            self._begin(HASHLIFE)
        elif self.method == HASHLIFE and FLAT in self.allowed and self._is_chaos(stepper, step_log2):
            self.credit = self.most_credit = self._worth_of_new_leaves  # since they will not be new again
            self._begin(FLAT)
        elif self.method == HASHLIFE and STREAMLIFE in self.allowed and self._are_streams(stepper):
            self._begin(STREAMLIFE)

    @property
    def _new_leaves(self) -> int:
        return self.forest.store.leaf_table.made - self.leaves_before

    @property
    def _worth_of_new_leaves(self) -> int:
        """In place of each that a field makes, Hashlife would make two in turn. Others it would look up."""
        return 2 * BANDS_PER_LEAF * self._new_leaves

    @property
    def _bands_saved(self) -> int:
        return self.credit + self._worth_of_new_leaves - self.swept

    def _is_chaos(self, stepper: Stepper, step_log2: int) -> bool:
        """Whether so little has repeated that the jump would end sooner if it began again in fields."""
        return (
            step_log2 >= FIELD_STEP_LOG2
            and self.stepped >= self.patience
            and self.progress < ALL_DONE // 2
            and self._new_leaves >= CHAOS_ENOUGH * self.stepped
            and stepper.is_intricate  # or else fields save less than they cost to lay out
        )

    def _are_streams(self, stepper: Stepper) -> bool:
        """Whether most of the work has gone on nodes that StreamLife would never have made."""
        if self.stepped < max(2 * self.tried_at, FIRST_TRIAL):
            return False
        work, gain = self.stepped - self.tried_at, self.progress - self.progress_when_tried
        self.tried_at, self.progress_when_tried = self.stepped, self.progress
        if work * (ALL_DONE - self.progress) < WORTH_RESTARTING * self.stepped * gain:
            return False
        needed = (STREAMS_ENOUGH * self.stepped - self.avoidable) / work
        self.avoidable += int(work * self._share_of_streams(stepper, work, needed))
        return self.avoidable >= STREAMS_ENOUGH * self.stepped

    def _share_of_streams(self, stepper: Stepper, latest: int, needed: float) -> float:
        """Sample the latest nodes, in rounds, until it is clear whether the share is more than is needed."""
        forest, passing, sampled = self.forest, 0, 0
        shielded(partial(stepper.prepare_streams, forest.memory, for_trial=True))
        count = forest.store.node_table.count.value
        since = max(1, count - latest)
        stride = (count - since) // SAMPLES
        for turn in range(ROUNDS):
            first = since + turn * stride // ROUNDS
            trial = partial(sample_streams.native, forest.store, stepper.code, first, stride)
            found, tried = forest.try_with_fuel(trial, int(ROUND_SHARE * self.stepped))
            passing, sampled = passing + found, sampled + max(tried, SAMPLES // 4)
            if forest.memory.is_exhausted or abs(passing - needed * sampled) > CLEARLY * sqrt(sampled):
                break
        return passing / sampled
