"""The trees that share one batch of leaves. Values are scaled to lie between about -1 and 1."""

import ctypes

from outplay.algorithms.common.state import Search
from outplay.compiler.intrinsics.primitives import address_of, inline, multiply_high, view
from outplay.compiler.types.structs import Buffer, Half, Short, Struct, struct
from outplay.rules.node import Node, mix

__kernel__ = True

LOST, EVEN, WON, OPEN = -1, 0, 1, 2
"""What is proven, in a duel. The first three are values too."""


@struct
class Edge(Struct):
    """A move. Its figures are for the player who makes it."""

    prior: float
    total: float
    branch: int
    """The address of the position that it leads to, or 0."""
    visits: Half
    action: Half
    waiting: Half
    """Leaves below it that are in the batch."""
    result: Short
    plies: Short

    @inline
    def mean(self, if_untried: float) -> float:
        if self.result != OPEN:
            return float(self.result)
        return self.total / self.visits if self.visits else if_untried


EDGE_SIZE = ctypes.sizeof(Edge)


@struct
class Branch(Struct):
    """A position. Its edges follow it."""

    parent: int
    entry: int
    """The address of the edge that leads here, or 0 for the root."""
    key: int
    estimate: float
    """What the network made of it."""
    total: float
    visits: Half
    waiting: Half
    player: Half
    count: Half
    source: Short
    is_ready: Short
    """False while it waits for its priors."""
    result: Short
    plies: Short

    @inline
    def edge(self, move: int) -> Edge:
        return view(Edge, self, BRANCH_SIZE + move * EDGE_SIZE)


BRANCH_SIZE = ctypes.sizeof(Branch)


@struct
class Tree(Struct):
    start: int
    used: int
    size: int
    is_full: bool
    has_repeated: bool
    """Whether a draw in it rests on the path."""
    deepest: int
    sums: Buffer[float]
    """Each player's values, added over the simulations."""
    position: int
    """Where the root's position is saved."""
    line: Buffer[Half]
    """The moves from the kernel's own root, from which a fault is replayed."""
    played: int
    """How many of them lead to this tree's root."""
    length: int
    dice: int
    asker: int
    """Which network its leaves are for."""

    @inline
    def root(self) -> Branch:
        return view(Branch, self.start)

    @inline
    def note(self, node: Node, move: int) -> None:
        self.line[self.length] = 4 * move + node.source
        self.length += 1

    @inline
    def below(self, count: int) -> int:
        """A random whole number."""
        self.dice += 0x9E3779B97F4A7C15
        return multiply_high(mix(self.dice), count)

    @inline
    def fraction(self) -> float:
        """Strictly between 0 and 1."""
        return (self.below(1 << 52) + 0.5) / float(1 << 52)


@struct
class PuctSearch(Search):
    """The host's errand is to evaluate the forest's batch."""

    forest: int


@struct
class Leaf(Struct):
    tree: int
    branch: int
    asker: int


@struct
class Forest(Struct):
    # The game
    is_duel: bool
    has_chance: bool
    centre: float
    scale: float
    """A payoff is `centre + scale * value`. In a duel a value says only who wins."""
    inputs: int
    actions: int

    # The batch
    room: int
    count: int
    leaves: Buffer[Leaf]
    features: Buffer[Short]
    priors: Buffer[float]
    estimates: Buffer[float]
    """Shape (leaves, players), each row starting with the mover."""
    bad_priors: int
    bad_values: int

    values: Buffer[float]
    """Each player's value, in the simulation that is being backed up."""
    current: int
    """The address of the tree that the rules were last called for."""

    @inline
    def row(self, number: int) -> int:
        return address_of(self.features) + 2 * number * self.inputs
