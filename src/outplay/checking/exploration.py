"""Finds positions to examine: the nearest ones first, then deep ones by random play."""

from __future__ import annotations

import contextlib
import math
import random
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from outplay.checking import laws, leaks
from outplay.core import luck, notation
from outplay.core.copying import duplicate
from outplay.core.fingerprints import position_fingerprint
from outplay.core.move_objects import place_among
from outplay.game import CHANCE, Game
from outplay.rules import playouts
from outplay.rules.walk import MAX_PLIES

NEAREST = 1500
NEAREST_WHEN_SHORTENING = 30_000
PLAYOUTS = 60
PLAYOUT_POSITIONS = 3000
SECONDS_PER_STAGE = 8.0

Line = tuple[Any, ...]


@dataclass(frozen=True)
class Fault:
    kind: str
    message: str
    moves: Line
    """The shortest sequence found that leads to it."""
    seed: int | None = None
    """In a game with a deal or draws of its own: what `load` needs, if it is not the game that was given."""


class _Corrupted(Exception):
    pass


class Explorer:
    def __init__(self, start: Game, seed: int, share: float = 1) -> None:
        """`share` is of the usual effort."""
        self._share = share
        self._start, self._dice = duplicate(start), random.Random(seed)
        self._seed = seed
        if luck.of(start) is None:
            luck.give(self._start, seed)
        self._laws = laws.Laws(self._start)
        self._faults: dict[str, Fault] = {}
        self._sums: dict[tuple[str, float], Line] = {}
        self._tally: Counter[tuple[str, float]] = Counter()
        self._met_end = False
        self._seen_all = False
        self._examining = 0.0
        """The seconds spent on examining the positions of random games."""
        self.examined = 0

    def run(self) -> tuple[Fault, ...]:
        with contextlib.suppress(_Corrupted):
            for line, game in self._nearest(math.ceil(self._share * NEAREST)):
                self._examine(line, game, thorough=True)
            if self._seen_all and not self._met_end and not self._faults:
                self._note("never ends", "no sequence of moves finishes the game", ())
            near = set(self._faults)
            self._play_out()
            for kind in self._faults.keys() - near - {"never ends"}:
                self._shorten(kind, self._shows(kind))
            self._judge_sums()
            self._seek_leaks()
        return tuple(sorted(self._faults.values(), key=lambda fault: len(fault.moves)))

    def _note(self, kind: str, message: str, line: Line) -> None:
        if kind not in self._faults or len(line) < len(self._faults[kind].moves):
            self._faults[kind] = Fault(kind, message, line)

    def _moves(self, line: Line, game: Game) -> list[Any]:
        try:
            return notation.legal_moves(duplicate(game))
        except Exception as error:
            self._note("exception", laws.describe(error), line)
            return []

    def _is_drawn(self, line: Line, game: Game) -> bool:
        try:
            return bool(game.hint_drawn())
        except Exception as error:
            self._note("exception", laws.describe(error), line)
            return False

    def _after(self, line: Line, game: Game, move: Any) -> Game | None:
        try:
            return notation.after(game, move)
        except Exception as error:
            self._note("exception", laws.describe(error), (*line, move))
            return None

    def _examine(self, line: Line, game: Game, thorough: bool) -> None:
        self.examined += 1
        moves = self._moves(line, game)
        move = self._dice.choice(moves) if moves else None
        self._met_end |= not moves or self._is_drawn(line, game)
        with contextlib.suppress(Exception):  # already noted
            for kind, message in self._laws.breaches(game, move, thorough):
                played = kind in laws.CORRUPTING and message.startswith("playing")
                if kind != "exception" or "in play" not in message:  # `_after` notes that with its move
                    self._note(kind, message, (*line, move) if played else line)
            if total := laws.sums(game):
                self._tally[total] += 1
                self._sums[total] = min(self._sums.get(total, line), line, key=len)
        if self._faults.keys() & laws.CORRUPTING:
            raise _Corrupted

    def _nearest(self, limit: int, longest: int = MAX_PLIES) -> Iterator[tuple[Line, Game]]:
        """Distinct positions, breadth first, so that the first to show a fault has a shortest line."""
        queue, seen = deque([((), self._start)]), {_mark(self._start)}
        deadline, cut_short = time.monotonic() + SECONDS_PER_STAGE, False
        while queue and time.monotonic() < deadline:
            line, game = queue.popleft()
            yield line, game
            cut_short |= len(seen) >= limit or len(line) >= longest
            for move in self._moves(line, game) if len(seen) < limit and len(line) < longest else ():
                child = self._after(line, game, move)
                if child is not None and (mark := _mark(child)) not in seen:
                    seen.add(mark)
                    queue.append(((*line, move), child))  # type: ignore[arg-type]
        self._seen_all = not queue and not cut_short

    def _play_out(self) -> None:
        """Examining is far slower than playing. It has a clock of its own, so games still reach their end."""
        deadline, budget = (
            time.monotonic() + SECONDS_PER_STAGE,
            self.examined + self._share * PLAYOUT_POSITIONS,
        )
        for _ in range(
            0 if self._seen_all and self._start.hint_repetition else math.ceil(self._share * PLAYOUTS)
        ):
            if self._play_one(deadline, budget):
                return

    def _play_one(self, deadline: float, budget: float) -> bool:
        """True if it shows that the game does not end."""
        line: Line = ()
        seen, has_chance = set(), False

        def play(game: Game, move: Any) -> Game | None:
            nonlocal line
            line, after = (*line, move), self._after(line, game, move)
            return after

        pick = playouts.evenly(self._dice)
        for game, moves in playouts.playout(
            self._start, pick, MAX_PLIES + 1, list_moves=lambda game: self._moves(line, game), play=play
        ):
            if (now := time.monotonic()) - self._examining >= deadline:
                break
            if self.examined < budget and self._examining < SECONDS_PER_STAGE:
                self._examine(line, game, thorough=len(line) < 60 and self._dice.random() < 0.3)
                self._examining += time.monotonic() - now
            if not moves or self._is_drawn(line, game):
                self._met_end = True
                break
            has_chance |= game.player == CHANCE or luck.of(game) != luck.of(self._start)
            if (mark := position_fingerprint(game)) in seen and not has_chance:
                if not game.hint_repetition:
                    self._note("never ends", "a position repeats, although hint_repetition is False", line)
                break
            if len(line) == MAX_PLIES:
                if has_chance and self._met_end:
                    break
                self._note("never ends", f"random play is not over after {MAX_PLIES:,} moves", line)
                return True
            seen.add(mark)
        return False

    def _seek_leaks(self) -> None:
        try:
            for message, line in () if self._faults else leaks.found(self._start, self._seed, self._share):
                self._note("redeal leaks", message, line)
        except Exception as error:
            self._note("exception", laws.describe(error), ())

    def _judge_sums(self) -> None:
        fair = self._start.players * self._start.draw_payoff
        payoffs = Counter({total: n for (method, total), n in self._tally.items() if method == "payoff"})
        usual = fair if fair in payoffs or not payoffs else payoffs.most_common(1)[0][0]
        estimates = {total for method, total in self._sums if method == "evaluate"}
        balanced = next((total for total in (usual, 0.0, fair) if total in estimates), usual)
        for method, kind, wanted, advice in (
            ("payoff", "not zero-sum", usual, "fix them, or set zero_sum = False"),
            ("evaluate", "lopsided evaluate", balanced, "one player's estimate should mirror the other's"),
        ):

            def shows(
                game: Game, method: str = method, wanted: float = wanted, advice: str = advice
            ) -> str | None:
                found = laws.sums(game)
                if found is None or found[0] != method or found[1] == wanted:
                    return None
                values = " and ".join(f"{getattr(game, method)(player):g}" for player in range(game.players))
                return f"{method}() gives {values}, which do not add up to {wanted:g}; {advice}"

            odd = [line for (own, total), line in self._sums.items() if own == method and total != wanted]
            if odd and (game := self._replay(min(odd, key=len))) is not None and (message := shows(game)):
                self._note(kind, message, min(odd, key=len))
                self._shorten(kind, shows)

    def _shows(self, kind: str) -> Callable[[Game], str | None]:
        def shows(game: Game) -> str | None:
            moves = notation.legal_moves(duplicate(game))
            found = self._laws.breaches(
                game, moves[0] if moves else None, kind in ("notation", "confusing key", "bad planes")
            )
            return next((message for own, message in found if own == kind and "in play" not in message), None)

        return shows

    def _replay(self, line: Line) -> Game | None:
        game: Game | None = self._start
        for count, move in enumerate(line):
            if game is None or place_among(move, self._moves(line[:count], game)) is None:
                return None
            game = self._after(line[:count], game, move)
        return game

    def _shorten(self, kind: str, shows: Callable[[Game], str | None]) -> None:
        """Drop moves from the line while the fault remains, then look for a nearer position still."""

        def attempt(line: Line, game: Game | None) -> None:
            with contextlib.suppress(Exception):
                if game is not None and (message := shows(game)):
                    self._note(kind, message, line)

        deadline, before = time.monotonic() + SECONDS_PER_STAGE, None
        while (line := self._faults[kind].moves) != before:
            before = line
            for shorter in _shortenings(line):
                if time.monotonic() > deadline or self._faults[kind].moves != before:
                    break
                attempt(shorter, self._replay(shorter))
        for line, game in self._nearest(NEAREST_WHEN_SHORTENING, len(before) - 1):
            if len(line) >= len(self._faults[kind].moves):
                break
            attempt(line, game)


def _mark(game: Game) -> tuple[bytes, luck.Luck | None]:
    """A position that comes again after a draw may go on otherwise."""
    return position_fingerprint(game), luck.of(game)


def _shortenings(line: Line) -> Iterator[Line]:
    """The line without one move, then without two, since players mostly alternate."""
    for first in range(len(line)):
        yield line[:first] + line[first + 1 :]
    for gap in range(1, len(line)):
        for first in range(len(line) - gap):
            yield line[:first] + line[first + 1 : first + gap] + line[first + gap + 1 :]
