"""What the benchmarks share: the reference data's place, timing and printing."""

import math
import os
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any


def reference_data() -> Path:
    folder = Path(os.environ.get("OUTPLAY_DATA", Path(__file__).resolve().parents[2] / "shared"))
    if not (folder / "data").is_dir():
        sys.exit("Set OUTPLAY_DATA to the folder that holds data/connect4 and games.")
    return folder


def timed(action: Callable[..., Any], *arguments: Any, **keywords: Any) -> tuple[Any, float]:
    began = time.perf_counter()
    answer = action(*arguments, **keywords)
    return answer, time.perf_counter() - began


def heading(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def program(name: str) -> str:
    """A peer's executable. Debian keeps its games off the path."""
    found = shutil.which(name) or shutil.which(name, path="/usr/games")
    return found or sys.exit(f"Install {name} to run this.")


def share(hits: float, count: int) -> str:
    """A proportion with its 95% Wilson interval."""
    centre = (hits + 1.92) / (count + 3.84)
    half = 1.96 * math.sqrt(hits * (count - hits) / count + 0.96) / (count + 3.84)
    return f"{hits / count:.1%} ({centre - half:.1%} to {centre + half:.1%})"


MATCH_TITLES = ("Match", "Games", "Wins, draws, losses", "Score", "95% interval", "Elo", "Forfeits")


def match_row(name: str, result: Any) -> None:
    """The first player's result, for `outplay.match`."""
    low, high = (1 / (1 + 10 ** (-elo / 400)) for elo in (result.elo_low, result.elo_high))
    row(
        name,
        result.games,
        f"{result.wins}, {result.draws}, {result.losses}",
        f"{(result.wins + result.draws / 2) / result.games:.1%}",
        f"{low:.1%} to {high:.1%}",
        f"{result.elo:+.0f}",
        sum(player.forfeits for player in result.standings),
    )
