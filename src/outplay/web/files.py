"""Loads and saves positions and records, with the readers and writers that the command line uses."""

from __future__ import annotations

import contextlib
import datetime
import io
import itertools
from typing import Any

from pydantic import Base64Bytes, BaseModel

from outplay.core import history, notation
from outplay.core.copying import duplicate
from outplay.errors import NotationError, OutplayError
from outplay.formats import Entry, Record, Transcript, played, records, replaying, settings
from outplay.formats.chess.library import MissingExtraError
from outplay.formats.players import tag_names
from outplay.formats.positions import position_or_error, set_up
from outplay.formats.protocol import format_of
from outplay.formats.replaying import Replay
from outplay.formats.transcripts import UNFINISHED
from outplay.game import Game
from outplay.web import limits, trees
from outplay.web.desk import Desk
from outplay.web.menu import OwnOffer
from outplay.web.positions import Course, Place, Setting, check_size, read_move
from outplay.web.problems import Refusal
from outplay.web.seats import Seat


class Upload(Setting):
    text: str = ""
    file: Base64Bytes | None = None
    """As bytes, because the readers work out the encoding."""

    @property
    def is_open(self) -> bool:
        return True


class Heading(BaseModel):
    """All of a loaded game but its moves. The page only shows it, and hands it back."""

    kind: str
    position: str
    tags: dict[str, str]
    properties: dict[str, list[str]]
    result: str | None
    preface: str
    afterword: str


class Download(Place):
    """Its place is the position shown."""

    first: str = ""
    heading: Heading | None = None
    comments: list[str] = []
    nodes: list[trees.Node] = []
    players: list[str] = []

    @property
    def is_open(self) -> bool:
        return (
            super().is_open
            or bool(self.first or self.heading)
            or any(n.position is not None for n in self.nodes)
        )


def load(desk: Desk, upload: Upload) -> dict[str, Any]:
    """A game, or for a file of several a list of their texts."""
    fresh = upload.made(desk)
    items = _read(fresh, upload, desk.menu.encoding)
    if not items:
        raise Refusal("there is nothing to load")
    if len(items) == 1:
        return _opened(desk, upload, fresh, items[0])
    suffix = format_of(fresh).suffix
    is_whole = len(items) <= limits.GAMES_LISTED and all(
        getattr(item, "kind", "") == suffix for item in items
    )
    return {
        "games": [_listed(fresh, item) for item in items[: limits.GAMES_LISTED]],
        "has_more": len(items) > limits.GAMES_LISTED,
        "suffix": suffix if is_whole else None,
    }


def _read(fresh: Game, upload: Upload, encoding: str | None) -> list[records.Item]:
    """Typed text that is no record of a game is one position, if it can be."""
    text = (
        upload.text if upload.file is None and 0 < len(upload.text.strip()) <= limits.TEXT_CHARACTERS else ""
    )
    content, encoding = (
        (upload.text.encode(errors="replace"), "utf-8") if upload.file is None else (upload.file, encoding)
    )
    try:
        found = records.with_afterwords(records.scan(io.BytesIO(content), "the file", fresh, encoding))
        items = list(itertools.islice(found, limits.GAMES_LISTED + 1))
    except MissingExtraError:
        if not text or isinstance(position_or_error(fresh, text), OutplayError):
            raise
        items = []
    if not text or any(isinstance(item, Transcript) for item in items):
        return items
    whole = Record(1, text, position_or_error(fresh, text))
    is_one_bad_line = (
        len(items) == 1
        and "\n" not in text.strip()
        and isinstance(getattr(items[0], "game", None), OutplayError)
    )
    return [whole] if isinstance(whole.game, Game) or is_one_bad_line else items


def _listed(fresh: Game, item: records.Item) -> dict[str, Any]:
    if isinstance(item, Transcript):
        about = (item.tag(name) or "" for name in ("Event", "Date"))
        return {
            "title": item.names(tag_names(fresh)) or item.tag("Name") or f"Game {item.number}",
            "about": ", ".join(text for text in about if text.strip("?.")),
            "result": item.tag("Result") or "",
            "text": f"{item.preface.lstrip()}{item.source.strip()}{item.afterword}".rstrip(),
        }
    if isinstance(item.game, OutplayError):
        return {"title": f"Line {item.line}", "about": str(item.game)[:200], "result": "", "text": None}
    reads_back = history.moves_played(item.game) and isinstance(position_or_error(fresh, item.text), Game)
    text = item.text if reads_back else item.game.format_position() or item.text
    return {"title": (item.tags.get("Name") or item.text)[:100], "about": "", "result": "", "text": text}


