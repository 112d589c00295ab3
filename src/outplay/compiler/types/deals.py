"""Guesses what a constructor deals, so that one compilation serves every deal. A wrong guess costs time."""

from __future__ import annotations

import contextlib
import enum
import inspect
import time
from typing import Any

from outplay.compiler.types.describe import field_names
from outplay.compiler.types.holdings import walk
from outplay.core import bytecode, drawing_code
from outplay.core.copying import attributes
from outplay.core.fingerprints import fingerprint
from outplay.core.remaking import remade

LARGEST_DECK = 256
DEALS, DEALING_SECONDS = 64, 1.0


def decks_of(cls: type) -> list[frozenset[str]] | None:
    """The groups of strings that its constructor names. None unless it seems to draw lots."""
    constructor = inspect.unwrap(inspect.getattr_static(cls, "__init__"))
    code = getattr(constructor, "__code__", None)
    if code is None or bytecode.LUCK.isdisjoint(names := sorted(bytecode.names_in(code))):
        return None
    named = [inspect.getattr_static(cls, name, constructor.__globals__.get(name)) for name in names]
    written = [each for inner in bytecode.codes_in(code) for each in inner.co_consts]
    decks = [frozenset(x for x in walk(source) if type(x) is str) for source in (*named, *written)]
    texts = [source for source in (*named, *written) if type(source) is str]
    decks += [frozenset(cards) for text in texts for cards in (text, text.split())]
    decks += [
        frozenset(x + y for x in one for y in other)
        for one in decks
        for other in decks
        if 0 < len(one) * len(other) <= LARGEST_DECK
    ]
    return [deck for deck in decks if len(deck) <= LARGEST_DECK]


def dealt_values(game: Any) -> dict[str, list[Any]]:
    """The attributes that differ from one deal to the next, each with some of its values."""
    deals, deadline = list[dict[str, Any]](), time.monotonic() + DEALING_SECONDS
    with contextlib.suppress(Exception):
        while drawing_code.of(game).in_constructor and len(deals) < DEALS and time.monotonic() < deadline:
            deals.append(attributes(remade(game, len(deals))))
    values = {name: [deal.get(name) for deal in deals] for name in attributes(game)}
    return {name: own for name, own in values.items() if len(set(map(fingerprint, own))) > 1}


def decks_in(dealt: dict[str, list[Any]], named: list[frozenset[str]]) -> list[frozenset[str]]:
    """The strings that are dealt. Attributes that share any are taken to draw on one deck."""
    decks: list[frozenset[str]] = []
    for values in dealt.values():
        own = frozenset(x for x in walk(values) if type(x) is str)
        decks = [
            *(deck for deck in decks if not deck & own),
            own.union(*(deck for deck in decks if deck & own)),
        ]
    decks = [deck for deck in decks if len(deck) <= LARGEST_DECK]
    # The smallest deck that fits is chosen, so a mere part of one that was seen dealt must not be offered.
    return decks + [guess for guess in named if not any(guess < deck for deck in decks)]


def is_card(obj: Any) -> bool:
    return (
        type(obj) is str
        or isinstance(obj, enum.Enum)
        or (isinstance(obj, tuple) and bool(field_names(type(obj))))
    )
