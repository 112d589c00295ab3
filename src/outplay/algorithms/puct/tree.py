"""The tree of `puct`. Values are scaled to lie between about -1 and 1.

Threads share it without a lock. A visit that one overwrites is only lost, so counts and totals are plain
words; what must add up, or be made once, is atomic.
"""

import ctypes
from typing import Annotated

from outplay.algorithms.common.buffers import Own
from outplay.algorithms.common.state import LINE_ROOM, MAX_PLAYERS, Search
from outplay.compiler.intrinsics.primitives import address_of, inline, multiply_high, view
from outplay.compiler.types.structs import Buffer, Half, Short, Struct, struct
from outplay.rules.hashing import mix
from outplay.rules.node import Node

__kernel__ = True

LOST, EVEN, WON, OPEN = -1, 0, 1, 2
"""What is proven, in a duel. The first three are values too."""
CERTAIN = 1 << 30


@struct
class Edge(Struct):
    """A move. Its figures are for the player who makes it."""

    total: float
    branch: int
    """The address of the position that it leads to, or 0."""
    share: Half
    """Its prior, out of `CERTAIN`. While its branch waits for a batch, its column in the policy."""
    visits: Half
    waiting: Half
    """Simulations that are below it now."""
    result: Short
    plies: Short

    @inline
    def prior(self) -> float:
        return self.share * (1 / CERTAIN)

    @inline
    def set_prior(self, prior: float) -> None:
        self.share = int(prior * CERTAIN)

    @inline
    def mean(self, if_untried: float) -> float:
        if self.result != OPEN:
            return float(self.result)
        return self.total / self.visits if self.visits else if_untried


EDGE_SIZE = ctypes.sizeof(Edge)


@struct
class Branch(Struct):
    """A position. Its edges follow it, and it lies after its parent."""

    parent: int
    entry: int
    """The address of the edge that leads here, or 0 for the root."""
    key: int
    estimate: float
    """What the network made of it."""
    total: float
    visits: Half
    player: Half
    count: Half
    source: Short
    is_ready: Short
    """False while it waits for its priors."""
    result: Short
    plies: Short
    is_kept: Half
    """While the tree is pruned."""

    @inline
    def edge(self, move: int) -> Edge:
        return view(Edge, self, BRANCH_SIZE + move * EDGE_SIZE)


BRANCH_SIZE = ctypes.sizeof(Branch)


@struct
class Tree(Struct):
    used: int
    start: int
    size: int
    deepest: int
    sums: Buffer[float]
    """Each player's values, added over so many `simulations`."""
    simulations: int
    centre: float
    scale: float
    """A payoff is `centre + scale * value`. In a duel a value says only who wins."""
    is_duel: bool
    has_chance: bool
    is_full: bool
    has_repeated: bool
    """Whether a draw in it rests on the path."""

    @inline
    def root(self) -> Branch:
        return view(Branch, self.start)


@struct
class Batch(Struct):
    """Leaves on their way to a callable."""

    room: int
    count: int
    inputs: int
    actions: int
    branches: Buffer[int]
    features: Buffer[Short]
    priors: Buffer[float]
    estimates: Buffer[float]
    """Shape (leaves, players), each row starting with the mover."""
    bad_priors: int
    bad_values: int

    @inline
    def row(self, number: int) -> int:
        return address_of(self.features) + 2 * number * self.inputs


@struct
class PuctSearch(Search):
    """With a `batch`, the host's errand is to evaluate it."""

    tree_address: int
    batch: int
    new_root: int
    """The address of the branch that a kept tree goes on from."""
    dice: int
    length: int
    trail: Annotated[Buffer[Half], Own(LINE_ROOM)]
    """The moves of this simulation, from which a fault is replayed."""
    values: Annotated[Buffer[float], Own(MAX_PLAYERS)]
    """Each player's, in the simulation that is being backed up."""

    @inline
    def tree(self) -> Tree:
        return view(Tree, self.tree_address)

    @inline
    def is_concurrent(self) -> bool:
        return self.threads > 1 or self.batch != 0

    @inline
    def note(self, node: Node, move: int) -> None:
        self.trail[self.length] = 4 * move + node.source
        self.length += 1

    @inline
    def fraction(self) -> float:
        """At random, strictly between 0 and 1."""
        self.dice += 0x9E3779B97F4A7C15
        return (multiply_high(mix(self.dice + self.number), 1 << 52) + 0.5) / float(1 << 52)
