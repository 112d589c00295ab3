"""All that is known of one explained search, gathered while the engine's memory still holds it."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from typing import Any

from outplay.core.copying import duplicate
from outplay.core.notation import counted
from outplay.explaining import naming, reading, sampled
from outplay.explaining.job import Pass, RecordedJob
from outplay.explaining.scores import estimate_score
from outplay.explaining.visits import EXACT, Visit, summarised, walk
from outplay.explaining.words import Words, clean
from outplay.formats import as_json
from outplay.formats.players import player_name
from outplay.game import Game
from outplay.games.tree import Tree
from outplay.result import Result
from outplay.rules import contract
from outplay.rules.shape import shape_of

MOST_ROOT_MOVES = 1000


@dataclass
class RootLine:
    visit: Visit
    """The move's last visit."""
    line: list[str]
    nodes: int
    """Over all of its visits."""


@dataclass
class Account:
    title: str
    result: Result
    record: dict[str, Any]
    """The result as the command line's JSON has it."""
    words: Words
    root: Visit
    moves: list[RootLine]
    moves_left_out: int
    passes: list[Pass]
    shown_pass: Pass | None
    budget: int
    is_written: bool

    def within(self, budget: int) -> Account:
        budget = min(budget, self.budget)
        return dataclasses.replace(
            self, root=summarised(self.root, budget, self.words.is_sampled), budget=budget
        )

    @property
    def is_summarised(self) -> bool:
        return not all(visit.is_whole for visit, _, _ in walk(self.root))

    @property
    def headline(self) -> str:
        result, words = self.result, self.words
        method = (
            f"{result.algorithm} ({', '.join(names)})"
            if (names := words.conventions.names())
            else result.algorithm
        )
        if words.is_blank:
            whose = f" to {words.name(words.viewpoint)}" * words.has_sides
            return f"{method}: what is the root worth{whose}, and which positions are visited?"
        move = f"move {clean(self.record['move'])}, " if result.line else ""
        value = Visit(score=estimate_score(result.values[words.viewpoint]), values=result.values)
        whose = f" for {words.name(words.viewpoint)}" * words.has_sides
        effort = counted(result.nodes, "simulation" if words.is_sampled else "node")
        return f"{method}: {move}value {words.value(value)}{whose}, depth {result.depth}, {effort}"

    def notes(self) -> list[str]:
        notes, shown = [], self.shown_pass
        if shown is not None and len(self.passes) > 1:
            place = next(number for number, each in enumerate(self.passes, 1) if each is shown)
            stopped = "" if shown.finished else ", until a limit stopped it"
            notes.append(
                f"The search made {len(self.passes):,} passes. This is pass {place:,}: depth {shown.depth}, "
                f"{counted(shown.nodes, 'node')}{stopped}."
            )
        purposes = {each.purpose for each in self.passes}
        if shown is not None and shown.purpose == "short_win":
            notes.append("This pass asked only whether there is a quick win.")
        if "level" in purposes:
            notes.append("The level then blurred the moves' values, and may have chosen another.")
        if "solver" in purposes:
            notes.append(
                "The solver then took over, and may have changed the move and the value. "
                "Its nodes are counted, but not recorded."
            )
        if self.root.ending == "stopped" and shown is None:
            notes.append("No search was finished, so the move is the game's own first guess.")
        if self.is_summarised:
            kept = "the most visited nodes" if self.words.is_sampled else "the upper plies"
            notes.append(
                f"Summarised within a budget of {counted(self.budget, 'node')}: the best line and {kept}."
            )
        return notes


