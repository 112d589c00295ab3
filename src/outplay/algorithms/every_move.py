"""`all_moves` for the searches that value only their best move: each other one gets a search of its own."""

from __future__ import annotations

import dataclasses
import functools
import time
from collections.abc import Callable

from outplay.algorithms import choice
from outplay.algorithms.hosting.job import Request
from outplay.algorithms.hosting.levels import FULL_STRENGTH
from outplay.algorithms.pvs.state import MOST_LINES
from outplay.core import luck, notation
from outplay.core.copying import duplicate
from outplay.core.limits import DEFAULT_SECONDS, NO_LIMITS, Limits
from outplay.game import CHANCE, Game
from outplay.result import Outcome, Result, RootMove
from outplay.rules import contract, hints
from outplay.rules.shape import shape_of

MOST_WAYS = 36
"""In which a move's random draws are followed."""
_TURNED: dict[Outcome | None, Outcome] = {"win": "loss", "loss": "win", "draw": "draw"}


def search(run: Callable[[Game, Request], Result], game: Game, request: Request, has_model: bool) -> Result:
    """The limits on time and nodes are for all the searches together."""
    moves = notation.legal_moves(duplicate(game))
    if _values_them_itself(game, request, has_model) or _is_for_pvs(game, request, len(moves)):
        return run(game, request)
    whole = Limits(time=DEFAULT_SECONDS) if request.limits == NO_LIMITS else request.limits
    request = request._replace(all_moves=False)
    result = run(game, request._replace(limits=_share(whole, 3)))
    if result.root_moves or not moves or game.player == CHANCE:
        return result
    began, seen, nodes = time.perf_counter(), [], result.nodes
    each = _share(whole, 1.5 * len(moves))._replace(depth=max(result.depth - 1, 0))
    for move in moves:
        afterwards = luck.outcomes(game, functools.partial(notation.after, move=move), MOST_WAYS)
        limits = _share(each, len(afterwards))
        replies = [run(position, request._replace(limits=limits, level=None)) for position, _ in afterwards]
        value = sum(
            odds * reply.values[game.player] for (_, odds), reply in zip(afterwards, replies, strict=True)
        )
        outcome = replies[0].outcome if replies[0].player == game.player else _TURNED.get(replies[0].outcome)
        seen.append(RootMove(move, 0, value, outcome if len(replies) == 1 else None))
        nodes += sum(reply.nodes for reply in replies)
    seconds = result.seconds + time.perf_counter() - began
    return dataclasses.replace(result, root_moves=tuple(seen), nodes=nodes, seconds=seconds)


def _values_them_itself(game: Game, request: Request, has_model: bool) -> bool:
    if request.algorithm != "auto":
        return choice.BY_NAME[request.algorithm].values_every_move
    is_sampled = hints.asks_for_mcts(game) and request.limits.depth is None and not has_model
    return (is_sampled and not request.conventions.plain) or contract.is_hidden(game)


def _is_for_pvs(game: Game, request: Request, moves: int) -> bool:
    """It values every move as it deepens. Where `auto` takes `mcts` or `puct` instead, so do they."""
    is_usual = request.algorithm in ("auto", "pvs") and request.level in FULL_STRENGTH
    is_usual &= not request.conventions.plain
    return is_usual and request.limits.depth != 0 and moves <= MOST_LINES and shape_of(game).is_duel


def _share(limits: Limits, parts: float) -> Limits:
    seconds = None if limits.time is None else limits.time / parts
    return limits._replace(time=seconds, nodes=None if limits.nodes is None else int(limits.nodes / parts))
