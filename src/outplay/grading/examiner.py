"""Runs a function on one position, and compares what it does with the textbook kernels."""

from __future__ import annotations

import functools
import math
import numbers
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from outplay.arena.clocked_calls import ClockedCaller
from outplay.core import exits
from outplay.core.move_objects import place_among
from outplay.core.notation import counted
from outplay.engine import Engine
from outplay.errors import OutplayError
from outplay.explaining import LARGEST_BUDGET, explain_with
from outplay.explaining.visits import Visit, walk
from outplay.explaining.words import figure
from outplay.games.tree import Tree
from outplay.grading.readings import Reading, viewpoint_of
from outplay.grading.sketches import Sketch
from outplay.grading.watching import Path, Runaway, Spot, Watch, Watched
from outplay.result import Result

SECONDS = 10.0
MOST_NODES = LARGEST_BUDGET
PLAYS_FOR_EACH_NODE, SPARE_PLAYS = 30, 2000
TOLERANCE = 1e-9
LEAST_PRUNING = "strict,fail-hard"
"""With the moves in the same order, no correct alpha-beta opens a position that this one does not."""
NO_MOVE = object()


@dataclass
class Trial:
    root: Spot
    depth: int
    sketch: Sketch
    expected: float
    """For the mover."""
    watch: Watch
    value: float | None = None
    move: Any = NO_MOVE
    fault: str | None = None
    reason: str = ""
    textbook_nodes: int = 0

    @functools.cached_property
    def opened(self) -> dict[Path, int]:
        """With their places in the order. An estimate counts only at a leaf."""
        inner, stack = set[Path](), [(self.sketch, Path())]
        while stack:
            node, path = stack.pop()
            inner.update([path] * bool(node.children))
            stack += [(child, (*path, child.move)) for child in node.children]
        paths = dict.fromkeys(
            path for path, is_glance in self.watch.looks if not (is_glance and path in inner)
        )
        return {path: place for place, path in enumerate(paths)}

    @functools.cached_property
    def ordered(self) -> Sketch:
        """The sketch with its moves in the function's own order, since any order is correct."""

        def ordered(node: Sketch, path: Path) -> Sketch:
            children = sorted(node.children, key=lambda child: self.opened.get((*path, child.move), math.inf))
            return node._replace(children=tuple(ordered(child, (*path, child.move)) for child in children))

        return ordered(self.sketch, ())

    @property
    def sign(self) -> int:
        """What turns MAX's values into the mover's."""
        return 1 if self.root.game.player == viewpoint_of(self.root) else -1


def is_same(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=TOLERANCE, abs_tol=TOLERANCE)


def tree_of(text: str) -> Tree:
    tree = Tree()
    tree.parse_position(text)
    return tree


class Examiner:
    def __init__(self, function: Callable[..., Any], pruning: bool) -> None:
        self._function, self.pruning = function, pruning
        self._engine, self._caller = Engine(1), ClockedCaller()

    def close(self) -> None:
        self._caller.close()

    def _searched(self, sketch: Sketch) -> Result:
        return self._engine.search(tree_of(sketch.text()), conventions="plain")

    def traced(self, sketch: Sketch, algorithm: str, conventions: str) -> tuple[Visit, list[Path]]:
        """The kernel's search with the sketch's own names for the moves, and the positions that it opens."""
        trace = explain_with(
            self._engine, tree_of(sketch.text()), algorithm, MOST_NODES, conventions=conventions
        )
        places = {(root := trace._account.root): (sketch, Path())}
        for visit, parent, _ in walk(root):
            if parent is not None:
                node = places[parent][0].children[visit.index]
                visit.move, places[visit] = node.label, (node, (*places[parent][1], node.move))
        return root, [path for visit, (_, path) in places.items() if visit.order]

    def examine(self, root: Spot, depth: int, reading: Reading, most_nodes: int = MOST_NODES) -> Trial:
        sketch = reading.sketch(root, depth, most_nodes)
        result = self._searched(sketch)
        trial = Trial(
            root, depth, sketch, result.value, Watch(PLAYS_FOR_EACH_NODE * sketch.size + SPARE_PLAYS)
        )
        trial.textbook_nodes = result.nodes
        trial.fault, trial.reason = self._run(trial) or self._compare(trial) or (None, "")
        return trial

    def _run(self, trial: Trial) -> tuple[str, str] | None:
        game = Watched(trial.root, trial.watch)
        call = functools.partial(exits.guarded, self._function_or_runaway, game, trial.depth)
        try:
            answer, seconds = self._caller.call(call, SECONDS)
        except Exception as error:
            is_worded = isinstance(error, OutplayError) and error.__cause__ is not None  # as an exit is
            return "error", f"it fails: {error if is_worded else exits.described(error)}"
        if answer is Runaway:
            return "depth", "it plays far more moves than there are within the depth"
        if seconds > SECONDS:
            return "time", f"it does not return within {SECONDS:g} seconds"
        if game._outplay_spot is not trial.root:
            return "copy", "it plays on the game that it was given, and not on a copy.deepcopy of it"
        is_pair = isinstance(answer, tuple | list) and len(answer) == 2
        value, trial.move = answer if is_pair else (answer, NO_MOVE)
        if not isinstance(value, numbers.Real):
            return "answer", f"it returns {answer!r:.60}, which is neither a value nor (value, move)"
        trial.value = float(value)
        return None

    def _function_or_runaway(self, game: Watched, depth: int) -> Any:
        try:
            return self._function(game, depth)
        except Runaway:
            return Runaway

    def _compare(self, trial: Trial) -> tuple[str, str] | None:
        assert trial.value is not None
        given, due = figure(trial.value), figure(trial.expected)
        if not is_same(trial.value, trial.expected):
            return "value", f"it gives {given}, but the value for the player to move is {due}"
        if trial.move is not NO_MOVE:
            if (place := place_among(trial.move, trial.root.moves)) is None:
                return "move", f"its value is right, but {trial.move!r:.60} is not a legal move"
            chosen = trial.sketch.children[place]
            if not is_same(worth := trial.sign * self._searched(chosen).values[0], trial.expected):
                return (
                    "move",
                    f"its value {due} is right, but its move {chosen.label} is worth {figure(worth)}",
                )
        if self.pruning and not trial.sketch.has_chance:
            needed = self.traced(trial.ordered, "alphabeta", LEAST_PRUNING)[1]
            if extra := trial.opened.keys() - set(needed):
                waste = counted(len(extra), "position")
                return "pruning", f"its answer is right, but it opens {waste} that alpha-beta cuts off"
        return None
