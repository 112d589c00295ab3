"""Small trees of plain numbers: made at random, written as text, and made smaller."""

from __future__ import annotations

import random
from collections.abc import Iterator
from typing import NamedTuple

MAX, MIN, CHANCE, LEAF = "max", "min", "chance", ""
_OTHER = {MAX: MIN, MIN: MAX}
_SIMPLE_VALUES = (0, 1, 2, 3, 4, 5, -1, -2, -3, 6, 7, 8, 9, -4, -5)


class Sketch(NamedTuple):
    turn: str
    value: float | None = None
    """MAX's: a leaf's payoff, or an inner node's estimate."""
    children: tuple[Sketch, ...] = ()
    weight: float = 1
    """Beside its siblings', under a chance node."""
    move: int = 0
    label: str = ""
    """In the sketch of a game: the place of the move that leads here, and its text."""

    def nodes(self) -> Iterator[Sketch]:
        yield self
        for child in self.children:
            yield from child.nodes()

    @property
    def size(self) -> int:
        return sum(1 for _ in self.nodes())

    @property
    def height(self) -> int:
        return max((1 + child.height for child in self.children), default=0)

    @property
    def has_chance(self) -> bool:
        return any(node.turn == CHANCE for node in self.nodes())

    def text(self, is_lone: bool = False, due: str = MAX) -> str:
        """A turn is named only where it is not the one that is `due`."""
        if not self.children:
            return _number(self.value or 0)
        head = "" if self.value is None else f"~{_number(self.value)} "
        if self.turn == CHANCE:
            total = sum(child.weight for child in self.children)
            head += f"chance({', '.join(_odds(child.weight, total) for child in self.children)})"
        else:
            head, due = head + self.turn * (self.turn != due), MAX if is_lone else _OTHER[self.turn]
        return f"{head}[{', '.join(child.text(is_lone, due) for child in self.children)}]"

    def whole_text(self, is_lone: bool) -> str:
        return "max-max " + self._replace(value=None).text(True) if is_lone else self.text()


def _number(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0")


def _odds(weight: float, total: float) -> str:
    return f"{weight}/{total}" if isinstance(total, int) else repr(weight / total)


def at_random(dice: random.Random, levels: int, has_chance: bool, is_lone: bool) -> Sketch:
    """Some have many ties and some few, and a third have leaves at several depths."""
    reach, early_end, widest = dice.choice((2, 9, 50)), dice.choice((0, 0, 0.25)), 3 if levels < 4 else 2.5

    def grown(turn: str, left: int) -> Sketch:
        value, weight = dice.randint(-reach, reach), dice.randint(1, 4)
        if left == 0 or (left < levels and dice.random() < early_end):
            return Sketch(LEAF, value, weight=weight)
        is_chance = has_chance and left < levels and dice.random() < 0.5
        following = turn if is_chance or is_lone else _OTHER[turn]
        count = 1 if dice.random() < 0.1 else int(dice.uniform(2, widest + 1))
        children = tuple(grown(following, left - 1) for _ in range(count))
        return Sketch(CHANCE if is_chance else turn, value, children, weight)

    return grown(MAX if is_lone else dice.choice((MAX, MIN)), levels)


def simpler(root: Sketch, depth: int) -> Iterator[tuple[Sketch, int]]:
    """Trees and depths that are each simpler in some way, the boldest changes first."""
    for node in list(root.nodes())[1:]:
        if node.turn in _OTHER:
            yield from ((node, each) for each in range(1, depth + 1))
    yield from ((root, each) for each in range(1, depth))
    if root.turn == MIN:
        yield _mirrored(root), depth
    yield from ((each, depth) for each in _smaller(root) if each.turn in _OTHER)
    yield from ((each, depth) for each in _plainer(root))


def _mirrored(node: Sketch) -> Sketch:
    value, children = node.value and -node.value, tuple(map(_mirrored, node.children))
    return node._replace(turn=_OTHER.get(node.turn, node.turn), value=value, children=children)


def _with_child(node: Sketch, place: int, *child: Sketch) -> Sketch:
    return node._replace(children=(*node.children[:place], *child, *node.children[place + 1 :]))


def _smaller(node: Sketch) -> Iterator[Sketch]:
    """The turns still alternate."""
    if len(node.children) > 1:
        yield from (_with_child(node, place) for place in range(len(node.children)))
    for below in list(node.nodes())[1:]:
        if below.turn in (node.turn, LEAF) and below.turn != CHANCE:
            yield below._replace(weight=node.weight)
    if node.children and node.value is not None:
        yield Sketch(LEAF, node.value, weight=node.weight)
    if node.turn == CHANCE:
        yield from (child._replace(weight=node.weight) for child in node.children)
    for place, child in enumerate(node.children):
        yield from (_with_child(node, place, each) for each in _smaller(child))


def _plainer(node: Sketch) -> Iterator[Sketch]:
    if node.children and node.value is not None:
        yield node._replace(value=None)
    if node.value is not None:
        simpler_ones = _SIMPLE_VALUES.index(node.value) if node.value in _SIMPLE_VALUES else None
        yield from (node._replace(value=value) for value in _SIMPLE_VALUES[:simpler_ones])
    for place, child in enumerate(node.children):
        if node.turn == CHANCE and child.weight != 1:
            yield from (
                _with_child(node, place, child._replace(weight=each))
                for each in (1, 2)
                if each < child.weight
            )
        yield from (_with_child(node, place, each) for each in _plainer(child))
