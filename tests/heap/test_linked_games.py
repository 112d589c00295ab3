"""Positions that grow, share their parts or point back at themselves, against plain Python."""

import copy
import random

import linked_games as games
import numpy as np
import pytest
from effort import some

import outplay
from outplay.compiler.emit.heap import journal
from outplay.core.fingerprints import Exact

pytestmark = pytest.mark.filterwarnings("error::outplay.BridgeWarning")


def after(game, *moves):
    game = copy.deepcopy(game)
    for move in moves:
        game.play(move)
    return game


def value(game, depth=99):
    """For player 0."""
    if not (moves := game.moves()):
        return game.payoff(0)
    if depth == 0:
        return game.evaluate(0)
    return (min if game.player else max)(value(after(game, move), depth - 1) for move in moves)


def perft(game, depth):
    return sum(perft(after(game, move), depth - 1) for move in game.moves()) if depth else 1


@pytest.mark.parametrize("cls", some(games.GAMES))
def test_solving_agrees_with_python_from_every_stage_of_a_game(cls):
    game, dice = after(cls(), 1), random.Random(0)
    while game.moves():
        before, result = Exact().of_position(game), outplay.solve(game)
        assert result.exact and result.values[0] == value(game) == after(game, *result.line).payoff(0)
        assert Exact().of_position(game) == before
        game.play(dice.choice(game.moves()))


@pytest.mark.parametrize("algorithm", ["pvs", "alphabeta", "expectiminimax", "maxn", "mcts"])
@pytest.mark.parametrize("threads", [1, 2])
def test_every_algorithm(algorithm, threads):
    game = after(games.Stones(), 2)
    limit = {"nodes": 20_000} if algorithm == "mcts" else {"depth": 9}
    result = outplay.search(game, algorithm=algorithm, threads=threads, **limit)
    if algorithm == "mcts":
        assert np.sign(value(after(game, result.move))) == np.sign(value(game))
    else:
        assert value(after(game, result.move)) == result.values[0] == value(game)


def test_solving_on_two_threads():
    assert outplay.solve(games.Groups(10), threads=2).value == outplay.solve(FlatSelective(10)).value


class Circling(games.Seats):
    """Counters go round a track, so positions repeat. Whoever brings three level has won."""

    def __init__(self):
        super().__init__(1)
        self.places = self.seats[0].hand = self.seats[1].hand = [0, 1, 3]

    def moves(self):
        return [] if len(set(self.places)) == 1 else [0, 1, 2]

    def play(self, counter):
        self.current.hand[counter] = (self.places[counter] + 1 + self.current.number) % 5
        self.current, self.player = self.current.rival, 1 - self.player

    def lead(self):
        return 2 * self.player - 1


class FlatCircling(Circling):
    def __init__(self):
        self.places, self.player = [0, 1, 3], 0

    def play(self, counter):
        self.places[counter] = (self.places[counter] + 1 + self.player) % 5
        self.player = 1 - self.player


def test_working_backwards_is_the_same_as_on_flat_state():
    linked, flat = outplay.solve(Circling()), outplay.solve(FlatCircling())
    assert linked.algorithm == "retrograde" and linked.exact
    assert (linked.value, linked.line) == (flat.value, flat.line)


def test_a_network_sees_a_game_whose_parts_point_back_at_it():
    game = Unrivalled()
    columns = len(outplay.encoding(game).moves)
    result = outplay.search(game, nodes=3000, model=lambda x: (np.ones((len(x), columns)), np.zeros(len(x))))
    assert result.compiled and np.sign(value(after(game, result.move))) == np.sign(value(game))


class Unrivalled(games.Logged):
    def __init__(self):
        super().__init__()
        self.seats = [games.Seat(self, 0), games.Seat(self, 1)]

    def note(self, cell):
        self.seats[self.player].take(cell)
        self.log.append(cell)


@pytest.mark.parametrize("cls", [games.Logged, games.Bookkeeping, games.LastMove])
def test_what_no_rule_reads_costs_no_nodes(cls):
    assert outplay.solve(cls(10)).nodes == outplay.solve(games.Row(10)).nodes


def test_of_a_log_whose_length_is_read_only_that_counts():
    class Offset(games.Row):
        def lead(self):
            return super().lead() + 8

    assert outplay.solve(games.Counted(8)).nodes == pytest.approx(outplay.solve(Offset(8)).nodes, rel=0.05)


def test_a_log_does_not_hide_that_a_game_goes_round_in_circles():
    class Shuttle(games.Logged):
        def moves(self):
            return [0, 1]

        def play(self, cell):
            self.cells[cell], self.player = 1 - self.cells[cell], 1 - self.player
            self.note(cell)

    result = outplay.solve(Shuttle())
    assert (result.exact, result.outcome) == (True, "draw")


class Selective(games.Groups):
    """Its hints are asked of a node after its child has been made."""

    hint_reductions = True

    def hint_threatened(self):
        return self.cells[1] != 0

    def hint_gain(self, cell):
        return len(self.group_at) - cell

    def hint_priority(self, cell):
        return cell % 3


