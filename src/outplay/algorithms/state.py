"""What every search keeps: its limits, its count of nodes, its best line and the keys of the current one."""

from outplay.compiler.library.atomics import (
    fetch_add,
    field_address,
    give_way,
    load_relaxed,
    pause,
    store_relaxed,
)
from outplay.compiler.library.primitives import clock, cold, handle_signals, inline
from outplay.compiler.structs import Buffer, Byte, Half, Short, Struct, Wide, struct
from outplay.rules.node import MAX_PLIES, Node, Walk

__kernel__ = True

POLL_NANOSECONDS = 100_000
SHARED_POLL_NANOSECONDS = 20_000
"""Shorter, since every round ends with a wait for the other threads to notice."""
LONGEST_POLL_INTERVAL = 512
SIGNAL_NANOSECONDS = 20_000_000
NEVER = (1 << 63) - 1
LARGEST_GRANT = 1024
SPINS = 64
LINE_ROOM = MAX_PLIES + 2
WRITES_LOGGED = 1 << 14
EFFORT_PLIES = 128
MAX_PLAYERS = 64
NO_MOVE = -1
NO_ANCHOR = MAX_PLIES + 1
BEFORE_ROOT = -1
SUM_TOLERANCE, SUM_NOISE = 1e-6, 1e-12
"""How far two payoffs may miss their sum: as a share of their size, and at any size."""


class Stopped(Exception):
    """A limit was reached. It unwinds the whole search, so nothing half-done is ever stored."""


class FoundCycle(Exception):
    """Values now depend on the path, which a depth-first solver cannot store."""


class OtherSum(Exception):
    """Two opposed players' payoffs do not add up to what the search took them to."""


class NotFinite(Exception):
    pass


@struct
class Choice(Struct):
    """A move waiting its turn. Higher ranks go first."""

    rank: int
    move: int
    key: int


@struct
class Frame(Struct):
    """What a selective search keeps about each position of the current line."""

    estimate: float
    context: int
    """Where the replies to the move being tried here have their history."""
    tactical: int
    """How many of its moves are tried before any is ranked by history."""
    improving: bool
    """Whether the estimate is better than two plies ago."""


@struct
class Effort(Struct):
    """How many nodes the solver has searched at one ply, and how many it visited under them."""

    nodes: int
    work: int


@struct
class Rally(Struct):
    """What the threads of a search tell each other."""

    allowance: int
    """The nodes that no thread has drawn yet, under a limit."""
    is_over: bool
    is_short_handed: bool
    """A thread has been stopped, so none may wait for another."""


