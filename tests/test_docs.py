"""Runs the examples in the README and the docs, and follows their links."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from commands import run

ROOT = Path(__file__).resolve().parents[1]
each_page = pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@each_page
def test_examples_run(page, tmp_path):
    """A Python block that starts with a file's name is that file; the others run as one script."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    script = ""
    for block in blocks(page, "python"):
        if named := re.match(r"# (\w+\.py)\n", block):
            (tmp_path / named[1]).write_text(block)
        else:
            script += block
    (tmp_path / "script.py").write_text(script)
    finished = [subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)]
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("outplay "):
            finished.append(run(*shlex.split(line, comments=True)[1:], cwd=tmp_path))
    for done in finished:
        assert done.returncode == 0, (done.args, done.stderr)
        assert "runs as Python" not in done.stderr


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
