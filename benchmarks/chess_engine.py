"""Chess: the rules against published counts and python-chess, speed beside Stockfish, suites and matches."""

import argparse
import functools
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import chess
from chess_duels import TITLES, Duel, Outplay, Peer
from common import heading, program, reference_data, row, share, timed

import outplay

PERFTS = {
    "Start": (chess.STARTING_FEN, 6),
    "Kiwipete": ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5),
    "Rook ending": ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 7),
}
OPPONENTS: dict[str, tuple[str, dict[str, int | bool]]] = {
    "stockfish": ("Stockfish at `UCI_Elo` 2400", {"UCI_LimitStrength": True, "UCI_Elo": 2400}),
    "glaurung": ("Glaurung", {"OwnBook": False}),
}
ROUNDS = 3
SPEED_TITLES = ("Work", "Outplay, M/s", "Stockfish, M/s", f"Ratio: median and range of {ROUNDS}")


def lines(name: str) -> list[str]:
    return (reference_data() / "data/chess" / name).read_text().splitlines()


def rules(given: argparse.Namespace) -> None:
    counts = 0
    for line in lines("perftsuite.epd"):
        for depth, count in re.findall(r";D([1-5]) (\d+)", line):
            assert outplay.perft(outplay.load("chess", line.split(";")[0]), int(depth)) == int(count), line
            counts += 1
    dice, positions = random.Random(1), 0
    for _ in range(given.random_games):
        game, board = outplay.load("chess"), chess.Board()
        while True:
            positions += 1
            legal = sorted(move.uci() for move in board.legal_moves)
            own = {game.format_move(move): move for move in game.moves()}
            assert sorted(own) == legal and game.format_position() == board.fen(), board.fen()
            if not legal:
                assert game.payoff(game.player) == -board.is_checkmate(), board.fen()
                break
            drawn = board.halfmove_clock >= 100 or board.is_insufficient_material() or board.is_repetition(3)
            assert game.hint_drawn() == drawn, board.fen()
            if drawn:
                break
            word = dice.choice(legal)
            game.play(own[word])
            board.push_uci(word)
    print(f"\nAll {counts} perft counts to depth 5 are right.")
    print(f"{given.random_games:,} random games of {positions:,} positions agree with python-chess.")


def stockfish(*commands: str) -> str:
    script = "\n".join([*commands, "quit", ""])
    return subprocess.run(
        [program("stockfish")], input=script, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ).stdout


def speed_row(name: str, pairs: list[tuple[float, float]]) -> None:
    ratios = sorted(ours / theirs for ours, theirs in pairs)
    medians = (f"{statistics.median(rates) / 1e6:,.2f}" for rates in zip(*pairs, strict=True))
    row(name, *medians, f"{statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})")


def perft(given: argparse.Namespace) -> None:
    heading(*SPEED_TITLES)
    outplay.perft(outplay.load("chess"), 1)
    for name, (fen, depth) in PERFTS.items():
        pairs = []
        for _ in range(ROUNDS):
            count, seconds = timed(outplay.perft, outplay.load("chess", fen), depth)
            output, theirs = timed(stockfish, f"position fen {fen}", f"go perft {depth}")
            assert f"Nodes searched: {count}" in output
            pairs.append((count / seconds, count / (theirs - timed(stockfish, "go perft 1")[1])))
        speed_row(f"Perft {depth}, {name}", pairs)


def speed(given: argparse.Namespace) -> None:
    heading(*SPEED_TITLES)
    pairs, engine = [], outplay.Engine(16)
    for _ in range(ROUNDS):
        output = stockfish("bench")
        fens = [
            fen
            for fen in re.findall(r"Position: \d+/\d+ \((.*)\)", output)
            if not re.search(" [A-H]+[a-h]", fen)
        ]
        found = [engine.search(outplay.load("chess", fen), depth=13) for fen in fens]
        rate = sum(result.nodes for result in found) / sum(result.seconds for result in found)
        pairs.append((rate, int(re.findall(r"Nodes/second\s*: (\d+)", output)[0])))
    speed_row("Search to depth 13 on `bench`'s positions", pairs)


