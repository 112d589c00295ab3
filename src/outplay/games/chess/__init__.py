"""Chess. The rules, FEN and UCI moves need nothing else; SAN and the file formats need python-chess."""

from outplay.games.chess.rules import Chess

__all__ = ["Chess"]
