"""Trains from random weights on three games, and judges each model by opponents that it never met."""

import argparse
import copy
import functools
import tempfile
from pathlib import Path

import bitbully
from common import MATCH_TITLES, heading, match_row, reference_data, row, share

import outplay

MINUTES = {"tictactoe": 0.5, "connect4": 15.0, "breakthrough": 1.0}


class Blind(type(outplay.load("connect4"))):
    """Connect Four with no evaluation."""

    def evaluate(self, player):
        return 0


def train(game, folder, minutes):
    last = outplay.train(game, folder, minutes=minutes, seed=1)
    heading("Game", "Minutes", "Positions", "A second of self-play", *map(str.capitalize, last.spent))
    shares = (f"{seconds / last.seconds:.0%}" for seconds in last.spent.values())
    rate = f"{last.positions_per_second:,.0f}"
    row(type(game).__name__, f"{last.seconds / 60:.1f}", f"{last.positions:,}", rate, *shares)


def tictactoe(game, folder, games):
    engine = outplay.Engine(table_mb=4)

    def endings(position, seat):
        """The model's payoff at the end of every line of the opponent's."""
        if not (moves := list(position.moves())):
            return [position.payoff(seat)]
        if position.player == seat:
            moves = [engine.search(position, model=folder, nodes=50).move]
        return [payoff for move in moves for payoff in endings(after(position, move), seat)]

    heading("Seat", "Lines of play", "Lost at 50 simulations")
    for seat in (0, 1):
        payoffs = endings(game, seat)
        row(seat + 1, len(payoffs), payoffs.count(-1))


def after(position, move):
    child = copy.deepcopy(position)
    child.play(move)
    return child


def play(game, games, name, *players):
    match_row(name, outplay.match(game, *players, games=games, seed=1))


def connect4(game, folder, games):
    heading(*MATCH_TITLES)
    guided, learned = f"puct:model={folder},nodes=200", f"alphabeta:model={folder},depth=6"
    play(game, games, "`puct` 200 against `mcts` 2,000", guided, "mcts:nodes=2000")
    play(game, games, "`alphabeta` depth 6, learned value against none", learned, blind_move)
    play(game, games, "The same against the built-in `evaluate`", learned, "alphabeta:depth=6")
    heading("Set", "Won or drawn positions", "Thrown away by `puct` 200", "By `mcts` 200")
    engine = outplay.Engine(table_mb=4)
    for name in ("Test_L1_R2", "Test_L2_R2"):
        lines = (reference_data() / "data/connect4" / name).read_text().splitlines()[: 5 * games]
        hopeful = [(moves, int(score)) for moves, score in map(str.split, lines) if int(score) >= 0]
        errors = []
        for options in ({"model": folder}, {"algorithm": "mcts", "seed": 1}):
            count = 0
            for moves, score in hopeful:
                engine.clear()
                move = engine.search(outplay.load("connect4", moves), nodes=200, **options).move
                count += not reaches(f"{moves}{move}", min(score, 1))
            errors.append(share(count, len(hopeful)))
        row(f"`{name}`", len(hopeful), *errors)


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


def breakthrough(game, folder, games):
    heading(*MATCH_TITLES)
    play(game, games, "`puct` 200 against `mcts` 200", f"puct:model={folder},nodes=200", "mcts:nodes=200")
    players = f"alphabeta:model={folder},depth=4", "alphabeta:depth=4"
    play(game, games, "`alphabeta` depth 4, learned value against the file's `evaluate`", *players)


JUDGES = {"tictactoe": tictactoe, "connect4": connect4, "breakthrough": breakthrough}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=MINUTES, default=list(MINUTES))
    parser.add_argument("--minutes", type=float, help="of training for each; 0 judges what is in --out")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--out", type=Path, help="keep the models here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in options.parts:
            file = reference_data() / "games/breakthrough.py"
            game = outplay.load(str(file) if part == "breakthrough" else part)
            folder = (options.out or Path(scratch)) / part
            if options.minutes != 0:
                train(game, folder, options.minutes or MINUTES[part])
            JUDGES[part](game, folder, options.games)


if __name__ == "__main__":
    main()
