"""Runs a review of one game or a file of them, and prints it as it goes."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import typer

import outplay
from outplay import loading
from outplay.analysis import review
from outplay.analysis.review import Note, Worth
from outplay.analysis.scales import Scale
from outplay.cli import answering, live, terminal
from outplay.core import history, notation, outputs
from outplay.core.copying import duplicate
from outplay.errors import ArgumentError, LimitError, ModelError, NotationError
from outplay.formats import Entry, Record, as_json, numbers, played, records, replaying, reviews, settings
from outplay.formats.players import player_name, tag_names
from outplay.formats.positions import set_up
from outplay.formats.protocol import format_of
from outplay.formats.replaying import Replay
from outplay.game import Game
from outplay.result import Result
from outplay.rules.deals import Dealer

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
        self._engine, self._fresh = outplay.Engine(table_mb), request.start()
        self._scales, self._format = dict[str, Scale](), format_of(self._fresh)
        self._interrupted, self._dealer = threading.Event(), Dealer(self._fresh)
        review.check_reviewable(self._fresh)

    def run(self, out: str | None, force: bool) -> None:
        path, seen, bad = self._request.file, 0, 0
        with live.stopping(self._engine) as self._interrupted, self._output(out, force) as output:
            for item in self._items(keeps_all=output is not None):
                seen += 1
                text = self._reviewed(item, is_wanted=output is not None)
                bad += text is None
                if output is not None:
                    output.write(text or records.as_it_was(self._fresh, item))
                if self._interrupted.is_set():
                    break
            is_whole = bad < seen and not self._interrupted.is_set()
            if out and output and not output.finish(is_whole) and os.path.exists(out):
                terminal.note(f"{out} is left as it was")
        if not seen:
            raise NotationError(f"{path} holds no games")
        if self._interrupted.is_set() or bad:
            raise typer.Exit(answering.INTERRUPTED if self._interrupted.is_set() else answering.BAD_INPUT)

    def _output(
        self, out: str | None, force: bool
    ) -> contextlib.AbstractContextManager[outputs.Output | None]:
        return (
            contextlib.nullcontext()
            if out is None
            else outputs.opened(
                out, "review", force, [self._request.file, getattr(self._options["tablebase"], "file", None)]
            )
        )

    def _items(self, keeps_all: bool) -> Iterator[records.Item]:
        request = self._request
        if request.file is not None:
            with records.opened(request.file) as raw:
                items = records.scan(raw, request.file, self._fresh, request.encoding)
                yield from records.with_afterwords(items) if keeps_all else filter(records.is_game, items)
            return
        text = request.position or request.position_option or ""
        if not history.moves_played(request.load()):
            raise ArgumentError("there are no moves to review: give them with --moves, or a game with --file")
        yield Record(1, text, set_up(duplicate(self._fresh), text))

    def _reviewed(self, item: records.Item, is_wanted: bool) -> str | None:
        """The annotated game. None for a bad record, which is reported."""
        record = (
            item
            if isinstance(item, Record)
            else Record(item.line, "", self._fresh, number=item.number, tags=item.tags)
        )
        try:
            replay = self._replay_of(item, is_wanted)
            notes = self._review(record, replay)
        except (NotationError, LimitError, ModelError) as error:
            if self._request.file is None:
                raise
            place = (
                record
                if isinstance(item, Record)
                else dataclasses.replace(record, line=replaying.line_reached(item))
            )
            answering.report_error(self._request.file, place, error, self._request.json)
            return None
        if not is_wanted:
            return ""
        annotator = reviews.Annotator(replay)
        for entry, note in notes:
            annotator.add(entry, note.verdict())
        return played.spaced(*replay.text())

    def _replay_of(self, item: records.Item, with_variations: bool) -> Replay:
        transcript = played.transcript_for(self._fresh, item) if isinstance(item, Record) else item
        if transcript.seed is None and self._dealer.has_luck:
            transcript.seed = self._request.seed
        replay = Replay(self._fresh, transcript)
        if transcript.settings is None:
            transcript.settings = settings.recordable(
                loading.parse_parameters(loading.find(self._request.game.strip())[1])
            )
        end, _ = replay.run(with_variations)
        before = duplicate(end)
        added = history.moves_played(self._request.continued(end))[len(history.moves_played(before)) :]
        transcript.entries += [Entry(move=word, player=player) for word, player in _spelt(before, added)]
        return replay

    def _estimates_payoffs(self, game: Game) -> bool:
        if (model := self._options["model"]) is None or not model.gives_payoffs:
            return False
        from outplay.algorithms import with_model
        from outplay.models.model import UNUSED

        return with_model.use_of(model, game, self._options["algorithm"], self._depth) != UNUSED

    def _search(self, game: Game, depth: int | None) -> Result:
        if not self._interrupted.is_set():
            result = self._engine.search(game, depth=depth, **self._options)
            if not self._interrupted.is_set():  # a search that was cut short would blame the wrong moves
                return result
        raise _Interrupted

    def _review(self, record: Record, replay: Replay) -> list[tuple[Entry, Note]]:
        self._engine.clear()
        start, notes = replay.first, list[tuple[Entry, Note]]()
        # Where the position is the whole game, as a tree's is, each has a scale of its own.
        scale = Scale(start) if self._format.positions_are_games else self._scale_for(replay)
        place = {} if self._request.file is None else {"line_number": record.line}
        place |= {} if record.number is None else {"game_number": record.number}
        if place and not self._request.json:
            terminal.say(_title(record, replay), "bold")
        numbered = [entry for entry in replay.transcript.entries if entry.player is not None]
        reviewer = review.Reviewer(start, scale, self._search, self._depth, self._estimates_payoffs(start))
        with contextlib.suppress(_Interrupted):
            for entry, note in reviewer.notes(replay):
                if self._request.json:
                    terminal.emit(_as_json(note) | place)
                else:
                    for ply in range(notes[-1][1].ply if notes else 0, note.ply - 1):
                        terminal.say(_unjudged_text(ply + 1, start, numbered[ply]))
                    terminal.say(_as_text(note), _STYLES[note.judgement])
                notes.append((entry, note))
        summaries = [_summary([note for _, note in notes], player) for player in range(start.players)]
        if self._request.json:
            complete = not self._interrupted.is_set()
            terminal.emit({"type": "summary", "players": summaries, "complete": complete, **place})
        else:
            terminal.say(
                "".join(f"\n{_summary_text(start, each)}" for each in summaries) + "\n" * bool(place)
            )
        return notes

    def _scale_for(self, replay: Replay) -> Scale:
        key = repr(replay.transcript.settings)
        if key not in self._scales:
            self._scales[key] = Scale(replay.start)
        return self._scales[key]


def _spelt(game: Game, moves: Sequence[Any]) -> Iterator[tuple[str, int]]:
    for word in notation.spelt(game, moves):
        yield word, game.player
        notation.play_words(game, [word])


def _title(record: Record, replay: Replay) -> str:
    tags = replay.reading.tags()
    names = [tags[side] for side in tag_names(replay.first) if tags.get(side, "?").strip("?")]
    title = f"Line {record.line}" if record.number is None else f"Game {record.number}"
    return f"{title}: {' v '.join(names)}" if len(names) > 1 else title


def _unjudged_text(ply: int, game: Game, entry: Entry) -> str:
    assert entry.player is not None
    return f"{ply:3}  {player_name(game, entry.player):8} {entry.move or entry.word}"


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
