"""What is special about a tree that the user has written out."""

from __future__ import annotations

import math

from outplay.explaining import svg
from outplay.explaining.account import player_names
from outplay.explaining.questions import unsearched
from outplay.explaining.visits import Visit, walk
from outplay.explaining.words import Words
from outplay.formats.trees import efg, nested
from outplay.game import CHANCE, Game
from outplay.games.tree import Tree

LARGEST_PICTURE = 150


def usual_algorithm(game: Game) -> str:
    """A written tree is explained as a textbook would, if it is the kind that alpha-beta is for."""
    if not isinstance(game, Tree) or game.players != 2 or not game.zero_sum:
        return "auto"
    return "auto" if (game.shape.movers == CHANCE).any() else "alphabeta"


def whole_depth(game: Game, algorithm: str) -> int | None:
    """The depth at which a search that would otherwise deepen sees all of a written tree at once."""
    if not isinstance(game, Tree) or algorithm not in ("auto", "pvs", "expectiminimax", "maxn", "paranoid"):
        return None
    depths = [0] * len(game.shape.parents)
    for node, parent in enumerate(game.shape.parents.tolist()[1:], 1):
        depths[node] = depths[parent] + int(game.shape.movers[parent] != CHANCE)
    return max(max(depths) - depths[game.node], 1)


def picture(tree: Tree) -> str | None:
    """The tree itself, unsearched. None if it is too large to draw."""
    root, words = (
        unsearched(tree, math.inf, 0, LARGEST_PICTURE),
        Words(0, player_names(tree), tree.shape.lone_numbers, False, False),
    )
    return None if root is None else svg.Drawing(words, root).svg()


def leaf_spans(tree: Tree, root: Visit) -> dict[int, tuple[int, int]]:
    """For each leaf of a trace, by its place there, where the tree's text has it. Not for EFG."""
    if efg.is_efg(tree.shape.text):
        return {}
    spans, nodes = nested.leaf_spans(tree.shape.text), {root: tree.node}
    for visit, parent, _ in walk(root):
        if parent is not None:
            nodes[visit] = int(tree.shape.children_of(nodes[parent])[visit.index])
    return {place: spans[node] for place, node in enumerate(nodes.values()) if node in spans}
