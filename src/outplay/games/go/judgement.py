"""First impressions of moves and positions, before any search."""

import math

from outplay.games.go import tactics
from outplay.games.go.board import BLACK, EMPTY, PASS, WHITE
from outplay.games.go.rules import Rules
from outplay.games.go.shapes import makes_shape

# In simulations won, or lost if negative.
CAPTURE, ESCAPE, FURTHER_STONES, RUNNING, ATARI, SHAPE = 15, 12, 15, 3, 4, 8
SACRIFICE, BLUNDER = -12, -40
BY_DISTANCE = (0, 0, 8, 8, 5, 4, 2, 0)
"""From the last move: 2 is beside it, 3 diagonal, 4 a one-point jump and 5 a knight's move."""
BY_LINE_IN_THE_OPEN = (-25, -8, 5, 5, 2)
FINAL_PASS, EARLY_PASS = 60, -60


def promise(game: Rules, move: int) -> float:
    if move == PASS:
        return _promise_of_passing(game)
    player, score, saved = game.player, 0, 0
    for chain in game.chains_beside(move):
        liberties, worth = game.liberty_counts[chain], FURTHER_STONES * (game.lengths[chain] > 1)
        if game.colours[chain] != player:
            score += CAPTURE + worth if liberties == 1 else ATARI * (liberties == 2)
        elif liberties == 1:
            saved = max(saved, ESCAPE + worth)
    if not saved and (tactics.is_eye(game, move, player) or _only_delays_the_end(game, move)):
        return -math.inf
    if tactics.is_self_atari(game, move, player):
        return SACRIFICE if tactics.is_sacrifice(game, move, player) else BLUNDER
    if saved:
        score += saved if tactics.liberties_after(game, move, player) > 2 else RUNNING
    return score + SHAPE * makes_shape(game, move) + _promise_of_place(game, move)


def _only_delays_the_end(game: Rules, point: int) -> bool:
    """Whether the opponent has passed, late in the game, and only the mover's stones are in sight."""
    if game.passes == 0 or 2 * game.empty_count > game.area:
        return False
    colours = 0
    for step in game.ring:
        seen = point + step
        while game.colours[seen] == EMPTY:
            seen += step
        colours |= 1 << (game.colours[seen] & 3)
    return colours & 3 == 1 << (game.player & 1)


def _promise_of_place(game: Rules, point: int) -> int:
    row, column = game.coordinates(point)
    score, lonely = 0, True
    if game.last != PASS:
        last_row, last_column = game.coordinates(game.last)
        rows, columns = abs(row - last_row), abs(column - last_column)
        score = BY_DISTANCE[min(rows + columns + max(rows, columns), len(BY_DISTANCE) - 1)]
    for step in game.ring:
        lonely &= game.colours[point + step] >= EMPTY
    line = min(row, column, game.size - 1 - row, game.size - 1 - column, len(BY_LINE_IN_THE_OPEN) - 1)
    return score + lonely * BY_LINE_IN_THE_OPEN[line]


def _promise_of_passing(game: Rules) -> int:
    """Pass when the count is already a win, and either that ends the game or every border is closed."""
    if game.passes == 0 and 3 * game.empty_count > 2 * game.area:
        return EARLY_PASS
    closed = True
    for _, touches in game.regions():
        closed &= touches != 3
    return FINAL_PASS if (closed or game.passes > 0) and game.payoff(game.player) > 0 else EARLY_PASS // 3


def black_lead(game: Rules) -> float:
    """Stones count in full unless they are in atari, and an empty point leans to the stones beside it."""
    quarters = 4 * (game.stone_counts[BLACK] - game.stone_counts[WHITE])
    for place in range(game.empty_count):
        point = game.empties[place]
        lean = tactics.count_beside(game, point, BLACK) - tactics.count_beside(game, point, WHITE)
        quarters += max(-4, min(2 * lean, 4))
    for colour in range(2):
        for chain in game.chains_in_atari(colour):
            risk = (2 if colour == game.player else 6) * game.lengths[chain]
            quarters += risk if colour == WHITE else -risk
    most = 4 * game.area - 1  # so that ending the game with the whole board is better than going on
    return max(-most, min(quarters, most)) / 4


def urgency(game: Rules, move: int) -> int:
    """An order for alpha-beta, which on a tiny board must find the short way to the end."""
    if move == PASS:
        return 1000 if game.passes else -20
    player, score = game.player, 0
    if tactics.is_eye(game, move, player):
        return -100
    for chain in game.chains_beside(move):
        if game.colours[chain] != player:
            score += (40 if game.liberty_counts[chain] == 1 else 3) * game.lengths[chain]
    for step in game.steps:
        if game.colours[move + step] == EMPTY and tactics.count_beside(game, move + step, EMPTY) == 1:
            score += 10 * (tactics.count_beside(game, move + step, player ^ 1) == 0)  # it closes an eye
    liberties = tactics.liberties_after(game, move, player)
    return score + 4 * tactics.count_beside(game, move, EMPTY) + (2 * liberties if liberties > 1 else -30)
