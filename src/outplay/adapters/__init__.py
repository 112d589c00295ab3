"""Games written for easyAI and OpenSpiel, searched as they are. The modules beside this have the others."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable, Hashable
from typing import Any

from outplay.errors import ArgumentError
from outplay.game import CHANCE, Game


def require_members(given: Any, wanted: str, *names: str) -> None:
    if missing := [name for name in names if not hasattr(given, name)]:
        what = f"the class {given.__name__}" if isinstance(given, type) else f"a {type(given).__name__}"
        raise ArgumentError(f"{what} is not {wanted}: it has no {', '.join(missing)}")
    if isinstance(given, type):
        raise ArgumentError(f"{given.__name__} is a class; pass an object of it")


class _EasyAIGame(Game):
    def __init__(self, game: Any, scoring: Callable[[Any], float]) -> None:
        self.game = game
        self.scoring = scoring
        self.player = game.current_player - 1

    def moves(self) -> Any:
        if not self.game.is_over():
            yield from self.game.possible_moves()

    def play(self, move: Any) -> None:
        self.game.make_move(move)
        self.game.switch_player()
        self.player = self.game.current_player - 1

    def payoff(self, player: int) -> float:
        score = self.scoring(self.game)
        return score if player == self.player else -score

    def evaluate(self, player: int) -> float:
        return self.payoff(player)

    def _outplay_restart(self) -> Game:
        return _EasyAIGame(type(self.game)(copy.deepcopy(self.game.players)), self.scoring)


def _by_scoring(game: Any) -> float:
    score: float = game.scoring()
    return score


def _by_win(game: Any) -> float:
    return 1 if game.win() else 0


def _by_loss(game: Any) -> float:
    return -1 if game.lose() else 0


def _by_both(game: Any) -> float:
    return _by_win(game) + _by_loss(game)


def _can_ask(game: Any, name: str) -> bool:
    """A game may use the name for a flag, or for a method that takes a player."""
    try:
        inspect.signature(getattr(game, name)).bind()
    except (AttributeError, TypeError, ValueError):
        return False
    return True


def _own_scoring(game: Any) -> Callable[[Any], float]:
    if _can_ask(game, "scoring"):
        return _by_scoring
    if _can_ask(game, "win"):
        return _by_both if _can_ask(game, "lose") else _by_win
    if _can_ask(game, "lose"):
        return _by_loss
    raise ArgumentError(f"{type(game).__name__} has no scoring(), win() or lose(); pass scoring=")


def from_easyai(game: Any, scoring: Callable[[Any], float] | None = None) -> Game:
    """A copy of an easyAI `TwoPlayerGame`. `scoring` is what you would give its `Negamax`."""
    require_members(game, "an easyAI game", "possible_moves", "make_move", "is_over", "current_player")
    scoring = scoring or _own_scoring(game)
    # Some games keep their pieces on the players, so those are copied, but without their own searches.
    searches = [
        player.AI_algo for player in getattr(game, "players", None) or () if hasattr(player, "AI_algo")
    ]
    return _EasyAIGame(copy.deepcopy(game, {id(search): None for search in searches}), scoring)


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


def from_openspiel(state: Any, key: Callable[[Any], Hashable] | None = None) -> Game:
    """A copy of an OpenSpiel state, whose moves are its action numbers.

    Transpositions are recognised only if `key` is given; `str` serves where a state's text says everything.
    """
    if not hasattr(state, "get_game"):
        raise ArgumentError(
            f"a {type(state).__name__} is not an OpenSpiel state; pass game.new_initial_state()"
        )
    kind = state.get_game().get_type()
    for unfit, reason in (
        (kind.information.name != "PERFECT_INFORMATION", "hides information from its players"),
        (kind.dynamics.name != "SEQUENTIAL", "has simultaneous moves"),
        (kind.chance_mode.name == "SAMPLED_STOCHASTIC", "does not list its chance outcomes"),
    ):
        if unfit:
            raise ArgumentError(f"{kind.short_name} {reason}, so it cannot be searched")
    return (_ObservedOpenSpielGame if kind.provides_observation_tensor else _OpenSpielGame)(state, key)
