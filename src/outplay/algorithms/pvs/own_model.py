"""The model that a game brings with `hint_model`, whose network corrects its `evaluate`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from outplay.errors import GameError, ModelError
from outplay.game import Game
from outplay.rules import contract, hints

if TYPE_CHECKING:
    from outplay.models.model import Model

_LEARNT_WITH = ("evaluate", "hint_bitboards")


def of(game: Game) -> Model | None:
    if not (contract.overrides(game, "hint_model") and game.hint_margin) or hints.asks_for_mcts(game):
        return None
    if _is_outdated(game) or (place := game.hint_model()) is None:
        return None
    name = type(game).__name__
    if not isinstance(place, str | os.PathLike):
        raise GameError(f"{name}.hint_model gave {place!r:.60}; it must give a path or None")
    from outplay.models.model import load_model  # NumPy is slow to import

    model = load_model(place)
    is_correctable = all(contract.overrides(game, each) for each in _LEARNT_WITH)
    if not (model.encoding.unit and model.encoding.reads_bitboards and is_correctable):
        raise ModelError(
            f"{name}.hint_model needs a model that corrects evaluate and reads hint_bitboards; "
            "give any other to the search, as model="
        )
    return model


def _is_outdated(game: Game) -> bool:
    """Whether a subclass has replaced something that the model was trained on."""
    for holder in (game, *type(game).__mro__):
        if "hint_model" in (members := vars(holder)):
            return False
        if any(name in members for name in _LEARNT_WITH):
            break
    return True


def check(game: Game) -> None:
    """A search trusts the hint. The model knows its class by name, so a subclass cannot be compared."""
    if "hint_model" in vars(type(game)) and (model := of(game)) is not None:
        model.check(game)
