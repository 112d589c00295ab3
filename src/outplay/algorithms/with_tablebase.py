"""A search with `tablebase=`: the table's answer if it has the position, or a search that looks in it."""

from __future__ import annotations

import dataclasses
import os
import time
from collections.abc import Callable, Iterator
from typing import Any

from outplay.algorithms.hosting.job import Job
from outplay.algorithms.tabulating.tablebase import Entry, Tablebase
from outplay.core import notation
from outplay.core.copying import duplicate
from outplay.errors import ArgumentError
from outplay.game import Game
from outplay.result import Outcome, Result, RootMove
from outplay.rules import catalogue

NAME = "tablebase"
LONGEST_DRAWN_LINE = 64
_TURNED: dict[Outcome | None, Outcome] = {"win": "loss", "loss": "win", "draw": "draw"}


def opened(table: Any, game: Game) -> Tablebase:
    if isinstance(table, str | os.PathLike):
        return Tablebase(table, game)
    if not isinstance(table, Tablebase):
        raise ArgumentError(f"tablebase must be a file that tabulate wrote, not {table!r:.60}")
    table.check(game)
    return table


def answer(table: Tablebase, game: Game, all_moves: bool = False) -> Result | None:
    began = time.perf_counter()
    if (entry := table.unchecked_lookup(game)) is None or not (choices := moves_in(table, game)):
        return None
    is_exact = not table.note or (entry.plies or 0) <= duplicate(game).hint_undrawn_plies()
    line = _line(table, game)
    return Result(
        move=line[0],
        line=line,
        player=entry.player,
        value=entry.value,
        values=entry.values,
        exact=is_exact,
        outcome=entry.outcome if is_exact else None,
        plies=entry.plies,
        depth=len(line),
        nodes=1,
        seconds=time.perf_counter() - began,
        algorithm=NAME,
        compiled=catalogue.refusal_of(game) is None,
        root_moves=tuple(RootMove(move, 0, own.value, own.outcome) for move, own in choices) * all_moves,
        note=table.note and f"the table's answer: {table.note}",
    )


def moves_in(table: Tablebase, game: Game) -> list[tuple[Any, Entry]]:
    """Each legal move with what it is worth to the mover, or none unless the table has them all."""
    found = []
    for move in notation.legal_moves(game):
        if (entry := table.unchecked_lookup(notation.after(game, move))) is None:
            return []
        outcome = entry.outcome if entry.player == game.player else _TURNED.get(entry.outcome)
        found.append(
            (move, Entry(game.player, entry.values[game.player], entry.values, outcome, entry.plies))
        )
    return found


def best_moves(table: Tablebase, game: Game) -> Iterator[Any]:
    """Those that keep both the value and the distance. A drawn game may have reached its end."""
    if own := table.unchecked_lookup(game):
        for move in notation.legal_moves(game):
            entry = table.unchecked_lookup(notation.after(game, move))
            if entry and entry.values == own.values and (own.plies is None or entry.plies == own.plies - 1):
                yield move


def _line(table: Tablebase, game: Game) -> tuple[Any, ...]:
    """A drawn one ends where it would repeat."""
    line, seen, entry = list[Any](), [], table.unchecked_lookup(game)
    length = LONGEST_DRAWN_LINE if entry is None or entry.plies is None else entry.plies
    while len(line) < length and (name := table.naming.name(game)) not in seen:
        if not (best := [*zip(range(1), best_moves(table, game), strict=False)]):
            break
        seen.append(name)
        line.append(best[0][1])
        game = notation.after(game, line[-1])
    return tuple(line)


def searched(
    table: Tablebase, game: Game, new_job: Callable[[Game], Job], work: Callable[[Job], Result]
) -> Result:
    job = new_job(table.naming.named(game))
    job.tablebase = table
    result, end = work(job), game
    if not result.line or result.outcome is None:
        return result
    for move in result.line:
        end = notation.after(end, move)
    return dataclasses.replace(result, line=result.line + _line(table, end))
