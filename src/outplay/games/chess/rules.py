"""The position, how a move changes it, and the hints for searching it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Self

from outplay.formats import Format
from outplay.game import Game
from outplay.games import planes
from outplay.games.chess import bitboards as bb
from outplay.games.chess import evaluation, keys, movement, text
from outplay.games.chess.bitboards import BISHOP, EMPTY, KING, KNIGHT, PAWN, QUEEN, ROOK
from outplay.games.chess.exchange import WORTH, captured_kind, exchange

FIFTY_MOVES = 100
CLOCK_MATTERS = 70
"""From this many plies without progress, positions with different clocks get different keys."""


class Chess(Game):
    """Standard chess. Positions are FEN, moves are UCI or SAN, and estimates are in centipawns."""

    hint_repetition = 3
    hint_reductions = True
    hint_margin = 150
    hint_left_out = ("clock", "past", "plies", "_start_fen", "key", "board", "checkers")
    hint_sides = ("White", "Black")

    pieces: list[int]
    """The squares of each kind of piece."""
    sides: list[int]
    board: list[int]
    """The kind of piece on each square."""
    castling: int
    """The squares of the rooks that may still castle."""
    passant: int
    """Where a pawn can legally be taken in passing, or 0."""
    checkers: int
    clock: int
    """Plies since the last capture or pawn move."""
    past: list[int]
    """The key that the position had at each earlier value of `clock`."""
    plies: int
    key: int
    _start_fen: str
    """The position from which the moves in the history were played."""

    def __init__(self) -> None:
        text.set_fen(self, text.START)

    def moves(self) -> Iterator[int]:
        yield from movement.legal_moves(self, False)

    def play(self, move: int) -> None:
        origin, target, side = move & 63, move >> 6 & 63, self.player & 1
        kind, captured = self.board[origin], self.board[target]
        if self.clock < FIFTY_MOVES:
            self.past[self.clock] = self.key
        self.clock = 0 if kind == PAWN or captured != EMPTY else self.clock + 1

        if captured != EMPTY:
            self._toggle(side ^ 1, captured, target)
        elif kind == PAWN and (origin ^ target) & 7:
            self._lift(side ^ 1, PAWN, target ^ 8)
        elif kind == KING and abs(origin - target) == 2:
            self._lift(side, ROOK, origin | 7 if target > origin else origin & 56)
            self._put(side, ROOK, (origin + target) >> 1)
        self._lift(side, kind, origin)
        self._put(side, move >> 12 & 7 or kind, target)

        disturbed = bb.bit(target) | (bb.RANKS[7 * side] if kind == KING else bb.bit(origin))
        if self.castling & disturbed:
            # Written so that it has all 64 bits from any start, and one compilation serves every position.
            kept = (self.castling | disturbed) ^ disturbed
            self.key ^= keys.castling(self.castling) ^ keys.castling(kept)
            self.castling = kept
        self._change_sides()
        self._find_checkers()
        if kind == PAWN and origin ^ target == 16:
            self._offer_passant((origin + target) >> 1)

    def _toggle(self, side: int, kind: int, square: int) -> None:
        self.pieces[kind] ^= bb.bit(square)
        self.sides[side & 1] ^= bb.bit(square)
        self.key ^= keys.piece(side, kind, square)

    def _lift(self, side: int, kind: int, square: int) -> None:
        self._toggle(side, kind, square)
        self.board[square & 63] = EMPTY

    def _put(self, side: int, kind: int, square: int) -> None:
        self._toggle(side, kind, square)
        self.board[square & 63] = kind

    def _change_sides(self) -> None:
        self.key ^= keys.BLACK_TO_MOVE ^ keys.PASSANT[self.passant & 63]
        self.passant = 0
        self.player ^= 1
        self.plies += 1

    def _find_checkers(self) -> None:
        king, occupied = movement.king_square(self, self.player), self.sides[0] | self.sides[1]
        self.checkers = movement.attackers(self, king, self.player ^ 1, occupied)

    def _offer_passant(self, square: int) -> None:
        """A capture that is not possible does not make the position a different one."""
        if movement.passant_captors(self, square):
            self.passant = square
            self.key ^= keys.PASSANT[square & 63]

    def payoff(self, player: int) -> int:
        return 0 if not self.checkers else -1 if player == self.player else 1

    def evaluate(self, player: int) -> int:
        score = evaluation.for_white(self)
        return -score if player else score

    def hint_key(self) -> int:
        return self.key if self.clock < CLOCK_MATTERS else self.key ^ keys.CLOCK[min(self.clock, FIFTY_MOVES)]

    def hint_drawn(self) -> bool:
        return self.clock >= FIFTY_MOVES or self._is_third_occurrence() or self._lacks_mating_material()

    def _is_third_occurrence(self) -> bool:
        if self.clock < 8:
            return False
        return sum(self.past[clock] == self.key for clock in range(self.clock - 4, -1, -2)) >= 2

    def hint_undrawn_plies(self) -> int:
        """A line that repeats nothing can make a third occurrence only of what has occurred twice."""
        for later in range(4, min(self.clock, FIFTY_MOVES)):
            if any(self.past[earlier] == self.past[later] for earlier in range(later - 4, -1, -2)):
                return 0
        return FIFTY_MOVES - self.clock if self.clock < CLOCK_MATTERS else FIFTY_MOVES

    def _lacks_mating_material(self) -> bool:
        pieces = self.pieces
        if pieces[PAWN] | pieces[ROOK] | pieces[QUEEN]:
            return False
        if pieces[KNIGHT]:
            return not bb.several(pieces[KNIGHT] | pieces[BISHOP])
        return pieces[BISHOP] & bb.LIGHT_SQUARES in (0, pieces[BISHOP])

    def hint_cannot_win(self, player: int) -> bool:
        """Whether the material rules out a mate by this side, even with the other's help."""
        pieces, own = self.pieces, self.sides[player]
        if own & (pieces[PAWN] | pieces[ROOK] | pieces[QUEEN]):
            return False
        if own & pieces[KNIGHT]:  # it needs a piece to hem the king in, and a queen would capture it
            blockers = self.sides[player ^ 1] & ~(pieces[KING] | pieces[QUEEN])
            return own.bit_count() == 2 and not blockers
        if own & pieces[BISHOP]:
            on_one_colour = pieces[BISHOP] & bb.LIGHT_SQUARES in (0, pieces[BISHOP])
            return on_one_colour and not pieces[PAWN] | pieces[KNIGHT]
        return True

    def hint_bounds(self, player: int) -> tuple[int, int]:
        return -1, 1

    def hint_threatened(self) -> bool:
        return self.checkers != 0

    def hint_noisy_moves(self) -> Iterator[int]:
        yield from movement.legal_moves(self, True)

    def hint_gain(self, move: int) -> int:
        return exchange(self, move)

    def hint_priority(self, move: int) -> int:
        """Sound captures, largest victim first; checks; quiet moves; then those that give something away.

        A positive priority spares a move from pruning, without which no sacrifice would be followed up.
        """
        kind, victim, promotion = self.board[move & 63], captured_kind(self, move), move >> 12 & 7
        if victim == EMPTY and not promotion:
            side = self.player & 1
            pawns = bb.PAWN_ATTACKS[side][move >> 6 & 63] & self.pieces[PAWN] & self.sides[side ^ 1]
            if pawns and kind != PAWN:
                return -2
            return int(movement.gives_direct_check(self, move) and exchange(self, move) >= 0)
        if promotion not in (0, QUEEN):
            return -3
        if (promotion or WORTH[victim] < WORTH[kind]) and exchange(self, move) < 0:
            return 1 if movement.gives_direct_check(self, move) else -1
        return WORTH[victim] + (WORTH[QUEEN] if promotion else 0) - kind

    def hint_null_move(self) -> bool:
        # With only pawns, having to move is often what loses.
        if self.checkers or not self.sides[self.player & 1] & ~(self.pieces[PAWN] | self.pieces[KING]):
            return False
        self.clock = 0
        self._change_sides()
        return True

    def hint_planes(self) -> planes.Planes:
        """Each side's six kinds, what may castle or be taken in passing, the checkers, and the colour."""
        side = self.player & 1
        boards = [self.pieces[kind] & self.sides[side ^ turn] for turn in range(2) for kind in range(EMPTY)]
        rights = self.castling | (bb.bit(self.passant) if self.passant else 0)
        boards += [rights, self.checkers, bb.RANKS[7 * side]]
        return planes.bit_planes(boards, range(56, -1, -8), range(8))

    def hint_bitboards(self) -> Iterator[int]:
        """Each side's six kinds, turned so that the mover plays upwards with its king on the right."""
        side = self.player & 1
        is_mirrored = movement.king_square(self, side) & 4 == 0
        own = bb.turned(self.sides[side], side == 1, is_mirrored)
        for kind in range(EMPTY):
            members = bb.turned(self.pieces[kind], side == 1, is_mirrored)
            yield members & own
            yield members & ~own

    def hint_describe_end(self) -> str:
        if next(self.moves(), None) is None:
            return "Checkmate" if self.checkers else "Stalemate"
        if self._lacks_mating_material():
            return "Too little is left to mate with"
        return "The fifty-move rule" if self.clock >= FIFTY_MOVES else "Threefold repetition"

    def format_move(self, move: int) -> str:
        return text.uci(move)

    def parse_move(self, word: str) -> int:
        return text.read_move(self, word)

    def format_position(self) -> str:
        return text.fen(self)

    def parse_position(self, position: str) -> None:
        text.read_position(self, position)

    def hint_grid(self) -> list[list[str]]:
        return [[mark.strip(".") for mark in row] for row in text.rows(self)]

    def __str__(self) -> str:
        return text.diagram(self)

    @classmethod
    def from_board(cls, board: Any) -> Self:
        """The position of a python-chess `Board`, with the moves that were played on it."""
        from outplay.games.chess import boards

        return boards.from_board(cls, board)

    def to_board(self) -> Any:
        """A python-chess `Board` with this position, and the moves that were played to reach it."""
        from outplay.games.chess import boards

        return boards.to_board(self)

    def hint_format(self) -> Format:
        from outplay.games.chess.files import Files

        return Files()
