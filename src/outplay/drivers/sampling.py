"""Drives `mcts`: keeps or plants the tree, runs simulations, and reads the answer."""

from __future__ import annotations

import ctypes
import dataclasses
import math
import random

from outplay import contract, notation
from outplay.algorithms.mcts import simulation
from outplay.algorithms.mcts.tree import EVEN, LOST, OPEN, WON, Edge
from outplay.drivers.findings import Finding, forced_length
from outplay.drivers.job import Job
from outplay.drivers.memory import Desk
from outplay.drivers.shape import Shape
from outplay.drivers.tree_memory import LONGEST_PLAYOUT
from outplay.errors import GameError
from outplay.game import CHANCE, Game
from outplay.move_objects import place_among
from outplay.result import Outcome, Result, RootMove
from outplay.rules.node import MAX_PLIES, SOURCES

DEFAULT_PLAYOUT = 2048
SIMULATIONS_AT_DEPTH_0 = 100
"""Each move of `depth` doubles them."""
FIRST_REPORT = 64
REPORT_SECONDS = 0.25
TRIMMED_PER_SECOND = 1 << 30
"""Bytes. A tree that would take much of the time allowed to trim is dropped."""

_OUTCOMES: dict[int, Outcome] = {LOST: "loss", EVEN: "draw", WON: "win"}


def is_guided(game: Game) -> bool:
    return bool(game.hint_rave) or contract.overrides(game, "hint_prior")


def search(job: Job, shape: Shape, simulations: int | None, seed: int | None) -> Result:
    """`simulations` is a level's allowance, which a kept tree would add to."""
    depth = job.limits.depth
    job.limits = job.limits.tightened(None, simulations)
    if depth is not None:
        job.limits = job.limits.tightened(None, SIMULATIONS_AT_DEPTH_0 << min(depth, 48) if depth else 0)
    limit = _playout_limit(job.game)
    job.memory.tree.reserve()

    def drive(job: Job) -> Result:
        memory, tree = job.memory.tree, job.memory.tree.tree
        job.search.graph, job.search.nodes = ctypes.addressof(tree), 0
        job.session.line_to_root = lambda: memory.trail(job.session.thread)
        tree.playout_limit, tree.depth_limit = limit, MAX_PLIES if depth is None else min(depth, MAX_PLIES)
        if simulations is not None:
            memory.forget()
        try:
            _find_root(job, shape)
            memory.prepare_views(job.threads, random.Random(seed))
            return _grow(job)
        except simulation.Inconstant:
            memory.forget()
            raise GameError(
                f"{type(job.game).__name__}.moves() is not the same each time "
                f"{contract.place(job.session.asked_position())}; `outplay check` can say why"
            ) from None
        except BaseException:
            memory.forget()  # it has batches and claims that will never end
            raise

    return job.run("mcts", simulation.run, drive, shape.chance)


def _playout_limit(game: Game) -> int:
    limit = DEFAULT_PLAYOUT if game.hint_playout_limit is None else game.hint_playout_limit
    if type(limit) is not int or not 0 <= limit <= LONGEST_PLAYOUT:
        raise GameError(
            f"{type(game).__name__}.hint_playout_limit must be None or a whole number "
            f"from 0 to {LONGEST_PLAYOUT:,}, not {limit!r}"
        )
    return limit


def _find_root(job: Job, shape: Shape) -> None:
    memory, tree, game = job.memory.tree, job.memory.tree.tree, job.game
    owner = job.session.identity(keyed=False), shape, is_guided(game), job.stakes, tree.playout_limit
    plies = memory.follow(game, owner, job.session)
    hurried = job.limits.time is not None and 4 * memory.common.used > job.limits.time * TRIMMED_PER_SECOND
    if plies is None or (plies > 0 and hurried):
        memory.lay_out(game.players, shape.is_duel, is_guided(game), job.session.move_size)
        memory.plant(game, owner, len(job.moves))
    elif plies > 0:
        _do(job, simulation.TRIM)
    tree.floor, tree.ceiling = -math.inf, math.inf
    if shape.is_duel and contract.overrides(game, "hint_bounds"):
        low, high = contract.bounds(job.start, 0)
        tree.floor, tree.ceiling = (-high, -low) if job.player else (low, high)


def _do(job: Job, task: int, thread: int = 0) -> None:
    """A task that no limit stops, with any thread's view but on this one."""
    view = job.memory.tree.views[thread]
    view.task, job.search.graph = task, ctypes.addressof(view)
    job.session.run()


