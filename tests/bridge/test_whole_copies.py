"""A copy is a whole copy, and no call changes the caller's game."""

import collections
import copy
import functools
import itertools
import logging
import queue
import random
import threading
import weakref

import numpy as np
import pytest
from by_replay import Turns, assert_solved

import outplay
from outplay.core.copying import duplicate
from outplay.core.fingerprints import position_fingerprint


class Linked(Turns):
    """Writes through one attribute, and reads through another that `link` ties to it."""

    def set_up(self):
        self.cells = [0] * self.length
        self.read = self.link()

    def apply(self, move):
        self.cells[self.turn] = move + 1

    def score(self):
        return sum(int(cell) * 3**place for place, cell in enumerate(self.read()))


def counting(game):
    count = 0

    def read():
        return [count]

    def add(move):
        nonlocal count
        count = 3 * count + move

    game.read, game.apply = read, add
    return read


def appending(game):
    game.cells = []
    game.apply = game.cells.append
    return game.cells.copy


def viewing(part, whole=lambda: np.zeros(4, int)):
    def link(game):
        game.cells = whole()
        game.view = part(game.cells)
        return lambda: np.ravel(list(game.view))

    return link


def two_views(game):
    board = np.zeros((3, 4), int, order="F")
    game.cells, game.view = board[1], board.T[:, 1:]
    return lambda: game.view.ravel()


def with_attribute(game):
    def read():
        return read.cells

    read.cells = game.cells
    return read


LINKS = {
    "lambda over self": lambda game: lambda: game.cells,
    "lambda over a list": lambda game: (lambda cells: lambda: cells)(game.cells),
    "default argument": lambda game: lambda cells=game.cells: cells,
    "keyword default": lambda game: lambda *, cells=game.cells: cells,
    "function attribute": with_attribute,
    "nonlocal": counting,
    "builtin method": appending,
    "method wrapper": lambda game: game.cells.__iter__,
    "partial": lambda game: functools.partial(list, game.cells),
    "partial of a lambda": lambda game: functools.partial(lambda _: game.cells, 0),
    "cached": lambda game: functools.partial(functools.lru_cache(0)(lambda: game.cells)),
    "weak reference": lambda game: (lambda ref: lambda: ref().cells)(weakref.ref(game)),
    "weak proxy": lambda game: (lambda proxy: lambda: proxy.cells)(weakref.proxy(game)),
    "reshaped": viewing(lambda cells: cells.reshape(2, 2).T),
    "reversed": viewing(lambda cells: cells[::-1]),
    "objects": viewing(lambda cells: cells[1:], lambda: np.zeros(4, object)),
    "subclass": viewing(lambda cells: cells.view(np.recarray)),
    "two views": two_views,
    "buffer": viewing(lambda cells: np.frombuffer(cells, np.uint8), lambda: bytearray(4)),
    "memoryview": viewing(lambda cells: memoryview(cells)[1:], lambda: bytearray(4)),
    "dict view": viewing(dict.values, lambda: dict.fromkeys(range(4), 0)),
}


@pytest.mark.parametrize("link", LINKS.values(), ids=LINKS)
def test_what_is_tied_together_stays_so_in_a_copy(link):
    assert_solved(type("Tied", (Linked,), {"link": link}))


class Shallow(Linked):
    def link(self):
        return self.get

    def get(self):
        return self.cells

    def __deepcopy__(self, memo):
        return copy.copy(self)


class Forgetful(Shallow):
    __deepcopy__ = None

    def __getstate__(self):
        return {**vars(self), "cells": [0] * 4}


class Row(list):
    def __deepcopy__(self, memo):
        return self


class SharedRow(Linked):
    def link(self):
        self.cells = Row(self.cells)
        return self.cells.copy


@pytest.mark.parametrize("make", [Shallow, Forgetful, SharedRow])
def test_a_class_cannot_share_or_drop_what_changes(make):
    assert_solved(make)


class Colour:
    pass


WHITE, BLACK = Colour(), Colour()


class Marked(Turns):
    def set_up(self):
        self.chosen = []

    def apply(self, move):
        self.chosen.append(WHITE if move else BLACK)

    def score(self):
        return sum(2**place for place, colour in enumerate(self.chosen) if colour is WHITE)


def test_an_object_that_the_rules_know_by_name_stays_itself():
    assert assert_solved(Marked).value == 5


class Dealt(Turns):
    def __init__(self, cards):
        super().__init__()
        self.cards, self.total = cards, 0

    def apply(self, move):
        self.total += move * int(next(self.cards))

    def score(self):
        return self.total


@pytest.mark.parametrize(
    "cards", [lambda: iter([3, -1, 4, -5]), lambda: map(abs, [3, -1, 4, -5]), lambda: reversed((1, -2, 3, 4))]
)
def test_an_iterator_is_copied(cards):
    assert_solved(lambda: Dealt(cards()))


