"""What the evaluation looks at. A term is the number of a weight, and how often that weight counts.

The search and `tools/fit_chess.py` both read these, so the fit is always of the code that plays.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from outplay.games.chess import bitboards as bb
from outplay.games.chess.bitboards import BISHOP, FULL, KING, KNIGHT, PAWN, QUEEN, ROOK
from outplay.games.chess.movement import king_square

if TYPE_CHECKING:
    from outplay.games.chess.rules import Chess

Terms = Iterator[tuple[int, int]]

TABLES: dict[str, tuple[int, ...]] = {}
"""Each table of weights, in order, with its shape."""


def _table(name: str, *shape: int) -> int:
    start = sum(map(math.prod, TABLES.values()))
    TABLES[name] = shape
    return start


MATERIAL = _table("material", 5)
SQUARE = _table("square", 6, 8, 8)
"""By kind, rank and file, mirrored so that the piece's own king is on the right."""
MOBILITY = _table("mobility", 4, 28)
TEMPO = _table("tempo", 1)
BISHOP_PAIR = _table("bishop pair", 1)
BISHOP_PAWNS = _table("pawns on a bishop's colour", 2)
OUTPOST = _table("outpost", 2)
SHELTERED_MINOR = _table("minor piece behind a pawn", 1)
ROOK_FILE = _table("rook on an open or half-open file", 2)
WITH_PAWNS = _table("piece for each own pawn", 4)
KING_DISTANCE = _table("distance to own and enemy king", 2, 4)
WEAK_PAWN = _table("doubled, isolated, backward, exposed", 4)
LINKED_PAWN = _table("supported and abreast, by rank", 2, 8)
PASSER = _table("passed, blocked, free, by rank", 3, 8)
PASSER_KINGS = _table("passer's distance to own and enemy king, by rank", 2, 8)
UNSTOPPABLE = _table("unstoppable passer", 1)
SHELTER = _table("nearest own and enemy pawn on and beside the king's file", 4, 8)
PRESSURE = _table("attacks round the king, without and with a queen", 2, 16)
WEAK_SQUARES = _table("weak squares round the king", 1)
SAFE_CHECK = _table("safe check", 4)
THREAT = _table("attack by pawn, minor, rook, or on a loose piece; waiting and to move", 8, 5)
PUSH_THREAT = _table("threat by a pawn's advance", 1)

_ALL, _TWICE, _PRESSURE = 5, 6, 7
"""A side's row of `reach` has the squares that each kind attacks, and then these."""
_OUTPOST_RANKS = (bb.RANKS[3] | bb.RANKS[4] | bb.RANKS[5], bb.RANKS[2] | bb.RANKS[3] | bb.RANKS[4])


def terms(game: Chess) -> Terms:
    """White's terms count up, and Black's down."""
    reach = [0] * 16
    yield TEMPO, -1 if game.player else 1
    for side in (0, 1):
        for weight, count in _pieces(game, side, reach):
            yield weight, -count if side else count
    for side in (0, 1):
        for weight, count in _with_both_reaches(game, side, reach):
            yield weight, -count if side else count


def _with_both_reaches(game: Chess, side: int, reach: list[int]) -> Terms:
    yield from _pawns(game, side, reach)
    yield from _shelter(game, side)
    yield from _king_attack(game, side, reach)
    yield from _threats(game, side, reach)


def _pawn_attacks(game: Chess, side: int) -> int:
    return bb.beside(bb.forward(game.pieces[PAWN] & game.sides[side], side))


def _king_zone(king: int) -> int:
    """Nine squares, moved in from the edge."""
    centre = min(max(king >> 3 & 7, 1), 6) << 3 | min(max(king & 7, 1), 6)
    return bb.KING_ATTACKS[centre] | bb.bit(centre)


