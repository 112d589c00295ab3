"""Checkers: perft, agreement with OpenSpiel, won king endings, and a match against material alone.

python benchmarks/checkers.py [--parts perft openspiel endings match] [--games N] [--workers 2]
"""

import argparse
import csv
import random
import tempfile
from pathlib import Path

from common import MATCH_TITLES, heading, match_row, reference_data, row, timed

import outplay
from outplay.games.checkers import Checkers

PARTS = ("perft", "openspiel", "endings", "match")
ENDINGS = {
    "2 v 1": ("B:WK1:BK29,K30", "W:WK28:BK3,K4", "B:WK18:BK4,K29"),
    "3 v 2, both in one double corner": ("B:WK1,K5:BK29,K30,K31", "W:WK28,K32:BK2,K3,K4"),
    "3 v 2, one in each double corner": ("B:WK1,K32:BK4,K12,K29", "W:WK5,K28:BK14,K15,K19"),
    "4 v 2": ("B:WK1,K32:BK4,K12,K21,K29",),
    "4 v 3": ("B:WK1,K5,K6:BK29,K30,K31,K32", "B:WK1,K5,K32:BK4,K12,K21,K29", "W:WK27,K28,K32:BK1,K2,K3,K4"),
    "5 v 4": ("B:WK1,K5,K6,K9:BK28,K29,K30,K31,K32",),
}


class MaterialOnly(Checkers):
    def evaluate(self, player: int) -> int:
        men = self.black.bit_count() - self.white.bit_count()
        kings = (self.black & self.kings).bit_count() - (self.white & self.kings).bit_count()
        return (100 * men + 30 * kings) * (1 - 2 * player)


def table(name: str) -> list[dict[str, str]]:
    with (reference_data() / "data" / "checkers" / name).open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def perft(arguments: argparse.Namespace) -> None:
    heading("Depth", "Count", "Published", "Seconds", "Million a second")
    outplay.perft(Checkers(), 1)
    for entry in table("perft.tsv")[: arguments.depth]:
        count, seconds = timed(outplay.perft, Checkers(), int(entry["depth"]))
        verdict = "the same" if count == int(entry["leaves"]) else f"DIFFERENT: {entry['leaves']}"
        row(entry["depth"], f"{count:,}", verdict, f"{seconds:.3f}", f"{count / seconds / 1e6:.0f}")


def whole_moves(state, squares=()):
    """OpenSpiel's moves with their hops joined. Its first player sits at the bottom."""
    for action in state.legal_actions():
        text, after = state.action_to_string(action), state.child(action)
        start, end = (
            4 * (int(rank) - 1) + (ord("h") - ord(file)) // 2 + 1 for file, rank in (text[:2], text[2:])
        )
        route = (*(squares or [start]), end)
        is_jump = abs(int(text[1]) - int(text[3])) == 2
        if is_jump and after.current_player() == state.current_player():
            yield from whole_moves(after, route)
        else:
            yield ("x" if is_jump else "-").join(map(str, route)), after


def openspiel(arguments: argparse.Namespace) -> None:
    import pyspiel

    rules, dice = pyspiel.load_game("checkers"), random.Random(arguments.seed)
    positions = decided = differences = 0
    for _ in range(arguments.random_games):
        ours, theirs = Checkers(), rules.new_initial_state()
        while not theirs.is_terminal():
            moves, children = (
                {ours.format_move(move): move for move in ours.moves()},
                dict(whole_moves(theirs)),
            )
            positions += 1
            if moves.keys() != children.keys():
                differences += 1
                print(f"{ours.format_position()}: {sorted(moves)} but OpenSpiel has {sorted(children)}")
                break
            text = dice.choice(sorted(moves))
            ours.play(moves[text])
            theirs = children[text]
        if theirs.is_terminal() and theirs.returns()[0]:  # its draws come sooner, by a rule of its own
            decided += 1
            differences += bool(list(ours.moves())) or theirs.returns() != [ours.payoff(0), ours.payoff(1)]
    heading("Random games", "Positions", "Games with a winner", "Differences from OpenSpiel")
    row(f"{arguments.random_games:,}", f"{positions:,}", f"{decided:,}", differences)


def endings(arguments: argparse.Namespace) -> None:
    """The engine plays both sides, so the defence is as good as the attack."""
    heading("Kings", "Won", "Plies")
    for name, positions in ENDINGS.items():
        lengths = []
        for position in positions:
            game, engine, plies = outplay.load("checkers", position), outplay.Engine(16), 0
            while list(game.moves()) and not game.hint_drawn():
                game.play(engine.search(game, **limit(arguments)).move)
                plies += 1
            lengths.append("drawn" if list(game.moves()) else str(plies))
        row(name, f"{len(lengths) - lengths.count('drawn')} of {len(lengths)}", ", ".join(lengths))


def limit(arguments: argparse.Namespace) -> dict[str, float]:
    return {"nodes": arguments.nodes} if arguments.nodes else {"time": arguments.time}


def match(arguments: argparse.Namespace) -> None:
    deck = [ballot["moves"] for ballot in table("three-move-ballots.tsv") if ballot["class"] != "barred"]
    random.Random(arguments.seed).shuffle(deck)
    with tempfile.TemporaryDirectory() as folder:
        openings = Path(folder, "ballots.txt")
        openings.write_text("\n".join(deck))
        result = outplay.match(
            "checkers",
            "pvs",
            MaterialOnly,
            games=arguments.games or 2 * len(deck),
            openings=openings,
            seed=arguments.seed,
            workers=arguments.workers or None,
            **limit(arguments),
        )
    allowance = f"{arguments.nodes:,} nodes" if arguments.nodes else f"{arguments.time} s"
    heading(*MATCH_TITLES)
    match_row(f"Against material alone, {allowance} a move", result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--depth", type=int, default=11, help="the deepest perft")
    parser.add_argument("--random-games", type=int, default=3000, help="to compare with OpenSpiel")
    parser.add_argument("--games", type=int, help="in the match; by default, each ballot with both colours")
    parser.add_argument("--time", type=float, default=0.02, help="seconds a move")
    parser.add_argument("--nodes", type=int, help="a move, in place of --time")
    parser.add_argument("--workers", type=int, default=2, help="for the match; 0 plays in this process")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for part in arguments.parts:
        globals()[part](arguments)


if __name__ == "__main__":
    main()
