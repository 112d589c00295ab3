"""Other people's packaged games compile unedited. `make published` installs them, and runs this."""

import json
import os
from pathlib import Path

import pytest

import outplay

PACKAGES = Path(__file__).resolve().parents[1] / "build" / "published"


@pytest.mark.skipif("OUTPLAY_PUBLISHED" not in os.environ, reason="a long check: run `make published`")
@pytest.mark.filterwarnings("error::outplay.BridgeWarning")
def test_each_compiles_and_has_its_known_count(shared, monkeypatch):
    monkeypatch.syspath_prepend(PACKAGES)
    folder = shared / "games/published"
    known = json.loads((folder / "expected.json").read_text())
    counts = {
        name: outplay.perft(outplay.load(folder / name), facts["depth"]) for name, facts in known.items()
    }
    assert counts == {name: facts["perft"] for name, facts in known.items()}
