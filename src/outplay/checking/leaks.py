"""Finds what `hint_redeal` keeps of the true hidden cards. Two twins must be redealt alike."""

from __future__ import annotations

import functools
import math
import operator
import random
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from outplay.core import history, luck, notation
from outplay.core.copying import ATOMS, anatomy, attributes, duplicate
from outplay.core.fingerprints import position_fingerprint, value_fingerprint
from outplay.game import CHANCE, Game
from outplay.rules import contract, hints, playouts, twins
from outplay.rules.deals import Dealer

SECONDS, GAMES, PLIES = 3.0, 12, 200
TRIES = 6
NUDGES = 8, 24, 64, 128
"""Guesses at how many draws a deal takes."""
TESTS = (12, 0.6), (150, 0.35)
"""A number of redeals, and how much more often a fact must follow one twin. The second is at six sigma."""


class Step(NamedTuple):
    key: Any
    is_attribute: bool = False

    def into(self, holder: Any) -> Any:
        return getattr(holder, self.key) if self.is_attribute else holder[self.key]

    def __str__(self) -> str:
        return f".{self.key}" if self.is_attribute else f"[{self.key!r}]"


Place = tuple[Step, ...]
Fact = tuple[Place, int | None, bytes]
"""A place in the position, perhaps an index there, and what is found."""


def found(start: Game, seed: int, effort: float) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """At most one: a message, and the moves to where it shows."""
    if not contract.is_hidden(start) or not contract.overrides(start, "hint_redeal"):
        return
    dealer, dice, deadline = Dealer(start), random.Random(seed), time.monotonic() + SECONDS * effort
    known = len(history.moves_played(start))
    for number in range(math.ceil(effort * GAMES)):
        line = playouts.playout(dealer.deal(seed), playouts.by_the_odds(dice), PLIES)
        positions = [duplicate(game) for game, moves in line if moves and game.player != CHANCE]
        for game in positions[: start.players] + dice.sample(positions, min(len(positions), number)):
            played = history.moves_played(game)[known:]
            for twin in _twins(dealer, seed, game, played, dice):
                if time.monotonic() > deadline:
                    return
                if (place := _kept(game, twin)) is not None:
                    yield (
                        f"hint_redeal({game.player}) depends on the true {place}, which that player cannot "
                        "see; pool all the unseen cards, and deal them again",
                        tuple(played),
                    )
                    return


def _twins(dealer: Dealer, seed: int, game: Game, line: list[Any], dice: random.Random) -> Iterator[Game]:
    """Two large deals seldom give one view, unless they differ in a few cards only."""
    near = (dealer.deal(seed, dice.randrange(dice.choice(NUDGES))) for _ in range(TRIES * dealer.is_dealt))
    others = [
        *(twins.replayed(deal, line) for deal in near),
        *twins.by_other_pasts(game, game.player, dice, TRIES),
    ]
    seen, known = hints.view(game, game.player), {position_fingerprint(game)}
    for twin in others:
        if twin is not None and twin.player == game.player and hints.view(twin, game.player) == seen:
            if (mark := position_fingerprint(twin)) not in known:
                yield twin
            known.add(mark)


def _kept(game: Game, twin: Game) -> str | None:
    """Words for what is kept."""
    for test, (count, share) in enumerate(TESTS):
        redeals = [
            [_facts(twins.redealt(each, game.player, (test, n))) for n in range(count)]
            for each in (game, twin)
        ]
        moved = {fact[0] for own in redeals for fact in set.union(*own) - set.intersection(*own)}
        gaps = Counter[Fact]()
        for ours, theirs in zip(*redeals, strict=True):
            gaps.update(ours | _pooled(ours, moved))
            gaps.subtract(theirs | _pooled(theirs, moved))
        uneven = {place for (place, _, _), gap in gaps.items() if abs(gap) > share * count}
        places = {"self" + "".join(map(str, place)): place for place in uneven if place}
        innermost = sorted(places, key=lambda name: (places[name] in moved, -len(places[name]), name))
        kept = next((name for name in innermost if _matters(game, twin, places[name])), None)
        if kept is None and () not in uneven:
            return None
    is_only_a_sign = kept is None or (() in uneven and places[kept] in moved)
    return "cards that it leaves out of the pool" if is_only_a_sign else kept


def _pooled(facts: set[Fact], moved: set[Place]) -> set[Fact]:
    """How many there are of each thing, over all the places that a redeal changes. These have no place."""
    listed = {place for place, index, _ in facts if index is not None}
    things = (
        value
        for place, index, value in facts
        if place in moved and (index is not None or place not in listed)
    )
    return {((), count, value) for value, count in Counter(things).items()}


def _is_whole(value: Any) -> bool:
    return type(value) in ATOMS or isinstance(value, tuple | frozenset) or anatomy.is_frozen(type(value))


def _facts(game: Game) -> set[Fact]:
    """An item of a list counts both with its index and without, since a hand may be sorted."""
    facts, met = set[Fact](), set[int]()

    def add(place: Place, value: Any) -> None:
        if _is_whole(value):
            facts.add((place, None, value_fingerprint(value)))
        elif id(value) not in met:
            met.add(id(value))
            if isinstance(value, dict):
                for key, item in value.items():
                    add((*place, Step(key)), item)
            elif isinstance(value, set):
                facts.update((place, None, value_fingerprint(item)) for item in value)
            elif value is game or not hasattr(value, "__iter__") or not hasattr(value, "__getitem__"):
                for name, item in attributes(value).items():
                    add((*place, Step(name, True)), item)
            else:
                for index, item in enumerate(value.tolist() if hasattr(value, "tolist") else value):
                    if _is_whole(item):
                        facts.update((place, own, value_fingerprint(item)) for own in (index, None))
                    else:
                        add((*place, Step(index)), item)

    add((), game)
    return facts


def _matters(game: Game, twin: Game, place: Place) -> bool:
    """Whether play goes otherwise with the twin's part in that place. The order of a hand seldom does."""
    for seed in range(TRIES):
        usual, donor = (twins.redealt(each, game.player, seed) for each in (game, twin))
        grafted, (*way, last) = duplicate(usual), place
        try:
            holder, given = _at(grafted, way), _at(donor, place)
            (object.__setattr__ if last.is_attribute else operator.setitem)(holder, last.key, given)
            if _course(grafted, seed) != _course(usual, seed):
                return True
        except Exception:  # the parts do not fit together
            return True
    return False


def _at(game: Game, place: Iterable[Step]) -> Any:
    return functools.reduce(lambda holder, step: step.into(holder), place, game)


def _course(game: Game, seed: int) -> list[Any]:
    """All that the players see in a random game."""
    dice, seats = random.Random(seed), range(game.players)
    luck.give(game, seed)
    line = playouts.playout(
        game, lambda position, moves: dice.choice(sorted(moves, key=notation.plain_text)), PLIES
    )
    return [
        [hints.view(position, seat) if moves else position.payoff(seat) for seat in seats]
        for position, moves in line
    ]
