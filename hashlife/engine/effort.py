"""Sees a long jump through, a slice at a time. Between slices it makes room, and chooses the threads."""

import ctypes
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

from hashlife.engine.background import with_deep_stack
from hashlife.engine.budget import BUDGET, MAX_THREADS
from hashlife.engine.codes import Stepper
from hashlife.engine.forest import BRIEF_FUEL, Forest
from hashlife.engine.leaping import FLAT
from hashlife.engine.methods import Chooser
from hashlife.engine.successor import assist
from hashlife.errors import LimitError

Shrunk = tuple[int, int, int, int]

SLICE_SECONDS = 0.2  # between reports of progress, when other threads also get their turn
SHORT_JUMP = BRIEF_FUEL // 4  # nodes; less is not worth starting a thread for
ENDLESS_FUEL = 1 << 62
WIDE_ENOUGH = 0.5  # the share of the work that must come in wide batches for threads to pay
BYTES_PER_THREAD = 16 << 20  # each holds an unfinished path that cannot be collected
BUSY_ENOUGH = 0.7  # the share of its cores that a team must really get
SECONDS_TO_STAND_BACK = 2.0


class _Load:
    """How many cores other programs last left us, and for how long to assume so."""

    free_cores, until = 0, 0.0


_load = _Load()


class Effort:
    """Jumps that have halted at least once. Finished work is memoised, so each attempt gets further."""

    def __init__(self, forest: Forest, methods: list[int]) -> None:
        self.forest, self.chooser = forest, Chooser(forest, methods)
        self.stepped, self.team_size = 0, 1
        forest.memory.follow_budget()

    def plan(self, stepper: Stepper, step_log2: int) -> tuple[int, int]:
        """Make room for one more attempt, and choose its method and step. The caller holds LOCK."""
        memory, method = self.forest.memory, self.chooser.method
        if memory.is_exhausted:
            try:
                memory.make_room(mid_jump=True)
            except LimitError:
                if not self.chooser.fall_back():
                    raise
                memory.follow_budget()
        plan = self.chooser.plan(stepper, step_log2)
        if self.chooser.method != method:
            self.stepped = 0  # so that the change is soon reviewed
        return plan

    def go_on(self, attempt: Callable[[], Shrunk], is_deep: bool) -> Shrunk:
        forest, workers = self.forest, self.forest.memory.workers[: self.team_size]
        for worker in workers:
            worker.stepped = worker.stepped_wide = worker.swept = 0
        if self.stepped < SHORT_JUMP and not is_deep:
            shrunk = forest.try_with_fuel(attempt, SHORT_JUMP)
        else:
            began, used = time.perf_counter(), time.process_time()
            shrunk = forest.try_with_fuel(partial(self._as_a_team, attempt), ENDLESS_FUEL, SLICE_SECONDS)
            self._mind_the_load(time.process_time() - used, time.perf_counter() - began)
        lately = sum(worker.stepped for worker in workers)
        self.stepped += lately
        self.chooser.note(lately, sum(worker.swept for worker in workers), workers[0].progress)
        if self.stepped >= SHORT_JUMP:
            is_wide = sum(worker.stepped_wide for worker in workers) > WIDE_ENOUGH * lately
            self.team_size = _affordable_threads() if is_wide else 1
        return shrunk

    def finish_jump(self) -> None:
        self.chooser.finish_jump()
        if self.chooser.method != FLAT:  # whose jumps are many and alike
            self.stepped, self.team_size = 0, 1

    def _mind_the_load(self, used: float, elapsed: float) -> None:
        """A thread without a core holds up all that wait for it, so on a busy machine use fewer."""
        if (
            elapsed > SLICE_SECONDS / 4
            and used < BUSY_ENOUGH * self.team_size * elapsed
            and self.team_size > 1
        ):
            _load.free_cores, _load.until = int(used / elapsed), time.perf_counter() + SECONDS_TO_STAND_BACK

    def _as_a_team(self, attempt: Callable[[], Shrunk]) -> Shrunk:
        memory, store = self.forest.memory, self.forest.store
        helpers = []
        with suppress(RuntimeError, OSError):  # out of threads or memory: go on with those that we have
            memory.equip(self.team_size)
            store.team_size, store.yield_processor = self.team_size, _yield_processor()
            for index in range(1, self.team_size):
                memory.workers[index].top, memory.workers[index].fuel = 0, ENDLESS_FUEL
                helper = threading.Thread(target=assist.native, args=(store, index), daemon=True)
                with_deep_stack(helper.start)
                helpers.append(helper)
        shrunk = attempt()
        has_halted, store.halt.value = store.halt.value, 1
        for helper in helpers:
            helper.join()
        store.team_size, store.halt.value = 1, has_halted
        return shrunk


def _affordable_threads() -> int:
    threads = min(BUDGET.threads, MAX_THREADS, BUDGET.memory // BYTES_PER_THREAD)
    return max(1, min(threads, _load.free_cores) if time.perf_counter() < _load.until else threads)


@cache
def _yield_processor() -> int:
    if sys.platform == "win32":
        function = ctypes.windll.kernel32.SwitchToThread
    else:
        function = ctypes.CDLL(None).sched_yield
    return ctypes.c_void_p.from_buffer(function).value or 0