def _simulate(job: Job) -> bool:
    """False if a limit stopped it."""
    views = job.memory.tree.views

    def prepare(desk: Desk) -> None:
        views[desk.number].task, desk.search.graph = simulation.GROW, ctypes.addressof(views[desk.number])

    prepare(job.memory)
    is_whole = job.ask_together(racing=False, prepare=prepare)
    job.memory.tree.merge_views()
    return is_whole


def _grow(job: Job) -> Result:
    """Reports come at doubling counts of simulations, and then a few times a second."""
    memory, batch = job.memory.tree, FIRST_REPORT
    while True:
        job.limit_nodes(None if job.progress is None else batch)
        is_over = not _simulate(job) or memory.root().exact or job.is_spent
        if is_over or job.threads > 1:
            for thread in range(job.threads):
                _do(job, simulation.SETTLE, thread)
            is_over = is_over or memory.root().exact
        result = _read(job)
        if job.progress is not None and job.search.nodes > 0:
            job.progress(result)
        if is_over:
            return result
        batch = max(min(result.nodes, int(result.nodes * REPORT_SECONDS / max(result.seconds, 1e-9))), 1)


def _read(job: Job) -> Result:
    memory, tree, root = job.memory.tree, job.memory.tree.tree, job.memory.tree.root()
    memory.win_rate = 0.5
    if root.branch == 0 or (root.visits == 0 and root.outcome == OPEN):
        return job.result(job.guess())
    _do(job, simulation.TRACE)
    steps, branch = job.steps(), memory.below(root)
    depth = min(max(tree.deepest, len(steps)), tree.depth_limit)
    if branch.player == CHANCE:
        values = memory.means(root, job.game.players)
        return job.result(Finding([], values[0], depth, root.exact, values=values))
    chosen = memory.edge(branch, steps[0][1])
    finding = Finding(steps, 0.0, depth, root.exact)
    if tree.is_duel:
        _judge_duel(job, finding, chosen)
    else:
        finding.values = memory.means(chosen if chosen.visits else root, job.game.players)
    finding.value = finding.values[job.player]
    return dataclasses.replace(job.result(finding), root_moves=_root_moves(job))


def _judge_duel(job: Job, finding: Finding, chosen: Edge) -> None:
    memory, root = job.memory.tree, job.memory.tree.root()
    edge, owner = (chosen, job.player) if chosen.visits else (root, memory.tree.root_owner)
    finding.values = _both_values(job, edge, owner)
    if chosen.outcome != OPEN:
        memory.win_rate = (chosen.outcome - LOST) / 2
    elif chosen.visits:
        memory.win_rate = chosen.worth
    if root.outcome != OPEN:
        finding.outcome = _OUTCOMES[chosen.outcome]
        finding.plies = proof_length(job, finding, chosen.plies + 1)
        # Reading the payoffs spares player 1's the rounding of a subtraction.
        end = job.replay(finding.steps)[1]
        is_finished = not notation.legal_moves(end)
        finding.values = tuple(
            contract.payoff(end, player) if is_finished else job.stakes.draw for player in (0, 1)
        )


def proof_length(job: Job, finding: Finding, plies: int) -> int | None:
    """A tree of candidates may lack the move with which the loser lasts longest."""
    if contract.overrides(job.game, "hint_candidates") and not job.game.hint_timed_payoffs:
        return forced_length(finding.steps, finding.outcome)
    return None if finding.outcome == "draw" else plies


def _both_values(job: Job, edge: Edge, owner: int) -> tuple[float, float]:
    first = -edge.mean if owner else edge.mean
    return first + 0.0, job.stakes.total - first


def _root_moves(job: Job) -> tuple[RootMove, ...]:
    memory = job.memory.tree
    branch = memory.below(memory.root())
    listed = job.session.root_moves(SOURCES[branch.source]) if branch.source else job.moves
    seen = []
    for index, move in enumerate(listed):
        edge = memory.edge(branch, index)
        value = _both_values(job, edge, job.player)[job.player] if memory.tree.is_duel else edge.mean
        seen.append(RootMove(move, edge.visits, value if edge.visits else None))
    if not branch.source:
        return tuple(seen)
    places = [place_among(move, listed) for move in job.moves]
    return tuple(
        RootMove(move, 0, None) if n is None else seen[n] for move, n in zip(job.moves, places, strict=True)
    )
