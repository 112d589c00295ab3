"""The table of hints agrees with `Game` and the manual, and a row is all that a hint needs."""

import inspect
import re
import traceback
from pathlib import Path

import pytest

import outplay
from outplay.rules import hints, node, walk
from outplay.rules.hints import Kind

ARGUMENTS = {
    Kind.RATING: ["move"],
    Kind.ODDS: ["move"],
    Kind.SUGGESTION: ["luck"],
    Kind.BOUNDS: ["player"],
    Kind.VIEW: ["player"],
    Kind.DEAL: ["player"],
}
ANSWERING = hints.named(Kind.NUMBER, Kind.TRUTH, Kind.RATING)


def arguments_of(name):
    member = vars(outplay.Game)[name]
    return list(inspect.signature(member).parameters)[1:] if inspect.isfunction(member) else None


def test_the_table_has_each_of_games_hints_once():
    declared = [name for name in vars(outplay.Game) if name.startswith("hint_")]
    assert sorted(hint.name for hint in hints.TABLE) == sorted([*declared, "probability"])


@pytest.mark.parametrize("hint", hints.TABLE, ids=lambda hint: hint.name)
def test_a_hints_kind_fits_its_default(hint):
    arguments = arguments_of(hint.name)
    assert (arguments is None) == (hint.kind in (Kind.SWITCH, Kind.SETTING))
    if hint.kind is not Kind.DESCRIPTION:
        assert (arguments or []) == ARGUMENTS.get(hint.kind, [])


def test_the_manual_has_a_row_for_each_hint_with_its_arguments():
    manual = (Path(__file__).parents[1] / "docs" / "games.md").read_text(encoding="utf-8")
    written = re.findall(r"^\| `(hint_\w+|probability)(\(.*?\))?", manual, re.MULTILINE)
    expected = {
        (name, "" if (arguments := arguments_of(name)) is None else f"({', '.join(arguments)})")
        for name in hints.BY_NAME
    }
    assert set(written) == expected


def test_every_hint_that_gives_moves_is_a_source():
    assert {source.value for source in walk.Source} == {"moves", *hints.named(Kind.MOVES, Kind.SUGGESTION)}


def test_a_questions_number_fits_within_the_address_of_its_node():
    assert len(walk.QUESTIONS) <= node.NODE_SIZE and len(walk.HINTS) < 64


class Count(outplay.Game):
    """Add 1 or 2. Whoever reaches 10 wins."""

    hint_compile = False

    def __init__(self):
        self.total = self.player = 0

    def moves(self):
        return [1, 2] if self.total < 10 else []

    def play(self, move):
        self.total += move
        self.player = 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1

    def evaluate(self, player):
        return 0


def count_with(**members):
    return type("Hinted", (Count,), members)()


@pytest.mark.usefixtures("short_checks")
@pytest.mark.parametrize("name", ANSWERING)
def test_check_asks_every_hint(name):
    report = outplay.check(count_with(**{name: lambda self, *move: 0 // (self.total - 3)}))
    assert [(fault.kind, len(fault.moves)) for fault in report.faults] == [("exception", 2)]


@pytest.mark.usefixtures("short_checks")
@pytest.mark.parametrize("name", hints.NUMERIC)
def test_check_wants_numbers(name):
    (fault,) = outplay.check(count_with(**{name: lambda self, *move: "many"})).faults
    assert fault.kind == "bad value" and name in fault.message


class Laps(Count):
    """Its search must list the positions, and asks `hint_undrawn_plies` only far from the start."""

    hint_compile = True

    def moves(self):
        return [0, 1]

    def hint_key(self):
        return self.total

    def hint_drawn(self):
        return self.total == 3000

    def hint_bounds(self, player):
        return -1, 1

    def hint_undrawn_plies(self):
        return 1 // (3000 - self.total) + 1


def test_a_fault_in_a_compiled_hint_is_the_games_own():
    with pytest.raises(ZeroDivisionError) as raised:
        outplay.solve(Laps())
    assert traceback.extract_tb(raised.tb)[-1].name == "hint_undrawn_plies"


@pytest.mark.parametrize(
    ("members", "algorithm"),
    [
        ({}, "pvs"),
        ({"hint_rave": True}, "mcts"),
        ({"hint_prior": lambda self, move: move}, "mcts"),
        ({"hint_rave": True, "hint_mcts": False}, "pvs"),
        ({"hint_mcts": True}, "mcts"),
    ],
)
def test_hint_mcts_chooses_the_algorithm(members, algorithm):
    assert outplay.search(count_with(**members), nodes=50).algorithm == algorithm


@pytest.mark.parametrize(
    ("members", "algorithm"),
    [
        ({}, "solver"),
        ({"hint_playout_limit": 0}, "pvs"),
        ({"hint_playout_limit": 0, "hint_endless": False}, "solver"),
        ({"hint_endless": True}, "pvs"),
    ],
)
def test_hint_endless_chooses_how_to_solve(members, algorithm):
    result = outplay.solve(count_with(**members))
    assert (result.algorithm, result.move, result.outcome) == (algorithm, 1, "win")
