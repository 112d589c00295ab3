"""A tree that has not been searched: its leaves' values, and nothing else."""

from __future__ import annotations

import dataclasses
import math

from outplay.core.copying import duplicate
from outplay.errors import ArgumentError, LimitError
from outplay.explaining.account import Account
from outplay.explaining.naming import Place
from outplay.explaining.scores import estimate_score
from outplay.explaining.visits import EXACT, Visit
from outplay.game import CHANCE, Game
from outplay.rules import contract


def unsearched(game: Game, depth: float, viewpoint: int, budget: int) -> Visit | None:
    """None if it has more nodes than the budget."""
    root = Visit()
    stack = [(root, Place(duplicate(game)), depth)]
    while stack:
        visit, place, left = stack.pop()
        position, count = place.game, len(place.moves())
        if count and (left > 0 or position.player == CHANCE):
            if (budget := budget - count) < 1:
                return None
            visit.player = position.player
            visit.children = [
                Visit(index, move=place.name(index), probability=place.probability(index))
                for index in range(count)
            ]
            stack += [
                (child, place.after(child), left - (visit.player != CHANCE)) for child in visit.children
            ]
        else:
            read = contract.evaluate if count else contract.payoff
            visit.values = tuple(read(position, player) for player in range(position.players))
            visit.score, visit.bound = estimate_score(visit.values[viewpoint]), EXACT
            visit.ending = "estimate" if count else "finished"
    return root


def blanked(account: Account, game: Game, depth: int | None) -> Account:
    if account.words.is_sampled:
        raise ArgumentError("a blank tree is for a search to a depth, not for mcts")
    root = unsearched(game, math.inf if depth is None else depth, account.words.viewpoint, account.budget)
    if root is None:
        raise LimitError(
            f"the whole tree has more than the budget of {account.budget:,} nodes; give a smaller depth"
        )
    record = {name: account.record[name] for name in ("algorithm", "player")} | {
        "depth": depth,
        "blank": True,
    }
    words = dataclasses.replace(account.words, is_blank=True)
    return dataclasses.replace(
        account, record=record, words=words, root=root, moves=[], moves_left_out=0, passes=[], shown_pass=None
    )
