"""Which of a game's rules may draw random numbers, and from what, going by their code."""

from __future__ import annotations

import types
from collections.abc import Iterable
from typing import Any, NamedTuple

from outplay.core import bytecode, generators, owners
from outplay.core.copying import anatomy
from outplay.core.owners import Owner
from outplay.core.reached_code import ReachedCode

MOST_KEPT = 256
LISTING = ("moves", "hint_candidates", "hint_noisy_moves")
_RULES = (*LISTING, "play", "payoff", "evaluate", "hint_redeal")


class Draws(NamedTuple):
    in_rules: bool
    in_listing: bool
    in_estimates: bool
    in_constructor: bool
    from_numpy: list[Any]
    """The generators that the code can reach."""
    holds_numpy: bool
    """Whether the position has one."""


_known: dict[Any, Draws] = {}


def of(game: Any) -> Draws:
    """An adapter keeps the rules in its attributes, so what those are counts too."""
    own = anatomy.attributes(game).values()
    key = type(game), *(getattr(value, "__code__", None) or type(value) for value in own)
    if (found := _known.get(key)) is None:
        if len(_known) >= MOST_KEPT:
            _known.clear()
        found = _known[key] = _find(game)
    return found


def _code_held_by(value: Any) -> Iterable[Any]:
    for part in anatomy.parts(value):
        yield (
            getattr(part, "__func__", part)
            if callable(part) or isinstance(part, types.ModuleType)
            else type(part)
        )


def _find(game: Any) -> Draws:
    cls = type(game)
    if owners.of_module(cls.__module__) is Owner.BUILT_IN_GAME:  # whose tables are too large to go through
        reached = ReachedCode(
            lambda module: owners.of_module(module) is Owner.BUILT_IN_GAME, lambda value: ()
        )
        reached.add([cls] if "hint_redeal" in vars(cls) else [])
        return _summed_up(reached, [])
    held = [cls, *_code_held_by(game)]
    homes = {str(getattr(each, "__module__", "")).partition(".")[0] for each in (*cls.__mro__, *held)}
    libraries = {home for home in homes - {"numpy"} if owners.of_module(home) is Owner.LIBRARY}

    def follows(module: str | None) -> bool:
        return owners.is_users_module(module) or str(module).partition(".")[0] in libraries

    reached = ReachedCode(follows, _code_held_by)
    reached.add([*cls.__mro__, *held])
    return _summed_up(reached, list(anatomy.parts(game)))


def _is_of(code: types.CodeType, classes: list[type]) -> bool:
    return any(
        code.co_qualname.startswith(f"{base.__qualname__}.") for cls in classes for base in cls.__mro__
    )


def _summed_up(reached: ReachedCode, parts: list[Any]) -> Draws:
    values = [(place.name, place.read()) for place in reached.places]
    words = bytecode.LUCK | {name for name, value in values if generators.owner_of(value)}

    def draws(codes: Iterable[types.CodeType]) -> bool:
        return any(not words.isdisjoint(code.co_names) for code in codes)

    rules, making = (bytecode.reached(starts, reached.codes) for starts in (_RULES, bytecode.CONSTRUCTORS))
    called = {name for code in rules for name in code.co_names}
    classes = [cls for cls in reached.members if cls.__name__ in called]
    made_in_play = [
        name for code in making if _is_of(code, classes) for name in (code.co_name, *code.co_names)
    ]
    rules += bytecode.reached(made_in_play, reached.codes)
    only_making = set(map(id, making)) - set(map(id, rules))
    in_rules = draws(code for code in reached.codes if id(code) not in only_making)
    named = (
        [part for _, value in values for part in anatomy.parts(value)] if in_rules or draws(making) else []
    )
    found = [each for each in named if generators.kind_of(each) in (generators.LEGACY, generators.MODERN)]
    if any(isinstance(each, types.ModuleType) and each.__name__.startswith("numpy") for each in named):
        found.append(generators.shared(generators.LEGACY))
    holds_numpy = any(generators.kind_of(part) in (generators.LEGACY, generators.MODERN) for part in parts)
    listing, estimating = (bytecode.reached(starts, reached.codes) for starts in (LISTING, ["evaluate"]))
    from_numpy = list({id(each): each for each in found}.values())
    return Draws(in_rules, draws(listing), draws(estimating), draws(making), from_numpy, holds_numpy)
