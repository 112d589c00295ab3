"""Loads and saves positions and records, with the readers and writers that the command line uses."""

from __future__ import annotations

import contextlib
import io
import itertools
from collections.abc import Iterator
from typing import Any

from pydantic import Base64Bytes, Field

from outplay.core import history, notation
from outplay.core.copying import duplicate, per_class
from outplay.errors import NotationError, OutplayError
from outplay.formats import Record, played, portable, records
from outplay.formats.chess.library import MissingExtraError
from outplay.formats.positions import set_up
from outplay.formats.protocol import PLAIN, format_of
from outplay.game import Game
from outplay.web import limits
from outplay.web.menu import Menu
from outplay.web.positions import TOO_LONG, Course, Place, Setting, check_size, step
from outplay.web.problems import Refusal


class Upload(Setting):
    text: str = ""
    file: Base64Bytes | None = None
    """As bytes, because the readers work out the encoding."""
    number: int = Field(default=1, ge=1, le=limits.RECORD_NUMBER)


class Download(Place):
    players: list[str] = []


def load(menu: Menu, upload: Upload, encoding: str | None) -> dict[str, Any]:
    fresh = menu.offer(upload.game).make(upload.parameters)
    record, has_more = _read(_capped(fresh), upload, encoding)
    if isinstance(record.game, OutplayError):
        raise Refusal(f"line {record.line}: {record.game}")
    end, moves = record.game, history.moves_played(record.game)
    check_size("", len(moves))
    menu.offer(upload.game).check(end)
    for start in _possible_starts(record):
        with contextlib.suppress(NotationError):
            game = set_up(duplicate(fresh), start)
            steps = list(_replay(game, moves))
            if len(steps) == len(moves) and game.format_position() == end.format_position():
                break
    else:
        start, steps = end.format_position(), []
    check_size(start, 0)
    return {"start": start, "steps": steps, "has_more": has_more}


def _capped(fresh: Game) -> Game:
    """A copy that refuses a move beyond the limit, since only replaying a record tells how long it is."""
    copy = duplicate(fresh)
    copy.__class__ = _capped_class(type(fresh))
    return copy


@per_class
def _capped_class(cls: Any) -> type[Game]:
    def play(self: Game, move: Any) -> Any:
        calls = vars(self)["_outplay_calls"] = vars(self).get("_outplay_calls", 0) + 1
        # Counting the history is slow, but a game's `play` may call itself.
        if calls > limits.MOVES and len(history.moves_played(self)) >= limits.MOVES:
            raise NotationError(TOO_LONG)
        return cls.play(self, move)

    made: type[Game] = type(cls)(cls.__name__, (cls,), {"__slots__": (), "play": play})
    return made


def _read(fresh: Game, upload: Upload, encoding: str | None) -> tuple[Record, bool]:
    """Typed text is one position if it can be; otherwise it is read as a file."""
    content, typed = upload.file, None
    if content is None:
        content, encoding, own = upload.text.encode(errors="replace"), "utf-8", format_of(fresh)
        is_record = own is not PLAIN and not own.positions_are_games and portable.has_tags(upload.text[:4096])
        if upload.number == 1 and not is_record and 0 < len(upload.text.strip()) <= limits.TEXT_CHARACTERS:
            try:
                return Record(1, upload.text, set_up(duplicate(fresh), upload.text)), False
            except NotationError as error:
                typed = None if "\n" in upload.text.strip() else error
    try:
        every = records.read_from(io.BytesIO(content), "the file", fresh, encoding)
        found = list(itertools.islice(every, upload.number + 1))
    except OutplayError as error:
        raise Refusal(str(error)) from None
    if len(found) < upload.number:
        raise Refusal(f"the last record is number {len(found)}" if found else "there is nothing to load")
    if typed and isinstance(found[0].game, OutplayError):
        raise typed
    return found[upload.number - 1], len(found) > upload.number


def _possible_starts(record: Record) -> Iterator[str]:
    """Where the moves in the game's history may have begun. Replaying them tells which is right."""
    end = record.game
    if record.start is not None:
        yield record.start.format_position()
    if isinstance(end, Game) and (origin := format_of(end).origin(end)) is not None:
        yield origin
    if history.moves_played(end):
        yield ""
    else:
        yield record.text


def _replay(game: Game, moves: list[Any]) -> Iterator[dict[str, Any]]:
    for move in moves:
        if move not in notation.legal_moves(game):
            return
        yield step(game, move)
        game.play(move)


def save(menu: Menu, download: Download) -> dict[str, Any]:
    course = Course(menu, download)
    game, payoffs = course.game, course.payoffs()
    record = {
        "event": "Outplay game",
        "number": 1,
        "players": [*download.players, *["?"] * game.players][: game.players],
        "position": download.start,
        "moves": download.moves,
        "payoffs": payoffs,
        "places": [1 + sum(other > payoff for other in payoffs) for payoff in payoffs],
        "ending": course.ending or portable.UNFINISHED,
    }
    saved = {"position": game.format_position()}
    suffix = format_of(game).suffix
    try:
        text = played.record_text(menu.offer(download.game).make(download.parameters), record)
    except MissingExtraError:
        text, suffix = " ".join([download.start or "startpos", "moves", *download.moves]), "txt"
    return {**saved, "record": f"{text.rstrip()}\n", "name": f"{download.game}.{suffix}"}
