"""The transposition table of depth-limited searches: three entries to a 64-byte bucket."""

from outplay.algorithms.scores import DECIDED, PLY_BITS, WIN
from outplay.algorithms.state import NO_MOVE, WRITES_LOGGED, Search
from outplay.compiler.library.atomics import fetch_add
from outplay.compiler.library.primitives import inline, low_word, multiply_high, view, wide
from outplay.compiler.structs import Buffer, Byte, Short, Struct, Wide, struct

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


@struct
class Entry(Struct):
    key: int
    rank: int
    ending: Short
    """One more than the plies to a win; negative for a loss; 0 for neither."""
    depth: Byte
    move: Byte
    flags: Byte

    @inline
    def score(self) -> Wide:
        """Counted from this position, not from the root."""
        score = wide(self.rank) << PLY_BITS
        if self.ending == 0:
            return score
        return score + (WIN + 1 if self.ending > 0 else -WIN - 1) - self.ending

    @inline
    def set_score(self, score: Wide) -> None:
        side = 1 if score > DECIDED else -1 if score < -DECIDED else 0
        rest = score - side * WIN
        self.rank = low_word((rest + (1 << (PLY_BITS - 1))) >> PLY_BITS)
        self.ending = side * (1 + min(abs(low_word((wide(self.rank) << PLY_BITS) - rest)), _LONGEST_WIN))

    @inline
    def known_move(self) -> int:
        return NO_MOVE if self.move == _UNKNOWN_MOVE else self.move

    @inline
    def serves(self, search: Search, depth: int) -> bool:
        if search.exact_depth:
            return self.depth < DEEPEST and (
                self.depth == depth or (self.flags & PROVEN != 0 and self.depth < depth)
            )
        return self.depth >= depth or self.flags & PROVEN != 0


Entries = Buffer[Entry]


@inline
def bucket_address(search: Search, key: int) -> int:
    return search.table + BUCKET_SIZE * multiply_high(key, search.buckets)


@inline
def bucket_to_write(search: Search, key: int) -> int:
    address = bucket_address(search, key)
    if search.writes <= WRITES_LOGGED:
        search.writes = fetch_add(search.written, 1) + 1
        if search.writes <= WRITES_LOGGED:
            search.written[search.writes] = address
    return address


@inline
def look_up(search: Search, key: int, depth: int) -> tuple[Entry | None, int]:
    """An entry whose bound holds at this depth, if there is one, and the best move known."""
    key ^= search.salt
    bucket = view(Entries, bucket_address(search, key))
    move, move_depth = NO_MOVE, -1
    for index in range(ENTRIES):
        entry = bucket[index]
        if entry.key == key and entry.flags != 0:
            if entry.move != _UNKNOWN_MOVE and entry.depth > move_depth:
                move, move_depth = entry.move, entry.depth
            if entry.flags & EXACT != 0 and entry.serves(search, depth):
                return entry, move
    return None, move


@inline
def find(search: Search, key: int) -> Entry | None:
    """The position's entry, however shallow."""
    key ^= search.salt
    bucket = view(Entries, bucket_address(search, key))
    for index in range(ENTRIES):
        if bucket[index].key == key and bucket[index].flags & EXACT != 0:
            return bucket[index]
    return None


def save(search: Search, key: int, depth: int, flags: int, score: Wide, move: int) -> None:
    """Replace this position's entry, or else the one from the oldest search, or else the shallowest."""
    key ^= search.salt
    bucket = view(Entries, bucket_to_write(search, key))
    victim, least = bucket[0], 1 << 30
    for index in range(ENTRIES):
        entry = bucket[index]
        if entry.key == key and not (search.exact_depth and entry.depth > depth):
            victim = entry
            break
        staleness = (search.age - (entry.flags >> _AGE_SHIFT)) & (AGES - 1)
        worth = entry.depth - 8 * staleness if entry.flags != 0 else -(1 << 20)
        if worth < least:
            victim, least = entry, worth
    if 0 <= move < _UNKNOWN_MOVE:
        victim.move = move
    elif victim.key != key:
        victim.move = _UNKNOWN_MOVE
    victim.key, victim.depth = key, min(depth, DEEPEST)
    # An entry with only a move is marked PROVEN, so that it does not read as empty.
    victim.flags = (flags if flags != 0 else PROVEN) | (search.age & (AGES - 1)) << _AGE_SHIFT
    victim.set_score(score)
