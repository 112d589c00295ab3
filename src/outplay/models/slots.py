"""Features for a game that gives none: what each number in its position looks like over many positions."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from outplay.compiler.intrinsics.paths import UPPER
from outplay.compiler.library.mixing import step
from outplay.models.encodings import Slot, slot_width

MOST_FEATURES = 4096
MOST_CATEGORIES = 32
"""A number with up to this many values has a feature for each."""
BUCKETS = 16
LARGEST_COUNT = 1 << 16
"""A larger number is taken for a bitboard and nothing else."""
SHORTEST_HASH = 24
HASH_FLIPS = 0.38
"""A hash changes about half its bits at once, and would only teach a network to recognise positions."""

Leaves = dict[int, int]


def plan(games: Sequence[Sequence[Leaves]], choices: Iterable[Hashable]) -> tuple[tuple[Slot, ...], int]:
    """The slots and the number of features, given the leaves and the moves of each position."""
    positions = [leaves for game in games for leaves in game]
    counts = Counter(pair for leaves in positions for pair in leaves.items())
    seen: dict[int, list[int]] = {}
    presence: Counter[int] = Counter()
    for (path, number), count in counts.items():
        seen.setdefault(path, []).append(number)
        presence[path] += count
    hashes = {path for path, numbers in seen.items() if _is_hash(games, path, numbers)}
    hashes |= {step(path, UPPER) for path in hashes}
    if hashes and not _rest_decides(positions, hashes, choices):
        hashes.clear()  # they are the position itself, packed
    slots, size = [], 0
    for path in sorted(seen.keys() - hashes, key=lambda path: (-presence[path], path)):
        low, high = min(seen[path]), max(seen[path])
        span, bits = high - low + 1, max(high, ~low).bit_length()
        if span == 1 and presence[path] == len(positions):
            continue
        if span <= MOST_CATEGORIES:
            buckets, bits = span, 0
        elif span <= LARGEST_COUNT:
            buckets = BUCKETS
        else:
            low, span, buckets = 0, 1, 0
        if size + (width := slot_width(span, buckets, bits)) <= MOST_FEATURES:
            slots.append((path, low, span, size, buckets, bits))
            size += width
    return tuple(slots), size


def _rest_decides(positions: list[Leaves], ignored: set[int], choices: Iterable[Hashable]) -> bool:
    """Whether the other leaves nearly always tell which moves there are."""
    rests = [frozenset(pair for pair in leaves.items() if pair[0] not in ignored) for leaves in positions]
    return len(set(zip(rests, choices, strict=True))) < 1.25 * len(set(rests))


def _is_hash(games: Sequence[Sequence[Leaves]], path: int, numbers: list[int]) -> bool:
    """Positions are compared two plies apart, since the players' bitboards may change places."""
    if (bits := max(max(numbers), ~min(numbers)).bit_length()) < SHORTEST_HASH:
        return False
    pairs = (pair for game in games for pair in zip(game, game[2:], strict=False))
    changes = (one[path] ^ other[path] for one, other in pairs if path in one and path in other)
    flips = [(change & (1 << bits) - 1).bit_count() for change in changes if change]
    return bool(flips) and statistics.median(flips) > HASH_FLIPS * bits
