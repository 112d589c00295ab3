"""Pig: expectiminimax beside OpenSpiel's, what Star pruning saves, and the whole game solved."""

from typing import Any

import pyspiel
from common import heading, row, timed
from open_spiel.python.algorithms.minimax import expectiminimax

import outplay
from outplay.games.pig import Pig

TARGET, DEPTH = 20, 8


class SpielPig(outplay.Game):
    """Pig by OpenSpiel's rules, so that the two search the same tree."""

    hint_repetition = False

    def __init__(self) -> None:
        self.scores = [0, 0]
        self.pot = self.roller = self.player = 0

    def moves(self) -> list[int]:
        if max(self.scores) >= TARGET:
            return []
        if self.player == outplay.CHANCE:
            return [1, 2, 3, 4, 5, 6]
        return [1] if self.scores[self.roller] + self.pot >= TARGET else [0, 1]

    def play(self, move: int) -> None:
        rolled = self.player == outplay.CHANCE
        if move == 1:
            self.scores[self.roller] += 0 if rolled else self.pot
            self.pot, self.roller = 0, 1 - self.roller
        elif rolled:
            self.pot += move
        self.player = outplay.CHANCE if move == 0 else self.roller

    def payoff(self, player: int) -> int:
        return 1 if self.scores[player] >= TARGET else -1


class UnboundedPig(Pig):
    hint_bounds = outplay.Game.hint_bounds


def estimate(state: Any) -> float:
    """OpenSpiel would stop before a last roll, and Outplay stops after it."""
    if not state.is_chance_node():
        return 0.0
    return sum(
        chance * expectiminimax(state.child(face), 0, estimate, 0)[0]
        for face, chance in state.chance_outcomes()
    )


def main() -> None:
    state = pyspiel.load_game(f"pig(winscore={TARGET})").new_initial_state()
    (value, _), theirs = timed(expectiminimax, state, DEPTH, estimate, 0)
    heading(f"Pig to {TARGET}, depth {DEPTH}", "OpenSpiel, s", "Outplay, s", "Ratio")
    for name, table_mb in (("Without a table, like OpenSpiel", 0), ("With the table", 96)):
        engine = outplay.Engine(table_mb)
        engine.search(SpielPig(), depth=1)
        result, ours = timed(engine.search, SpielPig(), depth=DEPTH, algorithm="expectiminimax")
        assert abs(result.value - value) < 1e-12, (result.value, value)
        row(name, f"{theirs:.1f}", f"{ours:.4f}", f"{theirs / ours:,.0f}")

    heading("`pig` position", "Depth", "Nodes without bounds", "With Star pruning", "Saved")
    for target in (100, 20):
        plain, pruned = (outplay.search(cls(target), depth=12) for cls in (UnboundedPig, Pig))
        assert abs(plain.value - pruned.value) < 1e-12
        row(
            f"start, target {target}",
            12,
            f"{plain.nodes:,}",
            f"{pruned.nodes:,}",
            f"{1 - pruned.nodes / plain.nodes:.0%}",
        )

    solved = outplay.solve(Pig(100))
    print(
        f"\nPig to 100: the first player wins {(1 + solved.value) / 2:.7f}, solved in {solved.seconds:.1f} s"
    )


if __name__ == "__main__":
    main()
