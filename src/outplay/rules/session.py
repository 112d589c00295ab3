"""Runs one kernel on one position, and turns whatever stops it into the right Python exception."""

from __future__ import annotations

import ctypes
import time
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from outplay.compiler.types import kinds as t
from outplay.compiler.types.problems import Fault, Faulted
from outplay.core import move_objects, notation
from outplay.core.copying import Copier, anatomy, duplicate
from outplay.core.fingerprints import Exact
from outplay.errors import GameError
from outplay.game import Game
from outplay.rules import catalogue, contract, hints
from outplay.rules.bridge import player_number
from outplay.rules.bridged import FUNCTIONS
from outplay.rules.caution import Caution, Restart
from outplay.rules.crossing import Crossing
from outplay.rules.hints import Kind
from outplay.rules.node import NODE_SIZE
from outplay.rules.walk import NO_STEP, NULL_MOVE, QUESTIONS, BadChances, BadNumber, BadPlayer, Source
from outplay.rules.workspace import Steps, Workspace

Answer = TypeVar("Answer")
_UNWARY = Caution()
"""That of compiled rules, which never changes."""
_REPLAYED = ("play", *hints.named(Kind.PASS, Kind.SUGGESTION, Kind.DEAL))
"""The questions that replaying the line has already put to Python."""


