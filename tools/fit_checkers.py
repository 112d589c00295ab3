"""Fits the checkers evaluation to games that it plays against itself, and writes its weights.

python tools/fit_checkers.py [--rounds N] [--positions N] [--depth N] [--resume] [--out FILE]

It starts from material alone. Each round plays games with the weights so far, and fits a logistic model to
the quiet positions of the last few rounds, whose targets mix later search values with the result.
"""

import argparse
import ctypes
import json
import time
from pathlib import Path

import checkers_self_play as self_play
import numpy as np

from outplay.algorithms.hosting.job import Job, Kernel, Request
from outplay.algorithms.hosting.memory import Memory
from outplay.compiler.types.structs import point
from outplay.games.checkers import Checkers, evaluation
from outplay.games.checkers.board import turned

ROUNDS_KEPT = 4
BATCHES = 48
EPOCHS = 5
SHRINKAGE = np.array([[4.0], [1.5]])
"""How firmly a pattern's mean weight, and its change over the game, are held to zero."""
TABLE_SIZE = len(evaluation.WINDOWS) * evaluation.PATTERN_SIZE
TERNARY = np.array(evaluation.TERNARY)


class Student(Checkers):
    """Arrays are passed to compiled code at run time, so new weights need no new compilation."""

    def __init__(self, fitted: dict[str, list[list[int]]]) -> None:
        super().__init__()
        self.weights = np.array(evaluation.paired(*fitted["terms"]), np.int32)
        self.table = np.array(evaluation.paired(*fitted["patterns"]), np.int32)

    def evaluate(self, player: int) -> int:
        score = evaluation.for_black(self, self.weights, self.table)
        return -score if player else score


class Boards(np.ndarray):
    """Many bitboards that answer as one integer does."""

    def bit_count(self) -> np.ndarray:
        return np.bitwise_count(self).astype(np.int16)


def terms_of(own: Boards, theirs: Boards, kings: Boards, to_move: Boards) -> np.ndarray:
    groups = (
        *evaluation.men_terms(own, theirs, kings, to_move),
        *evaluation.king_terms(own, theirs, kings, to_move),
        *evaluation.chase_terms(own, theirs, kings),
    )
    return np.array([term for group in groups for term in group], np.int16)


class Batch:
    def __init__(self, positions: np.ndarray, targets: np.ndarray) -> None:
        black, white, kings, player = (column.copy().view(Boards) for column in positions.T)
        sides = [(black, white, kings, 1 - player), (turned(white), turned(black), turned(kings), player)]
        self.terms = (terms_of(*sides[0]) - terms_of(*sides[1])).astype(np.int8)
        self.patterns = np.array(
            [
                evaluation.pattern(own & ~crowned, theirs & ~crowned, window, TERNARY)
                for own, theirs, crowned, _ in sides
                for window in range(len(evaluation.WINDOWS))
            ],
            np.uint16,
        )
        self.signs = np.repeat(np.float32([1, -1]), len(evaluation.WINDOWS))
        self.phase = np.float32(
            np.bitwise_count(positions[:, 0] | positions[:, 1]) / evaluation.ALL_PIECES - 0.5
        )
        self.targets = targets

    def dense(self) -> np.ndarray:
        return np.concatenate([self.terms, self.terms * self.phase])

    def totals(self, amounts: np.ndarray, signs: np.ndarray) -> np.ndarray:
        """For each pattern, the sum of the amounts of the positions that hold it."""
        return np.bincount(self.patterns.ravel(), np.outer(signs, amounts).ravel(), TABLE_SIZE)


