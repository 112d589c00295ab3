"""Writes a match's games in the game's own notation, as `--file` reads them."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from outplay import history
from outplay.arena.openings import Opening
from outplay.arena.standings import GameRecord
from outplay.errors import ArgumentError, OutplayError
from outplay.game import Game
from outplay.games import portable


def result_text(record: GameRecord) -> str:
    places = record["places"]
    if len(places) != 2:
        return f"places {' '.join(map(str, places))}"
    return portable.result_of(record)


def record_text(start: Game, record: GameRecord) -> str:
    end = Opening(record["position"], tuple(record["moves"])).set_up(start)
    if (own := getattr(end, "_format_record", None)) is not None:  # a built-in game with a file format
        return f"{own(record).rstrip()}\n\n"
    # The position's own text is best, unless it forgets the moves and a list of them can be read instead.
    forms = [end.format_position(), " ".join([record["position"], *record["moves"]]).strip()]
    text = next((form for form in forms if _replays(start, form, end)), forms[0])
    about = f"game {record['number']}: {' v '.join(record['players'])}, {result_text(record)}"
    ending = "" if record["ending"] == "finished" else f" ({record['ending']})"
    # Where moves need no spaces between them, a reader takes spaces to part columns unless a ; does.
    text = " ".join(text.splitlines()) + ";" * (text != forms[0])
    return f"{text}  # {' '.join(about.split())}{ending}\n"


def _replays(start: Game, text: str, end: Game) -> bool:
    with contextlib.suppress(OutplayError):
        return history.moves_played(Opening(text).set_up(start)) == history.moves_played(end)
    return False


class Export:
    """An earlier file of the same name is replaced only by one that has games in it."""

    def __init__(self, path: str, start: Game) -> None:
        self._path, self._start, self._games = Path(os.path.realpath(path)), start, 0
        if self._path.exists() and not self._path.is_file():
            raise ArgumentError(f"cannot export to {path}: it is not an ordinary file")
        self._draft = self._path.with_name(f".{self._path.name}.part")
        try:
            self._file = self._draft.open("w", encoding="utf-8", errors="replace")
        except OSError as error:
            raise ArgumentError(f"cannot export to {path}: {error.strerror}") from None

    def add(self, record: GameRecord) -> None:
        self._file.write(record_text(self._start, record))
        self._games += 1

    def discard(self) -> None:
        self._games = 0

    def close(self) -> None:
        self._file.close()
        if self._games:
            self._draft.replace(self._path)
        else:
            self._draft.unlink(missing_ok=True)
