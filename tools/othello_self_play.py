"""A kernel that plays Othello against itself and labels the positions, for `fit_othello.py`."""

import math

import numpy as np

from outplay.algorithms.common.table_state import TableSearch
from outplay.algorithms.solver import lookahead
from outplay.compiler.intrinsics.primitives import low_word, multiply_high
from outplay.compiler.types.structs import Buffer, Struct, struct
from outplay.rules.native import NativeNode
from outplay.rules.node import mix

__kernel__ = True

SHORTEST_OPENING, LONGEST_OPENING = 3, 12
PLIES_PER_BLUNDER = 25
"""Searches mostly judge positions that follow a bad move, so the games must have some."""
SOLVED_EMPTIES = 6
SAMPLE = np.dtype([("mine", np.uint64), ("theirs", np.uint64), ("value", float), ("is_followed", np.int64)])


@struct
class Sample(Struct):
    mine: int
    theirs: int
    value: float
    is_followed: int
    """Whether the best move was played, so that later values tell of this position too."""


@struct
class SelfPlay(TableSearch):
    depth: int
    games: int
    dice: int
    trust: float
    count: int
    samples: Buffer[Sample]


def roll(state: SelfPlay, sides: int) -> int:
    state.dice = mix(state.dice + 0x9E3779B97F4A7C15)
    return multiply_high(state.dice, sides)


def best_move(state: SelfPlay, node: NativeNode, depth: int) -> tuple[int, float]:
    favourite, best = 0, -math.inf
    for move in range(node.count):
        promise = lookahead.after(state, node, move, 0, -math.inf, math.inf)
        if promise > best:
            favourite, best = move, promise
    chosen, best = favourite, lookahead.after(state, node, favourite, depth - 1, -math.inf, math.inf)
    for move in range(node.count):
        if (
            move != favourite
            and (value := lookahead.after(state, node, move, depth - 1, best, math.inf)) > best
        ):
            chosen, best = move, value
    return chosen, best


def play_game(state: SelfPlay, node: NativeNode) -> None:
    start, opening = state.count, SHORTEST_OPENING + roll(state, LONGEST_OPENING - SHORTEST_OPENING + 1)
    while node.generate() > 0:
        game, sample = node._game(), state.samples[state.count]
        is_solved = node.number("hint_remaining") <= SOLVED_EMPTIES
        move, sample.value = best_move(state, node, SOLVED_EMPTIES + 2 if is_solved else state.depth)
        is_random = node.ply < opening or roll(state, PLIES_PER_BLUNDER) == 0
        played = roll(state, node.count) if is_random else move
        sample.mine, sample.theirs = low_word(game.mine), low_word(game.theirs)
        sample.is_followed = 1 if played == move and not is_solved else 0
        state.count += 1
        node = node.after(played)
    for index in range(state.count - 2, start - 1, -1):
        sample = state.samples[index]
        if sample.is_followed:
            sample.value += state.trust * (-state.samples[index + 1].value - sample.value)


def play_games(state: SelfPlay, root: NativeNode) -> None:
    for _ in range(state.games):
        play_game(state, root)
