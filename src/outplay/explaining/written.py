"""What is special about a tree that the user has written out."""

from __future__ import annotations

from outplay.core.copying import duplicate
from outplay.explaining import naming, svg
from outplay.explaining.account import player_names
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
    if len(tree.shape.parents) > LARGEST_PICTURE:
        return None
    has_sides, root = tree.shape.lone_numbers, Visit(skipped="unsearched")
    naming.Namer(0, False, True, not has_sides).complete(root, naming.Place(duplicate(tree)))
    for visit, _, _ in walk(root):
        visit.skipped = None
    return svg.Drawing(Words(0, player_names(tree), has_sides, False, False), root).svg()


def leaf_spans(tree: Tree, root: Visit) -> dict[int, tuple[int, int]]:
    """For each leaf of a trace, by its place there, where the tree's text has it. Not for EFG."""
    if efg.is_efg(tree.shape.text):
        return {}
    spans, nodes = nested.leaf_spans(tree.shape.text), {root: tree.node}
    for visit, parent, _ in walk(root):
        if parent is not None:
            nodes[visit] = int(tree.shape.children_of(nodes[parent])[visit.index])
    return {place: spans[node] for place, node in enumerate(nodes.values()) if node in spans}