def _pieces(game: Chess, side: int, reach: list[int]) -> Terms:
    """Each piece on its own. Fills in the side's `reach`."""
    own, theirs, pawns = game.sides[side], game.sides[side ^ 1], game.pieces[PAWN]
    king, their_king = king_square(game, side), king_square(game, side ^ 1)
    view, zone = 56 * side | (0 if king & 4 else 7), _king_zone(their_king)
    covered, guarded = _pawn_attacks(game, side), _pawn_attacks(game, side ^ 1)
    stuck = pawns & own & bb.forward(own | theirs, side ^ 1)
    roomy = FULL ^ (guarded | stuck | bb.bit(king))
    outposts = _OUTPOST_RANKS[side] & covered & ~(guarded | bb.ahead(guarded, side ^ 1))
    attacked, twice = covered | bb.KING_ATTACKS[king], covered & bb.KING_ATTACKS[king]
    pressure = 0

    yield MATERIAL + PAWN, (pawns & own).bit_count()
    yield SQUARE + 64 * KING + (king ^ view), 1
    for square in bb.squares(pawns & own):
        yield SQUARE + (square ^ view), 1
    for kind in (KNIGHT, BISHOP, ROOK, QUEEN):
        members = game.pieces[kind] & own
        # A bishop or rook sees through the pieces that it backs up.
        clear = 0 if kind == QUEEN else game.pieces[QUEEN] | (members if kind == ROOK else 0)
        yield MATERIAL + kind, members.bit_count()
        yield WITH_PAWNS + kind - 1, members.bit_count() * ((pawns & own).bit_count() - 5)
        for square in bb.squares(members):
            targets = bb.piece_attacks(kind, square, (own | theirs) & ~clear)
            reach[8 * side + kind] |= targets
            attacked, twice = attacked | targets, twice | attacked & targets
            pressure += (targets & zone).bit_count() + (targets & zone != 0)
            yield SQUARE + 64 * kind + (square ^ view), 1
            yield MOBILITY + 28 * (kind - 1) + min((targets & roomy).bit_count(), 27), 1
            yield KING_DISTANCE + kind - 1, bb.distance(square, king) - 3
            yield KING_DISTANCE + kind + 3, bb.distance(square, their_king) - 5
            if kind == BISHOP:
                colour = bb.LIGHT_SQUARES if bb.bit(square) & bb.LIGHT_SQUARES else FULL ^ bb.LIGHT_SQUARES
                yield BISHOP_PAWNS, (pawns & own & colour).bit_count() - 3
                yield BISHOP_PAWNS + 1, (stuck & colour).bit_count()
            elif kind == ROOK:
                yield ROOK_FILE, int(bb.FILES[square & 7] & pawns == 0)
                yield ROOK_FILE + 1, int(bb.FILES[square & 7] & pawns & own == 0)

    knights, bishops = game.pieces[KNIGHT] & own, game.pieces[BISHOP] & own
    yield BISHOP_PAIR, int(bb.several(bishops))
    yield OUTPOST, (knights & outposts).bit_count()
    yield OUTPOST + 1, (bishops & outposts).bit_count()
    yield SHELTERED_MINOR, (bb.forward(knights | bishops, side) & pawns).bit_count()
    reach[8 * side + PAWN], reach[8 * side + _ALL], reach[8 * side + _TWICE] = covered, attacked, twice
    reach[8 * side + _PRESSURE] = pressure


def _rank(square: int, side: int) -> int:
    return (square >> 3 ^ 7 * side) & 7


def _pawns(game: Chess, side: int, reach: list[int]) -> Terms:
    own, theirs = game.pieces[PAWN] & game.sides[side], game.pieces[PAWN] & game.sides[side ^ 1]
    covered, guarded = reach[8 * side + PAWN], reach[8 * (side ^ 1) + PAWN]
    in_front, opposed = bb.ahead(own, side), bb.ahead(theirs, side ^ 1)
    behind = bb.ahead(own, side ^ 1)
    isolated = own & ~bb.beside(own | in_front | behind)
    backward = own & ~(isolated | bb.beside(own | in_front)) & bb.forward(guarded | theirs, side ^ 1)
    yield WEAK_PAWN, (own & behind).bit_count()
    yield WEAK_PAWN + 1, isolated.bit_count()
    yield WEAK_PAWN + 2, backward.bit_count()
    yield WEAK_PAWN + 3, ((isolated | backward) & ~opposed).bit_count()
    for square in bb.squares(own & (covered | bb.east(own))):
        yield LINKED_PAWN + _rank(square, side), covered >> square & 1
        yield LINKED_PAWN + 8 + _rank(square, side), bb.east(own) >> square & 1
    for square in bb.squares(own & ~(opposed | bb.beside(opposed) | behind)):
        yield from _passer(game, side, square, reach[8 * (side ^ 1) + _ALL])


