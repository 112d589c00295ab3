"""Runs a review of one game or a file of them, and prints it as it goes."""

from __future__ import annotations

import contextlib
import os
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import typer

import outplay
from outplay import loading
from outplay.analysis import review
from outplay.analysis.review import Note, Worth
from outplay.analysis.scales import Scale
from outplay.cli import answering, live, terminal
from outplay.core import history, notation, outputs
from outplay.errors import ArgumentError, LimitError, ModelError, NotationError, OutplayError
from outplay.formats import Record, as_json, numbers, records
from outplay.formats.players import player_name, side_names
from outplay.formats.protocol import format_of
from outplay.game import Game
from outplay.result import Result

LINE_SHOWN = 6
_PLURALS = {"inaccuracy": "inaccuracies", "mistake": "mistakes", "blunder": "blunders"}
_MARKS = {None: "", "inaccuracy": "?!", "mistake": "?", "blunder": "??"}
_STYLES = {None: "", "inaccuracy": "", "mistake": "yellow", "blunder": "bold red"}


class _Interrupted(Exception):
    pass


class Report:
    def __init__(
        self, request: answering.Request, table_mb: float, depth: int | None, options: dict[str, Any]
    ) -> None:
        self._request, self._depth, self._options = request, depth, options
        self._engine, self._fresh = outplay.Engine(table_mb), loading.load(request.game)
        self._scale, self._format = Scale(self._fresh), format_of(self._fresh)
        self._interrupted = threading.Event()

    def run(self, out: str | None, force: bool) -> None:
        if out is not None:  # a format that cannot write a review says so before any search
            self._format.write_review(self._fresh, Record(1, "", self._fresh), [], [])
        path, seen, bad = self._request.file, 0, 0
        with live.stopping(self._engine) as self._interrupted, self._output(out, force) as write:
            for record in self._records():
                seen += 1
                try:
                    start, moves = self._game_of(record)
                    notes = self._review(record, start, moves)
                except (NotationError, LimitError, ModelError) as error:
                    if path is None:
                        raise
                    bad += 1
                    answering.report_error(path, record, error, self._request.json)
                else:
                    if out is not None:
                        verdicts = [note.verdict() for note in notes]
                        write(self._format.write_review(start, record, moves, verdicts) + "\n")
                if self._interrupted.is_set():
                    break
        if not seen:
            raise NotationError(f"{path} holds no games")
        if self._interrupted.is_set() or bad:
            raise typer.Exit(answering.INTERRUPTED if self._interrupted.is_set() else answering.BAD_INPUT)

    def _records(self) -> Iterator[Record]:
        request = self._request
        if request.file is not None:
            yield from records.read(request.file, self._fresh, request.encoding)
            return
        text = request.position or request.position_option or ""
        if not history.moves_played(request.load()):
            raise ArgumentError("there are no moves to review: give them with --moves, or a game with --file")
        yield Record(1, text, loading.load(request.game, text))

    def _game_of(self, record: Record) -> tuple[Game, list[Any]]:
        if isinstance(record.game, OutplayError):
            raise NotationError(record.game)
        start, moves = review.origin(record.game, self._fresh, record.text, record.start)
        before = len(history.moves_played(record.game))
        return start, [*moves, *history.moves_played(self._request.continued(record.game))[before:]]

    def _search(self, game: Game, depth: int | None) -> Result:
        if not self._interrupted.is_set():
            result = self._engine.search(game, depth=depth, **self._options)
            if not self._interrupted.is_set():  # a search that was cut short would blame the wrong moves
                return result
        raise _Interrupted

    def _review(self, record: Record, start: Game, moves: list[Any]) -> list[Note]:
        self._engine.clear()
        # Where the position is the whole game, as a tree's is, each has a scale of its own.
        scale = Scale(start) if self._format.positions_are_games else self._scale
        place = {} if self._request.file is None else {"line_number": record.line}
        place |= {} if record.number is None else {"game_number": record.number}
        if place and not self._request.json:
            terminal.say(_title(record, start), "bold")
        notes, words = list[Note](), notation.spelt(start, moves)
        reviewer = review.Reviewer(
            start, scale, self._search, self._depth, self._options["model"] is not None
        )
        with contextlib.suppress(_Interrupted):
            for note in reviewer.notes(moves):
                if self._request.json:
                    terminal.emit(_as_json(note) | place)
                else:
                    for ply in range(notes[-1].ply if notes else 0, note.ply - 1):
                        terminal.say(f"{ply + 1:3}  {'chance':8} {words[ply]}")
                    terminal.say(_as_text(note), _STYLES[note.judgement])
                notes.append(note)
        summaries = [_summary(notes, player) for player in range(start.players)]
        if self._request.json:
            complete = not self._interrupted.is_set()
            terminal.emit({"type": "summary", "players": summaries, "complete": complete, **place})
        else:
            terminal.say(
                "".join(f"\n{_summary_text(start, each)}" for each in summaries) + "\n" * bool(place)
            )
        return notes

    @contextlib.contextmanager
    def _output(self, out: str | None, force: bool) -> Iterator[Callable[[str], object]]:
        """An existing file is replaced only if the review runs to its end."""
        if out is None:
            yield len
            return
        with outputs.opened(out, "review", force, [self._request.file]) as output:
            yield output.write
            if not output.finish(is_whole=not self._interrupted.is_set()) and os.path.exists(out):
                terminal.note(f"{out} is left as it was")


