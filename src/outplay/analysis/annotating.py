"""Writes a reviewed game as PGN or PDN, with values in comments and better lines as variations."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Sequence
from typing import Any

from outplay.analysis.review import Note, Worth
from outplay.core import notation
from outplay.errors import ArgumentError
from outplay.formats import portable
from outplay.formats.records import Record
from outplay.game import Game

VARIATION_PLIES = 8
_GLYPHS = {None: 0, "inaccuracy": 6, "mistake": 2, "blunder": 4}
_SEVEN_TAGS = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?", "White": "?", "Black": "?"}
_EARLIER_REVIEW = re.compile(
    r"\[%eval [^\]]*\]|^([-+]\d+\.\d\d|Drawn\.|(Black|White) wins\.)(?= |$)"
    r"|\b(Inaccuracy|Mistake|Blunder)(: it [a-z ]+)?\. \S+ was best\."
)

Writer = Callable[[Any, Record, Sequence[Any], Sequence[Note]], str]
"""Takes the start, the record that was read, the moves, and the notes on as many of them as were reviewed."""


def writer_for(game: Game) -> Writer:
    packages = {cls.__module__.rpartition(".")[0] for cls in type(game).__mro__}
    if "outplay.games.chess" in packages:
        from outplay.games.chess import boards

        boards.python_chess("writing PGN needs")
        return _pgn
    if "outplay.games.checkers" in packages:
        return _pdn
    raise ArgumentError("--out writes PGN for chess and PDN for checkers; for other games, use --json")


def _annotated(
    words: list[str],
    record: Record,
    notes: Sequence[Note],
    value: Callable[[Note], str],
    spell: Callable[[Note], list[str]],
) -> list[portable.Annotated]:
    def one(word: str, note: Note | None, written: str | None) -> portable.Annotated:
        written = " ".join((written or "").split())
        if note is None:
            return portable.Annotated(word, comment=written)
        kept = _EARLIER_REVIEW.sub("", written).strip()
        if note.judgement is None:
            return portable.Annotated(word, comment=f"{value(note)} {kept}".strip())
        better, reason = spell(note), f": it {note.reason}" if note.reason else ""
        comment = f"{value(note)} {note.judgement.capitalize()}{reason}. {better[0]} was best. {kept}"
        return portable.Annotated(word, _GLYPHS[note.judgement], comment.strip(), better)

    return list(itertools.starmap(one, itertools.zip_longest(words, notes, record.comments[1:])))


def _introduction(record: Record) -> str:
    return "".join(record.comments[:1]).strip()


def _pgn(start: Any, record: Record, moves: Sequence[Any], notes: Sequence[Note]) -> str:
    from outplay.games.chess import boards

    def spelt(game: Any, line: Sequence[Any]) -> list[str]:
        board = boards.board_at(game)
        return [board.san_and_push(boards.unpacked(move)) for move in line]

    board = boards.board_at(start)
    header = {**_SEVEN_TAGS, "Result": "*", **record.tags}
    header.setdefault("Annotator", "Outplay")
    if board.fen() != board.starting_fen or "FEN" in header:
        header |= {"SetUp": "1", "FEN": board.fen()}
    if "Variant" in header:
        header["Variant"] = "Standard"  # other readers know fewer of its names
    result = header["Result"] if header["Result"] in ("1-0", "0-1", "1/2-1/2") else "*"
    entries = _annotated(
        spelt(start, moves),
        record,
        notes,
        _eval,
        lambda note: spelt(note.position, note.best.line[:VARIATION_PLIES]),
    )
    return portable.write(header, entries, result, board.ply(), _introduction(record))


def _eval(note: Note) -> str:
    """The command that chess programs draw their graphs from: for White, in pawns or in moves to mate."""
    worth, sign = note.played, -1 if note.position.player else 1
    if worth.outcome in ("win", "loss"):
        moves = (worth.plies or 0) // 2 * (sign if worth.outcome == "win" else -sign)
        return f"[%eval #{moves}]" if moves else ""
    return "" if _is_average(worth) else f"[%eval {sign * worth.value / 100 + 0.0:.2f}]"


def _is_average(worth: Worth) -> bool:
    """Whether the value is a mean of results, as from `mcts`, and so is not in pieces."""
    return worth.is_payoff and worth.outcome is None


def _pdn(start: Any, record: Record, moves: Sequence[Any], notes: Sequence[Note]) -> str:
    from outplay.games.checkers import pdn

    def spelt(note: Note) -> list[str]:
        return notation.spelt(note.position, note.best.line[:VARIATION_PLIES])

    entries = _annotated(notation.spelt(start, moves), record, notes, _for_black, spelt)
    return pdn.write(
        start,
        {**record.tags, "Annotator": record.tags.get("Annotator", "Outplay")},
        entries,
        _introduction(record),
    )


def _for_black(note: Note) -> str:
    worth, player = note.played, note.position.player
    if worth.outcome in ("win", "loss"):
        return "Black wins." if (worth.outcome == "win") == (player == 0) else "White wins."
    value = -worth.value if player else worth.value
    return "Drawn." if worth.outcome else f"{value / (1 if _is_average(worth) else 100) + 0.0:+.2f}"
