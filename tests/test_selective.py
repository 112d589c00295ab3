"""A search that prunes may misjudge, but what it claims to have proved must be true."""

import pytest
import reference
from graphs import HintedGraph, bridged, random_graph
from test_two_player_properties import assert_claims_hold

import outplay


class Reckless(HintedGraph):
    """Opts in to everything, with hints that mean nothing."""

    hint_reductions = True
    hint_margin = 0.1

    def hint_priority(self, move):
        return move * 7 % 5 - 3

    def hint_gain(self, move):
        return move % 3 - 1

    def hint_threatened(self):
        return self.at % 5 == 3

    def hint_noisy_moves(self):
        return [move for move in self.moves() if move % 4 == 0]

    def hint_null_move(self):
        self.player = 1 - self.player
        return self.at % 4 != 1


@pytest.mark.parametrize(("through", "count"), [(lambda game: game, 120), (bridged, 12)])
def test_proofs_are_true_and_solve_does_not_prune(through, count):
    engine, proofs = outplay.Engine(1), 0
    for seed in range(count):
        game = through(random_graph(seed, Reckless, cycles=0.2 * (seed % 2)))
        truth = reference.minimax(game, game.player)
        for limit in ({"depth": 2}, {"depth": 5}, {"depth": 12}, {"nodes": 30}, {"nodes": 3000}):
            result = engine.search(game, **limit)
            assert_claims_hold(game, result, truth)
            proofs += result.outcome is not None
        assert engine.solve(game).value == truth[1]
    assert proofs > count


class Siege(outplay.Game):
    """The first move looks fine, but starts a run of threats that ends badly."""

    def __init__(self):
        self.player, self.step = 0, 0

    def moves(self):
        return [1, 10] if self.step == 0 else [self.step + 1]

    def play(self, move):
        self.player, self.step = 1 - self.player, move

    def payoff(self, player):
        return 0

    def evaluate(self, player):
        score = 5 if self.step < 4 else -5 if self.step < 10 else 1
        return -score if player else score

    def hint_threatened(self):
        return 0 < self.step < 4


@pytest.mark.parametrize("through", [lambda game: game, bridged], ids=["compiled", "bridged"])
def test_a_threatened_position_is_never_evaluated(through):
    result = outplay.search(through(Siege()), depth=1)
    assert (result.move, result.value) == (10, 1)


def test_an_error_behind_a_null_move_reaches_the_caller():
    class Fragile(Siege):
        def hint_null_move(self):
            self.player, self.step = 1 - self.player, self.step + 1000
            return True

        def moves(self):
            return [self.step + (1, 2)[self.step // 1000 * 2], self.step + 2, self.step + 3]

    with pytest.raises(IndexError):
        outplay.search(Fragile(), depth=8)


def test_opting_in_saves_nodes():
    plain = outplay.load("connect4")

    class Pruned(type(plain)):
        hint_reductions = True
        hint_margin = 0.02

    assert outplay.search(bridged(Pruned()), depth=7).nodes < outplay.search(plain, depth=7).nodes / 2


@pytest.mark.parametrize("margin", [-1, float("inf"), "wide"])
def test_a_margin_must_be_a_positive_number(margin):
    game = bridged(Siege())
    game.hint_margin = margin
    with pytest.raises(outplay.GameError, match="hint_margin"):
        outplay.search(game, depth=2)
