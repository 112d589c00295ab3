"""Othello's moves and boards as text."""

import re

from outplay.core.notation import quoted
from outplay.errors import NotationError
from outplay.games.othello.bitboards import PASS

PASS_WORDS = ("pass", "pa", "ps", "--")
_BLACK, _WHITE, _EMPTY = "xb*\u25cf", "ow\u25cb", "-._"
_SIDES = {"black": 0, "white": 1} | dict.fromkeys(_BLACK, 0) | dict.fromkeys(_WHITE, 1)
_SEPARATORS = re.compile(r"[\s/|,]")


def move_name(move: int) -> str:
    return "pass" if move == PASS else f"{'abcdefgh'[move & 7]}{(move >> 3) + 1}"


def named_move(text: str, size: int) -> int:
    word = text.strip().lower()
    if word in PASS_WORDS:
        return PASS
    if len(word) != 2 or word[0] not in "abcdefgh"[:size] or word[1] not in "12345678"[:size]:
        raise NotationError(
            f"{quoted(text)} is not a move; write a square from a1 to {move_name(9 * (size - 1))}, or pass"
        )
    return 8 * (int(word[1]) - 1) + "abcdefgh".index(word[0])


def transcript_words(text: str) -> list[str]:
    """The moves of `f5d6c3` or `1. F5 D6 2. C3`. Whatever else is there is kept, to be refused."""
    words = re.findall(r"\d+\.+|[a-z]\d+|pass|pa|ps|--|[^\s,;+-]+", text, re.IGNORECASE)
    return [word for word in words if not re.fullmatch(r"\d+\.+", word)]


def is_board(text: str) -> bool:
    """Whether the text is meant as a board, even if it has mistakes."""
    marks = _SEPARATORS.sub("", text.partition(";")[0].lower())
    known = sum(mark in _BLACK + _WHITE + _EMPTY for mark in marks)
    return known > max(len(marks) // 2, 4) and not re.match(r"[a-h]?\d", marks)


def read_board(text: str, size: int) -> tuple[int, int, int]:
    """Black's discs, White's, and the player to move, from OBF. What follows a `;` is left unread."""
    marks = _SEPARATORS.sub("", text.partition(";")[0].lower())
    word = re.search(r"(black|white)(tomove)?$", marks)
    cells, side = (marks[: word.start()], word[1]) if word else (marks[:-1], marks[-1:])
    if strange := re.search(f"[^{re.escape(_BLACK + _WHITE + _EMPTY)}]", cells):
        raise NotationError(
            f"square {strange.start() + 1} of the board is {strange[0]!r}; "
            "write X for Black, O for White and - for an empty square"
        )
    if len(marks) == size * size and not re.search(r"\S{9}\s+\S\s*$", text.partition(";")[0]):
        raise NotationError("the board does not say who is to move; end it with a space and X or O")
    if len(cells) != size * size:
        other = next((n for n in (4, 6, 8) if n * n == len(cells)), None)
        advice = f"; for this one, use othello:size={other}" if other else ""
        raise NotationError(f"the board has {len(cells)} squares, not {size * size}{advice}")
    if side not in _SIDES:
        raise NotationError(f"the player to move must be X or O, not {side!r}")
    if not cells.strip(_EMPTY):
        raise NotationError("the board has no discs")
    black, white = (
        sum(1 << 8 * (place // size) + place % size for place, mark in enumerate(cells) if mark in colour)
        for colour in (_BLACK, _WHITE)
    )
    return black, white, _SIDES[side]


def rows(black: int, white: int, size: int) -> list[str]:
    return [
        "".join(
            "X" if black >> square & 1 else "O" if white >> square & 1 else "-"
            for square in range(8 * row, 8 * row + size)
        )
        for row in range(size)
    ]
