"""The tree of a Monte Carlo search, in one block of memory.

A position that has been expanded is a `Branch`, followed by a slot for each of its moves:

    | Branch | slot | slot | ... |
    a slot:  | Edge | Advice, if hints guide | every player's mean, unless a duel | the move, if it is small |

The tree keeps no positions: each simulation plays its way down from a copy of the root. A move that has
had many visits is followed for a *batch* of simulations, and learns their results all at once.
"""

import ctypes

from outplay.algorithms.common.state import WON, Search
from outplay.compiler.intrinsics.primitives import inline, machine, multiply_high, view
from outplay.compiler.types.structs import Buffer, Byte, Half, Short, Struct, struct
from outplay.game import CHANCE
from outplay.rules.node import Node
from outplay.rules.walk import MAX_PLIES

__kernel__ = True

Vector = Buffer[float]

UNTRIED = 16.0
"""A `worth` that no tried move can match."""
MOST_VISITS = (1 << 31) - 1
LEFT_OUT = -(1 << 15)
CODES = 1 << 15
WORD = 8
"""Links count words from the start of the tree."""
LARGEST_TREE = WORD * ((1 << 31) - 1)
BATCH_SHIFT, CHANCE_BATCH_SHIFT = 4, 6
"""A batch adds a sixteenth to a move's visits, too few to matter. Chance must keep closer count."""
LARGEST_BATCH = 127
"""The batches of 256 threads must fit in `pending`."""
NO_BATCH = -1


@struct
class Edge(Struct):
    """A move, seen by the player who makes it."""

    worth: float
    """In a duel its mean reward, from 0 to 1, or -inf once decided. For a chance move, its weight."""
    mean: float
    """Its mean payoff, or that of its proof. In a duel player 1 has the negative of player 0's."""
    visits: Half
    branch: Half
    pending: Short
    """The simulations that threads have set out to run through it. They count as lost until they are back."""
    is_closed: bool
    """Whether threads have claimed it, or all that is worth a visit below it."""
    passes: Byte
    """How often, since then, it would have been chosen."""
    plies: Short
    """The length of the proof after this move."""
    outcome: Byte
    """For its maker. Outside duels there is only `EVEN`, for a known value."""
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
    count: Half
    """Negative for a gap in the memory, of so many words."""
    decided: Half
    """How many of its edges are not `OPEN`."""
    best: Half
    """The best of those."""
    player: Short
    source: Byte
    latch: Byte
    """See `claims`."""
    key: int
    parent: int
    """Only while the tree is being trimmed: the address of the edge that leads here."""


@struct
class Stage(Struct):
    """A ply of the current line: the move into it, and the results that this move has yet to learn."""

    edge: Edge
    branch: Branch
    """Where the move was chosen."""
    owner: int
    """Who made it."""
    turns: int
    """The players' moves so far."""
    until: int
    """The count of simulations at which its batch ends."""
    gathered: int
    reward: float
    payoff: float
    """The means of the simulations gathered, for player 0 of a duel."""


@struct
class Common(Struct):
    """What the threads share besides the branches."""

    latch: Byte
    """That of the move into the root."""
    used: int
    """The bytes of the tree that have been handed out."""
    touched: int
    """The most that was handed out earlier, which must be cleared too before the table has it back."""


EDGE_SIZE, ADVICE_SIZE, BRANCH_SIZE = map(ctypes.sizeof, (Edge, Advice, Branch))


@struct
class Tree(Struct):
    """The tree as one thread sees it."""

    # The game
    is_duel: bool
    stride: int
    """The size of a slot."""
    means_offset: int
    move_offset: int
    playout_limit: int

    # The question
    depth_limit: int
    floor: float
    ceiling: float
    """The root's `hint_bounds`, on the scale of its edges' means."""
    forgets_proofs: bool

    # The tree
    start: int
    """Its address. The slot of the move that leads to the root comes first."""
    size: int
    common: Common
    reluctance: int
    """Multiplies the visits that a leaf needs before it is expanded."""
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

    # From here on, a helper thread copies nothing from the first
    free: int
    free_end: int
    """This thread's own stretch of unused memory."""

    # The current batches
    stages: Buffer[Stage]
    base: int
    """The ply from which the tree is this thread's alone."""
    held: int
    """The last ply whose batch is not over, or `NO_BATCH`."""
    camp: int
    """The ply whose position the node after the root holds, or 0."""
    for_the_win: bool
    payoffs: Vector
    """Shape (plies, players): outside duels, the means of each stage's simulations."""

    # The current claim, when there are several threads
    claimed: int
    """The address of the edge into `base`, or 0."""
    stand_in: Edge
    """A copy of its slot, which takes its place until the claim ends."""
    promised: int
    """What it adds to `pending` above the base: the size of its last batch, since it has yet to find this."""
    claimed_at: int
    claim_limit: int
    """A move with fewer visits than this is claimed whole."""
    claims: int
    collisions: int
    """How often a latch was held already."""

    # The current simulation
    dice: int
    serial: int
    length: int
    trail: Buffer[int]
    """Its moves: 4 times the place plus the source, or a random number for the policy with its sign set."""
    played: Buffer[int]
    """For RAVE, beside each of them: 256 times its code, plus the player and 1."""
    first_plays: Buffer[int]
    """Shape (CODES,): 256 times the simulation that last had this code, plus the first to play it and 1."""
    sample: Vector
    """Every player's payoff from it."""
    reward: float
    """In a duel, player 0's: about 1 for a win and 0 for a loss."""
    weight: int
    """On the way back up, how many simulations `sample` and `reward` are the means of."""

    @inline
    def root(self) -> Edge:
        return view(Edge, self.start)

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
    def step(self, ply: int, branch: Branch, move: int) -> Edge:
        """Make this the move from `ply` on the current line."""
        stage, edge = self.stages[ply + 1], self.edge(branch, move)
        stage.edge, stage.branch, stage.owner, stage.gathered = edge, branch, branch.player, 0
        stage.turns = self.stages[ply].turns + (branch.player != CHANCE)
        self.trail[ply] = 4 * move + branch.source
        return edge

    @inline
    def may_go_on(self, ply: int, player: int) -> bool:
        return ply < MAX_PLIES and (self.stages[ply].turns < self.depth_limit or player == CHANCE)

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
        machine(Search).tick()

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
def batch_size(stage: Stage) -> int:
    shift = CHANCE_BATCH_SHIFT if stage.owner == CHANCE else BATCH_SHIFT
    return min(1 + (stage.edge.visits >> shift), LARGEST_BATCH)


@inline
def advice_of(edge: Edge) -> Advice:
    return view(Advice, edge, EDGE_SIZE)


@inline
def code_of(node: Node, move: int) -> int:
    code = node.move_code(move)
    return (code ^ code >> 15 ^ code >> 30 ^ code >> 45) & (CODES - 1)
