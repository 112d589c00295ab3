"""`hint_planes` and `hint_symmetries`: the built-in games' own, and what `check` makes of bad ones."""

import random
from types import SimpleNamespace

import numpy as np
import pytest

import outplay
from outplay.checking import mirrors
from outplay.checking.planes import PlaneLaws
from outplay.core.copying import duplicate
from outplay.games.tictactoe import TicTacToe
from outplay.rules import board_hints

SYMMETRIES = {
    "tictactoe": 7,
    "connect4": 1,
    "connect4:width=9,height=7": 1,
    "othello": 7,
    "othello:size=6": 7,
    "hex:size=4,swap=true": 1,
    "go:size=5": 7,
    "checkers": 0,
    "chess": 0,
}


def random_game(spec, seed=0, longest=60):
    game, dice = outplay.load(spec), random.Random(seed)
    while (moves := list(game.moves())) and (longest := longest - 1):
        yield duplicate(game)
        game.play(dice.choice(moves))


def pictures(game, *planes):
    return [
        "/".join("".join(str(int(cell)) for cell in row) for row in game.hint_planes()[n]) for n in planes
    ]


@pytest.mark.parametrize("spec", SYMMETRIES)
def test_an_image_of_a_game_has_the_image_of_its_planes(spec):
    start = outplay.load(spec)
    symmetries = board_hints.symmetries(start)
    identity = tuple(range(board_hints.planes(start)[0].size))
    assert len({tuple(own.cells) for own in symmetries} - {identity}) == len(symmetries) == SYMMETRIES[spec]
    laws = PlaneLaws(start)
    assert len(laws._testable) == (3 if spec.startswith("othello") else len(symmetries))
    for game in random_game(spec, longest=30):
        assert not list(laws.breaches(game, list(game.moves()), None))


def test_othellos_other_symmetries_hold_for_boards_that_are_set_up():
    *_, game = random_game("othello", longest=20)
    board, mover = game.format_position().split()
    for symmetry in board_hints.symmetries(game):
        cells = "".join(board[cell] for cell in np.argsort(symmetry.cells))
        image = outplay.load("othello", position=f"{cells} {mover}")
        assert set(image.moves()) == set(map(symmetry.of_move, game.moves()))
        assert (board_hints.planes(image) == symmetry.of_planes(board_hints.planes(game))).all()


@pytest.mark.parametrize(
    ("spec", "position", "expected"),
    [
        ("tictactoe", "152", ["000/010/000", "110/000/000"]),
        (
            "connect4:width=4,height=2",
            "11223",
            ["1100/0000", "0000/1110", "0000/0000", "0000/0001", "0010/0001", "0000/0001"],
        ),
        ("hex:size=2", "b1", ["00/00", "01/00", "01/00", "10/11"]),
        ("othello:size=4", "", ["0000/0010/0100/0000", "0000/0100/0010/0000", "0100/1000/0001/0010"]),
        (
            "go:size=3",
            "A1 A2 pass",
            ["000/100/000", "000/000/100", "000/000/100", "000/100/000", "000/000/000", "111/111/111"],
        ),
        ("checkers", "W:WK1:B12", ["/".join(["0000"] * 8), "/".join(["1000"] + ["0000"] * 7)]),
        ("chess", "e4", ["/".join(["00000000", "11111111"] + ["00000000"] * 6)]),
    ],
)
def test_planes_show_the_board_from_the_top_with_the_mover_first(spec, position, expected):
    assert pictures(outplay.load(spec, position=position), *range(len(expected))) == expected


@pytest.mark.parametrize(
    "spec", ["tictactoe", "connect4", "othello", "hex:size=4", "go:size=5", "checkers", "chess"]
)
def test_compiled_planes_equal_pythons(spec):
    class Weighed(type(outplay.load(spec))):
        def evaluate(self, player):
            total = 0
            for plane in self.hint_planes():
                for row in plane:
                    for cell in row:
                        total = (3 * total + cell) % 1_000_003
            return total

    *_, game = random_game(spec, longest=5)
    game.__class__ = Weighed
    # Compiling compares `evaluate` with Python over whole games, and warns of any difference.
    assert outplay.search(game, algorithm="minimax", depth=1).compiled


MIRROR = [2, 1, 0, 5, 4, 3, 8, 7, 6]
CORNER_FOR_SIDE = [1, 0, *range(2, 9)]


