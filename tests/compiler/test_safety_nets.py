"""What verification playouts miss is caught while searching: never a wrong answer."""

import copy
import traceback
import warnings

import numpy as np
import pytest

import outplay
from outplay.algorithms.perft import kernel
from outplay.compiler.program import Program
from outplay.core.fingerprints import position_fingerprint
from outplay.rules import catalogue, probe
from outplay.rules.layout import Layout
from outplay.rules.native import NativeNode

RARE = 200
"""Playouts are shorter than this, so only a search gets here."""


class Corridor(outplay.Game):
    """One line of play, with something odd far along it. Then `width` says how many moves there are."""

    hint_repetition = False

    def __init__(self):
        self.steps = 0
        self.player = 0
        self.prepare()

    def moves(self):
        return range(self.width() if self.steps > RARE else 1)

    def play(self, move):
        self.steps += 1
        if self.steps == RARE:
            self.surprise()

    def payoff(self, player):
        return 0


def python_width(game):
    game = copy.deepcopy(game)
    for _ in range(RARE + 1):
        game.play(0)
    return game.width()


def counted(game):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return outplay.perft(game, RARE + 2), [warning.category for warning in caught]


class OutgrowsAByte(Corridor):
    def prepare(self):
        self.cells = [0] * 10

    def surprise(self):
        self.cells[3] += 1000

    def width(self):
        return sum(self.cells)


class OutgrowsAWord(Corridor):
    def prepare(self):
        self.number = 3**30

    def surprise(self):
        self.number *= self.number

    def width(self):
        return self.number % 1009


class ShiftsPastAWord(OutgrowsAWord):
    def surprise(self):
        self.number <<= self.steps // 4


class GainsAKey(Corridor):
    def prepare(self):
        self.table = {"a": 1}

    def surprise(self):
        self.table["b"] = 5

    def width(self):
        return sum(self.table.values())


class ChangesType(Corridor):
    def prepare(self):
        self.cells = [0] * 10

    def surprise(self):
        self.cells[1], self.cells[2:5] = None, [2.5]

    def width(self):
        return int(sum(cell or 1 for cell in self.cells) * 2)


class GrowsLarge(Corridor):
    def prepare(self):
        self.log = []

    def surprise(self):
        self.log.extend(range(5000))

    def width(self):
        return self.log[-1]


class Piece:
    def __init__(self, worth):
        self.worth = worth


class ReadsWhatItRemoved(Corridor):
    def prepare(self):
        self.cells = [Piece(7), None]
        self.score = 0

    def surprise(self):
        taken = self.cells[0]
        self.cells[0] = None
        self.score += taken.worth

    def width(self):
        return self.score


class ChangesAConstant(Corridor):
    def prepare(self):
        self.rows = [[1, 2], [3, 4]]

    def surprise(self):
        row = max(self.rows)
        row[0] += 10

    def width(self):
        return self.rows[1][0]


START = [[1, 2], [3, 4]]


class CopiesAConstant(ChangesAConstant):
    def surprise(self):
        self.rows = copy.deepcopy(START)
        self.rows[1][0] += START[1][0]


ONLY = [7]


class ChoosesAConstant(Corridor):
    def prepare(self):
        self.size = 0

    def choose(self):
        found = []
        found.extend(range(self.size))
        return found or ONLY

    def surprise(self):
        self.size = self.choose()[0]

    def width(self):
        return sum(self.choose())


class MakesANewGame(Corridor):
    def prepare(self):
        self.size = 4

    def surprise(self):
        self.size += MakesANewGame().size

    def width(self):
        return self.size


@pytest.mark.parametrize(
    "cls",
    [
        OutgrowsAByte, OutgrowsAWord, ShiftsPastAWord, GainsAKey, ChangesType, GrowsLarge, ReadsWhatItRemoved,
        ChangesAConstant, CopiesAConstant, ChoosesAConstant, MakesANewGame,
    ],
)  # fmt: skip
def test_stays_compiled(cls):
    game = cls()
    assert counted(game) == (python_width(cls()), [])
    assert position_fingerprint(game) == position_fingerprint(cls())


class Steep(OutgrowsAByte):
    def __init__(self, rise):
        super().__init__()
        self.rise = rise

    def surprise(self):
        self.cells[3] += self.rise


def test_a_variant_that_needs_no_widening_is_spared_it():
    sizes = []
    for game in (Steep(1000), Steep(5)):
        assert counted(game) == (game.rise, [])
        sizes.append(len(catalogue.kernel_for(game, kernel.run)[1]))
    assert sizes[0] - sizes[1] == 7 * len(game.cells)


class OutgrowsEveryWidth(OutgrowsAWord):
    def surprise(self):
        self.number **= 5


class AliasesItsRows(Corridor):
    def prepare(self):
        self.rows = [[0, 0], [0, 0]]

    def surprise(self):
        self.rows[1] = self.rows[0]

    def play(self, move):
        self.rows[0][0] += 1
        super().play(move)

    def width(self):
        return self.rows[1][0]


class AliasesItsArrays(AliasesItsRows):
    def prepare(self):
        self.rows = [np.zeros(2, int), np.zeros(2, int)]


class StartsAliased(AliasesItsRows):
    def prepare(self):
        self.rows = [[0, 0]] * 2

    def surprise(self):
        pass


class AliasesAConstant(Corridor):
    def prepare(self):
        self.pieces = [Piece(1), Piece(2)]
        self.chosen = self.pieces[0]

    def surprise(self):
        self.chosen = None if self.chosen is self.pieces[0] else self.pieces[1]

    def width(self):
        return 3 if self.chosen is None else 5


