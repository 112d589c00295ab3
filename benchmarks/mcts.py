"""Monte Carlo tree search beside OpenSpiel's C++ `MCTSBot`, and on several threads beside one.

python benchmarks/mcts.py [--parts speed threads simulations time thread-matches] [--only connect4 go]

Both sides run one uniformly random playout for each simulation, and back up proofs. For speed and for
equal simulations Go and Hex are stripped of their RAVE, priors and playout policies; for equal time Hex
is as shipped. Threads run the games as shipped.
"""

import argparse
import concurrent.futures
import functools
import random
import statistics
import time
import warnings
from collections.abc import Callable
from typing import NamedTuple

import pyspiel
from common import MATCH_TITLES, heading, match_row, reference_data, row, share, timed

import outplay
from outplay.games.go.rules import Rules
from outplay.games.hex import Hex

PEER_EXPLORATION = 2**0.5
"""For returns from -1 to 1, the same as our 0.7 for rewards from 0 to 1."""
PEER_MEMORY_MB = 1000
OPENING_MOVES = 2


class PlainHex(Hex):
    hint_rave = False

    def hint_playout_move(self, luck):
        return self._any_cell(luck)


def plain_go():
    game = Rules(size=9)
    game.hint_playout_limit = 2 * 9 * 9  # where OpenSpiel ends a game
    return game


def users_connect_four():
    return outplay.load(str(reference_data() / "games" / "connect_four.py"))


class Workload(NamedTuple):
    plain: Callable[[], outplay.Game]
    peer: str
    target: int
    simulations: int
    """For timing: OpenSpiel takes about a second over them."""


WORKLOADS = {
    "connect4": Workload(lambda: outplay.load("connect4"), "connect_four", 20, 100_000),
    "othello": Workload(lambda: outplay.load("othello"), "othello", 20, 5_000),
    "go": Workload(plain_go, "go(board_size=9,komi=7.5)", 10, 10_000),
    "hex": Workload(PlainHex, "hex(board_size=11)", 5, 20_000),
    "connect_four.py": Workload(users_connect_four, "connect_four", 3, 100_000),
}
MATCHED = ("connect4", "othello", "hex")
THREADED = ("connect4", "othello", "go", "hex")


def peer_bot(game, simulations, seed):
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(game, evaluator, PEER_EXPLORATION, simulations, PEER_MEMORY_MB, True, seed, False)


def peer_search(state, simulations, seed):
    """OpenSpiel's move, and its simulations a second."""
    bot = peer_bot(state.get_game(), max(simulations, 2), seed)
    began = time.process_time()
    root = bot.mcts_search(state)
    return root.best_child().action, root.explore_count / max(time.process_time() - began, 1e-6)


def speed(names, rounds, scale):
    """The same number of simulations from the start, in turn, so that the trees grow as deep."""
    heading(
        "Game", "Simulations", "Outplay, a second", "OpenSpiel, a second", "Ratio (least to most)", "Target"
    )
    engine = outplay.Engine()
    for name in names:
        workload = WORKLOADS[name]
        game, simulations = workload.plain(), max(int(workload.simulations * scale), 2)
        state = pyspiel.load_game(workload.peer).new_initial_state()
        assert engine.search(game, algorithm="mcts", nodes=1).compiled
        ours, theirs = [], []
        for seed in range(rounds):
            engine.clear()
            began = time.process_time()
            result = engine.search(game, algorithm="mcts", nodes=simulations, seed=seed)
            ours.append(result.nodes / (time.process_time() - began))
            theirs.append(peer_search(state, simulations, seed)[1])
        row(name, f"{simulations:,}", *compared(ours, theirs, 1), workload.target)


def compared(rates, others, digits):
    """Both medians, and the ratios of the rounds."""
    ratios = [one / other for one, other in zip(rates, others, strict=True)]
    median, least, most = (f"{pick(ratios):.{digits}f}" for pick in (statistics.median, min, max))
    return (
        f"{statistics.median(rates):,.0f}",
        f"{statistics.median(others):,.0f}",
        f"{median} ({least} to {most})",
    )


def scaling(names, rounds, threads, seconds):
    """Simulations in the same time from the start, in turn.

    As many separate searches at once show what the machine's cores give when nothing is shared.
    """

    def rate(game, seed, count, engine):
        engine.clear()
        result, spent = timed(engine.search, game, algorithm="mcts", time=seconds, threads=count, seed=seed)
        return result.nodes / spent

    heading("Game", f"{threads} threads, a second", "One, a second", "Ratio (least to most)", "Separately")
    engines = [outplay.Engine() for _ in range(threads)]
    for name in (name for name in names if name in THREADED):
        game, alone, shared, separate = outplay.load(name), [], [], []
        engines[0].search(game, algorithm="mcts", nodes=1)
        with concurrent.futures.ThreadPoolExecutor(threads) as pool:
            for seed in range(rounds):
                alone.append(rate(game, seed, 1, engines[0]))
                shared.append(rate(game, seed, threads, engines[0]))
                separate.append(sum(pool.map(functools.partial(rate, game, seed, 1), engines)))
        row(name, *compared(shared, alone, 2), compared(separate, alone, 2)[-1])