def gather(job: RecordedJob, result: Result, budget: int) -> Account:
    game, is_sampled = job.game, result.algorithm == "mcts" and not job.is_finished
    tree = game if isinstance(game, Tree) else None
    viewpoint = 0 if tree is not None and tree.shape.lone_numbers else job.player
    start = (
        naming.Place(duplicate(game)) if job.is_finished else naming.Place(job.session.copy(), job.session)
    )
    recording = None if is_sampled else job.recording_of(result)
    if is_sampled:
        reader = sampled.Reader(job, viewpoint)
        whole = reader.read(budget)
        reader.follow(whole, [index for _, index in job.last_line])
        whole.player = game.player
    elif recording is not None:
        quiesces = result.algorithm == "pvs" and contract.overrides(game, "hint_noisy_moves")
        whole = reading.Reader(recording, job.player, viewpoint, quiesces, job.conventions).read()
        for visit, _, _ in (
            walk(whole) if job.conventions.plain and result.algorithm == "expectiminimax" else ()
        ):
            visit.alpha = visit.beta = None  # it never narrows them
    else:
        whole = _unsearched(job, result, viewpoint)
    for visit in (whole, *whole.best_line()):
        visit.is_principal = True

    has_sides = result.algorithm == "paranoid" or (game.players <= 2 and shape_of(game).has_one_value)
    uses_estimates = any(visit.ending == "estimate" for visit, _, _ in walk(whole))
    words = Words(
        viewpoint, player_names(game), has_sides, tree is None or uses_estimates, is_sampled, job.conventions
    )
    root = summarised(whole, budget, is_sampled)
    shows_unseen = tree is not None and len(tree.shape.parents) <= budget
    naming.Namer(viewpoint, is_sampled, shows_unseen, not has_sides, job.conventions.right_to_left).complete(
        root, start
    )
    if not (is_sampled or job.conventions.fail_hard):
        naming.tighten_bounds(root)
    moves = _root_lines(whole, root, start, is_sampled)
    return Account(
        title=clean(type(game).__name__),
        result=result,
        record=as_json.result_json(game, result),
        words=words,
        root=summarised(root, budget, is_sampled),
        moves=moves,
        moves_left_out=len(job.moves) - len(moves),
        passes=[] if is_sampled else job.passes,
        shown_pass=recording.source if recording else None,
        budget=budget,
        is_written=shows_unseen,
    )


def player_names(game: Game) -> tuple[str, ...]:
    if isinstance(game, Tree):
        return ("MAX", "MIN") if game.shape.lone_numbers else tuple(map(clean, game.shape.player_names))
    return tuple(clean(player_name(game, player)) for player in range(game.players))


def _unsearched(job: RecordedJob, result: Result, viewpoint: int) -> Visit:
    root = Visit(order=1, size=1, score=estimate_score(result.values[viewpoint]), values=result.values)
    root.bound, root.ending = EXACT, "finished" if job.is_finished else "stopped"
    root.player = None if job.is_finished else job.game.player
    return root


def _root_lines(whole: Visit, shown: Visit, start: naming.Place, is_sampled: bool) -> list[RootLine]:
    """In the order searched. The moves that were not come last."""
    bounds: dict[int | None, str | None] = {
        visit.order: visit.bound for visit in shown.children if visit.order
    }
    lines: dict[Any, RootLine] = {}
    for visit in whole.children:
        if visit.skipped or visit.index < 0:
            continue
        name = start.name(visit.index, visit.source)
        if name in lines or len(lines) < MOST_ROOT_MOVES or visit.is_best:
            nodes = visit.size + (lines[name].nodes if name in lines else 0)
            last = dataclasses.replace(
                visit, move=name, bound=bounds.get(visit.order, visit.bound), children=[]
            )
            last.probability = start.probability(visit.index)
            lines[name] = RootLine(last, start.spelt([visit, *visit.best_line()]), nodes)
    for index in range(len(start.moves()) if whole.is_whole else 0):
        if len(lines) < MOST_ROOT_MOVES and (name := start.name(index)) not in lines:
            reason = "untried" if is_sampled else whole.ending or "impossible"
            lines[name] = RootLine(Visit(index, move=name, skipped=reason), [name], 0)
    return list(lines.values())