class DividesByNumPyZero(Corridor):
    def prepare(self):
        self.cells = np.array([4, 0])

    def surprise(self):
        try:
            self.cells[0] = self.cells[0] // self.cells[1] + 2
        except ZeroDivisionError:
            self.cells[0] = 9

    def width(self):
        return self.cells[0]


@pytest.mark.parametrize(
    "cls",
    [
        OutgrowsEveryWidth,
        DividesByNumPyZero,
    ],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_falls_to_the_bridge(cls):
    count, categories = counted(cls())
    assert count == python_width(cls())
    assert categories.count(outplay.BridgeWarning) == 1


@pytest.mark.parametrize("cls", [AliasesItsRows, AliasesItsArrays, StartsAliased, AliasesAConstant])
def test_one_object_in_two_places_compiles(cls):
    assert counted(cls()) == (python_width(cls()), [])


class WatchesARow(OutgrowsAByte):
    def __init__(self, aliased):
        super().__init__()
        self.watched = self.cells if aliased else list(self.cells)

    def surprise(self):
        self.cells[0] += 4

    def width(self):
        return self.watched[0] + 1


class WatchesAnArray(WatchesARow):
    def __init__(self, aliased):
        super().__init__(aliased)
        self.cells = np.zeros(4, int)
        self.watched = self.cells if aliased else self.cells.copy()


@pytest.mark.parametrize("cls", [WatchesARow, WatchesAnArray])
def test_an_attribute_that_is_only_read_sees_changes_made_through_another(cls):
    assert counted(cls(aliased=False)) == (1, [])
    assert counted(cls(aliased=True)) == (5, [])


class IndexesPastTheEnd(OutgrowsAByte):
    def surprise(self):
        self.cells[self.steps] = 1


class DividesByZero(OutgrowsAByte):
    def surprise(self):
        self.cells[0] = 1 // self.cells[0]


class AddsToNone(Corridor):
    def prepare(self):
        self.winner = None

    def surprise(self):
        self.winner += 1

    def width(self):
        return 1


@pytest.mark.parametrize(
    ("cls", "error"),
    [(IndexesPastTheEnd, IndexError), (DividesByZero, ZeroDivisionError), (AddsToNone, TypeError)],
)
def test_the_games_own_error_names_its_method(cls, error):
    with pytest.raises(error) as raised:
        outplay.perft(cls(), RARE + 2)
    assert traceback.extract_tb(raised.tb)[-1].name == "surprise"


LIMITS = [2]


class Counting(outplay.Game):
    STEP = 1

    def __init__(self, table=(0,)):
        self.table = table
        self.total = 0
        self.player = 0

    def moves(self):
        return range(LIMITS[0] + self.STEP + self.table[self.total % len(self.table)])

    def play(self, move):
        self.total += move

    def payoff(self, player):
        return 0


def test_edited_constants_are_noticed(monkeypatch):
    game = Counting([0])
    assert outplay.perft(game, 1) == 3
    game.table[0] = 10
    assert outplay.perft(game, 1) == 13
    monkeypatch.setattr(Counting, "STEP", 2)
    assert outplay.perft(game, 1) == 14
    monkeypatch.setitem(globals(), "LIMITS", [3])
    assert outplay.perft(game, 1) == 15
    LIMITS[0] = 4
    assert outplay.perft(game, 1) == 16


@pytest.mark.parametrize("table", [list(range(100_000)), np.arange(100_000)], ids=["list", "array"])
def test_a_large_constant_is_not_in_the_position(table):
    game = Counting(table)
    program = Program(game)
    program.translate([probe.ask], NativeNode)
    assert len(Layout.of(program).record(game)) <= 16


class Shuttle(outplay.Game):
    """Moves each key to the back of a dict in turn, which leaves an equal dict in another order."""

    def __init__(self):
        self.keys = {1: 0, 2: 0}
        self.marks = {1, 2}
        self.player = 0

    def moves(self):
        return [1]

    def play(self, move):
        self.keys[move] = self.keys.pop(move)
        self.marks.remove(move)
        self.marks.add(move)

    def payoff(self, player):
        return 0

    def evaluate(self, player):
        return 5


def test_a_repetition_ignores_the_order_of_dicts_and_sets():
    result = outplay.search(Shuttle(), depth=1, algorithm="pvs")
    assert (result.compiled, result.value) == (True, 0)


class Picks(outplay.Game):
    def __init__(self, options):
        self.options = options
        self.picked = None
        self.player = 0

    def moves(self):
        return list(self.options) if self.picked is None else []

    def play(self, move):
        self.picked = move

    def payoff(self, player):
        return self.picked * (1 - 2 * player)


def test_equal_sets_in_another_order_do_not_renumber_the_moves():
    one, other = set([0, 8]), set([8, 0])  # noqa: C405
    assert list(one) != list(other)
    assert [outplay.solve(Picks(options)).move for options in (one, other)] == [8, 8]


class Unhashable(Picks):
    def play(self, move):
        self.picked = len({[move]})


def test_an_unhashable_member_raises_without_the_bridge():
    with pytest.raises(TypeError, match="unhashable"):
        outplay.perft(Unhashable([1]), 2)


class ChangesAChosenConstant(ChoosesAConstant):
    def surprise(self):
        chosen = self.choose()
        chosen[0] += 0


def test_changing_a_module_list_is_caught_where_it_happens():
    with pytest.warns(
        outplay.BridgeWarning, match=r"surprise\), it changes an object that belongs to a module"
    ):
        assert outplay.perft(ChangesAChosenConstant(), RARE + 2) == 7
