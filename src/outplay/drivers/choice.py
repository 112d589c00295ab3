"""Picks the algorithm for a game, and refuses one that would be unsound for it."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
from collections.abc import Callable, Iterator

from outplay import contract
from outplay.algorithms import expectiminimax, maxn, pvs, retrograde, solver, textbook
from outplay.algorithms import perft as counting
from outplay.algorithms.graph import GraphFull
from outplay.algorithms.state import MAX_PLAYERS, FoundCycle, NotFinite
from outplay.drivers import (
    backwards,
    deepening,
    endgame,
    expectation,
    fixed_depth,
    levels,
    sampling,
    selective,
    short_wins,
    solving,
    stakes,
)
from outplay.drivers.findings import Finding
from outplay.drivers.job import Job
from outplay.drivers.limits import DEFAULT_SECONDS, Limits
from outplay.drivers.shape import Shape, shape_of
from outplay.errors import ArgumentError, GameError, LimitError, suggestion
from outplay.result import Result
from outplay.rules import catalogue
from outplay.rules.node import MAX_MOVES, MAX_PLIES, FoundChance, TooDeep, TooManyMoves

_KERNELS: dict[str, tuple[catalogue.Entry, fixed_depth.Reader]] = {
    "minimax": (textbook.run_minimax, Job.scored),
    "negamax": (textbook.run_negamax, Job.scored),
    "alphabeta": (textbook.run_alphabeta, Job.scored),
    "pvs": (pvs.run, Job.scored),
    "expectiminimax": (expectiminimax.run, expectation.read_value),
    "maxn": (maxn.run, expectation.read_vector),
    "paranoid": (expectiminimax.run, expectation.read_value),
}
_TEXTBOOK = ("minimax", "negamax", "alphabeta")
# Without chance and with two opposed players these are textbook searches, which rank wins above estimates.
_IN_A_DUEL = {"expectiminimax": "alphabeta", "paranoid": "alphabeta", "maxn": "minimax"}
ALGORITHMS = ("auto", *_KERNELS, "mcts", "puct")
SHAPE_SHARE = 0.1
"""Of the time, for the playouts that look for chance."""
PROOF_SHARE = 1 / 3
"""Of the time, before `auto` turns to `mcts` for a game without `evaluate`."""
LONGEST_PROOF_SECONDS = 60
FEWEST_VISITS_A_MOVE = 10
SHORT_PROOF_NODES = 300_000
SHORT_WIN_SHARE = 60


def check_algorithm(algorithm: str) -> None:
    if algorithm not in ALGORITHMS:
        raise ArgumentError(f"unknown algorithm {algorithm!r}. {suggestion(str(algorithm), ALGORITHMS)}")


def _fitting(shape: Shape) -> str:
    return "pvs" if shape.is_duel else "expectiminimax" if shape.has_one_value and shape.chance else "maxn"


def _require_sound(job: Job, algorithm: str, shape: Shape) -> None:
    general = algorithm in ("auto", "maxn", "paranoid", "mcts") or (
        algorithm == "expectiminimax" and shape.has_one_value
    )
    if not general and not shape.is_duel:
        name = type(job.game).__name__
        raise ArgumentError(f"{algorithm} is unsound for {name}, which {shape}; use {_fitting(shape)}")


def _by_shape(job: Job, work: Callable[[Shape], Result]) -> Result:
    """Do the work for the game's shape, and again if chance turns up that a first look missed."""
    if job.game.players > MAX_PLAYERS:
        raise LimitError(f"a game can have up to {MAX_PLAYERS} players, not {job.game.players}")
    shape = shape_of(job.game, job.deadline(SHAPE_SHARE))
    with explained(job):
        try:
            result = work(shape)
        except FoundChance:
            result = None
        result = result or work(dataclasses.replace(shape, chance=True))
    is_short_proof = (result.exact or result.outcome) and result.nodes <= 2 * stakes.NEAREST
    if is_short_proof and not job.is_finished and job.search.is_opposed and job.rules != job.memory.surveyed:
        job.stakes.check_nearby(job.game, job.search.has_met_sum, lambda: job.is_spent)
        job.memory.surveyed = job.rules
    return result


