"""What `grade` returns: the verdict, the first step that differs, and both searches drawn."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field
from typing import Any

from outplay.explaining import svg, text
from outplay.explaining.scores import estimate_score
from outplay.explaining.visits import EXACT, Visit
from outplay.explaining.words import Words, clean, figure
from outplay.game import CHANCE
from outplay.grading import sketches
from outplay.grading.examiner import LEAST_PRUNING, Examiner, Trial
from outplay.grading.sketches import Sketch
from outplay.grading.watching import Path

LARGEST_DRAWN = 120
_WORDS = Words(0, ("MAX", "MIN"), has_sides=True, names_outcomes=False, is_sampled=False)
_PLAYERS = {sketches.MAX: 0, sketches.MIN: 1, sketches.CHANCE: CHANCE}
_VARIANTS = {
    ("alphabeta", "plain"): "alpha-beta",
    ("alphabeta", "strict"): "alpha-beta that does not cut on equality",
    ("alphabeta", LEAST_PRUNING): "fail-hard alpha-beta that does not cut on equality",
    ("expectiminimax", "plain"): "a search with no pruning",
}


@dataclass(frozen=True, kw_only=True)
class Grade:
    """True if the function is right. The fields from `fault` on describe the smallest counterexample."""

    ok: bool
    function: str
    algorithm: str
    """What it was taken to be."""
    trials: int
    opened: int
    textbook_opened: int
    """Positions in all the trials: by the function, and by alpha-beta where there is no chance."""
    fault: str | None = None
    reason: str | None = None
    tree: str | None = None
    position: str | None = None
    """In place of a tree, if the fault shows only in the game itself."""
    depth: int | None = None
    value: float | None = None
    expected: float | None = None
    step: int | None = None
    difference: str | None = None
    _drawings: tuple[tuple[str, Visit], ...] = field(default=(), repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.ok

    def _sentences(self) -> list[str]:
        if self.ok:
            return [
                f"{self.function} is right, as {self.algorithm}, in all {self.trials:,} trials.",
                f"It opened {self.opened:,} positions, and the textbook {self.textbook_opened:,}.",
            ]
        place = f"tree {self.tree}" if self.tree else f"position {self.position or '(the start)'}"
        return [
            f"{self.function} is wrong, as {self.algorithm}: {self.reason}.",
            f"The smallest {place.replace(' ', ' found that shows it: ', 1)}, at depth {self.depth}.",
            *filter(None, [self.difference]),
        ]

    def __str__(self) -> str:
        trees = ("\n".join([f"{title}:", *text.tree(_WORDS, root)]) for title, root in self._drawings)
        key = ["The first column is the order of visits. Values in the trees are MAX's."] * bool(
            self._drawings
        )
        return "\n\n".join(["\n".join(self._sentences()), *trees, *key])

    def _repr_svg_(self) -> str | None:
        panels = [(title, svg.Drawing(_WORDS, root)) for title, root in self._drawings]
        return svg.side_by_side(self._sentences(), panels) if panels else None


def contrast(examiner: Examiner, trial: Trial, name: str) -> dict[str, Any]:
    """The last fields of a `Grade`. The textbook's side is the variant that the function follows longest."""
    own = list(trial.opened)
    variants = (
        list(_VARIANTS)[-1:]
        if trial.sketch.has_chance
        else list(_VARIANTS)[: -1 if trial.fault == "pruning" else None]
    )
    traces = {variant: examiner.traced(trial.ordered, *variant) for variant in variants}
    shared = {variant: _agreement(own, paths) for variant, (_, paths) in traces.items()}
    variant = max(traces, key=shared.__getitem__)
    (root, paths), step = traces[variant], min(shared[variant], len(own))
    how = _difference(trial, name, paths[step:], own[step:])
    difference = f"The first step that differs is step {step + 1}: {how}."
    drawings = (f"The textbook, {_VARIANTS[variant]}", root), (name, _as_opened(trial))
    return {
        "step": step + 1,
        "difference": difference,
        "_drawings": drawings * (trial.sketch.size <= LARGEST_DRAWN),
    }


def _agreement(one: list[Path], other: list[Path]) -> int:
    """How many steps two searches have in common. Stopping is a step too."""
    pairs = enumerate(itertools.zip_longest(one, other))
    return next((step for step, (mine, theirs) in pairs if mine != theirs), len(one) + 1)


def _difference(trial: Trial, name: str, due: list[Path], taken: list[Path]) -> str:
    def opens(path: Path) -> str:
        return (
            f"opens the position after {clean(' '.join(trial.root.words_of(path)))}"
            if path
            else "opens the root"
        )

    textbook = opens(due[0]) if due else f"returns {figure(trial.expected)}"
    if taken:
        return f"the textbook {textbook}, but {name} {opens(taken[0])}"
    if trial.fault == "move" and not due:
        return f"after opening the same positions, {name} returns a move that is not among the best"
    return f"the textbook {textbook}, but {name} " + (
        "fails" if trial.value is None else f"returns {figure(trial.value)}"
    )


def _as_opened(trial: Trial) -> Visit:
    """Only the function knows what it made of the inner nodes."""

    def visit_of(node: Sketch, path: Path, odds: float | None) -> Visit:
        visit = Visit(move=clean(node.label), probability=odds, player=_PLAYERS.get(node.turn))
        if path in trial.opened:
            visit.order = trial.opened[path] + 1
        else:
            visit.skipped = "unopened"
        if not node.children:
            visit.score, visit.bound = estimate_score(node.value or 0), EXACT
        total = sum(child.weight for child in node.children)
        visit.children = [
            visit_of(
                child, (*path, child.move), child.weight / total if node.turn == sketches.CHANCE else None
            )
            for child in node.children
        ]
        return visit

    root = visit_of(trial.ordered, (), None)
    if trial.value is not None and trial.value == trial.value:
        root.score = estimate_score(trial.sign * trial.value)
    return root
