"""Declares and drives `mcts`: keeps or plants the tree, and reads the answer."""

from __future__ import annotations

import dataclasses
import math
import random

from outplay.algorithms.common.state import LOST, OPEN
from outplay.algorithms.declaration import Algorithm, any_shape
from outplay.algorithms.hosting import following, levels
from outplay.algorithms.hosting.findings import OUTCOMES, Finding, proof_length
from outplay.algorithms.hosting.job import Job, Kernel
from outplay.algorithms.ismcts import driver as ismcts
from outplay.algorithms.mcts import growing
from outplay.algorithms.mcts.growing import MctsSearch
from outplay.algorithms.mcts.memory import TreeMemory, lay_out
from outplay.algorithms.mcts.tree import Edge
from outplay.core import notation
from outplay.game import CHANCE
from outplay.result import Result, RootMove
from outplay.rules import contract
from outplay.rules.hints import asks_for_mcts, is_guided
from outplay.rules.walk import MAX_PLIES

KERNEL = Kernel(growing.run, MctsSearch)
TRIMMED_PER_SECOND = 1 << 30
"""Bytes. A tree that would take much of the time allowed to trim is dropped."""


def search(job: Job) -> Result:
    if job.shape.draws:  # its tree has one position for each line of moves
        return ismcts.search(job, "mcts")
    job.limits = levels.as_simulations(job.limits, job.level)
    depth, limit, memory = job.limits.depth, levels.playout_limit(job.game), job.memory.lodger(TreeMemory)
    memory.reserve()

    def drive(search: MctsSearch) -> Result:
        tree, search.nodes = memory.tree, 0
        job.session.line_to_root = lambda: memory.trail(job.session.thread)
        tree.playout_limit, tree.depth_limit = limit, MAX_PLIES if depth is None else min(depth, MAX_PLIES)
        if job.level not in levels.FULL_STRENGTH:  # a kept tree would add to the level's allowance
            memory.forget()
        try:
            _find_root(job, search, memory)
            memory.prepare_views(search, random.Random(job.seed))
            job.call(report=lambda: job.report(_read(job, memory)))
            result = _read(job, memory)
            if search.nodes > 0:
                job.report(result)
            return result
        except BaseException:
            memory.forget()  # it has batches and claims that will never end
            raise

    return job.run("mcts", KERNEL, drive, job.shape.chance)


ALGORITHM = Algorithm(
    "mcts",
    search,
    any_shape,
    is_asked_for_by=asks_for_mcts,
    takes_model=False,
    borrows_table=True,
    values_every_move=True,
)


def _find_root(job: Job, search: MctsSearch, memory: TreeMemory) -> None:
    tree, game, shape = memory.tree, job.game, job.shape
    owner = job.session.identity(keyed=False), shape, is_guided(game), job.stakes, tree.playout_limit
    plies = memory.follow(game, owner, job.session)
    hurried = job.limits.time is not None and 4 * memory.common.used > job.limits.time * TRIMMED_PER_SECOND
    if plies is None or (plies > 0 and hurried):
        lay_out(tree, game.players, shape.is_duel, is_guided(game), job.session.move_size)
        memory.plant(game, owner, len(job.moves))
    elif plies > 0:
        memory.show_views(search)
        job.call(growing.TRIM)
    tree.floor, tree.ceiling = -math.inf, math.inf
    if shape.is_duel and contract.overrides(game, "hint_bounds"):
        low, high = contract.bounds(job.start, 0)
        tree.floor, tree.ceiling = (-high, -low) if job.player else (low, high)


def _read(job: Job, memory: TreeMemory) -> Result:
    tree, root = memory.tree, memory.root()
    memory.win_rate = 0.5
    if root.branch == 0 or (root.visits == 0 and root.outcome == OPEN):
        return job.result(job.guess())
    steps, branch = job.steps(), memory.below(root)
    depth = min(max(tree.deepest, len(steps)), tree.depth_limit)
    if branch.player == CHANCE:
        values = memory.means(root, job.game.players)
        return job.result(Finding([], values[0], depth, root.exact, values=values))
    chosen = memory.edge(branch, steps[0][1])
    finding = Finding(steps, 0.0, depth, root.exact)
    if tree.is_duel:
        _judge_duel(job, memory, finding, chosen)
    else:
        finding.values = memory.means(chosen if chosen.visits else root, job.game.players)
    finding.value = finding.values[job.player]
    return dataclasses.replace(job.result(finding), root_moves=_root_moves(job, memory))


def _judge_duel(job: Job, memory: TreeMemory, finding: Finding, chosen: Edge) -> None:
    root = memory.root()
    edge, owner = (chosen, job.player) if chosen.visits else (root, memory.tree.root_owner)
    finding.values = _both_values(job, edge, owner)
    if chosen.outcome != OPEN:
        memory.win_rate = (chosen.outcome - LOST) / 2
    elif chosen.visits:
        memory.win_rate = chosen.worth
    if root.outcome != OPEN:
        finding.outcome = OUTCOMES[chosen.outcome]
        finding.plies = proof_length(job.game, finding, chosen.plies + 1)
        # Reading the payoffs spares player 1's the rounding of a subtraction.
        end = job.replay(finding.steps)[1]
        is_finished = not notation.legal_moves(end)
        finding.values = tuple(
            contract.payoff(end, player) if is_finished else job.stakes.draw for player in (0, 1)
        )


def _both_values(job: Job, edge: Edge, owner: int) -> tuple[float, float]:
    first = -edge.mean if owner else edge.mean
    return first + 0.0, job.stakes.total - first


def _root_moves(job: Job, memory: TreeMemory) -> tuple[RootMove, ...]:
    branch = memory.below(memory.root())
    figures = []
    for edge in (memory.edge(branch, index) for index in range(branch.count)):
        value = _both_values(job, edge, job.player)[job.player] if memory.tree.is_duel else edge.mean
        figures.append((edge.visits, value if edge.visits else None))
    return following.for_every_move(job.session, job.moves, branch.source, figures)
