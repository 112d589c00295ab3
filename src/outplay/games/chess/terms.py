"""What the evaluation looks at. A term is the number of a weight, and how often that weight counts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from outplay.games.chess import bitboards as bb
from outplay.games.chess import tables
from outplay.games.chess.bitboards import BISHOP, FULL, KING, KNIGHT, PAWN, QUEEN, ROOK
from outplay.games.chess.movement import king_square

if TYPE_CHECKING:
    from outplay.games.chess.rules import Chess

Terms = Iterator[tuple[int, int]]

_ALL, _TWICE, _PRESSURE = 5, 6, 7
"""A side's row of `reach` has the squares that each kind attacks, and then these."""
_OUTPOST_RANKS = (bb.RANKS[3] | bb.RANKS[4] | bb.RANKS[5], bb.RANKS[2] | bb.RANKS[3] | bb.RANKS[4])
_HALVES = ((1 << 32) - 1, FULL ^ ((1 << 32) - 1))
_MIDDLE_FILES = bb.FILES[2] | bb.FILES[3] | bb.FILES[4] | bb.FILES[5]
_CENTRE = (bb.FILES[3] | bb.FILES[4]) & (bb.RANKS[3] | bb.RANKS[4])
_FLANKS = tuple(sum(bb.FILES[min(max(file - 1, 0), 5) :][:3]) for file in range(8))


def terms(game: Chess) -> Terms:
    """White's terms count up, and Black's down."""
    reach = [0] * 16
    yield tables.TEMPO, -1 if game.player else 1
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
    yield from _control(game, side, reach)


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

    yield tables.MATERIAL + PAWN, (pawns & own).bit_count()
    yield tables.SQUARE + 64 * KING + (king ^ view), 1
    for square in bb.squares(pawns & own):
        yield tables.SQUARE + (square ^ view), 1
    for kind in (KNIGHT, BISHOP, ROOK, QUEEN):
        members = game.pieces[kind] & own
        # A bishop or rook sees through the pieces that it backs up.
        clear = 0 if kind == QUEEN else game.pieces[QUEEN] | (members if kind == ROOK else 0)
        yield tables.MATERIAL + kind, members.bit_count()
        yield tables.WITH_PAWNS + kind - 1, members.bit_count() * ((pawns & own).bit_count() - 5)
        for square in bb.squares(members):
            targets = bb.piece_attacks(kind, square, (own | theirs) & ~clear)
            reach[8 * side + kind] |= targets
            attacked, twice = attacked | targets, twice | attacked & targets
            pressure += (targets & zone).bit_count() + (targets & zone != 0)
            yield tables.SQUARE + 64 * kind + (square ^ view), 1
            yield tables.MOBILITY + 28 * (kind - 1) + min((targets & roomy).bit_count(), 27), 1
            yield tables.KING_DISTANCE + kind - 1, bb.distance(square, king) - 3
            yield tables.KING_DISTANCE + kind + 3, bb.distance(square, their_king) - 5
            if kind == BISHOP:
                colour = bb.LIGHT_SQUARES if bb.bit(square) & bb.LIGHT_SQUARES else FULL ^ bb.LIGHT_SQUARES
                yield tables.BISHOP_PAWNS, (pawns & own & colour).bit_count() - 3
                yield tables.BISHOP_PAWNS + 1, (stuck & colour).bit_count()
            elif kind == ROOK:
                yield tables.ROOK_FILE, int(bb.FILES[square & 7] & pawns == 0)
                yield tables.ROOK_FILE + 1, int(bb.FILES[square & 7] & pawns & own == 0)

    knights, bishops = game.pieces[KNIGHT] & own, game.pieces[BISHOP] & own
    yield tables.BISHOP_PAIR, int(bb.several(bishops))
    yield tables.OUTPOST, (knights & outposts).bit_count()
    yield tables.OUTPOST + 1, (bishops & outposts).bit_count()
    yield tables.SHELTERED_MINOR, (bb.forward(knights | bishops, side) & pawns).bit_count()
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
    yield tables.WEAK_PAWN, (own & behind).bit_count()
    yield tables.WEAK_PAWN + 1, isolated.bit_count()
    yield tables.WEAK_PAWN + 2, backward.bit_count()
    yield tables.WEAK_PAWN + 3, ((isolated | backward) & ~opposed).bit_count()
    for square in bb.squares(own & (covered | bb.east(own))):
        yield tables.LINKED_PAWN + _rank(square, side), covered >> square & 1
        yield tables.LINKED_PAWN + 8 + _rank(square, side), bb.east(own) >> square & 1
    for square in bb.squares(own & ~(opposed | bb.beside(opposed) | behind)):
        yield from _passer(game, side, square, reach[8 * (side ^ 1) + _ALL])
    helped = own & ~(opposed | behind) & bb.beside(opposed) & (covered | bb.beside(own))
    for square in bb.squares(helped):
        yield tables.PASSER_HELP + 16 + _rank(square, side), 1


