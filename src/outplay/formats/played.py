"""Writes a game that was played, in the game's own format or as a table's line."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from outplay.core import history, notation
from outplay.core.copying import duplicate
from outplay.formats import portable
from outplay.formats.positions import position_or_error, set_up
from outplay.formats.protocol import format_of
from outplay.game import Game


def result_text(record: Mapping[str, Any]) -> str:
    places = record["places"]
    if len(places) != 2:
        return f"places {' '.join(map(str, places))}"
    return portable.result_of(record)


def record_text(start: Game, record: Mapping[str, Any]) -> str:
    end = set_up(duplicate(start), record["position"])
    notation.play_words(end, record["moves"])
    if (own := format_of(end).write(start, end, record)) is not None:
        return f"{own.rstrip()}\n\n"
    # The position's own text is best, unless it forgets the moves and a list of them can be read instead.
    forms = [end.format_position(), " ".join([record["position"], *record["moves"]]).strip()]
    text = next((form for form in forms if _replays(start, form, end)), forms[0])
    about = f"game {record['number']}: {' v '.join(record['players'])}, {result_text(record)}"
    ending = "" if record["ending"] == "finished" else f" ({record['ending']})"
    # Where moves need no spaces between them, a reader takes spaces to part columns unless a ; does.
    text = " ".join(text.splitlines()) + ";" * (text != forms[0])
    return f"{text}  # {' '.join(about.split())}{ending}\n"


def _replays(start: Game, text: str, end: Game) -> bool:
    game = position_or_error(start, text)
    return isinstance(game, Game) and history.moves_played(game) == history.moves_played(end)
