"""A move is its value: wherever the order of `moves()` comes from, the moves named are the moves searched."""

import dataclasses
import enum
import random

import pytest
from by_replay import Turns, assert_right, assert_solved, mark, values

import outplay
from outplay.core.fingerprints import position_fingerprint

WORTH = [7, -3, 12, 5, -8]


class Token:
    def __init__(self, number):
        self.number = number


@dataclasses.dataclass(frozen=True)
class Card:
    number: int
    suit: str = "clubs"


Suit = enum.Enum("Suit", "A B C D E")
KINDS = {
    "ints": (lambda n: 8 * (4 - n) + 64 * n, lambda move: (move - 32) // 56),
    "tuples": (lambda n: (n, 2 - n), lambda move: move[0]),
    "strings": (lambda n: f"cell{n}", lambda move: int(move[-1])),
    "enums": (lambda n: Suit(n + 1), lambda move: move.value - 1),
    "cards": (Card, lambda move: move.number),
    "tokens": (Token, lambda move: move.number),
}


class Draft(Turns):
    """Each pick counts for less than the one before, so only one line is best."""

    kind = "tuples"

    def set_up(self):
        self.left = {KINDS[self.kind][0](n) for n in range(40 if self.kind == "tuples" else 5)}
        self.left -= {move for move in self.left if self.number(move) > 4}
        self.totals = [0] * self.players

    def number(self, move):
        return KINDS[self.kind][1](move)

    def options(self):
        return list(self.left)

    def apply(self, move):
        self.left.remove(move)
        self.totals[self.player] += WORTH[self.number(move)] * (9 - self.turn)

    def score(self):
        return self.totals[0] - self.totals[1]


class Shuffled(Draft):
    def set_up(self):
        super().set_up()
        self.left = sorted(self.left)

    def options(self):
        return random.sample(self.left, len(self.left))


class ShuffledLate(Shuffled):
    def options(self):
        return super().options() if self.turn == 3 and self.totals[0] > 130 else list(self.left)


class TriedOut(Draft):
    """Trying each move and taking it back leaves the set in another order. Its key does not show the set."""

    kind = "ints"

    def options(self):
        moves = list(self.left)
        for move in moves:
            self.left.remove(move)
        self.left.update(reversed(moves))
        return moves

    def hint_key(self):
        return tuple(sorted(self.left)), *self.totals


class FreshTokens(Draft):
    kind = "tokens"

    def set_up(self):
        self.left, self.totals = [0, 1, 2, 3, 4], [0, 0]

    def options(self):
        return {Token(number) for number in self.left}

    def apply(self, move):
        self.left.remove(move.number)
        self.totals[self.player] += WORTH[move.number] * (9 - self.turn)


class KeysAsASet(Draft):
    kind = "ints"

    def set_up(self):
        super().set_up()
        self.left = dict.fromkeys(self.left)

    def options(self):
        return set(self.left)

    def apply(self, move):
        del self.left[move]
        self.totals[self.player] += WORTH[self.number(move)] * (9 - self.turn)


GAMES = [type(f"Draft_{kind}", (Draft,), {"kind": kind}) for kind in KINDS]
GAMES += [Shuffled, ShuffledLate, TriedOut, FreshTokens, KeysAsASet]
each_game = pytest.mark.parametrize("make", GAMES, ids=lambda cls: cls.__name__)


@each_game
def test_solving_names_the_moves_that_it_searched(make):
    assert_solved(make)
    assert outplay.perft(make(), 4) == 120


@each_game
@pytest.mark.parametrize("algorithm", ["pvs", "alphabeta"])
def test_so_does_a_search(make, algorithm):
    game = make()
    assert_right(make, outplay.search(game, algorithm=algorithm, depth=4), game)


@each_game
def test_a_kept_tree_goes_on_naming_the_right_moves(make):
    game, engine, line = make(), outplay.Engine(4), []
    while game.moves():
        result = engine.search(game, algorithm="mcts", nodes=3000, seed=1)
        if result.exact or game.turn:
            assert result.root_moves[
                [mark(each.move) for each in result.root_moves].index(mark(result.move))
            ].visits
        line.append(mark(result.move))
        game.play(result.move)
        assert (values(make, line)[0] > 0) == (values(make)[0] > 0)


@pytest.mark.parametrize("make", [GAMES[5], Shuffled], ids=["tokens", "shuffled"])
def test_check_finds_no_fault_in_moves_from_a_set(make, short_checks):
    make = type("Written", (make,), {"format_move": lambda self, move: str(self.number(move))})
    assert outplay.check(make()).faults == ()


class OwnOrder(Turns):
    def set_up(self):
        self.taken = set()

    def options(self):
        return [move for move in (24, 0, 16, 8, 32) if move not in self.taken]

    def apply(self, move):
        self.taken.add(move)

    def score(self):
        return sum(move % 2 for move in self.taken)


def test_moves_that_do_not_come_from_a_set_keep_their_order():
    assert outplay.search(OwnOrder(), algorithm="minimax").line == (24, 0, 16, 8)


class ConstantSet(outplay.Game):
    def __init__(self):
        self.steps = set(range(40))
        self.steps -= set(range(40)) - {1, 9, 16, 26, 35}
        self.steps.update([66])
        self.total = self.turn = self.player = 0

    def moves(self):
        return [step for step in self.steps if self.turn < 3]

    def play(self, step):
        self.total = (self.total * 3 + step) % 101
        self.turn += 1
        self.player = 1 - self.player

    def payoff(self, player):
        return -self.total if player else self.total


def test_compiled_moves_from_a_constant_set():
    assert assert_solved(ConstantSet).compiled


class Popping(Turns):
    """The order in which 0, 8 and 16 came decides which is popped."""

    length = 5

    def set_up(self):
        self.bag, self.prize = set(), 0

    def options(self):
        return [move for move in (0, 8, 16) if move not in self.bag] if self.turn < 3 else [1]

    def apply(self, move):
        if self.turn < 3:
            self.bag.add(move)
        elif self.turn == 4:
            self.prize = self.take()

    def take(self):
        return self.bag.pop()

    def score(self):
        return self.prize


class Peeking(Popping):
    def take(self):
        return next(iter(self.bag - {3}))


class Frozen(Peeking):
    def apply(self, move):
        if self.turn < 3:
            self.bag = frozenset([*self.bag, move])
        elif self.turn == 4:
            self.prize = self.take()


@pytest.mark.parametrize("make", [Popping, Peeking, Frozen])
def test_rules_that_depend_on_a_sets_order_mean_what_they_do_on_the_real_game(make):
    assert assert_solved(make).value == 16


class Ring(outplay.Game):
    """Counters step round a ring for ever, unless one lands on another."""

    hint_compile = False

    def __init__(self):
        self.counters, self.player, self.caught = [{0, 8}, {24}], 0, False

    def moves(self):
        return (
            []
            if self.caught
            else [(at, (at + step) % 48) for at in self.counters[self.player] for step in (8, 40)]
        )

    def play(self, move):
        self.counters[self.player].remove(move[0])
        self.counters[self.player].add(move[1])
        self.caught = move[1] in self.counters[1 - self.player]
        self.player = 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1


class SortedRing(Ring):
    def moves(self):
        return sorted(super().moves())


def test_positions_with_sets_still_repeat():
    game, result = Ring(), outplay.solve(Ring())
    expected = outplay.solve(SortedRing())
    assert (result.exact, result.value, result.plies) == (True, expected.value, expected.plies)
    for move in result.line:
        assert move in game.moves()
        game.play(move)
    assert game.payoff(0) == result.value and game.caught


class Growing(Turns):
    def set_up(self):
        self.total = 0

    def options(self):
        return [Token(1), Token(2)]

    def apply(self, move):
        move.number *= 2
        self.total += move.number * (self.turn + 1)

    def score(self):
        return self.total


class Marching(Turns):
    """A move is a piece, which `play` changes."""

    def set_up(self):
        self.pieces = [Token(1), Token(20), Token(300)]

    def options(self):
        return self.pieces

    def apply(self, piece):
        piece.number += piece.number * (self.turn + 2) % 7

    def score(self):
        return sum(piece.number % 5 for piece in self.pieces)


class Removing(Marching):
    """A move holds a piece, which `play` looks up by identity."""

    length = 2

    def options(self):
        return [Order(piece, factor) for piece in self.pieces for factor in (1, 3)]

    def apply(self, order):
        self.pieces.remove(order.piece)
        self.pieces[0].number *= order.factor


class Order:
    def __init__(self, piece, factor):
        self.piece, self.factor = piece, factor

    def __repr__(self):
        return f"{self.piece.number}x{self.factor}"


class Consuming(Growing):
    def options(self):
        return [[1, 2], [3]]

    def apply(self, move):
        while move:
            self.total = self.total * 2 + move.pop()


@pytest.mark.parametrize("make", [Growing, Marching, Removing, Consuming])
def test_play_may_change_its_move_and_the_pieces_in_it(make):
    assert_solved(make)
    game = make()
    assert_right(make, outplay.search(game, depth=4), game)


@pytest.mark.parametrize("kind", ["ints", "tokens"])
def test_three_players_get_the_whole_line(kind):
    class Trio(Draft):
        players, zero_sum, length = 3, False, 5

        def payoff(self, player):
            return self.totals[player]

        def apply(self, move):
            self.left.remove(move)
            self.totals[self.player] += WORTH[self.number(move)]

    Trio.kind = kind
    assert len(assert_solved(Trio).line) == 5


@pytest.mark.parametrize("make", [GAMES[0], GAMES[5], Shuffled, Marching], ids=lambda cls: cls.__name__)
def test_other_ways_of_asking_name_the_same_moves(make):
    make = type("Written", (make,), {"format_move": lambda self, move: mark(move).replace(" ", "")})
    game, best = make(), outplay.solve(make())
    before = position_fingerprint(game)
    for each in outplay.search(game, algorithm="mcts", nodes=2000, seed=1).root_moves:
        assert each.move in game.moves()
    assert mark(outplay.search(game, level=9, algorithm="pvs").move) == mark(best.move)
    root = outplay.explain(game, algorithm="minimax", depth=4).to_json()["moves"]
    for move in game.moves():
        shown = next(each for each in root if each["move"] == game.format_move(move))
        assert shown["value"] == values(make, [mark(move)])[0]
    assert position_fingerprint(game) == before
