"""`explain`: a search, recorded by the kernels that do the work."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from outplay.algorithms import choice
from outplay.core.interrupts import interruptible
from outplay.core.limits import whole_number
from outplay.core.stacks import roomy
from outplay.engine import Engine, search_with, spare_engine
from outplay.errors import ArgumentError
from outplay.explaining import account, questions, written
from outplay.explaining.job import RecordedJob
from outplay.explaining.trace import DEFAULT_BUDGET, Trace
from outplay.game import Game
from outplay.games.tree import Tree
from outplay.result import Result

LARGEST_BUDGET = 100_000


@interruptible
@roomy
def explain(
    game: Game,
    *,
    time: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    level: int | None = None,
    algorithm: str | None = None,
    threads: int = 1,
    seed: int | None = None,
    model: Any = None,
    on_progress: Callable[[Result], object] | None = None,
    budget: int | None = None,
    conventions: str | Collection[str] | None = None,
    blank: bool = False,
) -> Trace:
    """Do what `search` does, and keep the tree. A written tree gets `alphabeta` unless told otherwise.

    A tree of more than `budget` nodes is summarised. By default each form has a budget to suit it.
    With `blank`, the trace shows the question, and only its `result` has the answer.
    """
    limits: dict[str, Any] = {"time": time, "depth": depth, "nodes": nodes, "level": level}
    others = {"threads": threads, "seed": seed, "model": model, "on_progress": on_progress}
    with spare_engine() as engine:
        return explain_with(
            engine, game, algorithm, budget, blank, **limits, **others, conventions=conventions
        )


def explain_with(
    engine: Engine, game: Game, algorithm: str | None, budget: int | None, blank: bool = False, **options: Any
) -> Trace:
    """`options` are those of `Engine.search`."""
    kept = DEFAULT_BUDGET if budget is None else whole_number("budget", budget, 1, LARGEST_BUDGET)
    if algorithm is None:
        algorithm = written.usual_algorithm(game) if options.get("level") is None else "auto"
    choice.check_algorithm(algorithm)
    if blank and algorithm == "auto":  # an exercise is worked by hand
        options["conventions"] = options.get("conventions") or "plain"
    if (model := options.get("model")) is not None and (
        callable(model) or _is_guided(model, game, algorithm, options)
    ):
        raise ArgumentError(
            "explain cannot show puct's tree; with a trained model, give a depth or an algorithm such as pvs"
        )
    if all(options.get(limit) is None for limit in ("time", "depth", "nodes", "level")):
        options["depth"] = written.whole_depth(game, algorithm)
    if blank and options.get("depth") is None and not isinstance(game, Tree):
        raise ArgumentError("a blank tree needs a depth")
    jobs: list[RecordedJob] = []

    def new_job(*question: Any) -> RecordedJob:
        jobs.append(RecordedJob(kept, *question))
        return jobs[0]

    result = search_with(engine, game, new_job, algorithm=algorithm, **options)
    gathered = account.gather(jobs[0], result, kept)
    if blank:
        return Trace(questions.blanked(gathered, game, options.get("depth")), is_budget_chosen=True)
    return Trace(gathered, is_budget_chosen=budget is not None)


def _is_guided(model: Any, game: Game, algorithm: str, options: dict[str, Any]) -> bool:
    from outplay.algorithms import with_model

    return with_model.use_of(with_model.opened(model), game, algorithm, options.get("depth")) == "puct"
