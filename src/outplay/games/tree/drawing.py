"""Draws a small tree in full, and the top of a large one."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from outplay.formats.trees.shape import Shape
from outplay.game import CHANCE

MOST_LINES = 60
MOST_LEVELS = 12
LONGEST_LABEL = 30
MOST_PAYOFFS = 8


def draw(shape: Shape, node: int) -> str:
    levels = _level_sizes(shape, node)
    fitting = sum(total <= MOST_LINES for total in np.cumsum(levels[: MOST_LEVELS + 1]))
    lines = [_describe(shape, node), *_branches(shape, node, max(fitting - 1, 1), "")]
    if fitting < len(levels):
        lines.append(f"{sum(levels):,} nodes in all, to depth {len(levels) - 1:,}")
    return "\n".join(lines)


def _level_sizes(shape: Shape, node: int) -> list[int]:
    """How many nodes lie 0, 1, 2 ... moves from this one."""
    sizes, level = [], np.array([node])
    while len(level):
        sizes.append(len(level))
        starts, counts = shape.starts[level], shape.starts[level + 1] - shape.starts[level]
        level = shape.children[
            np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
        ]
    return sizes


def _branches(shape: Shape, node: int, levels: int, margin: str) -> Iterator[str]:
    children, words = shape.children_of(node), shape.words(node)
    shown = children.tolist() if len(children) < MOST_LINES else children[:10].tolist()
    for index, child in enumerate(shown):
        last = index == len(children) - 1
        chance = f" ({shape.chances[child]:.4g})" if shape.movers[node] == CHANCE else ""
        cut_short = " ..." if levels == 1 and len(shape.children_of(child)) else ""
        move = f"{_shortened(words[index])}{chance}"
        yield f"{margin}{'`' if last else '+'}- {move}: {_describe(shape, child)}{cut_short}"
        if levels > 1:
            yield from _branches(shape, child, levels - 1, margin + ("   " if last else "|  "))
    if len(shown) < len(children):
        yield f"{margin}`- and {len(children) - len(shown):,} more"


def _describe(shape: Shape, node: int) -> str:
    if not len(shape.children_of(node)):
        return _values(shape, node)
    mover = "chance" if shape.movers[node] == CHANCE else _shortened(shape.player_names[shape.movers[node]])
    return mover if math.isnan(shape.values[node, 0]) else f"{mover} ~{_values(shape, node)}"


def _values(shape: Shape, node: int) -> str:
    numbers = [f"{value:.12g}" for value in shape.values[node, :MOST_PAYOFFS]]
    more = ", ..." if len(shape.player_names) > MOST_PAYOFFS else ""
    return numbers[0] if shape.lone_numbers else f"({', '.join(numbers)}{more})"


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_LABEL else text[: LONGEST_LABEL - 3] + "..."