class Session:
    thread = 0
    """The number of the thread whose fault was last explained."""
    line_to_root: Callable[[], Steps] = list
    """How the kernel's root was reached, if it is not the game's own position."""
    compiling_ns = 0
    """The time taken to find or compile the kernel, which no limit counts."""
    _crossing: Crossing | None = None
    _shared_parts: dict[int, Any] | None = None

    def __init__(
        self,
        workspace: Workspace,
        game: Game,
        entry: catalogue.Entry,
        caution: Caution | None = None,
        found: catalogue.Found | None = None,
    ) -> None:
        self.workspace, self.game = workspace, game
        if found is None:
            began = time.perf_counter_ns()
            found = catalogue.kernel_for(game, entry)
            self.compiling_ns = time.perf_counter_ns() - began
        self.kernel, self._record, self._shared = found
        layout = self.kernel.layout
        self._workspaces: list[Workspace] = []
        self.compiled = layout is not None
        self._has_plain_moves = layout is not None and layout.has_plain_moves
        self.move_size = 0 if layout is None else layout.move_size
        self._caution = caution or _UNWARY
        if layout is not None:
            self.enlist(workspace)
            self._renumbers = layout.plan.follows_sets
            return
        self._caution = caution or Caution()
        self._crossing = Crossing(game, self._caution)
        self._bridge, self._shared_parts = self._crossing.bridge, self._crossing.constants.for_the_original()
        self._renumbers = self._caution.sorts_moves
        self._functions = [getattr(self._bridge, name) for name in FUNCTIONS]
        self._addresses = (ctypes.c_int64 * len(FUNCTIONS))(*map(id, self._functions))
        self.enlist(workspace)

    @property
    def _unread(self) -> dict[int, Any]:
        """What a copy of the game need not copy, by its identity."""
        if self._shared_parts is None:
            assert self.kernel.layout is not None
            self._shared_parts = {id(value): value for value in self.kernel.layout.unchanged_parts(self.game)}
        return self._shared_parts

    @property
    def slot_size(self) -> int:
        """The bytes that `Node.save` needs."""
        return NODE_SIZE + (0 if self.kernel.layout is None else self.kernel.layout.largest_packed)

    def enlist(self, workspace: Workspace) -> None:
        """Set up the position for the next thread. The bridge can serve only one."""
        walk, layout = workspace.walk, self.kernel.layout
        walk.players, walk.is_astray, walk.odds = self.game.players, 0, 0.0
        if layout is None:
            walk.bridge, walk.hints = ctypes.addressof(self._addresses), self._bridge.hints
            self._bridge.draw_from(walk)
            workspace.begin(b"", 0, 0, player_number(self.game))
        else:
            walk.shared = ctypes.addressof(self._shared)
            layout.begin(workspace, self._record, player_number(self.game))
        self._workspaces.append(workspace)

    def begin_again(self) -> None:
        """Put the position back in the root, for a kernel that has unpacked another there."""
        if self._crossing is not None:
            self._bridge.begin_again()
        self._workspaces.clear()
        self.enlist(self.workspace)

    def identity(self, keyed: bool = True) -> object:
        """Equal for two sessions only if what one learnt about positions holds for the other.

        `keyed` is false for a caller that compares whole positions, rather than their keys.
        """
        game = self.game
        rules = self._shared if self._crossing is None else self._crossing.identity(keyed)
        return self.kernel, rules, game.draw_payoff, game.players

    def run(self, notified: Callable[[int], int]) -> None:
        """Raises what the kernel raised, what the game raised, or `Faulted` to be tried another way.

        `notified` answers the kernel's notices to its host.
        """
        if self._crossing is None:
            self.workspace.walk.host = id(notified)
            fault = self.attempt(self.workspace)
        else:
            notified = self._crossing.aside()(notified)
            self.workspace.walk.host = id(notified)
            with self._crossing.watching():
                fault = self.attempt(self.workspace)
        if fault:
            self.explain(fault)

    def note_pass(self) -> None:
        if self._crossing is not None:
            self._crossing.note_pass()

    def attempt(self, workspace: Workspace) -> Fault | None:
        """Run the kernel, on any thread."""
        if self.kernel.run(ctypes.addressof(workspace.walk), workspace.root):
            return self.kernel.faults[workspace.walk.fault - 1]
        return None

    def has_held(self) -> bool:
        """Whether the shortcuts that it took were sound."""
        return self._crossing is None or self._crossing.has_held()

    def copy(self, position: Game | None = None) -> Game:
        """Of the game, or of a position played from such a copy. It lists its moves as the kernel's does."""
        return duplicate(
            self.game if position is None else position,
            self._unread | {id(v): v for v in self._unread.values()},
        )

    def moves(self, position: Game, source: Source = Source.LEGAL) -> list[Any]:
        """In the order that the kernel's indexes refer to."""
        moves = notation.legal_moves(position, source.value)
        return move_objects.in_fixed_order(moves, position) if self._caution.sorts_moves else moves

    def root_moves(self, source: Source = Source.LEGAL, known: list[Any] | None = None) -> list[Any]:
        """Likewise for the game itself, as moves that can be played on it. `known` are those of any copy."""
        if (
            known is not None
            and not self._renumbers
            and (self._has_plain_moves or all(map(move_objects.is_value, known)))
        ):
            return known
        copier = Copier(self._unread)
        moves = self.moves(copier.whole(self.game), source)
        originals = self._originals(copier)
        return [
            move if move_objects.is_value(move) else move_objects.carried(move, originals) for move in moves
        ]

    def describe(self, position: Game) -> bytes:
        """Equal for two positions only if the same indexes lead from them to the same ends."""
        caution = self._caution
        whole = Exact(unordered=(set, frozenset) if caution.sorts_moves and not caution.ordered else ())
        whole.counts_history = caution.keys_history
        return whole.of_position(position)

    def _originals(self, copier: Copier) -> dict[int, Any]:
        """The game's own parts, by the identity of their copies."""
        copies = self._unread | copier.copies
        return {id(copies[id(part)]): part for part in anatomy.parts(self.game) if id(part) in copies}

    def replay(
        self, steps: Steps, spare: tuple[Game, list[Any] | None] | None = None, deadline: int | None = None
    ) -> tuple[list[Any], Game]:
        """The game's own moves for a line, and the position at its end.

        `spare` is a copy of the game that may be played on, with its legal moves. Past the `deadline`, in
        `perf_counter_ns`, the line is cut short, though never before its first move.
        """
        if spare and spare[1] is not None and (self._renumbers or not self._has_plain_moves):
            spare = None
        copier = Copier(self._unread)
        position, moves = spare or (copier.whole(self.game), None)
        line: list[Any] = []
        originals: dict[int, Any] = {}
        for source, index in steps:
            if line and deadline is not None and time.perf_counter_ns() > deadline:
                break
            if source is Source.PLAYOUT:  # this and the next are only on the way to a fault
                line.append(hints.playout_move(position, index))
                contract.play(position, line[-1])
                continue
            if index == NULL_MOVE:
                position.hint_null_move()
                moves = None
            if index in (NULL_MOVE, NO_STEP):
                continue
            if line or moves is None or source is not Source.LEGAL:
                moves = self.moves(position, source)
            if index >= len(moves):
                raise GameError(
                    f"{type(position).__name__}.{source.value}() is not the same each time "
                    f"{contract.place(position)}; `outplay check` can say why"
                )
            if move_objects.is_value(moves[index]):
                line.append(moves[index])
                contract.play(position, moves[index])
            else:
                moves = (
                    self.moves(position, source) if spare and moves is spare[1] else moves
                )  # the job keeps those
                originals = originals or self._originals(copier)
                line.append(_played(position, moves[index], originals))
        return line, position

    def walked(self, steps: Steps) -> list[int] | None:
        """The moves of a finished game that the kernel's nodes still hold, if they are plain integers.

        Replaying a long line in Python can take longer than a small solve.
        """
        kind = None if self.kernel.layout is None else self.kernel.layout.move
        if (
            not isinstance(kind, t.Int)
            or kind.dtype
            or kind.maybe_bool
            or self.workspace.node(len(steps)).count
        ):
            return None
        return self.workspace.integer_moves(steps, kind.size, signed=kind.low < 0)

    def place(self) -> str:
        """Of that position, for a message."""
        return "in a line with random draws" if self.is_astray() else contract.place(self.asked_position())

    def is_astray(self) -> bool:
        return self.compiled and bool(self._workspaces[self.thread].walk.is_astray)

    def asked_position(self) -> Game:
        """The position that the kernel was looking at when it stopped."""
        if self.kernel.layout is None:
            return self._bridge.latest()
        # Compiled code may have stopped just short of changing what it took for a constant.
        steps = self.line_to_root() + self._workspaces[self.thread].last_question()[0]
        copy = self.kernel.layout.copy_in_order(self.game)
        return self.replay(steps, (copy, None))[1]

    def explain(self, fault: Fault, thread: int = 0) -> NoReturn:
        name, self.thread = type(self.game).__name__, thread
        if self.is_astray() and fault.error in (None, BadPlayer, BadNumber, BadChances):
            raise Faulted(fault)  # if the game is at fault, the bridge will come upon it
        if fault.error is BadChances:
            contract.check_probabilities(self.asked_position())
        if fault.error not in (None, BadPlayer, BadNumber, BadChances):
            raise fault.error
        if not self.compiled:
            _ask_again(self.asked_position(), "moves")
            raise GameError(f"{name} answered the search in a way that it cannot use ({fault.reason})")
        question = QUESTIONS[self._workspaces[thread].last_question()[1]]
        _ask_again(self.asked_position(), "moves" if fault.error is BadPlayer else question)
        raise Faulted(fault)