@contextlib.contextmanager
def explained(job: Job) -> Iterator[None]:
    """Turn the kernels' signals into errors for the caller."""
    name = type(job.game).__name__
    try:
        yield
    except TooDeep:
        raise LimitError(f"a line of {name} is longer than the limit of {MAX_PLIES:,} plies") from None
    except TooManyMoves:
        raise LimitError(
            f"{name} has more than {MAX_MOVES:,} moves along one line; does moves() end?"
        ) from None
    except NotFinite:
        raise GameError(
            f"{name} has an infinite payoff or estimate {contract.place(job.session.asked_position())}; "
            "with chance, or without exactly two opposed players, values must be finite"
        ) from None


def search(job: Job, algorithm: str, level: int | None, seed: int | None) -> Result:
    if job.limits == Limits() and (algorithm not in _TEXTBOOK or level is not None):
        job.limits = Limits(time=DEFAULT_SECONDS)
    asked = job.limits

    def work(shape: Shape) -> Result:
        _require_sound(job, algorithm, shape)
        job.limits, open_ended = asked, algorithm == "auto" and asked.depth is None
        name = _fitting(shape) if algorithm == "auto" else algorithm
        if open_ended and sampling.is_guided(job.game):
            name = "mcts"
        if job.is_finished:
            return job.final_result(name, shape.is_duel)
        if name == "mcts":
            return sampling.search(job, shape, levels.LEVELS[level or 10].simulations, seed)
        if open_ended and level in (None, 10) and _is_blind(job, shape):
            return _prove_or_sample(job, shape, seed)
        job.memory.tree.release()
        return _look_ahead(job, algorithm, shape, level, seed)

    return _by_shape(job, work)


def _is_blind(job: Job, shape: Shape) -> bool:
    """Whether a search that stops short of the end learns nothing. Playouts seldom solve a puzzle."""
    return not contract.overrides(job.game, "evaluate") and (shape.players > 1 or shape.chance)


def _prove_or_sample(job: Job, shape: Shape, seed: int | None) -> Result:
    """Look for a proof first. The table and the tree share the memory, so that both last to the next move."""
    job.memory.tree.reserve()
    whole = job.limits
    if whole.time is not None:
        job.limits = dataclasses.replace(whole, time=min(whole.time * PROOF_SHARE, LONGEST_PROOF_SECONDS))
    result = _look_ahead(job, "auto", shape, None, seed)
    was_cut_short, job.limits = job.is_spent, whole
    if result.exact or not was_cut_short or job.memory.stop_flag.value:
        return result
    if result.outcome is None:
        return _sample_after(job, shape, seed, result) if whole.time != 0 and whole.nodes != 0 else result
    if whole.time is None:
        return result
    longer = _look_ahead(job, "auto", shape, None, seed)  # the outcome is proven, but the margin may grow
    if longer.outcome is not None and longer.depth >= result.depth:
        return longer
    return dataclasses.replace(result, nodes=longer.nodes, seconds=longer.seconds)


def _sample_after(job: Job, shape: Shape, seed: int | None, unproven: Result) -> Result:
    """A handful of playouts would walk into a loss that the search for a proof has seen."""
    sampled = sampling.search(job, shape, None, seed)
    visits = job.memory.tree.root().visits
    is_enough = visits >= min(FEWEST_VISITS_A_MOVE * len(job.moves), unproven.nodes)
    if is_enough or sampled.exact or sampled.outcome or unproven.depth < (2 if visits else 1):
        return sampled
    return dataclasses.replace(unproven, seconds=sampled.seconds)


def _look_ahead(job: Job, algorithm: str, shape: Shape, level: int | None, seed: int | None) -> Result:
    job.exact_depth = job.limits.only_depth or level not in (None, 10)
    if level is not None:
        job.limits = job.limits.tightened(levels.LEVELS[level].depth, levels.LEVELS[level].nodes)
    name = _fitting(shape) if algorithm == "auto" else algorithm
    kind = _IN_A_DUEL.get(name, name) if shape.is_duel else name
    entry, read = _KERNELS[kind]
    if kind == "paranoid" and not shape.has_one_value:
        read = functools.partial(_without_proof, read)
    if algorithm == "auto" and shape.players == 1 and not shape.chance:
        read = expectation.keeping_shortest(read)

    # Rivals have no value for each position, so their proofs too depend on the line.
    is_plain = not shape.chance and (job.limits.only_depth or not shape.has_one_value)
    is_plain = is_plain and not (kind == "pvs" and selective.is_wanted(job.game))

    def drive(job: Job) -> Result:
        if kind not in _TEXTBOOK:
            job.use_table()
            if is_plain:
                job.mind_line()
        if kind == "pvs":
            best = selective.deepen(job)
        elif shape.chance:
            best = expectation.deepen(job, read)
        else:
            best = (fixed_depth.once if name in _TEXTBOOK else fixed_depth.deepen)(job, read)
        if level is not None and kind not in _TEXTBOOK:
            best = levels.choose(job, best, read, levels.LEVELS[level].blur, seed)
        return job.result(best)

    run = functools.partial(job.run, name, entry, drive, shape.chance)
    return endgame.search(job, run) if kind == "pvs" and level in (None, 10) else run()


