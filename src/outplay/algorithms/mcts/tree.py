"""The tree of a Monte Carlo search, in one block of memory.

A position that has been expanded is a `Branch`, followed by a slot for each of its moves:

    | Branch | slot | slot | ... |
    a slot:  | Edge | Advice, if hints guide | every player's mean, unless a duel | the move, if it is small |

Branches are laid down one after another, so a child always lies beyond its parent. The tree keeps no
positions: each simulation plays its way down from a copy of the root.
"""

import ctypes

from outplay.algorithms.state import Search
from outplay.compiler.library.primitives import address_of, inline, machine, move_bytes, multiply_high, view
from outplay.compiler.structs import Buffer, Byte, Half, Short, Struct, struct
from outplay.rules.node import Node

__kernel__ = True

Vector = Buffer[float]

OPEN, LOST, EVEN, WON = range(4)
"""What is proven of a move, for its maker. Outside duels there is only `EVEN`, for a known value."""
UNTRIED = 16.0
"""A `worth` that no tried move can match."""
SPREAD_UNIT = 1 << 30
MOST_VISITS = (1 << 31) - 1
LEFT_OUT = -(1 << 15)
CODES = 1 << 15
WORD = 8
"""Links count words from the start of the tree."""
LARGEST_TREE = WORD * ((1 << 31) - 1)


@struct
class Edge(Struct):
    """A move, seen by the player who makes it."""

    worth: float
    """In a duel its mean reward, from 0 to 1, or -inf once decided. For a chance move, its weight."""
    mean: float
    """Its mean payoff, or that of its proof. In a duel player 1 has the negative of player 0's."""
    visits: Half
    spread: Half
    """`SPREAD_UNIT / sqrt(visits)`, kept so that choosing a move needs no division."""
    branch: Half
    plies: Short
    """The length of the proof after this move."""
    outcome: Byte
    exact: bool


@struct
class Advice(Struct):
    """What the hints add to an edge."""

    pooled_reward: float
    pooled_visits: Half
    """For RAVE: the simulations in which the mover made this move, here or later."""
    code: Short
    prior: Short


@struct
class Branch(Struct):
    key: int
    count: Half
    decided: Half
    """How many of its edges are not `OPEN`."""
    best: Half
    """The best of those."""
    player: Short
    source: Short
    parent: int
    """Only while the tree is being trimmed: the address of the edge that leads here."""


EDGE_SIZE, ADVICE_SIZE, BRANCH_SIZE = map(ctypes.sizeof, (Edge, Advice, Branch))


