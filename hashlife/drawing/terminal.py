"""Showing and playing patterns on standard output."""

import os
import shutil
import sys
import time
from collections.abc import Iterable

from hashlife.drawing import text, views
from hashlife.geometry import Box
from hashlife.pattern import Pattern

SPARE_ROWS = 3  # for the caption and the prompt
# A second screen, with no cursor and no wrapping of long lines, and the way back.
ENTER, LEAVE = "\x1b[?1049h\x1b[?25l\x1b[?7l", "\x1b[?7h\x1b[?25h\x1b[?1049l"
HOME, CLEAR_LINE, CLEAR_BELOW = "\x1b[H", "\x1b[K", "\x1b[J"


def screenful(pattern: Pattern, box: Box, style_name: str | None = None) -> str:
    """A drawing that fits the terminal, and its caption. Unless a style is named, the clearest is taken."""
    columns, rows = shutil.get_terminal_size()
    room, encoding = (columns, max(1, rows - SPARE_ROWS)), sys.stdout.encoding or "utf-8"
    if style_name is None and not encoding.lower().startswith("utf"):
        style_name = "ascii"
    elif style_name is None:
        style_name = "blocks" if text.STYLES["blocks"].cells_per_dot(box, *room) == 1 else "braille"
    style = text.STYLES[style_name]
    scale = style.cells_per_dot(box, *room)
    in_color = pattern.rule.states > 2 and _is_terminal() and not os.environ.get("NO_COLOR")
    caption = text.describe(pattern) + f"; a dot is {scale:,} x {scale:,} cells" * (scale > 1)
    return "\n".join([*text.lines(pattern, box, style, scale, in_color), caption])


def play(
    patterns: Iterable[Pattern], box: Box | None, follow: bool, style_name: str | None, fps: float
) -> None:
    """Draw each pattern over the last, and leave the final one. Off a terminal, print them all in turn."""
    is_live, drawing, view, due = _is_terminal(), "", box, time.monotonic()
    try:
        print(ENTER * is_live, end="")
        for pattern in patterns:
            view = box or _next_view(view, pattern, follow)
            drawing = screenful(pattern, view, style_name)
            if is_live:
                time.sleep(max(0, due - time.monotonic()))
                due = time.monotonic() + 1 / fps
                cleared = CLEAR_LINE + drawing.replace("\n", "\n" + CLEAR_LINE)
                print(HOME + cleared + CLEAR_BELOW, end="", flush=True)
            else:
                print(drawing)
    finally:
        if is_live:
            print(text.RESET + LEAVE + drawing, flush=True)


def _next_view(view: Box | None, pattern: Pattern, follow: bool) -> Box:
    """The future is unknown, so a view that proves too small grows with room to spare."""
    needed = views.steady([pattern])
    if view is None or not pattern:
        return view or needed
    if follow:
        return views.centred(needed, max(view.width, needed.width), max(view.height, needed.height))
    if pattern.bounds and view | pattern.bounds == view:
        return view
    wider = view | needed
    return wider.grow(min(wider.width, wider.height) // 4)


def _is_terminal() -> bool:
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