def _passer(game: Chess, side: int, square: int, their_reach: int) -> Terms:
    rank, stop = _rank(square, side), (square - 8 if side else square + 8) & 63
    occupied, their_king = game.sides[0] | game.sides[1], king_square(game, side ^ 1)
    yield PASSER + rank, 1
    yield PASSER + 8 + rank, occupied >> stop & 1
    yield PASSER + 16 + rank, 1 - ((occupied | their_reach) >> stop & 1)
    yield PASSER_KINGS + rank, min(bb.distance(stop, king_square(game, side)), 5) - 3
    yield PASSER_KINGS + 8 + rank, min(bb.distance(stop, their_king), 5) - 3
    if not game.sides[side ^ 1] & ~(game.pieces[PAWN] | game.pieces[KING]):
        chase = bb.distance(their_king, square & 7 | 56 * (side ^ 1)) - (game.player != side)
        yield UNSTOPPABLE, int(chase > min(7 - rank, 5) and not bb.ahead(bb.bit(square), side) & occupied)


def _shelter(game: Chess, side: int) -> Terms:
    king = king_square(game, side)
    rank = bb.RANKS[king >> 3]
    pawns, centre = game.pieces[PAWN] & (rank | bb.ahead(rank, side)), min(max(king & 7, 1), 6)
    for step in (-1, 0, 1):
        for enemy in (0, 1):
            found = pawns & bb.FILES[centre + step] & game.sides[side ^ enemy]
            nearest = (found.bit_length() - 1) & 63 if side else bb.lowest(found)
            yield SHELTER + 16 * enemy + 8 * (step != 0) + (_rank(nearest, side) if found else 0), 1


def _king_attack(game: Chess, side: int, reach: list[int]) -> Terms:
    own, theirs, their_king = 8 * side, 8 * (side ^ 1), king_square(game, side ^ 1)
    occupied, has_queen = game.sides[0] | game.sides[1], game.pieces[QUEEN] & game.sides[side] != 0
    yield PRESSURE + 16 * has_queen + min(reach[own + _PRESSURE], 15), 1

    # The king and queen are poor defenders of a square.
    thin = (bb.KING_ATTACKS[their_king] | reach[theirs + QUEEN]) & ~reach[theirs + _TWICE]
    weak = reach[own + _ALL] & (thin | ~reach[theirs + _ALL])
    safe = (FULL ^ game.sides[side]) & (~reach[theirs + _ALL] | weak & reach[own + _TWICE])
    yield WEAK_SQUARES, (weak & _king_zone(their_king)).bit_count() * has_queen
    for kind in (KNIGHT, BISHOP, ROOK, QUEEN):
        checks = bb.piece_attacks(kind, their_king, occupied) & reach[own + kind] & safe
        yield SAFE_CHECK + kind - 1, min(checks.bit_count(), 2)


def _threats(game: Chess, side: int, reach: list[int]) -> Terms:
    own, theirs, table = 8 * side, game.sides[side ^ 1], THREAT + 20 * (game.player == side)
    loose = reach[own + _ALL] & ~reach[8 * (side ^ 1) + _ALL]
    minor, guarded = reach[own + KNIGHT] | reach[own + BISHOP], reach[8 * (side ^ 1) + PAWN]
    for kind in (PAWN, KNIGHT, BISHOP, ROOK, QUEEN):
        victims = game.pieces[kind] & theirs
        if kind != PAWN:
            yield table + kind, (victims & reach[own + PAWN]).bit_count()
        yield table + 5 + kind, (victims & minor & ~(guarded if kind == PAWN else 0)).bit_count()
        yield (
            table + 10 + kind,
            (victims & reach[own + ROOK] & ~(0 if kind == QUEEN else guarded)).bit_count(),
        )
        yield table + 15 + kind, (victims & loose).bit_count()
    pushed = bb.forward(game.pieces[PAWN] & game.sides[side], side) & ~(game.sides[side] | theirs | guarded)
    yield PUSH_THREAT, (bb.beside(bb.forward(pushed, side)) & theirs & ~game.pieces[PAWN]).bit_count()
