"""`mcts` as a caller sees it: its answers, its limits and its memory."""

import collections
import dataclasses
import json
import math
import random
import signal
import threading
import weakref

import pytest
import reference
from alarms import stopping
from graphs import Graph
from sampled_games import Tug, Walk, in_python

import outplay
from outplay.formats.as_json import result_json


def mcts(game, engine=outplay, seed=1, **limits):
    return engine.search(game, algorithm="mcts", seed=seed, **limits)


def visits(result):
    return sum(seen.visits for seen in result.root_moves)


def test_one_simulation_gives_a_legal_move_and_so_does_none():
    game = Tug()
    for limits in ({"nodes": 1}, {"nodes": 0}, {"time": 0}, {"depth": 0}):
        result = mcts(game, **limits)
        reference.assert_legal(game, result)
        assert (result.nodes, result.algorithm, result.exact, result.outcome) == (1, "mcts", False, None)


def test_tictactoe_is_blocked_and_drawn():
    result = mcts(in_python(outplay.load("tictactoe", position="152")), nodes=2000)
    assert (result.move, result.value, result.outcome, result.exact) == (3, 0, "draw", True)
    assert {seen.move: seen.value for seen in result.root_moves} == {3: 0, 4: -1, 6: -1, 7: -1, 8: -1, 9: -1}


def test_a_kalah_win_that_needs_an_extra_turn():
    game = in_python(outplay.load("kalah:pits=3", position="2,1,1,4/2,1,0,6/0"))
    scores = {move: reference.move_score(game, move)[0] for move in game.moves()}
    assert scores[3] == 1 and scores[1] < 1 and reference.after(game, 3).player == game.player
    result = mcts(game, nodes=2000)
    assert (result.move, result.outcome) == (3, "win")


@pytest.mark.parametrize("position", ["0,0/2/0", "0,8/6/0", "8,0/0/1"])
def test_with_dice_and_cycles_it_converges_on_the_solvers_move(position):
    game = outplay.load("pig:target=10", position=position)
    sampled = mcts(game, nodes=200_000)
    solved = outplay.solve(in_python(game))
    assert sampled.move == solved.move
    assert sampled.value == pytest.approx(solved.value, abs=0.1)
    assert sum(sampled.values) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-200, 0), (1e300, 0), (1, 1e9), (1e-3, -7)])
def test_the_scale_of_the_payoffs_does_not_matter(players, scale, offset):
    result = mcts(Tug(float(scale), float(offset), players), nodes=6000)
    assert result.move == 3 and not result.exact
    assert result.root_moves[2].visits > 3 * result.root_moves[1].visits
    assert -10 < (result.value - offset) / scale < 24


def test_connect_fours_playouts_take_every_open_column_alike():
    game, dice = outplay.load("connect4", position="444444111111"), random.Random(0)
    counts = collections.Counter(game.hint_playout_move(dice.getrandbits(63)) for _ in range(20_000))
    assert counts == pytest.approx(dict.fromkeys([2, 3, 5, 6, 7], 4000), abs=200)


@pytest.mark.parametrize("threads", [1, 4])
def test_batches_keep_the_odds_of_a_chance_move(threads):
    # Each outcome is a position that only leads to itself, so it is never proven.
    chances = [[0, 0.9, 0.09, 0.01], *([1] * 4 for _ in range(3))]
    estimates = [[0], [0], [100], [1000]]
    game = Graph([[1, 2, 3], [1], [2], [3]], [outplay.CHANCE, 0, 0, 0], estimates, chances=chances)
    game.hint_playout_limit = 0
    assert mcts(game, nodes=20_000, depth=20, threads=threads).value == pytest.approx(19, abs=0.5)


def test_root_moves_account_for_every_simulation():
    result = mcts(Tug(), nodes=3000)
    assert [seen.move for seen in result.root_moves] == [1, 0, 3, 2]
    assert visits(result) == result.nodes == 3000
    assert result.value == result.root_moves[2].value == -result.values[1]
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.root_moves[0].visits = 0
    assert outplay.search(in_python(Tug()), depth=1).root_moves == ()


def test_a_seed_repeats_exactly_even_when_progress_is_reported():
    reports = []
    results = [mcts(Tug(), nodes=5000), mcts(Tug(), nodes=5000, on_progress=reports.append)]
    assert dataclasses.replace(results[0], seconds=0) == dataclasses.replace(results[1], seconds=0)
    assert mcts(Tug(), seed=2, nodes=5000).root_moves != results[0].root_moves
    counts = [report.nodes for report in reports]
    assert len(counts) > 3 and counts == sorted(set(counts)) and counts[-1] == 5000


def test_depth_bounds_the_tree_and_the_simulations():
    result = mcts(Tug(), depth=3)
    assert (result.depth, len(result.line), result.nodes) == (3, 3, 800)
    assert mcts(Tug(), depth=3, nodes=50).nodes == 50


def test_a_game_without_an_end_is_judged_by_its_estimate():
    game = Walk()
    assert mcts(game, nodes=20).outcome is None
    game.hint_playout_limit = 4
    result = mcts(game, nodes=3000)
    assert result.move == 1 and 0 < result.value < 2000 and not result.exact
    game.hint_playout_limit = 0
    assert [seen.value for seen in mcts(game, nodes=3).root_moves] == [-1000, 1000, 0]


