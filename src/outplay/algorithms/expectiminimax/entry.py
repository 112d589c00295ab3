"""What one call of `expectiminimax` does."""

from outplay.algorithms.common.deepening import WHOLE_TREE
from outplay.algorithms.common.found import Found
from outplay.algorithms.common.recording import Recording
from outplay.algorithms.expectation import whole
from outplay.algorithms.expectiminimax.kernel import search_root
from outplay.algorithms.expectiminimax.state import ExpectiminimaxSearch
from outplay.rules.node import Node

__kernel__ = True


def _read(search: ExpectiminimaxSearch, found: Found, depth: int) -> None:
    depth = search.deepest_turn if depth == WHOLE_TREE else depth
    search.read_line(found, search.bound, depth, search.is_proof() and not search.is_paranoid)


def run(search: ExpectiminimaxSearch, root: Node) -> None:
    whole.run(search, root, search_root, _read)


class RecordedExpectiminimax(Recording, ExpectiminimaxSearch):
    pass


def run_recorded(search: RecordedExpectiminimax, root: Node) -> None:
    run(search, root)
