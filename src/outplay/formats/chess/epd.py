"""EPD as test suites really write it: with counters, `bm #3` and `;D1 20`, which strict readers refuse."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from outplay.core import notation
from outplay.core.copying import duplicate
from outplay.core.notation import quoted
from outplay.errors import NotationError, OutplayError
from outplay.formats import portable
from outplay.formats.chess.library import MissingExtraError
from outplay.formats.positions import set_up
from outplay.formats.protocol import Record
from outplay.formats.tables import Table
from outplay.game import Game

FEN = re.compile(r"(?<!\S)[^\s/]{1,20}(?:/[^\s/]{1,20}){7}")
_LINE = re.compile(
    r"\s*(?P<fields>\w+(?:/\w*)+\s+\w+\s+[\w-]+\s+[\w-]+)(?P<counters>(?:\s+\d+){0,2})"
    r"(?P<operations>(?:\s*;[\s;]*|\s+(?=(?:[ab]m|dm|id|hmvc|fmvn|c0|D\d+)\s|(?!moves\s).*;))[A-Za-z].*)",
    re.DOTALL,
)
_TOKEN = re.compile(
    r'"(?P<escaped>(?:\\.|[^\\"])*)"(?![^\s;,#/])'
    # Failing that, a backslash is only a backslash, as at the end of a Windows path.
    r'|["“”](?P<plain>[^"“”]*)(?P<close>["“”]?)|;|[^\s;,"“”]+'
)
_COMMENT = re.compile(r"//|#(?!-?\d)")


class Suite(Table):
    """A table of FENs in which a line may have EPD's operations."""

    def lines(self) -> Iterator[tuple[int, str]]:
        return ((number, line) for number, line in super().lines() if not line.startswith("%"))

    def _is_special(self, line: str) -> bool:
        return _LINE.match(line) is not None

    def _record(self, number: int, line: str) -> Record:
        if (parts := _LINE.match(line)) is None:
            return super()._record(number, line)
        tags: dict[str, str] = {}
        try:
            _read_operations(parts["operations"], tags)
            halfmoves, move_number = [*parts["counters"].split(), None, None][:2]
            counters = halfmoves or tags.get("hmvc", "0"), move_number or tags.get("fmvn", "1")
            game = set_up(duplicate(self._start), " ".join([parts["fields"], *counters]))
            return Record(number, tags.get("id") or parts["fields"], game, tags=tags, **_answers(game, tags))
        except MissingExtraError:
            raise
        except OutplayError as error:
            return Record(number, parts["fields"], error, tags=tags)


def _read_operations(text: str, tags: dict[str, str]) -> None:
    words: list[str] = []
    operands: dict[str, list[str]] = {}
    hides_operation = False
    for token in _TOKEN.finditer(f"{text};"):
        is_comment = _COMMENT.match(token[0]) is not None
        if token[0] != ";" and not is_comment:
            words.append(_operand(token))
            hides_operation |= re.search(r";\s*[A-Za-z]", words[-1]) is not None
            if token["close"] != "":
                continue
            if hides_operation:
                raise NotationError('a string is never closed; a quote inside one is written \\"')
            words[-1] = words[-1].rstrip("; \t")
        if words:
            operands.setdefault(words[0].rstrip(":"), []).extend(words[1:])
        if is_comment:
            break
        words = []
    tags.update((name, " ".join(parts)) for name, parts in operands.items())


def _operand(token: re.Match[str]) -> str:
    if token["escaped"] is not None:
        return portable.unescaped(token["escaped"])
    return token[0] if token["plain"] is None else token["plain"]


def _answers(game: Game, tags: dict[str, str]) -> dict[str, Any]:
    """The fields of a `Record` that the operations give."""
    found: dict[str, Any] = {
        "counts": {
            int(name[1:]): _integer(name, tags[name]) for name in tags if re.fullmatch(r"D\d\d?", name)
        }
    }
    mate = _integer("dm", tags["dm"]) if "dm" in tags else 0
    for name, field in (("bm", "best"), ("am", "avoid")):
        moves = []
        for word in re.sub(r"\s+(?=e\.?p\b|[!?+])", "", tags.get(name, "")).split():
            if name == "bm" and word.startswith("#"):
                mate = _integer(name, word[1:])
                continue
            try:
                moves.append(notation.read_move(game, word))
            except NotationError as error:
                error.args = (f"{name}: {error}",)
                raise
        found[field] = tuple(moves)
    return found | {"plies": 2 * mate - (mate > 0) if mate else None}


def _integer(name: str, text: str) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{1,30}", text):
        raise NotationError(f"{name} needs a whole number, not {quoted(text)}")
    return int(text)