@pytest.mark.parametrize(
    ("members", "reason"),
    [
        (
            {"hint_planes": lambda self: [[[0] * len(self.moves())]], "hint_symmetries": lambda self: ()},
            "changes its shape",
        ),
        ({"hint_planes": lambda self: [[["X"]]]}, "no finite number"),
        ({"hint_planes": lambda self: [[[float("nan")]]]}, "no finite number"),
        ({"hint_planes": lambda self: [[[-128]]]}, "outside -127 to 127"),
        ({"hint_planes": lambda self: [[[0, 1], [0]]]}, "different sizes"),
        ({"hint_planes": lambda self: [[0, 1]]}, "the shape (1, 2)"),
        ({"hint_planes": lambda self: None}, "gave None"),
        ({"hint_bitboards": lambda self: [0.5]}, "from 1 to 64 integers"),
        ({"hint_bitboards": lambda self: [0] * (1 + len(self.moves()))}, "changes its shape"),
        ({"hint_bitboards": lambda self: [1]}, "other bitboards"),
        ({"hint_symmetries": lambda self: None}, "return or yield"),
        ({"hint_symmetries": lambda self: [MIRROR]}, "must be a pair"),
        ({"hint_symmetries": lambda self: [([0] * 9, {})]}, "each cell from 0 to 8 once"),
        ({"hint_symmetries": lambda self: [(MIRROR, {1: 3})]}, "the same image"),
        ({"hint_symmetries": lambda self: [(MIRROR, {})]}, "other planes"),
        ({"hint_symmetries": lambda self: [(CORNER_FOR_SIDE, {1: 2, 2: 1})]}, "untrue"),
    ],
)
def test_check_reports_bad_planes_and_symmetries(members, reason, monkeypatch):
    monkeypatch.setattr("outplay.checking.exploration.NEAREST", 20)
    monkeypatch.setattr("outplay.checking.exploration.NEAREST_WHEN_SHORTENING", 20)
    monkeypatch.setattr("outplay.checking.exploration.PLAYOUTS", 12 if reason == "untrue" else 1)
    monkeypatch.setattr("outplay.engine.search", lambda game, time: SimpleNamespace(seconds=0))
    (fault,) = outplay.check(type("Faulty", (TicTacToe,), {"hint_compile": False, **members})()).faults
    assert fault.kind == "bad planes" and reason in fault.message


@pytest.mark.parametrize(("name", "shape"), [("tic_tac_toe", (4, 3, 3)), ("nim", (2, 1, 39))])
def test_openspiel_games_give_their_observations_and_the_mover(name, shape):
    state = pytest.importorskip("pyspiel").load_game(name).new_initial_state()
    state.apply_action(0)
    planes = board_hints.planes(outplay.from_openspiel(state))
    assert planes.shape == shape and planes[-1].all()
    assert planes[:-1].ravel().tolist() == state.observation_tensor(1)


def test_openspiels_large_numbers_are_scaled_down():
    state = pytest.importorskip("pyspiel").load_game("2048").new_initial_state()
    for _ in range(2):
        state.apply_action(state.legal_actions()[0])
    assert max(state.observation_tensor(0)) == 2
    assert board_hints.planes(outplay.from_openspiel(state)).max() == pytest.approx(1 + np.log(2))


class Marks(outplay.Game):
    """Whoever marks the last free cell of 3 by 4, or a cell of `prizes`, wins."""

    def __init__(self, prizes=(), as_pairs=False):
        self.free = [divmod(cell, 4) if as_pairs else cell for cell in range(12)]
        self.prizes, self.player = [self.free[cell] for cell in prizes], 0

    def moves(self):
        return self.free if all(prize in self.free for prize in self.prizes) else []

    def play(self, cell):
        self.free = [other for other in self.free if other != cell]
        self.player = 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1


@pytest.mark.parametrize("as_pairs", [False, True])
def test_check_suggests_only_the_symmetries_that_games_bear_out(as_pairs):
    (advice,) = mirrors.advice_on(Marks((0, 3), as_pairs))
    assert "board mirrored left to right. " in advice and "hint_symmetries" in advice
    assert mirrors.advice_on(Marks((0, 1, 6), as_pairs)) == ()
    assert advice in outplay.check(Marks((0, 3))).advice
