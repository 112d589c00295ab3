"""Drives `expectiminimax`, `paranoid` and `maxn`."""

from __future__ import annotations

from outplay import notation
from outplay.drivers import fixed_depth
from outplay.drivers.job import Finding, Job
from outplay.result import Result


def read_value(job: Job, depth: int) -> Finding:
    return Finding(job.steps(), job.search.bound, depth, job.search.estimates == 0)


def read_vector(job: Job, depth: int) -> Finding:
    values = tuple(job.memory.vector[: job.game.players])
    return Finding(job.steps(), values[job.player], depth, job.search.estimates == 0, values=values)


def solve(job: Job, read: fixed_depth.Reader, refuses_cycles: bool) -> Result:
    """One pass to the end of the game, with the table remembering each position's value."""
    job.use_table()
    job.search.depth, job.search.refuses_cycles = fixed_depth.WHOLE_TREE, refuses_cycles
    return job.result(read(job, job.search.deepest_turn) if job.ask() else job.guess())


def keeping_shortest(read: fixed_depth.Reader) -> fixed_depth.Reader:
    """A lone player keeps the first finished line of each value, so as not to put off the end for ever."""
    kept: list[Finding] = []

    def read_shortest(job: Job, depth: int) -> Finding:
        finding = read(job, depth)
        if job.search.only_move >= 0:
            return finding
        if kept and kept[0].value == finding.value:
            finding.steps = kept[0].steps
        elif not notation.legal_moves(job.replay(finding.steps)[1]):
            kept[:] = [finding]
        return finding

    return read_shortest
