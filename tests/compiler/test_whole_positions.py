"""A compiled position holds all that the rules can see, and its key holds no more than that."""

import copy
import functools
import os
import subprocess
import sys
import warnings

import numpy as np
import pytest

import outplay

pytestmark = pytest.mark.filterwarnings("ignore::outplay.BridgeWarning")


def minimax(make, line=()):
    """Each line is replayed on a new game, so that nothing relies on a copy."""
    game = make()
    for move in line:
        game.play(list(game.moves())[move])
    values = [minimax(make, (*line, move)) for move in range(len(list(game.moves())))]
    return (min if game.player else max)(values) if values else game.payoff(0)


class Fork(outplay.Game):
    """The first move sets something up, two more pass, and then `score` reads it."""

    def __init__(self):
        self.player = self.turn = 0
        self.held = {}

    def moves(self):
        return [0, 1] if self.turn < 3 else []

    def play(self, move):
        if self.turn == 0:
            self.set_up(move)
        self.turn += 1
        self.player = 1 - self.player

    def payoff(self, player):
        return -self.score() if player else self.score()


class Queue(Fork):
    def set_up(self, move):
        self.held[move] = self.held[1 - move] = True

    def score(self):
        return next(iter(self.held))


class PoppedQueue(Queue):
    def score(self):
        return 1 - dict(self.held).copy().popitem()[0]


class KeyedQueue(Queue):
    def hint_key(self):
        return self.turn, self.held.copy()


class TiedQueue(Fork):
    def set_up(self, move):
        for place in (move, 1 - move):
            self.held[place] = 1.0 if place else 1

    def score(self):
        return int(isinstance(max(self.held.values()), float))


class ZeroOfEitherKind(Fork):
    def set_up(self, move):
        self.held[0] = 0.0 if move else 0

    def score(self):
        return int(isinstance(self.held[0], float))


class Regrouped(Fork):
    def set_up(self, move):
        self.held[0] = [1, 5, (7,)] if move else [(5,), 1, 7]

    def score(self):
        return int(self.held[0][0] == 1)


@pytest.mark.parametrize("cls", [Queue, PoppedQueue, KeyedQueue, TiedQueue, ZeroOfEitherKind, Regrouped])
def test_positions_that_the_rules_tell_apart_have_keys_of_their_own(cls):
    result = outplay.solve(cls())
    assert (result.value, result.compiled) == (minimax(cls), True)


class Claims(outplay.Game):
    """Every order of claiming the same cells is one position."""

    def __init__(self):
        self.player = 0
        self.owned = {}

    def moves(self):
        return [cell for cell in range(7) if cell not in self.owned]

    def play(self, cell):
        self.owned = {place: worth for place, worth in self.owned.items() if worth >= 0}
        self.owned[cell] = cell % 3

    def payoff(self, player):
        return -self.score() if player else self.score()

    def score(self):
        total = 0
        for place, worth in self.owned.items():
            if worth > 0:
                total += place * worth
        is_full = all(worth < 3 for worth in self.owned.values()) and dict(self.owned) == self.owned
        return total + sum(self.owned.values()) + max(self.owned) + sorted(self.owned.items())[1][1] + is_full


def test_a_dict_whose_order_cannot_matter_keeps_its_transpositions():
    result = outplay.search(Claims(), depth=7, algorithm="pvs")
    assert result.compiled and result.value == minimax(Claims)
    assert result.nodes < 3000  # of 13,700 lines


class Marks(outplay.Game):
    """`peek` must see what `play` has written."""

    def __init__(self, link):
        self.player = 0
        self.board = np.zeros(4, dtype=int)
        self.cells = [0] * 4
        link(self)

    def moves(self):
        return [cell for cell in range(4) if self.cells[cell] == 0]

    def play(self, cell):
        self.cells[cell] = self.board[cell] = 1 - 2 * self.player
        self.player = 1 - self.player

    def payoff(self, player):
        return int(self.peek(0)) * (1 - 2 * player)


