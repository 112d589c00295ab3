"""benchmarks/run.py writes its page and resumes. The sections here only print, so nothing is timed."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
NAMES = ("first", "second", "third")
PAGE = "".join(f"About {name}.\n\n<!-- {name} -->\n<!-- end -->\n\n" for name in ("machine", *NAMES))
SECTION = """
import os, pathlib
with open(pathlib.Path(__file__).with_name("calls"), "a") as calls:
    print({name!r}, file=calls)
print("a peer's chatter")
print("| Title |\\n| --- |\\n|", {figure!r}, "smoke" if os.environ["OUTPLAY_BENCH_SMOKE"] else "full", "|")
{ending}
"""


class Checkout:
    def __init__(self, root):
        self.scripts, self.page = root / "benchmarks", root / "docs/performance.md"
        self.scripts.mkdir()
        self.page.parent.mkdir()
        self.page.write_text(PAGE)
        for name in ("run.py", "page.py", "common.py"):
            shutil.copy(ROOT / "benchmarks" / name, self.scripts)
        self.move_to(Processor="one")
        for name in NAMES:
            self.define(name, f"{name}-1")

    def move_to(self, **machine):
        (self.scripts / "machine.py").write_text(f"def describe(): return {machine!r}")

    def define(self, name, figure, ending=""):
        (self.scripts / f"{name}.py").write_text(SECTION.format(name=name, figure=figure, ending=ending))

    def run(self, *arguments):
        """The exit status, and the sections that ran."""
        (calls := self.scripts / "calls").write_text("")
        command = [sys.executable, "-B", self.scripts / "run.py", *arguments]
        return subprocess.run(command, capture_output=True).returncode, calls.read_text().split()

    def figures(self):
        return re.findall(r"\| (\S+) full \|", self.page.read_text())


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def test_a_run_fills_the_blocks_and_keeps_the_prose(checkout):
    checkout.define("second", r"back\1slash")
    assert checkout.run() == (0, list(NAMES))
    assert checkout.figures() == ["first-1", r"back\1slash", "third-1"]
    text = checkout.page.read_text()
    assert "| Processor | one |" in text and "chatter" not in text
    assert re.sub(r"(?s)-->\n\n\|.*?<!-- end", "-->\n<!-- end", text) == PAGE


def test_a_failure_keeps_the_old_tables_and_is_all_that_is_left_to_do(checkout):
    checkout.run()
    checkout.define("second", "unfinished", ending="raise SystemExit(1)")
    checkout.define("third", "third-2")
    assert checkout.run() == (1, list(NAMES))
    assert checkout.figures() == ["first-1", "second-1", "third-2"]
    checkout.define("second", "second-2")
    assert checkout.run() == (0, ["second"])
    assert checkout.figures() == ["first-1", "second-2", "third-2"]


def test_a_killed_run_has_written_what_it_measured(checkout):
    checkout.define("second", "unfinished", ending="os.kill(os.getppid(), 9)")
    checkout.run()
    assert checkout.figures() == ["first-1"]
    checkout.define("second", "second-1")
    assert checkout.run() == (0, ["second", "third"])


def test_named_sections_always_run_and_fresh_starts_again(checkout):
    assert checkout.run("third") == checkout.run("third") == (0, ["third"])
    assert checkout.run("fourth") == (2, [])
    assert checkout.run("--fresh") == (0, list(NAMES))


def test_machines_are_never_mixed(checkout):
    checkout.run("first", "second")
    checkout.move_to(Processor="one", peer="1.0")
    checkout.run("second")
    assert checkout.figures() == ["first-1", "second-1"]
    checkout.move_to(Processor="two")
    checkout.run("third")
    assert checkout.figures() == ["third-1"]
    assert "| one |" not in checkout.page.read_text() and "| peer |" not in checkout.page.read_text()
    assert checkout.run() == (0, ["first", "second"])


def test_a_smoke_run_touches_only_a_copy(checkout, tmp_path):
    assert checkout.run("--smoke", "first") == (0, ["first"])
    assert checkout.page.read_text() == PAGE
    assert "| first-1 smoke |" in (tmp_path / "build/bench-smoke/performance.md").read_text()
    assert checkout.run() == (0, list(NAMES))


def test_every_block_of_the_real_page_has_its_script():
    names = set(re.findall(r"(?m)^<!-- (\w+) -->$", (ROOT / "docs/performance.md").read_text())) - {"end"}
    assert "solving" in names
    assert names <= {script.stem for script in (ROOT / "benchmarks").glob("*.py")}
