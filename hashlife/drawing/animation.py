"""Moving pictures."""

import os
from collections.abc import Iterable, Iterator
from typing import IO

from PIL import Image

from hashlife import engine
from hashlife.drawing import LEAST_FPS, MOST_FPS, images, views
from hashlife.drawing.palette import Colors, channels, palette
from hashlife.engine import Progress
from hashlife.errors import FormatError
from hashlife.files import StrPath, replacing
from hashlife.geometry import Box
from hashlife.pattern import Pattern, as_pattern
from hashlife.stages import listed, stages

MAX_FRAMES = 10_000


def animate(
    pattern: Pattern,
    generations: Iterable[int],
    path: StrPath,
    *,
    box: Box | None = None,
    follow: bool = False,
    size: int = 480,
    fps: float = 20,
    colors: Colors | None = None,
    progress: Progress | None = None,
) -> None:
    """Write a looping GIF with a frame for ``pattern.advance(n)``, for each n in ``generations``.

    The view is steady: it is ``box``, or else holds every frame. With ``follow`` it stays centred on the
    pattern, and zooms out as that grows. ``size`` and ``colors`` are as in ``render``.

    >>> import hashlife as hl
    >>> hl.animate(hl.named("glider"), range(16), "glider.gif", size=120)
    """
    counts = listed(as_pattern(pattern), generations, MAX_FRAMES, "frames")
    if not counts:
        raise ValueError("an animation needs at least one generation")
    if not LEAST_FPS <= fps <= MOST_FPS:
        raise ValueError(f"a GIF shows from {LEAST_FPS} to {MOST_FPS} frames a second, not {fps}")
    if follow and box is not None:
        raise ValueError("give either a box or follow=True, not both")
    if os.path.splitext(path)[1].lower() != ".gif":
        raise FormatError(f"an animation is saved as GIF, so {os.fspath(path)!r} must end in .gif")
    images.dimensions(views.ORIGIN if box is None else views.checked(box), size)  # refuse before the run
    paints = palette(pattern, colors)

    def report(done: int) -> None:
        if progress:
            progress(done, 2 * len(counts))  # each frame is run, and then drawn

    def frames() -> Iterator[Image.Image]:
        for done, (later, view) in enumerate(zip(patterns, boxes, strict=True), len(counts) + 1):
            yield _in_256_colors(images.draw(later, view, pixels, colors), paints)
            report(done)

    with replacing(path) as file:
        reached = {}
        for count, later in stages(pattern, sorted(set(counts))):
            reached[count] = later
            report(len(reached))
        patterns = [reached[count] for count in counts]
        boxes = list(views.following(patterns)) if follow else [box or views.steady(patterns)] * len(counts)
        pixels = images.dimensions(boxes[-1], size)
        with engine.reserved(len(counts) * pixels[0] * pixels[1]):  # Pillow keeps every frame until the end
            _write_gif(frames(), file, fps)


def _in_256_colors(image: Image.Image, paints: list[int]) -> Image.Image:
    is_grey = all(len(set(channels(paint))) == 1 for paint in paints)
    return image.convert("L") if is_grey else image.quantize(method=Image.Quantize.MAXCOVERAGE)


def _write_gif(frames: Iterator[Image.Image], file: IO[bytes], fps: float) -> None:
    milliseconds = 10 * round(100 / fps)  # a GIF counts in hundredths of a second
    next(frames).save(
        file, "GIF", save_all=True, append_images=frames, duration=milliseconds, loop=0, optimize=False
    )
