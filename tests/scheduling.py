"""Starts the longest files first, so that no worker is left alone with one at the end."""

import json
import math
from collections import Counter
from pathlib import Path

import pytest

DURATIONS = Path(__file__).with_name("durations.json")
"""The seconds that each file took. `make durations` renews them."""

_spent = Counter()


def _file(test):
    return test.nodeid.partition("::")[0]


def pytest_addoption(parser):
    parser.addoption("--record-durations", action="store_true", help=f"rewrite {DURATIONS.name}")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    seconds = json.loads(DURATIONS.read_text())
    items.sort(key=lambda item: -seconds.get(_file(item), math.inf))


def pytest_runtest_logreport(report):
    _spent[_file(report)] += report.duration


def pytest_sessionfinish(session, exitstatus):
    is_worker = hasattr(session.config, "workerinput")
    has_finished = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
    if session.config.getoption("record_durations") and has_finished and not is_worker:
        seconds = {file: round(total, 1) for file, total in _spent.most_common()}
        DURATIONS.write_text(json.dumps(seconds, indent=2) + "\n")
