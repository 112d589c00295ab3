"""`make test-exports` also runs the library for ARM64 under qemu, and that for Windows under Wine."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from exported import is_thorough

import outplay
from outplay.exporting import targets

pytest.importorskip("ziglang")
CLIENT = Path(__file__).with_name("client.c")
RUNNERS = {"linux-arm64": ["qemu-aarch64-static", "-L", "/usr/aarch64-linux-gnu"], "windows-x86_64": ["wine"]}


def built(folder, name):
    outplay.export(outplay.load("tictactoe"), "c", folder, target=name)
    target = targets.named(name)
    library = "outplay.lib" if target.system == "windows" else target.file
    command = [sys.executable, "-m", "ziglang", "cc", "-target", target.linker_name, "-I.", CLIENT, library]
    # As the export was linked, or Zig would first build its libraries a second time.
    subprocess.run([*command, "-O2", "-s", "-o", "client.exe"], cwd=folder, check=True)
    return folder / "client.exe"


@pytest.mark.parametrize("name", [None, *(pytest.param(name, marks=is_thorough) for name in RUNNERS)])
def test_a_c_program_drives_the_library(tmp_path, name):
    if name and not shutil.which(RUNNERS[name][0]):
        pytest.skip(f"{RUNNERS[name][0]} is not on PATH")
    command = [*RUNNERS.get(name, []), built(tmp_path, name)]
    places = dict.fromkeys(["LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"], str(tmp_path))
    done = subprocess.run(command, env=os.environ | places, capture_output=True, text=True, check=True)
    said = dict(line.split(" ", 1) for line in done.stdout.splitlines())
    found = json.loads(said.pop("result"))
    wanted = outplay.search(outplay.load("tictactoe", "5"), algorithm="mcts", nodes=200, seed=7)
    assert (found["move"], found["value"], found["nodes"]) == (wanted.move, wanted.value, wanted.nodes)
    assert [seen["visits"] for seen in found["root_moves"]] == [seen.visits for seen in wanted.root_moves]
    assert said == {
        "small": "1",
        "perft": "127872",
        "illegal": "1 5 is not a legal move",
        "player": "0",
        "moves": "[1,2,3,4,6,7,8,9]",
        "inside": "1",
        "stopped": "0",
        "refused": "1 1 1 1",
    }


@is_thorough
@pytest.mark.parametrize("name", ["macos-arm64", "macos-x86_64", "windows-arm64"])
def test_a_program_links_with_the_library(tmp_path, name):
    assert built(tmp_path, name).stat().st_size > 0
    assert bytes(Path.home()) not in (tmp_path / targets.named(name).file).read_bytes()
