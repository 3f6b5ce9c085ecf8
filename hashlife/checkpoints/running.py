"""``advance_with_checkpoints``: a run in strides, saved between them."""

from time import monotonic

from hashlife.checkpoints.checkpoint import Checkpoint
from hashlife.checkpoints.pace import Pace
from hashlife.engine import Progress
from hashlife.files import StrPath
from hashlife.limits import generation_after
from hashlife.pattern import Pattern, as_pattern

INTERVAL_SECONDS = 60


class _OverdueError(Exception):
    """A stride has used up its time."""

    def __init__(self, reached: int) -> None:
        self.reached = reached  # an estimate, in generations


def advance_with_checkpoints(
    pattern: Pattern,
    generations: int,
    path: StrPath,
    *,
    interval: float = INTERVAL_SECONDS,
    progress: Progress | None = None,
) -> Pattern:
    """``pattern.advance(generations)``, saving to a macrocell file from which the same call resumes.

    The file is saved about every ``interval`` seconds, at the end, and when an exception such as Ctrl-C stops
    the run. A file that holds anything but a checkpoint of this run raises HashlifeError, and is left alone.

    >>> import hashlife as hl
    >>> advance_with_checkpoints(hl.named("acorn"), 2**1000, "checkpoint.mc").population
    633
    """
    target = generation_after(as_pattern(pattern).generation, generations)
    if not interval > 0:
        raise ValueError(f"the interval must be more than 0 seconds, not {interval}")
    checkpoint = Checkpoint(path, pattern, target)
    latest = checkpoint.resume()
    pace, saved_at = Pace(interval), monotonic()

    def watch(part: int, length: int) -> None:
        if progress:
            progress(latest.generation - pattern.generation + part, target - pattern.generation)
        if part < length and monotonic() > began + allowance:
            raise _OverdueError(part)

    try:
        while left := target - latest.generation:
            began, (stride, allowance) = monotonic(), pace.propose(left)
            try:
                latest = latest.advance(stride, progress=watch)
            except _OverdueError as overdue:
                pace.note_overdue(monotonic() - began, overdue.reached)
                continue
            pace.note_finished(monotonic() - began, stride)
            if monotonic() - saved_at >= interval / 2:  # the next stride may take the other half
                checkpoint.save(latest)
                saved_at = monotonic()
    finally:
        checkpoint.save(latest)
    return latest
