"""A difference between Outplay and plain Python, and the program that shows it."""

from pathlib import Path
from typing import NamedTuple

WAYS = ("bridge", "compiled")
CALLS = ("perft", "solve")

_ENDING = """

if __name__ == "__main__":
    import sys

    sys.path.insert(0, {tests!r})
    from fuzz.judging import main

    main(Game, {way!r}, {call!r})
"""


class Finding(NamedTuple):
    way: str
    call: str
    symptom: str
    detail: str = ""

    @property
    def kind(self):
        return f"{self.way} {self.call}: {self.symptom}"

    def __str__(self):
        return f"{self.kind} {self.detail}"

    def program(self, source):
        """It exits with 0 once the difference is gone."""
        heading = "".join(f"# {line}\n" for line in str(self).splitlines())
        tests = str(Path(__file__).resolve().parents[1])
        return heading + source + _ENDING.format(tests=tests, way=self.way, call=self.call)
