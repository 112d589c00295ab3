"""Kernels for fit_chess.py. In Python, the work round each search would take longer than the search."""

from outplay.algorithms.common.scores import INFINITE, estimate_of
from outplay.algorithms.common.state import NO_ANCHOR, NO_MOVE
from outplay.algorithms.pvs.kernel import pvs
from outplay.algorithms.pvs.state import PvsSearch
from outplay.compiler.intrinsics.primitives import view
from outplay.compiler.types.structs import Buffer, Half, Short, Struct, struct
from outplay.games.chess import evaluation, exchange, terms
from outplay.games.chess.bitboards import EMPTY, PAWN
from outplay.rules.native import NativeNode
from outplay.rules.node import mix

__kernel__ = True

LONGEST_GAME = 300
MATE, WON, LOPSIDED, LEVEL = 3000, 550, 250, 10
MOST_TERMS = 400


@struct
class Fitting(PvsSearch):
    errand: int
    """The address of a `Playing` or a `Reading`."""


@struct
class Playing(Struct):
    seed: int
    random_moves: int
    nodes: int
    length: int
    result: float
    moves: Buffer[Half]
    scores: Buffer[Half]
    """Like the result, they are White's."""


def think(search: Fitting, node: NativeNode, nodes: int) -> int:
    """Deepen while there are nodes left. The move is left in `search.first_move`."""
    enough, score, search.first_move = search.nodes + nodes, 0.0, NO_MOVE
    search.age += 1
    for depth in range(1, 30):
        search.depth, search.anchor = depth, NO_ANCHOR
        score = estimate_of(pvs(search, node, depth, -INFINITE, INFINITE, False))
        search.first_move = search.move
        if search.nodes >= enough:
            break
    return search.sign(node) * int(max(min(score, MATE), -MATE))


def play(search: Fitting, node: NativeNode) -> None:
    """One game: a few random moves, then the engine's until the result is clear. A bad start gives none."""
    game, winning, level = view(Playing, search.errand), 0, 0
    game.length, game.result = 0, 0.5
    search.begin()
    while game.length < LONGEST_GAME and node.generate() > 0 and not node.is_drawn():
        move, score = (mix(game.seed + game.length) & 0xFFFFFF) % node.count, 0
        if game.length >= game.random_moves:
            score = think(search, node, game.nodes)
            move = search.first_move
        if game.length == game.random_moves and abs(score) > LOPSIDED:
            game.length = 0
            return
        game.moves[game.length], game.scores[game.length] = node.move_code(move), score
        game.length += 1
        node.advance(move)
        winning = winning + 1 if abs(score) > WON else 0
        level = level + 1 if abs(score) < LEVEL and game.length > 60 else 0
        if winning >= 4:
            game.result = 1.0 if score > 0 else 0.0
            return
        if level >= 10:
            return
    if node.is_over():
        game.result = (1 + node.payoff(0)) / 2


@struct
class Reading(Struct):
    """Games to replay, and a sparse matrix with a row of terms for each of their quiet positions."""

    length: int
    moves: Buffer[Half]
    wanted: Buffer[Half]
    """For each move: 2 if a game starts with it, and 1 if the position before it may be used."""
    rows: int
    ends: Buffer[int]
    columns: Buffer[Short]
    counts: Buffer[Short]
    facts: Buffer[Half]
    """Shape (rows, 4): the move's place, the phase, and each side's winnability."""


def read(search: Fitting, root: NativeNode) -> None:
    reading, node = view(Reading, search.errand), root.copy()
    for place in range(reading.length):
        node = root.copy() if reading.wanted[place] == 2 else node
        for move in range(node.generate()):
            if node.move_code(move) == reading.moves[place]:
                if reading.wanted[place] == 1:
                    note(reading, node, place)
                node.advance(move)
                break


def note(reading: Reading, node: NativeNode, place: int) -> None:
    game, move, row = node._game(), reading.moves[place] & 0xFFFF, reading.rows
    is_quiet = not game.checkers and exchange.captured_kind(game, move) == EMPTY and move >> 12 == 0
    if not is_quiet or not game.pieces[PAWN] or game.clock >= 30:
        return
    end = reading.ends[row]
    for column, count in terms.terms(game):
        reading.columns[end], reading.counts[end] = column, count
        end += count != 0
    reading.facts[4 * row], reading.facts[4 * row + 1] = place, evaluation.phase(game)
    for side in range(2):
        reading.facts[4 * row + 2 + side] = evaluation.winnability(game, side)
    reading.ends[row + 1], reading.rows = end, row + 1
