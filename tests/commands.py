"""Runs the command line as a user would."""

import json
import os
import subprocess
import sys

import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows does this otherwise")


def run(*arguments, stdin="", env=None, cwd=None):
    return subprocess.run(
        [sys.executable, "-m", "outplay", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})},
        cwd=cwd,
        timeout=300,
    )


def answers(*arguments, status=0, **options):
    done = run(*arguments, "--json", **options)
    assert done.returncode == status, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


RACE = """
import outplay
from {helper} import steps

TARGET = {target}

class Race(outplay.Game):
    def __init__(self, start=0):
        self.total = start
        self.player = 0

    def moves(self):
        return [n for n in steps() if self.total + n <= TARGET]

    def play(self, move):
        self.total += move
        self.player = 1 - self.player

    def payoff(self, player):
        return {last} if player != self.player else -{last}
"""


def write_race(folder, target=6, steps=(1, 2), last=1, helper="race_steps"):
    """Whoever reaches the target gets `last`. With steps 1 and 2, multiples of 3 are lost."""
    (folder / f"{helper}.py").write_text(f"def steps():\n    return {steps}\n")
    (folder / "race.py").write_text(RACE.format(target=target, last=last, helper=helper))
    return folder / "race.py"
