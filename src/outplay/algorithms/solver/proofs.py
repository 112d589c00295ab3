"""The solver's table of proven bounds, which threads share without ever waiting.

    A bucket:  | 3 keys of 8 bytes | 3 bounds of 8 | 3 tags of 4 | version: 4 |
    A tag:     | age: 12 bits | ply: 12 | upper bound: 1 | log of the work: 5 |

In place of a bound, `dfpn` also keeps a position's numbers there, under a key that is the same but for its
lowest bits, and so has the same bucket.

A writer makes the version odd while it writes, and gives up if it is odd already. A reader believes an entry
only if the version was even and the same before and after, so never one made of two writes.
"""

from outplay.algorithms.common.table import bucket_address, bucket_to_write
from outplay.algorithms.solver import corner
from outplay.algorithms.solver.state import SolverSearch
from outplay.compiler.intrinsics.atomics import compare_and_swap, load_acquire, load_relaxed, store_release
from outplay.compiler.intrinsics.primitives import bits_float, float_bits, inline, prefetch

__kernel__ = True

ENTRIES = 3
LOWER, UPPER, NUMBERS = range(3)
"""What an entry holds."""
_BOUNDS, _TAGS, _VERSION = 24, 48, 60
_AGE_SHIFT, _PLY_SHIFT, _UPPER = 18, 6, 32
_AGES, _PLIES, _MOST_WORK = 4095, 4095, 31


@inline
def expect(search: SolverSearch, ply: int, key: int) -> None:
    prefetch(bucket_address(search, corner.place_of(search, ply, key)))


@inline
def look_up(search: SolverSearch, ply: int, key: int) -> float | None:
    """A bound that says which side of the threshold the value is on."""
    bucket, matches = bucket_address(search, corner.place_of(search, ply, key)), 0
    for index in range(ENTRIES):
        matches |= (load_relaxed(bucket + 8 * index) == key) << index
    while matches:
        index = matches.bit_length() - 1
        matches ^= 1 << index
        tag, word = _read(bucket, index, key)
        bound = bits_float(word)
        if tag != 0 and (tag & _UPPER != 0) == (bound < search.threshold):
            if 0 < (tag >> _PLY_SHIFT) ^ _origin(search, ply) <= _PLIES:  # the same age, but another ply
                corner.distrust_plies(search)
            return bound
    return None


@inline
def numbers_of(search: SolverSearch, ply: int, key: int) -> int:
    """0 if there are none."""
    bucket, own = bucket_address(search, corner.place_of(search, ply, key)), _numbers_key(search, key)
    for index in range(ENTRIES):
        if load_relaxed(bucket + 8 * index) == own:
            tag, word = _read(bucket, index, own)
            return word if tag else 0
    return 0


@inline
def _numbers_key(search: SolverSearch, key: int) -> int:
    return key ^ (float_bits(search.threshold) * 0x9E3779B97F4A7C15 >> 32 & 0xFFFFFFFF | 1)


@inline
def side_of(search: SolverSearch, bound: float) -> int:
    return UPPER if bound < search.threshold else LOWER


@inline
def _origin(search: SolverSearch, ply: int) -> int:
    return (search.age & _AGES) << (_AGE_SHIFT - _PLY_SHIFT) | ply


@inline
def _read(bucket: int, index: int, key: int) -> tuple[int, int]:
    """The tag is 0 unless the entry is whole, and the key's."""
    version = load_acquire(bucket + _VERSION, 4)
    found = load_acquire(bucket + 8 * index)
    bound = load_acquire(bucket + _BOUNDS + 8 * index)
    tag = load_acquire(bucket + _TAGS + 4 * index, 4)
    flaws = (found ^ key) | (version & 1) | (version ^ load_relaxed(bucket + _VERSION, 4))
    return 0 if flaws else tag, bound


@inline
def save(search: SolverSearch, ply: int, key: int, bound: float, work: int) -> None:
    store(search, ply, key, side_of(search, bound), float_bits(bound), work)


@inline
def store(search: SolverSearch, ply: int, key: int, kind: int, word: int, work: int) -> None:
    bucket = bucket_to_write(search, corner.place_of(search, ply, key))
    spent = _numbers_key(search, key) if search.counts_proofs() else key
    key, upper = spent if kind == NUMBERS else key, _UPPER if kind == UPPER else 0
    index = _victim(search, bucket, key, upper, spent)
    tag = _origin(search, ply) << _PLY_SHIFT | upper | min((work + 1).bit_length(), _MOST_WORK)
    version = load_relaxed(bucket + _VERSION, 4)
    if search.threads == 1 or (
        version & 1 == 0 and compare_and_swap(bucket + _VERSION, version, version + 1, 4)
    ):
        store_release(bucket + 8 * index, key)
        store_release(bucket + _BOUNDS + 8 * index, word)
        store_release(bucket + _TAGS + 4 * index, tag, 4)
        store_release(bucket + _VERSION, version + 2, 4)


@inline
def _victim(search: SolverSearch, bucket: int, key: int, upper: int, spent: int) -> int:
    """The position's own entry, or else one from an older search, or else the one that took least work."""
    least = 1 << 30
    for index in range(ENTRIES):
        tag = load_relaxed(bucket + _TAGS + 4 * index, 4)
        is_fresh = (tag >> _AGE_SHIFT == search.age & _AGES) & (tag != 0)
        is_other = (load_relaxed(bucket + 8 * index) != key) | (tag & _UPPER != upper)
        if search.counts_proofs():
            is_other &= load_relaxed(bucket + 8 * index) != spent
        worth = (1 + (tag & _MOST_WORK) + 32 * is_fresh) * is_other
        least = min(least, worth << 2 | index)
    return least & 3
