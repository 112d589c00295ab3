"""What one call of a textbook search does."""

from outplay.algorithms.common import deepening
from outplay.algorithms.common.budget import NEVER
from outplay.algorithms.common.deepening import BEST, WHOLE_TREE
from outplay.algorithms.common.recording import Recording
from outplay.algorithms.common.state import Searcher
from outplay.algorithms.textbook import kernel, refinements
from outplay.algorithms.textbook.state import TextbookSearch
from outplay.rules.node import Node

__kernel__ = True


def _run(search: TextbookSearch, root: Node, searcher: Searcher) -> None:
    search.begin()
    if search.deepens:
        deepening.deepen(search, root, searcher, deepening.read_score)
        return
    search.depth = min(search.most_depth, WHOLE_TREE)
    if deepening.finishes(search, root, searcher, False):
        depth = search.deepest if search.most_depth == NEVER else search.most_depth
        deepening.read_score(search, search.found(BEST), depth)
        search.report()


class RecordedTextbook(Recording, TextbookSearch):
    pass


def minimax(search: TextbookSearch, root: Node) -> None:
    _run(search, root, kernel.minimax_root)


def negamax(search: TextbookSearch, root: Node) -> None:
    _run(search, root, kernel.negamax_root)


def alphabeta(search: TextbookSearch, root: Node) -> None:
    _run(search, root, kernel.alphabeta_root)


def refined(search: TextbookSearch, root: Node) -> None:
    _run(search, root, refinements.refined_root)


def recorded_minimax(search: RecordedTextbook, root: Node) -> None:
    minimax(search, root)


def recorded_negamax(search: RecordedTextbook, root: Node) -> None:
    negamax(search, root)


def recorded_alphabeta(search: RecordedTextbook, root: Node) -> None:
    alphabeta(search, root)
