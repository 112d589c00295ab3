"""The rules of a written-out tree: a position is a node, and a move is a child's number."""

from __future__ import annotations

import functools
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outplay.core import history, notation
from outplay.core.copying import duplicate
from outplay.errors import LimitError, NotationError
from outplay.formats import Format
from outplay.formats.trees import efg, nested, shape
from outplay.formats.trees.files import TreeFiles
from outplay.formats.trees.labels import printable, word_for
from outplay.formats.trees.scanner import Scanner, normalised
from outplay.game import Game
from outplay.games.parameters import switch
from outplay.games.tree import drawing

EXAMPLE = "[[3,12,8],[2,4,6],[14,5,2]]"
PATHS_SHOWN = 12


class Tree(Game):
    """A tree written as nested lists or Gambit EFG. A move is a child's number from 1, or its label."""

    hint_repetition = False
    hint_one_scale = True

    def __init__(self, minimiser_first: bool = False) -> None:
        self.minimiser_first = switch("minimiser_first", minimiser_first)
        self.parse_position(EXAMPLE)

    def _start_at_root(self, tree: shape.Shape) -> None:
        total = tree.constant_sum()
        self.players = len(tree.player_names)
        self.zero_sum = total is not None
        self.draw_payoff = (total or 0.0) / self.players
        self.shape = tree

        # The rules read only these arrays, which are passed in with each search, so one compilation serves
        # every tree. That is also why a move is a number: a label would have to be compiled in.
        self.starts, self.children, self.movers = tree.starts, tree.children, tree.movers
        self.chances = tree.chances
        self.values = np.where(np.isnan(tree.values), self.draw_payoff, tree.values)

        vars(self).pop("views", None)
        usual: Any = type(self).__bases__[1] if isinstance(self, _Hiding) else type(self)
        self.__class__ = usual if tree.sets is None else _hiding(usual)
        if isinstance(self, _Hiding):
            vars(self)["views"] = tree.views()

        self.node: int = 0
        self.player = int(tree.movers[0])
        history.set_history(self, None)

    def moves(self) -> range:
        return range(1, int(self.starts[self.node + 1]) - int(self.starts[self.node]) + 1)

    def _child(self, move: int) -> int:
        return int(self.children[int(self.starts[self.node]) + move - 1])

    def play(self, move: int) -> None:
        self.node = self._child(move)
        self.player = int(self.movers[self.node])

    def probability(self, move: int) -> float:
        return float(self.chances[self._child(move)])

    def payoff(self, player: int) -> float:
        return float(self.values[self.node, player])

    def evaluate(self, player: int) -> float:
        return float(self.values[self.node, player])

    def hint_key(self) -> int:
        return self.node

    def format_move(self, move: int) -> str:
        """The label that the move has in this position."""
        words = self.shape.words(self.node)
        return words[move - 1] if 1 <= move <= len(words) else str(move)

    def parse_move(self, text: str) -> int:
        """A label or a child's number. Where a label is itself a number, the label is meant."""
        words = self.shape.words(self.node)
        if (word := word_for(text)) in words:
            return words.index(word) + 1
        move: int = notation.find_move(self, word)
        return move

    def format_position(self) -> str:
        words = self.shape.words_to(self.node)
        return " ".join([printable(self.shape.text), *(["after", *words] if words else [])])

    def parse_position(self, text: str) -> None:
        """A tree, which may be followed by `after` and the moves played in it."""
        if len(text) > shape.MAX_CHARACTERS:
            raise LimitError(
                f"the tree's text is longer than the limit of {shape.MAX_CHARACTERS:,} characters"
            )
        text = normalised(text)
        if not efg.is_efg(text):
            tree, rest = nested.read(text, self.minimiser_first)
        elif self.minimiser_first:
            raise NotationError("an EFG file says who moves at each node; leave out minimiser_first")
        else:
            tree, rest = efg.read(text)
        words = _moves_after(rest)
        self._start_at_root(tree)
        notation.play_words(self, words)

    def hint_viewpoint(self) -> int:
        """A lone number is the maximiser's, whoever is to move."""
        return 0 if self.shape.lone_numbers else max(self.player, 0)

    def hint_format(self) -> Format:
        return _Files()

    def __str__(self) -> str:
        return drawing.draw(self.shape, self.node)


class _Hiding(Game):
    """What a tree gains by having information sets."""

    views: NDArray[np.int32]
    node: int
    shape: shape.Shape

    def hint_view(self, player: int) -> int:
        return int(self.views[self.node, player])

    def hint_describe_view(self, player: int) -> str:
        tree, view = self.shape, self.hint_view(player)
        if view >= 0:
            return (
                f"Your last choice was {tree.words_to(view)[-1]}." if view else "You have had no choice yet."
            )
        nodes = np.flatnonzero(tree.sets == -1 - view).tolist()
        paths = [" ".join(tree.words_to(node)) or "(none)" for node in nodes[:PATHS_SHOWN]]
        return "\n  ".join(["The moves so far are one of:", *paths, *["..."] * (len(nodes) > PATHS_SHOWN)])

    def _outplay_restart(self) -> Game:
        start = duplicate(self)
        start.node, start.player = 0, int(self.shape.movers[0])
        history.set_history(start, None)
        return start


class HiddenTree(_Hiding, Tree):
    """What a `Tree` becomes when it reads information sets."""


@functools.cache
def _hiding(cls: type[Tree]) -> type[Tree]:
    return HiddenTree if cls is Tree else type(cls.__name__, (_Hiding, cls), {"__module__": cls.__module__})


class _Files(TreeFiles):
    def origin(self, game: Tree) -> str:
        return game.shape.text


def _moves_after(rest: Scanner) -> list[str]:
    if rest.token == "after":
        return notation.split_moves(re.sub(r"(?<!\S)#.*", "", rest.text[rest.end :]))
    rest.skip(",")
    if rest.kind != "end":
        raise rest.error(f"the tree is complete, but {notation.quoted(rest.token)} follows it")
    return []