def _ask_again(position: Game, method: str) -> None:
    """Ask Python what the kernel asked. If the fault is the game's own, this raises it."""
    hint, players = hints.BY_NAME.get(method), range(position.players)
    if method in _REPLAYED:
        return
    if method in ("payoff", "evaluate"):
        for player in players:
            notation.legal_moves(position)
            getattr(contract, method)(position, player)
    elif hint is None or hint.kind is Kind.MOVES:
        if notation.legal_moves(position, method):
            contract.mover(position)
    elif hint.kind in (Kind.BOUNDS, Kind.VIEW, Kind.RATING, Kind.ODDS):
        for argument in players if hint.kind in (Kind.BOUNDS, Kind.VIEW) else notation.legal_moves(position):
            hints.ask(position, hint, argument)
    else:
        hints.ask(position, hint)


def _played(position: Game, move: Any, originals: dict[int, Any]) -> Any:
    """Play a move on a copy. Gives it as it was before, and with the pieces of the original game."""
    carried, spare = move_objects.carried(move, originals), duplicate(move, originals)
    before = move_objects.own_state(move, originals)
    contract.play(position, move)
    return carried if move_objects.is_unchanged(before, move_objects.own_state(move, originals)) else spare


def with_rules(
    workspace: Workspace,
    game: Game,
    entry: catalogue.Entry,
    work: Callable[[Session], Answer],
    found: catalogue.Found | None = None,
) -> Answer:
    """Do the work, again and more carefully each time that a shortcut turns out not to hold.

    `found` is the kernel to try first, if that is known.
    """
    caution = None if found else Caution()
    while True:
        session = Session(workspace, game, entry, caution, found)
        try:
            answer = work(session)
        except Faulted as faulted:
            catalogue.recover(game, faulted.fault)
        except Restart:
            session.has_held()
        except Exception:
            if session.has_held():
                raise
        else:
            if session.has_held():
                return answer
        caution, found = caution or Caution(), None