@pytest.mark.parametrize("make", [Tug, lambda: in_python(Tug())])
def test_the_tree_is_kept_for_a_descendant(make):
    game, engine = make(), outplay.Engine(table_mb=4)
    first = mcts(game, engine, nodes=600)
    assert visits(mcts(game, engine, nodes=1)) == 601
    for move in first.line[:2]:
        game.play(move)
    later = mcts(game, engine, nodes=10)
    assert later.nodes == 10 and 30 < visits(later) < 600
    game.pulled[0] += 1
    assert visits(mcts(game, engine, nodes=10)) == 10
    engine.clear()
    assert visits(mcts(game, engine, nodes=10)) == 10
    assert visits(mcts(game, nodes=10)) == visits(mcts(game, nodes=10)) == 10


def test_a_kept_subtree_is_whole():
    game, engine = Tug(), outplay.Engine(table_mb=1)
    result = mcts(game, engine, nodes=50_000)
    while len(line := result.line) > 2:
        before = max(seen.visits for seen in result.root_moves)
        game.play(line[0])
        result = mcts(game, engine, nodes=0)
        assert result.line == line[1:] and 0 < visits(result) < before
    assert game.left < 20


@pytest.mark.parametrize("table_mb", [0, 0.01])
def test_search_goes_on_in_a_full_tree(table_mb):
    result = mcts(Tug(), outplay.Engine(table_mb=table_mb), nodes=100_000)
    assert (result.move, visits(result)) == (3, 100_000)
    assert result.depth == 1 if table_mb == 0 else 2 < result.depth < 10


def test_the_table_is_clean_after_a_tree():
    engine, small = outplay.Engine(table_mb=0.05), in_python(outplay.load("tictactoe", position="15"))
    expected = engine.solve(small)
    mcts(Tug(), engine, nodes=20_000)
    assert dataclasses.replace(engine.solve(small), seconds=0) == dataclasses.replace(expected, seconds=0)
    mcts(Tug(), engine, nodes=20_000)
    engine._memory.reclaim_table()
    assert not engine._memory.table._region.memory[:].strip(b"\0")


@pytest.mark.parametrize("make", [Walk, lambda: in_python(Walk())])
def test_stop_and_ctrl_c_end_a_search_without_limits(make):
    engine = outplay.Engine(table_mb=1)
    mcts(make(), engine, nodes=1)
    with stopping(engine, 0.1):
        assert mcts(make(), engine, time=math.inf).move in (-1, 0, 1)
    timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        mcts(make(), engine, time=math.inf)
    timer.join()


def test_levels_are_counts_of_simulations_and_rise_in_strength():
    engine = outplay.Engine(table_mb=4)
    counts = [visits(mcts(Tug(), engine, level=level)) for level in range(1, 10)]
    assert counts == sorted(set(counts)) and visits(mcts(Tug(), engine, level=1)) == counts[0]
    right = [sum(mcts(Tug(), seed=seed, level=level).move == 3 for seed in range(40)) for level in (1, 4, 8)]
    assert right[0] < right[1] < right[2]


def test_json_gives_the_root_moves_as_text():
    game = outplay.load("hex:size=3", position="b2 a1")
    answer = json.loads(json.dumps(result_json(game, outplay.search(game, nodes=3))))
    assert answer["algorithm"] == "mcts"
    assert [seen["move"] for seen in answer["root_moves"]] == ["b1", "c1", "a2", "c2", "a3", "b3", "c3"]
    assert sum(seen["visits"] for seen in answer["root_moves"]) == 3
    assert all((seen["value"] is None) == (seen["visits"] == 0) for seen in answer["root_moves"])


class TestAuto:
    def test_a_large_game_without_an_estimate_is_sampled(self):
        game, engine = in_python(Tug()), outplay.Engine(table_mb=4)
        result = engine.search(game, nodes=300, seed=1)
        assert (result.algorithm, result.nodes) == ("mcts", 300)
        game.play(result.move)
        assert visits(engine.search(game, nodes=300, seed=1)) > 300
        assert outplay.search(in_python(Tug(players=3)), time=0.05).algorithm == "mcts"

    def test_a_small_game_is_still_solved(self):
        game = in_python(Tug(turns=4))
        result = outplay.search(game, nodes=5000)
        assert (result.algorithm, result.exact) == ("pvs", True)
        assert result.value == reference.minimax(game, 0)[1]

    def test_a_quick_win_is_still_proven(self):
        result = outplay.search(in_python(outplay.load("tictactoe", position="1425")), nodes=40)
        assert (result.algorithm, result.move, result.plies) == ("pvs", 3, 1)

    def test_a_depth_or_an_estimate_keeps_the_look_ahead(self):
        assert outplay.search(in_python(Tug()), depth=2).algorithm == "pvs"
        assert outplay.search(in_python(Walk()), nodes=100).algorithm == "pvs"


def test_auto_keeps_what_it_saw_if_mcts_is_cut_short():
    engine = outplay.Engine(1)
    running = weakref.ref(engine)

    class Ambush(outplay.Game):
        """Opening with 0 loses at once. Only a playout goes deep enough to stop the engine."""

        hint_compile = False

        def __init__(self):
            self.played, self.player = (), 0

        def moves(self):
            return [] if self.played == (0, 2) else [0, 1, 2]

        def play(self, move):
            self.played += (move,)
            self.player = 1 - self.player
            if len(self.played) == 100:
                running().stop()

        def payoff(self, player):
            return 1 if player else -1

    result = engine.search(Ambush(), nodes=200, seed=1)
    assert (result.algorithm, result.exact) == ("pvs", False)
    assert result.move != 0 and result.depth >= 2
