"""The routes behind the Play page."""

from __future__ import annotations

import json
from collections.abc import Callable

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from outplay.web import files, lanes
from outplay.web.positions import Course, Place
from outplay.web.thinking import Question, Thought

router = APIRouter(prefix="/api")


async def _answer(request: Request, work: Callable[[], object]) -> Response:
    text = await lanes.rules(request).run_for(request, lambda: json.dumps(work(), allow_nan=False))
    return Response(text, media_type="application/json")


@router.get("/games")
async def games(request: Request) -> Response:
    return Response(json.dumps(request.app.state.menu.listing), media_type="application/json")


@router.post("/position")
async def position(place: Place, request: Request) -> Response:
    return await _answer(request, lambda: Course(request.app.state.menu, place).view())


@router.post("/think")
async def think(question: Question, request: Request) -> Response:
    thought = Thought(request.app.state.menu, question)
    return StreamingResponse(thought.lines(request), media_type="application/x-ndjson")


@router.post("/load")
async def load(upload: files.Upload, request: Request) -> Response:
    state = request.app.state
    return await _answer(request, lambda: files.load(state.menu, upload, state.encoding))


@router.post("/save")
async def save(download: files.Download, request: Request) -> Response:
    return await _answer(request, lambda: files.save(request.app.state.menu, download))
