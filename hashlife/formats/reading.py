"""``parse`` and ``load``, which turn what they are given into plain text for ``detection``."""

import codecs
import io
import os
import zlib
from collections.abc import Iterable
from contextlib import nullcontext
from typing import IO

from hashlife.engine import reserved
from hashlife.errors import FormatError, LimitError
from hashlife.files import StrPath, as_paths, naming
from hashlife.formats import detection, rle
from hashlife.formats.limits import CHUNK_BYTES, MAX_BYTES, is_highly_compressed, max_expansion
from hashlife.formats.source import Source
from hashlife.pattern import Pattern
from hashlife.rules import Rule

GZIP_MAGIC = b"\x1f\x8b"
NO_BREAK_SPACE = "\N{NO-BREAK SPACE}".encode()  # web pages indent with it


def parse(text: str | bytes, *, rule: Rule | str | None = None, rule_path: Iterable[StrPath] = ()) -> Pattern:
    """The pattern in text of any format, or of an apgcode.

    ``rule`` overrides the text's own. A rule that is not built in is sought as NAME.rule in ``rule_path``.

    >>> parse("bo$2bo$3o!").population
    5
    """
    if isinstance(text, str):
        text = text.encode(errors="replace")
    elif not isinstance(text, bytes):
        raise TypeError(f"expected text, not {type(text).__name__}; to open a file, use load")
    pattern = rle.read_plain(text, rule)
    return detection.read(_source(text, rule, rule_path)) if pattern is None else pattern


def load(
    file: StrPath | IO[bytes] | IO[str], *, rule: Rule | str | None = None, rule_path: Iterable[StrPath] = ()
) -> Pattern:
    """The pattern in a file of any format, plain or gzipped. ``file`` is a path or an open file.

    ``rule`` overrides the file's own. A rule that is not built in is sought as NAME.rule in the file's
    folder, and then in ``rule_path``.

    >>> load(io.StringIO("x = 3, y = 1, rule = B36/S23\\n3o!")).rule
    Rule('B36/S23')
    """
    if isinstance(file, str | os.PathLike):
        with open(file, "rb") as opened:
            return load(opened, rule=rule, rule_path=rule_path)
    if not hasattr(file, "read"):
        raise TypeError(f"expected a path or an open file, not {type(file).__name__}; for text, use parse")
    name = getattr(file, "name", None)
    path = os.fspath(name) if isinstance(name, str | os.PathLike) else ""
    own_folder = [os.path.dirname(path)] if os.path.isfile(path) else []
    folders = [*own_folder, *as_paths(rule_path)]
    with naming(path) if path else nullcontext():
        return detection.read(_source(_contents(file, MAX_BYTES, "the file"), rule, folders))


def _source(data: bytes, rule: Rule | str | None, rule_path: Iterable[StrPath]) -> Source:
    size = len(data)
    if data.startswith(GZIP_MAGIC):
        data = _gunzipped(data)
    return Source(_tidied(data), rule, rule_path, is_highly_compressed(len(data), size))


def _contents(file: IO[bytes] | IO[str] | io.BufferedIOBase, limit: int, what: str) -> bytes:
    """All that is left in a file, read in pieces so that an endless one is stopped in time."""
    contents = io.BytesIO()
    try:
        while chunk := file.read(CHUNK_BYTES):
            if (size := contents.tell() + len(chunk)) > limit:
                raise LimitError(f"{what} is over the limit of {limit:,} bytes")
            with reserved(2 * size):  # growing and tidying may each make a copy
                contents.write(chunk.encode(errors="replace") if isinstance(chunk, str) else chunk)
    except UnicodeDecodeError as error:
        raise FormatError(f"the text is not {error.encoding}; open the file in binary mode") from None
    return contents.getvalue()


def _gunzipped(data: bytes) -> bytes:
    import gzip

    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            return _contents(file, max_expansion(len(data)), "what this gzip file expands to")
    except EOFError:
        raise FormatError("truncated gzip data") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise FormatError(f"damaged gzip data ({error})") from None


def _tidied(data: bytes) -> bytes:
    """The text without a byte-order mark, with plain spaces, and with LF at the ends of its lines."""
    if not data.isascii():
        data = data.removeprefix(codecs.BOM_UTF8).replace(NO_BREAK_SPACE, b" ")
    if ord("\r") in data:  # CRLF that is written again in text mode becomes CR CR LF
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data