def _title(record: Record, start: Game) -> str:
    names = [record.tags[side] for side in side_names(start) if record.tags.get(side, "?").strip("?")]
    title = f"Line {record.line}" if record.number is None else f"Game {record.number}"
    return f"{title}: {' v '.join(names)}" if len(names) > 1 else title


def _as_json(note: Note) -> dict[str, Any]:
    game, played, best, loss = note.position, note.played, note.best, note.loss
    line = notation.spelt(game, best.line)
    return {
        "type": "move",
        "ply": note.ply,
        "player": game.player,
        "move": game.format_move(played.line[0]),
        "value": as_json.json_number(played.value),
        "exact": played.exact,
        "outcome": played.outcome,
        "plies": played.plies,
        "best": line[0],
        "best_value": as_json.json_number(best.value),
        "best_outcome": best.outcome,
        "best_line": line,
        "loss": None if loss is None else as_json.json_number(loss),
        "mistake": note.judgement is not None,
        "judgement": note.judgement,
        "reason": note.reason,
    }


def _worth_text(worth: Worth) -> str:
    value = numbers.number(
        worth.value if worth.exact or abs(worth.value) >= 1e3 else float(f"{worth.value:.3g}")
    )
    if worth.outcome in (None, "draw"):
        return worth.outcome or value
    return f"{value} ({worth.outcome}{f' in {worth.plies}' if worth.plies else ''})"


def _as_text(note: Note) -> str:
    game = note.position
    move = game.format_move(note.played.line[0]) + _MARKS[note.judgement]
    text = f"{note.ply:3}  {player_name(game, game.player):8} {move:9} {_worth_text(note.played):17}"
    if note.is_best:
        return text.rstrip()
    line = notation.spelt(game, note.best.line[:LINE_SHOWN])
    text = f"{text} best {line[0]}: {_worth_text(note.best)}"
    if note.judgement is None:
        return text
    return f"{text}  {note.judgement}{f', {note.reason}' if note.reason else ''}; line {' '.join(line)}"


def _summary(notes: Sequence[Note], player: int) -> dict[str, int]:
    own = [note for note in notes if note.position.player == player]
    counts = Counter(note.judgement for note in own)
    summary = {"player": player, "moves": len(own), "best": sum(note.is_best for note in own)}
    return summary | {_PLURALS[name]: counts[name] for name in reversed(list(review.THRESHOLDS))}


def _summary_text(game: Game, summary: dict[str, int]) -> str:
    counts = [
        f"{summary[plural]} {name if summary[plural] == 1 else plural}"
        for name, plural in _PLURALS.items()
        if summary[plural]
    ]
    name = player_name(game, summary["player"]).capitalize()
    return f"{name}: {summary['best']} of {summary['moves']} moves best; {', '.join(counts) or 'no mistakes'}"
