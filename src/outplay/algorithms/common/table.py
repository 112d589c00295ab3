"""The transposition table of depth-limited searches: three entries to a 64-byte bucket.

Threads share it without locks, so a reader may meet the words of two different writes. In place of the key
an entry therefore holds a *seal*, which gives the key back only with the very words that it was made with.
Believing a torn entry is then no likelier than two positions having one key, in whatever order a processor
shows the writes. The move is left out of the seal, since it only orders the search.
"""

from typing import NamedTuple

from outplay.algorithms.common.scores import PLY_BITS, WIN, split
from outplay.algorithms.common.state import NO_MOVE
from outplay.algorithms.common.table_state import WRITES_LOGGED, TableSearch
from outplay.compiler.intrinsics.atomics import fetch_add, load_relaxed, store_relaxed
from outplay.compiler.intrinsics.primitives import inline, multiply_high, wide
from outplay.compiler.types.structs import Wide

__kernel__ = True

BUCKET_SIZE = 64
ENTRIES = 3
LOWER, UPPER, EXACT = 1, 2, 3
PROVEN = 4
"""The bound rests on no estimate, so it holds at any greater depth."""
_AGE_SHIFT, AGES = 3, 32
DEEPEST = 255
_UNKNOWN_MOVE = 255
_LONGEST_WIN = 30_000

#  A bucket:  | 3 seals of 8 bytes | 3 ranks of 8 | 3 details of 4 | 3 moves of 1 | 1 spare |
#  Details:   | ending: 16 bits | depth: 8 | age: 5 | proven: 1 | bound: 2 |
_RANKS, _DETAILS, _MOVES = 24, 48, 60


class Entry(NamedTuple):
    """A thread's own copy, which cannot change while it is in use."""

    key: int
    rank: int
    ending: int
    """One more than the plies to a win; negative for a loss; 0 for neither."""
    depth: int
    flags: int

    @inline
    def score(self) -> Wide:
        """Counted from this position, not from the root."""
        score = wide(self.rank) << PLY_BITS
        if self.ending == 0:
            return score
        return score + (WIN + 1 if self.ending > 0 else -WIN - 1) - self.ending

    @inline
    def serves(self, search: TableSearch, depth: int) -> bool:
        if search.exact_depth:
            return self.depth < DEEPEST and (
                self.depth == depth or (self.flags & PROVEN != 0 and self.depth < depth)
            )
        return self.depth >= depth or self.flags & PROVEN != 0


@inline
def _sealed(word: int, rank: int, details: int) -> int:
    """A key's seal, or a seal's key."""
    return word ^ (rank + details * 0x9E3779B97F4A7C15)


@inline
def _read(bucket: int, index: int) -> Entry:
    rank, details = load_relaxed(bucket + _RANKS + 8 * index), load_relaxed(bucket + _DETAILS + 4 * index, 4)
    key = _sealed(load_relaxed(bucket + 8 * index), rank, details)
    return Entry(key, rank, details >> 16, details >> 8 & 255, details & 255)


@inline
def _write(bucket: int, index: int, key: int, depth: int, flags: int, score: Wide) -> None:
    side, rank, plies = split(score)
    ending = side * (1 + min(plies, _LONGEST_WIN))
    details = ending << 16 | min(depth, DEEPEST) << 8 | flags
    store_relaxed(bucket + 8 * index, _sealed(key, rank, details))
    store_relaxed(bucket + _RANKS + 8 * index, rank)
    store_relaxed(bucket + _DETAILS + 4 * index, details, 4)


@inline
def bucket_address(search: TableSearch, key: int) -> int:
    return search.table + BUCKET_SIZE * multiply_high(key, search.buckets)


@inline
def bucket_to_write(search: TableSearch, key: int) -> int:
    address = bucket_address(search, key)
    if search.writes <= WRITES_LOGGED:
        search.writes = fetch_add(search.written, 1) + 1
        if search.writes <= WRITES_LOGGED:
            search.written[search.writes] = address
    return address


@inline
def look_up(search: TableSearch, key: int, depth: int) -> tuple[Entry | None, int]:
    """An entry whose bound holds at this depth, if there is one, and the best move known."""
    key ^= search.salt
    bucket = bucket_address(search, key)
    move, move_depth = NO_MOVE, -1
    for index in range(ENTRIES):
        entry = _read(bucket, index)
        if entry.key == key and entry.flags != 0:
            own_move = load_relaxed(bucket + _MOVES + index, 1)
            if own_move != _UNKNOWN_MOVE and entry.depth > move_depth:
                move, move_depth = own_move, entry.depth
            if entry.flags & EXACT != 0 and entry.serves(search, depth):
                return entry, move
    return None, move


@inline
def find(search: TableSearch, key: int) -> Entry | None:
    """The position's entry, however shallow."""
    key ^= search.salt
    bucket = bucket_address(search, key)
    for index in range(ENTRIES):
        entry = _read(bucket, index)
        if entry.key == key and entry.flags & EXACT != 0:
            return entry
    return None


def save(search: TableSearch, key: int, depth: int, flags: int, score: Wide, move: int) -> None:
    """Replace this position's entry, or else the one from the oldest search, or else the shallowest."""
    key ^= search.salt
    bucket = bucket_to_write(search, key)
    victim, least, is_same = 0, 1 << 30, False
    for index in range(ENTRIES):
        entry = _read(bucket, index)
        if entry.key == key and not (search.exact_depth and entry.depth > depth):
            victim, is_same = index, True
            break
        staleness = (search.age - (entry.flags >> _AGE_SHIFT)) & (AGES - 1)
        worth = entry.depth - 8 * staleness if entry.flags != 0 else -(1 << 20)
        if worth < least:
            victim, least, is_same = index, worth, entry.key == key
    if 0 <= move < _UNKNOWN_MOVE:
        store_relaxed(bucket + _MOVES + victim, move, 1)
    elif not is_same:
        store_relaxed(bucket + _MOVES + victim, _UNKNOWN_MOVE, 1)
    # An entry with only a move is marked PROVEN, so that it does not read as empty.
    flags = (flags if flags != 0 else PROVEN) | (search.age & (AGES - 1)) << _AGE_SHIFT
    _write(bucket, victim, key, depth, flags, score)
