"""OpenSpiel's games, whose rules stay in OpenSpiel."""

from __future__ import annotations

import hashlib
import random
from collections.abc import Callable, Hashable
from typing import Any

from outplay.errors import ArgumentError
from outplay.game import CHANCE, Game

RESAMPLED = frozenset(
    [
        "bargaining",
        "blackjack",
        "bridge",
        "colored_trails",
        "euchre",
        "gin_rummy",
        "hearts",
        "oh_hell",
        "universal_poker",
    ]
)
"""The large games that OpenSpiel can deal again. Asking any other makes it print an error."""


class _OpenSpielGame(Game):
    hint_compile = False  # its rules are in C++ or behind it, so there is nothing to compile or warn about
    hint_repetition = False

    def __init__(self, state: Any, key: Callable[[Any], Hashable] | None) -> None:
        from outplay.core.copying.openspiel_states import Cloned

        rules = state.get_game()
        self.state = Cloned.of(state)
        self.key = key
        self.name = str(rules)
        self.players = rules.num_players()
        self.zero_sum = rules.get_type().utility.name in ("ZERO_SUM", "CONSTANT_SUM")
        self.draw_payoff = (rules.utility_sum() or 0) / self.players if self.zero_sum else 0
        self._note_player()

    def _note_player(self) -> None:
        state = self.state.inner
        self.player = CHANCE if state.is_chance_node() else max(state.current_player(), 0)

    def moves(self) -> list[int]:
        return list(self.state.inner.legal_actions())

    def play(self, move: int) -> None:
        self.state.inner.apply_action(move)
        self._note_player()

    def payoff(self, player: int) -> float:
        return float(self.state.inner.returns()[player])

    def probability(self, move: int) -> float:
        return float(dict(self.state.inner.chance_outcomes())[move])

    def hint_key(self) -> Hashable:
        state = self.state.inner
        return tuple(state.history()) if self.key is None else self.key(state)

    def _outplay_restart(self) -> Game:
        return type(self)(self.state.inner.get_game().new_initial_state(), self.key)

    def __str__(self) -> str:
        return str(self.state.inner)


class _ObservedOpenSpielGame(_OpenSpielGame):
    def hint_planes(self) -> Any:
        """The observation tensor, and a plane for the mover, whom many tensors leave out."""
        import numpy as np

        state, mover = self.state.inner, max(self.player, 0)
        rows, columns = [1, *state.get_game().observation_tensor_shape()][-2:]
        seen = np.reshape(state.observation_tensor(mover), (-1, rows, columns))
        seen = np.clip(seen, -1, 1) * (1 + np.log(np.maximum(abs(seen), 1)))  # some hold large counts
        return np.concatenate([seen, np.full((1, rows, columns), mover / max(self.players - 1, 1))])


class _HiddenOpenSpielGame(_OpenSpielGame):
    def __init__(self, state: Any, key: Callable[[Any], Hashable] | None) -> None:
        super().__init__(state, key)
        kind = state.get_game().get_type()
        self.recalls = kind.provides_information_state_string or kind.short_name in RESAMPLED
        self.memories = (b"",) * self.players
        """Where OpenSpiel has only observations: a digest of each player's earlier ones, and their moves."""

    def play(self, move: int) -> None:
        if not self.recalls:
            seen = (
                (self.hint_view(player), player == self.player and move) for player in range(self.players)
            )
            self.memories = tuple(hashlib.blake2b(repr(own).encode(), digest_size=8).digest() for own in seen)
        super().play(move)

    def hint_view(self, player: int) -> Hashable:
        return self.hint_describe_view(player), self.memories[player]

    def hint_describe_view(self, player: int) -> str:
        state = self.state.inner
        return str(
            state.information_state_string(player) if self.recalls else state.observation_string(player)
        )


class _ResampledOpenSpielGame(_HiddenOpenSpielGame):
    def hint_redeal(self, player: int) -> None:
        import pyspiel

        if not self.state.inner.is_chance_node():
            sampler = pyspiel.UniformProbabilitySampler(random.getrandbits(31), 0.0, 1.0)
            self.state.inner = self.state.inner.resample_from_infostate(player, sampler)


def _hidden(state: Any, key: Callable[[Any], Hashable] | None) -> Game:
    """Played again from its start, since what a player saw earlier counts."""
    import pyspiel

    rules, kind = state.get_game(), state.get_game().get_type()
    in_turns = rules if kind.dynamics.name == "SEQUENTIAL" else pyspiel.convert_to_turn_based(rules)
    cls = _ResampledOpenSpielGame if kind.short_name in RESAMPLED else _HiddenOpenSpielGame
    game, replayed = cls(in_turns.new_initial_state(), key), rules.new_initial_state()
    steps = state.full_history()
    while steps and not replayed.is_terminal():
        is_joint = replayed.is_simultaneous_node()
        together, steps = steps[: game.players if is_joint else 1], steps[game.players if is_joint else 1 :]
        for step in together:
            if step.player == game.player and step.action in game.moves():
                game.play(step.action)
        actions = [step.action for step in together]
        replayed.apply_actions(actions) if is_joint else replayed.apply_action(*actions)
    if str(replayed) != str(state):
        raise ArgumentError(f"{kind.short_name} hides information, so its state must be reached by playing")
    return game


def from_openspiel(state: Any, key: Callable[[Any], Hashable] | None = None) -> Game:
    """A copy of an OpenSpiel state, whose moves are its action numbers. Simultaneous ones come in turn.

    Transpositions are recognised only if `key` is given; `str` serves where a state's text says everything.
    """
    if not hasattr(state, "get_game"):
        raise ArgumentError(
            f"a {type(state).__name__} is not an OpenSpiel state; pass game.new_initial_state()"
        )
    kind = state.get_game().get_type()
    for unfit, reason in (
        (kind.dynamics.name == "MEAN_FIELD", "is a mean-field game"),
        (kind.chance_mode.name == "SAMPLED_STOCHASTIC", "does not list its chance outcomes"),
    ):
        if unfit:
            raise ArgumentError(f"{kind.short_name} {reason}, so it cannot be searched")
    if kind.information.name != "PERFECT_INFORMATION" or kind.dynamics.name != "SEQUENTIAL":
        return _hidden(state, key)
    return (_ObservedOpenSpielGame if kind.provides_observation_tensor else _OpenSpielGame)(state, key)
