"""The speed of Monte Carlo tree search beside OpenSpiel's C++ `MCTSBot`.

Both run one uniformly random playout for each simulation, and back up proofs.
So Go and Hex are stripped of their RAVE, priors and playout policies. Go is also timed as it is shipped.
"""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

import pyspiel
from common import heading, ratios, reference_data, row, sized

import outplay
from outplay.games.go.rules import Rules
from outplay.games.hex import Hex

PEER_EXPLORATION = 2**0.5
"""For returns from -1 to 1, the same as our 0.7 for rewards from 0 to 1."""
PEER_MEMORY_MB = 1000
ROUNDS = sized(5, 1)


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
    simulations: int
    """For timing: OpenSpiel takes about a second over them."""


WORKLOADS = {
    "connect4": Workload(lambda: outplay.load("connect4"), "connect_four", 100_000),
    "othello": Workload(lambda: outplay.load("othello"), "othello", 5_000),
    "go": Workload(plain_go, "go(board_size=9,komi=7.5)", 10_000),
    "go:size=9": Workload(lambda: outplay.load("go:size=9"), "go(board_size=9,komi=7.5)", 10_000),
    "hex": Workload(PlainHex, "hex(board_size=11)", 20_000),
    "connect_four.py": Workload(users_connect_four, "connect_four", 100_000),
}


def peer_bot(game, simulations, seed):
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(game, evaluator, PEER_EXPLORATION, simulations, PEER_MEMORY_MB, True, seed, False)


def peer_search(state, simulations, seed):
    """OpenSpiel's move, and its simulations a second."""
    bot = peer_bot(state.get_game(), max(simulations, 2), seed)
    began = time.process_time()
    root = bot.mcts_search(state)
    return root.best_child().action, root.explore_count / max(time.process_time() - began, 1e-6)


def main():
    """The same number of simulations from the start, in turn, so that the trees grow as deep."""
    heading(f"Simulations a second, {ROUNDS} rounds", "Outplay", "OpenSpiel", "Ratio")
    engine = outplay.Engine()
    for name, workload in WORKLOADS.items():
        game, simulations = workload.plain(), sized(workload.simulations, 100)
        state = pyspiel.load_game(workload.peer).new_initial_state()
        assert engine.search(game, algorithm="mcts", nodes=1).compiled
        ours, theirs = [], []
        for seed in range(ROUNDS):
            engine.clear()
            began = time.process_time()
            result = engine.search(game, algorithm="mcts", nodes=simulations, seed=seed)
            ours.append(result.nodes / (time.process_time() - began))
            theirs.append(peer_search(state, simulations, seed)[1])
        row(
            f"`{name}`", *(f"{statistics.median(each):,.0f}" for each in (ours, theirs)), ratios(ours, theirs)
        )


if __name__ == "__main__":
    main()
