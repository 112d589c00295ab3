"""Plays a transcript through a game's rules, which tells what each of its entries means."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from outplay.core import history, notation
from outplay.core.copying import duplicate
from outplay.errors import LimitError, NotationError, OutplayError
from outplay.formats import own, settings
from outplay.formats.chess.library import MissingExtraError
from outplay.formats.dialects import Dialect
from outplay.formats.players import tag_names
from outplay.formats.positions import set_up
from outplay.formats.protocol import PLAIN, Record, format_of
from outplay.formats.transcripts import Entry, Transcript, Variation
from outplay.game import Game

DEEPEST = 100
"""Variations within more than so many others are kept as text."""


class Step(NamedTuple):
    entry: Entry
    game: Game
    """After any set-up, and before the move. It goes on changing."""
    move: Any
    """None too for an entry whose `move` is None."""


def play_line(dialect: Dialect, game: Game, entries: list[Entry], depth: int | None = None) -> Iterator[Step]:
    """Fills the entries in. With a `depth`, it reads their variations too."""
    written, number = dialect.tidied(entries.copy()), 0
    entries.clear()
    for entry in written:
        for move in dialect.implied(game, entry):
            entries.append(Entry(move=game.format_move(move), player=game.player))
            yield Step(entries[-1], game, move)
            game.play(move)
        entries.append(entry)
        if depth is not None:
            for variation in entry.variations:
                _try(dialect, game, variation, depth + 1)
        try:
            moves = dialect.moves(game, entry)
        except NotationError as error:
            entry.is_faulty = True
            error.args = (f"{dialect.place(game, entry, number + 1)}: {error}".removeprefix(": "),)
            raise
        for move in moves:
            entry.move, entry.player = game.format_move(move), game.player
        yield Step(entry, game, moves[0] if moves else None)
        for move in moves:
            game.play(move)
        number += entry.player is not None


def play_on(game: Game, dialect: Dialect) -> None:
    """A transcript's main line, on a newly made game that `begin` changes in place."""
    if dialect.transcript.fault:
        raise NotationError(dialect.transcript.fault)
    for _ in play_line(dialect, dialect.begin(game), dialect.transcript.entries):
        pass


def _try(dialect: Dialect, game: Game, variation: Variation, depth: int) -> None:
    words = " ".join(entry.word for entry in variation.entries)
    try:
        if depth > DEEPEST:
            raise NotationError(f"it lies within more than {DEEPEST} others")
        for _ in play_line(dialect, duplicate(game), variation.entries, depth):
            pass
        if not variation.entries:
            raise NotationError("it has no moves")
    except (NotationError, LimitError) as error:
        variation.text = variation.text or dialect.transcript.source[slice(*variation.span)] or words
        variation.fault, variation.entries, variation.comments = str(error), [], []


def record_of(start: Game, transcript: Transcript) -> Record:
    """With the main line played."""
    names, number = transcript.names(tag_names(start)), transcript.number
    label = f"game {number}: {names}" if names and number else names or f"game {number or 1}"
    known: dict[str, Any] = {"number": number, "transcript": transcript, "tags": transcript.tags}
    try:
        replay = Replay(start, transcript)
        end, since = replay.run()
    except OutplayError as error:
        return Record(line_reached(transcript), label, error, **known)
    known["tags"] = replay.reading.tags()
    return Record(transcript.line, label, end, start=since, **known)


def line_reached(transcript: Transcript) -> int:
    """In the file, by a replay that failed."""
    return next((entry.line for entry in transcript.entries[-1:] if entry.is_faulty), 0) or transcript.line


class Replay:
    """A transcript with its game. Raises `NotationError` if the game cannot even be begun."""

    def __init__(self, start: Game, transcript: Transcript, is_set: bool = False) -> None:
        """`is_set` says that `start` has the transcript's settings and seed already."""
        self.transcript, self._format = transcript, format_of(start)
        is_plain = transcript.kind in ("", PLAIN.suffix)
        self.reading = Dialect(transcript) if is_plain else self._format.dialect(transcript)
        if transcript.fault:
            raise NotationError(transcript.fault)
        is_set = is_set or (transcript.settings is None and transcript.seed is None)
        self.start = start if is_set else settings.made_with(start, transcript.settings, transcript.seed)
        self.first = self.reading.begin(duplicate(self.start))

    @functools.cached_property
    def spelling(self) -> Dialect:
        return self._format.dialect(self.transcript)

    def run(self, with_variations: bool = False) -> tuple[Game, Game]:
        """The last position of the main line, and the one at which its history begins."""
        game, since = duplicate(self.first), self.first
        for entry, _, _ in play_line(
            self.reading, game, self.transcript.entries, 0 if with_variations else None
        ):
            if entry.position is not None and history.history_of(game) is None:
                since = duplicate(game)
        return game, since

    def steps(self, entries: Iterable[Entry], game: Game) -> Iterator[Step]:
        """Goes again through a line that has been filled in, changing this game."""
        for entry in entries:
            game = self.before(entry, game)
            move = None if entry.move is None else notation.read_move(game, entry.move)
            yield Step(entry, game, move)
            if entry.move is not None:
                game.play(move)

    def before(self, entry: Entry, game: Game) -> Game:
        return game if entry.position is None else set_up(duplicate(self.start), entry.position)

    def branches(self, entries: list[Entry], game: Game) -> Iterator[Step]:
        """As `steps`, through every variation too."""
        for entry in entries:
            for variation in entry.variations:
                yield from self.branches(variation.entries, duplicate(game))
            for step in self.steps([entry], game):
                game = step.game
                yield step

    def end(self) -> Game:
        game = duplicate(self.first)
        for step in self.steps(self.transcript.entries, game):
            game = step.game
        return game

    def text(self) -> tuple[str, str]:
        """The game for a file, and that file's suffix."""
        try:
            self._spell(self.spelling)
            if (text := self._format.write(self.first, self.transcript)) is not None:
                return f"{text.rstrip()}\n", self._format.suffix
        except MissingExtraError:
            if self.transcript.kind not in ("", PLAIN.suffix):
                raise
        self._spell(Dialect(self.transcript))
        return own.write(self.start, self.transcript), PLAIN.suffix

    def _spell(self, dialect: Dialect) -> None:
        for entry, game, move in self.branches(self.transcript.entries, duplicate(self.first)):
            if entry.move is not None:
                entry.word, entry.player = dialect.spell(game, move) or entry.word, game.player
