"""Decides the random draws of rules that run as Python, and leaves the caller's generators as they were.

A game that has a `Luck` draws from it whenever it is played. Every copy that Outplay makes of a game that may
draw has one, and so has a game that is to be replayed.
"""

from __future__ import annotations

import contextlib
import itertools
import os
import random
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from outplay.core import drawing_code, generators, history, lots
from outplay.core.copying import anatomy, duplicate
from outplay.core.lots import Lots

Answer = TypeVar("Answer")

_lock = threading.RLock()
_busy = threading.local()
_ABSENT = object()


@dataclass
class Stream:
    """`Lots` for Python alone."""

    stream: int
    point: float = 0.0
    edge: float = 0.0
    odds: float = 0.0
    has_drawn: int = 0


@dataclass(frozen=True)
class Luck:
    """It changes only when the game draws, so games that begin alike get the same dice in the same order."""

    seed: int
    searched: Any = None
    """On the bridge, the kernel's `Lots`, which decide in its place."""

    def deal(self, game: Any, rule: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        """Call a rule that may draw."""
        own = self.searched or Stream(self.seed)
        with _drawing(game, own):
            answer = rule(*arguments, **keywords)
        if own.has_drawn and self.searched is None:
            object.__setattr__(game, history.LUCK, Luck(lots.word(own)))
        return answer

    def listing(self, game: Any, lister: Callable[[Any, str], list[Any]], method: str) -> list[Any]:
        """A shuffle leaves the moves in their order."""
        if not drawing_code.of(game).in_listing:
            return lister(game, method)
        with _drawing(game, _fresh(), keeps_order=True):
            return lister(game, method)


def of(game: Any) -> Luck | None:
    return getattr(game, history.LUCK, None) or None


def for_copy(game: Any) -> Luck | Literal[False]:
    return drawing_code.of(game).in_rules and Luck(0)


def give(game: Any, seed: object) -> None:
    """From now on the game's draws follow from the seed. With None they are its own again."""
    is_needed = seed is not None and drawing_code.of(game).in_rules
    own = Luck(random.Random(f"draws {seed}").getrandbits(62)) if is_needed else None
    object.__setattr__(game, history.LUCK, own)


def hand_to(game: Any, searched: Lots) -> None:
    is_needed = drawing_code.of(game).in_rules or history.keeps_past(game)
    object.__setattr__(game, history.LUCK, is_needed and Luck(0, searched))


def outcomes(game: Any, make: Callable[[Any], Answer], most: int) -> list[tuple[Answer, float]]:
    """The positions that `make` gives from a copy, with their odds: all, or else a sample of so many."""
    if not drawing_code.of(game).in_rules:
        return [(make(game), 1.0)]
    hand_to(start := duplicate(game), own := Stream(0))
    samples = 0 if lots.count_ways(own, lambda: make(start), most) else most
    found = list(lots.outcomes(own, lambda: make(start), samples, 0))
    for position, _ in found:
        give(position, 0)
    return found


def estimate(game: Any, player: int) -> Any:
    """Any noise in it is its own affair, but costs the caller's generators nothing."""
    if not (own := of(game)) or not drawing_code.of(game).in_estimates:
        return game.evaluate(player)
    with _drawing(game, Stream(lots.word(own.searched or _fresh()))):
        return game.evaluate(player)


def watched(game: Any, rule: Callable[[], Answer], seed: int = 0) -> tuple[Answer, bool]:
    """Its answer, at no cost to any generator, and whether it drew."""
    with _drawing(game, own := Stream(seed << 32)):
        answer = rule()
    return answer, bool(own.has_drawn)


def odds_of_one_way(game: Any, rule: Callable[[], object]) -> float:
    """In which a rule's draws can fall. 0 if they are too many to list."""
    with _drawing(game, own := Stream(0, point=lots.NUDGE, odds=1.0)):
        rule()
    return own.odds


def _fresh() -> Stream:
    return Stream(int.from_bytes(os.urandom(7)))


@contextlib.contextmanager
def _drawing(game: Any, source: Lots, keeps_order: bool = False) -> Iterator[None]:
    if getattr(_busy, "is_drawing", False):
        yield
        return
    draws = drawing_code.of(game)
    held = anatomy.parts(game) if draws.holds_numpy else ()
    own = [part for part in held if generators.kind_of(part) in (generators.LEGACY, generators.MODERN)]
    sealed = [generators.shared(generators.PYTHON), *draws.from_numpy, *own]
    with _lock, _lent(sealed, source), _replaced(_hooks(source, keeps_order)):
        _busy.is_drawing = True
        try:
            yield
        finally:
            _busy.is_drawing = False


@contextlib.contextmanager
def _lent(sealed: list[Any], source: Lots) -> Iterator[None]:
    """For what is written in C and has no hook. Such a draw is seen afterwards, and its odds are unknown."""
    before = list(map(generators.state_of, sealed))
    seeds = Stream(source.stream ^ 0x5EED)
    for generator in sealed:
        generators.reseed(generator, lots.word(seeds))
    lent = list(map(generators.state_of, sealed))
    try:
        yield
    finally:
        if list(map(generators.state_of, sealed)) != lent:
            lots.any_fraction(source)
            lots.word(source)
        for generator, state in reversed(list(zip(sealed, before, strict=True))):
            generators.restore(generator, state)


def _hooks(source: Lots, keeps_order: bool) -> list[tuple[Any, str, Any]]:
    """All of `Random`'s methods draw through these. One that the rule itself has seeded is not random."""
    thread, seeded_here, module = threading.get_ident(), list[Any](), sys.modules["random"]

    def whole(generator: Any, count: int) -> int:
        if keeps_order and sys._getframe(2).f_code.co_name == "shuffle":
            return count - 1
        return lots.below(source, count)

    def fraction(generator: Any) -> float:
        caller = sys._getframe(2)
        own = caller.f_locals if caller.f_globals is vars(module) else {}
        if "population" not in own:
            return lots.any_fraction(source)
        totals = [0, *(own.get("cum_weights") or range(1, len(own["population"]) + 1))]  # `choices` is asking
        found = lots.by_weights(source, totals[1:])
        return float((totals[found] + totals[found + 1]) / 2 / totals[-1])

    def bits(generator: Any, count: int) -> int:
        return sum(lots.below(source, 1 << min(count - low, 32)) << low for low in range(0, count, 32))

    def ours(usual: Any, hook: Callable[..., Any]) -> Callable[..., Any]:
        def method(generator: Any, *arguments: Any) -> Any:
            is_ours = threading.get_ident() == thread and generator not in seeded_here
            return (hook if is_ours else usual)(generator, *arguments)

        return method

    def seed(generator: Any, a: Any = None, version: int = 2) -> None:
        seeded_here.extend([generator] * (a is not None))
        usual_seed(generator, a, version)

    def entropy(count: int) -> Any:
        if threading.get_ident() != thread:
            return usual_entropy(count)
        lots.any_fraction(source)
        return bytes(lots.word(source) & 255 for _ in range(count))

    usual_seed, usual_entropy = random.Random.seed, module._urandom  # NumPy draws its seeds from the latter
    hooks: dict[str, Callable[..., Any]] = {"_randbelow": whole, "random": fraction, "getrandbits": bits}
    return [
        (random.Random, "seed", seed),
        (module, "_urandom", entropy),
        *((random.Random, name, ours(getattr(random.Random, name), hook)) for name, hook in hooks.items()),
    ]


@contextlib.contextmanager
def _replaced(members: list[tuple[Any, str, Any]]) -> Iterator[None]:
    before = [vars(holder).get(name, _ABSENT) for holder, name, _ in members]
    try:
        for member in members:
            setattr(*member)
        yield
    finally:
        for (holder, name, _), usual in zip(members, before, strict=True):
            setattr(holder, name, usual)
            if usual is _ABSENT:
                delattr(holder, name)


@contextlib.contextmanager
def seeded(seed: int | None, nudge: int | None = None) -> Iterator[None]:
    """For making a game: seeds the generators of `random` and NumPy, and those that are made without a seed.

    The shared ones are as they were afterwards. The whole number drawn after `nudge` others falls otherwise.
    """
    if seed is None:
        yield
        return
    import numpy as np

    module: Any = sys.modules["random"]
    source, thread = random.Random(seed), threading.get_ident()

    def seed_one(generator: random.Random, a: Any = None, version: int = 2) -> None:
        is_ours = a is None and threading.get_ident() == thread
        usual_seed(generator, source.getrandbits(64) if is_ours else a, version)

    def entropy(count: int) -> Any:
        return source.randbytes(count) if threading.get_ident() == thread else usual_entropy(count)

    def whole(generator: random.Random, count: int) -> Any:
        found = usual_whole(generator, count)
        is_nudged = threading.get_ident() == thread and next(drawn) == nudge
        return (found + 1 + usual_whole(source, max(count - 1, 1))) % count if is_nudged else found

    with _lock:
        states, drawn = (random.getstate(), np.random.get_state()), itertools.count()
        usual_seed, usual_entropy, usual_whole = random.Random.seed, module._urandom, module.Random._randbelow
        hooks = [(random.Random, "seed", seed_one), (module, "_urandom", entropy)]
        random.seed(source.getrandbits(64))
        np.random.seed(source.getrandbits(32))
        try:
            with _replaced([*hooks, *[(random.Random, "_randbelow", whole)] * (nudge is not None)]):
                yield
        finally:
            random.setstate(states[0])
            np.random.set_state(states[1])
