"""A tapered evaluation: each term has a weight for the middle game and one for the ending."""

from __future__ import annotations

import json
import math
from importlib import resources
from typing import TYPE_CHECKING

from outplay.games.chess import bitboards as bb
from outplay.games.chess import tables, terms
from outplay.games.chess.bitboards import BISHOP, BLACK, KING, KNIGHT, PAWN, QUEEN, ROOK, WHITE
from outplay.games.chess.movement import king_square

if TYPE_CHECKING:
    from outplay.games.chess.rules import Chess

WEIGHTS_FILE = resources.files(__package__) / "weights.json"
OPENING = 24
"""The phase with all the pieces on the board."""
UNSCALED = 64
_HALF = 1 << 31


def _packed_weights() -> tuple[int, ...]:
    """Both weights in one integer, so that one addition serves both."""
    stored = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    pairs = (pair for name in tables.TABLES for pair in zip(*stored[name], strict=True))
    weights = tuple((late << 32) + early for early, late in pairs)
    assert len(weights) == sum(map(math.prod, tables.TABLES.values()))
    return weights


WEIGHTS = _packed_weights()


def for_white(game: Chess) -> int:
    """In centipawns."""
    total = _HALF
    for weight, count in terms.terms(game):
        total = (total + WEIGHTS[weight] * count) & bb.FULL
    early, late = (total & 0xFFFFFFFF) - _HALF, (total >> 32 ^ _HALF) - _HALF
    leader, stage = WHITE if late > 0 else BLACK, phase(game)
    score = abs(blend := early * stage + late * (OPENING - stage)) * winnability(game, leader)
    score //= OPENING * UNSCALED
    if not game.pieces[PAWN] and score > 200:
        score += _mating_net(game, leader)
    return score if blend > 0 else -score


def phase(game: Chess) -> int:
    pieces = game.pieces
    minors = (pieces[KNIGHT] | pieces[BISHOP]).bit_count()
    return min(minors + 2 * pieces[ROOK].bit_count() + 4 * pieces[QUEEN].bit_count(), OPENING)


def _force(game: Chess, side: int) -> int:
    pieces, own = game.pieces, game.sides[side & 1]
    minors = ((pieces[KNIGHT] | pieces[BISHOP]) & own).bit_count()
    return 3 * minors + 5 * (pieces[ROOK] & own).bit_count() + 9 * (pieces[QUEEN] & own).bit_count()


def winnability(game: Chess, leader: int) -> int:
    """The share of `UNSCALED` that an advantage is worth, where material or the clock points to a draw."""
    pieces, own = game.pieces, game.sides[leader & 1]
    pawns, share = (pieces[PAWN] & own).bit_count(), UNSCALED
    force, against = _force(game, leader), _force(game, leader ^ 1)
    only_knights = own & ~(pieces[KNIGHT] | pieces[KING]) == 0
    if pawns == 0 and (force <= 3 or (only_knights and force == 6)):
        share = 2
    elif pawns == 0 and force - against <= 3:
        share = 10
    elif _is_cornered_draw(game, leader):
        share = 4
    elif force == against == 3 and (pieces[BISHOP] & bb.LIGHT_SQUARES).bit_count() == 1:
        share = 20 + 4 * pawns if bb.several(pieces[BISHOP]) else min(40 + 8 * pawns, UNSCALED)
    elif 0 < against <= 9 and force - against <= 2:
        share = min(32 + 9 * pawns, UNSCALED)
    return share * (200 - max(min(game.clock, 100), 20)) // 180


def _is_cornered_draw(game: Chess, leader: int) -> bool:
    """Rook's pawns cannot drive a king from their corner, even with a bishop of the other colour."""
    own = game.sides[leader & 1] & ~game.pieces[KING]
    file = 0 if own & game.pieces[PAWN] & bb.FILES[0] else 7
    corner = file if leader else 56 + file
    other_colour = bb.FULL ^ bb.LIGHT_SQUARES if bb.bit(corner) & bb.LIGHT_SQUARES else bb.LIGHT_SQUARES
    if own & ~(game.pieces[PAWN] & bb.FILES[file] | game.pieces[BISHOP] & other_colour):
        return False
    return bb.distance(king_square(game, leader ^ 1), corner) <= 1


def _mating_net(game: Chess, leader: int) -> int:
    """With no pawns left, drive the king to the edge: for bishop and knight, to the bishop's corners."""
    hunter, hunted = king_square(game, leader), king_square(game, leader ^ 1)
    file, rank = hunted & 7, hunted >> 3 & 7
    pieces, own = game.pieces, game.sides[leader & 1]
    if pieces[KNIGHT] & own and pieces[BISHOP] & own and _force(game, leader) == 6:
        cornered = 30 * abs(file - rank if pieces[BISHOP] & own & bb.LIGHT_SQUARES else 7 - file - rank)
    else:
        cornered = 6 * (abs(2 * file - 7) + abs(2 * rank - 7))
    return cornered + 12 * (7 - bb.distance(hunter, hunted))
