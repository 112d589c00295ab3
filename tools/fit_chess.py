"""Fits the weights of chess's evaluation to games that the engine plays against itself.

    python tools/fit_chess.py start                    # material and mobility only
    python tools/fit_chess.py play games-1.jsonl --minutes 2
    python tools/fit_chess.py fit games-1.jsonl        # rewrites games/chess/weights.json

Repeat the last two, fitting to the latest few files. A quiet position's target is the expected result as the
searches of the following moves saw it, each counting less than the one before, and last the real result.
Needs SciPy.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import math
import random
import time
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy import optimize, sparse, special

from outplay.algorithms import pvs
from outplay.drivers import selective
from outplay.drivers.job import Finding, Job
from outplay.drivers.limits import Limits
from outplay.drivers.memory import Memory
from outplay.games.chess import Chess, evaluation, terms
from outplay.games.chess.bitboards import EMPTY, PAWN
from outplay.games.chess.exchange import captured_kind

CENTIPAWNS = 200
"""An advantage of this much makes the odds e to 1."""
FADE = 0.9
WON, LEVEL = 900, 12
SMOOTHNESS, SHRINKAGE = 3e-4, 5e-5
"""The cost, in squared errors of one position, of a centipawn between neighbouring weights and in any one."""
SMOOTH_AXES = {terms.SQUARE: (1, 2), terms.MOBILITY: (1,), terms.PRESSURE: (1,)}
SIZE = sum(map(math.prod, terms.TABLES.values()))


def write_weights(early: np.ndarray, late: np.ndarray) -> None:
    lines, start = [], 0
    for name, shape in terms.TABLES.items():
        rows = [
            json.dumps([round(w) for w in row[start : start + math.prod(shape)]]) for row in (early, late)
        ]
        lines.append(f" {json.dumps(name)}: [\n  {rows[0]},\n  {rows[1]}\n ]")
        start += math.prod(shape)
    evaluation.WEIGHTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def first_weights() -> np.ndarray:
    weights = np.zeros(SIZE)
    weights[terms.MATERIAL : terms.MATERIAL + 5] = 100, 300, 300, 500, 900
    weights[terms.MOBILITY : terms.MOBILITY + 4 * 28] = np.tile(3 * (np.minimum(np.arange(28), 14) - 6), 4)
    return weights


def think(job: Job) -> Finding:
    """`Engine.search`, without turning the whole line into moves, which would double the time."""
    job.use_table()
    return selective.deepen(job)


def play_game(memory: Memory, dice: random.Random, nodes: int) -> dict[str, Any]:
    """A few random moves, then the engine's. The scores and the result are White's."""
    game, moves, scores = Chess(), [], []
    while len(moves) < dice.randint(4, 12) and (legal := list(game.moves())):
        moves.append(dice.choice(legal))
        game.play(moves[-1])
    while any(game.moves()) and not game.hint_drawn():
        job = Job(memory, game, Limits(nodes=nodes), None)
        found = job.run("pvs", pvs.run, think)
        score = 3000 * found.value if found.outcome else found.value
        scores.append(round(-score if game.player else score))
        moves.append(job.moves[found.steps[0][1]])
        game.play(moves[-1])
        if len(scores) >= 4 and (min(scores[-4:]) > WON or max(scores[-4:]) < -WON):
            return {"moves": moves, "scores": scores, "result": float(scores[-1] > 0)}
        if len(scores) >= 60 and game.clock >= 12 and max(map(abs, scores[-10:])) < LEVEL:
            break
    result = 0.5 if any(game.moves()) else (1 + game.payoff(0)) / 2
    return {"moves": moves, "scores": scores, "result": result}


def play(path: Path, minutes: float, nodes: int) -> None:
    memory, dice, games = Memory(1 << 20), random.Random(), 0
    with path.open("a", encoding="utf-8") as file:
        while time.process_time() < 60 * minutes:
            print(json.dumps(play_game(memory, dice, nodes)), file=file, flush=True)
            games += 1
    print(f"{games} games")


def quiet_positions(record: dict[str, Any]) -> Iterator[tuple[Chess, float]]:
    """Each with its target."""
    targets, target = [], record["result"]
    for score in reversed(record["scores"]):
        target = FADE * target + (1 - FADE) * special.expit(score / CENTIPAWNS)
        targets.append(target)
    game, random_moves = Chess(), len(record["moves"]) - len(targets)
    for ply, move in enumerate(record["moves"]):
        is_quiet = not game.checkers and captured_kind(game, move) == EMPTY and not move >> 12
        if ply >= random_moves and is_quiet and game.pieces[PAWN] and game.clock < 30:
            yield game, targets[random_moves - ply - 1]
        game.play(move)


def table_of(path: Path) -> dict[str, np.ndarray]:
    """The terms of a file's positions, as a sparse matrix's parts. They are kept beside the file."""
    stamp = hashlib.sha256(Path(terms.__file__).read_bytes() + path.read_bytes()).hexdigest()[:12]
    kept = path.with_suffix(f".{stamp}.npz")
    if not kept.exists():
        columns, counts, ends, facts = array("i"), array("f"), array("i", [0]), []
        for line in path.read_text(encoding="utf-8").splitlines():
            for game, target in quiet_positions(json.loads(line)):
                found = [term for term in terms.terms(game) if term[1]]
                columns.extend([column for column, _ in found])
                counts.extend([count for _, count in found])
                ends.append(len(columns))
                shares = [evaluation.winnability(game, side) / evaluation.UNSCALED for side in (0, 1)]
                facts.append((target, evaluation.phase(game) / evaluation.OPENING, *shares))
        np.savez(kept, columns=columns, counts=counts, ends=ends, facts=facts)
    return dict(np.load(kept))


def penalties() -> sparse.csr_matrix:
    """The matrix P for which w.P.w is the cost of rough or large weights."""
    pairs, start = [], 0
    for shape in terms.TABLES.values():
        places = start + np.arange(math.prod(shape)).reshape(shape)
        for axis in SMOOTH_AXES.get(start, ()):
            pairs += zip(np.delete(places, 0, axis).flat, np.delete(places, -1, axis).flat, strict=True)
        start += places.size
    rows = np.repeat(np.arange(len(pairs)), 2)
    steps = sparse.csr_matrix((np.tile([1.0, -1.0], len(pairs)), (rows, np.ravel(pairs))), (len(pairs), SIZE))
    shrinkage = np.full(SIZE, SHRINKAGE)
    shrinkage[terms.MATERIAL : terms.MATERIAL + 5] /= 10
    return SMOOTHNESS * steps.T @ steps + sparse.diags(shrinkage)


def fit(paths: list[Path]) -> None:
    tables = [table_of(path) for path in paths]
    parts = [(t["counts"], t["columns"], t["ends"]) for t in tables]
    counts = sparse.vstack([sparse.csr_matrix(part, (len(part[2]) - 1, SIZE)) for part in parts], "csr")
    counts.sum_duplicates()
    counts.eliminate_zeros()
    targets, phase, white_share, black_share = np.concatenate([t["facts"] for t in tables]).T
    taper, penalty = np.stack([phase, 1 - phase], axis=1), penalties()
    # Common terms get short steps and rare ones long, which the optimiser would take an age to learn.
    curvature = 0.06 * (counts.power(2).T @ taper**2) / CENTIPAWNS**2 + 2 * penalty.diagonal()[:, None]
    step = curvature**-0.5
    origin = np.stack([first_weights()] * 2, axis=1)

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        change = scaled.reshape(SIZE, 2) * step
        sums = counts @ (origin + change).astype(np.float32)
        slopes = taper * np.where(sums[:, 1] > 0, white_share, black_share)[:, None] / CENTIPAWNS
        expected = special.expit((sums * slopes).sum(axis=1))
        errors, pull = expected - targets, penalty @ change
        pushes = slopes * (2 * errors * expected * (1 - expected))[:, None]
        gradient = counts.T @ pushes.astype(np.float32) + 2 * pull
        return errors @ errors + (change * pull).sum(), (gradient * step).ravel()

    found = optimize.minimize(loss, np.zeros(2 * SIZE), jac=True, method="L-BFGS-B", options={"maxiter": 80})
    write_weights(*(origin + found.x.reshape(SIZE, 2) * step).T)
    print(f"{len(targets):,} positions, mean squared error {found.fun / len(targets):.5f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=("start", "play", "fit"))
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--minutes", type=float, default=2, help="of processor time, for play")
    parser.add_argument("--nodes", type=int, default=2000, help="for each move")
    given = parser.parse_args()
    if given.step == "start":
        write_weights(first_weights(), first_weights())
    elif not given.files:
        parser.error("give a file of games")
    elif given.step == "play":
        play(given.files[0], given.minutes, given.nodes)
    else:
        fit(given.files)


if __name__ == "__main__":
    main()
