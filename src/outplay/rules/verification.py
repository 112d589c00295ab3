"""Compares compiled rules with the Python that they came from, over seeded playouts."""

from __future__ import annotations

import ctypes
import random
import time
from collections.abc import Callable
from typing import Any

from outplay.compiler.caching.guards import class_attribute
from outplay.compiler.frontend.source import location_of
from outplay.compiler.intrinsics.leaves import code_in_python
from outplay.compiler.intrinsics.paths import summed
from outplay.compiler.types import sharing
from outplay.compiler.types.decode import as_decoded, decode_all, decode_position
from outplay.compiler.types.problems import Fault, Faulted, Misfit
from outplay.core import courtesy, luck, notation
from outplay.core.copying import duplicate
from outplay.core.history import unrecorded
from outplay.errors import GameError
from outplay.game import CHANCE, Game
from outplay.rules import contract, hints, playouts
from outplay.rules.bridge import player_number
from outplay.rules.hints import Hint, Kind
from outplay.rules.layout import Layout
from outplay.rules.probe import KEY_VALUE, NOTHING, Probe
from outplay.rules.verdict import Check
from outplay.rules.walk import ACTION, FEATURES, QUESTIONS, leaves_of
from outplay.rules.workspace import Workspace

LONGEST_PLAYOUT, PROMISING = 151, 40


class _PythonFailed(Exception):
    """The game's own code raised here. That is for a search to report, if it ever comes this way."""


