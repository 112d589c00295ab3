"""`solve` on rules with no hints, tables, and both on workers."""

import random
import resource
import tempfile
from pathlib import Path

from common import heading, reference_data, row, sized, timed, times

import outplay

OWN = Path(__file__).with_name("games")
SECONDS = sized(1200, 0.1)
SOLVED = (
    ("Domineering, 7x7", "domineering.py", 0),
    ("Hex, 5x5", "plain_hex.py", 0),
    ("Cram, 5x6", "cram.py", 0),
    ("Reversi", "reversi.py", 40),
    ("Ultimate tic-tac-toe", "ultimate.py", 40),
    ("`breakthrough.py`", "breakthrough.py", 0),
    ("`connect_four.py`", "connect_four.py", 12),
    ("`hex_game.py`, 5x5", "hex_game.py:size=5", 2),
    ("`kalah.py`, 5 pits of 3", "kalah.py:pits=5,seeds=3", 0),
    ("`nim.py`, heaps of 6 to 11", "nim.py:heaps=(6,7,8,9,10,11)", 0),
)
TABLES = (
    ("KQK", "chess", "8/8/8/5k2/8/8/1Q6/K7 w - - 0 1"),
    ("KRK", "chess", "8/8/8/8/8/2k5/1R6/K7 w - - 0 1"),
    ("KPK", "chess", "8/8/8/1k6/8/8/K5P1/8 w - - 0 1"),
    ("Connect Four, 5x4", "connect4:width=5,height=4", None),
    ("KBNK", "chess", "8/8/8/4k3/8/8/8/KBN5 w - - 0 1"),
    ("Connect Four, 6x4", "connect4:width=6,height=4", None),
)


def position(name: str, plies: int) -> outplay.Game:
    folder = OWN if (OWN / name.partition(":")[0]).exists() else reference_data() / "games"
    game, dice = outplay.load(str(folder / name)), random.Random(1)
    for _ in range(plies):
        game.play(dice.choice(list(game.moves())))
    return game


def solves() -> None:
    heading("Game", "Random plies first", "Value", "Method", "Million nodes", "Seconds")
    for title, name, plies in SOLVED:
        result = outplay.solve(position(name, plies), time=SECONDS)
        value = f"{result.value:g}" if result.exact else "unfinished"
        row(
            title,
            plies,
            value,
            f"`{result.algorithm}`",
            f"{result.nodes / 1e6:,.0f}",
            f"{result.seconds:.1f}",
        )


def tables(out: Path) -> None:
    heading("Table", "Positions", "Longest win, plies", "Seconds", "File, MB", "Most memory so far, MB")
    for title, spec, text in TABLES[: sized(None, 1)]:
        table, seconds = timed(outplay.tabulate, outplay.load(spec, text), out)
        memory, size = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10, out.stat().st_size >> 20
        row(title, f"{len(table):,}", table.longest_win, f"{seconds:.0f}", f"{size:,}", f"{memory:,}")


def solve_on_workers() -> None:
    heading("Seconds", "Alone", "Two threads", "One worker", "Two workers", "Two workers against one")
    ways = ({}, {"threads": 2}, {"workers": 1}, {"workers": 2})
    for title, name in (("7x7 Domineering", "domineering.py"), ("`breakthrough.py`", "breakthrough.py")):
        seconds = [timed(outplay.solve, position(name, 0), time=SECONDS, **way)[1] for way in ways]
        row(f"Solving {title}", *(f"{each:.0f}" for each in seconds), times(seconds[2] / seconds[3]))


def table_on_workers(title: str, game: outplay.Game, out: Path) -> None:
    alone, one, two = (timed(outplay.tabulate, game, out, workers=count)[1] for count in (None, 1, 2))
    row(f"A table of {title}", f"{alone:.0f}", "", f"{one:.0f}", f"{two:.0f}", times(one / two))


def tables_on_workers(out: Path) -> None:
    outplay.tabulate(position("hex_game.py", 4), out)  # which compiles it
    table_on_workers("`hex_game.py`, after one ply", position("hex_game.py", sized(1, 8)), out)
    table_as_python(out)


def table_as_python(out: Path) -> None:
    game = position("hex_game.py", sized(5, 10))
    game.hint_compile = False
    table_on_workers("the same after five, as Python", game, out)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        tables(Path(scratch, "table"))
        solves()
        solve_on_workers()
        tables_on_workers(Path(scratch, "table"))
