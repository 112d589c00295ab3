"""What the textbook searches keep."""

from outplay.algorithms.common.deepening import DeepeningSearch
from outplay.compiler.types.structs import struct

__kernel__ = True


@struct
class TextbookSearch(DeepeningSearch):
    deepens: bool
    """Whether to search every depth in turn, rather than only `most_depth`."""
    orders_moves: bool
    """See `refinements`."""
