"""The trees and positions that a function is tried on, and the shrinking of one that it fails."""

from __future__ import annotations

import contextlib
import random
import time
from collections.abc import Iterator

from outplay.core.copying import duplicate
from outplay.errors import LimitError
from outplay.game import CHANCE, Game
from outplay.grading import sketches
from outplay.grading.examiner import MOST_NODES, Examiner, Trial, tree_of
from outplay.grading.readings import Reading, TooLarge
from outplay.grading.sketches import Sketch
from outplay.grading.watching import Spot
from outplay.rules import playouts

TREES_OF_EACH_HEIGHT = (20, 50, 80, 80, 40, 10)
GAMES, LONGEST_GAME, POSITIONS, DEEPEST, USUAL_NODES = 8, 300, 40, 6, 1500
SHRINKING_SECONDS = 20


def on_tree(examiner: Examiner, sketch: Sketch, depth: int, reading: Reading) -> Trial:
    return examiner.examine(Spot(tree_of(sketch.whole_text(reading.is_lone))), depth, reading)


def trees(dice: random.Random, reading: Reading, deepest: int | None) -> Iterator[tuple[Sketch, int]]:
    """Books differ on whether chance uses up depth, so a tree with chance is searched to its end."""
    for has_chance in (False, True)[: 1 + reading.knows_chance]:
        for levels, count in enumerate(TREES_OF_EACH_HEIGHT[:deepest], 1):
            made = [sketches.at_random(dice, levels, has_chance, reading.is_lone) for _ in range(count)]
            for sketch in sorted(made, key=lambda each: each.size):
                is_whole = has_chance or dice.random() < 0.7
                yield sketch, levels if is_whole else dice.randint(1, min(levels + 1, deepest or levels + 1))


def shrunk(examiner: Examiner, sketch: Sketch, trial: Trial, reading: Reading) -> Trial:
    """Until no one change leaves a simpler tree with the same kind of fault."""
    deadline = time.monotonic() + SHRINKING_SECONDS * (trial.fault != "time")
    candidates, tried = sketches.simpler(sketch, trial.depth), set[tuple[Sketch, int]]()
    while time.monotonic() < deadline and (candidate := next(candidates, None)):
        sketch, depth = candidate
        if candidate not in tried and not (sketch.has_chance and depth < sketch.height):
            tried.add(candidate)
            if (found := on_tree(examiner, sketch, depth, reading)).fault == trial.fault:
                trial, candidates = found, sketches.simpler(sketch, depth)
    return trial


def positions(start: Game, dice: random.Random) -> list[Game]:
    """Of random games, the start first. Unless two players are opposed, only player 0 is a maximiser."""
    is_duel = start.players == 2 and start.zero_sum
    found = [
        duplicate(position)
        for _ in range(GAMES)
        for position, moves in playouts.playout(duplicate(start), playouts.evenly(dice), LONGEST_GAME)
        if moves and position.player != CHANCE and (is_duel or position.player == 0)
    ]
    return found[:1] + dice.sample(found[1:], min(len(found[1:]), POSITIONS - 1))


def in_game(examiner: Examiner, given: list[Game], reading: Reading, deepest: int | None) -> Iterator[Trial]:
    """Unless a depth is given, each position is searched until its tree is large."""
    roots = list(map(Spot, given))
    for depth in range(1, (deepest or DEEPEST) + 1):
        for root in list(roots):
            trial = None
            with contextlib.suppress(TooLarge):
                trial = examiner.examine(
                    root, depth, reading, MOST_NODES if deepest or depth == 1 else USUAL_NODES
                )
            if trial is None and (deepest or depth == 1):
                raise LimitError(
                    f"at depth {depth} a tree has more than the limit of {MOST_NODES:,} positions"
                )
            if trial is None or trial.sketch.height < depth:
                roots.remove(root)
            if trial is not None:
                yield trial


def as_tree(examiner: Examiner, trial: Trial, reading: Reading) -> Trial | None:
    """A fault in a game as one in a small tree, if the function does the same there."""
    if trial.fault == "time" or reading.averages_opponents:
        return None
    reading = reading._replace(is_lone=trial.root.game.players == 1)
    found = on_tree(examiner, trial.sketch, trial.sketch.height, reading)
    is_alike = (found.fault, found.value) == (trial.fault, trial.value) and trial.fault not in (
        "error",
        "answer",
    )
    return shrunk(examiner, trial.sketch, found, reading) if is_alike else None
