"""Players that are other programs, spoken to over UCI or GTP."""

from __future__ import annotations

import contextlib
import math
import random
import time
from collections.abc import Sequence
from typing import Any

from outplay.arena import uci_options
from outplay.arena.engine_process import Process
from outplay.arena.players import LIMITS, Board, Forfeit, Player, Unready, read_answer
from outplay.core.limits import DEFAULT_SECONDS
from outplay.core.notation import quoted

REPLY_SECONDS = 10.0
GRACE_SECONDS = 5.0


class OutsidePlayer(Player):
    untimed_seconds = 30.0
    """For a move with no limit on time."""
    orderly_endings: tuple[str, ...] = ("resignation",)
    """The forfeits after which it can play on."""
    _environment: dict[str, str] | None = None

    def __init__(self, command: Sequence[str], settings: dict[str, str], options: dict[str, Any]) -> None:
        self._command, self._settings = command, settings
        self._limits = {name: options[name] for name in LIMITS if name in options}
        self._timeout: float | None = options.get("timeout")
        self._reply_seconds = self._timeout or REPLY_SECONDS
        self._process: Process | None = None

    def begin(self, board: Board) -> None:
        if self._process is not None:
            with contextlib.suppress(Forfeit):
                return self._new_game(self._process, board)
            self.close()  # it has failed between games, which is no part of either
        try:
            self._process = Process(self._command, self._environment)
            self._greet(self._process)
            self._new_game(self._process, board)
        except Forfeit as failure:
            self.close()
            raise Unready(str(failure)) from None

    def choose(self, board: Board, dice: random.Random) -> tuple[Any, float]:
        assert self._process is not None
        began = time.perf_counter()
        try:
            text, seconds = self._think(self._process, board)
            return read_answer(board.game, text), seconds
        except Forfeit as forfeit:
            seconds = time.perf_counter() - began
            if forfeit.ending not in self.orderly_endings:
                self.close()  # a late reply would be taken for the answer to the next question
            if board.is_too_long(seconds):
                return None, seconds
            raise

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.close()

    def _patience(self, board: Board, move_seconds: float | None) -> float:
        if board.clock is not None:
            move_seconds = board.seconds_left[board.game.player]
        if move_seconds is None:
            return self._timeout or self.untimed_seconds
        return move_seconds + (self._timeout or GRACE_SECONDS)

    def _greet(self, process: Process) -> None:
        raise NotImplementedError

    def _new_game(self, process: Process, board: Board) -> None:
        raise NotImplementedError

    def _think(self, process: Process, board: Board) -> tuple[str, float]:
        raise NotImplementedError


class UciPlayer(OutsidePlayer):
    def _greet(self, process: Process) -> None:
        process.ask("uci", self._reply_seconds)
        lines = iter(lambda: " ".join(process.reply().split()), "uciok")
        greeting = [line for line in lines if line.startswith("option ")]
        for command in uci_options.commands(self._command[0], greeting, self._settings):
            process.tell(command)

    def _new_game(self, process: Process, board: Board) -> None:
        process.tell("ucinewgame")
        process.ask("isready", self._reply_seconds)
        while process.reply() != "readyok":
            pass

    def _think(self, process: Process, board: Board) -> tuple[str, float]:
        limits = {name: value for name, value in self._limits.items() if name != "time"}
        seconds = self._limits.get("time", None if limits or board.clock else DEFAULT_SECONDS)
        if seconds is not None:
            limits["movetime"] = max(round(seconds * 1000), 1)
        if board.clock is not None:
            white, black = (max(int(left * 1000), 1) for left in board.seconds_left[:2])
            increment = round(board.clock.increment * 1000)
            limits |= {"wtime": white, "btime": black, "winc": increment, "binc": increment}
        start = f"fen {' '.join(board.position.split())}" if board.position else "startpos"
        process.tell(" ".join(["position", start, *["moves"] * bool(board.moves), *board.moves]))
        began = time.perf_counter()
        go = " ".join(["go", *(f"{name} {value}" for name, value in limits.items())])
        process.ask(go, self._patience(board, seconds))
        while (words := process.reply().split())[:1] != ["bestmove"]:
            pass
        return "".join(words[1:2]), time.perf_counter() - began


class GtpPlayer(OutsidePlayer):
    _COLOURS = ("black", "white")

    def _send(self, process: Process, command: str, seconds: float | None = None) -> tuple[bool, str]:
        process.ask(command, seconds or self._reply_seconds)
        while not (first := process.reply()).startswith(("=", "?")):
            pass
        lines = [first[1:].strip(), *iter(process.reply, "")]
        return first[0] == "=", " ".join(lines).strip()

    def _require(self, process: Process, command: str, seconds: float | None = None) -> str:
        accepted, text = self._send(process, command, seconds)
        if not accepted:
            raise Forfeit("refusal", f"refused {quoted(command)}: {quoted(text)}")
        return text

    def _greet(self, process: Process) -> None:
        self._send(process, "protocol_version")

    def _new_game(self, process: Process, board: Board) -> None:
        size, komi, handicap = (getattr(board.game, name, None) for name in ("size", "komi", "handicap"))
        if isinstance(size, int):
            self._require(process, f"boardsize {size}")
        self._require(process, "clear_board")
        if isinstance(komi, int | float):
            self._require(process, f"komi {komi}")
        if isinstance(handicap, int) and handicap > 1:
            self._require(process, f"fixed_handicap {handicap}")
        for name, value in self._settings.items():
            self._require(process, f"{name} {value}")
        # Time is optional in GTP and counted in whole seconds. It has no increment, depth or nodes.
        if board.clock is not None:
            self._send(process, f"time_settings {math.ceil(board.clock.seconds)} 0 0")
        elif (seconds := self._move_seconds()) is not None:
            self._send(process, f"time_settings 0 {seconds} 1")
        self._told = 0

    def _move_seconds(self) -> int | None:
        return max(math.ceil(self._limits["time"]), 1) if "time" in self._limits else None

    def _think(self, process: Process, board: Board) -> tuple[str, float]:
        for mover, move in zip(board.movers[self._told :], board.moves[self._told :], strict=True):
            # Some engines make a forced pass by themselves, and refuse to be told of it.
            send = self._send if move.lower() == "pass" else self._require
            send(process, f"play {self._COLOURS[mover]} {move}")
        self._told, colour = len(board.moves) + 1, self._COLOURS[board.game.player]
        if board.clock is not None:
            self._send(process, f"time_left {colour} {int(board.seconds_left[board.game.player])} 0")
        began = time.perf_counter()
        text = self._require(process, f"genmove {colour}", self._patience(board, self._move_seconds()))
        if text.lower() == "resign":
            raise Forfeit("resignation", "resigned")
        return text, time.perf_counter() - began
