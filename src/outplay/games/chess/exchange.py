"""What a move wins or loses if both sides go on capturing on its square for as long as that pays."""

from __future__ import annotations

from typing import TYPE_CHECKING

from outplay.games.chess import bitboards as bb
from outplay.games.chess.bitboards import EMPTY, PAWN
from outplay.games.chess.movement import attackers

if TYPE_CHECKING:
    from outplay.games.chess.rules import Chess

WORTH = (110, 380, 380, 600, 1200, 20_000, 0)
"""By kind. An empty square is worth nothing."""


def captured_kind(game: Chess, move: int) -> int:
    origin, target = move & 63, move >> 6 & 63
    in_passing = target == game.passant != 0 and game.board[origin] == PAWN
    return PAWN if in_passing else game.board[target]


def exchange(game: Chess, move: int) -> int:
    origin, target, promotion = move & 63, move >> 6 & 63, move >> 12 & 7
    balance, exposed = WORTH[captured_kind(game, move)], WORTH[promotion or game.board[origin]]
    balance += exposed - WORTH[PAWN] if promotion else 0
    side, occupied = game.player & 1, (game.sides[0] | game.sides[1]) ^ bb.bit(origin)
    # Either side may stop capturing, so each balance that it could stop at bounds the result.
    low, high = -WORTH[bb.KING], balance
    while True:
        side ^= 1
        able = attackers(game, target, side, occupied) & occupied
        if not able:
            return max(low, min(balance, high))
        if side == game.player:
            balance += exposed
            if balance <= low:
                return low
            high = min(high, balance)
        else:
            balance -= exposed
            if balance >= high:
                return high
            low = max(low, balance)
        kind = next(kind for kind in range(EMPTY) if able & game.pieces[kind])
        occupied ^= bb.bit(bb.lowest(able & game.pieces[kind]))
        exposed = WORTH[kind]