def _without_proof(read: fixed_depth.Reader, job: Job, depth: int) -> Finding:
    """A paranoid value is what the player can be sure of, which is not the game's value."""
    return dataclasses.replace(read(job, depth), exact=False)


def solve(job: Job) -> Result:
    job.memory.tree.release()

    def work(shape: Shape) -> Result:
        if job.is_finished:
            return job.final_result("solver" if shape.is_duel else _fitting(shape), shape.is_duel)
        return _solve_duel(job) if shape.is_duel else _solve_in_general(job, shape)

    return _by_shape(job, work)


def _solve_duel(job: Job) -> Result:
    """Depth first if the game allows it; else over the graph of positions; else by deepening."""

    def deepen(nodes: int | None, job: Job) -> Result:
        job.use_table()
        job.limit_nodes(nodes)
        return job.result(deepening.deepen(job))

    if job.game.hint_playout_limit is not None:  # its lines go on and on, and depth first would get lost
        return job.run("pvs", pvs.run, functools.partial(deepen, None))
    try:
        return job.run("solver", solver.run, solving.solve)
    except (FoundCycle, TooDeep) as obstacle:
        has_cycle = isinstance(obstacle, FoundCycle)
    # A short proof may lie beside endless lines. If there is only one long line, this soon meets the limit.
    nodes = SHORT_PROOF_NODES if job.session.compiled else SHORT_PROOF_NODES // 20
    so_far = None
    with contextlib.suppress(*[TooDeep] * has_cycle):
        so_far = job.run("pvs", pvs.run, functools.partial(deepen, nodes))
        if so_far.exact or job.is_spent:
            return so_far
        if win := job.run(
            "pvs", pvs.run, functools.partial(short_wins.look_for, nodes=SHORT_WIN_SHARE * nodes)
        ):
            return win
    if job.game.hint_repetition:
        with contextlib.suppress(GraphFull):
            result = (
                job.run("retrograde", retrograde.run, backwards.solve_by_keys) if job.hides_past else None
            )
            result = result or job.run("retrograde", retrograde.run, backwards.solve)
            if result.exact or so_far is None:
                return result
            return dataclasses.replace(so_far, nodes=result.nodes, seconds=result.seconds)
    return job.run("pvs", pvs.run, functools.partial(deepen, None))


def _solve_in_general(job: Job, shape: Shape) -> Result:
    name = _fitting(shape)
    entry, read = _KERNELS[name]
    # Rival players without chance have no value per position, so repetition is judged line by line.
    by_graph = shape.chance or shape.has_one_value
    try:
        driver = functools.partial(expectation.solve, read=read, refuses_cycles=by_graph)
        return job.run(name, entry, driver, shape.chance)
    except (FoundCycle, TooDeep):
        if not by_graph or not job.game.hint_repetition:
            raise
    try:
        return job.run("retrograde", retrograde.run, backwards.solve, shape.chance)
    except GraphFull:
        raise LimitError(
            f"{type(job.game).__name__} has cycles or very long lines, and more positions than fit "
            f"in the limit of {backwards.MEMORY_LIMIT >> 20:,} MB; search it with a time limit instead"
        ) from None


def perft(job: Job, depth: int) -> int:
    def count(job: Job) -> int:
        job.search.depth = min(depth, fixed_depth.WHOLE_TREE + 1)
        job.ask()
        return job.score

    if depth == 0 or job.is_finished:
        return int(depth == 0)
    with explained(job):
        return job.run("perft", counting.run, count, chance=True)
