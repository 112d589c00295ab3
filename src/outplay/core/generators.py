"""Knows Python's and NumPy's generators of random numbers. Their state is no part of a position."""

from __future__ import annotations

import random
import sys
import types
from typing import Any

PYTHON, LEGACY, MODERN = KINDS = "Random", "RandomState", "Generator"


def kind_of_class(cls: type) -> str | None:
    if cls is random.Random or cls is random.SystemRandom:
        return PYTHON
    is_numpys = str(cls.__module__).startswith("numpy.random") and cls.__name__ in (LEGACY, MODERN)
    return cls.__name__ if is_numpys else None


def kind_of(obj: Any) -> str | None:
    return kind_of_class(type(obj))


def owner_of(function: Any) -> Any:
    """The generator that a function such as `random.shuffle` is a method of, or None."""
    is_method = isinstance(function, types.MethodType | types.BuiltinMethodType)
    return function.__self__ if is_method and kind_of(function.__self__) else None


def shared(kind: str) -> Any:
    """One generator of that kind. The first two are those behind the functions of their modules."""
    if kind == PYTHON:
        return owner_of(random.shuffle)
    module: Any = __import__("numpy.random").random
    return module.mtrand._rand if kind == LEGACY else _MODERN.setdefault(kind, module.default_rng(0))


_MODERN: dict[str, Any] = {}


def state_of(generator: Any) -> Any:
    """Equal for two states only if they are the same."""
    if isinstance(generator, random.Random):
        return generator.getstate()
    own = generator.get_state(legacy=False) if kind_of(generator) == LEGACY else generator.bit_generator.state
    return own | {"state": {name: _listed(part) for name, part in own["state"].items()}}


def _listed(part: Any) -> Any:
    return part.tolist() if isinstance(part, sys.modules["numpy"].ndarray) else part


def restore(generator: Any, state: Any) -> None:
    if isinstance(generator, random.Random):
        generator.setstate(state)
    elif kind_of(generator) == LEGACY:
        generator.set_state(state)
    else:
        generator.bit_generator.state = state


def reseed(generator: Any, seed: int) -> None:
    if kind_of(generator) == MODERN:
        generator.bit_generator.state = type(generator.bit_generator)(seed).state
    else:
        generator.seed(seed & 0xFFFFFFFF)
