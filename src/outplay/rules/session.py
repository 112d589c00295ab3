"""Runs one kernel on one position, and turns whatever stops it into the right Python exception."""

from __future__ import annotations

import ctypes
import time
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from outplay import contract, notation
from outplay.compiler import types as t
from outplay.compiler.problems import Fault, Faulted
from outplay.copying import duplicate
from outplay.errors import GameError
from outplay.fingerprints import fingerprint, position_fingerprint
from outplay.game import Game
from outplay.rules import catalogue, surroundings
from outplay.rules.bridge import Bridge, player_number, playout_move
from outplay.rules.bridged import FUNCTIONS
from outplay.rules.node import (
    NO_STEP,
    NULL_MOVE,
    QUESTIONS,
    BadChances,
    BadNumber,
    BadPlayer,
    Source,
)
from outplay.rules.workspace import Steps, Workspace

Answer = TypeVar("Answer")
_REPLAYED = ("play", "hint_null_move", "hint_playout_move")
"""The questions that replaying the line has already put to Python."""


class Session:
    def __init__(self, workspace: Workspace, game: Game, entry: catalogue.Entry, share: bool = True) -> None:
        self.workspace, self.game = workspace, game
        began = time.perf_counter_ns()
        self._kernel, self._record, self._shared = catalogue.kernel_for(game, entry)
        self.compiling_ns = time.perf_counter_ns() - began
        """The time taken to find or compile the kernel, which no limit counts."""
        layout = self._kernel.layout
        self._workspaces: list[Workspace] = []
        self.thread = 0
        """The number of the thread whose fault was last explained."""
        self.compiled = layout is not None
        self.move_size = 0 if layout is None else layout.move_size
        self.line_to_root: Callable[[], Steps] = list
        """How the kernel's root was reached, if it is not the game's own position."""
        self._constants: dict[str, Any] = {}
        if layout is not None:
            self.enlist(workspace)
            self._unread = {id(value): value for value in layout.unchanged_parts(game)}
            return
        root = duplicate(game)
        self._constants = surroundings.large_constants(root) if share else {}
        self._constants_before = fingerprint(self._constants)
        self._unread = {}
        self._bridge = Bridge(root, self._constants)
        self._functions = [getattr(self._bridge, name) for name in FUNCTIONS]
        self._addresses = (ctypes.c_int64 * len(FUNCTIONS))(*map(id, self._functions))
        self.enlist(workspace)

    def enlist(self, workspace: Workspace) -> None:
        """Set up the position for the next thread. The bridge can serve only one."""
        walk, layout = workspace.walk, self._kernel.layout
        walk.players = self.game.players
        if layout is None:
            walk.bridge, walk.hints = ctypes.addressof(self._addresses), self._bridge.hints
        else:
            walk.shared = ctypes.addressof(self._shared)
        capacity = 0 if layout is None else layout.capacity
        workspace.begin(self._record, capacity, self.move_size, player_number(self.game))
        self._workspaces.append(workspace)

    def identity(self, keyed: bool = True) -> object:
        """Equal for two sessions only if what one learnt about positions holds for the other.

        `keyed` is false for a caller that compares whole positions, rather than their keys.
        """
        game = self.game
        if self.compiled:
            return self._kernel, _Identical(self._shared), game.draw_payoff, game.players
        # A key hint leaves out the constants, and here nothing says which attributes those are.
        keyed = keyed and contract.overrides(game, "hint_key")
        start = position_fingerprint(game) if keyed else self._constants_before
        return self._kernel, type(game), surroundings.code_fingerprint(type(game)), start

    def run(self) -> None:
        """Raises what the kernel raised, what the game raised, or `Faulted` to be tried another way."""
        if fault := self.attempt(self.workspace):
            self.explain(fault)

    def attempt(self, workspace: Workspace) -> Fault | None:
        """Run the kernel, on any thread."""
        if self._kernel.run(ctypes.addressof(workspace.walk), workspace.root):
            return self._kernel.faults[workspace.walk.fault - 1]
        return None

    def constants_changed(self) -> bool:
        return bool(self._constants) and fingerprint(self._constants) != self._constants_before

    def replay(
        self, steps: Steps, spare: tuple[Game, list[Any] | None] | None = None, deadline: int | None = None
    ) -> tuple[list[Any], Game]:
        """The game's own moves for a line, and the position at its end.

        `spare` is a copy of the game that may be played on, with its legal moves. Past the `deadline`, in
        `perf_counter_ns`, the line is cut short, though never before its first move.
        """
        position, moves = spare or (duplicate(self.game, self._unread.copy()), None)
        line: list[Any] = []
        for source, index in steps:
            if line and deadline is not None and time.perf_counter_ns() > deadline:
                break
            if source is Source.PLAYOUT:  # this and the next are only on the way to a fault
                line.append(playout_move(position, index))
                contract.play(position, line[-1])
                continue
            if index == NULL_MOVE:
                position.hint_null_move()
                moves = None
            if index in (NULL_MOVE, NO_STEP):
                continue
            if line or moves is None or source is not Source.LEGAL:
                moves = notation.legal_moves(position, source.value)
            if index >= len(moves):
                raise GameError(
                    f"{type(position).__name__}.{source.value}() is not the same each time "
                    f"{contract.place(position)}; `outplay check` can say why"
                )
            line.append(moves[index])
            contract.play(position, moves[index])
        return line, position

    def walked(self, steps: Steps) -> list[int] | None:
        """The moves of a finished game that the kernel's nodes still hold, if they are plain integers.

        Replaying a long line in Python can take longer than a small solve.
        """
        kind = None if self._kernel.layout is None else self._kernel.layout.move
        if (
            not isinstance(kind, t.Int)
            or kind.dtype
            or kind.maybe_bool
            or self.workspace.node(len(steps)).count
        ):
            return None
        return self.workspace.integer_moves(steps, kind.size, signed=kind.low < 0)

    def asked_position(self) -> Game:
        """The position that the kernel was looking at when it stopped."""
        if self._kernel.layout is None:
            return self._bridge.latest()
        # Compiled code may have stopped just short of changing what it took for a constant.
        steps = self.line_to_root() + self._workspaces[self.thread].last_question()[0]
        copy = self._kernel.layout.copy_in_order(self.game)
        return self.replay(steps, (copy, None))[1]

    def explain(self, fault: Fault, thread: int = 0) -> NoReturn:
        name, self.thread = type(self.game).__name__, thread
        if fault.error is BadChances:
            contract.check_probabilities(self.asked_position())
        if fault.error not in (None, BadPlayer, BadNumber, BadChances):
            raise fault.error
        if not self.compiled:
            self._question(self.asked_position(), "moves")
            raise GameError(f"{name} answered the search in a way that it cannot use ({fault.reason})")
        question = QUESTIONS[self._workspaces[thread].last_question()[1]]
        self._question(self.asked_position(), "moves" if fault.error is BadPlayer else question)
        raise Faulted(fault)

    def _question(self, position: Game, method: str) -> None:
        """Ask Python what the kernel asked. If the fault is the game's own, this raises it."""
        if method in ("payoff", "evaluate", "hint_bounds"):
            for player in range(position.players):
                if method != "hint_bounds":
                    notation.legal_moves(position)
                getattr(contract, method.removeprefix("hint_"))(position, player)
        elif method in ("hint_priority", "hint_gain", "hint_prior", "probability"):
            for move in notation.legal_moves(position):
                contract.as_number(position, method, getattr(position, method)(move))
        elif method == "hint_remaining":
            contract.as_number(position, method, position.hint_remaining())
        elif method in ("hint_key", "hint_drawn", "hint_threatened"):
            getattr(position, method)()
        elif method not in _REPLAYED and notation.legal_moves(position, method):
            contract.mover(position)


class _Identical:
    def __init__(self, obj: Any) -> None:
        self._obj = obj

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identical) and self._obj is other._obj

    def __hash__(self) -> int:
        return id(self._obj)


def with_rules(
    workspace: Workspace, game: Game, entry: catalogue.Entry, work: Callable[[Session], Answer]
) -> Answer:
    """Do the work, again and more carefully each time that a shortcut turns out not to hold."""
    share = True
    while True:
        session = Session(workspace, game, entry, share)
        try:
            answer = work(session)
            if not session.constants_changed():
                return answer
        except Faulted as faulted:
            catalogue.recover(game, faulted.fault)
        except Exception:
            if not session.constants_changed():
                raise
        share = share and not session.constants_changed()
