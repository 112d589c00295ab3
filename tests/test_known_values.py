"""Published values, and the positions that other libraries are known to get wrong."""

import json
import random

import pytest
import reference
from effort import some

import outplay

ALGORITHMS = ["auto", "minimax", "negamax", "alphabeta"]


@pytest.mark.parametrize(
    ("name", "count"),
    [("L3_R1", 500), ("L2_R1", 500), ("L2_R2", 500), ("L1_R1", 500), ("L1_R2", 40), ("L1_R3", 2)],
)
def test_pons_scores(shared, name, count):
    """benchmarks/solving.py checks more of the two slow sets."""
    engine = outplay.Engine()
    for line in (shared / "data/connect4" / f"Test_{name}").read_text().splitlines()[:count]:
        moves, score = line.split()
        game = outplay.load("connect4", moves)
        result = engine.solve(game)
        assert (result.value, result.exact, result.compiled) == (int(score), True, True), moves
        assert reference.assert_legal(game, result).payoff(game.player) == int(score)


@pytest.mark.parametrize(
    ("width", "height", "outcome", "plies"),
    some(
        [
            (6, 4, "loss", 24),
            (4, 4, "draw", None),
            (5, 5, "draw", None),
            (6, 6, "loss", 36),
            (8, 4, "loss", 32),
            (4, 7, "draw", None),
        ]
    ),
)
def test_small_connect_four_boards(width, height, outcome, plies):
    result = outplay.solve(outplay.load(f"connect4:width={width},height={height}"))
    assert (result.outcome, result.plies) == (outcome, plies)


class Unhinted(type(outplay.load("connect4"))):
    hint_bounds = outplay.Game.hint_bounds
    hint_candidates = outplay.Game.hint_candidates
    hint_key = outplay.Game.hint_key


@pytest.mark.parametrize(("width", "height"), some([(7, 6), (5, 5), (10, 7), (8, 7)]))
def test_connect_four_hints_change_no_value(width, height):
    dice, compared = random.Random(width), 0
    while compared < 40:
        hinted, plain = outplay.load(f"connect4:width={width},height={height}"), Unhinted(width, height)
        while hinted.stones < width * height - 14 and (moves := list(hinted.hint_candidates())):
            move = min(
                moves, key=lambda move: hinted.hint_priority(move) + 12 * dice.random()
            )  # quiet play lasts
            hinted.play(move)
            plain.play(move)
        if hinted.stones == width * height - 14 and list(hinted.moves()):
            result = outplay.solve(hinted)
            assert (result.value, result.compiled) == (
                outplay.search(plain, algorithm="alphabeta").value,
                True,
            )
            compared += 1


def test_connect_four_counts_and_examples():
    assert [outplay.perft(outplay.load("connect4"), n) for n in (0, 1, 7, 8)] == [1, 7, 823536, 5673234]
    assert outplay.solve(outplay.load("connect4", "4455")).value == 18
    assert outplay.solve(outplay.load("connect4", "44455554221")).value == -15


KALAH = {1: [0, -2, 6, -2, 2, 0], 2: [2, -2, -2, -10, 6, 8], 3: [0, 4, 2], 4: [2, 6], 5: [0], 6: [2]}


@pytest.mark.parametrize("pits", some(reversed(KALAH)))
def test_kalah(pits):
    games = (outplay.load(f"kalah:pits={pits},seeds={seeds + 1}") for seeds in range(len(KALAH[pits])))
    assert [outplay.solve(game).value for game in games] == KALAH[pits]


@pytest.mark.parametrize(("pits", "seeds", "value"), some([(4, 3, 8), (5, 3, 8), (6, 1, 2), (6, 2, 10)]))
def test_kalah_with_empty_capture(pits, seeds, value):
    assert outplay.solve(outplay.load(f"kalah:pits={pits},seeds={seeds},empty_capture=true")).value == value


@pytest.mark.parametrize(
    ("algorithm", "nodes"), [("minimax", 549946), ("negamax", 549946), ("alphabeta", 18297)]
)
def test_tictactoe_node_counts(algorithm, nodes):
    result = outplay.search(outplay.load("tictactoe"), algorithm=algorithm)
    assert (result.nodes, result.value, result.exact, result.outcome, result.depth) == (
        nodes,
        0,
        True,
        "draw",
        9,
    )


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_blocks(algorithm):
    def best(name, position, **limits):
        return outplay.search(outplay.load(name, position), algorithm=algorithm, **limits).move

    assert best("connect4", "14131", depth=4) == 1
    assert best("tictactoe", "152") == 3
    assert best("tictactoe", "159") in (2, 4, 6, 8)


def test_a_lost_position_is_resisted_longest():
    result = outplay.solve(outplay.load("connect4", "141311"))
    assert (result.outcome, result.move) == ("loss", 5)


def test_a_win_in_one_is_always_taken():
    engine, pending, seen, wins = outplay.Engine(1), [outplay.load("tictactoe")], set(), 0
    for game in pending:
        children = {move: reference.after(game, move) for move in game.moves()}
        winning = [move for move, child in children.items() if child.payoff(game.player) == 1]
        for result in (
            (engine.search(game), outplay.solve(game), engine.search(game, level=1)) if winning else ()
        ):
            assert (result.move in winning, result.plies) == (True, 1)
            wins += 1
        pending += [child for child in children.values() if not (str(child) in seen or seen.add(str(child)))]
    assert (len(pending), wins > 6000) == (5478, True)


def _as_move(value):
    return tuple(map(_as_move, value)) if isinstance(value, list) else value


@pytest.mark.parametrize(
    "name",
    "breakthrough centipede coin_row connect_four dots_and_boxes hex_game kalah nim pig tic_tac_toe".split(),  # noqa: SIM905
)
def test_sample_games(shared, name):
    expected = json.loads((shared / "games/expected.json").read_text())[f"{name}.py"]
    for depth, count in enumerate(expected["perft"], 1):
        assert outplay.perft(outplay.load(shared / f"games/{name}.py"), depth) == count
    for case in expected["solved"]:
        game = outplay.load(shared / f"games/{name}.py")
        for move in case["moves"]:
            game.play(_as_move(move))
        result = outplay.solve(game)
        assert (result.exact, result.compiled) == (True, True)
        assert result.value == pytest.approx(case["value"], abs=1e-11)
        assert result.move in _as_move(case["best"])
