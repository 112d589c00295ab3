"""A tree as flat arrays, and the limits on its size. Nodes are numbered in the order written, from 0."""

from __future__ import annotations

import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from outplay.errors import LimitError
from outplay.formats.places import PlacedLimitError
from outplay.formats.trees.labels import distinct_words
from outplay.formats.trees.scanner import Number, Scanner
from outplay.rules.contract import PROBABILITY_TOLERANCE

MAX_CHARACTERS = 200_000_000
MAX_NODES = 4_000_000
MAX_PAYOFFS = 16_000_000
"""Nodes times players."""
MAX_DEPTH = 2_000

NO_PARENT = -1


@dataclass(eq=False, repr=False)
class Shape:
    """Never changes once read, so copies of a game share it."""

    text: str
    player_names: list[str]
    lone_numbers: bool
    """Whether a payoff was written as one number, the maximiser's."""
    parents: NDArray[np.int32]
    movers: NDArray[np.int32]
    chances: NDArray[np.float64]
    """For the child of a chance node, how likely it is."""
    values: NDArray[np.float64]
    """By node and player: a leaf's payoffs, or an inner node's estimates (NaN if it has none)."""
    labels: list[str]
    """The label of the move that leads to each node."""
    sets: NDArray[np.int32] | None = None
    """If any information set has several nodes: for each node, the first of its set."""
    _latest_words: tuple[int, list[str]] = field(default=(NO_PARENT, []), init=False)

    def __post_init__(self) -> None:
        self.children = np.argsort(self.parents, kind="stable")[1:].astype(np.int32)
        counts = np.bincount(self.parents[1:], minlength=len(self.parents))
        self.starts = np.concatenate([[0], np.cumsum(counts)]).astype(np.int32)
        """A node's children are `children[starts[node] : starts[node + 1]]`."""

    def __deepcopy__(self, memo: object) -> Shape:
        return self

    def children_of(self, node: int) -> NDArray[np.int32]:
        return self.children[self.starts[node] : self.starts[node + 1]]

    def words(self, node: int) -> list[str]:
        """The text of each move at a node."""
        latest = self._latest_words  # moves are formatted one by one, and a node can have a million
        if latest[0] != node:
            labels = [self.labels[child] for child in self.children_of(node).tolist()]
            latest = self._latest_words = node, distinct_words(labels)
        return latest[1]

    def words_to(self, node: int) -> list[str]:
        """The moves that lead from the root to a node."""
        words = []
        while (parent := int(self.parents[node])) != NO_PARENT:
            words.append(self.words(parent)[np.searchsorted(self.children_of(parent), node)])
            node = parent
        return words[::-1]

    def views(self) -> NDArray[np.int32]:
        """By node and player. The mover's is their information set, and another's is their latest choice.

        Those are written as minus 1 less the set's first node, and as that node's child.
        """
        assert self.sets is not None
        firsts, places = self.sets[self.parents], np.zeros(len(self.parents), np.int32)
        places[self.children] = np.arange(len(self.children)) - self.starts[self.parents[self.children]]
        views = np.zeros(self.values.shape, np.int32)
        level = self.children_of(0)
        while len(level):
            views[level] = views[self.parents[level]]
            chosen = level[self.movers[self.parents[level]] >= 0]
            choices = self.children[self.starts[firsts[chosen]] + places[chosen]]
            views[chosen, self.movers[self.parents[chosen]]] = choices
            level = np.concatenate([self.children_of(node) for node in level.tolist()])
        deciding = np.flatnonzero((self.movers >= 0) & (np.diff(self.starts) > 0))
        views[deciding, self.movers[deciding]] = -1 - self.sets[deciding]
        return views

    def constant_sum(self) -> float | None:
        """What the payoffs add up to, if that is the same at every leaf."""
        if self.lone_numbers:
            return 0.0
        if len(self.player_names) == 1:
            return None
        payoffs = self.values[np.diff(self.starts) == 0]
        # Decimals that add up exactly, such as 2.69 + .51 and 1.2 + 2, differ a little as floats.
        sums, rounding = payoffs.sum(axis=1), np.abs(payoffs).sum(axis=1) * 1e-15
        if (sums - rounding).max() > (sums + rounding).min():
            return None
        surest = rounding.argmin()
        return 0.0 if abs(sums[surest]) <= rounding[surest] else float(f"{sums[surest]:.15g}")


def too_many_nodes() -> LimitError:
    return LimitError(f"the tree has more than the limit of {MAX_NODES:,} nodes")


class Builder:
    """Collects the nodes that a reader finds."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._parents = array("i")
        self._labels: list[str] = []
        self._valued, self._values = array("i"), array("d")
        self._dealt, self._chances = array("i"), array("d")
        self._joined, self._firsts = array("i"), array("i")

    def add(self, parent: int, label: str, depth: int) -> int:
        node = len(self._parents)
        if node == MAX_NODES:
            raise too_many_nodes()
        if depth > MAX_DEPTH:
            message = f"the tree is nested deeper than the limit of {MAX_DEPTH:,} levels"
            raise self._scanner.error(message, kind=PlacedLimitError)
        self._parents.append(parent)
        self._labels.append(label)
        return node

    def set_values(self, node: int, values: Sequence[Number]) -> None:
        if (node + 1) * len(values) > MAX_PAYOFFS:
            raise LimitError(f"the tree's nodes times its players come to more than {MAX_PAYOFFS:,}")
        self._valued.append(node)
        self._values.extend(map(float, values))

    def set_chance(self, node: int, chance: float) -> None:
        self._dealt.append(node)
        self._chances.append(chance)

    def join(self, node: int, first: int) -> None:
        """The two are of one information set."""
        self._joined.append(node)
        self._firsts.append(first)

    def finish(self, movers: NDArray[np.int32], player_names: list[str], lone_numbers: bool = False) -> Shape:
        size, players = len(self._parents), len(player_names)
        written = np.asarray(self._values).reshape(len(self._valued), -1) + 0.0  # -0.0 becomes 0.0
        values = np.full((size, players), np.nan)
        values[np.asarray(self._valued)] = np.hstack([written, 0.0 - written]) if lone_numbers else written
        chances = np.zeros(size)
        chances[np.asarray(self._dealt)] = self._chances
        text = self._scanner.text[: self._scanner.previous_end]
        parents = np.array(self._parents, dtype=np.int32)
        sets = np.arange(size, dtype=np.int32) if self._joined else None
        if sets is not None:
            sets[np.asarray(self._joined)] = self._firsts
        return Shape(text, player_names, lone_numbers, parents, movers, chances, values, self._labels, sets)


def probabilities(written: Sequence[Number]) -> list[float]:
    """Scaled to add up to 1. If they cannot be probabilities, the `ValueError` ends a sentence about them."""
    total = math.fsum(written)
    if min(written) < 0:
        raise ValueError(f"include {float(min(written)):g}, but none may be negative")
    if abs(total - 1) > PROBABILITY_TOLERANCE * len(written):  # each may have been rounded to six places
        hint = "; a fraction such as 1/3 is exact" if abs(total - 1) < 0.05 else ""
        raise ValueError(f"add up to {total:.10g}, not 1{hint}")
    return [float(chance) / total for chance in written]
