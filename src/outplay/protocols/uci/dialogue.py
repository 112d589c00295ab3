"""Obeys a GUI's commands. None waits for a search, so that `stop` is always heard."""

from __future__ import annotations

import random
import re
from importlib import metadata
from typing import Any

from outplay.core.notation import quoted
from outplay.errors import OutplayError
from outplay.games.chess import Chess
from outplay.games.chess.book import Book
from outplay.protocols.uci import options, orders, output
from outplay.protocols.uci.output import complain, say
from outplay.protocols.uci.positions import Positions
from outplay.protocols.uci.search import Reply, Search
from outplay.protocols.uci.thinker import Thinker

LONGEST_LINE = 1 << 20
_COMMAND = re.compile(
    r"(?<!\S)(uci|debug|isready|setoption|register|ucinewgame|position|go|stop|ponderhit|quit)(?!\S)"
)


class Dialogue:
    def __init__(self, start: Chess) -> None:
        output.keep_stream_clean()
        self._start = start
        self._settings: dict[str, Any] = {option.name: option.default for option in options.OPTIONS}
        self._book: Book | None = None
        self._dice = random.Random()
        self._positions = Positions(start)
        self.thinker = Thinker(start, self._settings["Hash"])

    def obey(self, line: str) -> bool:
        """False for `quit`. The protocol has unknown words before a command skipped."""
        if line.lstrip().startswith("#"):
            return True
        unknown, *known = _COMMAND.split(line, maxsplit=1)
        if unknown.strip():
            complain(f"unknown command {quoted(unknown.split()[0])}")
        command, rest = known or ("", "")
        try:
            self._do(command, rest.strip())
        except OutplayError as error:
            complain(f"{command}: {error}")
        return command != "quit"

    def refuse_overlong(self, beginning: str) -> None:
        complain(f"ignored a line longer than the limit of {LONGEST_LINE:,} bytes")
        if _COMMAND.findall(beginning)[:1] == ["position"]:
            self._positions.current = None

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
                self._positions.read(rest.split())
            case "go":
                self._go(rest.split())
            case "stop":
                self.thinker.stop()
            case "ponderhit":
                self.thinker.ponder_hit()

    def _set(self, name: str, value: Any) -> None:
        if name == "Hash":
            self.thinker.resize(value)
        elif name == "Clear Hash":
            self.thinker.clear()
        elif name == "BookFile":
            self._book = Book(value, self._start) if value else None
        self._settings[name] = value

    def _go(self, words: list[str]) -> None:
        settings, game = self._settings, self._positions.current
        order = orders.read(words, game, settings["Move Overhead"] / 1000)
        if game is None:
            self.thinker.begin(Reply(order))
            return
        book = self._book if settings["OwnBook"] else None
        level = options.level_of(settings["Skill Level"])
        lines, threads = settings["MultiPV"], settings["Threads"]
        self.thinker.begin(Search(game, order, lines, threads, level, book, self._dice))
