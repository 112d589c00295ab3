"""The laws of the contract, each put to one position."""

from __future__ import annotations

import copy
import hashlib
import math
import random
import sys
from collections.abc import Iterator
from typing import Any

from outplay.checking.planes import PlaneLaws
from outplay.checking.views import ViewLaws
from outplay.core import drawing_code, exits, history, luck, notation
from outplay.core.copying import attributes, duplicate
from outplay.core.fingerprints import fingerprint, position_fingerprint, value_fingerprint
from outplay.core.move_objects import is_value, place_among
from outplay.errors import GameError
from outplay.formats.positions import set_up
from outplay.game import CHANCE, Game
from outplay.rules import contract, hints, surroundings
from outplay.rules.hints import Kind

Breach = tuple[str, str]
"""A kind of fault, and what was seen."""

CORRUPTING = ("shared state", "hidden randomness")
"""After these, nothing else that the game does can be trusted."""
MOVES_SPELT = 12
SHUFFLES = 8
_GENERATORS = ("random", "numpy.random")


def describe(error: Exception) -> str:
    """An exception, with the last line of the game's own code that it passed through."""
    place = exits.source_of(error)
    return f"{type(error).__name__}: {error}{' at ' * bool(place)}{place}"


def appearance(game: Game) -> Any:
    """What a search sees of a position."""
    game = duplicate(game)
    moves = _listed(game)
    read = game.evaluate if moves else game.payoff
    values = [read(player) for player in range(game.players)]
    return value_fingerprint([moves and game.player, moves, values])


def _listed(game: Game) -> list[bytes]:
    return sorted(map(value_fingerprint, notation.legal_moves(game)))


def _dice(game: Game) -> object:
    """The state of every random generator in sight."""
    own = [value for value in attributes(game).values() if type(value).__module__.startswith(_GENERATORS)]
    numpy_random = sys.modules.get("numpy.random")
    legacy = numpy_random.get_state()[1:3] if numpy_random else ()
    return random.getstate(), fingerprint(own), [fingerprint(part) for part in legacy]


