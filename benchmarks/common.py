"""What the benchmarks share: their sizes, the reference data, timing and printing."""

import math
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

SMOKE_VARIABLE = "OUTPLAY_BENCH_SMOKE"
CORES = 2
"""Games played at once, and threads in a search that has several."""
COMMAND = [sys.executable, "-m", "outplay"]
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
MATCH_TITLES = ("Wins, draws, losses", "Score")

T = TypeVar("T")


def sized(full: T, smoke: T) -> T:
    """`smoke` only shows that a script works."""
    return smoke if os.environ.get(SMOKE_VARIABLE) else full


def reference_data() -> Path:
    folder = Path(os.environ.get("OUTPLAY_DATA", Path(__file__).resolve().parents[2] / "shared"))
    if not (folder / "data").is_dir():
        sys.exit("Set OUTPLAY_DATA to the folder that holds data/connect4 and games.")
    return folder


def data_lines(name: str) -> list[str]:
    return (reference_data() / "data" / name).read_text().splitlines()


def connect4_set(name: str, count: int) -> list[tuple[str, int]]:
    """The first positions of one of Pascal Pons's sets, with their values."""
    return [(moves, int(value)) for moves, value in map(str.split, data_lines(f"connect4/{name}")[:count])]


def ffo_endgames(count: int) -> list[tuple[str, int]]:
    """From number 40 on, with their values. Each line lists the best move first."""
    fields = (line.split(";") for line in data_lines("othello/fforum-40-59.obf")[:count])
    return [(position, int(best.split(":")[1])) for position, best, *_ in fields]


def find_program(name: str) -> str | None:
    """Debian keeps its games off the path."""
    return shutil.which(name) or shutil.which(name, path="/usr/games")


def program(name: str) -> str:
    return find_program(name) or sys.exit(f"Install {name} to run this.")


def timed(action: Callable[..., Any], *arguments: Any, **keywords: Any) -> tuple[Any, float]:
    began = time.perf_counter()
    answer = action(*arguments, **keywords)
    return answer, time.perf_counter() - began


def command_seconds(arguments: Sequence[str], cache: str) -> float:
    environment = os.environ | {"OUTPLAY_CACHE": cache}
    return timed(subprocess.run, [*COMMAND, *arguments], env=environment, check=True, capture_output=True)[1]


def heading(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def times(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.1f}" if ratio >= 10 else f"{ratio:.2f}"


def ratios(rates: Sequence[float], others: Sequence[float]) -> str:
    """The median and the range of the rounds' ratios."""
    each = [one / other for one, other in zip(rates, others, strict=True)]
    return f"{times(statistics.median(each))} ({times(min(each))} to {times(max(each))})"


def with_interval(score: float, low: float, high: float) -> str:
    return f"{score:.0%} ({low:.0%} to {high:.0%})"


def share(hits: float, count: int) -> str:
    """A proportion with its 95% Wilson interval."""
    centre = (hits + 1.92) / (count + 3.84)
    half = 1.96 * math.sqrt(hits * (count - hits) / count + 0.96) / (count + 3.84)
    return with_interval(hits / count, max(centre - half, 0), centre + half)


def score_cells(wins: int, draws: int, losses: int, elo_low: float, elo_high: float) -> tuple[str, str]:
    low, high = (1 / (1 + 10 ** (-elo / 400)) for elo in (elo_low, elo_high))
    return f"{wins}, {draws}, {losses}", with_interval(
        (wins + draws / 2) / (wins + draws + losses), low, high
    )


def match_row(name: str, result: Any) -> None:
    """The first player's result, for `outplay.match`."""
    forfeits = sum(player.forfeits for player in result.standings)
    cells = score_cells(result.wins, result.draws, result.losses, result.elo_low, result.elo_high)
    row(f"{name} ({forfeits} forfeited)" if forfeits else name, *cells)
