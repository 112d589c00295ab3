"""Legal moves. A move is `origin | target << 6 | promotion << 12`; castling is the king's two steps."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from outplay.games.chess import bitboards as bb
from outplay.games.chess.bitboards import BISHOP, FULL, KING, KNIGHT, PAWN, QUEEN, ROOK

if TYPE_CHECKING:
    from outplay.games.chess.rules import Chess

_THIRD_RANKS = (bb.RANKS[2], bb.RANKS[5])


def king_square(game: Chess, side: int) -> int:
    return bb.lowest(game.pieces[KING] & game.sides[side & 1])


def attackers(game: Chess, square: int, side: int, occupied: int) -> int:
    """That side's pieces that bear on the square, if these are the squares that block."""
    pieces = game.pieces
    found = bb.PAWN_ATTACKS[side & 1 ^ 1][square & 63] & pieces[PAWN]
    found |= bb.KNIGHT_ATTACKS[square & 63] & pieces[KNIGHT] | bb.KING_ATTACKS[square & 63] & pieces[KING]
    found |= bb.bishop_attacks(square, occupied) & (pieces[BISHOP] | pieces[QUEEN])
    found |= bb.rook_attacks(square, occupied) & (pieces[ROOK] | pieces[QUEEN])
    return found & game.sides[side & 1]


def _pinned(game: Chess, king: int, own: int, theirs: int) -> int:
    pieces = game.pieces
    aimed = bb.bishop_attacks(king, theirs) & (pieces[BISHOP] | pieces[QUEEN])
    aimed |= bb.rook_attacks(king, theirs) & (pieces[ROOK] | pieces[QUEEN])
    pinned = 0
    for square in bb.squares(aimed & theirs):
        shield = bb.between(king, square) & own
        pinned |= 0 if bb.several(shield) else shield
    return pinned


def _line_through(king: int, square: int) -> int:
    found = 0
    for direction in range(4):
        found |= bb.line(king, direction) if bb.line(king, direction) & bb.bit(square) else 0
    return found


def gives_direct_check(game: Chess, move: int) -> bool:
    kind, target, side = game.board[move & 63], move >> 6 & 63, game.player & 1
    king = king_square(game, side ^ 1)
    if not bb.REACH[(kind & 7) << 6 | king] >> target & 1:
        return False
    if kind == PAWN:
        return bb.PAWN_ATTACKS[side][target] >> king & 1 == 1
    return bb.between(king, target) & (game.sides[0] | game.sides[1]) == 0


def passant_captors(game: Chess, target: int) -> int:
    """The mover's pawns that may capture on this square in passing."""
    side, captors = game.player & 1, 0
    victim = bb.bit(target ^ 8)
    for origin in bb.squares(bb.PAWN_ATTACKS[side ^ 1][target & 63] & game.pieces[PAWN] & game.sides[side]):
        occupied = (game.sides[0] | game.sides[1]) ^ bb.bit(origin) ^ bb.bit(target) ^ victim
        if not attackers(game, king_square(game, side), side ^ 1, occupied) & ~victim:
            captors |= bb.bit(origin)
    return captors


def legal_moves(game: Chess, only_noisy: bool) -> Iterator[int]:
    """The noisy moves are the captures, and promotions to a queen."""
    side = game.player & 1
    own, theirs = game.sides[side], game.sides[side ^ 1]
    occupied, king = own | theirs, king_square(game, side)
    wanted = theirs if only_noisy else FULL ^ own

    if not bb.several(game.checkers):
        helpful = game.checkers | bb.between(king, bb.lowest(game.checkers)) if game.checkers else FULL
        pinned = _pinned(game, king, own, theirs)
        yield from _pawn_moves(game, king, pinned, helpful, only_noisy)
        for kind in (KNIGHT, BISHOP, ROOK, QUEEN):
            for origin in bb.squares(game.pieces[kind] & own):
                targets = bb.piece_attacks(kind, origin, occupied) & wanted & helpful
                if pinned & bb.bit(origin):
                    targets &= _line_through(king, origin)
                for target in bb.squares(targets):
                    yield origin | target << 6

    for target in bb.squares(bb.KING_ATTACKS[king] & wanted):
        if not attackers(game, target, side ^ 1, occupied ^ bb.bit(king)):
            yield king | target << 6
    for corner in bb.squares(0 if only_noisy or game.checkers else game.castling & own):
        step = 1 if corner > king else -1
        if not (
            bb.between(king, corner) & occupied
            or attackers(game, (king + step) & 63, side ^ 1, occupied)
            or attackers(game, (king + 2 * step) & 63, side ^ 1, occupied)
        ):
            yield king | ((king + 2 * step) & 63) << 6


def _pawn_moves(game: Chess, king: int, pinned: int, helpful: int, only_noisy: bool) -> Iterator[int]:
    side = game.player & 1
    theirs, empty = game.sides[side ^ 1], FULL ^ (game.sides[0] | game.sides[1])
    pawns, up = game.pieces[PAWN] & game.sides[side], -8 if side else 8
    free = pawns & ~pinned

    # A pinned pawn may still move along its pin.
    pushed = bb.forward(free | pawns & bb.line(king, bb.FILE), side) & empty
    eastward = bb.east(bb.forward(free | pawns & bb.line(king, bb.DIAGONAL + side), side)) & theirs & helpful
    westward = bb.west(bb.forward(free | pawns & bb.line(king, bb.ANTIDIAGONAL - side), side))
    westward &= theirs & helpful
    if not only_noisy:
        yield from _advances(pushed & helpful & ~bb.LAST_RANKS, up)
        yield from _advances(bb.forward(pushed & _THIRD_RANKS[side], side) & empty & helpful, 2 * up)
    yield from _advances(eastward & ~bb.LAST_RANKS, up + 1)
    yield from _advances(westward & ~bb.LAST_RANKS, up - 1)

    if (pushed | eastward | westward) & bb.LAST_RANKS:
        for targets, step in ((pushed & helpful, up), (eastward, up + 1), (westward, up - 1)):
            for move in _advances(targets & bb.LAST_RANKS, step):
                for kind in range(QUEEN, ROOK if only_noisy else PAWN, -1):
                    yield move | (kind & 7) << 12
    if game.passant:
        for origin in bb.squares(passant_captors(game, game.passant)):
            yield origin | (game.passant & 63) << 6


def _advances(targets: int, step: int) -> Iterator[int]:
    for target in bb.squares(targets):
        yield (target - step) & 63 | target << 6
