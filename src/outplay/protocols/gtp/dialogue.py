"""Answers one line of GTP at a time."""

from __future__ import annotations

import functools
import inspect
import sys
import time
from collections.abc import Callable
from typing import Any

from outplay.errors import OutplayError
from outplay.games.go import text
from outplay.protocols.gtp import go_commands, words
from outplay.protocols.gtp.boards import Board, GoBoard
from outplay.protocols.gtp.clock import Clock
from outplay.protocols.gtp.thinker import Thinker
from outplay.protocols.gtp.words import SYNTAX_ERROR, Refusal

LONGEST_REASON = 300
_PREFIX = "do_"


class Dialogue:
    """Each `do_` method is a command: it takes the command's words, and gives the reply if there is one."""

    def __init__(self, board: Board[Any], thinker: Thinker) -> None:
        self._board, self._thinker = board, thinker
        self._clocks = [Clock(), Clock()]
        self.is_over = False
        self._commands: dict[str, Callable[..., str | None]] = {
            name.removeprefix(_PREFIX): getattr(self, name)
            for name in vars(Dialogue)
            if name.startswith(_PREFIX)
        }
        if isinstance(board, GoBoard):
            self._commands |= {work.__name__: functools.partial(work, board) for work in go_commands.COMMANDS}

    def answer(self, line: str) -> str:
        """The whole response, which is nothing if the line holds no command."""
        number, parts = words.split(line)
        if not number and not parts:
            return ""
        try:
            return f"={number} {self._obey(parts) or ''}\n\n"
        except Refusal as refusal:
            if refusal.reason:
                print(f"{parts[0]}: {refusal.reason[:LONGEST_REASON]}", file=sys.stderr)
            return f"?{number} {refusal}\n\n"
        except Exception as error:  # perhaps from a subclass's own code; the controller must have its answer
            kind = "" if isinstance(error, OutplayError) else f"{type(error).__name__}: "
            return f"?{number} {kind}{' '.join(str(error).split())[:LONGEST_REASON]}\n\n"

    def _obey(self, parts: list[str]) -> str | None:
        if not parts or parts[0] not in self._commands:
            raise Refusal("unknown command")
        command = self._commands[parts[0]]
        try:
            inspect.signature(command).bind(*parts[1:])
        except TypeError:
            raise Refusal(SYNTAX_ERROR) from None
        return command(*parts[1:])

    def do_protocol_version(self) -> str:
        return "2"

    def do_name(self) -> str:
        return "Outplay"

    def do_version(self) -> str:
        from importlib.metadata import version

        return version("outplay")

    def do_known_command(self, name: str) -> str:
        return "true" if name in self._commands else "false"

    def do_list_commands(self) -> str:
        return "\n".join(self._commands)

    def do_quit(self) -> None:
        self.is_over = True

    def do_boardsize(self, size: str) -> None:
        self._board.start(self._board.empty(words.whole(size)))
        for clock in self._clocks:
            clock.reset()
        self._prepare()

    def do_clear_board(self) -> None:
        self.do_boardsize(str(self._board.size))

    def do_komi(self, komi: str) -> None:
        self._board.set_komi(words.real(komi))

    def do_play(self, colour: str, vertex: str) -> None:
        self._board.play(words.colour(colour), words.vertex(vertex))

    def do_genmove(self, colour: str) -> str:
        began, move = time.perf_counter(), self.do_reg_genmove(colour)
        if move != "resign":
            self.do_play(colour, move)
        self._clocks[words.colour(colour)].spend(time.perf_counter() - began)
        return move

    def do_reg_genmove(self, colour: str) -> str:
        player = words.colour(colour)
        return self._board.choose(player, self._thinker, self._clocks[player])

    def do_undo(self) -> None:
        self._board.undo()

    def do_showboard(self) -> str:
        return "".join(f"\n{line}" for line in str(self._board.game).splitlines() if line.strip())

    def do_time_settings(self, main: str, period: str, stones: str) -> None:
        settings = words.seconds(main), words.seconds(period), words.whole(stones)
        self._clocks = [Clock(*settings), Clock(*settings)]
        self._prepare()

    def do_time_left(self, colour: str, seconds: str, stones: str) -> None:
        # A controller that allows for lag goes on counting below zero.
        self._clocks[words.colour(colour)].set(max(words.real(seconds), 0), words.whole(stones))

    def do_final_score(self) -> str:
        return text.result(self._board.black_margin())

    def _prepare(self) -> None:
        if any(clock.runs for clock in self._clocks):
            self._thinker.prepare(self._board.empty(self._board.size), self._board.size)