class Laws:
    def __init__(self, start: Game) -> None:
        self._start = start
        self._is_new = history.history_of(start) is None
        self._keys: dict[bytes, tuple[Any, str]] = {}
        self._planes, self._views = PlaneLaws(start), ViewLaws(start)

    def breaches(self, game: Game, move: Any, thorough: bool) -> Iterator[Breach]:
        """`move` is the one to try playing. The slowest laws are put only when `thorough`."""
        moves = notation.legal_moves(duplicate(game))
        laws = [self._purity, self._numbers, self._playing, self._hints, self._views.breaches]
        for law in laws + [self._key, self._notation, self._planes.breaches] * thorough:
            try:
                yield from law(game, moves, move)
            except GameError as error:
                yield "bad value", str(error)
            except Exception as error:
                yield "exception", describe(error)

    def _purity(self, game: Game, moves: list[Any], move: Any) -> Iterator[Breach]:
        before = position_fingerprint(game)
        for method in ("moves", "evaluate" if moves else "payoff"):
            answers = []
            for _ in range(2):
                asked = duplicate(game)
                dice = _dice(asked)
                answer = _listed(asked) if method == "moves" else getattr(asked, method)(0)
                answers.append(value_fingerprint(answer))
                is_random = _dice(asked) != dice
                if method == "moves" and drawing_code.of(game).in_listing:  # shuffling them is harmless
                    is_random = any(_listed(duplicate(game)) != answer for _ in range(SHUFFLES))
                if is_random or answers[0] != answers[-1]:
                    yield (
                        "hidden randomness",
                        f"{method}() is random; draw in play(), and keep what was drawn",
                    )
                    return
            if position_fingerprint(asked) != before:
                yield "changes the position", f"{method}() changes {_differing(game, asked)}; only play() may"

    def _numbers(self, game: Game, moves: list[Any], move: Any) -> Iterator[Breach]:
        game = duplicate(game)
        if not notation.legal_moves(game):
            for player in range(game.players):
                contract.payoff(game, player)
            return
        try:
            if len(set(moves)) < len(moves):
                twice = next(move for move in moves if moves.count(move) > 1)
                yield "duplicate moves", f"moves() gives {twice!r} more than once"
        except TypeError:
            yield "unhashable move", f"moves() gives a {type(moves[0]).__name__}; use a tuple"
        for kind, test in (
            ("player out of range", contract.mover),
            ("probabilities", contract.check_probabilities),
        ):
            try:
                if kind != "probabilities" or game.player == CHANCE:
                    test(game)
            except GameError as error:
                yield kind, str(error)
        for player in range(game.players):
            contract.evaluate(game, player)

    def _playing(self, game: Game, moves: list[Any], move: Any) -> Iterator[Breach]:
        if not moves:
            return
        before = position_fingerprint(game), appearance(game)
        around = surroundings.of(type(game))
        (first, first_move), (second, second_move) = (
            notation.copy_for(game, move),
            notation.copy_for(game, move),
        )
        contract.play(first, first_move)
        changed = around.changed()
        shared = any(type(reading.value) is not dict for reading in changed)  # a dict may be a cache
        shared = shared or _hook_shares(game, move)
        if shared or (position_fingerprint(game), appearance(game)) != before:
            for reading in changed:
                reading.restore()
            yield (
                "shared state",
                f"playing {game.format_move(move)} on a copy changes what other copies see; "
                "keep the whole position in attributes made by __init__, not on the class or in globals",
            )
            return
        second.play(second_move)
        if position_fingerprint(first) != position_fingerprint(second):
            yield (
                "hidden randomness",
                f"playing {game.format_move(move)} twice gives two positions; "
                "draw with random or NumPy, and not from the clock or the system",
            )

    def _hints(self, game: Game, moves: list[Any], move: Any) -> Iterator[Breach]:
        for hint in hints.asked_of(game, Kind.MOVES):
            for extra in (m for m in hints.ask(duplicate(game), hint) if place_among(m, moves) is None):
                yield "bad hint", f"{hint.name}() gives {extra!r}, which is not legal"
        for hint in hints.asked_of(game, Kind.BOUNDS):
            low, high = hints.ask(game, hint, 0)
            if not moves and not low <= (payoff := contract.payoff(game, 0)) <= high:
                yield "bad hint", f"{hint.name}(0) gives {low:g} to {high:g}, but the payoff is {payoff:g}"
        if not moves:
            return
        for hint in hints.asked_of(game, Kind.SUGGESTION):
            luck = int.from_bytes(hashlib.blake2b(position_fingerprint(game), digest_size=8).digest()) >> 1
            if place_among(drawn := hints.ask(duplicate(game), hint, luck), moves) is None:
                yield "bad hint", f"{hint.name}({luck}) gives {drawn!r}, which is not legal"
        for hint in hints.asked_of(game, Kind.PASS):
            if hints.ask(passed := duplicate(game), hint) and passed.player == game.player:
                yield "bad hint", f"{hint.name}() returns True, but the same player is to move"
        # Of the rest, nothing is known but that they must answer.
        if others := hints.asked_of(game, Kind.NUMBER, Kind.TRUTH, Kind.RATING):
            asked, own = notation.copy_for(game, move)
            for hint in others:
                hints.ask(asked, hint, *[own] * (hint.kind is Kind.RATING))

    def _key(self, game: Game, moves: list[Any], move: Any) -> Iterator[Breach]:
        """Positions may share a key, as mirror images do, if they pay the same and lead to the same keys."""
        if not contract.overrides(game, "hint_key"):
            return
        children = [notation.after(game, own) for own in moves]
        if any(luck.of(child) != luck.of(game) for child in children):
            return
        future = {value_fingerprint((child.player, child.hint_key())) for child in children}
        payoffs = [] if moves else [game.payoff(player) for player in range(game.players)]
        key = value_fingerprint((game.player, game.hint_key()))
        known, place = self._keys.setdefault(key, ((future, payoffs), contract.place(game)))
        if known != (future, payoffs):
            yield "confusing key", f"hint_key() is the same as for the different position {place}"

    def _notation(self, game: Game, moves: list[Any], move: Any) -> Iterator[Breach]:
        for own in moves[:MOVES_SPELT] + [move] * bool(moves):
            text = game.format_move(own)
            if not isinstance(text, str) or len(text.split()) != 1:
                yield "notation", f"format_move({own!r}) gives {text!r}, which is not one word"
            elif place_among(back := _attempt(duplicate(game).parse_move, text), [own]) is None:
                yield "notation", f"{own!r} is written {text!r}, which reads back as {back!r}"
        if self._is_new:
            text = game.format_position()
            back = _attempt(set_up, duplicate(self._start), text)
            if (
                not isinstance(back, Game)
                or appearance(back) != appearance(game)
                or _drawing(back) != _drawing(game)
            ):
                outcome = "another position" if isinstance(back, Game) else repr(back)
                yield "notation", f"the position is written {text!r}, which reads back as {outcome}"


def _hook_shares(game: Game, move: Any) -> bool:
    """Outplay does not rely on a class's own `__deepcopy__`, but its author may."""
    if not hasattr(game, "__deepcopy__") or not is_value(move):
        return False
    original = duplicate(game)
    luck.watched(game, lambda: copy.deepcopy(original).play(move))
    return position_fingerprint(original) != position_fingerprint(game)


def sums(game: Game) -> tuple[str, float] | None:
    """What the players' payoffs or estimates add up to, where that should be constant."""
    if not game.zero_sum or game.players < 2:
        return None
    game = duplicate(game)
    method = "evaluate" if notation.legal_moves(game) else "payoff"
    if method == "evaluate" and (game.players > 2 or not contract.overrides(game, method)):
        return None
    values = [float(getattr(game, method)(player)) for player in range(game.players)]
    total = sum(values)
    return method, 0.0 if math.isnan(total) or abs(total) < 1e-9 * max(
        map(abs, values)
    ) < math.inf else float(f"{total:.9g}")


def _attempt(action: Any, *arguments: Any) -> Any:
    try:
        return action(*arguments)
    except Exception as error:
        return error


def _drawing(game: Game) -> str | None:
    return None if type(game).__str__ is object.__str__ else str(game)


def _differing(one: Game, other: Game) -> str:
    first, second = attributes(one), attributes(other)
    names = [
        n
        for n in {**first, **second}
        if n not in first or fingerprint(first[n]) != fingerprint(second.get(n))
    ]
    return ", ".join(f"self.{name}" for name in names) or "the position"
