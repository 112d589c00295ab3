"""Two positions share a table entry only if the rules cannot tell them apart."""

import collections
import pickle
import sys
import types

import numpy as np
import pytest
from by_replay import Turns, assert_solved

import outplay
from outplay.core.fingerprints import position_fingerprint


class Hidden(Turns):
    """The first move leaves one of two states, and only the second is worth anything at the end."""

    def set_up(self):
        self.state = None

    def apply(self, move):
        if self.turn == 0:
            self.state = self.states(move)

    def score(self):
        return int(self.is_second(self.state))


def queue(cls):
    return lambda second: cls(dict.fromkeys("bac" if second else "abc", 1))


def first_by_a_loop(state):
    for key in state:
        return key


def last_by_a_loop(state):
    for key in state:
        if key != "c":
            last = key
    return last


def namesake(worth):
    return type("Piece", (), {"worth": worth})


class Hand(list):
    pass


def labelled(obj, label):
    obj.label = label
    return obj


PIECES = [namesake(False), namesake(True)]
STATES = {
    "first key": (queue(dict), lambda state: next(iter(state)) == "b"),
    "middle key": (queue(dict), lambda state: list(state)[1] == "a"),
    "one order": (queue(dict), lambda state: tuple(state.keys()) == ("b", "a", "c")),
    "returning loop": (queue(dict), lambda state: first_by_a_loop(state) == "b"),
    "assigning loop": (queue(dict), lambda state: last_by_a_loop(state) == "a"),
    "numbered": (queue(dict), lambda state: sum(n * (key == "a") for n, key in enumerate(state))),
    "joined": (queue(dict), lambda state: "".join(state).count("ba")),
    "pickled": (queue(dict), lambda state: next(iter(pickle.loads(pickle.dumps(state)))) == "b"),
    "shown set": (lambda second: set([0, 8][:: -1 if second else 1]), lambda state: str(state) == "{8, 0}"),
    "tie": (queue(dict), lambda state: max(state, key=state.get) == "b"),
    "text": (queue(dict), lambda state: str(state)[2] == "b"),
    "unpacked": (queue(dict), lambda state: [*{**state}][0] == "b"),  # noqa: RUF015
    "copied": (queue(dict), lambda state: state.copy().popitem() and next(iter(state.copy())) == "b"),
    "exact class": (queue(dict), lambda state: type(state) is dict and next(iter(state)) == "b"),
    "counter": (queue(collections.Counter), lambda state: state.most_common(1)[0][0] == "b"),
    "one list": (lambda second: [[0]] * 2 if second else [[0], [0]], lambda state: state[0] is state[1]),
    "attribute order": (
        lambda second: Config(*"ab"[:: -1 if second else 1]),
        lambda state: [*vars(state)][-1] == "a",
    ),
    "memory order": (
        lambda second: np.zeros((2, 2), order="CF"[second]),
        lambda state: state.ravel().base is None,
    ),
    "namesakes": (lambda second: PIECES[second](), lambda state: state.worth),
    "list attribute": (lambda second: labelled(Hand(), second), lambda state: state.label),
    "function attribute": (lambda second: labelled(lambda: 0, second), lambda state: state.label),
    "closure": (lambda second: lambda: second, lambda state: state()),
    "factory": (lambda second: collections.defaultdict((list, int)[second]), lambda state: state[0] == 0),
}


@pytest.mark.parametrize(("states", "is_second"), STATES.values(), ids=STATES)
def test_positions_that_the_rules_can_tell_apart(states, is_second):
    make = type("Told", (Hidden,), {"states": staticmethod(states), "is_second": staticmethod(is_second)})
    assert assert_solved(make).value == 1


class Remembered(Turns):
    def score(self):
        return int(self.format_position().replace(" ", ""), 2)


class Swallowing(Remembered):
    def score(self):
        try:
            return super().score()
        except BaseException:
            return 0


class Tabled(Turns):
    """A move that no short trial makes replaces or changes a large table."""

    def set_up(self):
        self.table = [[0] * 40 for _ in range(40)]

    def options(self):
        return range(30) if self.turn == 0 else [0]

    def apply(self, move):
        if move == 29:
            self.table = [[1]]

    def score(self):
        return self.table[0][0]


class ThroughARow(Tabled):
    def apply(self, move):
        if move == 29:
            self.row = self.table[0]
        elif self.turn == 2 and hasattr(self, "row"):
            self.row[0] = 1


@pytest.mark.parametrize(
    ("make", "value"), [(Remembered, 10), (Swallowing, 10), (Tabled, 1), (ThroughARow, 1)]
)
def test_the_history_and_large_tables_count_where_they_matter(make, value):
    assert assert_solved(make).value == value


