"""Pig: expectiminimax beside OpenSpiel's, what Star pruning saves, and the whole game solved."""

from typing import Any

import pyspiel
from common import heading, row, sized, timed, times
from open_spiel.python.algorithms.minimax import expectiminimax

import outplay
from outplay.games.pig import Pig

TARGET, DEPTH = 20, sized(8, 4)
PRUNED_DEPTH, SOLVED_TARGET = sized((12, 100), (4, 10))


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
    heading(f"Pig to {TARGET}, depth {DEPTH}", "Outplay, ms", "Times OpenSpiel's speed")
    for name, table_mb in (("Without a table, like OpenSpiel", 0), ("With the table", 96)):
        engine = outplay.Engine(table_mb)
        engine.search(SpielPig(), depth=1, algorithm="expectiminimax")  # compiles
        result, ours = timed(engine.search, SpielPig(), depth=DEPTH, algorithm="expectiminimax")
        assert abs(result.value - value) < 1e-12, (result.value, value)
        row(name, f"{1000 * ours:.1f}", times(theirs / ours))

    heading("Built-in `pig`", "Measured")
    for target in (20, 100):
        plain, pruned = (outplay.search(cls(target), depth=PRUNED_DEPTH) for cls in (UnboundedPig, Pig))
        assert abs(plain.value - pruned.value) < 1e-12
        saved = 1 - pruned.nodes / plain.nodes
        row(f"To {target}, depth {PRUNED_DEPTH}: nodes that Star pruning saves", f"{saved:.0%}")
    solved = outplay.solve(Pig(SOLVED_TARGET))
    wins = (1 + solved.value) / 2
    row(f"To {SOLVED_TARGET}, solved: the first player wins {wins:.7f}", f"{solved.seconds:.1f} s")


if __name__ == "__main__":
    main()
