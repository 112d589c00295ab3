"""Plays games for fit_checkers.py, as a kernel, since one call of `search` costs as much as several moves."""

import math

from outplay.algorithms.common.table_state import TableSearch
from outplay.compiler.intrinsics.primitives import machine
from outplay.compiler.types.structs import Buffer, Struct, struct
from outplay.rules.native import NativeNode

__kernel__ = True

UNITS_PER_LOGIT = 50.0
"""An estimate of this much stands for odds of e to 1, which makes a man worth about 100."""
WON = 5000.0
LONGEST_GAME = 300
STALLED = 20
"""After this many plies of kings' moves alone, the side with more pieces is taken to be winning."""
LIKELY = 0.95
NOISE = 8
CARRIED = 0.85
"""The share of a position's target that comes from later in the game: the lambda of TD learning."""
COLUMNS = 4


@struct
class Diary(Struct):
    depth: int
    dice: int
    wanted: int
    count: int
    positions: Buffer[int]
    """Shape (count, COLUMNS): black, white, kings and the player to move."""
    targets: Buffer[float]
    """Black's expected share of the points."""


@struct
class SelfPlay(TableSearch):
    diary: Diary


def roll(diary: Diary, sides: int) -> int:
    diary.dice = diary.dice * 6364136223846793005 + 1442695040888963407
    return (diary.dice >> 33 & 0x3FFFFFFF) % sides


def favourite(node: NativeNode) -> int:
    """The move that was last best at this ply, if it can be played."""
    for move in range(1, node.count):
        if node.move_code(move) == machine(SelfPlay).killers[node.ply]:
            return move
    return 0


def value(node: NativeNode, depth: int, alpha: float, beta: float) -> float:
    if depth <= 0 and not node.holds("hint_threatened"):
        return -WON if node.is_over() else node.evaluate(node.player)
    best, count = -WON, node.generate()
    first = favourite(node)
    for turn in range(count):
        move = (first + turn) % count
        found = -value(node.after(move), depth - (count > 1), -beta, -max(alpha, best))
        if found > max(alpha, best) and count > 2:
            machine(SelfPlay).killers[node.ply] = node.move_code(move)
        best = max(best, found)
        if best >= beta:
            break
    return best


def choose(diary: Diary, node: NativeNode) -> tuple[int, float]:
    """A move that is about the best, and its value."""
    chosen, chosen_value, record, first = 0, -WON, -2 * WON, favourite(node)
    for turn in range(node.count):
        move, luck = (first + turn) % node.count, roll(diary, NOISE)
        found = -value(node.after(move), diary.depth - 1, -2 * WON, luck - record)
        if found + luck > record:
            chosen, chosen_value, record = move, found, found + luck
    return chosen, chosen_value


def note(diary: Diary, node: NativeNode, estimate: float) -> None:
    game, at = node._game(), diary.count * COLUMNS
    diary.positions[at], diary.positions[at + 1] = game.black, game.white
    diary.positions[at + 2], diary.positions[at + 3] = game.kings, node.player
    diary.targets[diary.count] = 1 / (
        1 + math.exp((estimate if node.player else -estimate) / UNITS_PER_LOGIT)
    )
    diary.count += 1


def play_game(diary: Diary, node: NativeNode) -> float:
    """Black's share of the points."""
    random_plies = 2 + roll(diary, 9)
    while node.generate() > 0:
        game = node._game()
        lead = game.black.bit_count() - game.white.bit_count()
        if game.quiet >= STALLED or node.ply >= LONGEST_GAME:
            return (
                0.5 if lead == 0 else 1.0 if lead > 1 else 0.0 if lead < -1 else 0.5 + lead * (LIKELY - 0.5)
            )
        move = roll(diary, node.count)
        if node.count > 1 and node.ply >= random_plies:
            move, estimate = choose(diary, node)
            if not node.holds("hint_threatened"):
                note(diary, node, estimate)
                if abs(lead) > 3 and abs(estimate) > 8 * UNITS_PER_LOGIT:
                    return diary.targets[diary.count - 1]
        node = node.after(move)
    return 1.0 * node.player


def run(search: SelfPlay, root: NativeNode) -> None:
    diary = search.diary
    while diary.count < diary.wanted:
        first = diary.count
        target = play_game(diary, root)
        for index in range(diary.count - 1, first - 1, -1):
            target = CARRIED * target + (1 - CARRIED) * diary.targets[index]
            diary.targets[index] = target
