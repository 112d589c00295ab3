"""The solver's table of proven bounds: four entries to a 64-byte bucket."""

from outplay.algorithms.state import NO_MOVE, Search
from outplay.algorithms.table import bucket_address, bucket_to_write
from outplay.compiler.library.primitives import inline, view
from outplay.compiler.structs import Buffer, Struct, struct

__kernel__ = True

ENTRIES = 4
_UNKNOWN_MOVE = 255

#  A tag:  | the key's low 48 bits | upper bound: 1 | age: 2 | log of the work: 5 | move: 8 |
#  The bucket's place supplies the key's high bits.
_UPPER, _AGE_SHIFT, _WORK_SHIFT = 1 << 15, 13, 8


@struct
class Proof(Struct):
    tag: int
    bound: float


Proofs = Buffer[Proof]


@inline
def look_up(search: Search, key: int) -> tuple[float | None, int]:
    """A bound that says which side of the threshold the value is on, and the best move known."""
    bucket, move = view(Proofs, bucket_address(search, key)), NO_MOVE
    for index in range(ENTRIES):
        proof = bucket[index]
        if (proof.tag ^ key << 16) >> 16 == 0 and proof.tag != 0:
            if (proof.tag & _UPPER != 0) == (proof.bound < search.threshold):
                return proof.bound, move
            if proof.tag & _UNKNOWN_MOVE != _UNKNOWN_MOVE:
                move = proof.tag & _UNKNOWN_MOVE
    return None, move


@inline
def save(search: Search, key: int, bound: float, move: int, work: int) -> None:
    """Replace this bound's entry, or else one from an older search, or else the one that took least work."""
    bucket, age = view(Proofs, bucket_to_write(search, key)), search.age & 3
    name = key << 16 | (_UPPER if bound < search.threshold else 0)
    victim, least = 0, 1 << 30
    for index in range(ENTRIES):
        tag = bucket[index].tag
        worth = (tag >> _WORK_SHIFT & 31) + (32 if tag >> _AGE_SHIFT & 3 == age and tag != 0 else 0)
        if (tag ^ name) >> 15 == 0:
            worth = -1
        if worth < least:
            victim, least = index, worth
    effort = min((work + 1).bit_length(), 31)
    known_move = move if 0 <= move < _UNKNOWN_MOVE else _UNKNOWN_MOVE
    bucket[victim].tag = name | age << _AGE_SHIFT | effort << _WORK_SHIFT | known_move
    bucket[victim].bound = bound