def start(given: argparse.Namespace) -> None:
    heading("A new process", "Seconds")
    with tempfile.TemporaryDirectory() as cache:
        for name, fen in (("Empty cache", PERFTS["Start"][0]), ("Warm cache", PERFTS["Kiwipete"][0])):
            command = [sys.executable, "-m", "outplay", "best", "chess", fen, "--depth", "1"]
            environment = os.environ | {"OUTPLAY_CACHE": cache}
            row(
                name,
                f"{timed(subprocess.run, command, env=environment, check=True, capture_output=True)[1]:.2f}",
            )


def is_solved(problem: str) -> bool:
    board, operations = chess.Board.from_epd(problem)
    game = outplay.load("chess", board.fen())
    return game.format_move(outplay.search(game, time=1).move) in map(str, operations["bm"])


def suites(given: argparse.Namespace) -> None:
    heading("Suite", "Seconds each", "Right", "Of", "Share and 95% interval")
    with ThreadPoolExecutor(given.workers) as pool:
        right = sum(pool.map(is_solved, problems := lines("wac.epd")))
    row("Win at Chess", 1, right, len(problems), share(right, len(problems)))
    mates = re.findall(r"(?m)^(.*) bm #([123]);", "\n".join(lines("mates-le5.epd")))
    right = 0
    for fen, moves in mates:
        found = outplay.search(outplay.load("chess", fen), time=5)
        right += (found.outcome, found.plies) == ("win", 2 * int(moves) - 1)
    row("Mates in 3 or fewer, at their exact distance", 5, right, len(mates), share(right, len(mates)))


def openings(count: int) -> list[str]:
    return random.Random(1).sample(lines("openings-8moves.epd"), count)


def facing(name: str, seconds: float) -> tuple[Outplay, Peer]:
    return Outplay(seconds), Peer(program(name), {"Threads": 1, **OPPONENTS[name][1]}, seconds)


def matches(given: argparse.Namespace) -> None:
    heading(*TITLES)
    for name in given.against:
        title = f"{OPPONENTS[name][0]}, {given.time} s a move"
        Duel(functools.partial(facing, name, given.time)).report(
            title, openings(given.games // 2), given.workers
        )


def threads(given: argparse.Namespace) -> None:
    """One game at a time, since the threads need the cores."""
    heading(*TITLES)
    seconds = given.threads_time
    duel = Duel(lambda: (Outplay(seconds, given.threads), Outplay(seconds)))
    duel.report(f"{given.threads} threads against 1, {seconds} s a move", openings(given.games // 2), 1)


def depths(given: argparse.Namespace) -> None:
    heading(
        "`pvs` to a fixed depth", "Seconds on 1 thread", f"On {given.threads}", "Speed-up", "Times the nodes"
    )
    engine = outplay.Engine()
    for name, depth, positions in (("chess", 15, openings(16)), ("connect4", 17, list("1234567"))):
        seconds, nodes = [0.0, 0.0], [0, 0]
        for position in positions:
            for place, count in enumerate((1, given.threads)):
                engine.clear()
                found = engine.search(outplay.load(name, position), depth=depth, threads=count)
                seconds[place] += found.seconds
                nodes[place] += found.nodes
        figures = (*seconds, seconds[0] / seconds[1], nodes[1] / nodes[0])
        row(f"`{name}`, {len(positions)} openings, depth {depth}", *(f"{figure:.2f}" for figure in figures))


PARTS = {part.__name__: part for part in (rules, perft, speed, start, suites, matches, threads, depths)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--against", nargs="+", choices=OPPONENTS, default=list(OPPONENTS))
    parser.add_argument("--games", type=int, default=200, help="in each match")
    parser.add_argument("--time", type=float, default=0.1, help="seconds a move")
    parser.add_argument("--threads", type=int, default=2, help="to compare with one")
    parser.add_argument("--threads-time", type=float, default=0.02, help="seconds a move in that comparison")
    parser.add_argument(
        "--workers", type=int, default=2, help="games or problems at once; at most one a core"
    )
    parser.add_argument("--random-games", type=int, default=2000)
    arguments = parser.parse_args()
    for chosen in arguments.parts:
        PARTS[chosen](arguments)
