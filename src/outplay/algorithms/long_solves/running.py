"""A depth-first solve from start to finish."""

from __future__ import annotations

import dataclasses
from typing import NamedTuple

from outplay.algorithms.hosting.job import Job
from outplay.algorithms.long_solves import manners, trials, workers
from outplay.algorithms.long_solves.checkpoints import Checkpoint, Noted
from outplay.algorithms.long_solves.manners import Attempt
from outplay.cluster import Cluster
from outplay.result import Result


class Round(NamedTuple):
    nodes: int
    trial_seconds: float
    """For which each order is then tried."""
    enlarges_table: bool = True


ROUNDS = (Round(20_000_000, 0.25, enlarges_table=False), Round(400_000_000, 2.0))
"""A solve that ends within the first repays no workers either."""
DFPN_SHARE, NODES_BEFORE_STUDY = 8, 20_000


class Means(NamedTuple):
    checkpoint: Checkpoint | None = None
    cluster: Cluster = Cluster()


def solve(job: Job, algorithm: str, means: Means, tries_dfpn: bool = False) -> Result:
    """`solver` raises what its driver does."""
    checkpoint, cluster = means
    choices = manners.open_to(job, algorithm)
    if checkpoint is not None and checkpoint.manner in choices:
        choices = [checkpoint.manner]
        if cluster.is_here:
            job.memory.enlarge_table()
    # Keeping notes would be much of a short solve.
    attempt = Attempt(job, choices[0]) if means == Means() else Noted(job, choices[0], checkpoint)
    job.manner = attempt.manner
    if not isinstance(attempt, Noted) and manners.repays_study(job):
        result, goes_on = attempt.solve_within(job, NODES_BEFORE_STUDY)
        if not goes_on:
            return result
    attempt.study(job)
    for each in ROUNDS[:1] if not cluster.is_here else ROUNDS if len(choices) > 1 else ():
        result, goes_on = attempt.solve_within(job, each.nodes)
        if not goes_on:
            return result
        if result.exact:  # but its line is not complete
            break
        if len(choices) > 1:
            if tries_dfpn and (found := trials.by_proof_numbers(job, each.nodes // DFPN_SHARE)):
                return found
            job.manner = trials.best(job, choices, each.trial_seconds)
        attempt = _noted(job, attempt)
        attempt.reorder(job.manner)
        if not job.is_spent and not cluster.is_here:
            result = workers.share(job, attempt, cluster, result, checkpoint)
        if job.is_spent:
            return dataclasses.replace(result, nodes=job.search.nodes, seconds=job.seconds)
        if each.enlarges_table:
            job.memory.enlarge_table()
    return attempt.solve(job)


def _noted(job: Job, attempt: Attempt) -> Noted:
    """Its heavy proofs then outlast a change of table."""
    if isinstance(attempt, Noted):
        return attempt
    noted, job.beats = Noted(job, attempt.manner), True
    noted.study(job)
    noted.age = attempt.age
    return noted
