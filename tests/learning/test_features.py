"""What a network sees, compiled and as Python."""

import numpy as np
import pytest
from learned_games import Bonus, Card, Suit, Zoo, after, neutral

import outplay
from outplay.compiler.library.leaves import code, leaves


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
