"""Every two-player algorithm against plain minimax, on seeded random games."""

import pytest
import reference
from effort import seeds
from graphs import Graph, HintedGraph, bridged, random_graph

import outplay

OUTCOMES = {1: "win", 0: "draw", -1: "loss"}
KINDS = {
    "compiled": lambda seed, **more: random_graph(seed, Graph, **more),
    "hinted": lambda seed, **more: random_graph(seed, HintedGraph, **more),
    "bridged": lambda seed, **more: bridged(random_graph(seed, (Graph, HintedGraph)[seed % 2], **more)),
}
each_kind = pytest.mark.parametrize("kind", KINDS)
each_table = pytest.mark.parametrize("table_mb", [0, 1])


def games(kind, count=150, **more):
    return (KINDS[kind](seed, **more) for seed in seeds(count // 5 if kind == "bridged" else count))


def assert_claims_hold(game, result, truth):
    side, value, _ = truth
    reference.assert_legal(game, result)
    if result.outcome is not None:
        assert result.outcome == OUTCOMES[side]
    if result.outcome == "win":
        assert reference.move_score(game, result.move)[0] == 1
    if result.exact:
        assert result.value == value
        assert reference.move_score(game, result.move)[:2] == (side, value)
    assert (result.plies is not None) == (result.outcome in ("win", "loss"))


@each_kind
@pytest.mark.parametrize("algorithm", ["minimax", "negamax", "alphabeta"])
def test_textbook_forms_give_the_first_best_move(kind, algorithm):
    for game in games(kind, 90):
        for depth in (1, 3, 40):
            result = outplay.search(game, algorithm=algorithm, depth=depth)
            scores = [reference.move_score(game, move, depth)[:2] for move in game.moves()]
            assert result.value == max(scores)[1]
            assert result.move == game.moves()[scores.index(max(scores))]
            assert result.compiled == (kind != "bridged")
            assert_claims_hold(game, result, reference.minimax(game, game.player))


@each_kind
@each_table
def test_pvs_equals_minimax_at_every_depth_with_a_warm_table(kind, table_mb):
    engine = outplay.Engine(table_mb)
    for game in games(kind):
        truth = reference.minimax(game, game.player)
        for depth in (4, 2, 40, 1, 5, 3):
            result = engine.search(game, depth=depth)
            expected = reference.minimax(game, game.player, depth)
            assert result.value == expected[1]
            assert reference.move_score(game, result.move, depth) == expected
            assert result.plies == (abs(expected[2]) if expected[0] else None)
            assert result.exact or depth < 40
            assert_claims_hold(game, result, truth)


@each_kind
@each_table
def test_solve_finds_the_value_and_the_quickest_line(kind, table_mb):
    engine = outplay.Engine(table_mb)
    for game in games(kind):
        while game.moves():  # the table stays warm down the line
            result = engine.solve(game)
            side, value, plies = truth = reference.minimax(game, game.player)
            assert (result.exact, result.outcome) == (True, OUTCOMES[side])
            assert result.plies == (abs(plies) if side else None)
            assert_claims_hold(game, result, truth)
            end = reference.assert_legal(game, result)
            assert not end.moves()
            assert result.values == (end.payoff(0), end.payoff(1))
            assert result.values[game.player] == value
            game.play(game.moves()[-1])


@each_kind
@pytest.mark.parametrize("algorithm", ["pvs", "alphabeta"])
def test_a_search_stopped_at_any_node_claims_nothing_false_and_leaves_the_table_sound(kind, algorithm):
    engine = outplay.Engine(0.001)
    for game in games(kind, 30):
        truth = reference.minimax(game, game.player)
        for nodes in range(1, 70):
            result = engine.search(game, nodes=nodes, algorithm=algorithm)
            assert result.nodes <= nodes
            assert_claims_hold(game, result, truth)
        final = engine.search(game, nodes=10**7, algorithm=algorithm)
        assert final.exact
        assert_claims_hold(game, final, truth)


@each_kind
@each_table
def test_cycles_never_give_a_false_proof(kind, table_mb):
    engine = outplay.Engine(table_mb)
    for game in games(kind, cycles=0.45, size=13):
        for _ in range(3):
            truth = reference.minimax(game, game.player)
            for limits in ({"depth": 4}, {"nodes": 40}, {"nodes": 10**6}, {"algorithm": "alphabeta"}):
                assert_claims_hold(game, engine.search(game, **limits), truth)
            solved = outplay.solve(game)
            assert solved.exact
            assert_claims_hold(game, solved, truth)
            game.play(game.moves()[0])
            if not game.moves():
                break


@each_kind
def test_working_backwards_over_a_graph_with_cycles(kind, monkeypatch):
    monkeypatch.setattr("outplay.algorithms.solving.SHORT_PROOF_NODES", 0)
    algorithms = set()
    for game in games(kind, cycles=0.45, size=13):
        solved, truth = outplay.solve(game), reference.minimax(game, game.player)
        algorithms.add(solved.algorithm)
        assert (solved.exact, solved.plies) == (True, abs(truth[2]) if truth[0] else None)
        assert_claims_hold(game, solved, truth)
    assert algorithms == {"solver", "retrograde"}


def test_the_same_limits_repeat_exactly():
    game = outplay.load("connect4", "44")
    first = outplay.search(game, nodes=60_000)
    outplay.search(outplay.load("connect4", "1"), time=0.05)
    engine = outplay.Engine()
    engine.search(game, depth=9)
    engine.clear()
    for again in (outplay.search(game, nodes=60_000), engine.search(game, nodes=60_000)):
        assert (again.line, again.value, again.depth, again.nodes) == (
            first.line,
            first.value,
            first.depth,
            60_000,
        )


def test_a_kept_table_saves_work():
    engine, game = outplay.Engine(8), outplay.load("connect4", "2531276566711153")
    assert engine.solve(game).nodes > 3 * engine.solve(game).nodes
    assert engine.search(game, depth=10).nodes > engine.search(game, depth=10).nodes


class Wide(outplay.Game):
    """Of 300 moves, one far down the list looks best, and the only one that wins is ranked first."""

    hint_compile = False

    def __init__(self):
        self.line, self.player = [], 0

    def moves(self):
        return [range(300), [0], []][len(self.line)]

    def play(self, move):
        self.line.append(move)
        self.player = 1 - self.player

    def payoff(self, player):
        return 1 if (self.line[0] == 5) == (player == 0) else -1

    def evaluate(self, player):
        return (self.line == [280]) * (-0.5 if player else 0.5)

    def hint_priority(self, move):
        return move == 5


def test_no_move_is_lost_behind_a_favourite_that_is_far_down_a_long_list():
    result = outplay.search(Wide(), depth=2, algorithm="pvs")
    assert (result.move, result.value, result.exact) == (5, 1, True)
