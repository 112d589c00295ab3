"""Obeys a GUI's commands. None waits for a search, so that `stop` is always heard."""

from __future__ import annotations

import random
from importlib import metadata
from typing import Any

from outplay import loading, notation
from outplay.copying import duplicate
from outplay.errors import ArgumentError, NotationError, OutplayError
from outplay.game import Game
from outplay.games.chess.book import Book
from outplay.notation import quoted
from outplay.protocols.uci import options, orders, output
from outplay.protocols.uci.output import complain, say
from outplay.protocols.uci.search import Search
from outplay.protocols.uci.thinker import Thinker

POSITIONS_KEPT = 4
"""Enough to go back past a move that was pondered on and not played."""


class Dialogue:
    def __init__(self, start: Game) -> None:
        output.keep_stream_clean()
        self._start = start
        self._settings: dict[str, Any] = {option.name: option.default for option in options.OPTIONS}
        self._book: Book | None = None
        self._dice = random.Random()
        self._fen, self._words = "", list[str]()
        self._latest = {0: start}
        """The last few positions, by how many of the words lead to them."""
        self.thinker = Thinker(start, self._settings["Hash"])

    @property
    def _game(self) -> Game:
        return self._latest[len(self._words)]

    def obey(self, line: str) -> bool:
        """False for `quit`."""
        command, *rest = line.strip().split(maxsplit=1) or [""]
        try:
            self._do(command, "".join(rest))
        except OutplayError as error:
            complain(f"{command}: {error}")
        return command != "quit"

    def _do(self, command: str, rest: str) -> None:
        match command:
            case "uci":
                name = f"id name Outplay {metadata.version('outplay')}"
                say(name, "id author the Outplay authors", *map(str, options.OPTIONS), "uciok")
            case "isready":
                self.thinker.confirm()
            case "setoption":
                self._set(*options.read(rest))
            case "ucinewgame":
                self.thinker.clear()
            case "position":
                self._set_position(rest.split())
            case "go":
                self._go(rest.split())
            case "stop":
                self.thinker.stop()
            case "ponderhit":
                self.thinker.ponder_hit()
            case "" | "quit" | "debug" | "register":
                pass
            case _:
                complain(f"unknown command {quoted(command)}")

    def _set(self, name: str, value: Any) -> None:
        if name == "Hash":
            self.thinker.resize(value)
        elif name == "Clear Hash":
            self.thinker.clear()
        elif name == "BookFile":
            self._book = Book(value, self._start) if value else None
        self._settings[name] = value

    def _set_position(self, words: list[str]) -> None:
        cut = words.index("moves") if "moves" in words else len(words)
        origin, moves = words[:cut], words[cut + 1 :]
        if origin != ["startpos"] and (origin[:1] != ["fen"] or len(origin) == 1):
            raise ArgumentError("write startpos or fen FEN, and then any moves after the word moves")
        fen = " ".join(origin[1:])
        # A GUI sends the whole game before every move, and all but its end has been played already.
        known = {
            count: game
            for count, game in self._latest.items()
            if fen == self._fen and count <= len(moves) and moves[:count] == self._words[:count]
        } or {0: loading.set_up(duplicate(self._start), fen)}
        for count in range(max(known), len(moves)):
            game = duplicate(known[count])
            try:
                game.play(notation.read_move(game, moves[count]))
            except NotationError as error:
                raise NotationError(f"move {count + 1}: {error}") from None
            known[count + 1] = game
            if len(known) > POSITIONS_KEPT:
                del known[min(known)]
        self._fen, self._words, self._latest = fen, moves, known

    def _go(self, words: list[str]) -> None:
        settings = self._settings
        order = orders.read(words, self._game, settings["Move Overhead"] / 1000)
        book = self._book if settings["OwnBook"] else None
        level = options.level_of(settings["Skill Level"])
        lines, threads = settings["MultiPV"], settings["Threads"]
        self.thinker.begin(Search(self._game, order, lines, threads, level, book, self._dice))
