"""What chess's file formats need to know of this game."""

from __future__ import annotations

from typing import Any

from outplay.formats.chess.pgn import ChessFiles
from outplay.games.chess import boards, text
from outplay.games.chess.rules import Chess


class Files(ChessFiles):
    def own_move(self, move: Any) -> int:
        return boards.packed(move)

    def library_move(self, move: int) -> Any:
        return boards.unpacked(move)

    def pass_turn(self, game: Chess) -> None:
        text.pass_turn(game)

    def origin(self, game: Chess) -> str:
        return game._start_fen

    def convert(self, start: Chess, position: object) -> Chess | None:
        return start.from_board(position) if hasattr(position, "move_stack") else None
