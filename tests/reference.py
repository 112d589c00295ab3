"""Plain searches, written without any of the engine's code, by which the engine is judged."""

import copy
import math

import outplay


def after(game, move):
    child = copy.copy(game) if hasattr(game, "children") else copy.deepcopy(game)
    child.play(move)
    return child


def identity(game):
    return game.at if hasattr(game, "children") else repr(vars(game))


def minimax(game, me, depth=math.inf, line=()):
    """(1 for a win or -1 for a loss, value, minus the plies to a win): these compare as the contract says."""
    moves = list(game.moves())
    if not moves:
        own, other = game.payoff(me), game.payoff(1 - me)
        side = (own > other) - (own < other)
        return side, own, -side * len(line)
    if identity(game) in line:
        return 0, game.draw_payoff, 0
    if depth == 0:
        return 0, game.evaluate(me), 0
    scores = [minimax(after(game, move), me, depth - 1, (*line, identity(game))) for move in moves]
    return max(scores) if game.player == me else min(scores)


def move_score(game, move, depth=math.inf):
    return minimax(after(game, move), game.player, depth - 1, (identity(game),))


def maxn(game, depth=math.inf, paranoid=None, line=None):
    """Every player's value and the first best move. With `line`, a repetition is a draw."""
    moves, everyone = list(game.moves()), range(game.players)
    if not moves:
        return [game.payoff(player) for player in everyone], None
    if line is not None and identity(game) in line:
        return [game.draw_payoff] * game.players, None
    onward = None if line is None else (*line, identity(game))
    if game.player == outplay.CHANCE:
        weighted = [(game.probability(move), maxn(after(game, move), depth, paranoid)[0]) for move in moves]
        return [sum(chance * values[player] for chance, values in weighted) for player in everyone], None
    if depth == 0:
        return [game.evaluate(player) for player in everyone], None
    options = [(maxn(after(game, move), depth - 1, paranoid, onward)[0], move) for move in moves]
    if paranoid in (None, game.player):
        return max(options, key=lambda option: option[0][game.player])
    return min(options, key=lambda option: option[0][paranoid])


def assert_legal(game, result):
    assert result.line[:1] == (result.move,)
    for move in result.line:
        assert move in list(game.moves())
        game = after(game, move)
    return game
