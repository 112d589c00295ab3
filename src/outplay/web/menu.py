"""The games on offer. A request picks one by its key, and can never name a file."""

from __future__ import annotations

import contextlib
import inspect
import re
import threading
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from outplay import loading
from outplay.core.copying import duplicate
from outplay.core.notation import quoted
from outplay.errors import ModelError, suggestion
from outplay.game import Game
from outplay.games.kalah import Kalah
from outplay.web import limits
from outplay.web.problems import Refusal

if TYPE_CHECKING:
    from outplay.models.model import Model


@dataclass(frozen=True)
class Parameter:
    name: str
    label: str
    lowest: float = 0
    highest: float = 1
    step: float = 1
    is_compiled_in: bool = True

    def check(self, value: float) -> None:
        if not self.lowest <= value <= self.highest or (value - self.lowest) % self.step:
            steps = "" if self.step == 1 else f" in steps of {self.step}"
            raise Refusal(f"on this page, {self.name} goes from {self.lowest} to {self.highest}{steps}")


@dataclass(frozen=True)
class Offer:
    spec: str
    """What `load` takes."""
    title: str
    about: str
    parameters: tuple[Parameter, ...] = ()

    def make(self, values: Mapping[str, float]) -> Game:
        known = {parameter.name: parameter for parameter in self.parameters}
        for name, value in values.items():
            if name not in known:
                raise Refusal(f"{quoted(name)} cannot be set on this page. {suggestion(name, known)}")
            known[name].check(value)
        written = ",".join(f"{name}={value:g}" for name, value in values.items())
        return loading.load(f"{self.spec}:{written}" if written else self.spec)

    def check(self, game: Game) -> None:
        """A position must not get round the parameters' limits. Seeds are sown one at a time."""
        if self.parameters and isinstance(game, Kalah) and sum(game.ring) > limits.SEEDS:
            raise Refusal(f"the position has more than the limit of {limits.SEEDS} seeds")


@dataclass(frozen=True)
class _OwnOffer(Offer):
    """A user's game. It may deal its start at random, so it is made again only when its file is edited."""

    starts: list[Game] = field(default_factory=list)

    def make(self, values: Mapping[str, float]) -> Game:
        if values:
            raise Refusal(f"the parameters of {self.title} are set when the server starts")
        if loading.find(self.spec)[0] is not type(self.starts[0]):
            self.starts[0] = loading.load(self.spec)
        return duplicate(self.starts[0])


_BUILT_IN = (
    Offer("tictactoe", "Tic-tac-toe", "Make three in a row."),
    Offer(
        "connect4",
        "Connect Four",
        "Drop discs to make four in a row.",
        (Parameter("width", "Columns", 4, 12), Parameter("height", "Rows", 4, 10)),
    ),
    Offer(
        "kalah",
        "Kalah",
        "Sow a pit's seeds anticlockwise. End in your store to move again, or in your empty pit to capture.",
        (
            Parameter("pits", "Pits", 2, 10),
            Parameter("seeds", "Seeds", 1, 12, is_compiled_in=False),
            Parameter("empty_capture", "Empty capture"),
        ),
    ),
    Offer(
        "othello",
        "Othello",
        "Trap lines of discs to turn them, and end with the most.",
        (Parameter("size", "Size", 4, 8, 2),),
    ),
    Offer(
        "checkers", "Checkers", "Captures are compulsory. Pick a piece, then each square that it lands on."
    ),
    Offer("chess", "Chess", "Pick a piece and then its square, or drag it there."),
    Offer(
        "go",
        "Go",
        "Two passes end the game. Every stone on the board counts, so capture the dead ones first.",
        (
            Parameter("size", "Size", 5, 19),
            Parameter("komi", "Komi", -50, 50, 0.5, is_compiled_in=False),
            Parameter("handicap", "Handicap", 0, 9, is_compiled_in=False),
        ),
    ),
    Offer(
        "hex",
        "Hex",
        "Join the two edges of your colour.",
        (Parameter("size", "Size", 3, 19), Parameter("swap", "Swap rule")),
    ),
    Offer(
        "pig",
        "Pig",
        "Roll to grow the pot, or hold to bank it. A 1 loses the pot.",
        (Parameter("target", "Target", 10, 500),),
    ),
    Offer(
        "tree",
        "Tree",
        "Take turns to choose a branch. Load a tree of your own as nested lists or EFG.",
        (Parameter("minimiser_first", "Minimiser first", is_compiled_in=False),),
    ),
)


class Menu:
    def __init__(self, specs: Iterable[str], model: Model | None = None) -> None:
        self._model = model
        self._offers: dict[str, Offer] = {}
        self._variants: set[tuple[Any, ...]] = set()
        self._lock = threading.Lock()
        for spec in dict.fromkeys(specs):
            self._add(spec.strip())
        self._offers |= {offer.spec: offer for offer in _BUILT_IN}
        trained = None if model is None else self._game_of(model)
        self.listing = [
            _entry(key, offer) | {"has_model": key == trained} for key, offer in self._offers.items()
        ]

    def _game_of(self, model: Model) -> str:
        refusals = []
        for key, offer in self._offers.items():
            try:
                model.check(offer.make({}))
                return key
            except ModelError as error:
                refusals.append(error)
        raise ModelError(f"{refusals[0]}. Name the model's game, with its parameters: serve GAME --model DIR")

    def model_for(self, game: Game) -> Model | None:
        """The server's model, if it is for this game at this size."""
        if self._model is not None:
            with contextlib.suppress(ModelError):
                self._model.check(game)
                return self._model
        return None

    def _add(self, spec: str) -> None:
        start, (cls, parameters) = loading.load(spec), loading.find(spec)
        name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cls.__name__)
        key, taken = cls.__name__.lower(), {*self._offers, *(offer.spec for offer in _BUILT_IN)}
        while key in taken:
            key = f"my-{key}"
        about = " ".join(inspect.cleandoc(cls.__doc__ or "").split("\n\n")[0].split())
        title = f"{name} ({parameters})" if parameters else name
        self._offers[key] = _OwnOffer(spec, title, about, starts=[start])

    def offer(self, key: str) -> Offer:
        if key not in self._offers:
            raise Refusal(f"there is no game {quoted(key)} here. {suggestion(key[:60], self._offers)}", 404)
        return self._offers[key]

    def admit(self, key: str, game: Game) -> None:
        """Count a game that is about to be compiled. A position can change its size, so the game is asked."""
        defaults = {p["name"]: p["default"] for p in _entry(key, self.offer(key))["parameters"]}
        names = [parameter.name for parameter in self.offer(key).parameters if parameter.is_compiled_in]
        if all(getattr(game, name) == defaults[name] for name in names):
            return
        variant = (key, *(getattr(game, name) for name in names))
        with self._lock:
            if variant not in self._variants and len(self._variants) >= limits.VARIANTS:
                raise Refusal(
                    f"the server has compiled its limit of {limits.VARIANTS} variants; "
                    "use the default parameters or ones used before, or restart it"
                )
            self._variants.add(variant)


def _entry(key: str, offer: Offer) -> dict[str, Any]:
    known = inspect.signature(loading.built_in(offer.spec)).parameters if offer.parameters else None
    parameters = [{**asdict(p), "default": known[p.name].default} for p in offer.parameters if known]
    return {"key": key, "title": offer.title, "about": offer.about, "parameters": parameters}
