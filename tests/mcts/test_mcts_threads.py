"""`mcts` on several threads. They interleave differently on each run, and every claim must hold on all."""

import math
import random
import signal
import threading
import traceback

import numpy as np
import pytest
import reference
from alarms import stopping
from graphs import Graph, random_graph
from sampled_games import Trap, Tug, Walk, in_python

import outplay
from outplay.algorithms.common.state import OPEN
from outplay.algorithms.mcts.memory import TreeMemory

THREADS = (2, 3, 8)
OUTCOMES = {1: "win", 0: "draw", -1: "loss"}


def mcts(game, engine=outplay, threads=2, **limits):
    return engine.search(game, algorithm="mcts", threads=threads, **limits)


def visits(result):
    return sum(seen.visits for seen in result.root_moves)


def layered(seed, players=2, zero_sum=True, chance=0.0, layers=11, width=6):
    """Few positions but very many lines, with extra turns. Gives the game and each position's values."""
    dice, size = random.Random(seed), layers * width
    children, movers, payoffs, chances = [], [], [], np.zeros((size, size))
    for number in range(size):
        ahead = range((number // width + 1) * width, min((number // width + 2) * width, size))
        is_over = not ahead or (number > 3 * width and dice.random() < 0.1)
        row = [] if is_over else dice.sample(ahead, dice.choice([1, 2, 3, 3, 4]))
        weights = [dice.choice([1, 3, 30]) for _ in row]
        chances[number, row] = [weight / sum(weights) for weight in weights]
        children.append(row)
        movers.append(outplay.CHANCE if row and dice.random() < chance else dice.randrange(players))
        own = [dice.randint(-3, 3) for _ in range(players)]
        payoffs.append([own[0], -own[0]] if players == 2 and zero_sum else [dice.random() for _ in own])
    values = np.array(payoffs, dtype=float)
    for number in reversed(range(size)):
        if movers[number] == outplay.CHANCE:
            values[number] = chances[number] @ values
        elif children[number]:
            values[number] = max(values[children[number]], key=lambda vector: vector[movers[number]])
    return Graph(children, movers, payoffs, chances=chances, zero_sum=zero_sum), values


def assert_sound(game, values, result):
    value = values[game.at][result.player]
    if result.exact:
        assert result.values == pytest.approx(tuple(values[game.at]))
        assert not result.line or values[result.move][result.player] == pytest.approx(value)
    if result.outcome is not None:
        assert (
            result.outcome == OUTCOMES[np.sign(value)] == OUTCOMES[np.sign(values[result.move][game.player])]
        )
        assert abs(result.value) <= abs(value)
    if result.plies is not None:
        assert len(result.line) == result.plies and not reference.assert_legal(game, result).moves()


def assert_at_rest(engine):
    """No claim is left, and no move has fewer visits than those below it."""
    memory = engine._memory.lodger(TreeMemory)
    waiting = [memory.root()]
    for edge in waiting:
        assert (edge.pending, edge.is_closed) == (0, False)
        if edge.branch and len(waiting) < 2000:
            branch = memory.below(edge)
            below = [memory.edge(branch, move) for move in range(branch.count)]
            assert sum(child.visits for child in below) <= edge.visits
            assert sum(child.outcome != OPEN for child in below) == branch.decided
            waiting += below


@pytest.mark.parametrize(
    ("players", "zero_sum", "chance"),
    [(2, True, 0), (2, True, 0.3), (1, True, 0.2), (3, False, 0), (4, False, 0.2)],
)
def test_proofs_hold_whatever_the_memory_and_the_threads(players, zero_sum, chance):
    roomy, tiny = outplay.Engine(table_mb=32), outplay.Engine(table_mb=0.02)
    for seed in range(12):
        game, values = layered(seed, players, zero_sum, chance)
        threads = THREADS[seed % 3]
        for engine, nodes in ((tiny, 20_000), (roomy, 300), (roomy, 3000), (roomy, 10**8)):
            result = mcts(game, engine, threads, nodes=nodes)
            assert_sound(game, values, result)
            assert result.exact or result.nodes == nodes
            assert_at_rest(engine)
        assert result.exact and result.compiled
        roomy.clear()


@pytest.mark.parametrize("chance", [0, 0.3])
def test_a_tree_is_kept_through_a_game_as_the_threads_vary(chance):
    engine, kept = outplay.Engine(table_mb=1), 0
    for seed in range(10):
        (game, values), dice = layered(seed, chance=chance, layers=16), random.Random(seed)
        while game.moves():
            result = mcts(game, engine, dice.choice([1, *THREADS]), nodes=dice.choice([50, 5000]))
            assert_sound(game, values, result)
            assert_at_rest(engine)
            kept += visits(result) > result.nodes
            game.play(dice.choice([*result.line[:1], dice.choice(game.moves())]))
    assert kept > 20


def test_draws_by_repetition_that_a_helper_found_are_forgotten_too():
    engine = outplay.Engine(table_mb=4)
    for seed in range(25):
        game, dice = random_graph(seed, cycles=0.5, size=22), random.Random(seed)
        for _ in range(4):
            if game.moves():
                result = mcts(game, engine, 4, nodes=10**7)
                assert result.exact and result.value == reference.minimax(game, game.player)[1]
                game.play(dice.choice(game.moves()))


@pytest.mark.parametrize("threads", [2, 7, 40])
def test_nodes_count_the_simulations_of_all_threads(threads):
    reports, engine = [], outplay.Engine(table_mb=8)
    for nodes in (1, 2, 37, 30_000):
        engine.clear()
        result = mcts(Tug(), engine, threads, nodes=nodes, on_progress=reports.append)
        assert visits(result) == result.nodes == nodes
    assert all(visits(report) == report.nodes for report in reports)
    shallow = mcts(Tug(), threads=threads, depth=3)
    assert (shallow.depth, shallow.nodes, visits(shallow)) == (3, 800, 800)


def test_spare_threads_do_not_heap_visits_on_worse_moves():
    engine = outplay.Engine(table_mb=0)  # room for the root's four moves alone
    for _ in range(5):
        engine.clear()
        result = mcts(Tug(), engine, 6, nodes=50_000)
        assert (result.move, result.depth, visits(result)) == (3, 1, 50_000)


def test_helpers_take_part_and_a_clock_loses_no_simulation():
    engine, busy = outplay.Engine(table_mb=8), set()
    for _ in range(500):
        engine.clear()
        result = mcts(Tug(), engine, 3, time=0.02)
        assert visits(result) == result.nodes or not result.root_moves
        busy |= {
            number for number, view in enumerate(engine._memory.lodger(TreeMemory).views) if view.length > 0
        }
        if len(busy) == 3:
            break
    assert busy == {0, 1, 2}
    assert_at_rest(engine)


@pytest.mark.parametrize("position", ["0,0/2/0", "8,0/0/1"])
def test_dice_keep_their_odds(position):
    game = outplay.load("pig:target=10", position=position)
    sampled, solved = mcts(game, threads=4, nodes=200_000), outplay.solve(in_python(game))
    assert sampled.move == solved.move
    assert sampled.value == pytest.approx(solved.value, abs=0.1)


def test_threads_pool_their_results():
    result = outplay.search(outplay.load("hex:size=3"), threads=4, nodes=10**6)
    assert (result.algorithm, result.outcome) == ("mcts", "win")


def test_a_fault_on_any_thread_is_the_games_own_or_widens_it():
    engine = outplay.Engine(table_mb=4)
    for _ in range(10):
        with pytest.raises(ZeroDivisionError) as raised:
            mcts(Trap(divides=1.0), engine, 4, nodes=10**6)
        assert traceback.extract_tb(raised.tb)[-1].name == "play"
    result = mcts(Trap(divides=0.0), engine, 4, nodes=20_000)
    assert result.compiled and visits(result) == result.nodes == 20_000


def test_stop_and_ctrl_c_end_every_thread():
    engine = outplay.Engine(table_mb=1)
    mcts(Walk(), engine, nodes=1)
    with stopping(engine, 0.1):
        assert mcts(Walk(), engine, 5, time=math.inf).move in (-1, 0, 1)
    assert_at_rest(engine)
    timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        mcts(Walk(), engine, 5, time=math.inf)
    timer.join()
    assert visits(mcts(Walk(), engine, 5, nodes=100)) == 100


def test_a_game_in_python_accepts_threads():
    result = mcts(in_python(Tug()), threads=4, nodes=200)
    assert (result.compiled, visits(result)) == (False, 200)
