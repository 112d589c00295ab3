"""Reads `go`, and decides how long to think."""

from __future__ import annotations

import math
import re
from collections import deque
from dataclasses import dataclass

from outplay.core import notation
from outplay.core.notation import quoted
from outplay.errors import NotationError
from outplay.game import Game
from outplay.protocols.uci.output import complain

MOVES_AHEAD = 30
AIM_SHARE = 0.6
"""A depth begun after this share of a move's budget would seldom finish within it."""
LONGEST_SHARE = 2.5
FALLBACK_SECONDS = 1.0

_LIMITS = ("movetime", "depth", "nodes", "mate")
_NUMBERS = ("wtime", "btime", "winc", "binc", "movestogo", *_LIMITS)
_KEYWORDS = (*_NUMBERS, "infinite", "ponder", "searchmoves")


@dataclass
class Order:
    seconds: float = math.inf
    aim: float = math.inf
    """No new depth is begun after so many seconds."""
    depth: int | None = None
    nodes: int | None = None
    mate: int | None = None
    among: list[int] | None = None
    infinite: bool = False
    ponder: bool = False
    has_clock: bool = False

    @property
    def has_limit(self) -> bool:
        return self.seconds < math.inf or bool(self.depth or self.nodes or self.mate)


def read(words: list[str], game: Game | None, overhead: float) -> Order:
    """A GUI waits for a move whatever it sent, so what cannot be read is reported and left out."""
    order, numbers, rest, unread = Order(), dict[str, int](), deque(words), []
    while rest:
        word = rest.popleft()
        if word in ("infinite", "ponder"):
            setattr(order, word, True)
        elif word == "searchmoves":
            order.among = _moves(game, rest) or None
        elif word in _NUMBERS and rest and re.fullmatch(r"[-+]?[0-9]{1,19}(\.[0-9]*)?", rest[0]):
            numbers[word] = max(int(rest.popleft().partition(".")[0]), 0)  # an overdrawn clock is negative
        else:
            unread.append(word)
    if unread:
        complain(f"go: ignored {quoted(' '.join(unread))}")
    if any(numbers.get(name) for name in (*_LIMITS, "wtime", "btime")):
        # Some GUIs send every limit, with 0 for those that are not meant.
        numbers = {name: number for name, number in numbers.items() if number or name not in _LIMITS}
    order.depth, order.nodes, order.mate = (
        max(numbers[name], 1) if name in numbers else None for name in ("depth", "nodes", "mate")
    )
    if not order.infinite:
        _allot(order, numbers, "wb"[game.player if game else 0], overhead)
    if not (order.has_limit or order.infinite):
        if unread or numbers:
            order.seconds = FALLBACK_SECONDS
        elif not order.ponder:
            order.infinite = True
    return order


def _moves(game: Game | None, rest: deque[str]) -> list[int]:
    moves = []
    while rest and rest[0] not in _KEYWORDS:
        word = rest.popleft()
        try:
            moves += [notation.read_move(game, word)] if game else []
        except NotationError as error:
            complain(f"searchmoves: {error}")
    return list(dict.fromkeys(moves))


def _allot(order: Order, numbers: dict[str, int], side: str, overhead: float) -> None:
    if f"{side}time" in numbers:
        left, increment = (numbers.get(side + name, 0) / 1000 for name in ("time", "inc"))
        order.aim, order.seconds = share_of_clock(left, increment, numbers.get("movestogo", 0), overhead)
        order.has_clock = True
    if "movetime" in numbers:
        seconds = numbers["movetime"] / 1000
        order.seconds = min(order.seconds, seconds - min(overhead, seconds / 20))


def share_of_clock(left: float, increment: float, moves_to_go: int, overhead: float) -> tuple[float, float]:
    """When to begin no new depth, and when to stop. With no `moves_to_go`, the clock is for the game."""
    moves = min(moves_to_go or MOVES_AHEAD, MOVES_AHEAD * 2)
    # Every move to come costs the overhead, and an increment arrives only after its move.
    pool = left + increment * (moves - 1) - overhead * (moves + 1)
    budget = max(pool, left / 10) / moves
    longest = min(LONGEST_SHARE * budget, max(left - 2 * overhead, 0) * (0.8 if moves == 1 else 0.5))
    return min(AIM_SHARE * budget, longest), longest
