"""Guesses what a constructor deals, so that one compilation serves every deal. A wrong guess costs time."""

from __future__ import annotations

import enum
import inspect
from typing import Any

from outplay.compiler.types.describe import field_names
from outplay.compiler.types.holdings import walk
from outplay.core import bytecode

LARGEST_DECK = 256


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


def is_card(obj: Any) -> bool:
    return (
        type(obj) is str
        or isinstance(obj, enum.Enum)
        or (isinstance(obj, tuple) and bool(field_names(type(obj))))
    )
