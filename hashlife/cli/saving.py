"""Where a command writes a pattern or a picture."""

import errno
import os
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from hashlife.cli.options import STANDARD_STREAM

if TYPE_CHECKING:
    from hashlife.pattern import Pattern


def check_writable(path: str) -> None:
    """Refuse a path that cannot be written, before any long work is done for it."""
    folder = os.path.dirname(os.path.realpath(path))
    if os.path.isdir(path):
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), path)
    if not os.path.isdir(folder):
        raise OSError(errno.ENOENT, "No such folder", os.path.dirname(path))
    is_replaced = os.path.isfile(path) or not os.path.exists(path)  # unlike a device or a pipe
    is_protected = os.path.exists(path) and not os.access(path, os.W_OK)
    if is_protected or (is_replaced and not os.access(folder, os.W_OK)):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES), path)


def pattern_writer(path: str, format: str | None, like: "Pattern") -> Callable[["Pattern"], None]:
    """A function that saves to a file or to ``-``. The path, and the rule of ``like``, are checked now."""
    from hashlife import formats

    if path == STANDARD_STREAM:
        formats.dumps(like - like, format or "rle")
        return lambda pattern: click.echo(formats.dumps(pattern, format or "rle").encode(), nl=False)
    formats.dumps(like - like, format or formats.format_for(path))
    check_writable(path)
    return lambda pattern: formats.save(pattern, path, format)
