"""Trains from random weights on three games, and judges each model by opponents that it never met."""

import copy
import functools
import tempfile
from pathlib import Path

import bitbully
from common import MATCH_TITLES, connect4_set, heading, match_row, reference_data, row, share, sized

import outplay

MINUTES = {"tictactoe": 0.3, "connect4": 3.0, "breakthrough.py": 0.5}
GAMES, POSITIONS, SIMULATIONS = sized((60, 300, 200), (2, 10, 10))


class Blind(type(outplay.load("connect4"))):
    """Connect Four with no evaluation."""

    def evaluate(self, player):
        return 0


def load(name):
    return outplay.load(reference_data() / "games" / name if name.endswith(".py") else name)


def train(name, folder):
    effort = sized({"minutes": MINUTES[name]}, {"rounds": 1, "simulations": 2})
    last = outplay.train(load(name), folder, seed=1, **effort)
    row(f"`{name}`", f"{last.seconds / 60:.1f}", f"{last.positions:,}", f"{last.positions_per_second:,.0f}")


def after(position, move):
    child = copy.deepcopy(position)
    child.play(move)
    return child


def blind_move(position):
    blind = Blind()
    vars(blind).update(vars(position))
    return outplay.search(blind, algorithm="alphabeta", depth=6).move


@functools.cache
def reaches(moves, score):
    """Whether whoever made the last move gets this score, by BitBully."""
    board = bitbully.Board([int(column) - 1 for column in moves])
    return board.has_win() or -oracle().null_window(board) >= score


@functools.cache
def oracle():
    return bitbully.BitBully()


def matches(models):
    def play(title, name, ours, theirs):
        player = f"{ours},model={models[name]}"
        match_row(title, outplay.match(load(name), player, theirs, games=GAMES, seed=1))

    heading("With the model", *MATCH_TITLES)
    guided, few, many = f"puct:nodes={SIMULATIONS}", SIMULATIONS, 10 * SIMULATIONS
    play(f"Connect Four: `puct` {few} against `mcts` {many:,}", "connect4", guided, f"mcts:nodes={many}")
    deep, shallow = "alphabeta:depth=6", "alphabeta:depth=4"
    play("`alphabeta` depth 6 against no evaluation", "connect4", deep, blind_move)
    play("The same against the built-in `evaluate`", "connect4", deep, deep)
    play(f"Breakthrough: `puct` {few} against `mcts` {few}", "breakthrough.py", guided, f"mcts:nodes={few}")
    play("`alphabeta` depth 4 against the file's `evaluate`", "breakthrough.py", shallow, shallow)


def payoffs(engine, model, position, seat):
    """The model's, at the end of every line of the opponent's."""
    if not (moves := list(position.moves())):
        return [position.payoff(seat)]
    if position.player == seat:
        moves = [engine.search(position, model=model, nodes=50).move]
    return [payoff for move in moves for payoff in payoffs(engine, model, after(position, move), seat)]


def mistakes(models):
    engine = outplay.Engine(table_mb=4)
    heading("Mistakes", "Measured")
    ends = [end for seat in (0, 1) for end in payoffs(engine, models["tictactoe"], load("tictactoe"), seat)]
    row("Tic-tac-toe, `puct` 50: lines of play lost", f"{ends.count(-1)} of {len(ends)}")
    hopeful = [(moves, value) for moves, value in connect4_set("Test_L2_R2", POSITIONS) if value >= 0]
    for title, options in (
        (f"`Test_L2_R2`, `puct` {SIMULATIONS}: wins and draws thrown away", {"model": models["connect4"]}),
        (f"The same for `mcts` {SIMULATIONS}", {"algorithm": "mcts", "seed": 1}),
    ):
        count = 0
        for moves, value in hopeful:
            engine.clear()
            move = engine.search(outplay.load("connect4", moves), nodes=SIMULATIONS, **options).move
            count += not reaches(f"{moves}{move}", min(value, 1))
        row(title, share(count, len(hopeful)))


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        models = {name: Path(scratch, Path(name).stem) for name in MINUTES}
        heading("Training", "Minutes", "Positions", "A second of self-play")
        for name, folder in models.items():
            train(name, folder)
        matches(models)
        mistakes(models)


if __name__ == "__main__":
    main()