@struct
class Tree(Struct):
    # The game
    is_duel: bool
    stride: int
    """The size of a slot."""
    means_offset: int
    move_offset: int
    playout_limit: int

    # The question
    task: int
    depth_limit: int
    floor: float
    ceiling: float
    """The root's `hint_bounds`, on the scale of its edges' means."""
    forgets_proofs: bool

    # The tree
    start: int
    """Its address. The slot of the move that leads to the root comes first."""
    size: int
    used: int
    touched: int
    """The most that has been written to, which must be cleared before the table has it back."""
    patience: int
    """The visits that a leaf needs before it is expanded."""
    root_owner: int
    """Whose move led to the root."""
    anchor: int
    """The earliest ply whose repetition a proof rests on."""
    deepest: int

    # The scale of the game's values, as seen so far
    lows: Vector
    highs: Vector
    typical_margin: float
    typical_estimate: float
    payoff_sum: float

    # The current simulation
    dice: int
    countdown: int
    serial: int
    length: int
    trail: Buffer[int]
    """Its moves: 4 times the place plus the source, or a random number for the policy with its sign set."""
    played: Buffer[int]
    """For RAVE, beside each of them: 256 times its code, plus the player and 1."""
    first_plays: Buffer[int]
    """Shape (CODES,): 256 times the simulation that last had this code, plus the first to play it and 1."""
    path: Buffer[int]
    """The address of the edge into each of its plies."""
    sample: Vector
    """Every player's payoff from it."""
    reward: float
    """In a duel, player 0's: about 1 for a win and 0 for a loss."""

    @inline
    def root(self) -> Edge:
        return view(Edge, self.start)

    @inline
    def edge_into(self, ply: int) -> Edge:
        return view(Edge, self.path[ply])

    @inline
    def below(self, edge: Edge) -> Branch:
        return view(Branch, self.start, WORD * edge.branch)

    @inline
    def edge(self, branch: Branch, move: int) -> Edge:
        return view(Edge, branch, BRANCH_SIZE + move * self.stride)

    @inline
    def means(self, edge: Edge) -> Vector:
        """Every player's, in a game that is not a duel."""
        return view(Vector, edge, self.means_offset)

    @inline
    def is_decided(self, branch: Branch) -> bool:
        return branch.decided == branch.count or (
            branch.decided > 0 and self.edge(branch, branch.best).outcome == WON
        )

    @inline
    def reward_for(self, player: int) -> float:
        return abs(player - self.reward)

    @inline
    def share(self, value: float, player: int) -> float:
        """Where a value lies among those that the player has had, from 0 to 1. Halving avoids overflow."""
        low, high = self.lows[player] / 2, self.highs[player] / 2
        return (value / 2 - low) / (high - low) if high > low else 0.5

    @inline
    def luck(self) -> int:
        """64 random bits: a counter, scrambled by folding the halves of a product."""
        self.dice += 0xA0761D6478BD642F
        other = self.dice ^ 0xE7037ED1A0B428DB
        return multiply_high(self.dice, other) ^ (self.dice * other)

    @inline
    def fraction(self) -> float:
        return multiply_high(self.luck(), 1 << 53) / float(1 << 53)

    @inline
    def tick(self) -> None:
        """Limits are checked by the move, since one playout can take long."""
        self.countdown -= 1
        if self.countdown <= 0:
            search = machine(Search)
            search.poll()
            self.countdown = search.poll_interval

    @inline
    def note(self, step: int) -> None:
        """A move goes in the trail before the rules are asked about it, in case they fail."""
        self.trail[self.length] = step
        self.length += 1

    @inline
    def note_code(self, code: int, player: int) -> None:
        self.played[self.length - 1] = code << 8 | player + 1


@inline
def is_guided(node: Node) -> bool:
    return node.has("hint_rave") or node.has("hint_prior")


@inline
def advice_of(edge: Edge) -> Advice:
    return view(Advice, edge, EDGE_SIZE)


@inline
def code_of(node: Node, move: int) -> int:
    code = node.move_code(move)
    return (code ^ code >> 15 ^ code >> 30 ^ code >> 45) & (CODES - 1)


def trim(tree: Tree) -> None:
    """Slide what lies below the root to the start of the memory. One pass meets every parent first."""
    root = tree.root()
    read, write = WORD * root.branch, tree.stride
    tree.below(root).parent = address_of(root)
    _reopen(tree, root)
    while read < tree.used:
        branch = view(Branch, tree.start, read)
        size = BRANCH_SIZE + branch.count * tree.stride
        if branch.parent != 0:
            view(Edge, branch.parent).branch = write // WORD
            branch.parent = 0
            move_bytes(tree.start + write, branch, size)
            _claim_children(tree, view(Branch, tree.start, write))
            write += size
        read += size
    tree.used = write


@inline
def _claim_children(tree: Tree, branch: Branch) -> None:
    for move in range(branch.count):
        edge = tree.edge(branch, move)
        if edge.branch != 0:
            tree.below(edge).parent = address_of(edge)
        _reopen(tree, edge)
    if tree.forgets_proofs:
        branch.decided = 0


@inline
def _reopen(tree: Tree, edge: Edge) -> None:
    """A proof that rests on repeating a position from before the root no longer holds."""
    if tree.forgets_proofs and edge.outcome != OPEN:
        edge.outcome, edge.exact, edge.mean, edge.worth, edge.visits = OPEN, False, 0.0, UNTRIED, 0
