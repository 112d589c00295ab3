"""Searches as students write them, right and wrong."""

import copy
import math
import random

from outplay import CHANCE


def after(game, move):
    child = copy.deepcopy(game)
    child.play(move)
    return child


def negamax_of(hard=False, strict=False, order=list, last_tie=False, mistake=None):
    """It takes the players to alternate."""

    def search(game, depth, alpha=-math.inf, beta=math.inf):
        moves = order(game.moves())
        if not moves or depth == (mistake == "a ply short"):
            read = game.evaluate if moves else game.payoff
            return read(0 if mistake == "a sign lost at a leaf" else game.player), None
        best, chosen = 0 if mistake == "the best starts at 0" else -math.inf, moves[0]
        for move in moves:
            windows = {"a window not swapped": (alpha, beta), "a window negated in place": (-alpha, -beta)}
            window = windows.get(mistake, (-beta, -alpha))
            child = game if mistake == "no copy" else copy.deepcopy(game)
            child.play(move)
            value = -search(child, depth - (mistake != "the depth never falls"), *window)[0]
            if value > best or (last_tie and value == best):
                best, chosen = value, move
            is_cut = value > beta or (value == beta and not strict)
            if value < alpha if mistake == "a cut on the wrong side" else is_cut:
                return beta if hard else best, chosen
            alpha = alpha if mistake == "alpha never raised" else max(alpha, value)
        return alpha if hard else best, move if mistake == "the last move" else chosen

    return search


def backwards(moves):
    return moves[::-1]


def shuffled(moves):
    return random.sample(moves, len(moves))


def minimax(game, depth, me=None):
    """For any number of minimisers, and extra turns."""
    me = game.player if me is None else me
    if not game.moves():
        return game.payoff(me)
    if depth == 0:
        return game.evaluate(me)
    return (max if game.player == me else min)(
        minimax(after(game, move), depth - 1, me) for move in game.moves()
    )


def averaging(opponent=min, chance_cost=0, weighs=True):
    def expectimax(game, depth, me=None):
        me, moves = game.player if me is None else me, game.moves()
        if not moves or (depth == 0 and (chance_cost or game.player != CHANCE)):
            return game.evaluate(me) if moves else game.payoff(me)
        cost = chance_cost if game.player == CHANCE else 1
        values = [expectimax(after(game, move), depth - cost, me) for move in moves]
        if game.player != CHANCE:
            return (max if game.player == me else opponent)(values)
        odds = [game.probability(move) if weighs else 1 / len(moves) for move in moves]
        return sum(each * value for each, value in zip(odds, values, strict=True))

    return expectimax
