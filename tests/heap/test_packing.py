"""Keys and the portable form say what a position holds, and nothing of how it came about or is laid out."""

import copy
import ctypes
import itertools

import linked_games as games
import pytest

from outplay.compiler.emit import backend
from outplay.compiler.program import Program
from outplay.compiler.types.problems import WIDE_ARITHMETIC, Guess, Widening
from outplay.compiler.types.structs import Buffer, struct
from outplay.rules import probe
from outplay.rules.layout import Layout
from outplay.rules.native import NativeNode
from outplay.rules.walk import Walk
from outplay.rules.workspace import Workspace

__kernel__ = True


@struct
class Errand(Walk):
    line: Buffer[int]
    length: int
    key: int
    packed: int
    size: int


def follow(errand: Errand, node: NativeNode) -> None:
    """Each move is played after all its rivals have been, and taken back."""
    for ply in range(errand.length):
        for move in range(node.generate()):
            node.after(move).key()
        node = node.after(errand.line[ply])
    errand.key = node.key()
    errand.packed, errand.size = node.pack()


class Compiled:
    def __init__(self, game, widened=()):
        program = Program(game, widened)
        program.translate([probe.ask], NativeNode)
        self._entry = backend.load(program.translate([follow], NativeNode), lambda: None, quick=True).entry(0)
        self.layout, self._errand = Layout.of(program), Errand(players=2)
        self._workspace = Workspace(self._errand)

    def reach(self, game, *moves):
        """The key and the packed form after the moves, and Python's position."""
        self.layout.begin(self._workspace, self.layout.record(game), game.player)
        game, line = copy.deepcopy(game), (ctypes.c_int64 * len(moves))()
        for ply, move in enumerate(moves):
            line[ply] = game.moves().index(move)
            game.play(move)
        errand = self._errand
        errand.line, errand.length = ctypes.addressof(line), len(moves)
        assert not self._entry(ctypes.addressof(errand), self._workspace.root)
        return errand.key, ctypes.string_at(errand.packed, errand.size), game


def begun(cls):
    game = cls()
    game.play(0)
    game.play(1)
    return game


class Growing:
    """Stands for every widening of a dict's length."""

    def __contains__(self, widening):
        return widening.guess is Guess.FIXED_LENGTH


@pytest.mark.parametrize(
    "cls", [games.Undoing, games.Aliased, games.Seats, games.Arrays, games.Queued, games.Chain]
)
def test_python_and_compiled_code_give_one_form_and_one_key(cls):
    compiled, keys = Compiled(start := cls()), {}
    for line in itertools.permutations((0, 2, 4, 5), 3):
        key, packed, game = compiled.reach(start, *line)
        record = compiled.layout.record(game)
        assert packed == record + bytes(-len(record) % 8)
        assert key == compiled.reach(game)[0]
        assert keys.setdefault(record, key) == key


def test_the_form_does_not_depend_on_the_layout():
    game = games.Remembering(8, earlier=20)
    narrow, wide = Compiled(game), Compiled(game, [WIDE_ARITHMETIC, Widening(Guess.BYTE_ELEMENTS, "cells")])
    assert narrow.layout.position.body_size != wide.layout.position.body_size
    assert narrow.reach(game, 3, 1)[1] == wide.reach(game, 3, 1)[1]


def test_version_1_of_the_form():
    game = games.Logged(2, earlier=1)
    game.log += [-1, 300]
    mentions, cells, log = [3, 7, 0, 7, 0, 0], [2, 0, 0], [3, 0, 8, 192, 37]
    assert list(Compiled(game).layout.record(game)) == [1, *mentions, *cells, *log]


def test_a_key_tells_one_list_in_two_places_from_two_equal_lists():
    compiled, shared, apart = Compiled(games.Aliased()), games.Aliased(), games.Aliased()
    apart.chosen = apart.chosen[:]
    assert shared.chosen == apart.chosen and compiled.reach(shared)[0] != compiled.reach(apart)[0]


def test_shared_groups_have_one_key_in_whatever_order_they_were_made():
    compiled, keys = Compiled(start := begun(games.Groups), Growing()), {}
    for line in itertools.permutations(range(2, 6), 4):
        key, _, game = compiled.reach(start, *line)
        keys.setdefault(tuple(game.cells), set()).add(key)
    assert [len(each) for each in keys.values()] == [1] * 6
    assert len(set().union(*keys.values())) == 6