def _passer(game: Chess, side: int, square: int, their_reach: int) -> Terms:
    rank, stop = _rank(square, side), (square - 8 if side else square + 8) & 63
    occupied, their_king = game.sides[0] | game.sides[1], king_square(game, side ^ 1)
    yield tables.PASSER + rank, 1
    yield tables.PASSER + 8 + rank, occupied >> stop & 1
    yield tables.PASSER + 16 + rank, 1 - ((occupied | their_reach) >> stop & 1)
    yield tables.PASSER_KINGS + rank, min(bb.distance(stop, king_square(game, side)), 5) - 3
    yield tables.PASSER_KINGS + 8 + rank, min(bb.distance(stop, their_king), 5) - 3
    path, rooks = bb.ahead(bb.bit(square), side), game.pieces[ROOK] & game.sides[side]
    yield tables.PASSER_HELP + rank, int(path & (their_reach | game.sides[side ^ 1]) == 0)
    yield tables.PASSER_HELP + 8 + rank, int(bb.FILES[square & 7] & ~path & rooks != 0)
    if not game.sides[side ^ 1] & ~(game.pieces[PAWN] | game.pieces[KING]):
        chase = bb.distance(their_king, square & 7 | 56 * (side ^ 1)) - (game.player != side)
        yield tables.UNSTOPPABLE, int(chase > min(7 - rank, 5) and not path & occupied)


def _shelter(game: Chess, side: int) -> Terms:
    king = king_square(game, side)
    rank = bb.RANKS[king >> 3]
    pawns, centre = game.pieces[PAWN] & (rank | bb.ahead(rank, side)), min(max(king & 7, 1), 6)
    for step in (-1, 0, 1):
        for enemy in (0, 1):
            found = pawns & bb.FILES[centre + step] & game.sides[side ^ enemy]
            nearest = (found.bit_length() - 1) & 63 if side else bb.lowest(found)
            yield tables.SHELTER + 16 * enemy + 8 * (step != 0) + (_rank(nearest, side) if found else 0), 1


def _king_attack(game: Chess, side: int, reach: list[int]) -> Terms:
    own, theirs, their_king = 8 * side, 8 * (side ^ 1), king_square(game, side ^ 1)
    occupied, has_queen = game.sides[0] | game.sides[1], game.pieces[QUEEN] & game.sides[side] != 0
    yield tables.PRESSURE + 16 * has_queen + min(reach[own + _PRESSURE], 15), 1

    # The king and queen are poor defenders of a square.
    thin = (bb.KING_ATTACKS[their_king] | reach[theirs + QUEEN]) & ~reach[theirs + _TWICE]
    weak = reach[own + _ALL] & (thin | ~reach[theirs + _ALL])
    safe = (FULL ^ game.sides[side]) & (~reach[theirs + _ALL] | weak & reach[own + _TWICE])
    yield tables.WEAK_SQUARES, (weak & _king_zone(their_king)).bit_count() * has_queen
    for kind in (KNIGHT, BISHOP, ROOK, QUEEN):
        checks = bb.piece_attacks(kind, their_king, occupied) & reach[own + kind] & safe
        yield tables.SAFE_CHECK + kind - 1, min(checks.bit_count(), 2)


def _threats(game: Chess, side: int, reach: list[int]) -> Terms:
    own, theirs, table = 8 * side, game.sides[side ^ 1], tables.THREAT + 20 * (game.player == side)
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
    yield tables.PUSH_THREAT, (bb.beside(bb.forward(pushed, side)) & theirs & ~game.pieces[PAWN]).bit_count()


def _control(game: Chess, side: int, reach: list[int]) -> Terms:
    own, theirs = 8 * side, 8 * (side ^ 1)
    pawns, guarded = game.pieces[PAWN] & game.sides[side], reach[theirs + PAWN]
    room = _HALVES[side] & _MIDDLE_FILES & bb.ahead(pawns, side ^ 1) & ~guarded
    held = guarded | reach[theirs + _TWICE] & ~reach[own + _TWICE]
    flank = _FLANKS[king_square(game, side ^ 1) & 7] & _HALVES[side ^ 1]
    yield tables.CASTLING, (game.castling & game.sides[side]).bit_count()
    yield tables.CONTROL, room.bit_count()
    yield tables.CONTROL + 1, (reach[own + _ALL] & reach[theirs + _ALL] & ~held).bit_count()
    yield (
        tables.CONTROL + 2,
        (reach[own + _TWICE] & _CENTRE).bit_count() + (reach[own + BISHOP] & _CENTRE).bit_count(),
    )
    yield (
        tables.CONTROL + 3,
        (reach[own + _ALL] & flank).bit_count() + (reach[own + _TWICE] & flank).bit_count(),
    )

    prey = game.pieces[PAWN] & game.sides[side ^ 1] & ~guarded
    yield tables.OTHER_THREAT, (bb.KING_ATTACKS[king_square(game, side)] & prey).bit_count()
    if queens := game.pieces[QUEEN] & game.sides[side ^ 1]:
        forks = bb.KNIGHT_ATTACKS[bb.lowest(queens)] & reach[own + KNIGHT] & ~(held | pawns)
        yield tables.OTHER_THREAT + 1, forks.bit_count()
