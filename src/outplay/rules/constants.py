"""Large attributes that the bridge shares between positions, instead of copying and hashing them."""

from __future__ import annotations

import random
from collections.abc import Callable
from typing import Any

from outplay.core import owners
from outplay.core.copying import Copier, anatomy, attributes, duplicate, views
from outplay.core.fingerprints import fingerprint
from outplay.game import Game
from outplay.rules import playouts

LARGEST_COPIED = 1000
LARGEST_COPIED_DESPITE_A_HOOK = 20
"""A class with its own way of copying probably has something that is not worth copying."""
_HOLDERS_OF_DATA = ("builtins", "collections", "functools", "numpy")
TRIAL_MOVES = 30
TRIAL_SECONDS = 0.01


class Constants:
    """They belong to a copy of the caller's game, so the caller's own are safe if they do change."""

    def __init__(self, game: Game, shares: bool, may_read: Callable[[str], bool] = lambda name: True) -> None:
        self._copy(game)
        self.values = self._worth_sharing(may_read) if shares else {}
        self._before = {name: fingerprint(value) for name, value in self.values.items()}
        self._share()
        if self.values and (changed := self._changed_by_a_trial()):
            self._copy(game)
            self.values = self._apart({n: getattr(self.root, n) for n in self.values if n not in changed})
            self._before = {name: fingerprint(value) for name, value in self.values.items()}
            self._share()

    def _copy(self, game: Game) -> None:
        copier = Copier()
        self.root, self._copies = copier.whole(game), copier.copies
        self.uncopied = {id(each) for each in copier.left_shared if not hasattr(each, "acquire")}
        """By identity, what the copy shares with the caller's game, locks aside."""

    def _share(self) -> None:
        self.shared = {id(part): part for value in self.values.values() for part in anatomy.parts(value)}
        """Every part, by its identity."""
        self.numbers = {identity: number for number, identity in enumerate(self.shared)}
        self.can_change = not all(anatomy.is_frozen(type(part)) for part in self.shared.values())
        self.size = sum(map(len, self._before.values()))
        """In bytes."""

    def _worth_sharing(self, may_read: Callable[[str], bool]) -> dict[str, Any]:
        root, found = self.root, {}
        own = {name: value for name, value in attributes(root).items() if type(value) not in anatomy.SCALARS}
        for name, value in own.items():
            is_hooked = any(
                anatomy.is_open_class(c) != anatomy.is_plain_class(c) for c in (type(root), type(value))
            )
            is_equipment = not may_read(name) and _is_foreign(value)
            if is_equipment or _weighs_over(
                value, LARGEST_COPIED_DESPITE_A_HOOK if is_hooked else LARGEST_COPIED, root
            ):
                found[name] = value
        if not found:
            return {}
        return self._apart(found)

    def _apart(self, values: dict[str, Any]) -> dict[str, Any]:
        """Those that no other attribute reaches into, and that do not lead back to the game."""
        root = self.root
        others = [value for name, value in attributes(root).items() if name not in values]
        changing = _changeable(others, (id(root),)) | {id(root)}
        return {name: value for name, value in values.items() if changing.isdisjoint(_changeable(value))}

    def _changed_by_a_trial(self) -> set[str]:
        trial, pick = duplicate(self.root, self.shared), playouts.evenly(random.Random(0))
        for _ in playouts.playout(trial, pick, TRIAL_MOVES, playouts.after_seconds(TRIAL_SECONDS)):
            pass
        replaced = {name for name, value in self.values.items() if getattr(trial, name, None) is not value}
        return replaced | self.changed()

    def changed(self) -> set[str]:
        values = self.values if self.can_change else {}
        return {name for name, value in values.items() if fingerprint(value) != self._before[name]}

    def identity(self) -> object:
        return list(self._before.items())

    def for_the_original(self) -> dict[int, Any]:
        """What to share in a copy of the caller's game."""
        return (
            {old: new for old, new in self._copies.items() if id(new) in self.shared} if self.values else {}
        )


def _is_foreign(value: Any) -> bool:
    """Such as a window."""
    module = type(value).__module__
    is_library = owners.of_module(module) in (owners.Owner.PYTHON, owners.Owner.LIBRARY)
    return is_library and module.partition(".")[0] not in _HOLDERS_OF_DATA


def _weighs_over(value: Any, limit: int, game: Game) -> bool:
    for part in anatomy.parts(value, (id(game),)):
        limit -= part.size if views.is_array(type(part)) else len(anatomy.held_by(part))
        if limit < 0:
            return True
    return False


def _changeable(value: Any, apart: tuple[int, ...] = ()) -> set[int]:
    held = (part for part in anatomy.parts(value, apart) if not anatomy.is_frozen(type(part)))
    return {id(views.owner_of(part) if views.is_array(type(part)) else part) for part in held}
