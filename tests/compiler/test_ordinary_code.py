"""Whole games written as people write them compile, and agree with plain Python."""

import copy
import enum
import inspect
import logging
import random
import re
import warnings
import zlib
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

import numpy as np
import pytest

import outplay
from outplay.compiler.program import Program
from outplay.core.copying import duplicate
from outplay.games.tictactoe import TicTacToe
from outplay.rules import catalogue

pytestmark = pytest.mark.filterwarnings("error::outplay.BridgeWarning")
log = logging.getLogger("rules")


def value_of(game):
    values = []
    for index in range(len(list(game.moves()))):
        child = duplicate(game)
        child.play(list(child.moves())[index])
        values.append(value_of(child))
    return (min if game.player else max)(values) if values else game.payoff(0)


class Pile(outplay.Game):
    def __init__(self, left=7):
        self.left, self.player = left, 0

    def moves(self):
        return [taken for taken in (1, 2) if taken <= self.left]

    def play(self, taken):
        self.left -= taken
        self.player = 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1


@dataclass
class Take:
    size: int


class ObjectMoves(Pile):
    def moves(self):
        return [Take(taken) for taken in super().moves()]

    def play(self, move):
        super().play(move.size)


class Draft(outplay.Game):
    """Each pick also gives away whichever card the set yields first, so its order decides the result."""

    def __init__(self):
        self.cards, self.lead, self.player = {8, 16, 3, 24, 11, 40, 19, 5}, 0, 0

    def moves(self):
        return list(self.cards) if len(self.cards) > 1 else []

    def play(self, card):
        self.cards.remove(card)
        given = next(iter(self.cards))
        self.cards -= {given}
        if card > 20:
            self.cards.add(card % 7)
        self.lead += (card - given) * (1 - 2 * self.player)
        self.player = 1 - self.player

    def payoff(self, player):
        return -self.lead if player else self.lead


class DrawThenPlay(outplay.Game):
    def __init__(self):
        self.deck, self.hand, self.lead, self.player = [1, 2, 3], [], 0, 0

    def moves(self):
        return [("play", card) for card in self.hand] or [("draw", card) for card in self.deck]

    def play(self, move):
        if move[0] == "draw":
            self.deck.remove(move[1])
            self.hand.append(move)
        else:
            self.lead += self.hand.pop()[1] * (1 - 2 * self.player)
            self.player = 1 - self.player

    def payoff(self, player):
        return -self.lead if player else self.lead


class Careful(Pile):
    def play(self, taken):
        if taken > self.left:
            self.left = len(re.findall("x", "x" * taken))
        super().play(taken)


class Numbered(Pile):
    def payoff(self, player):
        return super().payoff(player) * str(self.player * 7007 + 1234).count("2")


STEPS = {}


class Spot(NamedTuple):
    left: int

    def __deepcopy__(self, memo):
        return self


class Prepared(Pile):
    """Its module has a table that is filled in on first use, which is before any search."""

    def __init__(self):
        super().__init__()
        self.spots = [Spot(self.left)]
        self.moves()

    def moves(self):
        if "all" not in STEPS:
            STEPS["all"] = (1, 3)
        return [taken for taken in STEPS["all"] if taken <= copy.deepcopy(self.spots)[0].left]

    def play(self, taken):
        super().play(taken)
        self.spots[0] = Spot(self.left)


