"""`grade`: tests someone's own search against the textbook kernels."""

from __future__ import annotations

import contextlib
import os
import random
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from outplay import loading
from outplay.core.interrupts import interruptible
from outplay.core.limits import whole_number
from outplay.core.safe_files import FilePath
from outplay.core.stacks import roomy
from outplay.core.user_files import helpers
from outplay.errors import ArgumentError, suggestion
from outplay.explaining.words import clean
from outplay.game import Game
from outplay.grading import report, trials
from outplay.grading.examiner import Examiner, Trial, tree_of
from outplay.grading.readings import EXPECTIMINIMAX, MINIMAX, ONE_PLAYER, RANDOM_OPPONENTS, Reading
from outplay.grading.report import Grade
from outplay.grading.watching import Spot
from outplay.rules import contract
from outplay.rules.shape import shape_of

ALGORITHMS = ("auto", "minimax", "negamax", "alphabeta", "expectiminimax", "expectimax")


@interruptible
@roomy
def grade(
    function: Callable[[Any, int], Any] | str,
    game: Game | FilePath | None = None,
    *,
    pruning: bool = False,
    algorithm: str = "auto",
    depth: int | None = None,
    seed: int = 0,
) -> Grade:
    """Try `function(game, depth)` on many generated trees, or on positions of a game.

    It returns the value for the player to move, or `(value, move)`. With `pruning`, it must also open no
    position that alpha-beta would skip. What it prints is dropped.
    """
    function = loading.checked_function(function, "game", "depth")
    if algorithm not in ALGORITHMS:
        raise ArgumentError(
            f"grade knows no algorithm {algorithm!r}. {suggestion(str(algorithm), ALGORITHMS)}"
        )
    deepest = None if depth is None else whole_number("depth", depth, 1, 50)
    dice, name = random.Random(whole_number("seed", seed, -(1 << 127))), _name_of(function)
    start = loading.load(game, seed=seed) if isinstance(game, str | os.PathLike) else game
    if own := helpers.of(getattr(function, "__globals__", {})):
        own.come_forward()
    with (
        contextlib.closing(Examiner(function, bool(pruning))) as examiner,
        open(os.devnull, "w", errors="replace") as nowhere,
        contextlib.redirect_stdout(nowhere),
    ):
        file = Path(getattr(getattr(function, "__code__", None), "co_filename", "")).stem
        is_expectimax = algorithm == "expectimax" or (
            algorithm == "auto" and "expectimax" in f"{name} {file}".lower()
        )
        if start is None:
            reading = _reading_on_trees(examiner, algorithm, is_expectimax)
            _check_pruning(pruning, reading.averages_opponents or reading.is_lone, reading.name)
            return _on_trees(examiner, reading, dice, deepest, name)
        return _in_game(examiner, start, is_expectimax, pruning, dice, deepest, name)


def _name_of(function: Any) -> str:
    return clean(getattr(getattr(function, "func", function), "__name__", type(function).__name__))


def _check_pruning(pruning: bool, is_unprunable: bool, subject: str) -> None:
    if pruning and is_unprunable:
        raise ArgumentError(f"alpha-beta has no savings to require of {subject}")


def _reading_on_trees(examiner: Examiner, algorithm: str, is_expectimax: bool) -> Reading:
    """Tiny trees show what the function makes of an opponent, and of chance."""
    if is_expectimax:
        value = examiner.examine(Spot(tree_of("[[1, 5]]")), 2, MINIMAX).value
        return {3.0: RANDOM_OPPONENTS, 5.0: ONE_PLAYER}.get(value or 0, EXPECTIMINIMAX)
    if algorithm != "auto":
        return EXPECTIMINIMAX if algorithm == "expectiminimax" else MINIMAX
    probe = examiner.examine(Spot(tree_of("[chance[1, 5]]")), 2, EXPECTIMINIMAX)
    return EXPECTIMINIMAX if probe.watch.has_asked_odds or abs(probe.value or 0) in (3, 6) else MINIMAX


def _until_wrong(found: Iterable[Trial]) -> tuple[dict[str, Any], Trial | None]:
    totals = dict.fromkeys(("trials", "opened", "textbook_opened"), 0)
    for trial in found:
        for total, more in zip(totals, (1, len(trial.opened), trial.textbook_nodes), strict=True):
            totals[total] += more
        if trial.fault:
            return totals, trial
    return totals, None


def _on_trees(
    examiner: Examiner, reading: Reading, dice: random.Random, deepest: int | None, name: str
) -> Grade:
    given = list(trials.trees(dice, reading, deepest))
    totals, wrong = _until_wrong(trials.on_tree(examiner, sketch, depth, reading) for sketch, depth in given)
    smallest = wrong and trials.shrunk(examiner, given[totals["trials"] - 1][0], wrong, reading)
    return _grade(examiner, name, reading, totals, smallest, is_tree=True)


def _in_game(
    examiner: Examiner,
    game: Game,
    is_expectimax: bool,
    pruning: bool,
    dice: random.Random,
    deepest: int | None,
    name: str,
) -> Grade:
    contract.check_game(game)
    shape, title = shape_of(game), type(game).__name__
    if shape.hidden or shape.draws:
        raise ArgumentError(f"a textbook search cannot follow {title}, which {shape}")
    _check_pruning(pruning, shape.chance, f"{title}, which has chance")
    if not (positions := trials.positions(game, dice)):
        raise ArgumentError(f"{title} has no position from here in which there is a move to choose")
    kinds = [EXPECTIMINIMAX if shape.chance else MINIMAX]
    if is_expectimax and game.players > 1:
        kinds = [*kinds * shape.chance, RANDOM_OPPONENTS]
    outcomes = []
    for reading in (way for kind in kinds for way in (kind.ways_with_depth() if shape.chance else [kind])):
        totals, wrong = _until_wrong(trials.in_game(examiner, positions, reading, deepest))
        outcomes.append((totals, wrong, reading))
        if wrong is None or wrong.fault == "time":
            break
    totals, wrong, reading = max(outcomes, key=lambda each: (each[1] is None, each[0]["trials"]))
    tree = wrong and trials.as_tree(examiner, wrong, reading)
    return _grade(examiner, name, reading, totals, tree or wrong, is_tree=tree is not None)


def _grade(
    examiner: Examiner,
    name: str,
    reading: Reading,
    totals: dict[str, Any],
    wrong: Trial | None,
    is_tree: bool,
) -> Grade:
    algorithm = "alpha-beta" if examiner.pruning and reading == MINIMAX else reading.name
    if wrong is None:
        return Grade(ok=True, function=name, algorithm=algorithm, **totals)
    place = clean(wrong.root.game.format_position())
    return Grade(
        ok=False,
        function=name,
        algorithm=algorithm,
        **totals,
        fault=wrong.fault,
        reason=clean(wrong.reason),
        tree=place if is_tree else None,
        position=None if is_tree else place,
        depth=wrong.depth,
        value=wrong.value,
        expected=wrong.expected,
        **report.contrast(examiner, wrong, name),
    )
