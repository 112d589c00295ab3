"""`outplay-record`: a game to a line of JSON, for games with no format of their own. See docs/records.md."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from outplay.core import owners
from outplay.core.notation import quoted
from outplay.errors import NotationError
from outplay.formats.protocol import PLAIN
from outplay.formats.transcripts import LONGEST_GAME, MOST_MOVES, Entry, Transcript, Variation
from outplay.game import Game

NAME, VERSION = "outplay-record", 1
_MARK = re.compile(rf'"format"\s*:\s*"{NAME}"')
_KNOWN = ("format", "version", "game", "settings", "seed", "position", "tags", "comments", "moves")


def is_own(head: str) -> bool:
    return head.lstrip().startswith("{") and _MARK.search(head) is not None


def _rules_of(start: Game) -> type:
    """A subclass that only tries another `evaluate` plays the same game."""
    return next(cls for cls in type(start).__mro__ if "play" in vars(cls))


def _name_of(start: Game) -> str:
    """A built-in game's is its module's."""
    cls = _rules_of(start)
    is_built_in = (
        cls.__module__.startswith("outplay.games.") and owners.of_module(cls.__module__) in owners.OURS
    )
    return f"outplay:{cls.__module__.split('.')[2]}" if is_built_in else cls.__name__


def read(start: Game, file: TextIO) -> Iterator[Transcript]:
    for number, (line, text) in enumerate(_texts(file), 1):
        transcript = Transcript(kind=PLAIN.suffix, line=line, number=number)
        try:
            if len(text) > LONGEST_GAME:
                raise NotationError(f"the game is longer than the limit of {LONGEST_GAME:,} characters")
            transcript.source = text
            _fill(transcript, json.loads(text), _name_of(start))
        except NotationError as error:
            transcript.fault = str(error)
        except (ValueError, RecursionError) as error:
            transcript.fault = f"the record is not valid JSON: {error}"
        yield transcript


def _texts(file: TextIO) -> Iterator[tuple[int, str]]:
    """A record starts at the left margin, and an editor may have spread it over the lines below."""
    held, first, size, number = list[str](), 0, 0, 1
    while piece := file.readline(1 << 16):
        starts_line = not held or held[-1].endswith("\n")
        if held and starts_line and piece.startswith("{"):
            yield first, "".join(held)
            held, size = [], 0
        if held or piece.strip():
            first, size = first if held else number, size + len(piece)
            held[-1 if size > 2 * LONGEST_GAME else len(held) :] = [piece]
        number += piece.endswith("\n")
    if held:
        yield first, "".join(held)


def _field(holder: dict[str, Any], name: str, default: Any, items: type | None = None) -> Any:
    value = holder.get(name, default)
    inside = value.values() if isinstance(value, dict) else value
    if type(value) is not type(default) or (items and any(type(item) is not items for item in inside)):
        raise NotationError(f"the record's {name!r} cannot be {quoted(json.dumps(value))}")
    return value


def _fill(transcript: Transcript, data: Any, name: str) -> None:
    if not isinstance(data, dict) or data.get("format") != NAME:
        raise NotationError(f"the line is not an {NAME}")
    if data.get("version") != VERSION:
        raise NotationError(
            f"the record is of version {data.get('version')!r:.20}; upgrade Outplay to read it"
        )
    transcript.tags = _field(data, "tags", {}, str)
    if (stated := _field(data, "game", name)) != name and "outplay:" in stated[:8] + name[:8]:
        shown = (each.removeprefix("outplay:") for each in (stated, name))
        raise NotationError("the record is of {}, not {}".format(*map(quoted, shown)))
    transcript.settings = None if data.get("settings") is None else _field(data, "settings", {})
    transcript.seed = None if data.get("seed") is None else _field(data, "seed", 0)
    transcript.position, transcript.comments = _field(data, "position", ""), _field(data, "comments", [], str)
    transcript.properties = {key: [json.dumps(value)] for key, value in data.items() if key not in _KNOWN}
    transcript.entries = [_entry(each, transcript.line) for each in _field(data, "moves", [])]
    if len(transcript.entries) > MOST_MOVES:
        raise NotationError(f"the game is longer than the limit of {MOST_MOVES:,} moves")


def _entry(data: Any, line: int) -> Entry:
    data = data if isinstance(data, dict) else {"move": data}
    word = str(data["move"]) if type(data.get("move")) is int else _field(data, "move", "")
    entry = Entry(word, line, _field(data, "comments", [], str), _field(data, "glyphs", [], int))
    for each in _field(data, "variations", [], dict):
        entries = [_entry(inner, line) for inner in _field(each, "moves", [])]
        entry.variations.append(Variation(entries, _field(each, "comments", [], str), text=json.dumps(each)))
    return entry


def write(start: Game, transcript: Transcript) -> str:
    data = {
        "format": NAME,
        "version": VERSION,
        "game": _name_of(start),
        "settings": transcript.settings,
        **({} if transcript.seed is None else {"seed": transcript.seed}),
        **_given(position=transcript.position, tags=transcript.tags, comments=transcript.comments),
        "moves": list(map(_entry_data, transcript.entries)),
    }
    if transcript.kind == PLAIN.suffix:
        data |= {key: json.loads(values[0]) for key, values in transcript.properties.items()}
    return json.dumps(data, ensure_ascii=False) + "\n"


def _given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _entry_data(entry: Entry) -> Any:
    variations = [
        json.loads(each.text)
        if each.fault
        else {**_given(comments=each.comments), "moves": list(map(_entry_data, each.entries))}
        for each in entry.variations
    ]
    more = _given(comments=entry.comments, glyphs=entry.glyphs, variations=variations)
    return {"move": entry.word, **more} if more else entry.word