class FlatSelective(games.Row):
    hint_reductions, hint_threatened, hint_priority = True, Selective.hint_threatened, Selective.hint_priority

    def hint_gain(self, cell):
        return len(self.cells) - self.cells.count(0) - cell

    def lead(self):
        total = run = 0
        for cell, owner in enumerate(self.cells):
            run = run + 1 if cell and owner == self.cells[cell - 1] else 1
            total += (3 - 2 * owner) * (3 * run * run - 3 * run + 1) if owner else 0
        return total


def test_a_selective_search_is_the_same_as_on_flat_state():
    linked, flat = (outplay.search(cls(9), nodes=4000) for cls in (Selective, FlatSelective))
    assert (linked.line, linked.value, linked.nodes) == (flat.line, flat.value, flat.nodes)


class FlatRerolled(games.Row):
    """One roll follows another, and may bring back the position before it."""

    def __init__(self):
        super().__init__(3)
        self.rolls = 0

    def moves(self):
        return [0, 1] if self.player == outplay.CHANCE else super().moves()

    def play(self, move):
        self.note(move)
        if self.player != outplay.CHANCE:
            self.cells[move], self.player, self.rolls = 1 + self.cells.count(0) % 2, outplay.CHANCE, 0
        elif move:
            self.rolls, self.player = 0, self.cells.count(0) % 2
        else:
            self.rolls = 1 - self.rolls

    def lead(self):
        return super().lead() + self.rolls


class Rerolled(FlatRerolled):
    note = games.Logged.note

    def __init__(self):
        super().__init__()
        self.log = []


def test_chance_that_comes_round_again_is_the_same_as_on_flat_state():
    linked, flat = (outplay.search(cls(), depth=4) for cls in (Rerolled, FlatRerolled))
    assert (linked.move, linked.value, linked.nodes) == (flat.move, flat.value, flat.nodes)


def test_a_long_chain_needs_no_recursion():
    game = games.Chain(4, earlier=2000)
    assert outplay.solve(game).values[0] == value(games.Chain(4, earlier=4))


def test_a_fault_deep_in_a_search_is_replayed_in_python():
    class Brittle(games.Stones):
        def note(self, cell):
            super().note(cell)
            if len(self.stones) == 6 and [self.stones[n].cell for n in self.stones] == [5, 3, 1, 0, 2, 4]:
                self.stones[6].cell = 0

    with pytest.raises(KeyError, match="6") as caught:
        outplay.perft(Brittle(8), 7)
    assert caught.traceback[-1].name == "note"


class Wasteful(games.Logged):
    """A line of it makes several times as much as the arena holds, of which the position keeps little."""

    def moves(self):
        return [0, 1] if len(self.log) < 300 else []

    def play(self, move):
        self.log = self.log + [sum([move] * (40_000 + len(self.log)))]  # noqa: RUF005
        self.player = 1 - self.player

    def lead(self):
        return 1 if self.log[0] else -1


def test_what_a_line_has_finished_with_is_reclaimed():
    assert outplay.search(Wasteful(), algorithm="mcts", nodes=8).move == 1


def test_too_many_changes_in_one_call_go_to_the_bridge():
    class Restless(games.Logged):
        def note(self, cell):
            self.log.append(0)
            for step in range(4_500_000):
                self.log[0] = step

    with pytest.warns(outplay.BridgeWarning, match=journal.FULL):
        assert outplay.perft(Restless(2), 2) == 2


def test_an_attribute_that_no_rule_reads_may_be_the_board():
    game = games.Logged()
    game.shown = game.cells
    outplay.explain(game, depth=3)
    outplay.search(game, depth=3, algorithm="mcts", nodes=100)
    assert game.cells == [0] * 6


def test_a_move_may_be_a_part_of_the_position():
    class Piles(games.Row):
        def __init__(self):
            self.piles, self.player, self.cells = [[1, 2], [3], [4, 5, 6]], 0, [0]

        def moves(self):
            return [(pile,) for pile in self.piles if pile]

        def play(self, move):
            self.cells[0] += move[0].pop() * (1 - 2 * self.player)
            self.player = 1 - self.player

        def lead(self):
            return self.cells[0]

    assert outplay.perft(Piles(), 6) == 60


@pytest.mark.parametrize(
    ("cls", "named"),
    [(games.Remembering, "`log`"), (games.Undoing, "`undo`"), (games.Stones, "`stones` and `last`")],
)
def test_check_says_when_history_costs_transpositions(cls, named, short_checks):
    (advice,) = outplay.check(cls()).advice
    assert named in advice and "hint_key" in advice


@pytest.mark.parametrize("cls", [games.Row, games.Logged, games.Counted, games.Groups])
def test_check_is_silent_when_it_does_not(cls, short_checks):
    report = outplay.check(cls())
    assert report.ok and "hint_key" not in "".join(report.advice)
