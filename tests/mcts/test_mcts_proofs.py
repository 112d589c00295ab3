"""What `mcts` claims to have proven, judged by plain searches of random games."""

import copy
import random

import pytest
import reference
from graphs import Graph, HintedGraph, bridged, random_graph

import outplay

OUTCOMES = {1: "win", 0: "draw", -1: "loss"}


def mcts(game, nodes, engine=outplay):
    return engine.search(game, algorithm="mcts", nodes=nodes, seed=nodes)


def assert_sound(game, result):
    side, value, _ = reference.minimax(game, game.player)
    end = reference.assert_legal(game, result)
    assert result.outcome in (None, OUTCOMES[side])
    assert (result.plies is not None) == (result.outcome in ("win", "loss"))
    if result.outcome is not None:
        assert reference.move_score(game, result.move)[0] == side
    if result.plies is not None:
        assert len(result.line) == result.plies
        assert not end.moves()
        assert result.value == end.payoff(game.player)
        assert result.value * side <= value * side
    if result.exact:
        assert result.value == value == reference.move_score(game, result.move)[1]


@pytest.mark.parametrize("cycles", [0, 0.3])
def test_a_duel_is_solved_and_no_claim_on_the_way_is_false(cycles):
    proofs_without_margin = 0
    for seed in range(80):
        game = random_graph(seed, cycles=cycles, size=8 + seed % 12)
        for nodes in (1, 3, 10, 30, 100_000):
            result = mcts(game, nodes)
            assert_sound(game, result)
            proofs_without_margin += result.outcome is not None and not result.exact
        assert result.exact and result.compiled
    assert proofs_without_margin > 20


def test_bounds_make_a_proof_exact_only_when_it_reaches_them():
    for seed in range(40):
        game = bridged(random_graph(seed, HintedGraph, size=14))
        for nodes in (5, 20, 1000):
            assert_sound(game, mcts(game, nodes))


def test_a_kept_tree_forgets_the_draws_that_rested_on_earlier_positions():
    # From 0, going 1, 0 is a repetition. From 1 it is not, and 0 is where player 1 loses.
    game = Graph([[1, 2], [0, 3], [], []], [0, 1, 0, 0], [[0, 0], [0, 0], [5, -5], [1, -1]])
    engine = outplay.Engine(table_mb=1)
    assert mcts(game, 100, engine).value == 5
    game.play(1)
    result = mcts(game, 100, engine)
    assert (result.move, result.value, result.exact) == (3, -1, True)


def test_proofs_stay_sound_as_a_tree_is_kept_through_a_game():
    engine = outplay.Engine(table_mb=1)
    for seed in range(60):
        game, dice = random_graph(seed, cycles=0.3, size=16), random.Random(seed)
        for _ in range(5):
            if game.moves():
                assert_sound(game, mcts(game, dice.choice([4, 40, 400]), engine))
                game.play(dice.choice(game.moves()))


@pytest.mark.parametrize(
    ("players", "zero_sum", "chance", "cycles"),
    [
        (1, True, 0, 0.2),
        (1, True, 0.3, 0),
        (2, True, 0.4, 0),
        (2, False, 0, 0),
        (3, False, 0, 0.2),
        (4, False, 0.3, 0),
    ],
)
def test_other_games_reach_the_exact_values(players, zero_sum, chance, cycles):
    for seed in range(30):
        game = random_graph(seed, Graph, players, zero_sum, chance, cycles, size=14)
        values, move = reference.maxn(game, line=None if chance else ())
        for nodes in (2, 12, 100_000):
            result = mcts(game, nodes)
            assert not result.exact or result.values == pytest.approx(values)
        assert result.exact
        if game.player == outplay.CHANCE:
            assert (result.line, result.player, result.root_moves) == ((), 0, ())
        elif not (players == 1 or (players == 2 and zero_sum)):
            assert (result.move, result.outcome) == (move, None)


def test_the_bridge_runs_the_very_same_simulations():
    for seed in range(12):
        game = random_graph(seed, players=2 + seed % 2, chance=seed % 3 * 0.2, cycles=0.2, size=26)
        compiled, in_python = mcts(game, 25), mcts(bridged(copy.deepcopy(game)), 25)
        assert compiled.compiled and not in_python.compiled
        assert (compiled.line, compiled.values) == (in_python.line, in_python.values)
        assert compiled.root_moves == in_python.root_moves


def test_a_rare_prize_is_found_and_an_impossible_one_is_not():
    chances = [[0] * 6 for _ in range(6)]
    chances[1][3:] = [1 - 1e-7, 1e-7, 0]
    payoffs = [[0], [0], [5], [0], [1e9], [1e300]]
    game = Graph(
        [[2, 1], [3, 4, 5], [], [], [], []], [0, outplay.CHANCE, 0, 0, 0, 0], payoffs, chances=chances
    )
    result = mcts(game, 50)
    assert (result.move, result.value, result.exact) == (1, pytest.approx(100), True)


def test_sixty_four_players():
    game = random_graph(3, players=64, zero_sum=False, size=20)
    values, move = reference.maxn(game, line=())
    result = mcts(game, 100_000)
    assert (result.move, list(result.values), result.exact) == (move, values, True)


def test_outside_a_duel_an_infinite_payoff_is_an_error():
    game = Graph([[1], [2], []], [0, 1, 2], [[0] * 3, [0] * 3, [float("inf"), 0, 0]])
    with pytest.raises(outplay.GameError, match="infinite payoff or estimate after the moves 1 2"):
        mcts(game, 1)


def test_the_textbook_tree_is_played_for_its_margin():
    game = bridged(outplay.load("tree", position="[[3,12,8],[2,4,6],[14,5,2]]"))
    result = mcts(game, 1000)
    assert (game.format_move(result.move), result.value, result.exact) == ("1", 3, True)
