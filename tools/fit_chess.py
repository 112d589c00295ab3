"""Fits the weights of chess's evaluation to games that the engine plays against itself.

    python tools/fit_chess.py start                    # the rules of thumb in chess_guesses.py
    python tools/fit_chess.py play games-1.jsonl --minutes 2
    python tools/fit_chess.py fit games-1.jsonl        # rewrites games/chess/weights.json

Repeat the last two, fitting to the latest few files. A quiet position's target is the expected result as the
searches of the following moves saw it, each counting less than the one before, and last the real result.
Needs SciPy.
"""

from __future__ import annotations

import argparse
import ctypes
import json
import math
import random
import time
from pathlib import Path
from typing import Any

import chess_self_play as kernels
import numpy as np
from chess_guesses import SIZE, guesses
from scipy import optimize, signal, sparse, special

from outplay.algorithms.hosting.job import Job, Kernel, Request
from outplay.algorithms.hosting.memory import Memory
from outplay.algorithms.pvs import driver
from outplay.games.chess import Chess, evaluation, tables

CENTIPAWNS = (200, 125)
"""In the middle game and in the ending, the advantage that makes the odds e to 1."""
FADE = 0.97
SMOOTHNESS, SHRINKAGE = 6e-4, 5e-4
"""What a centipawn from the guess costs, in squared errors: between neighbouring weights, and in any one."""
SMOOTH_AXES = {tables.SQUARE: (1, 2), tables.MOBILITY: (1,), tables.PRESSURE: (1,)}
GAMES_AT_ONCE = 1000


def write_weights(out: Path, early: np.ndarray, late: np.ndarray) -> None:
    lines, start = [], 0
    for name, shape in tables.TABLES.items():
        rows = [
            json.dumps([round(w) for w in row[start : start + math.prod(shape)]]) for row in (early, late)
        ]
        lines.append(f" {json.dumps(name)}: [\n  {rows[0]},\n  {rows[1]}\n ]")
        start += math.prod(shape)
    out.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def run(memory: Memory, kernel: Any, errand: Any, **arrays: np.ndarray) -> None:
    job = Job(memory, Chess(), Request())

    def drive(search: kernels.Fitting) -> None:
        job.use_table(search)
        driver.prepare(job, search, is_selective=True)
        search.errand = ctypes.addressof(errand)
        job.call()

    for name, array in arrays.items():
        setattr(errand, name, array.ctypes.data)
    job.run("pvs", Kernel(kernel, kernels.Fitting), drive)


def play(path: Path, minutes: float, most_games: float, nodes: int) -> None:
    memory, games = Memory(1 << 19), 0
    moves, scores = np.zeros((2, kernels.LONGEST_GAME), np.int32)
    with path.open("a", encoding="utf-8") as file:
        while time.process_time() < 60 * minutes and games < most_games:
            game = kernels.Playing(
                seed=random.getrandbits(62), random_moves=random.randint(4, 8), nodes=nodes
            )
            run(memory, kernels.play, game, moves=moves, scores=scores)
            if game.length <= game.random_moves:
                continue
            record = {"moves": moves[: game.length], "scores": scores[game.random_moves : game.length]}
            print(
                json.dumps({**record, "result": game.result}, default=np.ndarray.tolist),
                file=file,
                flush=True,
            )
            games += 1
    print(f"{games:,} games")


def odds_scale(phase: Any) -> Any:
    return CENTIPAWNS[0] * phase + CENTIPAWNS[1] * (1 - phase)


def targets_of(record: dict[str, Any]) -> np.ndarray:
    """For each move, what the later scores and the result say of the position before it."""
    scores = np.pad(record["scores"], (len(record["moves"]) - len(record["scores"]), 0))
    usual_phase = np.clip(1.2 - np.arange(len(scores)) / 100, 0.2, 1)
    expected = special.expit(scores / odds_scale(usual_phase))
    return signal.lfilter([1 - FADE], [1, -FADE], expected[::-1], zi=[FADE * record["result"]])[0][::-1]