class Verifier:
    def __init__(self, layout: Layout, entry: Callable[[int, int], int], game: Game) -> None:
        self._layout, self._entry, self._start = layout, entry, game
        self._probe = Probe(players=game.players, allows_chance=True, allows_draws=True, is_steady=True)
        self._workspace = Workspace(self._probe)
        self._shared = layout.shared(game)
        self._probe.shared = ctypes.addressof(self._shared)
        self._spare = Workspace(Probe(question=NOTHING, shared=self._probe.shared))
        """Where Python's position after a move is laid out."""
        self._random = random.Random()
        self._method = "play"
        self._records: list[bytes] = []
        self._keys: dict[int, int] = {}
        """The code of the key hint's value, for each key that the table would be given."""

    def run(self, check: Check, on_promise: Callable[[], None] | None = None) -> list[bytes]:
        """The record of each position compared before the deadline. Raises `Faulted` at a difference.

        `on_promise` is called once the positions that show most differences have agreed.
        """
        self._random.seed(check.seed)
        deadline, self._records = playouts.after_seconds(check.seconds), []
        while left := check.positions - len(self._records):
            luck.give(start := self._layout.copy_in_order(self._start), left)
            line = playouts.playout(
                start,
                lambda game, moves: self._random.choice(list(enumerate(moves))),
                min(left, LONGEST_PLAYOUT),
                deadline,
                list_moves=self._compare_position,
                play=self._compare_move,
            )
            try:
                for _ in line:
                    if on_promise and len(self._records) >= PROMISING:
                        on_promise()
                        on_promise = None
            except _PythonFailed:
                pass
            except Misfit as misfit:
                raise self._difference(str(misfit)) from None
            if time.perf_counter_ns() > deadline:
                break
        return self._records

    def _difference(self, detail: str) -> Faulted:
        method = unrecorded(class_attribute(type(self._start), self._method))
        return Faulted(
            Fault(
                f"compiled, {self._method}() does not do what its Python does ({detail})", location_of(method)
            )
        )

    def _ask(self, method: str, python: Callable[[], Any], argument: int = 0) -> Any:
        """Put one question to Python, then to the compiled rules. Gives Python's answer."""
        self._method = method
        try:
            answer = python()
        except Exception as error:
            if not (isinstance(error, GameError) or self._faults(method, argument) or self._probe.has_drawn):
                raise self._difference(f"Python raises {type(error).__name__}") from None
            raise _PythonFailed from error
        if self._faults(method, argument):
            fault = self._layout.faults[self._probe.fault - 1]
            raise _PythonFailed if fault.error else Faulted(fault)
        return answer

    def _faults(self, method: str, argument: int) -> bool:
        self._probe.question, self._probe.argument, self._probe.has_drawn = (
            QUESTIONS.index(method),
            argument,
            0,
        )
        courtesy.give_way()
        return bool(self._entry(ctypes.addressof(self._probe), self._workspace.root))

    def _expect(self, compiled: Any, python: Any) -> None:
        if compiled != python:
            raise self._difference(f"{compiled!r:.80} for {python!r:.80}")

    def _list_moves(self, game: Game) -> list[Any]:
        return self._compare_moves(self._ask("moves", lambda: notation.legal_moves(game)))

    def _compare_moves(self, moves: list[Any]) -> list[Any]:
        kind = self._layout.move
        if sharing.shared_kinds(kind):  # such a move is judged by the position that it leads to
            self._expect(self._probe.whole, len(moves))
        else:
            self._expect(decode_all(kind, self._probe.moves, self._probe.whole), as_decoded(kind, moves))
        return list(moves)

    def _compare_value(self, game: Game, method: str, player: int) -> None:
        answer = self._ask(method, lambda: getattr(contract, method)(game, player), player)
        self._expect(self._probe.number, answer)

    def _compare_position(self, game: Game) -> list[Any]:
        """Compare all that needs no move. Gives the moves, which the probe's node then holds too."""
        layout = self._layout
        self._records.append(record := layout.record(game))
        layout.begin(self._workspace, record, player_number(game))
        player = self._random.randrange(game.players)
        if contract.overrides(game, "hint_key"):
            self._compare_key(game)
        for hint in hints.asked_of(game, Kind.BOUNDS):
            bounds = self._ask_hint(game, hint, player, number=player)
            self._expect((self._probe.number, self._probe.second_number), bounds)
        if not self._list_moves(game):
            self._compare_value(game, "payoff", player)
            return []
        self._compare_value(game, "evaluate", player)
        for hint in hints.asked_of(game, Kind.NUMBER, Kind.TRUTH, Kind.PASS, Kind.MOVES, Kind.SUGGESTION):
            self._compare_hint(game, hint)
        return self._list_moves(game)

    def _compare_move(self, game: Game, numbered: tuple[int, Any]) -> Game:
        """Compare all that is asked about a move, and play it."""
        choice, move = numbered
        for hint in hints.asked_of(game, Kind.RATING, Kind.ODDS):
            rating = self._ask_hint(game, hint, move, number=choice)
            self._expect(self._probe.number, rating)
        if (hasattr(game, FEATURES) or hints.is_given(game, "hint_bitboards")) and game.player != CHANCE:
            self._compare_features(game, move, choice)
        if contract.is_hidden(game):
            self._compare_views(game, move, choice)
        before = luck.of(game)
        self._ask("play", lambda: game.play(move), choice)
        if luck.of(game) is before and not self._probe.has_drawn:  # or else each has drawn for itself
            self._compare_child(game)
        return game

    def _compare_views(self, game: Game, move: Any, number: int) -> None:
        player = self._random.randrange(game.players)
        seen = self._ask_hint(game, hints.BY_NAME["hint_view"], player, number=player << 32 | number)
        self._expect((self._probe.whole, self._probe.whole_key), (seen, code_in_python(move, True)))
        if contract.overrides(game, "hint_redeal"):
            self._ask_hint(duplicate(game), hints.BY_NAME["hint_redeal"], player, number=player)

    def _ask_hint(self, game: Game, hint: Hint, *arguments: Any, number: int = 0) -> Any:
        """`number` is how the probe knows the argument."""
        return self._ask(hint.name, lambda: hints.ask(game, hint, *arguments), number)

    def _compare_hint(self, game: Game, hint: Hint) -> None:
        if hint.kind is Kind.SUGGESTION:
            number = self._random.getrandbits(63)
            self._compare_moves([self._ask_hint(game, hint, number, number=number)])
            return
        asked = duplicate(game) if hint.kind is Kind.PASS else game
        answer = self._ask_hint(asked, hint)
        if hint.kind is Kind.MOVES:
            self._compare_moves(answer)
        else:
            self._expect(self._probe.number if hint.kind is Kind.NUMBER else bool(self._probe.whole), answer)
        if hint.kind is Kind.PASS and answer:
            self._compare_child(asked)

    def _compare_key(self, game: Game) -> None:
        value = self._ask("hint_key", game.hint_key, KEY_VALUE)
        if self._probe.whole != (code := code_in_python(value)):
            raise self._difference(f"another key for {value!r:.80}")
        self._ask("hint_key", game.hint_key)
        if self._keys.setdefault(self._probe.whole, code) != code:
            raise self._difference(f"{value!r:.80} is taken for another key")

    def _compare_features(self, game: Any, move: Any, number: int) -> None:
        found = self._ask(FEATURES, lambda: leaves_of(game), number)
        self._expect(self._probe.whole_key, summed(iter(found)))
        if hasattr(game, ACTION):
            self._expect(self._probe.whole, getattr(game, ACTION)(move))

    def _compare_child(self, game: Game) -> None:
        layout, spare = self._layout, self._spare
        is_journalled = layout.plan.is_journalled
        layout.begin(spare, layout.record(game), 0)
        if is_journalled and self._entry(ctypes.addressof(spare.walk), spare.root):
            raise Faulted(layout.faults[spare.walk.fault - 1])
        compiled = decode_position(layout.position, self._workspace.game_at(1, is_journalled))
        for name, value in decode_position(layout.position, spare.game_at(0, is_journalled)).items():
            self._expect({name: compiled.get(name)}, {name: value})
        if not self._probe.is_steady:
            raise self._difference("its key is not that of the same position set up afresh")
