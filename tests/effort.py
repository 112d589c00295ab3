"""`make test-long` does in full what `make test` shortens or skips."""

import os

import pytest

IS_LONG = bool(os.environ.get("OUTPLAY_LONG"))
is_long = pytest.mark.skipif(not IS_LONG, reason="make test-long runs it")


def seeds(count):
    return range(count if IS_LONG else count // 3)


def some(cases):
    """Every other one, of many that are alike."""
    return list(cases)[:: 1 if IS_LONG else 2]