def rows_of(memory: Memory, records: list[dict[str, Any]]) -> tuple[sparse.csr_matrix, np.ndarray]:
    """The terms of a third of the quiet positions; and their targets, phases and winnabilities."""
    moves = np.concatenate([record["moves"] for record in records]).astype(np.int32)
    wanted = np.concatenate(
        [[2] + [p >= 8 and p % 3 == len(r["moves"]) % 3 for p in range(1, len(r["moves"]))] for r in records]
    )
    most = np.count_nonzero(wanted)
    ends, facts = np.zeros(most + 1, np.int64), np.zeros((most, 4), np.int32)
    columns, counts = np.zeros((2, most * kernels.MOST_TERMS), np.int16)
    reading = kernels.Reading(length=len(moves))
    parts = {"ends": ends, "columns": columns, "counts": counts, "facts": facts}
    run(memory, kernels.read, reading, moves=moves, wanted=wanted.astype(np.int32), **parts)
    ends, facts = ends[: reading.rows + 1], facts[: reading.rows]
    matrix = sparse.csr_matrix(
        (counts[: ends[-1]], columns[: ends[-1]], ends), (reading.rows, SIZE), np.float32
    )
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    targets = np.concatenate([targets_of(record) for record in records])[facts[:, 0]]
    return matrix, np.column_stack(
        [targets, facts[:, 1] / evaluation.OPENING, facts[:, 2:] / evaluation.UNSCALED]
    )


def penalties() -> sparse.csr_matrix:
    """The matrix P for which w.P.w is the cost of rough or large weights."""
    pairs, start = [], 0
    for shape in tables.TABLES.values():
        places = start + np.arange(math.prod(shape)).reshape(shape)
        for axis in SMOOTH_AXES.get(start, ()):
            pairs += zip(np.delete(places, 0, axis).flat, np.delete(places, -1, axis).flat, strict=True)
        start += places.size
    rows = np.repeat(np.arange(len(pairs)), 2)
    steps = sparse.csr_matrix((np.tile([1.0, -1.0], len(pairs)), (rows, np.ravel(pairs))), (len(pairs), SIZE))
    shrinkage = np.full(SIZE, SHRINKAGE)
    shrinkage[tables.MATERIAL : tables.MATERIAL + 5] /= 10
    return SMOOTHNESS * steps.T @ steps + sparse.diags(shrinkage)


def fit(paths: list[Path], out: Path) -> None:
    records = [json.loads(line) for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    memory, starts = Memory(0), range(0, len(records), GAMES_AT_ONCE)
    matrices, facts = zip(*(rows_of(memory, records[at : at + GAMES_AT_ONCE]) for at in starts), strict=True)
    counts = sparse.vstack(matrices, "csr")
    targets, phase, white_share, black_share = np.concatenate(facts).T
    scale = odds_scale(phase)
    taper, penalty = np.stack([phase, 1 - phase], axis=1), penalties()
    # Common terms get short steps and rare ones long, which the optimiser would take an age to learn.
    curvature = 0.06 * (counts.power(2).T @ (taper / scale[:, None]) ** 2) + 2 * penalty.diagonal()[:, None]
    step = curvature**-0.5
    origin = guesses()

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        change = scaled.reshape(SIZE, 2) * step
        sums = counts @ (origin + change).astype(np.float32)
        slopes = taper * (np.where(sums[:, 1] > 0, white_share, black_share) / scale)[:, None]
        expected = special.expit((sums * slopes).sum(axis=1))
        errors, pull = expected - targets, penalty @ change
        pushes = slopes * (2 * errors * expected * (1 - expected))[:, None]
        gradient = counts.T @ pushes.astype(np.float32) + 2 * pull
        return errors @ errors + (change * pull).sum(), (gradient * step).ravel()

    found = optimize.minimize(loss, np.zeros(2 * SIZE), jac=True, method="L-BFGS-B", options={"maxiter": 60})
    write_weights(out, *(origin + found.x.reshape(SIZE, 2) * step).T)
    print(f"{len(targets):,} positions: the error is {found.fun / loss(0 * found.x)[0]:.1%} of the guesses'")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=("start", "play", "fit"))
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--minutes", type=float, default=2, help="of processor time, for play")
    parser.add_argument("--games", type=int, default=math.inf, help="at most, for play")
    parser.add_argument("--nodes", type=int, default=600, help="after which a move goes no deeper")
    parser.add_argument("--out", type=Path, default=evaluation.WEIGHTS_FILE, help="for start and fit")
    given = parser.parse_args()
    if given.step == "start":
        write_weights(given.out, *guesses().T)
    elif not given.files:
        parser.error("give a file of games")
    elif given.step == "play":
        play(given.files[0], given.minutes, given.games, given.nodes)
    else:
        fit(given.files, given.out)


if __name__ == "__main__":
    main()
