"""The settings that a study tries, and a start for each."""

from __future__ import annotations

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from outplay import loading
from outplay.arena import openings
from outplay.arena.starts import Start
from outplay.core import history, luck
from outplay.core.copying import attributes
from outplay.core.fingerprints import value_fingerprint
from outplay.errors import ArgumentError, LimitError, OutplayError
from outplay.game import Game
from outplay.rules import contract
from outplay.rules.deals import Dealer

MOST_SETTINGS = 1000
_NUMBER = r"\s*([-+]?\d{1,18}(?:\.\d{1,9})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


class Setting(NamedTuple):
    values: dict[str, Any]
    game: Game
    varying: tuple[str, ...] = ()
    """The attributes in which it differs from the other settings that are laid out alike."""

    @property
    def label(self) -> str:
        return ",".join(f"{name}={value}" for name, value in self.values.items())


def settings(start: Start, vary: Any) -> list[Setting]:
    axes = _axes(vary)
    if math.prod(map(len, axes.values())) > MOST_SETTINGS:
        raise LimitError(f"a study can have up to {MOST_SETTINGS:,} settings")
    if not axes:
        return [Setting({}, start.game)]
    made = [_made(start, dict(zip(axes, each, strict=True))) for each in itertools.product(*axes.values())]
    seen = defaultdict[Any, set[bytes]](set)
    for setting in made:
        for name, value in attributes(setting.game).items():
            seen[_outline(attributes(setting.game)), name].add(value_fingerprint(value))
    return [
        setting._replace(varying=tuple(name for name in own if len(seen[_outline(own), name]) > 1))
        for setting in made
        for own in [attributes(setting.game)]
    ]


def _made(start: Start, values: dict[str, Any]) -> Setting:
    try:
        with luck.seeded(0):
            game = loading.construct(type(start.game), start.parameters | values)
        contract.check_game(game)
        history.set_history(game, None)
        game = openings.deal_for(start.opening, Dealer(game), "")[1]
        if openings.is_over(start.opening.set_up(game)):
            raise ArgumentError("the game is over before it starts")
    except OutplayError as error:
        error.args = (f"with {Setting(values, start.game).label}: {error}",)
        raise
    return Setting(values, game)


def _outline(value: Any) -> Any:
    """Its types and sizes."""
    if isinstance(value, dict):
        return tuple(map(_outline, value.values()))
    if isinstance(value, list | tuple):
        return len(value), *map(_outline, value[:1])
    return type(value), getattr(value, "shape", None)


def _axes(vary: Any) -> dict[str, list[Any]]:
    """From a dict of values or of their text, or from texts such as `bonus=1..6`."""
    if isinstance(vary, Mapping):
        pairs = list(vary.items())
    elif isinstance(vary, str | list | tuple | None):
        pairs = [str(text).partition("=")[::2] for text in ([vary] if isinstance(vary, str) else vary or ())]
    else:
        raise ArgumentError(f"vary must be a dict such as {{'bonus': range(1, 7)}}, not {vary!r}")
    axes: dict[str, list[Any]] = {}
    for written, given in pairs:
        if (name := str(written).strip()) in axes:
            raise ArgumentError(f"{name} is varied twice")
        values = (
            _values(name, given)
            if isinstance(given, str)
            else given
            if isinstance(given, Iterable)
            else [given]
        )
        listed = list(itertools.islice(values, MOST_SETTINGS + 1))
        axes[name] = list({repr(value): value for value in listed}.values())
        if not listed:
            raise ArgumentError(f"{name} has no values to try; write them as {name}=1..6 or {name}=1,2,5")
    return axes


def _values(name: str, text: str) -> Iterable[Any]:
    if ".." not in text:
        value = loading.parse_parameters(f"{name}={text}")[name] if text.strip() else ()
        if not isinstance(value, str):
            return value if isinstance(value, tuple | list) else [value]
        return [loading.parse_parameters(f"{name}={word}")[name] for word in value.split(",")]
    found = _RANGE.fullmatch(text)
    if found is None or Decimal(found[3] or 1) <= 0 or Decimal(found[1]) > Decimal(found[2]):
        raise ArgumentError(
            f"cannot read {name}={text}; a range goes upwards, as in 1..6, or by a step, as in 0..1:0.25"
        )
    first, last, step = (Decimal(part or 1) for part in found.groups())
    kind = float if any("." in part for part in found.groups("")) else int
    return (kind(first + count * step) for count in range(int((last - first) / step) + 1))