class ListBoard(Turns):
    length = 6

    def set_up(self):
        self.board = [None] * 7

    def owner(self, cell):
        return self.board[cell]

    def options(self):
        return [cell for cell in range(7) if self.owner(cell) is None]

    def apply(self, cell):
        self.board[cell] = self.player

    def score(self):
        return sum(cell * cell % 5 for cell in range(7) if self.owner(cell) == 0)


class DictBoard(ListBoard):
    def set_up(self):
        self.board, self.settings = {}, {"first": 0, "second": 1}

    def owner(self, cell):
        return self.board.get(cell, next(iter(self.settings)) == "second" or None)


class SummedBoard(DictBoard):
    def score(self):
        return sum(cell * cell % 5 for cell, owner in self.board.items() if owner == 0)


class LoopedBoard(DictBoard):
    def score(self):
        total = 0
        for cell in self.board:
            worth = cell * cell % 5
            if self.board[cell] == 0:
                total += worth
        return total


class SubtractedBoard(DictBoard):
    def options(self):
        return sorted(set(range(7)) - self.board.keys())


class RebuiltBoard(DictBoard):
    def apply(self, cell):
        self.board = {**self.board, cell: self.player}


class SetBoard(ListBoard):
    def set_up(self):
        self.board = [set(), set()]

    def owner(self, cell):
        return next((player for player in (0, 1) if 8 * cell in self.board[player]), None)

    def apply(self, cell):
        self.board[self.player] = self.board[self.player] | {8 * cell}


@pytest.mark.parametrize(
    "make", [DictBoard, SummedBoard, LoopedBoard, SubtractedBoard, RebuiltBoard, SetBoard]
)
def test_an_order_that_nothing_depends_on_hides_no_transposition(make):
    result, expected = outplay.solve(make()), outplay.solve(ListBoard())
    assert (result.value, result.nodes) == (expected.value, expected.nodes)


class Shuttle(outplay.Game):
    """Each move takes a piece out of the dict and puts it back at the end."""

    hint_compile = False

    def __init__(self):
        self.board, self.player = {0: 1, 5: 0}, 0

    def moves(self):
        moves = []
        for cell, owner in self.board.items():
            if owner == self.player:
                moves.append((cell, cell ^ 1))
        return moves

    def play(self, move):
        self.board[move[1]] = self.board.pop(move[0])
        self.player = 1 - self.player

    def payoff(self, player):
        return 0


def test_a_position_repeats_whatever_the_order_of_its_dict():
    game, start = Shuttle(), position_fingerprint(Shuttle())
    line = outplay.search(game, algorithm="minimax").line
    for move in line:
        game.play(move)
    assert (len(line), list(game.board), position_fingerprint(game)) == (4, [5, 0], start)


ONE, ZERO, PRIZE = 1, 0, 0
settings = types.ModuleType("settings")
settings.prize = 0


class Config:
    def __init__(self, *names):
        self.prize = 0
        vars(self).update(dict.fromkeys(names))

    def scaled(self):
        return self.prize + PRIZE


CONFIG = Config()
RULES = {"plain": lambda: PRIZE}


def helper(positional=0, *, prize=0):
    return positional + prize + helper.prize


def enclosed(prize=0):
    return lambda: prize


helper.prize, ENCLOSED, THIS = 0, enclosed(), sys.modules[__name__]
CHANGES = {
    "global": (lambda game: PRIZE * ONE + ZERO, THIS, "PRIZE", 1),
    "module": (lambda game: settings.prize, settings, "prize", 1),
    "module by name": (lambda game: getattr(settings, "prize"), settings, "prize", 1),  # noqa: B009
    "instance": (lambda game: CONFIG.prize, CONFIG, "prize", 1),
    "through a method": (lambda game: CONFIG.scaled(), THIS, "PRIZE", 1),
    "through a table": (lambda game: RULES["plain"](), THIS, "PRIZE", 1),
    "through the position": (lambda game: game.config.scaled(), THIS, "PRIZE", 1),
    "default": (lambda game: helper(), helper, "__defaults__", (1,)),
    "keyword default": (lambda game: helper(), helper, "__kwdefaults__", {"prize": 1}),
    "function attribute": (lambda game: helper(), helper, "prize", 1),
    "cell": (lambda game: ENCLOSED(), ENCLOSED.__closure__[0], "cell_contents", 1),
    "code": (lambda game: helper(), helper, "__code__", (lambda positional=0, *, prize=0: 1).__code__),
}


@pytest.mark.parametrize(("score", "holder", "name", "value"), CHANGES.values(), ids=CHANGES)
def test_an_engine_sees_each_change_of_the_rules(score, holder, name, value, monkeypatch):
    game, engine = type("Changing", (Turns,), {"score": score})(), outplay.Engine(1)
    game.config = Config() if "config" in score.__code__.co_names else None
    first, again = engine.solve(game), engine.solve(game)
    assert (first.value, again.value) == (0, 0) and again.nodes < first.nodes
    monkeypatch.setattr(holder, name, value)
    assert engine.solve(game).value == 1
