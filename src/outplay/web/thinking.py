"""A search for one request, whose findings go to the page as they come."""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Any

from fastapi import Request
from pydantic import Field

from outplay.algorithms.hosting.futures import SearchFuture
from outplay.core import notation
from outplay.core.copying import Copier
from outplay.engine import Engine
from outplay.formats import as_json
from outplay.game import Game
from outplay.presenting import boards
from outplay.result import Result
from outplay.web import lanes, limits
from outplay.web.menu import Menu
from outplay.web.positions import Course, Place
from outplay.web.problems import Refusal

REPORT_SECONDS = 0.06
LINE_SHOWN = 12

_idle: list[Engine] = []
"""There are never more engines than places in the lane."""


class Question(Place):
    seconds: float = 1
    level: int | None = Field(default=None, ge=1, le=10)


class Thought:
    def __init__(self, menu: Menu, question: Question) -> None:
        if not 0 <= question.seconds <= limits.SEARCH_SECONDS:
            raise Refusal(f"a search can take from 0 to {limits.SEARCH_SECONDS} seconds")
        self._menu, self._question = menu, question
        self._latest: dict[str, Any] = {"stage": "waiting"}
        self._search: SearchFuture | None = None

    async def lines(self, request: Request) -> AsyncIterator[str]:
        """Only the latest finding is kept, so a slow reader costs no memory."""
        running = asyncio.create_task(lanes.searches(request).run_for(request, self._work, self._stop))
        try:
            sent = None
            while not running.done():
                if sent is not self._latest:
                    yield json.dumps(sent := self._latest) + "\n"
                await asyncio.wait([running], timeout=REPORT_SECONDS)
            yield json.dumps(running.result()) + "\n"
        except Refusal as refusal:
            yield json.dumps({"error": str(refusal)}) + "\n"
        finally:
            if not running.cancel() and not running.cancelled():
                running.exception()  # or asyncio would log it as never retrieved

    def _stop(self) -> None:
        if self._search is not None:
            self._search.stop()

    def _work(self) -> dict[str, Any]:
        question = self._question
        course = Course(self._menu, question)
        if course.ending:
            raise Refusal("the game is over")
        self._menu.admit(question.game, course.game)
        self._latest = {"stage": "starting"}
        model = self._menu.model_for(course.game)

        def report(result: Result) -> None:
            self._latest = {"stage": "thinking", **_finding(course.game, result)}

        engine = _engine()
        try:
            self._search = engine.start(
                course.game, time=question.seconds, level=question.level, model=model, on_progress=report
            )
            result = self._search.result()
        finally:
            _idle.append(engine)
        return {"stage": "done", **_finding(course.game, result)}


def _engine() -> Engine:
    try:
        return _idle.pop()
    except IndexError:
        return Engine(limits.TABLE_MB)


def _finding(game: Game, result: Result) -> dict[str, Any]:
    copier = Copier()
    position, line = copier.whole(game), []
    for found in result.line[:LINE_SHOWN]:
        move = notation.own_move(position, found, copier.copies)
        line.append(boards.label_of(position, move))
        position.play(move)
    winner = {"win": result.player, "loss": 1 - result.player}.get(result.outcome or "")
    return {
        "move": game.format_move(result.move) if result.line else None,
        "line": line,
        "values": list(map(as_json.json_number, result.values)),
        "lead": as_json.json_number(result.values[0] - game.draw_payoff),
        "is_duel": game.players == 2 and bool(game.zero_sum),
        "winner": winner,
        "is_draw": result.outcome == "draw",
        **{
            name: getattr(result, name)
            for name in ("exact", "plies", "depth", "nodes", "algorithm", "compiled")
        },
    }
