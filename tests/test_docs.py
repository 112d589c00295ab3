"""Runs the examples in the README and the docs, and follows their links."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections import Counter
from pathlib import Path

import pytest
import typer.main
from commands import run

from outplay.cli.commands import app

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    return [block for named, block in FENCED.findall(page.read_text(encoding="utf-8")) if named == language]


def commands_in(page, language, prompt=""):
    lines = "".join(blocks(page, language)).splitlines()
    shown = [line.removeprefix(prompt) for line in lines if line.startswith(f"{prompt}outplay ")]
    return [shlex.split(line, comments=True)[1:] for line in shown]


def examples_of(page):
    """A Python block that starts with a file's name is that file; the others run as one script."""
    files, script = {}, ""
    for block in blocks(page, "python"):
        if named := re.match(r"# (\w+\.py)\n", block):
            files[named[1]] = block
        else:
            script += block
    return files, script, commands_in(page, "sh")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(examples_of(page))], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    files, script, commands = examples_of(page)
    for name, text in {**files, "script.py": script}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    python = [sys.executable, "script.py"]
    finished = [subprocess.run(python, cwd=tmp_path, capture_output=True, text=True)] if script else []
    finished += [run(*command, cwd=tmp_path) for command in commands]
    assert finished, "nothing uses the files that this page shows"
    for done in finished:
        assert done.returncode == 0, (done.args, done.stderr)
        assert "runs as Python" not in done.stderr


@pytest.mark.parametrize(
    "command", [command for page in PAGES for command in commands_in(page, "console", "$ ")], ids=" ".join
)
def test_commands_too_long_to_run_name_real_options(command):
    parameters = typer.main.get_command(app).commands[command[0]].params
    options = {name for parameter in parameters for name in (*parameter.opts, *parameter.secondary_opts)}
    assert {word.partition("=")[0] for word in command if word.startswith("--")} <= options


def anchors_of(page):
    """As GitHub makes them: a repeated heading is numbered."""
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    counts = Counter(re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings)
    return {
        f"{name}-{number}" if number else name for name, count in counts.items() for number in range(count)
    }


def broken_links(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", page.read_text(encoding="utf-8")))
    for link in re.findall(r"\]\((?!https?:)([^)]*)\)", prose):
        target, _, anchor = link.partition("#")
        file = page.parent / target if target else page
        if not file.exists() or (anchor and anchor not in anchors_of(file)):
            yield link


def test_links_lead_somewhere():
    assert [
        (page.name, link) for page in [*PAGES, ROOT / "CHANGELOG.md"] for link in broken_links(page)
    ] == []


def test_a_broken_link_would_be_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A `title`\n## Twice\n## Twice\n```python\n# comment\nf[0](unread)\n```\n"
        "[a](#a-title) [`b`](page.md#twice-1) [c](lost.md) [d](#comment) [e](page.md#twice-2)"
    )
    assert list(broken_links(page)) == ["lost.md", "#comment", "page.md#twice-2"]
