"""An estimate in hundredths of a man: a weighted sum of terms and of patterns of men.

Each side is judged as if it were Black. Every weight has one value for a full board and one for an empty
board, and the number of pieces mixes them.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from importlib import resources
from typing import TYPE_CHECKING

from outplay.games.checkers.board import BOARD, BOTTOM_ROW, TOP_ROW, mask_of, turned

if TYPE_CHECKING:
    from outplay.games.checkers.rules import Checkers

Terms = tuple[tuple[int, int, int, int], ...]
"""In fours, since the compiler unrolls loops of that length."""

WEIGHTS_FILE = resources.files(__package__) / "weights.json"
ALL_PIECES = 24
FIRST_KING_TERM, FIRST_CHASE_TERM = 16, 32
PATTERN_SIZE = 3**8
WINDOWS = (0, 1, 2, 9, 10)
"""The first bits of the patches of 4 by 4 squares. The other side's five make up the nine on the board."""

TERNARY = tuple(int(f"{bits:b}", 3) for bits in range(256))
_ROW_BITS = tuple(mask_of(at + 1 for at in range(32) if at // 4 >> place & 1) for place in range(3))
_FAR_HALF = mask_of(range(17, 33))
_LEFT = mask_of(at + 1 for at in range(32) if at % 4 < 2)
_CENTRE = mask_of([10, 11, 14, 15, 18, 19, 22, 23])
_SIDES = mask_of([12, 13, 20, 21])
_DOUBLE_CORNERS = mask_of([1, 5, 28, 32])
_SINGLE_CORNERS = mask_of([4, 29])
_ODD_ROWS = _ROW_BITS[0]


def _down(pieces: int) -> int:
    return (pieces << 4 | pieces << 5) & BOARD


def _up(pieces: int) -> int:
    return (pieces >> 4 | pieces >> 5) & BOARD


def _spread(pieces: int) -> int:
    return pieces | _down(pieces) | _up(pieces)


def _safe_steps(theirs: int, their_kings: int, empty: int) -> tuple[int, int, int, int]:
    """For each of the four steps, the empty squares on which a piece that takes it cannot be jumped."""
    across_4 = (theirs >> 4 & empty << 4 | their_kings << 4 & empty >> 4) & BOARD
    across_5 = (theirs >> 5 & empty << 5 | their_kings << 5 & empty >> 5) & BOARD
    return (
        empty & ~(theirs >> 4 | across_5),
        empty & ~(theirs >> 5 | across_4),
        empty & ~(their_kings << 4 | across_5),
        empty & ~(their_kings << 5 | across_4),
    )


def men_terms(own: int, theirs: int, kings: int, to_move: int) -> Terms:
    men, empty = own & ~kings, BOARD ^ (own | theirs)
    count, their_count = own.bit_count(), theirs.bit_count()
    safe_4, safe_5, _, _ = _safe_steps(theirs, theirs & kings, empty)
    safe_moves = (men << 4 & safe_4).bit_count() + (men << 5 & safe_5).bit_count()
    free = men & (safe_4 >> 4 | safe_5 >> 5)

    # The squares from which safe steps lead to a crown.
    open_road = BOTTOM_ROW
    for _ in range(3):
        open_road |= ((open_road & safe_4) >> 4 | (open_road & safe_5) >> 5) & BOARD

    ahead = count > their_count
    material = (
        men.bit_count(),
        ahead * 1,
        ahead * (count - their_count & 15) * 8 // (their_count + 1),  # a lead grows with each exchange
        (theirs & (own << 4 & empty >> 4 | own << 5 & empty >> 5)).bit_count(),  # threats
    )
    placing = (
        sum((men & rows).bit_count() << (place & 3) for place, rows in enumerate(_ROW_BITS)),
        (men & TOP_ROW).bit_count(),
        abs(2 * (men & _LEFT).bit_count() - men.bit_count()),
        (men & _FAR_HALF & ~free).bit_count(),
    )
    freedom = (
        (men << 4 & empty).bit_count() + (men << 5 & empty).bit_count(),
        safe_moves,
        (men & open_road).bit_count(),
        (men & open_road != 0) * (own & kings == 0) * 1,
    )
    turn = (
        to_move,
        to_move * (safe_moves == 0) * (own & kings == 0),
        to_move * (safe_moves == 1) * (own & kings == 0),
        to_move * (count == their_count) * (((own | theirs) & _ODD_ROWS).bit_count() & 1),  # the opposition
    )
    return material, placing, freedom, turn


def king_terms(own: int, theirs: int, kings: int, to_move: int) -> Terms:
    mine, empty = own & kings, BOARD ^ (own | theirs)
    their_men = theirs & ~kings
    down_4, down_5, up_4, up_5 = _safe_steps(theirs, theirs & kings, empty)
    reach = (mine << 4 & down_4 | mine << 5 & down_5 | mine >> 4 & up_4 | mine >> 5 & up_5) & BOARD
    trapped = mine & ~(down_4 >> 4 | down_5 >> 5 | up_4 << 4 | up_5 << 5)
    material = (
        mine.bit_count(),
        (mine != 0) * 1,
        (mine != 0) * (theirs & kings == 0) * 1,
        (theirs & (mine >> 4 & empty << 4 | mine >> 5 & empty << 5)).bit_count(),  # threats backwards
    )
    edges = (
        (mine & _SIDES).bit_count(),
        (mine & _SINGLE_CORNERS).bit_count(),
        (mine & BOTTOM_ROW).bit_count(),
        (mine & TOP_ROW).bit_count(),
    )
    freedom = (
        (mine & _CENTRE).bit_count(),
        reach.bit_count(),
        trapped.bit_count(),
        to_move * (mine != 0) * (trapped == mine),
    )
    company = (
        (their_men & _up(mine | reach)).bit_count(),  # men that a king is coming up behind
        (mine != 0) * (their_men & _FAR_HALF).bit_count(),
        (mine & (_down(own) | _up(own))).bit_count(),
        (mine & _spread(_spread(theirs))).bit_count(),
    )
    return material, edges, freedom, company


def chase_terms(own: int, theirs: int, kings: int) -> Terms:
    """Kings close in when their side is ahead, and make for a double corner when it is behind."""
    mine, lead = own & kings, own.bit_count() - theirs.bit_count()
    hunters, hunted = mine * (lead > 0), mine * (lead < 0)
    near = _spread(_spread(theirs))
    hunting = (
        hunters.bit_count(),
        (hunters & near).bit_count(),
        (hunters & _spread(_spread(near))).bit_count(),
        (hunters & _CENTRE).bit_count(),
    )
    hiding = (
        (mine & _DOUBLE_CORNERS).bit_count(),
        (hunted & _DOUBLE_CORNERS).bit_count(),
        (hunted & _CENTRE).bit_count(),
        (_spread(hunted) & ~_spread(theirs)).bit_count(),
    )
    return hunting, hiding


def _weighted(terms: Terms, first: int) -> int:
    total = 0
    for row, group in enumerate(terms):
        for column, term in enumerate(group):
            total += term * WEIGHTS[first + 4 * row + column]
    return total


def _in_window(pieces: int, first_bit: int) -> int:
    return (pieces >> first_bit) & 0x33 | (pieces >> first_bit + 7) & 0xCC


def pattern(own_men: int, their_men: int, window: int) -> int:
    """The place in the table of what stands in one window."""
    own, theirs = _in_window(own_men, WINDOWS[window]), _in_window(their_men, WINDOWS[window])
    return window * PATTERN_SIZE + TERNARY[own] + 2 * TERNARY[theirs]


def _side(own: int, theirs: int, kings: int, to_move: int) -> int:
    total = _weighted(men_terms(own, theirs, kings, to_move), 0)
    if own & kings:
        total += _weighted(king_terms(own, theirs, kings, to_move), FIRST_KING_TERM)
        total += _weighted(chase_terms(own, theirs, kings), FIRST_CHASE_TERM)
    for window in range(len(WINDOWS)):
        total += PATTERNS[pattern(own & ~kings, theirs & ~kings, window)]
    return total


def for_black(game: Checkers) -> int:
    black, white, kings, player = game.black & BOARD, game.white & BOARD, game.kings & BOARD, game.player & 1
    total = _side(black, white, kings, 1 - player)
    total -= _side(turned(white), turned(black), turned(kings), player)
    full = total + (1 << 15) >> 16
    bare, pieces = total - (full << 16), (black | white).bit_count()
    mixed = full * pieces + bare * (ALL_PIECES - pieces)
    return mixed // ALL_PIECES if mixed >= 0 else -(-mixed // ALL_PIECES)


def paired(full: Sequence[int], bare: Sequence[int]) -> tuple[int, ...]:
    """Both values of each weight in one integer, so that they are looked up and summed together."""
    return tuple([(one << 16) + other for one, other in zip(full, bare, strict=True)])


_FITTED = json.loads(WEIGHTS_FILE.read_text())
WEIGHTS = paired(*_FITTED["terms"])
PATTERNS = paired(*_FITTED["patterns"])
