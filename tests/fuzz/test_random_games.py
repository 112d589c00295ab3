"""A few seeded games of `make fuzz`, and a planted fault to show that it would be noticed."""

import contextlib
import os
import re
import subprocess
import sys
from pathlib import Path

from effort import IS_LONG

from fuzz.campaign import Campaign
from fuzz.worker import Worker

GAMES = 4 if IS_LONG else 2


def test_random_games_agree_with_python(tmp_path):
    """In a process of its own, since what Hypothesis draws depends on the modules that are loaded."""
    command = [sys.executable, "-m", "fuzz", *f"--seed 0 --games {GAMES} --tricks 3 --out".split(), tmp_path]
    paths = os.pathsep.join([str(Path(__file__).parents[1]), *sys.path])
    run = subprocess.run(command, env=os.environ | {"PYTHONPATH": paths}, capture_output=True, text=True)
    assert run.returncode == 0, [run.stdout, run.stderr, *map(Path.read_text, tmp_path.iterdir())]
    assert re.search(rf"^{GAMES} games", run.stdout, re.MULTILINE), run.stdout
    assert int(re.search(r"^(\d+) compiled", run.stdout, re.MULTILINE)[1]) > GAMES / 2, run.stdout


PLANTED = """
class Game(outplay.Game):
    def __init__(self):
        self.player = self.turn = self.tally = 0

    def moves(self):
        return [0, 1] if self.turn < 3 else []

    def play(self, a):
        self.turn += 1
        if self.turn == 1:
            self.tally += self.trick0(a, 2)
        if self.turn == 1:
            self.tally += self.trick1(a, 2)

    def payoff(self, player):
        return self.tally * (1 - 2 * player)

    def hint_key(self):
        return self.turn

    def trick0(self, a, b):
        total = fold([b, b])
        return total

    def trick1(self, a, b):
        total = 0
        total += TABLE[b]
        if b > 0:
            total += a
        return total
"""


def test_a_difference_is_shrunk_and_saved_as_a_program(tmp_path):
    """The key leaves out the tally, so `solve` takes one position for another."""
    with contextlib.closing(Worker(os.environ["OUTPLAY_CACHE"])) as worker:
        campaign = Campaign(worker, tmp_path, ["bridge"])
        campaign.run(PLANTED)
    assert campaign.findings == {"bridge solve: wrong value": 1}
    (program,) = tmp_path.iterdir()
    assert not re.search("trick0|TABLE|if b > 0", program.read_text())
    run = subprocess.run([sys.executable, program], capture_output=True, text=True)
    assert run.returncode == 1 and "wrong value" in run.stderr
