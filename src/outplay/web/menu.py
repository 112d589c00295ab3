"""The games on offer. A request picks one by its key, and can never name a file."""

from __future__ import annotations

import contextlib
import functools
import inspect
import pickle
import re
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from outplay import loading
from outplay.core.copying import duplicate
from outplay.core.fingerprints import position_fingerprint
from outplay.core.notation import quoted
from outplay.errors import ArgumentError, ModelError, suggestion
from outplay.formats.settings import as_text, frozen
from outplay.game import Game
from outplay.games.kalah import Kalah
from outplay.web import limits
from outplay.web.problems import Refusal

if TYPE_CHECKING:
    from outplay.models.model import Model

Dealt = tuple[Game, bytes | None]
"""A new game, and its attributes if nothing else can bring that start back."""


@dataclass(frozen=True)
class Parameter:
    name: str
    label: str
    lowest: float = 0
    highest: float = 1
    step: float = 1
    is_compiled_in: bool = True

    def allows(self, value: Any) -> bool:
        is_number = isinstance(value, int | float)
        return is_number and self.lowest <= value <= self.highest and not (value - self.lowest) % self.step

    def check(self, value: Any) -> None:
        if not self.allows(value):
            steps = "" if self.step == 1 else f" in steps of {self.step}"
            raise Refusal(f"on this page, {self.name} goes from {self.lowest} to {self.highest}{steps}")


@dataclass(frozen=True)
class Offer:
    spec: str
    """What `load` takes."""
    title: str
    about: str
    parameters: tuple[Parameter, ...] = ()

    @property
    def is_hidden(self) -> bool:
        return loading.find(self.spec)[0].hint_view is not Game.hint_view

    def make(self, values: Mapping[str, float], seed: int = 0, deal: bytes | None = None) -> Dealt:
        settings = ",".join(f"{name}={value!r}" for name, value in self.settings(values).items())
        return loading.load(f"{self.spec}:{settings}", seed=seed if self.is_hidden else None), None

    def settings(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments for the page's values, as a record keeps them."""
        known, usual = {parameter.name: parameter for parameter in self.parameters}, self.usual()
        for name, value in values.items():
            if name not in known:
                raise Refusal(f"{quoted(name)} cannot be set on this page. {suggestion(name, known)}")
            known[name].check(value)
        return usual | {name: type(usual[name])(value) for name, value in values.items()}

    def values(self, settings: Mapping[str, Any]) -> dict[str, float]:
        """The reverse."""
        return {name: float(value) for name, value in self.settings(settings).items()}

    def usual(self) -> dict[str, Any]:
        known = inspect.signature(loading.built_in(self.spec)).parameters
        return {parameter.name: known[parameter.name].default for parameter in self.parameters}

    def variant(self, game: Game) -> list[Any]:
        """What is compiled in. A position can change its size, so the game is asked."""
        return [getattr(game, parameter.name) for parameter in self.parameters if parameter.is_compiled_in]

    def check(self, game: Game) -> None:
        """A position must not get round the parameters' limits. Seeds are sown one at a time."""
        if self.parameters and isinstance(game, Kalah) and sum(game.ring) > limits.SEEDS:
            raise Refusal(f"the position has more than the limit of {limits.SEEDS} seeds")


class OwnOffer(Offer):
    """A user's game, whose parameters are fixed. It may deal its start at random."""

    def make(self, values: Mapping[str, float], seed: int = 0, deal: bytes | None = None) -> Dealt:
        if values:
            raise Refusal(f"the parameters of {self.title} are set when the server starts")
        cls: Any = loading.find(self.spec)[0]
        start, own_deal = _dealt(cls, self.spec, seed)
        game = duplicate(start)
        if deal is not None:
            with contextlib.suppress(Exception):  # an edit may have taken its classes away
                vars(game).update(pickle.loads(deal))
        return game, deal or own_deal

    def settings(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return loading.parse_parameters(loading.find(self.spec)[1])

    def values(self, settings: Mapping[str, Any]) -> dict[str, float]:
        known = inspect.signature(loading.find(self.spec)[0]).parameters.values()
        usual = {parameter.name: parameter.default for parameter in known}
        if frozen(usual | dict(settings)) != frozen(usual | self.settings({})):
            raise Refusal(f"the game was played with {as_text(settings)}; start the server with those")
        return {}


@functools.lru_cache(maxsize=16)
def _dealt(cls: object, spec: str, seed: int) -> Dealt:
    """`cls` tells an edited file from the old one. A game that draws from the clock is kept whole."""
    starts = [loading.load(spec, seed=seed) for _ in range(2)]
    if position_fingerprint(starts[0]) != position_fingerprint(starts[1]):
        with contextlib.suppress(Exception):
            return starts[0], pickle.dumps(vars(starts[0]))
    return starts[0], None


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
        "hearts",
        "Hearts",
        "Follow suit. Each heart you take costs 1 point and the queen of spades 13, unless you take all.",
        (Parameter("passing", "Seats to pass left", 0, 3),),
    ),
    Offer(
        "leduc", "Leduc poker", "Six cards: one each, and one shared. A pair wins, or else the higher card."
    ),
    Offer(
        "tree",
        "Tree",
        "Take turns to choose a branch. Load a tree of your own as nested lists or EFG.",
        (Parameter("minimiser_first", "Minimiser first", is_compiled_in=False),),
    ),
)


