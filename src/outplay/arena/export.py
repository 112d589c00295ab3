"""Writes a match's games in the game's own notation, as `--file` reads them."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator

from outplay.arena.openings import Opening
from outplay.arena.standings import GameRecord
from outplay.core import history, outputs
from outplay.errors import OutplayError
from outplay.formats import portable
from outplay.game import Game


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
    def __init__(self, output: outputs.Output, start: Game) -> None:
        self._output, self._start = output, start
        self.has_begun = self.is_whole = False
        """Whether any stored games have been accepted, and whether the match has been played to its end."""

    def add(self, record: GameRecord) -> None:
        self._output.write(record_text(self._start, record))


@contextlib.contextmanager
def exporting(path: str, start: Game, force: bool, inputs: Iterable[str | None]) -> Iterator[Export]:
    """The games of a match that stops early are kept only where they replace nothing."""
    with outputs.opened(path, "match", force, inputs) as output:
        export = Export(output, start)
        try:
            yield export
        finally:
            if export.has_begun:
                output.finish(export.is_whole)
