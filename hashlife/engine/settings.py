"""Changing the budgets, and drawing on them for memory outside the store."""

import operator
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from hashlife.engine.background import LOCK, settle, shielded
from hashlife.engine.budget import BUDGET, parse_size
from hashlife.engine.housekeeping import bytes_in_use, fits, follow_budget, out_of_room

NEGLIGIBLE = 1 << 18  # bytes
_NO_RESERVATION = nullcontext()


def configure(*, memory: int | str | None = None, threads: int | None = None) -> None:
    """Set the budgets of this process. Whatever is left out stays as it is.

    ``memory`` is a number of bytes, or text such as ``"2GB"`` or ``"512MiB"``; at first it is half of what
    the process may use. ``threads`` is at first the number of cores, or 1 in a worker of a process pool.
    """
    if threads is not None and operator.index(threads) < 1:
        raise ValueError(f"threads must be at least 1, not {threads}")
    with LOCK:
        settle()
        if memory is not None:
            BUDGET.memory = parse_size(memory)
            shielded(follow_budget)
        if threads is not None:
            BUDGET.chosen_threads = operator.index(threads)


def thread_budget() -> int:
    """How many cores ``configure`` lets us use."""
    return BUDGET.threads


def reserved(size: int) -> AbstractContextManager[None]:
    """Count a temporary buffer against the memory budget, or raise LimitError if it cannot fit."""
    return _NO_RESERVATION if size <= NEGLIGIBLE else _reservation(size)


@contextmanager
def _reservation(size: int) -> Iterator[None]:
    ticket = object()
    try:
        with LOCK:
            settle()
            if bytes_in_use() + size > BUDGET.memory and not shielded(lambda: fits(size, insist=True)):
                raise out_of_room()
            BUDGET.reservations[ticket] = size
        yield
    finally:
        BUDGET.reservations.pop(ticket, None)  # without LOCK: Python may finalise us in a shielded task