def thread_matches(names, games, threads, seconds):
    warnings.filterwarnings("ignore", "the openings run out")  # both players vary by themselves
    heading(*MATCH_TITLES)
    for name in (name for name in names if name in THREADED):
        players = (f"mcts:time={seconds},threads={count}" for count in (threads, 1))
        result = outplay.match(name, *players, games=games, opening_plies=OPENING_MOVES, seed=1)
        match_row(f"{name}, {threads} threads against one, {seconds} s a move", result)


def action_text(name, state, action):
    return str(action + 1) if name == "connect4" else state.action_to_string(state.current_player(), action)


def play(name, number, simulations, seconds):
    """One game: our score, and the seconds that each side took. Two games share each random opening."""
    game = outplay.load(name) if seconds else WORKLOADS[name].plain()
    state = pyspiel.load_game(WORKLOADS[name].peer).new_initial_state()
    engine, dice, our_side = outplay.Engine(), random.Random(number // 2), number % 2
    engine.search(game, algorithm="mcts", nodes=1)
    peer_rate, spent = peer_search(state, 200, number)[1], [0.0, 0.0]
    while not state.is_terminal():
        actions = {action_text(name, state, action): action for action in state.legal_actions()}
        is_ours, seed, began = (
            game.player == our_side,
            1000 * number + state.move_number(),
            time.process_time(),
        )
        if state.move_number() < OPENING_MOVES:
            text = dice.choice(sorted(actions))
        elif is_ours:
            if not seconds:
                engine.clear()  # a kept tree would be more simulations
            result = engine.search(game, algorithm="mcts", nodes=simulations, time=seconds, seed=seed)
            text = game.format_move(result.move)
        else:
            # OpenSpiel is given as many simulations as fill the time at the speed of its last move.
            action, peer_rate = peer_search(state, simulations or int(peer_rate * seconds), seed)
            text = action_text(name, state, action)
        spent[not is_ours] += time.process_time() - began
        game.play(game.parse_move(text))
        state.apply_action(actions[text])
    assert not list(game.moves()), "the two programs disagree on the rules"
    return (state.returns()[our_side] + 1) / 2, *spent


def matches(names, games, workers, simulations, seconds):
    heading(
        "Game",
        "Each move",
        "Games",
        "Won",
        "Drawn",
        "Lost",
        "Score (95% interval)",
        "Seconds used, ours : theirs",
    )
    for name in (name for name in names if name in MATCHED):
        arguments = [[name] * games, range(games), [simulations] * games, [seconds] * games]
        with concurrent.futures.ProcessPoolExecutor(workers) as pool:
            scores, ours, theirs = zip(*pool.map(play, *arguments), strict=True)
        counts = (scores.count(points) for points in (1, 0.5, 0))
        allowance = f"{seconds} s" if seconds else f"{simulations:,} simulations"
        used = f"{sum(ours):.0f} : {sum(theirs):.0f}"
        row(name, allowance, games, *counts, share(sum(scores), games), used)


def main():
    parts = ["speed", "threads", "simulations", "time", "thread-matches"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument(
        "--only", nargs="+", choices=list(WORKLOADS), default=list(WORKLOADS), help="workloads"
    )
    parser.add_argument("--rounds", type=int, default=5, help="timings of each workload")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the simulations that are timed")
    parser.add_argument("--games", type=int, default=60, help="in each match")
    parser.add_argument("--simulations", type=int, default=500, help="for each move, when they are equal")
    parser.add_argument("--seconds", type=float, default=0.03, help="for each move, when time is equal")
    parser.add_argument("--workers", type=int, default=2, help="games played at once")
    parser.add_argument("--threads", type=int, default=2, help="to compare with one")
    parser.add_argument("--thread-rounds", type=int, default=25, help="timings of threads in each game")
    parser.add_argument("--thread-seconds", type=float, default=0.5, help="for each of them")
    arguments = parser.parse_args()
    if "speed" in arguments.parts:
        speed(arguments.only, arguments.rounds, arguments.scale)
    if "threads" in arguments.parts:
        scaling(arguments.only, arguments.thread_rounds, arguments.threads, arguments.thread_seconds)
    if "simulations" in arguments.parts:
        matches(arguments.only, arguments.games, arguments.workers, arguments.simulations, None)
    if "time" in arguments.parts:
        matches(arguments.only, arguments.games, arguments.workers, None, arguments.seconds)
    if "thread-matches" in arguments.parts:
        thread_matches(arguments.only, arguments.games, arguments.threads, arguments.seconds)


if __name__ == "__main__":
    main()
