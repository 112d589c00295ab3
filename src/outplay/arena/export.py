"""Writes a match's games in the game's own notation, as `--file` reads them."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from typing import Any

from outplay.arena.standings import GameRecord
from outplay.core import outputs
from outplay.formats import played
from outplay.game import Game
from outplay.rules.deals import Dealer

Settings = dict[str, Any] | None


class Export:
    def __init__(self, output: outputs.Output, start: Game, settings: Settings) -> None:
        self._output, self._dealer, self._settings = output, Dealer(start), settings
        self.has_begun = self.is_whole = False
        """Whether any stored games have been accepted, and whether the match has been played to its end."""

    def add(self, record: GameRecord) -> None:
        self._output.write(played.record_text(self._dealer.deal(record.get("seed")), self._settings, record))


@contextlib.contextmanager
def exporting(
    path: str, start: Game, settings: Settings, force: bool, inputs: Iterable[str | None]
) -> Iterator[Export]:
    """The games of a match that stops early are kept only where they replace nothing."""
    with outputs.opened(path, "match", force, inputs) as output:
        export = Export(output, start, settings)
        try:
            yield export
        finally:
            if export.has_begun:
                output.finish(export.is_whole)
