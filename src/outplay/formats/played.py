"""Transcripts of games that came without one: those played here, and the positions of a table."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from outplay.core import history, notation
from outplay.core.copying import duplicate
from outplay.core.fingerprints import position_fingerprint
from outplay.core.move_objects import place_among
from outplay.errors import NotationError, OutplayError
from outplay.formats.positions import set_up
from outplay.formats.protocol import Record, format_of
from outplay.formats.replaying import Replay
from outplay.formats.transcripts import Entry, Transcript
from outplay.game import Game


def record_text(start: Game, settings: dict[str, Any] | None, played: Mapping[str, Any]) -> str:
    """`played` is a game as a match file keeps it, and `start` has been dealt for it."""
    end = set_up(duplicate(start), played["position"])
    notation.play_words(end, played["moves"])
    transcript = transcript_of(start, end, [played["position"]])
    transcript.tags, transcript.settings = format_of(end).tags(end, played), settings
    transcript.seed = played.get("seed")
    return spaced(*Replay(start, transcript, is_set=True).text())


def spaced(text: str, suffix: str) -> str:
    """For a file of several games."""
    return text if suffix == "json" else f"{text}\n"


def transcript_for(start: Game, record: Record) -> Transcript:
    """Raises the record's error, if it has one."""
    if isinstance(record.game, OutplayError):
        raise NotationError(record.game)
    guesses = [] if record.start is None else [record.start.format_position()]
    transcript = transcript_of(start, record.game, guesses, record.text)
    transcript.tags = dict(record.tags)
    return transcript


def transcript_of(start: Game, end: Game, guesses: Sequence[str] = (), text: str = "") -> Transcript:
    """The moves that were played on a game, from where they began. `text` is what it was read from."""
    moves = history.moves_played(end)
    for position in _possible_starts(end, guesses, text, len(moves)):
        with contextlib.suppress(OutplayError):
            game = set_up(duplicate(start), position)
            if (entries := _way_to(end, game, moves[len(history.moves_played(game)) :])) is not None:
                return Transcript(entries, position=position)
    raise NotationError("cannot tell where its moves start: give that position, and the moves with --moves")


def _possible_starts(end: Game, guesses: Sequence[str], text: str, moves: int) -> Iterator[str]:
    if (origin := format_of(end).origin(end)) is not None:
        yield origin
    yield from guesses
    if moves == 0:
        yield from (end.format_position() or text, text)
        return
    yield ""
    for dropped in (moves, moves + 1):  # a board and then moves, perhaps with a word between them
        yield "".join(text.rsplit(None, dropped)[:1])


def _way_to(end: Game, game: Game, moves: Sequence[Any]) -> list[Entry] | None:
    entries = []
    for move in moves:
        legal = notation.legal_moves(game)
        if (index := place_among(move, legal)) is None:
            return None
        word = game.format_move(legal[index])
        entries.append(Entry(word, move=word, player=game.player))
        game.play(legal[index])
    # Listing moves may fill a game's caches, so equal positions need not have equal attributes.
    is_same = position_fingerprint(game) == position_fingerprint(end)
    return entries if is_same or game.format_position() == end.format_position() else None
