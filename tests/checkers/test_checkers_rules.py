"""The rules of checkers, judged by published counts and by a plain grid."""

import copy
import pickle
import random
from collections import Counter

import pytest

import outplay
from outplay.games.checkers import Checkers, board

PERFT = [7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680, 18391564]
CELLS = {
    square: ((square - 1) // 4, (square - 1) % 4 * 2 + 1 - (square - 1) // 4 % 2) for square in range(1, 33)
}
SQUARES = {cell: square for square, cell in CELLS.items()}


def load(position):
    return outplay.load("checkers", position)


def names(game):
    return sorted(game.format_move(move) for move in game.moves())


def played(position, moves):
    game = load(position)
    for word in moves.split():
        game.play(game.parse_move(word))
    return game


def fen(pieces, mover):
    white, black = (
        ",".join(
            "K" * mark.isupper() + str(at) for at, mark in sorted(pieces.items()) if mark.lower() == side
        )
        for side in "wb"
    )
    return f"{mover.upper()}:W{white}:B{black}"


def grid_moves(pieces, mover):
    """Each legal move's text, and the pieces after it."""

    def neighbours(square, mark):
        row, column = CELLS[square]
        for down in {"b": [1], "w": [-1]}.get(mark, [1, -1]):
            for right in (1, -1):
                yield (SQUARES.get((row + far * down, column + far * right)) for far in (1, 2))

    def landed(rest, square, mark):
        return {**rest, square: mark.upper() if CELLS[square][0] in (0, 7) else mark}

    def jumps(route, mark, rest):
        onward = [
            (over, to)
            for over, to in neighbours(route[-1], mark)
            if to and to not in rest and rest.get(over, mover).lower() != mover
        ]
        for over, to in onward:
            yield from jumps([*route, to], mark, {at: kept for at, kept in rest.items() if at != over})
        if len(route) > 1 and not onward:
            yield "x".join(map(str, route)), landed(rest, route[-1], mark)

    captures, steps = {}, {}
    for square, mark in pieces.items():
        if mark.lower() == mover:
            rest = {at: other for at, other in pieces.items() if at != square}
            captures.update(jumps([square], mark, rest))
            free = [to for to, _ in neighbours(square, mark) if to and to not in rest]
            steps.update({f"{square}-{to}": landed(rest, to, mark) for to in free})
    return captures or steps


def random_pieces(dice):
    squares = dice.sample(range(1, 33), dice.randint(2, 20))
    marks = {square: dice.choice(("bB", "wW")[index % 2]) for index, square in enumerate(squares)}
    return {square: mark.upper() if CELLS[square][0] in (0, 7) else mark for square, mark in marks.items()}


def test_perft():
    assert [outplay.perft(Checkers(), depth) for depth in range(1, 11)] == PERFT


def test_moves_agree_with_a_plain_grid():
    dice = random.Random(1)
    for _ in range(150):
        pieces, mover = random_pieces(dice), dice.choice("bw")
        game = load(fen(pieces, mover))
        two_plies = sum(
            len(grid_moves(after, "bw"[mover == "b"])) for after in grid_moves(pieces, mover).values()
        )
        assert outplay.perft(game, 2) == two_plies
        for _ in range(20):
            expected = grid_moves(pieces, mover)
            assert (names(game), game.format_position()) == (sorted(expected), fen(pieces, mover))
            if not expected:
                break
            text = dice.choice(sorted(expected))
            game.play(game.parse_move(text))
            pieces, mover = expected[text], "bw"[mover == "b"]


def test_a_king_may_jump_round_to_its_start_either_way():
    position = "B:W14,15,22,23:BK10"
    assert names(load(position)) == ["10x17x26x19x10", "10x19x26x17x10"]
    end = played(position, "10x17x26x19x10")
    assert (end.format_position(), names(end), end.payoff(0), end.payoff(1)) == ("W:W:BK10", [], 1, -1)


def test_the_longest_jump_takes_nine():
    game = load("B:W6,7,8,14,15,16,22,23,24:BK4")
    assert max(name.count("x") for name in names(game)) == 9
    assert outplay.search(game, depth=1).outcome == "win"


def test_crowning_ends_the_move():
    assert names(load("B:W26,27:B22")) == ["22x31"]
    assert names(load("B:W26,27:BK22")) == ["22x31x24"]


def test_a_side_that_is_blocked_has_lost():
    game = load("W:W5:B1")
    assert (names(game), game.payoff(1)) == ([], -1)


def test_a_third_occurrence_draws_but_leaves_moves():
    shuffle = "1-5 32-28 5-1 28-32 "
    assert not played("B:WK32:BK1", shuffle + "1-5 32-28 5-1").hint_drawn()
    game = played("B:WK32:BK1", shuffle * 2)
    for copied in (game, copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
        assert copied.hint_drawn() and names(copied)


def test_draws_agree_with_counting():
    dice, endings = random.Random(2), set()
    for _ in range(30):
        game = load("B:WK32,K28,21:BK1,K5,12")
        seen, quiet, ending = Counter([game.format_position()]), 0, None
        while not ending and (moves := list(game.moves())):
            move = dice.choice(moves)
            if dice.random() < 0.99:  # mostly each side's kings keep to its own half
                moves = [m for m in moves if sum(board.route(m)) in (range(24), range(43, 64))[game.player]]
                move = dice.choice(moves or [move])
            men, count = (game.black | game.white) & ~game.kings, (game.black | game.white).bit_count()
            game.play(move)
            pieces = game.black | game.white
            quiet = quiet + 1 if (pieces & ~game.kings, pieces.bit_count()) == (men, count) else 0
            seen[game.format_position()] += 1
            ending = "limit" if quiet >= 80 else "repetition" if seen[game.format_position()] >= 3 else None
            assert game.hint_drawn() == bool(ending)
        endings.add(ending)
    assert {"limit", "repetition"} <= endings


def test_the_search_saves_a_lost_game_by_repeating():
    game = played("B:WK32,K28,K27:BK1", "1-5 27-31 5-1 31-27 1-5 27-31 5-1 31-27 1-6 27-31")
    result = outplay.search(game, depth=4)
    assert (game.format_move(result.move), result.value) == ("6-1", 0)


def test_the_estimate_is_the_same_for_either_colour():
    dice = random.Random(3)
    for _ in range(200):
        pieces = random_pieces(dice)
        swapped = {33 - at: dict(zip("bBwW", "wWbB", strict=True))[mark] for at, mark in pieces.items()}
        game, other = load(fen(pieces, "b")), load(fen(swapped, "w"))
        assert board.turned(game.black) == other.white
        assert game.evaluate(0) == -game.evaluate(1) == other.evaluate(1)


def test_forced_captures_are_followed_past_the_depth():
    game = load("W:W32,28,23,19:B20,11,9,5")
    game.play(game.parse_move("28-24"))
    game.play(game.parse_move("20x27"))
    result = outplay.search(game, depth=1)
    assert " ".join(map(game.format_move, result.line)) == "19-15 11x18 23x14 9x18 32x23x14"


@pytest.mark.parametrize("position", ["B:WK1:BK29,K30", "B:WK1,K5:BK29,K30,K31", "B:WK1,K32:BK4,K12,K29"])
def test_won_king_endings_are_finished(position):
    game, engine = load(position), outplay.Engine(4)
    while names(game) and not game.hint_drawn():
        game.play(engine.search(game, nodes=30_000).move)
    assert (names(game), game.payoff(0)) == ([], 1)


def test_the_checker_finds_no_fault(short_checks):
    report = outplay.check(Checkers())
    assert report.ok and report.compiled, report.faults
