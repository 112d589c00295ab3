"""Runs a command on one position or on a file of them."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import typer

from outplay import contract, loading, notation, records
from outplay.cli import live, terminal, wording
from outplay.errors import ArgumentError, LimitError, NotationError, OutplayError
from outplay.game import Game
from outplay.result import Result

BAD_INPUT, INTERRUPTED = 2, 130
LONGEST_LABEL = 44


@dataclass
class Request:
    game: str
    position: str | None
    position_option: str | None
    moves: str | None
    file: str | None = None
    json: bool = False

    def __post_init__(self) -> None:
        if sum(given is not None for given in (self.position, self.position_option, self.file)) > 1:
            raise ArgumentError("give one of POSITION, --position and --file")

    def continued(self, game: Game) -> Game:
        try:
            notation.play_words(game, notation.split_moves(self.moves or ""))
        except NotationError as error:
            error.args = (f"--moves: {error}",)
            raise
        return game

    def load(self) -> Game:
        text = self.position if self.position is not None else self.position_option
        try:
            return self.continued(loading.load(self.game, text))
        except NotationError as error:
            with contextlib.suppress(OSError, ValueError):
                if text and Path(text).is_file():
                    error.args = (f"{error}. To read the file of that name, use --file",)
            raise


@dataclass
class Answer:
    record: dict[str, Any]
    """For --json."""
    show: Callable[[], None]
    """For people, when there is one position."""
    summary: str
    """For people, when there are many."""
    value: float | None = None


def of_result(game: Game, result: Result) -> Answer:
    def show() -> None:
        for name, text in wording.result_rows(game, result):
            terminal.say(f"{name:7}{text}", "bold" if name == "move" else "")

    record = wording.result_json(game, result)
    summary = f"move {record['move'] or '-'}  value {wording.value_text(game, result)}"
    return Answer(record, show, summary, result.value if result.exact else None)


def answer(
    request: Request, work: Callable[[Game, live.Display], Answer], stopped: Callable[[], bool] = bool
) -> None:
    if request.file is None:
        only = work(request.load(), live.Display())
        terminal.emit(only.record) if request.json else only.show()
        return
    report(request, _answers(request, loading.load(request.game), work), stopped)


def report(
    request: Request,
    answers: Iterator[tuple[records.Record, Answer | OutplayError]],
    stopped: Callable[[], bool] = bool,
) -> None:
    """Print the answers to a file's records."""
    done, bad, agreed, compared = 0, 0, 0, 0
    for record, found in answers:
        done += 1
        if isinstance(found, OutplayError):
            bad += 1
            message = f"{request.file}, line {record.line}: {found}"
            terminal.note(f"error: {message}")
            if request.json:
                terminal.emit({"error": message, "file": request.file, "line_number": record.line})
            continue
        differs = ""
        if record.expected is not None and found.value is not None and not request.moves:
            same = math.isclose(found.value, record.expected, rel_tol=1e-6, abs_tol=1e-6)
            agreed, compared = agreed + same, compared + 1
            differs = "" if same else f"  but the file says {wording.number(record.expected)}"
        label = " ".join(record.text[: 4 * LONGEST_LABEL].split())
        label = label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 3] + "..."
        terminal.emit(found.record) if request.json else terminal.say(f"{label}  {found.summary}{differs}")
        if stopped():
            raise typer.Exit(INTERRUPTED)
    if not done:
        raise NotationError(f"{request.file} holds no positions")
    if compared and not request.json:
        terminal.note(f"{agreed} of {compared} exact values match the file's.")
    if bad:
        raise typer.Exit(BAD_INPUT)


def _answers(
    request: Request, start: Game, work: Callable[[Game, live.Display], Answer]
) -> Iterator[tuple[records.Record, Answer | OutplayError]]:
    assert request.file is not None
    display = live.Display(records.count(request.file, start) if live.is_watched() else None)
    for record in records.read(request.file, start):
        if isinstance(record.game, OutplayError):
            yield record, record.game
        else:
            yield record, attempt(request, record.game, lambda game: work(game, display))


def attempt(request: Request, game: Game, work: Callable[[Game], Answer]) -> Answer | OutplayError:
    """The answer, or the error if it concerns only this position."""
    try:
        contract.check_game(game)
        return work(request.continued(game))
    except (NotationError, LimitError) as error:
        return error
