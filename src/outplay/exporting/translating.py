"""Translates a game with the runtime and its searches, for a host that is not Python."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from pathlib import Path

from outplay.algorithms.common.state import Inconstant, NotFinite, OtherSum
from outplay.algorithms.ismcts.sampling import PoolFull
from outplay.compiler.emit import python_host
from outplay.compiler.program import Program
from outplay.compiler.types.problems import Fault, Location, Misfit, Unsupported, Widening
from outplay.core import owners
from outplay.errors import GameError
from outplay.exporting.runtime.guessing import TOO_LARGE
from outplay.exporting.traits import Traits
from outplay.game import Game
from outplay.rules import catalogue, probe, scouting, walk
from outplay.rules.layout import Layout
from outplay.rules.native import NativeNode

MOST_MOVES = 1 << 18
"""Along one line. An export reserves room for them."""
_MEANINGS: dict[type[BaseException] | None, str] = {
    walk.TooDeep: f"a line is longer than the limit of {walk.MAX_PLIES:,} plies",
    walk.TooManyMoves: f"one line has more than the limit of {MOST_MOVES:,} moves to choose from",
    walk.BadPlayer: "player is not one of the game's players",
    walk.BadNumber: "a payoff, an estimate or a hint is not a number",
    walk.BadChances: "the probabilities of the chance moves do not add up to 1",
    walk.FoundChance: "the game has a chance move that no trial game met when it was exported",
    walk.FoundDraw: "the game has a random draw that no trial game met when it was exported",
    OtherSum: "the two players' payoffs do not have the same sum in every ending",
    NotFinite: "a payoff or an estimate is infinite",
    Inconstant: "moves() is not the same each time",
    PoolFull: TOO_LARGE,
}


class _Host:
    """In place of `python_host`. `glue.py` defines the three functions."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix

    def door(self, name: str, releases_lock: bool) -> str:
        return python_host.door(name, False).replace(f"@{name}(", f"@{self._prefix}.{name}(")

    def definitions(self, releases_lock: bool) -> dict[str, str]:
        return {}


class Translated:
    """`name` begins the names of its entries."""

    def __init__(
        self,
        name: str,
        game: Game,
        entries: Sequence[Callable[..., None]],
        traits: Traits,
        widened: frozenset[Widening],
        other_deals: Sequence[Game] = (),
    ) -> None:
        self.game, self.program = game, Program(game, widened, other_deals=other_deals)
        program = self.program
        program.host, program.traits, program.most_moves = _Host(name), traits, MOST_MOVES
        try:
            if name == "rules":
                program.translate([probe.ask], NativeNode, functools.partial(scouting.first_reached, game))
            self.assembly = program.translate(entries, NativeNode)
            self.layout = Layout.of(program)
            self.record, self.shared = self.layout.record(game), bytes(self.layout.shared(game))
            for deal in other_deals:
                self.layout.record(deal)
        except Unsupported as refusal:
            place = _place(catalogue.place_of(game, refusal))
            raise GameError(
                f"{type(game).__name__} cannot be exported: {place}, {refusal.reason}; {refusal.advice}"
            ) from None
        except Misfit as misfit:
            raise GameError(
                f"{type(game).__name__} cannot be exported: in one of its deals, {misfit}"
            ) from None

    def cold_paths(self) -> list[str]:
        return [f"{_place(line)}, {refusal.reason}" for line, refusal in self.program.traps.items()]

    def fault_texts(self) -> list[str]:
        return list(map(_words_for, self.layout.faults))


def _place(where: Location) -> str:
    """Without its folder, which is the author's own affair."""
    return f"at {Path(where.file).name}, line {where.line} ({where.function})"


def _words_for(fault: Fault) -> str:
    if fault.error is not None:
        return _MEANINGS.get(fault.error) or str(fault.error()) or fault.error.__name__
    where = fault.location
    is_ours = where is None or (
        where.file.startswith(owners.PACKAGE) and "games" not in Path(where.file).parts[-3:]
    )
    return fault.reason if where is None or is_ours else f"{_place(where)}, {fault.reason}"
