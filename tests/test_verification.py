"""Verification vouches only for what it has compared. The optimiser here is made to spoil one constant."""

import os
import subprocess
import sys

import pytest

import outplay
from outplay.compiler.emit import backend
from outplay.rules import verdict
from outplay.rules.verification import Verifier

SPOILT = """
import sys, warnings
import outplay
from outplay.compiler.emit import backend
from outplay.compiler.program import Program

optimised, translate = backend.optimised, Program.translate
backend.optimised = lambda ir, quick: optimised(ir if quick else ir.replace("7654321", "7654320"), quick)

class Walk(outplay.Game):
    def __init__(self, step):
        self.step, self.path, self.player = step, 0, 0

    def moves(self):
        return range(2 + self.path % 2 if self.step < 12 else 0)

    def play(self, move):
        self.path = self.path * 3 + move if self.step else 7654321
        self.step += 1

    def payoff(self, player):
        return 0

warnings.simplefilter("ignore")
for start in sys.argv[1:]:
    if start == "warm":
        Program.translate = lambda self, *rest: sys.exit(1) if self.subject else translate(self, *rest)
        continue
    step, played = map(int, start.split("+"))
    game = Walk(step)
    for _ in range(played):
        game.play(0)
    print(outplay.perft(game, 2))
"""


@pytest.fixture
def counts(tmp_path):
    script = tmp_path / "spoilt.py"
    script.write_text(SPOILT)

    def run(*starts):
        env = os.environ | {"OUTPLAY_CACHE": str(tmp_path / "cache")}
        done = subprocess.run([sys.executable, script, *starts], env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return list(map(int, done.stdout.split()))

    return run


@pytest.mark.parametrize(("late", "count"), [("1+0", 5), ("0+1", 8)], ids=["set up", "played"])
def test_a_late_start_does_not_vouch_for_an_early_one(counts, late, count):
    """The first move leads to 3 replies, or to 2 in the spoilt code."""
    assert counts(late, "0+0") == [count, 6]
    assert counts("warm", late, "0+0") == [count, 6]


class Tally(outplay.Game):
    def __init__(self, total=0):
        self.total, self.turn, self.player = total, 0, 0

    def moves(self):
        return range(3 if self.turn < 30 else 0)

    def play(self, move):
        self.total, self.turn = (self.total * 3 + move) % 100_003, self.turn + 1

    def payoff(self, player):
        return 0


@pytest.fixture
def checks(monkeypatch, tmp_path):
    """How many positions each check has compared, with a cache of its own."""
    sizes, run = [], Verifier.run

    def counting(*arguments):
        sizes.append(len(records := run(*arguments)))
        return records

    monkeypatch.setenv("OUTPLAY_CACHE", str(tmp_path))
    monkeypatch.setattr(Verifier, "run", counting)
    monkeypatch.setattr(verdict, "SECONDS", float("inf"))
    monkeypatch.setattr(verdict, "FURTHER_SECONDS", float("inf"))
    return sizes


def afresh(cls):
    """A class of which this process knows nothing but what is on disk."""
    return type(cls.__name__, (cls,), {})


def test_later_moves_and_later_processes_pay_nothing(checks):
    for _ in range(2):
        game = afresh(Tally)()
        for _ in range(20):
            assert outplay.perft(game, 2) == 9
            game.play(1)
    assert checks == [verdict.POSITIONS]


def test_only_so_many_positions_that_were_set_up_are_checked(checks):
    cls = afresh(Tally)
    for total in range(100):
        assert outplay.perft(cls(total), 2) == 9
    assert len(checks) == verdict.MOST_CHECKS
    assert checks[2:] == [verdict.FURTHER_POSITIONS] * (verdict.MOST_CHECKS - 2)


def test_a_check_that_ran_out_of_time_goes_on_in_the_next_process(checks, monkeypatch):
    monkeypatch.setattr(verdict, "SECONDS", -1)
    for expected in ([1], [1, verdict.POSITIONS], [1, verdict.POSITIONS]):
        game = afresh(Tally)()
        assert [outplay.perft(game, 1), outplay.perft(game, 2)] == [3, 9]
        assert checks == expected


def test_a_key_hint_is_compared(checks, monkeypatch):
    class Keyed(Tally):
        def hint_key(self):
            return self.turn, self.total % 97531

    optimised = backend.optimised
    monkeypatch.setattr(
        backend, "optimised", lambda text, quick: optimised(text.replace("97531", "11"), quick)
    )
    with pytest.warns(outplay.BridgeWarning, match=r"hint_key\(\) does not do what its Python does"):
        assert outplay.perft(Keyed(), 2) == 9