class Phases(Pile):
    def __init__(self):
        super().__init__(9)
        self.takers = {1: self.take_one, 2: self.take_two}
        self.phase = self.opening
        self.cells, self.counts = bytearray(3), defaultdict(lambda: 1)

    def take_one(self):
        self.left -= 1

    def take_two(self):
        self.left -= 2
        self.phase = self.ending

    def opening(self):
        return super().moves()

    def ending(self):
        return super().moves()[: self.counts[self.player] + self.cells[1] // 200]

    def moves(self):
        return self.phase()

    def play(self, taken):
        self.takers[taken]()
        self.cells[taken] = min(self.cells[taken] + 70, 255)
        self.counts[self.player] += taken == 2
        self.player = 1 - self.player


@pytest.mark.parametrize("kind", [Phases, Prepared, Numbered, ObjectMoves, Draft, DrawThenPlay, Careful])
def test_compiles_and_its_line_reaches_pythons_value(kind):
    result, end = outplay.solve(kind()), kind()
    assert (result.compiled, result.value) == (True, value_of(kind()))
    for move in result.line:
        end.play(move)
    assert end.payoff(0) == result.value


class RarelyOdd(Pile):
    def __init__(self):
        super().__init__(40)
        self.twos = 0

    def play(self, taken):
        super().play(taken)
        self.twos += taken == 2
        if (self.twos, self.left) == (11, 18):
            self.left = len(zlib.decompress(zlib.compress(bytes(self.twos - 10))))


def test_python_takes_over_at_a_cold_line_that_a_search_reaches():
    assert outplay.search(RarelyOdd(), depth=2).compiled
    with pytest.warns(outplay.BridgeWarning, match="zlib|bytes|compress"):
        assert outplay.perft(RarelyOdd(), 12) == 2**12 - 1


class Chatty(Pile):
    def play(self, taken):
        print("taking", taken)
        log.warning("%d are left", self.left)
        super().play(taken)


def test_a_compiled_search_does_not_print_at_each_node(capsys):
    assert outplay.solve(Chatty()).compiled
    outplay.perft(Chatty(30), 2)
    capsys.readouterr()
    assert outplay.perft(Chatty(30), 12) == 2**12
    assert capsys.readouterr().out.count("taking") < 100


class TwiceBlocked(TicTacToe):
    def moves(self):
        if self.player == 0:
            re.purge()
        return super().moves()

    def payoff(self, player):
        return complex(super().payoff(player)).real


def test_check_lists_every_blocker():
    first = inspect.getsourcelines(TwiceBlocked)[1]
    report = outplay.check(TwiceBlocked())
    said = " ".join((report.reason, *report.blockers))
    assert f"line {first + 3} " in said and f"line {first + 7} " in said


def test_a_refusal_is_kept_for_the_next_process(monkeypatch):
    def reason():
        catalogue._dossier(TwiceBlocked).refusals.clear()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return outplay.check(TwiceBlocked()).reason

    expected = reason()
    monkeypatch.setattr(Program, "translate", lambda *_: pytest.fail("it was translated again"))
    assert reason() == expected


class Divided(Pile):
    def play(self, taken):
        super().play(taken)
        self.shares = {float("nan"): 1}.get(float("nan"))


def test_a_refusal_by_verification_is_kept_too(monkeypatch):
    with pytest.warns(outplay.BridgeWarning, match="NaN"):
        outplay.solve(Divided())
    catalogue._dossier(Divided).refusals.clear()
    monkeypatch.setattr(Program, "translate", lambda *_: pytest.fail("it was translated again"))
    assert not outplay.solve(Divided()).compiled


class Framed(Pile):
    def __init__(self, cells):
        super().__init__(6)
        self.cells, self.past = cells, []

    def play(self, taken):
        self.past.append(self.cells.copy())
        self.cells[self.left % 2, taken] = (1, "X")[self.cells.dtype != np.float32]
        super().play(taken)

    def payoff(self, player):
        return super().payoff(player) * int((self.cells == self.past[0]).sum())


@pytest.mark.parametrize("dtype", ["U1", "U8", object, np.float32])
def test_a_position_can_hold_arrays_of_any_plain_kind(dtype):
    game = Framed(np.zeros((2, 3), dtype))
    for _ in range(2):
        result = outplay.solve(game)
        assert result.compiled and result.values[0] == value_of(copy.deepcopy(game))
        game.play(1)


class Weighted(Pile):
    def __init__(self, weights):
        super().__init__(4)
        self.weights = weights

    def payoff(self, player):
        return super().payoff(player) * max(self.weights)


class Dealt(Weighted):
    def __init__(self, seed):
        super().__init__(random.Random(seed).sample(range(1, 100), 4))


SUITS = "SHDC"
Suit = enum.Enum("Suit", "SPADES HEARTS DIAMONDS CLUBS")


class DealtCards(Pile):
    def __init__(self, seed):
        super().__init__(4)
        luck = random.Random(seed)
        self.hand = luck.sample([rank + suit for rank in "789TJQKA" for suit in SUITS], 3)
        self.trumps = [(luck.randrange(9), luck.choice(list(Suit)))]

    def payoff(self, player):
        return super().payoff(player) * (ord(min(self.hand)[0]) + self.trumps[0][1].value)


def scored(factor):
    def payoff(state, player):
        return factor if player != state[1] else -factor

    return outplay.from_functions(
        (4, 0),
        player=lambda state: state[1],
        moves=lambda state: [n for n in (1, 2) if n <= state[0]],
        play=lambda state, n: (state[0] - n, 1 - state[1]),
        payoff=payoff,
    )


@pytest.mark.parametrize(
    ("make", "compilations"),
    [
        (Dealt, 1),
        (DealtCards, 1),
        (lambda n: Weighted([n / 2, 1.5]), 1),
        (lambda n: Weighted([n, 1]), 2),
        (lambda n: scored(3), 1),
    ],
    ids=["deals", "cards", "floats", "integers", "lambdas"],
)
def test_new_data_is_not_compiled_again(make, compilations, monkeypatch):
    for number in range(1, 7):
        if number > compilations:
            monkeypatch.setattr(Program, "translate", lambda *_: pytest.fail("it was translated again"))
        assert outplay.solve(make(number)).value == value_of(copy.copy(make(number)))


def test_a_function_that_holds_other_values_is_another_rule():
    assert [outplay.solve(scored(factor)).value for factor in (3, 5, 3)] == [3, 5, 3]


class Square:
    def __init__(self):
        self.neighbours, self.marks = set(), 0


class Linked(Pile):
    hint_compile = False

    def __init__(self):
        super().__init__()
        self.squares = [Square() for _ in range(64)]
        for n, square in enumerate(self.squares):
            square.neighbours = {self.squares[(n + step) % 64] for step in (1, -1, 8, -8)}

    def play(self, taken):
        super().play(taken)
        self.squares[self.left].marks += 1


def test_squares_that_hold_their_neighbours_are_told_apart_quickly():
    first, second = Linked(), Linked()
    second.squares[9].marks = 1
    assert first.hint_key() == Linked().hint_key() != second.hint_key()
    assert outplay.solve(first).value == value_of(Pile())


class Token:
    pass


class Optional(Pile):
    def __init__(self):
        super().__init__()
        self.token = Token()

    def play(self, taken):
        super().play(taken)
        self.token.last = taken

    def payoff(self, player):
        return super().payoff(player) * getattr(self.token, "stake", 1)


def test_an_attribute_that_only_a_later_position_has_is_seen():
    doubled = Optional()
    doubled.token.stake = 2
    assert outplay.solve(Optional()).value * 2 == outplay.solve(doubled).value != 0


class Handed(Weighted):
    pass


def test_data_that_differs_between_processes_is_not_compiled_again(monkeypatch):
    for number in range(1, 5):
        catalogue._dossier(Handed).__init__()
        if number > 2:
            monkeypatch.setattr(Program, "translate", lambda *_: pytest.fail("it was translated again"))
        assert outplay.solve(Handed([number, 1])).value == value_of(Handed([number, 1]))


class Priced(Pile):
    def __init__(self):
        super().__init__()
        self.price = Decimal(1)

    def play(self, taken):
        super().play(taken)
        self.price += 1


def test_a_value_that_cannot_be_kept_is_blamed_where_it_is_used():
    line = inspect.getsourcelines(Priced)[1] + 7
    assert re.search(f"line {line} .*price.*Decimal", outplay.check(Priced()).reason)


class Chained(Pile):
    past = ()

    def play(self, taken):
        super().play(taken)
        self.past = (taken, self.past)


def test_tuples_that_nest_without_end_are_refused_at_their_line():
    line = inspect.getsourcelines(Chained)[1] + 5
    assert re.search(f"line {line} .*larger tuples", outplay.check(Chained()).reason)


class Shuffleboard(outplay.Game):
    """Chance can put a peg back, so positions repeat, and each is packed with its set's table."""

    players = 1

    def __init__(self):
        self.pegs, self.player = {8, 16, 3}, 0

    def moves(self):
        if self.player == outplay.CHANCE:
            return [0, 8, 24]
        return list(self.pegs)[:2] if len(self.pegs) > 1 else []

    def play(self, peg):
        if self.player == 0:
            self.pegs.remove(peg)
        elif peg:
            self.pegs.add(peg)
        self.player = 0 if self.player else outplay.CHANCE

    def payoff(self, player):
        return next(iter(self.pegs))


def test_a_sets_order_survives_being_packed():
    bridged = Shuffleboard()
    bridged.hint_compile = False
    result = outplay.solve(Shuffleboard())
    assert (result.compiled, result.algorithm) == (True, "retrograde")
    assert result.value == pytest.approx(outplay.solve(bridged).value)
