import gc
import math
import os
import signal
import tempfile
from pathlib import Path

import pytest

pytest_plugins = ["scheduling"]

SHARED = Path(__file__).resolve().parents[2] / "shared"
OPTIMISED = {
    *("compiler", "fuzz", "parallel", "solver", "test_mcts_threads.py", "test_process.py"),
    *("test_docs.py", "test_long_runs.py"),
}
"""Folders and files that judge what the optimiser can change, and others that search too long without it."""
SHORT_SEARCHES = {
    "test_linked_games.py",
    "test_whole_positions.py",
    "test_ordinary_code.py",
    "test_dict_order.py",
    "test_secrets.py",
    "test_check.py",
}
"""Files that compile many games from elsewhere, and search each only a little."""

# Every run starts with a cold cache of its own, which its workers and subprocesses share.
if "OUTPLAY_TEST_CACHE" not in os.environ:
    _cache = tempfile.TemporaryDirectory(prefix="outplay-cache-")
    os.environ["OUTPLAY_TEST_CACHE"] = _cache.name
os.environ["OUTPLAY_CACHE"] = os.environ["OUTPLAY_TEST_CACHE"]
os.environ["OUTPLAY_DEBUG"] = "1"  # a crash in the compiler must fail a test, not fall back to the bridge
os.environ.pop("OUTPLAY_COMPILE", None)

# A run started in the background inherits an ignored Ctrl-C, which the tests of Ctrl-C would wait on.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Each collection walks more of Dask and the other imports that a worker gathers.
gc.set_threshold(50_000)


def pytest_addoption(parser):
    parser.addoption("--optimise-all", action="store_true", help="optimise the games that tests define too")


@pytest.fixture(scope="module", autouse=True)
def _unoptimised_games(request, tmp_path_factory):
    """Optimising is most of compiling, and is lost on a game that a test defines to search a few nodes.

    Built-in games and examples are always optimised, and so are most games in helper modules.
    """
    places = [request.path, tmp_path_factory.getbasetemp()]
    is_short = request.path.name in SHORT_SEARCHES
    if request.config.getoption("optimise_all") or not (
        is_short or OPTIMISED.isdisjoint(request.path.parts[-2:])
    ):
        places = []
    elif is_short:
        places += [request.path.parent, SHARED]
    os.environ["OUTPLAY_UNOPTIMISED"] = os.pathsep.join(map(str, places))


@pytest.fixture
def short_checks(monkeypatch):
    """A full check takes up to a quarter of a minute a game, and examines less on a busy machine."""
    from outplay.checking import exploration

    for limit in ("NEAREST", "NEAREST_WHEN_SHORTENING", "PLAYOUTS", "PLAYOUT_POSITIONS"):
        monkeypatch.setattr(exploration, limit, getattr(exploration, limit) // 10)
    monkeypatch.setattr(exploration, "SECONDS_PER_STAGE", math.inf)
    monkeypatch.setattr("outplay.checking.OTHER_DEALS", 8)
    monkeypatch.setattr("outplay.checking.leaks.GAMES", 2)
    monkeypatch.setattr("outplay.checking.leaks.SECONDS", math.inf)


@pytest.fixture(scope="session")
def shared():
    """The reference data, which lies beside a checkout if it is there at all."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the reference data is not beside this checkout")
    return SHARED
