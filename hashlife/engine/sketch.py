"""Python's side of sketches: turning them into trees and back, and a canvas to paint cells on."""

import copyreg
import ctypes
from typing import Any

from hashlife.engine import sketching
from hashlife.engine.adopting import adopt, ledger_size
from hashlife.engine.algebra import UNION
from hashlife.engine.background import LOCK
from hashlife.engine.budget import BUDGET
from hashlife.engine.forest import forest_for
from hashlife.engine.leaves import BITS, BYTES, Layout
from hashlife.engine.memory import blank_pages
from hashlife.engine.notes import new_question
from hashlife.engine.settings import NEGLIGIBLE, reserved
from hashlife.engine.sketching import NO_ROOM, Header
from hashlife.engine.tree import Tree, placed
from hashlife.errors import LimitError

HEADER_WORDS = ctypes.sizeof(Header) // 4
MAX_WORDS = 1 << 32  # or offsets would wrap
SMALL_SKETCH = 4096  # bytes
LARGE_CANVAS = 16 << 20  # bytes; a full canvas of this size is emptied into its tree
CANVAS_SHARE = 1 / 32  # of the memory budget, at most


def _header(layout: Layout) -> bytes:
    return bytes(Header(layout.leaf_level, layout.cell_bits, level=layout.leaf_level, used=HEADER_WORDS))


_BITS_HEADER, _BYTES_HEADER = _header(BITS), _header(BYTES)


def blank_sketch(states: int, size: int = SMALL_SKETCH) -> bytearray:
    """An empty sketch of this many bytes. To make more room, append zeros."""
    sketch = bytearray(size)
    sketch[: len(_BITS_HEADER)] = _BYTES_HEADER if states > 2 else _BITS_HEADER
    return sketch


def from_sketch(sketch: bytes | bytearray, states: int, x: int = 0, y: int = 0) -> Tree:
    """The tree of a sketch whose corner is at (x, y). Its root must lie above the level of a leaf."""
    forest, header = forest_for(states), _read_header(sketch)
    size = ledger_size(header)
    with reserved(size), LOCK:
        ledger = bytearray(size) if size <= NEGLIGIBLE else blank_pages(size)  # most of it is never touched
        return placed(forest, forest.call(adopt, sketch, ledger, new_question()), header.level, x, y)


def _read_header(sketch: bytes | bytearray) -> Header:
    header = Header.from_buffer_copy(sketch)
    if header.used > MAX_WORDS:
        raise LimitError(f"a pattern's distinct squares may take at most {4 * MAX_WORDS >> 30} GiB")
    return header


def to_sketch(tree: Tree) -> bytearray:
    """The sketch of a tree's square, with no room to spare."""
    square, question = tree.square, new_question()
    sketch = blank_sketch(1 << square.forest.layout.cell_bits)
    while (root := square.forest.call(sketching.export, square, square.level, sketch, question)) == NO_ROOM:
        with reserved(2 * len(sketch)):
            sketch += bytes(len(sketch) // 2)
    header = _read_header(sketch)
    header.root, header.level = root, square.level
    sketch[: len(_BITS_HEADER)] = bytes(header)
    del sketch[4 * header.used :]
    return sketch


def _unpickle(sketch: bytes, states: int, x: int, y: int) -> Tree:
    """Stored pickles call this by name, so the form of a sketch must stay readable."""
    return from_sketch(sketch, states, x, y)


def _pickle(tree: Tree) -> tuple[Any, ...]:
    return _unpickle, (bytes(to_sketch(tree)), 1 << tree.square.forest.layout.cell_bits, tree.x, tree.y)


copyreg.pickle(Tree, _pickle)


def with_states(tree: Tree, states: int) -> Tree:
    """The same cells in the layout for this many states, which must be able to hold them."""
    if forest_for(states) is tree.square.forest:
        return tree
    roomy = Tree(tree.frame(tree.x, tree.y, max(tree.square.level, BITS.leaf_level + 1)))
    return from_sketch(to_sketch(roomy), states, tree.x, tree.y)


class Canvas:
    """Collects cells that a kernel paints, in bounded memory. Where cells are painted twice, the later wins.

    The kernel keeps its place in a Struct, and returns when ``paint`` runs out of room::

        while not paint_my_cells(canvas.sketch, cursor, data):
            canvas.make_room()
        tree = canvas.tree()
    """

    def __init__(self, states: int) -> None:
        self.states, self.sketch = states, blank_sketch(states)
        self._earlier: Tree | None = None

    def make_room(self) -> None:
        if 4 * len(self.sketch) <= min(LARGE_CANVAS, CANVAS_SHARE * BUDGET.memory):
            self.sketch += bytes(3 * len(self.sketch))
        else:
            self._earlier, self.sketch = self.tree(), blank_sketch(self.states, len(self.sketch))

    def tree(self, x: int = 0, y: int = 0) -> Tree:
        """All that has been painted, with the canvas's corner at (x, y)."""
        latest = from_sketch(self.sketch, self.states, x, y)
        return latest if self._earlier is None else self._earlier.shift(x, y).combine(latest, UNION)
