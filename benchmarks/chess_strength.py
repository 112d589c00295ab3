"""Chess matches against Glaurung, Ethereal and a limited Stockfish, and test suites."""

import functools
import re
from concurrent.futures import ThreadPoolExecutor

import chess
from chess_duels import Duel, Outplay, Peer, openings
from common import CORES, MATCH_TITLES, data_lines, heading, program, row, share, sized

import outplay

OPPONENTS: dict[str, tuple[str, int, dict[str, int | bool]]] = {
    "glaurung": ("Glaurung", 16, {"OwnBook": False}),
    "ethereal-chess": ("Ethereal", 32, {}),
    "stockfish": ("Stockfish at `UCI_Elo` 2400", 32, {"UCI_LimitStrength": True, "UCI_Elo": 2400}),
}
"""Each one's title, number of games and options."""
MOVE_SECONDS = sized(0.1, 0.01)
PROBLEMS, PROBLEM_SECONDS, MATE_SECONDS = sized(None, 2), 0.2, 1


def facing(name: str) -> tuple[Outplay, Peer]:
    return Outplay(MOVE_SECONDS), Peer(program(name), {"Threads": 1, **OPPONENTS[name][2]}, MOVE_SECONDS)


def finds_best_move(problem: str) -> bool:
    board, operations = chess.Board.from_epd(problem)
    game = outplay.load("chess", board.fen())
    return game.format_move(outplay.search(game, time=PROBLEM_SECONDS).move) in map(str, operations["bm"])


def finds_mate(problem: tuple[str, str]) -> bool:
    fen, moves = problem
    found = outplay.search(outplay.load("chess", fen), time=MATE_SECONDS)
    return (found.outcome, found.plies) == ("win", 2 * int(moves) - 1)


def main() -> None:
    heading(f"{MOVE_SECONDS} s a move, against", *MATCH_TITLES)
    for name, (title, games, _) in OPPONENTS.items():
        Duel(functools.partial(facing, name)).report(title, openings(sized(games, 2) // 2))
    heading("Suite", "Seconds each", "Problems", "Right")
    mates = re.findall(r"(?m)^(.*) bm #([123]);", "\n".join(data_lines("chess/mates-le5.epd")))
    for title, seconds, is_right, problems in (
        ("Win at Chess", PROBLEM_SECONDS, finds_best_move, data_lines("chess/wac.epd")[:PROBLEMS]),
        ("Mates in 3 or fewer, at their exact distance", MATE_SECONDS, finds_mate, mates[:PROBLEMS]),
    ):
        with ThreadPoolExecutor(CORES) as pool:
            row(title, seconds, len(problems), share(sum(pool.map(is_right, problems)), len(problems)))


if __name__ == "__main__":
    main()
