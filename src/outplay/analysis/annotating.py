"""Writes a reviewed game as PGN or PDN, with values in comments and better lines as variations."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from outplay import notation
from outplay.analysis.review import Note, Worth
from outplay.errors import ArgumentError
from outplay.game import Game
from outplay.games import portable

VARIATION_PLIES = 8
_GLYPHS = {None: 0, "inaccuracy": 6, "mistake": 2, "blunder": 4}
_SEVEN_TAGS = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?", "White": "?", "Black": "?"}

Writer = Callable[[Any, Mapping[str, str], Sequence[Any], Sequence[Note]], str]
"""Takes the start, the tags, the moves, and the notes on as many of them as were reviewed."""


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
    words: list[str], notes: Sequence[Note], value: Callable[[Note], str], spell: Callable[[Note], list[str]]
) -> list[str | portable.Annotated]:
    def one(word: str, note: Note) -> portable.Annotated:
        if note.judgement is None:
            return portable.Annotated(word, comment=value(note))
        better, reason = spell(note), f": it {note.reason}" if note.reason else ""
        comment = f"{value(note)} {note.judgement.capitalize()}{reason}. {better[0]} was best."
        return portable.Annotated(word, _GLYPHS[note.judgement], comment.strip(), better)

    return [*map(one, words, notes), *words[len(notes) :]]


def _pgn(start: Any, tags: Mapping[str, str], moves: Sequence[Any], notes: Sequence[Note]) -> str:
    from outplay.games.chess import boards

    def spelt(game: Any, line: Sequence[Any]) -> list[str]:
        board = boards.board_at(game)
        return [board.san_and_push(boards.unpacked(move)) for move in line]

    board = boards.board_at(start)
    header = {**_SEVEN_TAGS, "Result": "*", **tags}
    header.setdefault("Annotator", "Outplay")
    if board.fen() != board.starting_fen or "FEN" in header:
        header |= {"SetUp": "1", "FEN": board.fen()}
    if "Variant" in header:
        header["Variant"] = "Standard"  # other readers know fewer of its names
    result = header["Result"] if header["Result"] in ("1-0", "0-1", "1/2-1/2") else "*"
    entries = _annotated(
        spelt(start, moves), notes, _eval, lambda note: spelt(note.position, note.best.line[:VARIATION_PLIES])
    )
    return portable.write(header, entries, result, board.ply())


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


def _pdn(start: Any, tags: Mapping[str, str], moves: Sequence[Any], notes: Sequence[Note]) -> str:
    from outplay.games.checkers import pdn

    def spelt(note: Note) -> list[str]:
        return notation.spelt(note.position, note.best.line[:VARIATION_PLIES])

    entries = _annotated(notation.spelt(start, moves), notes, _for_black, spelt)
    return pdn.write(start, {**tags, "Annotator": tags.get("Annotator", "Outplay")}, entries)


def _for_black(note: Note) -> str:
    worth, player = note.played, note.position.player
    if worth.outcome in ("win", "loss"):
        return "Black wins." if (worth.outcome == "win") == (player == 0) else "White wins."
    value = -worth.value if player else worth.value
    return "Drawn." if worth.outcome else f"{value / (1 if _is_average(worth) else 100) + 0.0:+.2f}"
