"""The routes behind the two pages. All that runs a game's code goes to a worker."""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from outplay.web import files, lab, limits, positions, thinking
from outplay.web.desk import Job, Work
from outplay.web.lanes import Lane, Report
from outplay.web.problems import Refusal

REPORT_SECONDS = 0.06
RULES_PATIENCE = 1
SEARCH_PATIENCE = 5
"""In seconds, beyond those asked for."""

router = APIRouter(prefix="/api")


async def _leaving(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def _run(
    request: Request, work: Work, question: Any, seconds: float | None = None, report: Report = lambda _: None
) -> Any:
    """A search says how long it means to take. The work is given up if the client goes away."""
    state = request.app.state
    lane: Lane = state.rules if seconds is None else state.searches
    deal = question.deal_name() if isinstance(question, positions.Setting) else None
    patience = RULES_PATIENCE if seconds is None else seconds + SEARCH_PATIENCE
    running = asyncio.create_task(lane.run(Job(work, question, state.deals.get(deal)), patience, report))
    leaving = asyncio.create_task(_leaving(request))
    try:
        await asyncio.wait([running, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not running.done():
            raise Refusal("the client went away")
    finally:
        running.cancel()
        leaving.cancel()
    outcome = running.result()
    if outcome.deal is not None:
        state.deals[deal] = state.deals.pop(deal, outcome.deal)
        if len(state.deals) > limits.DEALS:
            del state.deals[next(iter(state.deals))]
    if outcome.refusal is not None:
        raise Refusal(*outcome.refusal)
    return outcome.answer


def _as_json(answer: Any) -> Response:
    return Response(json.dumps(answer, allow_nan=False), media_type="application/json")


@router.get("/games")
async def games(request: Request) -> Response:
    return _as_json(request.app.state.menu.listing)


@router.post("/position")
async def position(place: positions.Place, request: Request) -> Response:
    return _as_json(await _run(request, positions.view, place))


@router.post("/load")
async def load(upload: files.Upload, request: Request) -> Response:
    return _as_json(await _run(request, files.load, upload))


@router.post("/save")
async def save(download: files.Download, request: Request) -> Response:
    return _as_json(await _run(request, files.save, download))


@router.post("/judge")
async def judge(question: thinking.Trial, request: Request) -> Response:
    return _as_json(await _run(request, thinking.judge, question, 3 * thinking.JUDGING_SECONDS))


@router.post("/think")
async def think(question: thinking.Question, request: Request) -> Response:
    if not 0 <= question.seconds <= limits.SEARCH_SECONDS:
        raise Refusal(f"a search can take from 0 to {limits.SEARCH_SECONDS} seconds")
    return StreamingResponse(_findings(question, request), media_type="application/x-ndjson")


async def _findings(question: thinking.Question, request: Request) -> AsyncIterator[str]:
    """Only the latest is kept, so a slow reader costs no memory."""
    latest, sent = [{"stage": "waiting"}], None

    def report(finding: dict[str, Any]) -> None:
        latest[0] = finding

    running = asyncio.create_task(_run(request, thinking.think, question, question.seconds, report))
    try:
        while not running.done():
            if sent is not latest[0]:
                yield json.dumps(sent := latest[0]) + "\n"
            await asyncio.wait([running], timeout=REPORT_SECONDS)
        yield json.dumps(running.result()) + "\n"
    except Refusal as refusal:
        yield json.dumps({"error": str(refusal)}) + "\n"
    finally:
        if not running.cancel() and not running.cancelled():
            running.exception()  # or asyncio would log it as never retrieved


@router.post("/lab/trace")
async def trace(question: lab.Question, request: Request) -> Response:
    return _as_json(await _run(request, lab.trace, question, 0))


@router.post("/lab/random")
async def random_tree(size: lab.Size, request: Request) -> Response:
    return _as_json(await _run(request, lab.generate, size, 0))


@router.post("/lab/save")
async def save_trace(question: lab.Download, request: Request) -> Response:
    return _as_json(await _run(request, lab.save, question, 0))
