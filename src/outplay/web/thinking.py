"""Searches for the page: an opinion of a position, and a review's verdict on a move."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING, Any

from pydantic import Field

from outplay.analysis.scales import Scale
from outplay.core import notation
from outplay.core.copying import Copier
from outplay.formats import as_json
from outplay.game import Game
from outplay.presenting import boards
from outplay.result import Result
from outplay.web import limits
from outplay.web.desk import Desk
from outplay.web.positions import Course, Place
from outplay.web.problems import Refusal

if TYPE_CHECKING:
    from outplay.engine import Engine

LINE_SHOWN = 12
JUDGING_SECONDS = 0.15
SCALES_KEPT = 16

_scales: dict[tuple[str, ...], Scale] = {}


class Question(Place):
    seconds: float = 1
    level: int | None = Field(default=None, ge=1, le=10)


class Trial(Place):
    move: str


@functools.cache
def _engine() -> Engine:
    from outplay.engine import Engine

    return Engine(limits.TABLE_MB)


class _Thought:
    def __init__(self, desk: Desk, place: Place) -> None:
        self._desk, self.course = desk, Course(desk, place)
        self.game = game = self.course.game
        if self.course.ending == "finished":  # a draw by rule may have gone unclaimed
            raise Refusal("the game is over")
        desk.variants.add((place.game, self.course.rules, *desk.menu.offer(place.game).variant(game)))
        desk.report({"stage": "starting"})
        self.model, self.estimates_payoffs = desk.menu.model_for(game), desk.menu.estimates_payoffs(game)
        key = (place.game, self.course.rules, repr(place.parameters), place.start * self.course.is_own_start)
        self.scale = _scales[key] = _scales.pop(key) if key in _scales else Scale(self.course.yardstick)
        if len(_scales) > SCALES_KEPT:
            del _scales[next(iter(_scales))]

    def search(self, game: Game, **options: Any) -> Result:
        future = _engine().start(game, model=self.model, tablebase=self._desk.menu.table_for(game), **options)
        self._desk.on_stop = future.stop
        if self._desk.is_stopped:
            future.stop()
        return future.result()

    def finding(self, result: Result) -> dict[str, Any]:
        game, seat = self.game, self.course.seat
        if seat.is_kept_from(game):  # any opinion would tell of the mover's cards
            word = seat.word(game, result.move, self.course.ply) if result.line else None
            return {"move": word, "is_secret": True, "rules": self.course.rules}
        return {
            "move": game.format_move(result.move) if result.line else None,
            "line": _labels(game, result.line),
            "values": list(map(as_json.json_number, result.values)),
            "standing": self._standing(result),
            "is_duel": game.players == 2 and bool(game.zero_sum),
            "winner": {"win": result.player, "loss": 1 - result.player}.get(result.outcome or ""),
            "is_draw": result.outcome == "draw",
            "rules": self.course.rules,
            **{
                name: getattr(result, name)
                for name in ("exact", "plies", "depth", "nodes", "algorithm", "compiled")
            },
        }

    def _standing(self, result: Result) -> float:
        """For the first player, from -1 to 1."""
        if not self.estimates_payoffs and (unit := boards.picture_of(self.game).unit):
            return math.tanh((result.values[0] - self.game.draw_payoff) / unit)
        is_payoff = self.estimates_payoffs or result.exact or result.algorithm in ("mcts", "ismcts")
        return self.scale.standing(result.values[0], is_payoff)


def _labels(game: Game, moves: tuple[Any, ...]) -> list[str]:
    copier = Copier()
    position, line = copier.whole(game), []
    for found in moves[:LINE_SHOWN]:
        move = notation.own_move(position, found, copier.copies)
        line.append(boards.label_of(position, move))
        position.play(move)
    return line


def think(desk: Desk, question: Question) -> dict[str, Any]:
    thought = _Thought(desk, question)

    def report(result: Result) -> None:
        if not thought.course.seat.is_kept_from(thought.game):
            desk.report({"stage": "thinking", **thought.finding(result)})

    result = thought.search(thought.game, time=question.seconds, level=question.level, on_progress=report)
    return {"stage": "done", **thought.finding(result)}


def judge(desk: Desk, trial: Trial) -> dict[str, Any]:
    """As `review` would."""
    from outplay.analysis.review import Reviewer

    thought = _Thought(desk, trial)
    game = thought.game

    def search(position: Game, depth: int | None) -> Result:
        return thought.search(position, time=JUDGING_SECONDS)

    reviewer = Reviewer(game, thought.scale, search, None, thought.estimates_payoffs)
    reviewer.seen, result = thought.course.earlier, search(game, None)
    note = reviewer.note(len(trial.moves) + 1, game, notation.read_move(game, trial.move), result)
    verdict = {
        "judgement": note.judgement,
        "reason": note.reason,
        "best": _labels(game, note.best.line[:1])[0],
    }
    return {"finding": thought.finding(result), "verdict": verdict}
