"""Write a game's rules as an ordinary Python class and get a native-speed engine for it."""

import importlib
from typing import TYPE_CHECKING, Any

from outplay.adapters import from_easyai, from_openspiel
from outplay.errors import (
    ArgumentError,
    BridgeWarning,
    GameError,
    IllegalMoveError,
    LimitError,
    NotationError,
    OutplayError,
)
from outplay.game import CHANCE, Game
from outplay.keys import zobrist
from outplay.loading import load
from outplay.result import Result

if TYPE_CHECKING:
    from outplay.arena.matches import match
    from outplay.checking import check
    from outplay.engine import Engine, perft, search, solve
    from outplay.explaining import explain

__all__ = [
    "CHANCE",
    "ArgumentError",
    "BridgeWarning",
    "Engine",
    "Game",
    "GameError",
    "IllegalMoveError",
    "LimitError",
    "NotationError",
    "OutplayError",
    "Result",
    "check",
    "explain",
    "from_easyai",
    "from_openspiel",
    "load",
    "match",
    "perft",
    "search",
    "solve",
    "zobrist",
]

# Imported on first use, so that defining a game or asking for help does not load the compiler.
_DEFERRED = dict.fromkeys(["Engine", "perft", "search", "solve"], "outplay.engine") | {
    "check": "outplay.checking",
    "explain": "outplay.explaining",
    "match": "outplay.arena.matches",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _DEFERRED:
            raise AttributeError(f"module 'outplay' has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(_DEFERRED[name]), name)
        return globals()[name]


def __dir__() -> list[str]:
    return __all__
