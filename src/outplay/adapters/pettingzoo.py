"""PettingZoo's classic board games."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from outplay.adapters import require_members
from outplay.core.copying import duplicate
from outplay.errors import ArgumentError
from outplay.game import Game

BOARD_GAMES = ("tictactoe", "connect_four", "chess", "go")
_LEFT_OUT = ("action_spaces", "observation_spaces", "clock", "bg_image", "piece_images")
"""What the rules never use, and would be slow or impossible to copy."""


class _Held:
    """An environment that is copied by its attributes. Its own way of being copied may start it afresh."""

    def __init__(self, cls: type, attributes: dict[str, Any]) -> None:
        self.env: Any = object.__new__(cls)
        self.env.__dict__.update(attributes)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Held, (type(self.env), vars(self.env))


class _PettingZooGame(Game):
    hint_repetition = False

    def __init__(self, held: _Held) -> None:
        self.held = held

    @property
    def player(self) -> int:  # type: ignore[override]
        number: int = self.held.env.possible_agents.index(self.held.env.agent_selection)
        return number

    def moves(self) -> Iterator[int]:
        env = self.held.env
        agent = env.agent_selection
        if not (env.terminations[agent] or env.truncations[agent]):
            for action, is_legal in enumerate(env.observe(agent)["action_mask"]):
                if is_legal:
                    yield action

    def play(self, move: int) -> None:
        self.held.env.step(move)

    def payoff(self, player: int) -> float:
        return float(self.held.env.rewards[self.held.env.possible_agents[player]])


def from_pettingzoo(env: Any) -> Game:
    """A copy of a classic board game's environment. Moves are its action numbers."""
    require_members(env, "a PettingZoo environment", "unwrapped", "step", "observe")
    raw = env.unwrapped
    name = str(raw.metadata.get("name", type(raw).__name__))
    if name.rsplit("_v", 1)[0] not in BOARD_GAMES:
        raise ArgumentError(f"{name} is not one of PettingZoo's board games: {', '.join(BOARD_GAMES)}")
    if "_cumulative_rewards" not in vars(raw):
        raise ArgumentError(f"{name} has not been started; call its reset()")
    if raw.agents != raw.possible_agents:
        raise ArgumentError(f"{name} is over, and its agents have left; call its reset()")
    kept = {key: value for key, value in vars(raw).items() if key not in _LEFT_OUT}
    return _PettingZooGame(duplicate(_Held(type(raw), kept | {"render_mode": None, "screen": None})))
