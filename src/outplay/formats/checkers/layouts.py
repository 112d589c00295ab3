"""PDN's `GameType` tag: which game a record is of, and how it names colours and squares."""

from __future__ import annotations

import re

from outplay.core.notation import quoted
from outplay.errors import NotationError

ENGLISH = "21"

_ATTRIBUTES = re.compile(r"([WB]),(\d+,\d+)(?:,([ANS])([0-3])(?:,([01]))?)?")
_SQUARES = r"[a-h][1-8]|\d+"
_OTHER_GAMES = {
    "0": "chess",
    "20": "international draughts",
    "22": "Italian draughts",
    "23": "pool checkers",
    "24": "Spanish draughts",
    "25": "Russian draughts",
    "26": "Brazilian draughts",
    "27": "Canadian draughts",
    "28": "Portuguese draughts",
    "29": "Czech draughts",
    "30": "Turkish draughts",
    "31": "Thai draughts",
    "40": "Frisian draughts",
}
_OTHER_COLOUR = {"B": "W", "R": "W", "W": "B", "Black": "White", "White": "Black"}


class Layout:
    """Rewrites a record's moves, FENs and tags for the usual board, on which Black starts from 1-12."""

    def __init__(self, game_type: str) -> None:
        kind, _, attributes = "".join(game_type.split()).upper().partition(",")
        if kind not in (ENGLISH, "?", ""):
            name = _OTHER_GAMES.get(kind, "another game")
            raise NotationError(
                f"GameType {quoted(kind)} is {name}; only English checkers ({ENGLISH}) is played"
            )
        parts = _ATTRIBUTES.match(attributes)
        colour, size, style, corner, inverted = parts.groups() if parts else ("B", "8,8", None, None, None)
        if size != "8,8":
            raise NotationError(f"GameType {quoted(game_type)} is not on a board of 8 by 8 squares")
        self._white_starts = colour == "W"
        self._numbers = _usual_numbers(style in ("A", "S"), int(corner or 1), inverted == "1")
        self._is_renumbered = any(name != number for name, number in self._numbers.items())

    def move(self, text: str) -> str:
        if not self._is_renumbered:
            return text
        joined = re.sub(r"(?<=\d)(?=[a-h])", "-", text.lower())  # as in a3b4
        return re.sub(_SQUARES, self._square, joined)

    def own_move(self, text: str) -> str:
        """The reverse of `move`."""
        names = {number: name for name, number in self._numbers.items()}
        return re.sub(r"\d+", lambda number: names[number[0]], text)

    def fen(self, text: str) -> str:
        if self._is_renumbered:
            text = re.sub(r"(K?)(\d\d?)\s*-\s*K?(\d\d?)", _spelt_out, text)
            text = re.sub(_SQUARES, self._square, text)
        if self._white_starts:
            text = re.sub(r"[BRW]", lambda colour: _OTHER_COLOUR[colour[0]], text.upper())
        return text

    def sides_in(self, name: str) -> str:
        return (
            re.sub("Black|White", lambda side: _OTHER_COLOUR[side[0]], name) if self._white_starts else name
        )

    def _square(self, name: re.Match[str]) -> str:
        if (number := self._numbers.get(name[0].lstrip("0"))) is None:
            raise NotationError(
                f"{quoted(name[0])} is no square of the board that the GameType tag describes"
            )
        return number


def _spelt_out(span: re.Match[str]) -> str:
    return ",".join(f"{span[1]}{square}" for square in range(int(span[2]), int(span[3]) + 1)) or span[0]


def _usual_numbers(is_algebraic: bool, corner: int, is_inverted: bool) -> dict[str, str]:
    """Names start at a corner, as the first player sees them: 0 and 1 are the near ones, left and right."""
    numbers = {}
    for square in range(32):
        row = square // 4
        column = 6 - 2 * (square % 4) + row % 2
        if is_inverted != bool(corner & 1):  # an inverted board is the usual one in a mirror
            column = 7 - column
        if corner & 2:
            row = 7 - row
        name = f"{'abcdefgh'[column]}{row + 1}" if is_algebraic else str(4 * row + column // 2 + 1)
        numbers[name] = str(square + 1)
    return numbers
