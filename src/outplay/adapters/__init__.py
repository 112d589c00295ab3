"""Games written for easyAI, searched as they are. The modules beside this have the others."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable
from typing import Any

from outplay.errors import ArgumentError
from outplay.game import Game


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
