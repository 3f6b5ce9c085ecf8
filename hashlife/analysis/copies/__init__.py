"""Finding copies of one pattern, the *needle*, in another, the *haystack*.

The places where a needle stands are themselves a set of cells, so they are kept as a tree. ``sieve`` makes
that tree in one memoised walk, and ``needles`` prepares each shape that the needle takes in its ``phases``.
``edges`` follows copies across the joins of a bounded grid. ``searching`` counts or lists the tree's cells,
and ``replicating`` searches a pattern's future for the pattern itself.
"""

from hashlife.analysis.copies.replicating import Replication, replication
from hashlife.analysis.copies.searching import Match, count, find

__all__ = ["Match", "Replication", "count", "find", "replication"]