class Viewed(Marks):
    def peek(self, cell):
        return self.square[0, cell]


class Reader:
    def __init__(self, cells):
        self.cells = cells

    def read(self, cell):
        return self.cells[cell]


def read(cells, cell):
    return cells[cell]


def look_at(holder):
    return lambda cell: holder.cells[cell]


LINKS = {
    "closure": lambda game: setattr(game, "peek", look_at(game)),
    "default": lambda game: setattr(game, "peek", lambda cell, cells=game.cells: cells[cell]),
    "method": lambda game: setattr(game, "peek", Reader(game.cells).read),
    "partial": lambda game: setattr(game, "peek", functools.partial(read, game.cells)),
    "array": lambda game: setattr(game, "peek", functools.partial(read, game.board[::-1][::-1])),
}


def compiles(game):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        outplay.perft(game, 1)
    return not caught


@pytest.mark.parametrize("link", LINKS)
def test_only_a_bound_method_may_hold_part_of_the_position(link):
    assert compiles(type("Linked", (Marks,), {})(LINKS[link])) == (link == "method")


def test_a_view_is_noticed_in_a_later_game_that_has_the_same_values():
    assert compiles(Viewed(lambda game: setattr(game, "square", np.zeros((2, 2), dtype=int))))
    assert not compiles(Viewed(lambda game: setattr(game, "square", game.board.reshape(2, 2))))


def test_a_closure_over_one_game_is_a_constant_only_to_its_copies():
    cls = type("Linked", (Marks,), {})
    original = cls(LINKS["closure"])
    assert compiles(copy.deepcopy(original))
    assert not compiles(original)


class Colour:
    pass


WHITE, BLACK = Colour(), Colour()


class Twins(Fork):
    def __init__(self, first, second):
        super().__init__()
        self.first, self.second = first, second

    def set_up(self, move):
        pass

    def score(self):
        return (self.first is self.second) + 2 * (self.first is WHITE)


def test_constants_that_are_one_object_are_told_from_equal_ones():
    row, own = [1], Colour()
    for pair in [(row, [1]), (row, row), (own, Colour()), (own, own), (WHITE, BLACK), (BLACK, WHITE)]:
        result = outplay.solve(Twins(*pair))
        assert (result.value, result.compiled) == (Twins(*pair).score(), True)


class Doubles(Fork):
    def moves(self):
        return [[1], [2]] if self.turn < 4 else []

    def play(self, move):
        move[0] *= 2
        self.held[self.turn] = move[0]
        self.turn += 1
        self.player = 1 - self.player

    def score(self):
        return sum(self.held.values())


def test_a_move_that_is_played_again_is_as_it_was_listed():
    result = outplay.solve(Doubles())
    assert (result.value, result.compiled) == (minimax(Doubles), True)


SPOTS = {0, 8}


class Spots(Fork):
    def moves(self):
        return list(SPOTS) if self.turn == 0 else []

    def set_up(self, move):
        self.held[0] = move

    def score(self):
        return self.held.get(0, 0)


def test_a_global_set_in_a_new_order_does_not_renumber_the_moves():
    for first in (0, 8):
        SPOTS.clear()
        SPOTS.update([first, 8 - first])
        assert outplay.search(Spots(), depth=1).move == 8


WORDS = """
import outplay

class Words(outplay.Game):
    players = 1

    def __init__(self):
        self.player, self.word = 0, ""
        self.words = frozenset(["a", "bb", "cccc", "ddd", "ee"])

    def moves(self):
        return [] if self.word else tuple(self.words)

    def play(self, word):
        self.word = word

    def payoff(self, player):
        return len(self.word)

result = outplay.solve(Words())
assert (result.move, result.compiled) == ("cccc", True)
"""


def test_another_hash_seed_does_not_renumber_the_moves(tmp_path):
    (script := tmp_path / "words.py").write_text(WORDS)
    for seed in ("1", "2"):
        subprocess.run([sys.executable, script], env={**os.environ, "PYTHONHASHSEED": seed}, check=True)
