"""All that an exported game keeps. `image.py` lays it out, and `glue.py` hands each call to it."""

from outplay.algorithms.common.found import Found
from outplay.algorithms.mcts.tree import Tree
from outplay.compiler.intrinsics.primitives import address_of, inline, machine, view
from outplay.compiler.types.structs import Buffer, Byte, Machine, Struct, Wide, struct
from outplay.rules.node import Node

__kernel__ = True

Bytes = Buffer[Byte]

OPEN, EXPLAIN, MOVES, PLAY, PLAYER, PAYOFF, PROBABILITY, DRAWN = range(8)
PERFT, POSITION, SET_POSITION, VIEW, UNDO, RESET, SEARCH = range(8, 15)
"""The operations."""
DONE, REFUSED, FAULT, NO_MEMORY = range(4)
"""The statuses."""
AUTO, PVS, MCTS, EXPECTIMINIMAX, MAXN, ISMCTS, SOLVER, COUNTING = range(8)
ALGORITHMS = ("auto", "pvs", "mcts", "expectiminimax", "maxn", "ismcts")
SHOW, DEAL = -10, -11
"""What the host is notified of, besides progress: to pass that on, and to run the dealer."""


class Refused(Exception):
    """The caller's mistake, which `Desk.error` names."""


class TextFull(Exception):
    def __str__(self) -> str:
        return "the position or the answer is too large"


@struct
class Text(Struct):
    """Memory that is filled from its start."""

    start: int
    end: int
    limit: int

    def take(self, size: int) -> int:
        if size > self.limit - self.end:
            raise TextFull
        self.end += size
        return self.end - size


@struct
class Form(Struct):
    """How a value lies in memory, and how it is written as JSON. `forms.py` says what each kind uses."""

    kind: int
    size: int
    inner: int
    parts: int
    count: int
    flags: int
    room: int
    low: Wide
    high: Wide


@struct
class Part(Struct):
    form: Form
    offset: int
    text: int


@struct
class Turn(Struct):
    """A position of the game so far. Its packed words follow it."""

    earlier: int
    player: int
    stream: int
    """Of the rules' draws, which an undo takes back too."""
    size: int


@struct
class Desk(Struct):
    operation: int
    text: int
    number: int
    """A call's argument is one of these two, and its answer one of the next two, or in `out`."""
    whole: int
    real: float
    status: int
    error: int
    is_busy: int
    stop: int
    callback: int
    user: int

    root: Node
    relocations: Buffer[int]
    """A count, and then the offsets of the words that hold offsets, until those are made addresses."""
    faults: Buffer[int]
    inbox: int
    out: Text
    scratch: Text
    listed: Text
    """The root's moves as JSON, for reports, which must not disturb the search."""
    met: Text
    """The shared objects of the position that is being written or read."""
    position: Form
    move: Form
    view: Form
    arena_end: int
    dealer: int
    """The address of the machine that runs the constructor, if that draws at random."""

    history: Text
    first: Turn
    latest: Turn

    seconds: float
    depth: int
    nodes: int
    level: int
    seed: int
    algorithm: int
    origin: int
    player: int
    moves: int
    is_learnt: bool
    is_selective: bool
    """These are the question that is being searched. A limit that was not given is infinite."""

    blanks: Buffer[int]
    """For each algorithm, its state with nothing but its buffers."""
    running: int
    answer: Found
    earlier: Found
    network: int

    table: int
    table_size: int
    """The table is followed by more areas of its size, for trees and samples."""
    table_owner: int
    buckets: int
    written: Buffer[int]
    age: int
    tree: Tree
    stamp: int


@inline
def desk() -> Desk:
    return view(Desk, machine(Machine).host)


def refuse(message: int) -> None:
    desk().error = message
    raise Refused


def zero(address: int, size: int) -> None:
    for offset in range(size):
        view(Bytes, address)[offset] = 0


@inline
def packed(turn: Turn) -> int:
    return address_of(turn) + TURN_SIZE


TURN_SIZE, PART_SIZE = 32, 24
