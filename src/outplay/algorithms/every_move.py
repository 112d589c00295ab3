"""`all_moves` for the searches that value only their best move: each other one gets a search of its own."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Callable

from outplay.algorithms.hosting.job import Request
from outplay.algorithms.hosting.levels import FULL_STRENGTH
from outplay.algorithms.pvs.state import MOST_LINES
from outplay.core import notation
from outplay.core.copying import duplicate
from outplay.core.limits import DEFAULT_SECONDS, NO_LIMITS, Limits
from outplay.game import CHANCE, Game
from outplay.result import Outcome, Result, RootMove
from outplay.rules.shape import shape_of

_TURNED: dict[Outcome | None, Outcome] = {"win": "loss", "loss": "win", "draw": "draw"}


def search(run: Callable[[Game, Request], Result], game: Game, request: Request) -> Result:
    """The limits on time and nodes are for all the searches together."""
    moves = notation.legal_moves(duplicate(game))
    if request.algorithm in ("mcts", "puct") or _is_for_pvs(game, request, len(moves)):
        return run(game, request)
    whole = Limits(time=DEFAULT_SECONDS) if request.limits == NO_LIMITS else request.limits
    request = request._replace(all_moves=False)
    result = run(game, request._replace(limits=_share(whole, 3)))
    if result.root_moves or not moves or game.player == CHANCE:
        return result
    began, seen, nodes = time.perf_counter(), [], result.nodes
    each = _share(whole, 1.5 * len(moves))._replace(depth=max(result.depth - 1, 0))
    for move in moves:
        reply = run(notation.after(game, move), request._replace(limits=each, level=None))
        outcome = reply.outcome if reply.player == game.player else _TURNED.get(reply.outcome)
        seen.append(RootMove(move, 0, reply.values[game.player], outcome))
        nodes += reply.nodes
    seconds = result.seconds + time.perf_counter() - began
    return dataclasses.replace(result, root_moves=tuple(seen), nodes=nodes, seconds=seconds)


def _is_for_pvs(game: Game, request: Request, moves: int) -> bool:
    """It values every move as it deepens. Where `auto` takes `mcts` or `puct` instead, so do they."""
    is_usual = request.algorithm in ("auto", "pvs") and request.level in FULL_STRENGTH
    return is_usual and request.limits.depth != 0 and moves <= MOST_LINES and shape_of(game).is_duel


def _share(limits: Limits, parts: float) -> Limits:
    seconds = None if limits.time is None else limits.time / parts
    return limits._replace(time=seconds, nodes=None if limits.nodes is None else int(limits.nodes / parts))
