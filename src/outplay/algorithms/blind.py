"""What `auto` does for a game without `evaluate`: look for a proof first, and then turn to `mcts`."""

from __future__ import annotations

import dataclasses

from outplay.algorithms.declaration import Algorithm
from outplay.algorithms.hosting.job import Job
from outplay.algorithms.mcts import driver as mcts
from outplay.algorithms.mcts.memory import TreeMemory
from outplay.result import Result

PROOF_SHARE = 1 / 3
"""Of the time."""
LONGEST_PROOF_SECONDS = 60
FEWEST_VISITS_A_MOVE = 10


def prove_or_sample(job: Job, prover: Algorithm) -> Result:
    """The table and the tree share the memory, so that both last to the next move."""
    job.memory.lodger(TreeMemory).reserve()
    whole = job.limits
    if whole.time is not None:
        job.limits = whole._replace(time=min(whole.time * PROOF_SHARE, LONGEST_PROOF_SECONDS))
    result = prover.search(job)
    was_cut_short, job.limits = job.is_spent, whole
    if result.exact or not was_cut_short or job.memory.stop_flag.value:
        return result
    if result.outcome is None:
        return _sample_after(job, result) if whole.time != 0 and whole.nodes != 0 else result
    if whole.time is None:
        return result
    longer = prover.search(job)  # the outcome is proven, but the margin may grow
    if longer.outcome is not None and longer.depth >= result.depth:
        return longer
    return dataclasses.replace(result, nodes=longer.nodes, seconds=longer.seconds)


def _sample_after(job: Job, unproven: Result) -> Result:
    """A handful of playouts would walk into a loss that the search for a proof has seen."""
    sampled = mcts.search(job)
    visits = (
        sum(move.visits for move in sampled.root_moves)
        if job.shape.draws
        else job.memory.lodger(TreeMemory).root().visits
    )
    is_enough = visits >= min(FEWEST_VISITS_A_MOVE * len(job.moves), unproven.nodes)
    if is_enough or sampled.exact or sampled.outcome or unproven.depth < (2 if visits else 1):
        return sampled
    return dataclasses.replace(unproven, seconds=sampled.seconds)