def test_what_cannot_be_copied_is_named_and_left_alone(tmp_path):
    (path := tmp_path / "cards").write_text("3\n1\n4\n1\n")
    with path.open() as file:
        for cards in (file, (n for n in (3, 1, 4, 1)), map(abs, (n for n in (3, 1, 4, 1)))):
            game = Dealt(cards)
            with pytest.raises(
                outplay.GameError, match=r"(Dealt\.cards|a position) holds a .* cannot be copied"
            ):
                outplay.solve(game)
            assert int(next(game.cards)) == 3
    with pytest.raises(outplay.GameError, match=r"Dealt\.cards holds a generator"):
        outplay.perft(Dealt(n for n in itertools.count()), 2)


def test_so_is_a_shared_object_that_the_rules_change():
    class Queued(Turns):
        def set_up(self):
            self.waiting = queue.SimpleQueue()

        def apply(self, move):
            self.waiting.put(move)

        def score(self):
            return self.waiting.qsize()

    with pytest.raises(outplay.GameError, match=r"self\.waiting that cannot be copied"):
        outplay.solve(Queued())


def test_a_lock_a_log_and_an_unused_generator_do_no_harm(tmp_path):
    class Noisy(Marked):
        def apply(self, move):
            with self.lock:
                self.logger.debug("playing")
                print(move, file=self.file)
                super().apply(move)

    game = Noisy()
    game.lock, game.logger, game.idle = threading.RLock(), logging.getLogger("noisy"), (n for n in ())
    with (tmp_path / "log").open("w+") as game.file:
        assert outplay.solve(game).value == 5
    assert (tmp_path / "log").read_text()


class Step:
    def __init__(self, move, earlier):
        self.move, self.earlier = move, earlier


def doubly(move, earlier):
    step = Step(move, earlier)
    if earlier is not None:
        earlier.later = step
    return step


CHAINS = {
    "objects": Step,
    "both ways": doubly,
    "tuples": lambda *both: both,
    "named tuples": collections.namedtuple("Pair", "move earlier"),
    "lists": lambda *both: list(both),
    "dicts": lambda move, earlier: {"move": move, "earlier": earlier},
}


@pytest.mark.parametrize("link", CHAINS.values(), ids=CHAINS)
def test_a_long_linked_history(link):
    class Remembering(Turns):
        length = 2

        def set_up(self):
            self.last, self.total = None, 0
            for number in range(1200):
                self.last = link(number, self.last)

        def apply(self, move):
            self.last, self.total = link(move, self.last), 2 * self.total + move

        def score(self):
            return self.total

    assert assert_solved(Remembering).value == 2
    assert position_fingerprint(duplicate(game := Remembering())) == position_fingerprint(game)


def test_a_copy_of_a_set_keeps_its_order_through_any_change():
    dice = random.Random(0)
    for _ in range(300):
        spread, make = dice.choice([10, 60, 900]), dice.choice([int, str, lambda n: (n % 7, n // 7)])
        original = {make(dice.randrange(spread)) for _ in range(dice.randrange(40))}
        twin = duplicate(original)
        for _ in range(60):
            member, action = make(dice.randrange(spread)), dice.choice([set.add, set.discard, None])
            for each in (original, twin) if action or original else ():
                action(each, member) if action else each.pop()
            twin = duplicate(twin) if dice.random() < 0.3 else twin
            assert list(twin) == list(original)


TOTAL = 0
CALLS = 0
KNOWN = {}
CELLS = [0] * 4


class Global(Turns):
    def apply(self, move):
        global TOTAL
        TOTAL += move

    def score(self):
        return TOTAL


class OnTheClass(Turns):
    cells = [0] * 4

    def options(self):
        return [cell for cell in range(4) if not self.cells[cell]]

    def apply(self, move):
        self.cells[move] = self.turn + 1

    def score(self):
        return self.cells[0]


class Stuck(Marked):
    """The first line that is tried sets a flag, and nothing clears it."""

    bonus = 0

    def apply(self, move):
        super().apply(move)
        if self.chosen == [BLACK] * 4:
            Stuck.bonus = 9

    def score(self):
        return super().score() + self.bonus


class Defaulted(Turns):
    def apply(self, move, taken=[]):  # noqa: B006
        taken.append(move)
        self.total = sum(taken)

    def score(self):
        return self.total


class Aliased(Turns):
    def set_up(self):
        self.cells = CELLS

    def apply(self, move):
        self.cells[self.turn] = move + 1

    def score(self):
        return CELLS[0]


OUTSIDE = {
    Global: "TOTAL",
    OnTheClass: "OnTheClass.cells",
    Stuck: "Stuck.bonus",
    Defaulted: "Defaulted.apply",
    Aliased: "CELLS",
}


@pytest.mark.parametrize(("make", "name"), OUTSIDE.items())
def test_a_position_kept_outside_the_game_is_refused(make, name):
    with pytest.raises(outplay.GameError, match=f"change {name}"):
        outplay.solve(make())
    assert (OnTheClass.cells, CELLS, TOTAL, Stuck.bonus) == ([0] * 4, [0] * 4, 0, 0)


def test_a_cache_or_a_count_of_calls_is_no_part_of_the_position():
    class Counted(Marked):
        def score(self):
            global CALLS
            CALLS += 1
            return KNOWN.setdefault(tuple(self.chosen), super().score())

    assert assert_solved(Counted).value == 5
