"""The limits of a search, and its dealings with the host."""

from typing import Annotated, Self

from outplay.algorithms.common.buffers import Shared
from outplay.compiler.intrinsics.atomics import (
    fetch_add,
    field_address,
    give_way,
    load_relaxed,
    pause,
    store_relaxed,
)
from outplay.compiler.intrinsics.host import breathe, clock, notify
from outplay.compiler.intrinsics.primitives import cold, inline, view
from outplay.compiler.types.problems import Signal
from outplay.compiler.types.structs import Buffer, Byte, Struct, struct
from outplay.core.limits import MAX_THREADS
from outplay.rules.walk import TooDeep, Walk

__kernel__ = True

POLL_NANOSECONDS = 100_000
SHARED_POLL_NANOSECONDS = 20_000
"""Shorter, since every pass ends with a wait for the other threads to notice."""
LONGEST_POLL_INTERVAL = 512
BREATH_NANOSECONDS = 20_000_000
BEAT_NANOSECONDS = 500_000_000
NEVER = (1 << 63) - 1
LARGEST_GRANT = 1024
SPINS = 64

WHOLE, PASS, OTHER_TASKS = range(3)
"""What a call of a kernel is for: the whole search, or one thread's part in one pass from the root."""
PROGRESS, PASS_BEGINS, PASS_IS_FINISHED, RACE, COOPERATE, ERRAND, HEARTBEAT = range(7)
"""What the host is notified of.

For `RACE` and `COOPERATE` it runs a pass on every thread, until the first or the last is done, and replies
with that thread's number or one of the two below. `ERRAND` is for the algorithm's own driver.
"""
WAS_STOPPED, WENT_TOO_DEEP = -2, -3


class Stopped(Signal):
    """A limit was reached. It unwinds the whole pass, so nothing half-done is ever stored."""


@struct
class Rally(Struct):
    """What the threads of a search tell each other."""

    allowance: int
    """The nodes that no thread has drawn yet, under a limit."""
    is_over: bool
    is_short_handed: bool
    """A thread has been stopped, so none may wait for another."""


@struct
class Budget(Walk):
    """A helper thread starts each pass with a copy of the caller's, but for what is marked as its `Own`."""

    nodes: int
    next_poll: int
    countdown: int
    """The same for work that is counted in moves. The host's ticker sets both to 0."""
    poll_interval: int
    last_poll: int
    last_breath: int
    next_beat: int
    """When the host is next told that the work goes on, or 0 if it need not be."""
    node_limit: int
    """Where the current pass stops, which is never beyond `most_nodes`."""
    most_nodes: int
    stranded: int
    """Nodes that threads had drawn, but were stopped before they could use."""
    began: int
    deadline: int
    stop_flag: Buffer[Byte]

    serial: int
    """Differs from that of every earlier search in this memory."""
    task: int
    number: int
    """Which thread this is. The caller's is 0."""
    threads: int
    """How many are at work on this pass."""
    most_threads: int
    team: Annotated[Buffer[int], Shared(MAX_THREADS)]
    """The address of each thread's state."""
    rally: Rally
    spins: int

    wants_progress: bool
    announces_passes: bool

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
        if now - self.last_breath > BREATH_NANOSECONDS:
            self.last_breath = now
            breathe()
            if 0 < self.next_beat <= now:
                self.next_beat = now + BEAT_NANOSECONDS
                notify(HEARTBEAT)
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

    def limit_nodes(self, more: int) -> None:
        """Allow only so many more, within the caller's own limit. `NEVER` allows all that are left."""
        self.node_limit = self.nodes + min(more, self.most_nodes - self.nodes)

    def is_spent(self) -> bool:
        """Whether one of the caller's own limits has been reached."""
        is_out_of_nodes = self.nodes + self.stranded >= self.most_nodes
        return is_out_of_nodes or load_relaxed(self.stop_flag, 1) != 0 or clock() >= self.deadline

    def report(self) -> None:
        if self.wants_progress:
            notify(PROGRESS)

    def call_team(self, how: int) -> int:
        """Run the pass on every thread. Gives the number of one that finished, or `WAS_STOPPED`."""
        reply = notify(how)
        if reply == WENT_TOO_DEEP:
            raise TooDeep
        return reply

    @inline
    def colleague(self, number: int) -> Self:
        return view(self.__class__, self.team[number])
