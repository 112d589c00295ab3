"""Judges games in another process, so that one which crashes or hangs is a finding like any other."""

import functools
import linecache
import multiprocessing
import signal
import sys
import types
import warnings
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import NamedTuple

from fuzz.findings import Finding
from fuzz.truth import Tree

# Seconds are the processor's, so a busy machine finds nothing more than an idle one.
PYTHON_SECONDS = 5
"""Random code that takes longer in plain Python is not worth judging."""
HUNG_SECONDS = 120
CALLS_PER_PROCESS = 200
"""Machine code stays loaded for the life of a process."""


class Refusal(NamedTuple):
    reason: str
    line: int


class Unfit(BaseException):
    """The game is of no use as a test. No `except` in its rules may catch this."""


def _give_up(*_):
    raise Unfit


@functools.lru_cache(maxsize=1)
def _loaded(source):
    module = types.ModuleType(f"game_{abs(hash(source)):x}")
    file, sys.modules[module.__name__] = f"<{module.__name__}>", module
    linecache.cache[file] = (len(source), None, source.splitlines(True), file)
    signal.signal(signal.SIGVTALRM, _give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, PYTHON_SECONDS)
    try:
        exec(compile(source, file, "exec"), vars(module))
        return module.Game, Tree(module.Game)
    except SyntaxError:  # shrinking can leave a `break` without its loop
        raise Unfit from None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _judged(source, way, call, cache):
    # Hypothesis draws on the constants of the modules that it finds loaded, so only a worker loads Outplay.
    import outplay
    from fuzz import judging

    warnings.simplefilter("ignore")
    signal.setitimer(signal.ITIMER_PROF, HUNG_SECONDS)  # which ends the process
    try:
        new_game, tree = _loaded(source)
        if any(issubclass(error, NameError | AttributeError) for error in tree.errors()):
            raise Unfit
        with judging.unverified(cache):
            return judging.judge(new_game, tree, way, call)
    except outplay.BridgeWarning as warning:
        place, _, reason = str(warning).partition("), ")
        is_in_game = "<game_" in place
        line = int(place.rpartition("line ")[2].split()[0]) if is_in_game else 0
        return Refusal(reason.partition(". To compile")[0], line)


class Worker:
    def __init__(self, cache):
        self._cache, self._pool = cache, self._new_pool()

    @staticmethod
    def _new_pool():
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(1, context, max_tasks_per_child=CALLS_PER_PROCESS)

    def judge(self, source, way, call):
        """A `Finding`, a `Refusal` to compile, or None. Raises `Unfit`."""
        try:
            return self._pool.submit(_judged, source, way, call, self._cache).result()
        except BrokenExecutor:
            self._pool = self._new_pool()
            return Finding(way, call, "the process died or hung")

    def close(self):
        self._pool.shutdown()
