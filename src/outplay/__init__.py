"""Write a game's rules as an ordinary Python class and get a native-speed engine for it."""

import importlib
from typing import TYPE_CHECKING, Any

from outplay.adapters import from_easyai
from outplay.adapters.aima import from_aima
from outplay.adapters.alphazero_general import from_alphazero_general
from outplay.adapters.functions import from_functions
from outplay.adapters.openspiel import from_openspiel
from outplay.adapters.pettingzoo import from_pettingzoo
from outplay.core import (
    forking,  # noqa: F401 (it must be ready before any thread imports the rest)
    painters,
)
from outplay.core.stacks import roomy
from outplay.core.zobrist import zobrist
from outplay.errors import (
    ArgumentError,
    BridgeWarning,
    GameError,
    IllegalMoveError,
    LimitError,
    ModelError,
    ModelWarning,
    NotationError,
    OutplayError,
)
from outplay.game import CHANCE, Game
from outplay.loading import load
from outplay.presenting import notebook
from outplay.result import Result

if TYPE_CHECKING:
    from outplay.arena.matches import match
    from outplay.checking import check
    from outplay.engine import Engine, perft, search, solve
    from outplay.explaining import explain
    from outplay.exporting import export
    from outplay.formats.proofs import verify
    from outplay.grading import grade
    from outplay.learning.training import train
    from outplay.learning.tuning import tune
    from outplay.models.survey import encoding
    from outplay.research import Tablebase, tabulate
    from outplay.studying import study

__all__ = [
    "CHANCE",
    "ArgumentError",
    "BridgeWarning",
    "Engine",
    "Game",
    "GameError",
    "IllegalMoveError",
    "LimitError",
    "ModelError",
    "ModelWarning",
    "NotationError",
    "OutplayError",
    "Result",
    "Tablebase",
    "check",
    "encoding",
    "explain",
    "export",
    "from_aima",
    "from_alphazero_general",
    "from_easyai",
    "from_functions",
    "from_openspiel",
    "from_pettingzoo",
    "grade",
    "load",
    "match",
    "perft",
    "search",
    "solve",
    "study",
    "tabulate",
    "train",
    "tune",
    "verify",
    "zobrist",
]

painters.painter = notebook

# Imported on first use, so that defining a game or asking for help does not load the compiler.
_DEFERRED = dict.fromkeys(["Engine", "perft", "search", "solve"], "outplay.engine") | {
    "check": "outplay.checking",
    "encoding": "outplay.models.survey",
    "explain": "outplay.explaining",
    "export": "outplay.exporting",
    "grade": "outplay.grading",
    "study": "outplay.studying",
    "match": "outplay.arena.matches",
    "Tablebase": "outplay.research",
    "tabulate": "outplay.research",
    "verify": "outplay.formats.proofs",
    "train": "outplay.learning.training",
    "tune": "outplay.learning.tuning",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _DEFERRED:
            raise AttributeError(f"module 'outplay' has no attribute {name!r}")
        globals()[name] = getattr(roomy(importlib.import_module)(_DEFERRED[name]), name)
        return globals()[name]


def __dir__() -> list[str]:
    return __all__
