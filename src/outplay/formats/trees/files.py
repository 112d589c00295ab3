"""Files of trees, each of which may span lines."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TextIO

from outplay.errors import LimitError
from outplay.formats.places import PlacedError
from outplay.formats.positions import position_or_error
from outplay.formats.protocol import Format, Record
from outplay.formats.trees import splitting
from outplay.game import Game

LARGEST_DOCUMENT = 1 << 28


class TreeFiles(Format):
    """For a game whose `parse_position` reads a tree."""

    positions_are_games = True

    def read(self, start: Game, file: TextIO, head: str) -> Iterator[Record]:
        text = file.read(LARGEST_DOCUMENT + 1)
        if len(text) > LARGEST_DOCUMENT:
            raise LimitError(f"{file.name} is larger than the limit of {LARGEST_DOCUMENT >> 20} MB")
        for line, tree in splitting.split(text):
            game = position_or_error(start, tree)
            if isinstance(game, PlacedError):
                yield Record(line + game.line - 1, tree, game.without_line())
            else:
                yield Record(line, tree, game)
