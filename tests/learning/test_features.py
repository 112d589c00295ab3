"""What a network sees, compiled and as Python."""

import array
import io

import numpy as np
import pytest
from learned_games import Bonus, Card, Suit, Zoo, after, neutral

import outplay
from outplay.compiler.intrinsics.leaves import code, leaves


@pytest.fixture(autouse=True)
def short_survey(monkeypatch):
    monkeypatch.setattr("outplay.models.survey.POSITIONS", 1500)


def positions(game, depth):
    yield game
    for move in game.moves() if depth else ():
        yield from positions(after(game, move), depth - 1)


@pytest.mark.parametrize("compiled", [True, False])
def test_every_kind_of_value_is_seen_the_same_by_the_search_and_by_python(compiled):
    game = Zoo()
    game.hint_compile = compiled
    evaluator = neutral(game)
    assert outplay.search(game, model=evaluator, nodes=60).compiled == compiled
    expected = {evaluator.encoding.features(position).tobytes() for position in positions(game, 3)}
    shown = [row.tobytes() for batch in evaluator.shown for row in batch]
    assert len(set(shown)) > 50
    assert set(shown) <= expected


def test_every_attribute_that_changes_counts():
    encoding = outplay.encoding(Zoo())
    early, late = after(Zoo(), Card(Suit.RED, 1)), after(Zoo(), Card(Suit.RED, 0))
    late.play(Card(Suit.BLACK, 2))
    for name, value in vars(late).items():
        mixed = after(Zoo(), Card(Suit.RED, 1))
        setattr(mixed, name, value)
        assert (encoding.features(mixed) != encoding.features(early)).any(), name


class Keyed(Bonus):
    KEYS = outplay.zobrist(14)

    def __init__(self):
        super().__init__()
        self.key = 0

    def play(self, move):
        super().play(move)
        self.key ^= self.KEYS[self.left]


def test_a_hash_in_the_position_is_left_out():
    assert outplay.encoding(Keyed()).shape == outplay.encoding(Bonus()).shape


def test_planes_and_moves_come_in_their_natural_order():
    encoding = outplay.encoding(outplay.load("tictactoe"))
    assert (encoding.shape, encoding.moves) == ((2, 3, 3), tuple(range(1, 10)))
    own, other = encoding.features(outplay.load("tictactoe", "152")).reshape(2, 9)
    assert (list(np.flatnonzero(own)), list(np.flatnonzero(other))) == ([4], [0, 1])


def test_hashes_that_stored_models_rely_on_stay_as_they_are():
    assert [code(move) for move in (4, None, "roll", ((1, 2), (2, 2)), Card(Suit.RED, 3))] == [
        558279388165227789,
        325314373647800975,
        1700781599892199469,
        3468672028528337039,
        3260177760805214210,
    ]
    assert code(sorted(leaves(after(Zoo(), Card(Suit.RED, 3)), tuple(vars(Zoo()))))) == 4030614558005186283


class Swelling(Bonus):
    def hint_planes(self):
        return [[[1] * (2 if self.left > 9 else 300)]]


class Failing(Bonus):
    def hint_planes(self):
        return [[[1 // (self.left - 9)]]]


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize(("cls", "error"), [(Swelling, outplay.GameError), (Failing, ZeroDivisionError)])
def test_faulty_planes_are_reported(cls, error, compiled):
    game = cls()
    game.hint_compile = compiled
    with pytest.raises(error):
        outplay.search(game, model=neutral(game), nodes=100)


class Board:
    def __init__(self):
        self.cells = array.array("b", [0] * 4)

    def __deepcopy__(self, memo):
        made = Board()
        made.cells = self.cells[:]
        return made


class Filling(outplay.Game):
    def __init__(self):
        self.board, self.player = Board(), 0

    def moves(self):
        return [cell for cell, mark in enumerate(self.board.cells) if not mark]

    def play(self, move):
        self.board.cells[move] = 1 + self.player
        self.player = 1 - self.player

    def payoff(self, player):
        return 0


class Packed(Filling):
    def __init__(self):
        self.code = self.player = 0

    def moves(self):
        return [cell for cell in range(25) if self.code // 3**cell % 3 == 0]

    def play(self, move):
        self.code += 3**move * (1 + self.player)
        self.player = 1 - self.player


@pytest.mark.parametrize("cls", [Filling, Packed])
def test_a_board_in_an_unusual_form_is_not_lost(cls):
    encoding = outplay.encoding(cls())
    assert len({encoding.features(after(cls(), move)).tobytes() for move in range(4)}) == 4


class Opaque(Bonus):
    def __init__(self):
        super().__init__()
        self.log = io.StringIO()

    def play(self, move):
        super().play(move)
        self.log.write(str(move))


def test_an_attribute_that_cannot_be_read_is_named():
    with pytest.warns(outplay.ModelWarning, match="Opaque.log changes"):
        outplay.encoding(Opaque())
