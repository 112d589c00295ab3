"""Exports beside native code and boardgame.io, and a window's frames beside a search."""

import gzip
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from common import heading, program, ratios, reference_data, row, sized, timed

import outplay

HERE = Path(__file__).resolve().parent
SECONDS, ROUNDS = sized((0.5, 5), (0.01, 1))
SAMPLES = ("connect_four", "breakthrough", "hex_game", "kalah", "pig", "hidden/whist", "hidden/courtiers")
FRAMES = """
import os, sys, time, pygame, pygame_opponent as example
stamps, flip = [], pygame.display.flip
def watched():
    flip()
    stamps.append(time.perf_counter())
    if len(stamps) % 10 == 0:
        place = len(stamps) * 8 % 560, 0
        pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=place))
    if stamps[-1] > stamps[0] + float(sys.argv[1]):
        pygame.event.post(pygame.event.Event(pygame.QUIT))
pygame.display.flip = watched
example.main()
print([later - earlier for earlier, later in zip(stamps, stamps[1:])])
"""


def in_node(*arguments):
    command = [program("node"), HERE / "exports.mjs", *map(str, arguments)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def beside_native(game, folder, algorithm):
    native, exported = [], []
    for seed in range(ROUNDS):
        result = outplay.search(game, time=SECONDS, algorithm=algorithm, seed=seed)
        native.append(result.nodes / result.seconds)
        options = {"nodes": result.nodes, "algorithm": algorithm, "seed": seed}
        exported.append(in_node("search", folder, json.dumps(options)))
    return f"`{algorithm}` {ratios(exported, native)}"


def samples(root):
    heading("Sample", "Seconds to export", "KB gzipped", "First move, ms", "Share of native speed")
    for name in sized(SAMPLES, SAMPLES[:1]):
        game, folder = outplay.load(reference_data() / "games" / f"{name}.py", seed=0), root / name
        done, seconds = timed(outplay.export, game, "web", folder)
        size = sum(len(gzip.compress((folder / f"engine.{end}").read_bytes())) for end in ("wasm", "mjs"))
        first = statistics.median(in_node("first", folder) for _ in range(ROUNDS))
        shares = "; ".join(beside_native(game, folder, each) for each in done.algorithms if each != "maxn")
        row(f"`{name}.py`", f"{seconds:.0f}", f"{size / 1000:.0f}", f"{first:.0f}", shares)


def beside_boardgame(folder):
    heading("Connect Four, simulations a second", "Export", "boardgame.io's `MCTSBot`", "Ratio")
    ours, theirs = [], []
    for seed in range(ROUNDS):
        ours.append(
            in_node("search", folder, json.dumps({"time": SECONDS, "algorithm": "mcts", "seed": seed}))
        )
        theirs.append(in_node("boardgame", HERE.parent / "build" / "boardgame", sized(1000, 5)))
    row("Under Node", *(f"{statistics.median(rates):,.0f}" for rates in (ours, theirs)), ratios(ours, theirs))


def frames(cache):
    heading("`pygame_opponent.py`", "Frames", "Longest, ms", "Over 25 ms")
    settings = {
        "SDL_VIDEODRIVER": "dummy",
        "OUTPLAY_CACHE": str(cache),
        "PYTHONPATH": str(HERE.parent / "examples"),
    }
    for title in ("First run, which compiles", "Second run"):
        command = [sys.executable, "-c", FRAMES, str(40 * SECONDS)]
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, check=True)
        gaps = json.loads(done.stdout.splitlines()[-1])
        row(title, f"{len(gaps):,}", f"{1000 * max(gaps):.0f}", sum(gap > 0.025 for gap in gaps))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        samples(Path(scratch))
        beside_boardgame(Path(scratch, SAMPLES[0]))
        frames(Path(scratch, "cache"))
