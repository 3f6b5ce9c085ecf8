"""The quadtree, and Hashlife on it.

**Squares.** A square of side 2^k is a *leaf*, which holds cells, or a *node*, which holds the ids of four
squares of half its side (``store``). Equal squares are stored once (``interning``), so a pattern costs what
its distinct parts cost. A ``Tree`` is a square with a place in the plane.

**Time.** No signal outruns one cell a generation, so a square alone decides its central half for 2^(k-2)
generations. That *successor* is made from the successors of thirteen squares of half the side, and is
memoised in the node (``successor``). The recursion ends at a block of four leaves, which is stepped by
machine code made from the rule (``steppers``). The rule touches nothing else. ``jumps`` adds empty margins
and composes any number of generations from powers of two.

**Methods.** The same recursion can run on two layers, for streams of ships that pass each other
(``streams``), or end early at large squares that are stepped flat, for chaos (``fields``). ``methods``
chooses by measuring.

**Speed.** Hashlife spends its time waiting for memory. So the recursion takes whole batches of nodes, and
each pass over a batch prefetches what the next pass reads. Wide batches are split between threads
(``sharing``).

**Halting.** Kernels allocate nothing. When a table is full or time is up, the store *halts*: kernels
unwind, Python grows or collects the store (``housekeeping``, ``collector``), reports progress, and calls
again. Finished work is memoised, so little is lost. A collection renumbers squares, so Python holds them
only through handles (``forest``).

**Everything else** is a walk over the tree that notes its answers (``notes``), and so meets each distinct
node about once: ``algebra``, ``framing``, ``measuring``, ``pairs``. Files pass through *sketches*, which are
quadtrees in a plain buffer (``sketching``, ``adopting``).

Code outside this package uses only the names below. Those in the second group are for its kernels.
"""

from hashlife.engine.algebra import DIFFERENCE, INTERSECTION, SYMMETRIC_DIFFERENCE, UNION, UNMATCHED
from hashlife.engine.building import from_cells, from_grid, union
from hashlife.engine.emitting import STRIPE, STRIPES, emit_generation, emit_loop
from hashlife.engine.forest import Square
from hashlife.engine.framing import part
from hashlife.engine.interning import intern_leaf, join
from hashlife.engine.jumps import ANY_METHOD, Progress, advance, jump
from hashlife.engine.leaping import FLAT, HASHLIFE, STREAMLIFE
from hashlife.engine.leaves import cell_in, occupied, row_of
from hashlife.engine.measuring import population
from hashlife.engine.methods import suits
from hashlife.engine.notes import UNKNOWN, new_question, question_about, recall, remember
from hashlife.engine.settings import configure, reserved, thread_budget
from hashlife.engine.sketch import Canvas, blank_sketch, from_sketch, to_sketch, with_states
from hashlife.engine.sketching import NO_ROOM, add_record, header_of, leaf_to_paint, paint
from hashlife.engine.store import EMPTY, Store, children, leaf_rows
from hashlife.engine.tree import Tree

__all__ = [  # noqa: RUF022
    "Tree",
    "Square",
    "Progress",
    "advance",
    "jump",
    "ANY_METHOD",
    "HASHLIFE",
    "STREAMLIFE",
    "FLAT",
    "suits",
    "from_cells",
    "from_grid",
    "union",
    "with_states",
    "UNION",
    "INTERSECTION",
    "DIFFERENCE",
    "SYMMETRIC_DIFFERENCE",
    "UNMATCHED",
    "Canvas",
    "blank_sketch",
    "from_sketch",
    "to_sketch",
    "configure",
    "reserved",
    "thread_budget",
    # For kernels.
    "Store",
    "EMPTY",
    "children",
    "part",
    "join",
    "intern_leaf",
    "leaf_rows",
    "cell_in",
    "occupied",
    "row_of",
    "population",
    "UNKNOWN",
    "new_question",
    "question_about",
    "recall",
    "remember",
    "NO_ROOM",
    "header_of",
    "add_record",
    "leaf_to_paint",
    "paint",
    # For steppers of other shapes.
    "STRIPE",
    "STRIPES",
    "emit_generation",
    "emit_loop",
]
