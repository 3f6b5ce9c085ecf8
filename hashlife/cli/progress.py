"""The progress bar."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

PATIENCE_SECONDS = 0.5
BAR_STEPS = 1000  # the counts themselves may be too large for a float
# The size is fixed because tqdm draws nothing on a terminal that does not report its own.
BAR_STYLE: dict[str, Any] = {
    "bar_format": "{l_bar}{bar}| {elapsed}",
    "ncols": 60,
    "nrows": 20,
    "leave": False,
    "miniters": 0,
}


@contextmanager
def progress_bar(description: str = "") -> Iterator[Callable[[int, int], None] | None]:
    """A ``progress(done, total)`` callback that draws a bar once a job proves slow; None off a terminal."""
    started, bar = time.monotonic(), None

    def show(done: int, total: int) -> None:
        nonlocal bar
        steps = BAR_STEPS * done // max(total, 1)
        if bar is not None:
            bar.update(steps - bar.n)
        elif done < total and time.monotonic() - started > PATIENCE_SECONDS:
            from tqdm import tqdm

            bar = tqdm(desc=description, total=BAR_STEPS, initial=steps, **BAR_STYLE)

    try:
        yield show if sys.stderr.isatty() else None
    finally:
        if bar is not None:
            bar.close()
