"""GTP's final_score and final_status_list beside GNU Go's, on finished 9x9 games."""

import argparse
import functools
import json
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from common import COMMAND, CORES, heading, program, row, sized

import outplay
from outplay.games.go import Go, tactics
from outplay.games.go.board import PASS

LONGEST_GAME = 250
FIRST_SEED = 1000
"""The judgement was developed on the games of lower seeds."""


class Engine:
    def __init__(self, *command: str) -> None:
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, command: str) -> str:
        print(command, file=self._process.stdin, flush=True)
        reply = "".join(iter(self._process.stdout.readline, "\n"))
        if not reply.startswith("="):
            sys.exit(f"{command}: {reply}")
        return reply[1:].strip()

    def set_up(self, moves: list[str]) -> None:
        for command in "boardsize 9", "clear_board", "komi 7.5":
            self.ask(command)
        for number, move in enumerate(moves):
            self.ask(f"play {'bw'[number % 2]} {move}")

    def verdict(self, moves: list[str]) -> dict:
        self.set_up(moves)
        stones = {
            status: sorted(self.ask(f"final_status_list {status}").split()) for status in ("dead", "seki")
        }
        return {**stones, "score": self.ask("final_score")}


@functools.cache
def gnugo(level: int) -> Engine:
    rules = "--chinese-rules --positional-superko --never-resign --seed 1"
    return Engine(program("gnugo"), "--mode", "gtp", "--level", str(level), *rules.split())


def finished_game(opening: int, seed: int) -> list[str]:
    game, dice, moves, player = outplay.load("go"), random.Random(seed), [], gnugo(1)
    for _ in range(opening):
        game.play(move := dice.choice([move for move in game.moves() if move]))
        moves.append(game.format_move(move))
    player.set_up(moves)
    while moves[-2:] != ["PASS", "PASS"] and len(moves) < LONGEST_GAME:
        moves.append(player.ask(f"genmove {'bw'[len(moves) % 2]}"))
    return moves


def standoff(seed: int) -> list[str]:
    """Random moves, but no self-atari and no filling of an eye, until a game ends with a shared liberty."""
    dice = random.Random(seed)
    while True:
        game = outplay.load("go")
        while game.passes < 2 and game.past_count < LONGEST_GAME:
            points = dice.sample(game.empties[: game.empty_count], game.empty_count)
            game.play(next((point for point in points if is_harmless(game, point)), PASS))
        if game.passes == 2 and any(touches == 3 for _, touches in game.regions()):
            return game.format_position().split()


def is_harmless(game: Go, point: int) -> bool:
    harm = tactics.is_eye(game, point, game.player) or tactics.is_self_atari(game, point, game.player)
    return not harm and game.is_legal(point)


SOURCES = {
    "4": ("GNU Go's, after 4 random moves", functools.partial(finished_game, 4)),
    "40": ("GNU Go's, after 40 random moves", functools.partial(finished_game, 40)),
    "standoff": ("Random, ending with a shared liberty", standoff),
}


def judged_game(folder: Path, source: str, seed: int) -> tuple[list[str], dict]:
    path = folder / f"{source}-{seed}.json"
    if not path.exists():
        path.write_text(json.dumps([moves := SOURCES[source][1](seed), gnugo(10).verdict(moves)]))
    return json.loads(path.read_text())


def compare(arguments: argparse.Namespace, folder: Path) -> None:
    seeds = range(FIRST_SEED, FIRST_SEED + arguments.games)
    with ProcessPoolExecutor(CORES) as pool:
        games = {
            name: list(pool.map(functools.partial(judged_game, folder, name), seeds)) for name in SOURCES
        }
    ours = Engine(*COMMAND, "gtp")
    heading("Finished 9x9 games", "Number", "Same winner", "Same score", "Same dead stones", "Same seki")
    with_seki = []
    for name, (title, _) in SOURCES.items():
        pairs = []
        for moves, theirs in games[name]:
            pairs.append((mine := ours.verdict(moves), theirs))
            if arguments.show and mine != theirs:
                print(*moves, ours.ask("showboard"), f"\nOutplay: {mine}\nGNU Go:  {theirs}", file=sys.stderr)
        report(title, pairs)
        with_seki += [(mine, theirs) for mine, theirs in pairs if theirs["seki"]]
    report("All in which GNU Go sees seki", with_seki)


def report(title: str, pairs: list[tuple[dict, dict]]) -> None:
    winners = sum(mine["score"][0] == theirs["score"][0] for mine, theirs in pairs)
    same = [sum(mine[key] == theirs[key] for mine, theirs in pairs) for key in ("score", "dead", "seki")]
    row(title, len(pairs), winners, *same)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=sized(20, 1), help="of each kind")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="store the games there, and use them again")
    parser.add_argument("--show", action="store_true", help="print each disagreement")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        compare(arguments, folder)


if __name__ == "__main__":
    main()
