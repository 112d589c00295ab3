"""A dict's order is in the key exactly when the rules could come to depend on it."""

import itertools

import pytest

import outplay
from outplay.compiler.program import Program
from outplay.compiler.types import kinds as t
from outplay.rules import probe
from outplay.rules.native import NativeNode


class Leapers(outplay.Game):
    """Each move takes a piece out of the dict and puts it back at the end."""

    def __init__(self):
        self.board, self.player = {0: 0, 1: 0, 2: 0, 8: 1, 9: 1, 10: 1}, 0

    def steps(self, cell):
        found = []
        for step in (1, 2):
            target = cell + step * (1 - 2 * self.player)
            if 0 <= target <= 10 and target not in self.board:
                found.append((cell, target))
        return found

    def moves(self):
        return [
            move for cell in range(11) if self.board.get(cell) == self.player for move in self.steps(cell)
        ]

    def play(self, move):
        self.board[move[1]] = self.board.pop(move[0])
        self.player = 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1


def by_comprehension(game):
    return [move for cell, owner in game.board.items() if owner == game.player for move in game.steps(cell)]


def by_appending(game):
    moves = []
    for cell in list(game.board):
        if game.board[cell] != game.player:
            continue
        for move in game.steps(cell):
            if move[1] > 10:
                break
            moves.append(move)
    return moves


def by_extending(game):
    moves = []
    for cell in [cell for cell, owner in game.board.items() if owner == game.player]:
        moves.extend(game.steps(cell)[:1])
        moves += game.steps(cell)[1:]
    return moves + []  # noqa: RUF005


def by_yielding(game):
    for cell, owner in game.board.items():
        if owner == game.player:
            yield from game.steps(cell)


def counting(game):
    total = 0
    for cell in game.board:
        total += cell
    listed = by_appending(game)
    return (
        total
        + len(listed)
        + ((0, 1) in listed)
        + list(game.board.values()).count(0)
        + sum(1 for _ in by_yielding(game))
    )


def overwriting(game):
    cells = list(game.board)
    cells[0] = 0
    return sum(cells)


def unless_met(game):
    met = []
    for cell in game.board:
        if cell - 1 not in met:
            met.append(cell)
    return len(met)


def until_found(game):
    met = []

    def visits():
        for cell in game.board:
            met.append(cell)
            yield cell > 8

    return any(visits()) + len(met)


def until_a_break(game):
    count = 0
    for cell in game.board:
        if cell > 8:
            break
        count += 1
    return count


def adding_floats(game):
    total = 0.0
    for cell in game.board:
        total += cell / 10
    return total


def through_a_closure(game):
    last = 0

    def note(cell):
        nonlocal last
        last = cell
        return 1

    return sum(note(cell) for cell in game.board) + last


class Last:
    def __init__(self, board):
        self.cell = 0
        for cell in board:
            self.cell = cell


def two_ways_out(game):
    try:
        return any(1 // (cell - 1) > 0 for cell in game.board)
    except ZeroDivisionError:
        return 2


def in_either_branch(game):
    cells = (cell for cell in game.board)
    return sum(cells) if game.player else next(cells)


def beside_a_generator(game):
    weights = iter(range(9))
    total = 0
    for cell in game.board:
        total += cell * next(weights)
    return total


READING = [
    overwriting,
    unless_met,
    until_found,
    until_a_break,
    adding_floats,
    through_a_closure,
    two_ways_out,
    in_either_branch,
    beside_a_generator,
    lambda game: Last(game.board).cell,
    lambda game: by_appending(game)[0][0],
    lambda game: next(by_yielding(game))[0],
    lambda game: sum(itertools.islice(game.board, 2)),
    lambda game: sum(place * cell for place, cell in enumerate(list(game.board))),
    lambda game: sum({owner: cell for cell, owner in game.board.items()}.values()),
    lambda game: sum(dict((owner, cell) for cell, owner in game.board.items()).values()),  # noqa: C402
    lambda game: max(game.board, key=game.board.get),
    lambda game: sum(list(game.board)[:2]),
    lambda game: sum([list(game.board)][0][:2]),
]


def is_in_the_key(**members):
    program = Program(type("Variant", (Leapers,), members)())
    program.translate([probe.ask], NativeNode)
    return not t.is_unordered(program.subject.position.usage.fields["board"])


@pytest.mark.parametrize("moves", [by_comprehension, by_appending, by_extending, by_yielding])
def test_listing_moves_and_counting_do_not_read_the_order(moves):
    assert not is_in_the_key(moves=moves, evaluate=lambda game, player: counting(game))


@pytest.mark.parametrize("read", READING, ids=lambda read: f"{read.__name__}-{read.__code__.co_firstlineno}")
def test_what_could_depend_on_the_order_puts_it_in_the_key(read):
    assert is_in_the_key(evaluate=lambda game, player: read(game))


def test_the_order_of_moves_counts_where_ties_decide_the_values():
    assert is_in_the_key(moves=by_comprehension, zero_sum=False)


def wins(game, known):
    key = (game.player, frozenset(game.board.items()))
    if key not in known:
        known[key] = any(not wins(after(game, move), known) for move in game.moves())
    return known[key]


def after(game, *moves):
    child = type(game)()
    child.board, child.player = dict(game.board), game.player
    for move in moves:
        assert move in child.moves()
        child.play(move)
    return child


def test_positions_that_list_their_moves_in_other_orders_share_entries():
    game = type("Appending", (Leapers,), {"moves": by_appending})()
    result = outplay.solve(game)
    assert result.compiled and result.value == (1 if wins(game, {}) else -1)
    assert after(game, *result.line).payoff(0) == result.value
    assert result.nodes < 2 * outplay.solve(Leapers()).nodes
