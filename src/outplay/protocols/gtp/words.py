"""The words of the Go Text Protocol."""

import re

from outplay.games.go.positions import PLAYERS
from outplay.games.go.text import VERTEX

SYNTAX_ERROR = "syntax error"
ILLEGAL_MOVE = "illegal move"


class Refusal(Exception):
    """A failure response: the standard text, and perhaps a reason for standard error."""

    def __init__(self, text: str, reason: object = "") -> None:
        super().__init__(text)
        self.reason = str(reason)


def split(line: str) -> tuple[str, list[str]]:
    """A line's id, if it has one, and its other words."""
    words = re.sub(r"[\x00-\x08\x0a-\x1f\x7f\ufeff]", "", line).partition("#")[0].split()
    return (words[0], words[1:]) if words and re.fullmatch(r"[0-9]+", words[0]) else ("", words)


def whole(word: str) -> int:
    if not re.fullmatch(r"[0-9]{1,10}", word):
        raise Refusal(SYNTAX_ERROR)
    return int(word)


def real(word: str) -> float:
    if (
        not re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?", word)
        or abs(float(word)) >= 1e9
    ):
        raise Refusal(SYNTAX_ERROR)
    return float(word)


def colour(word: str) -> int:
    if word.lower() not in PLAYERS:
        raise Refusal(SYNTAX_ERROR)
    return PLAYERS[word.lower()]


def vertex(word: str) -> str:
    if word.lower() != "pass" and not VERTEX.fullmatch(word):
        raise Refusal(SYNTAX_ERROR)
    return word


def seconds(word: str) -> float:
    if real(word) < 0:
        raise Refusal(SYNTAX_ERROR)
    return float(word)
