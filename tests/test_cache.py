"""The disk cache never serves old rules, and is never needed."""

import os
import subprocess
import sys

import pytest
from commands import answers, run, write_race

import outplay
from outplay.algorithms.mcts import growing
from outplay.compiler.program import Program
from outplay.rules import probe
from outplay.rules.native import NativeNode

EDITS = [
    ({}, -1),
    ({"target": 7}, 1),
    ({"steps": (1, 3), "target": 7, "last": 2}, 2),
    ({"steps": (1, 5)}, -1),
    ({"last": 3}, -3),
]

CLIMB = """
import sys, warnings
import outplay
from outplay.compiler.program import Program

class Climb(outplay.Game):
    def __init__(self):
        self.cells, self.steps, self.player = [0] * 10, 0, 0

    def moves(self):
        return range(2 if self.steps == 0 else self.steps < 210)

    def play(self, move):
        self.steps += 1
        self.cells[0] += 1000 * (self.steps == 200)  # later than any playout that verifies it

    def payoff(self, player):
        return 0

warnings.simplefilter("error")
translated, translate = set(), Program.translate
Program.translate = lambda *arguments: translated.add("translated") or translate(*arguments)
for step in sys.argv[1:]:
    if step == "search":
        print(outplay.search(Climb(), algorithm="negamax").compiled)
    else:
        print(outplay.perft(Climb(), 1 if step == "near" else 205))
print(*translated)
"""


@pytest.fixture
def cache(tmp_path):
    return {"OUTPLAY_CACHE": str(tmp_path / "cache")}


def test_a_second_process_starts_warm(tmp_path, cache):
    path = write_race(tmp_path)
    cold, warm = (run("solve", path, env=cache) for _ in range(2))
    assert ("Compiling Race" in cold.stderr, warm.stderr) == (True, "")
    assert cold.stdout.splitlines()[:3] == warm.stdout.splitlines()[:3]


def test_edits_to_rules_helpers_and_constants_are_seen_by_new_processes(tmp_path, cache):
    for edit, value in EDITS:
        (answer,) = answers("solve", write_race(tmp_path, **edit), env=cache)
        assert (answer["value"], answer["compiled"]) == (value, True)


def test_edits_are_seen_by_the_same_process_and_engine(tmp_path):
    engine, games = outplay.Engine(1), []
    for edit, value in EDITS:
        games.append(outplay.load(write_race(tmp_path, **edit)))
        result = engine.solve(games[-1])
        assert (result.value, result.compiled) == (value, True)
    assert [engine.solve(game).value for game in games] == [value for _, value in EDITS]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:],
    ],
    ids=["emptied", "cut", "flipped"],
)
def test_a_damaged_cache_is_made_again(tmp_path, cache, damage):
    path = write_race(tmp_path)
    answers("solve", path, env=cache)
    for entry in (tmp_path / "cache").iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    assert answers("solve", path, env=cache)[0]["value"] == -1
    assert run("solve", path, env=cache).stderr == ""


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    path = write_race(tmp_path)
    (answer,) = answers("solve", path, env={"OUTPLAY_CACHE": str(path / "below a file")})
    assert (answer["value"], answer["compiled"]) == (-1, True)


def test_processes_may_fill_one_cache_at_once(tmp_path, cache, monkeypatch):
    monkeypatch.setenv("OUTPLAY_CACHE", cache["OUTPLAY_CACHE"])
    command = [sys.executable, "-m", "outplay", "solve", write_race(tmp_path, 7)]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(4)]
    assert {process.communicate()[0].splitlines()[0] for process in processes} == {"move   1"}
    assert not list((tmp_path / "cache").glob("*.partial"))


def test_a_widening_met_in_a_search_is_remembered_for_each_kernel(tmp_path, cache):
    script = tmp_path / "climb.py"
    script.write_text(CLIMB)

    def output(*steps):
        command = [sys.executable, script, *steps]
        return subprocess.run(command, env=os.environ | cache, capture_output=True, text=True).stdout.split()

    assert output("near", "search") == ["2", "True", "translated"]
    assert output("search") == ["True"]
    assert output("near", "search", "far") == ["2", "True", "2", "translated"]
    assert output("far") == ["2"]


def test_further_kernels_go_on_from_the_verified_rules(tmp_path, monkeypatch):
    translated, translate = [], Program.translate

    def noting(program, entries, *others):
        translated.extend(entries)
        return translate(program, entries, *others)

    monkeypatch.setattr(Program, "translate", noting)
    path = write_race(tmp_path, 7)
    assert outplay.perft(outplay.load(path), 2) == 4
    assert outplay.search(outplay.load(path, position="2"), algorithm="negamax").move == 2
    assert (translated.count(probe.ask), len(translated)) == (1, 3)


def test_a_kernels_own_tables_cost_no_second_pass(monkeypatch):
    program, passes, begin = Program(outplay.load("tictactoe")), [], Program._begin_pass
    program.translate([probe.ask], NativeNode)
    monkeypatch.setattr(Program, "_begin_pass", lambda self: passes.append(begin(self)))
    program.translate([growing.run], NativeNode)
    assert len(passes) == 1