@struct
class Search(Walk):
    """Helper threads get a copy of all but the working memory, and the first to finish gives the answer."""

    # Limits
    nodes: int
    next_poll: int
    countdown: int
    """The same for work that is counted in moves. The clock's ticker sets both to 0."""
    poll_interval: int
    last_poll: int
    last_signals: int
    node_limit: int
    deadline: int
    stop_flag: Buffer[Byte]
    rally: Rally
    marks: Buffer[int]
    """The moves that threads are busy with: see `sharing`."""
    replies: Buffer[Short]
    """Threads that order their moves alike repeat less work. An update that is lost does no harm."""
    threads: int

    # The question
    viewpoint: int
    """The player whose payoffs and estimates are read; the other side's are their negatives."""
    draw_payoff: float
    payoff_sum: float
    """What two opposed players' payoffs add up to."""
    is_opposed: bool
    has_one_scale: bool
    """Whether a win is just its payoff, which an estimate can beat."""
    depth: int
    alpha: Wide
    beta: Wide
    first_move: int
    only_move: int
    skipping: bool
    skipped: Buffer[Byte]
    """While `skipping`, true for each of the root's moves that `pvs` leaves out."""
    selective: bool
    margin: float
    threshold: float
    tie: float
    late_tie: float
    horizon: int
    """While the solver looks for the quickest win, a payoff of `tie` after this ply counts as `late_tie`."""
    following: bool
    corner_work: int
    """The solver keeps the proofs of a ply in its corner of the table if they take less work than this."""
    refuses_cycles: bool
    breadth: float
    may_sample: bool
    """See `rolls` for these two."""
    graph: int

    # The table
    table: int
    buckets: int
    writes: int
    """The length of `written` when this thread last saw it."""
    written: Buffer[int]
    """A count, then the addresses of the first buckets written: a little-used table is quick to empty."""
    salt: int
    """Keeps apart table entries that answer different questions about one position."""
    age: int
    exact_depth: bool
    """Use only table entries of the very depth wanted, so that the value is plain minimax's."""
    minds_past: bool
    minds_line: bool
    doubts: int
    """See `paths` for these three."""

    # The answer
    score: Wide
    bound: float
    move: int
    estimates: int
    """How often the result has rested on an estimate. While this stands still, results are proofs."""
    anchor: int
    """The earliest ply whose repetition the result rests on."""
    deepest: int
    deepest_turn: int
    """Like `deepest`, but not counting chance moves."""
    has_met_sum: bool
    """Whether a finished game has borne `payoff_sum` out."""
    has_repeated: bool
    has_trusted: bool
    """Whether the table has answered although `minds_line`."""

    # Working memory
    number: int
    """Which thread this is. The caller's is 0."""
    spins: int
    keys: Buffer[int]
    lines: Buffer[Half]
    """Shape (plies, LINE_ROOM): for each ply the length of its best line, then the line's steps."""
    choices: Buffer[Choice]
    vectors: Buffer[float]
    """Shape (plies, players): every player's value, for each ply."""
    spreads: Buffer[float]
    """For each chance node of the line, into how many lines its run has fanned out after it."""
    killers: Buffer[int]
    history: Buffer[Half]
    frames: Buffer[Frame]
    efforts: Buffer[Effort]
    corner: int
    """The size of this thread's corner of the table: see `effort`."""
    starting_nodes: int
    """Until it has searched so many, every proof goes there."""
    tested: Buffer[int]
    """The table's key for each position of the solver's line."""
    next_look: int
    overtaken: int
    """The ply of a position on that line for which another thread has proven the bound `news`."""
    news: float

    # For `explain`
    tape: int
    """The address of a recorded search's `Tape`."""
    orders_moves: bool

    @inline
    def visit(self) -> None:
        if self.nodes >= load_relaxed(field_address(self, "next_poll")):
            self.poll()
        self.nodes += 1

    @inline
    def tick(self) -> None:
        """For work that counts no nodes, such as the moves of a playout."""
        countdown = field_address(self, "countdown")
        left = load_relaxed(countdown) - 1
        if left <= 0:
            self.poll()
            left = self.poll_interval
        store_relaxed(countdown, left)

    @cold
    def poll(self) -> None:
        now = clock()
        if now - self.last_signals > SIGNAL_NANOSECONDS:
            self.last_signals = now
            handle_signals()
        if now >= self.deadline or load_relaxed(self.stop_flag, 1) or not self.has_allowance():
            raise Stopped
        if self.threads > 1 and load_relaxed(field_address(self.rally, "is_over"), 1):
            raise Stopped
        # Nodes cost from nanoseconds to milliseconds, so the interval adapts.
        period = POLL_NANOSECONDS if self.threads == 1 else SHARED_POLL_NANOSECONDS
        if now - self.last_poll < period:
            self.poll_interval = min(2 * self.poll_interval, LONGEST_POLL_INTERVAL)
        elif now - self.last_poll > 2 * period:
            self.poll_interval = max(self.poll_interval * period // (now - self.last_poll), 1)
        self.last_poll = now
        self.next_poll = min(self.nodes + self.poll_interval, self.node_limit)

    @inline
    def has_allowance(self) -> bool:
        """Whether the limit on nodes admits another. Threads draw theirs in batches, smaller near the end."""
        return self.nodes < self.node_limit or (self.threads > 1 and self._draw_nodes())

    @cold
    def _draw_nodes(self) -> bool:
        allowance = field_address(self.rally, "allowance")
        wanted = min(max(load_relaxed(allowance) // (4 * self.threads), 1), LARGEST_GRANT)
        self.node_limit += max(min(fetch_add(allowance, -wanted), wanted), 0)
        return self.nodes < self.node_limit

    def wait(self) -> None:
        """One turn of a loop that waits for another thread."""
        pause()
        self.spins += 1
        if self.spins % SPINS == 0:
            give_way()
            self.poll()
            if load_relaxed(field_address(self.rally, "is_short_handed"), 1):
                raise Stopped

    @inline
    def enter(self, node: Node) -> None:
        """Count a node, and start its line empty."""
        self.visit()
        self.lines[node.ply * LINE_ROOM] = 0
        self.deepest = max(self.deepest, node.ply)

    def extend_line(self, node: Node, move: int) -> None:
        """The best line from `node` is now `move`, then the best line of the child just searched."""
        own, child = node.ply * LINE_ROOM, (node.ply + 1) * LINE_ROOM
        length = self.lines[child]
        self.lines[own], self.lines[own + 1] = length + 1, 4 * move + node.source
        for index in range(length):
            self.lines[own + 2 + index] = self.lines[child + 1 + index]

    @inline
    def repeats(self, node: Node, key: int) -> bool:
        """Note the node's key, and say whether the line has been here before."""
        if not node.has("hint_repetition"):
            return False
        self.keys[node.ply] = key
        for ply in range(node.ply - 1, -1, -1):
            if self.keys[ply] == key:
                self.anchor, self.has_repeated = min(self.anchor, ply), True
                return True
        return False

    @inline
    def is_draw(self, node: Node) -> bool:
        """For a node with moves: whether a rule or a repetition ends the line. Never at the root."""
        repeated = node.has("hint_repetition") and self.repeats(node, node.key())
        return repeated or (node.ply > 0 and node.is_drawn())

    @inline
    def note_payoffs(self, one: float, other: float) -> None:
        """Every finished game of two players is held to the sum on which the search relies."""
        if one + other == self.payoff_sum:
            self.has_met_sum = True
        elif self.is_opposed:
            self._note_other_sum(one, other)

    @cold
    def _note_other_sum(self, one: float, other: float) -> None:
        """An infinite payoff is simply a win or a loss, and passes."""
        if abs(one + other - self.payoff_sum) > SUM_TOLERANCE * (abs(one) + abs(other)) + SUM_NOISE:
            raise OtherSum

    @inline
    def sign(self, node: Node) -> int:
        return 1 if node.player == self.viewpoint else -1

    # These compile to nothing. Only `RecordedSearch`, whose kernels are compiled apart, fills them in.

    @inline
    def record(self, node: Node, depth: int, score: Wide, alpha: Wide = 0, beta: Wide = 0) -> None:
        """The search of a node is over. Without a window its score is exact."""

    @inline
    def record_value(self, node: Node, depth: int, value: float, alpha: float, beta: float) -> None:
        pass

    @inline
    def record_vector(self, node: Node, depth: int) -> None:
        pass

    @inline
    def remark(self, node: Node, remark: int) -> None:
        """One of `remarks`. A later one replaces it."""

    @inline
    def remark_best(self, node: Node, is_best: bool) -> None:
        """Whether the child just searched is the best so far, where `extend_line` would not say."""

    @inline
    def remark_futile(self, node: Node, move: int) -> None:
        pass

    @inline
    def remark_trials(self, node: Node) -> None:
        """The children searched so far were only a trial, and the search proper starts now."""
