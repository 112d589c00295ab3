"""The tree of a trace, and how it is cut down to a budget. Trees can be deep, so nothing here recurses."""

from __future__ import annotations

import dataclasses
import heapq
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from outplay.rules.walk import Source

EXACT, LOWER, UPPER, MEAN = "exact", "lower", "upper", "mean"


@dataclass(eq=False, slots=True)
class Visit:
    """One visit to a position, or moves that got none. Scores all belong to the trace's viewpoint."""

    index: int = 0
    """The place of its move in the list that `source` gives."""
    source: Source = Source.LEGAL
    move: str | None = None
    probability: float | None = None
    player: int | None = None
    order: int | None = None
    size: int = 0
    """Visits from here down, this one included; for `mcts`, simulations."""
    depth: int | None = None
    score: int | None = None
    values: tuple[float, ...] = ()
    bound: str | None = None
    alpha: int | None = None
    beta: int | None = None
    ending: str | None = None
    purposes: tuple[str, ...] = ()
    improves: bool = False
    is_best: bool = False
    is_principal: bool = False
    skipped: str | None = None
    """Why it was not visited."""
    moves: tuple[str, ...] = ()
    count: int = 1
    """How many skipped moves it stands for, of which `moves` names the first."""
    children: list[Visit] = field(default_factory=list)
    is_whole: bool = True
    """Whether `children` holds them all."""

    def best_line(self) -> Iterator[Visit]:
        visit = self
        while best := next((child for child in visit.children if child.is_best), None):
            yield (visit := best)


def walk(root: Visit) -> Iterator[tuple[Visit, Visit | None, int]]:
    """Each visit with its parent and its ply, parents first."""
    stack: list[tuple[Visit, Visit | None, int]] = [(root, None, 0)]
    while stack:
        yield (top := stack.pop())
        stack += [(child, top[0], top[2] + 1) for child in reversed(top[0].children)]


def summarised(root: Visit, budget: int, by_size: bool = False) -> Visit:
    """A copy with at most that many visits: the principal line, then the upper plies or the most visited."""
    line = list(root.best_line())
    kept = {root, *line[: (budget - 1) // 3]}
    if by_size:
        _keep_most_visited(root, kept, budget)
    else:
        for visit in [*line[:1], *root.children, *line]:
            if len(kept) < budget:
                kept.add(visit)
        _keep_upper_plies(root, kept, budget)
    stack = [top := dataclasses.replace(root)]
    while stack:
        visit = stack.pop()
        children = [dataclasses.replace(child) for child in visit.children if child in kept]
        visit.is_whole &= len(children) == len(visit.children)
        visit.children = children
        stack += children
    return top


def _keep_upper_plies(root: Visit, kept: set[Visit], budget: int) -> None:
    """A node gets all of its children or no more, so that what is shown of it makes sense."""
    queue = deque([root])
    while queue:
        children = queue.popleft().children
        if len(kept) + sum(child not in kept for child in children) <= budget:
            kept.update(children)
        queue += [child for child in children if child in kept]


def _keep_most_visited(root: Visit, kept: set[Visit], budget: int) -> None:
    heap, serial = [(0, 0, root)], 0
    while heap and len(kept) < budget:
        visit = heapq.heappop(heap)[2]
        kept.add(visit)
        for child in visit.children:
            heapq.heappush(heap, (-child.size, serial := serial + 1, child))