class Model:
    """In logits. Each weight is a mean (row 0) and a change from the empty board to the full one (row 1)."""

    def __init__(self, fitted: dict[str, list[list[int]]]) -> None:
        self.terms, self.table = (
            np.array([(full + bare) / 2, full - bare]) / self_play.UNITS_PER_LOGIT
            for full, bare in (np.array(fitted[part]) for part in ("terms", "patterns"))
        )

    def fitted(self) -> dict[str, list[list[int]]]:
        return {
            part: np.rint(np.array([mean + change / 2, mean - change / 2]) * self_play.UNITS_PER_LOGIT)
            .astype(int)
            .tolist()
            for part, (mean, change) in (("terms", self.terms), ("patterns", self.table))
        }

    def expected(self, batch: Batch, dense: np.ndarray) -> np.ndarray:
        mean, change = batch.signs @ self.table.astype(np.float32).take(batch.patterns, axis=1)
        logits = self.terms.astype(np.float32).ravel() @ dense + mean + change * batch.phase
        return 0.5 + np.tanh(logits / 2) / 2

    def error(self, batch: Batch) -> float:
        return float(np.sqrt(np.mean((self.expected(batch, batch.dense()) - batch.targets) ** 2)))

    def fit(self, batches: list[Batch], dice: np.random.Generator) -> None:
        """Gradient descent, scaled by the curvature: all of it for terms, its diagonal for patterns."""
        curvature, stiffness = np.eye(2 * evaluation.TERMS) * 10, np.repeat(SHRINKAGE, TABLE_SIZE, axis=1)
        for batch in batches:
            dense = batch.dense()
            expected = self.expected(batch, dense)
            spread = expected * (1 - expected) + np.float32(0.01)
            curvature += (dense * spread) @ dense.T
            stiffness += [batch.totals(spread * scale, batch.signs**2) for scale in (1, batch.phase**2)]
        inverse, count = np.linalg.inv(curvature), len(batches)
        order = np.concatenate([dice.permutation(count) for _ in range(EPOCHS)])
        for done, index in enumerate(order):
            batch, rate = batches[index], 1 - done / len(order)
            dense = batch.dense()
            errors = (self.expected(batch, dense) - batch.targets) * count
            self.terms -= 0.2 * rate * (inverse @ (dense @ errors)).reshape(2, -1)
            slope = [batch.totals(errors * scale, batch.signs) for scale in (1, batch.phase)]
            self.table -= rate * min(4 / count, 0.05) * (slope + SHRINKAGE * self.table) / stiffness


def material() -> dict[str, list[list[int]]]:
    terms = [0] * evaluation.TERMS
    terms[0], terms[evaluation.FIRST_KING_TERM] = 100, 130
    return {"terms": [terms] * 2, "patterns": [[0] * TABLE_SIZE] * 2}


def play(student: Student, wanted: int, depth: int, dice: np.random.Generator) -> list[Batch]:
    room = wanted + self_play.LONGEST_GAME
    positions, targets = np.zeros((room, self_play.COLUMNS), np.int64), np.zeros(room)
    diary = self_play.Diary(depth=depth, dice=int(dice.integers(1 << 62)), wanted=wanted)
    point(diary, "positions", positions.ctypes.data)
    point(diary, "targets", targets.ctypes.data)
    job = Job(Memory(0), student, Request())

    def drive(search: self_play.SelfPlay) -> None:
        point(search, "diary", ctypes.addressof(diary))
        job.call()

    job.run("self-play", Kernel(self_play.run, self_play.SelfPlay), drive)
    parts = np.array_split(dice.permutation(diary.count), BATCHES)
    return [Batch(positions[part], targets[part].astype(np.float32)) for part in parts]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument(
        "--positions", type=int, default=600_000, help="in the last round; fewer in the first"
    )
    parser.add_argument("--depth", type=int, default=4, help="of the search that plays")
    parser.add_argument("--resume", action="store_true", help="start from the present weights")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=evaluation.WEIGHTS_FILE)
    arguments = parser.parse_args()
    dice = np.random.default_rng(arguments.seed)
    model = Model(json.loads(evaluation.WEIGHTS_FILE.read_text()) if arguments.resume else material())
    batches: list[Batch] = []
    for number in range(1, arguments.rounds + 1):
        wanted = arguments.positions * number // arguments.rounds
        fresh = play(Student(model.fitted()), wanted, arguments.depth, dice)
        batches = [*batches, *fresh][-ROUNDS_KEPT * BATCHES :]
        before = model.error(fresh[0])
        model.fit(batches, dice)
        errors = f"error {before:.4f} before the fit, {model.error(fresh[0]):.4f} after"
        print(f"round {number}: {wanted:,} positions, {errors}, {time.process_time():.0f} s", flush=True)
        arguments.out.write_text(json.dumps(model.fitted(), separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
