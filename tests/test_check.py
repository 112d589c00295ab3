"""`outplay.check` finds each kind of mistake, with a shortest line, and passes sound games."""

import os
import types

import pytest
from commands import answers, run, write_race
from effort import some

import outplay
from outplay.checking import exploration, laws

pytestmark = pytest.mark.usefixtures("short_checks")


class Count(outplay.Game):
    """Add 1 or 3. Whoever reaches 10 or more wins."""

    hint_compile = False

    def __init__(self):
        self.total = self.player = 0

    def moves(self):
        return [1, 3] if self.total < 10 else []

    def play(self, move):
        self.total += move
        self.player = 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1


class Shared(Count):
    log = []

    def play(self, move):
        self.log.append(move)
        super().play(move)


class Shallow(Count):
    def __init__(self):
        super().__init__()
        self.cells = [0]

    def __deepcopy__(self, memo):
        twin = Shallow()
        vars(twin).update(vars(self))
        return twin

    def play(self, move):
        self.cells[0] += 1
        super().play(move)


class Meddling(Count):
    def evaluate(self, player):
        if self.total == 6:
            self.seen = True
        return 0


class Twice(Count):
    def moves(self):
        return super().moves() * (2 if self.total == 7 else 1)


class Lucky(Count):
    def play(self, move):
        super().play(move)
        self.noise = os.urandom(8) if self.total > 3 else None


class Stranger(Count):
    def play(self, move):
        super().play(move)
        self.player += 2 * (self.total == 4)


class Generous(Count):
    def payoff(self, player):
        return 1 if self.total == 12 else super().payoff(player)


class Lopsided(Count):
    def evaluate(self, player):
        return self.total // 6


class Loaded(Count):
    def play(self, move):
        super().play(move)
        self.player = outplay.CHANCE if self.total == 6 else 0

    def probability(self, move):
        return 0.4


class Endless(Count):
    def moves(self):
        return [1, 3]


class Stuck(Count):
    def play(self, move):
        self.player = 1 - self.player


class Confused(Count):
    def hint_key(self):
        return self.total // 4


class Misspelt(Count):
    def format_move(self, move):
        return "x" if self.total == 6 else str(move)


class Crashing(Count):
    def play(self, move):
        super().play(move + [0][self.total // 9])


class Wayward(Count):
    def hint_playout_move(self, luck):
        return 7


class Clinging(Count):
    def hint_null_move(self):
        return True


class Greedy(Count):
    def hint_candidates(self):
        return [2] if self.total == 3 else []


@pytest.mark.parametrize(
    ("cls", "kind", "length"),
    [
        (Shared, "shared state", 1),
        (Shallow, "shared state", 1),
        (Meddling, "changes the position", 2),
        (Twice, "duplicate moves", 3),
        (Lucky, "hidden randomness", 2),
        (Stranger, "player out of range", 2),
        (Generous, "not zero-sum", 4),
        (Lopsided, "lopsided evaluate", 2),
        (Loaded, "probabilities", 2),
        (Endless, "never ends", 2048),
        (Stuck, "never ends", 0),
        (Confused, "confusing key", 1),
        (Misspelt, "notation", 2),
        (Crashing, "exception", 4),
        (Greedy, "bad hint", 1),
        (Wayward, "bad hint", 0),
        (Clinging, "bad hint", 0),
    ],
)
def test_each_fault_is_found_by_a_shortest_line(cls, kind, length):
    report = outplay.check(cls())
    assert not report.ok
    assert [len(fault.moves) for fault in report.faults if fault.kind == kind] == [length], report


def test_an_endless_game_is_found_when_examining_is_slow(monkeypatch):
    examined, breaches = [], laws.Laws.breaches

    def taking_a_second(*question):
        examined.append(question)
        return breaches(*question)

    monkeypatch.setattr(laws.Laws, "breaches", taking_a_second)
    monkeypatch.setattr(exploration, "time", types.SimpleNamespace(monotonic=lambda: len(examined)))
    monkeypatch.setattr(exploration, "SECONDS_PER_STAGE", 8)
    report = outplay.check(Endless())
    assert report.positions == 16
    assert [(fault.kind, len(fault.moves)) for fault in report.faults] == [("never ends", 2048)]


class DeepFault(outplay.Game):
    """Too wide to list in full as far as the fault, which needs eight moves of 0."""

    def __init__(self):
        self.counts = [0] * 6
        self.player = 0

    def moves(self):
        return [] if sum(self.counts) == 40 else [*range(6), *[0] * (self.counts[0] == 8)]

    def play(self, move):
        self.counts[move] += 1

    def payoff(self, player):
        return 0


def test_a_deep_fault_is_shortened():
    (fault,) = outplay.check(DeepFault()).faults
    assert fault.moves == (0,) * 8


@pytest.mark.parametrize("name", ["tictactoe", "connect4", "kalah", "pig", "tree"])
def test_built_in_games_pass(name):
    report = outplay.check(outplay.load(name))
    assert (report.faults, report.compiled, report.reason) == ((), True, None)
    assert report.nodes_per_second > 0


def test_sample_games_pass(shared, short_checks):
    for path in some(sorted((shared / "games").glob("*.py"))):
        report = outplay.check(outplay.load(path))
        assert (report.faults, report.compiled) == ((), True), path.name


def test_the_command_says_what_it_found(tmp_path):
    assert "Race compiles" in run("check", write_race(tmp_path)).stdout
    (report,) = answers("check", write_race(tmp_path, steps=(1, 1)), status=1)
    assert [(fault["kind"], fault["moves"]) for fault in report["faults"]] == [("duplicate moves", [])]
