"""The shortcuts that the bridge takes until a game shows that they do not hold."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NoReturn


class Restart(BaseException):
    """The search must begin again. It passes through the rules, which are not to catch it."""


@dataclass
class Caution:
    """What one call has learnt. It only ever grows, so the restarts come to an end."""

    copies_constants: bool = False
    """The rules changed a large attribute that all positions shared."""
    sorts_moves: bool = False
    """The order of the moves comes from a set, or is not the same each time."""
    keys_history: bool = False
    """The rules read the moves played."""
    watched: set[str] = field(default_factory=set)
    """Attributes with dicts or sets that change. Keys leave out their order until something needs it."""
    ordered: set[str] = field(default_factory=set)
    """Those on whose order something did depend."""
    rewatches: bool = False
    """`play` puts new dicts or sets in a watched attribute."""
    restarts: int = 0

    def restart(self) -> NoReturn:
        self.restarts += 1
        raise Restart