class Menu:
    def __init__(
        self,
        specs: Iterable[str],
        model: Model | None = None,
        encoding: str | None = None,
        tablebase: str | None = None,
    ) -> None:
        self._model, self.encoding = model, encoding
        self.key = secrets.token_bytes(32)
        """What hides the cards. It stays with the server."""
        self._offers: dict[str, Offer] = {}
        for spec in dict.fromkeys(specs):
            self._add(spec.strip())
        self._offers |= {offer.spec: offer for offer in _BUILT_IN}
        trained = None if model is None else self._game_of(model)
        self._tablebase, self._tables = tablebase, dict[type, Any]()
        trained = trained if tablebase is None else self._game_of_table()
        self.listing = [
            _entry(key, offer) | {"has_model": key == trained} for key, offer in self._offers.items()
        ]

    def _game_of(self, model: Model) -> str:
        refusals = []
        for key, offer in self._offers.items():
            try:
                model.check(offer.make({})[0])
                return key
            except ModelError as error:
                refusals.append(error)
        raise ModelError(f"{refusals[0]}. Name the model's game, with its parameters: serve GAME --model DIR")

    def _game_of_table(self) -> str:
        refusals = []
        for key, offer in self._offers.items():
            try:
                self._opened(offer.make({})[0])
                return key
            except ArgumentError as error:
                refusals.append(error)
            finally:
                self._tables.clear()  # the menu is sent to the workers
        raise ArgumentError(
            f"{refusals[0]}. Name the table's game, with its parameters: serve GAME --tablebase FILE"
        )

    def _opened(self, game: Game) -> Any:
        from outplay.research import Tablebase

        if type(game) not in self._tables:
            self._tables[type(game)] = Tablebase(self._tablebase or "", game)
        self._tables[type(game)].check(game)
        return self._tables[type(game)]

    def table_for(self, game: Game) -> Any:
        """The server's tablebase, if it is for this game at this size."""
        with contextlib.suppress(ArgumentError):
            return None if self._tablebase is None else self._opened(game)
        return None

    def estimates_payoffs(self, game: Game) -> bool:
        """Whether a model gives the estimates, in units other than those of `evaluate`."""
        return (model := self.model_for(game)) is not None and model.gives_payoffs

    def model_for(self, game: Game) -> Model | None:
        """The server's model, if it is for this game at this size."""
        if self._model is not None and self._model.is_used:
            with contextlib.suppress(ModelError):
                self._model.check(game)
                return self._model
        return None

    def _add(self, spec: str) -> None:
        loading.load(spec)  # a game that cannot be made is refused now
        cls, parameters = loading.find(spec)
        name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cls.__name__)
        key, taken = cls.__name__.lower(), {*self._offers, *(offer.spec for offer in _BUILT_IN)}
        while key in taken:
            key = f"my-{key}"
        about = " ".join(inspect.cleandoc(cls.__doc__ or "").split("\n\n")[0].split())
        title = f"{name} ({parameters})" if parameters else name
        self._offers[key] = OwnOffer(spec, title, about)

    def offer(self, key: str) -> Offer:
        if key not in self._offers:
            raise Refusal(f"there is no game {quoted(key)} here. {suggestion(key[:60], self._offers)}", 404)
        return self._offers[key]


def _entry(key: str, offer: Offer) -> dict[str, Any]:
    parameters = [{**asdict(each), "default": offer.usual()[each.name]} for each in offer.parameters]
    return {"key": key, "title": offer.title, "about": offer.about, "parameters": parameters}
