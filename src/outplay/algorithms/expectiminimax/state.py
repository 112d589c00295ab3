"""What `expectiminimax` keeps."""

from outplay.algorithms.expectation.state import ExpectationSearch
from outplay.compiler.types.structs import struct

__kernel__ = True


@struct
class ExpectiminimaxSearch(ExpectationSearch):
    bound: float
    never_cuts: bool
    is_paranoid: bool
    """Then the value is what the player can be sure of, which is not the game's value."""
