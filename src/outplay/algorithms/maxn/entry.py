"""What one call of `maxn` does."""

from outplay.algorithms.common.deepening import SPARE
from outplay.algorithms.common.found import Found, copy
from outplay.algorithms.common.recording import Recording
from outplay.algorithms.common.state import NO_MOVE
from outplay.algorithms.expectation import whole
from outplay.algorithms.maxn import kernel
from outplay.algorithms.maxn.state import MaxnSearch
from outplay.rules.node import Node

__kernel__ = True


def _read(search: MaxnSearch, found: Found, depth: int) -> None:
    search.read_line(found, search.vectors[search.viewpoint], depth, search.is_proof())
    kernel.copy(search, found.values(), search.vectors)
    found.has_values = True
    if search.keeps_shortest and search.only_move == NO_MOVE:
        shortest = search.found(SPARE)
        if shortest.exists and shortest.value == found.value:
            found.take_line(shortest.steps(), shortest.length, shortest.source)
        elif search.ends_game:
            copy(shortest, found)


def run(search: MaxnSearch, root: Node) -> None:
    whole.run(search, root, kernel.search_root, _read)


class RecordedMaxn(Recording, MaxnSearch):
    pass


def run_recorded(search: RecordedMaxn, root: Node) -> None:
    run(search, root)
