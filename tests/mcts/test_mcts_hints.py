"""The hints of `mcts`, and what happens when rules fail in the middle of a playout."""

import math
import traceback

import pytest
from sampled_games import Trap, Tug, Walk, in_python

import outplay


def mcts(game, nodes, engine=outplay):
    return engine.search(game, algorithm="mcts", nodes=nodes, seed=1)


class Market(outplay.Game):
    """Take turns to pick from 24 lots, named by tuples. One is worth far more than the rest."""

    hint_rave = True

    def __init__(self):
        self.lots = [(shelf, place) for shelf in range(4) for place in range(6)]
        self.lead = 0.0
        self.player = 0

    def moves(self):
        return list(self.lots) if len(self.lots) > 4 else []

    def play(self, lot):
        self.lots.remove(lot)
        self.lead += (1 - 2 * self.player) * (30 if lot == (2, 3) else lot[1])
        self.player = 1 - self.player

    def payoff(self, player):
        return -self.lead if player else self.lead


class Advised(Market):
    def __init__(self, shunned=(9, 9), favoured=(9, 9), slip=0.0):
        super().__init__()
        self.advice = [*map(float, shunned), *map(float, favoured), slip]

    def hint_prior(self, lot):
        if lot == (self.advice[0], self.advice[1]):
            return -math.inf
        return 500 * (lot == (self.advice[2], self.advice[3]))

    def hint_playout_move(self, luck):
        assert 0 <= luck < 2**63
        return self.lots[luck % len(self.lots) + (int(self.advice[4]) if luck % 1009 == 0 else 0)]


def test_rave_finds_the_prize_with_fewer_simulations():
    plain = in_python(Market())
    plain.hint_rave = False

    def finds(game):
        results = (outplay.search(game, algorithm="mcts", nodes=24, seed=seed) for seed in range(30))
        return sum(result.move == (2, 3) for result in results)

    assert finds(in_python(Market())) > finds(plain) + 8


@pytest.mark.parametrize("prepare", [lambda game: game, in_python])
def test_priors_steer_the_tree(prepare):
    game = prepare(Advised())
    result = outplay.search(game, nodes=300, seed=1)
    assert (result.algorithm, result.move, result.compiled) == ("mcts", (2, 3), game.hint_compile)
    assert mcts(prepare(Advised(favoured=(0, 1))), 10).move == (0, 1)
    seen = {seen.move: seen.visits for seen in mcts(prepare(Advised(shunned=(2, 3))), 300).root_moves}
    assert seen[2, 3] == 0 and sum(seen.values()) == 300


def test_a_move_that_is_left_out_still_counts_in_a_proof():
    game = Advised(shunned=(2, 3))
    game.lots = [(0, 0), (0, 1), (2, 3), (1, 0), (1, 1), (3, 1)]
    result = mcts(game, 1000)
    assert (result.move, result.value, result.outcome, result.exact) == ((2, 3), 29, "win", True)


def test_the_policy_plays_the_playouts():
    class Greedy(Tug):
        def hint_playout_move(self, luck):
            return 0 if self.player else 3

    result = mcts(in_python(Greedy()), 4)
    assert all(abs(seen.value - 33 - seen.move) == 0.5 for seen in result.root_moves)


def test_a_draw_by_rule_ends_playouts_and_lines_but_not_the_root():
    class Timed(Walk):
        draw_payoff = 0.5

        def hint_drawn(self):
            return self.steps >= 3

    game = in_python(Timed())
    assert {seen.value for seen in mcts(game, 3).root_moves} == {0.5}
    result = mcts(game, 1000)
    assert (result.outcome, result.exact, result.values, len(result.line)) == ("draw", True, (0.5, 0.5), 3)
    game.steps = 3
    assert len(mcts(game, 1000).line) == 1


def test_candidates_narrow_the_tree():
    class Narrow(Tug):
        def hint_candidates(self):
            return [3] if self.left > 1 else []

    game = in_python(Narrow(turns=6))
    result = mcts(game, 100)
    assert result.exact and result.line[:5] == (3,) * 5
    assert [seen.visits > 0 for seen in result.root_moves] == [False, False, True, False]


@pytest.mark.parametrize("prepare", [lambda game: game, in_python])
def test_an_exception_in_a_playout_is_the_games_own(prepare):
    with pytest.raises(ZeroDivisionError) as raised:
        mcts(prepare(Trap(divides=1.0)), 5000)
    assert traceback.extract_tb(raised.tb)[-1].name == "play"
    with pytest.raises(IndexError) as raised:
        mcts(prepare(Advised(slip=50.0)), 5000)
    assert traceback.extract_tb(raised.tb)[-1].name == "hint_playout_move"


def test_an_overflow_in_a_playout_widens_the_game():
    compiled, expected = mcts(Trap(divides=0.0), 1500), mcts(in_python(Trap(divides=0.0)), 1500)
    assert compiled.compiled and compiled.nodes == 1500
    assert compiled.root_moves == expected.root_moves


@pytest.mark.parametrize("limit", [-1, 2.5, "ten", True, 10**7])
def test_a_bad_playout_limit_is_named(limit):
    game = Walk()
    game.hint_playout_limit = limit
    with pytest.raises(outplay.GameError, match="hint_playout_limit must be"):
        mcts(game, 1)


def test_a_prior_that_is_no_number_is_named():
    class Vague(Tug):
        def hint_prior(self, move):
            return math.nan

    with pytest.raises(outplay.GameError, match="hint_prior gave NaN at the start"):
        mcts(in_python(Vague()), 1)


def test_moves_that_change_from_call_to_call_are_named(monkeypatch):
    # The list would be named instead, if there were time to notice it.
    monkeypatch.setattr("outplay.rules.shared_state.check_changes", lambda *arguments: None)
    calls = []

    class Fickle(Tug):
        def moves(self):
            calls.append(None)
            return super().moves()[: 4 - len(calls) % 7 // 5]

    with pytest.raises(outplay.GameError, match=r"moves\(\) is not the same each time"):
        mcts(in_python(Fickle()), 200)
