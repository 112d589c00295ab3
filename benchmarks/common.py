"""What the benchmarks share: the reference data's place, timing and printing."""

import os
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