def _opened(desk: Desk, upload: Upload, fresh: Game, item: records.Item) -> dict[str, Any]:
    offer = desk.menu.offer(upload.game)
    transcript = item if isinstance(item, Transcript) else _transcript_for(fresh, item)
    setting = Setting(game=upload.game, parameters=upload.parameters, seed=upload.seed, is_loaded=True)
    if transcript.settings is not None:
        setting.parameters = offer.values(transcript.settings)
    elif isinstance(item, Transcript):
        implied = format_of(fresh).settings(transcript)
        setting.parameters |= {
            p.name: implied[p.name] for p in offer.parameters if p.allows(implied.get(p.name))
        }
    if transcript.seed is not None:
        setting.seed, desk.deal = transcript.seed % (1 << 53), None
    start = setting.made(desk)
    desk.deal = desk.deal if setting.seed == upload.seed else None
    check_size(transcript.position, len(transcript.entries))
    try:
        replay = Replay(start, transcript, is_set=True)
        offer.check(replay.first)
        replay.run(with_variations=True)
    except NotationError as error:
        raise Refusal(f"line {replaying.line_reached(transcript)}: {error}") from None
    position = replay.first.format_position()
    first = transcript.position or ("" if position == start.format_position() else position)
    check_size(first, 0)
    tags = replay.reading.tags()
    return {
        **setting.model_dump(exclude={"seat"}),
        "first": first,
        "first_ply": format_of(start).first_ply(replay.first),
        "heading": {name: getattr(transcript, name) for name in Heading.model_fields}
        if isinstance(item, Transcript)
        else None,
        "names": [tags.get(side, "") for side in tag_names(replay.first)],
        "is_concluded": transcript.is_concluded,
        "comments": transcript.comments,
        "nodes": trees.nodes_of(replay),
    }


def _transcript_for(fresh: Game, record: Record) -> Transcript:
    if isinstance(record.game, OutplayError):
        raise Refusal(f"line {record.line}: {record.game}")
    check_size("", len(history.moves_played(record.game)))
    with contextlib.suppress(NotationError):
        return played.transcript_for(fresh, record)
    return Transcript(position=record.game.format_position())


def save(desk: Desk, download: Download) -> dict[str, Any]:
    offer, start = desk.menu.offer(download.game), download.made(desk)
    known = download.heading.model_dump() if download.heading else {"position": download.first}
    transcript = Transcript(trees.entries_of(download.nodes), comments=download.comments, **known)
    transcript.settings = settings.recordable(offer.settings(download.parameters))
    transcript.seed = download.true_seed(desk) if isinstance(offer, OwnOffer) or offer.is_hidden else None
    first = set_up(duplicate(start), download.first)
    seat = download.seat_in(desk, first)
    if seat.is_hidden and not download.is_open and not _end_of(desk, download, transcript).ending:
        raise Refusal("a record would show the hidden cards, so it can be saved once the game is over")
    if not transcript.is_concluded:
        tags = _tags(download, _end_of(desk, download, transcript))
        if download.heading is None:
            transcript.tags = tags
        elif Transcript(tags=tags).is_concluded:  # it has been played to its end here
            transcript.result = None
            transcript.tags[transcript.tag_name("Result")] = tags["Result"]
            if transcript.tags.get("Termination") == UNFINISHED:
                del transcript.tags["Termination"]
    if seat.is_hidden:
        _unseal(seat, first, transcript.entries, 1)
    text, suffix = Replay(duplicate(start), transcript, is_set=True).text()
    position = Course(desk, download).game.format_position()
    return {"position": position, "record": text, "name": f"{download.game}.{suffix}"}


def _unseal(seat: Seat, game: Game, entries: list[Entry], first_number: int) -> None:
    for number, entry in enumerate(entries, first_number):
        for variation in entry.variations:
            _unseal(seat, game, variation.entries, number)
        if entry.move is not None:
            move = read_move(seat, game, entry.move, number)
            entry.move, game = game.format_move(move), notation.after(game, move)


def _end_of(desk: Desk, download: Download, transcript: Transcript) -> Course:
    end = download.model_copy(update={"start": download.first, "moves": []})
    for entry in transcript.entries:
        if entry.position is not None:
            end.start, end.moves = entry.position, []
        end.moves += [] if entry.move is None else [entry.move]
    return Course(desk, end)


def _tags(download: Download, course: Course) -> dict[str, str]:
    """As for a game that was played here."""
    game, payoffs = course.game, course.payoffs()
    record = {
        "event": "Outplay game",
        "date": datetime.datetime.now().astimezone().strftime("%Y.%m.%d"),
        "number": 1,
        "players": [*download.players, *["?"] * game.players][: game.players],
        "payoffs": payoffs,
        "places": [1 + sum(other > payoff for other in payoffs) for payoff in payoffs],
        "ending": course.ending or UNFINISHED,
    }
    return format_of(game).tags(game, record)
