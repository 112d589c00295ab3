"""Compares what Outplay says of a game with plain Python."""

import contextlib
import os
import sys
import tempfile
import traceback
import warnings
from unittest import mock

import outplay
from fuzz.findings import Finding
from fuzz.truth import Tree
from outplay.rules.verdict import Verdict

TABLE_MB = 1


class _Differs(Exception):
    pass


@contextlib.contextmanager
def unverified(cache):
    """Take away the last net. `cache` is a folder for what is compiled meanwhile, which nobody may trust."""
    with (
        mock.patch.dict(os.environ, OUTPLAY_CACHE=cache, OUTPLAY_DEBUG="1", OUTPLAY_COMPILE="1"),
        mock.patch.object(Verdict, "covers", lambda *_: True),
    ):
        yield


def _answer(tree, call, *arguments):
    """None if the call raises what Python raises somewhere below."""
    try:
        return call(*arguments)
    except outplay.BridgeWarning:
        raise
    except Exception as error:
        if type(error) in tree.errors():
            return None
        where = traceback.extract_tb(error.__traceback__)[-1].name
        raise _Differs(f"{type(error).__name__} in {where}", traceback.format_exc(-3)) from None


def _check_perft(tree):
    depth = tree.height()
    count, expected = _answer(tree, outplay.perft, tree.game, depth), tree.perft(depth)
    if count is not None and count != expected:
        symptom = "exception missed" if expected is None else "wrong count"
        raise _Differs(symptom, f"perft({depth}) is {count} for {expected or tree.errors()}")


def _check_solve(tree):
    result = _answer(tree, outplay.Engine(TABLE_MB).solve, tree.game)
    if result is None:
        return
    value = result.values[0]
    if not (result.exact and tree.low == value == tree.high):
        symptom = "wrong value" if tree.low == tree.high else "exception missed"
        raise _Differs(symptom, f"solve gives {value} for {tree.low} to {tree.high}, with {tree.errors()}")
    for move in result.line:
        tree = tree.children.get(move)
        if tree is None or not tree.low <= value <= tree.high:
            raise _Differs("wrong line", f"{result.line} does not lead to {value}")


CHECKS = {"perft": _check_perft, "solve": _check_solve}


def judge(new_game, tree, way, call):
    """The first difference, or None. Raises `BridgeWarning` if rules that should be compiled are not."""
    # `solve` can prune a fault away, so each position is a start. `perft` stops only where Python raises.
    starts = [each for each in tree.positions() if each.children]
    with warnings.catch_warnings(), mock.patch.object(new_game, "hint_compile", way == "compiled"):
        warnings.simplefilter("ignore")
        warnings.simplefilter("error", outplay.BridgeWarning)
        for start in starts if call == "solve" else [each for each in starts if len(each.line) % 3 == 0]:
            try:
                CHECKS[call](start)
            except _Differs as difference:
                symptom, detail = difference.args
                return Finding(way, call, symptom, f"after {start.line}: {detail}")
    return None


def main(new_game, way, call):
    """What a saved program runs."""
    with tempfile.TemporaryDirectory() as cache, unverified(cache), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            finding = judge(new_game, Tree(new_game), way, call)
            sys.exit(finding and str(finding))
        except outplay.BridgeWarning as refusal:
            print(refusal)
