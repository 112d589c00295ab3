"""Runs a command on one position or on a file of them."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

import outplay
from outplay import loading
from outplay.cli import live, marking, terminal
from outplay.core import notation
from outplay.errors import ArgumentError, LimitError, ModelError, NotationError, OutplayError
from outplay.formats import Record, as_json, decoding, records
from outplay.game import Game
from outplay.presenting import wording
from outplay.result import Result
from outplay.rules import contract

if TYPE_CHECKING:
    from outplay.models.model import Model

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
    encoding: str | None = None
    seed: int | None = None

    def __post_init__(self) -> None:
        if sum(given is not None for given in (self.position, self.position_option, self.file)) > 1:
            raise ArgumentError("give one of POSITION, --position and --file")
        decoding.checked(self.encoding)

    def continued(self, game: Game) -> Game:
        try:
            notation.play_words(game, notation.split_moves(self.moves or ""))
        except NotationError as error:
            error.args = (f"--moves: {error}",)
            raise
        return game

    def start(self) -> Game:
        return loading.load(self.game, seed=self.seed)

    def load(self) -> Game:
        text = self.position if self.position is not None else self.position_option
        try:
            return self.continued(loading.load(self.game, text, seed=self.seed))
        except NotationError as error:
            with contextlib.suppress(OSError, ValueError):
                if text and Path(text).is_file():
                    error.args = (f"{error}. To read the file of that name, use --file",)
            raise

    def model(self, path: str | None) -> Model | None:
        """Read once. One for another game is refused now, and not at each of a file's positions."""
        if path is None:
            return None
        model = loading.open_model(path)
        if self.file is not None:
            model.check(self.start())
        return model

    def tablebase(self, path: str | None) -> Any:
        """Opened once."""
        return None if path is None else outplay.Tablebase(path, self.start() if self.file else self.load())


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

    record = as_json.result_json(game, result)
    summary = f"move {record['move'] or '-'}  value {wording.value_text(game, result)}"
    return Answer(record, show, summary, result.value if result.exact else None)


def answer(
    request: Request, work: Callable[[Game, live.Display], Answer], stopped: Callable[[], bool] = bool
) -> None:
    if request.file is None:
        only = work(request.load(), live.Display())
        terminal.emit(only.record) if request.json else only.show()
        return
    report(request, _answers(request, request.start(), work), stopped)


def report(
    request: Request,
    answers: Iterator[tuple[Record, Answer | OutplayError]],
    stopped: Callable[[], bool] = bool,
) -> None:
    """Print the answers to a file's records."""
    assert request.file is not None
    done, bad, marks = 0, 0, Counter[bool | None]()
    for record, found in answers:
        done += 1
        if isinstance(found, OutplayError):
            bad += 1
            report_error(request.file, record, found, request.json)
            continue
        mark = None if request.moves else marking.mark(record, found.record, found.value)
        if mark is not None:
            marks[mark.correct] += 1
        if request.json:
            terminal.emit(found.record | _identity(record) | ({} if mark is None else vars(mark)))
        else:
            terminal.say(f"{_label(record)}  {found.summary}" + ("" if mark is None else f"  {mark}"))
        if stopped():
            break
    if not done:
        raise NotationError(f"{request.file} holds no positions")
    if marks:
        terminal.note(marking.total(marks))
    if stopped() or bad:
        raise typer.Exit(INTERRUPTED if stopped() else BAD_INPUT)


def report_error(path: str, record: Record, error: OutplayError, json: bool) -> None:
    message = f"{record.place(path)}: {error}"
    terminal.note(f"error: {message}")
    if json:
        terminal.emit({"error": message, "file": path, "line_number": record.line} | _identity(record))


def _identity(record: Record) -> dict[str, Any]:
    known = {"game_number": record.number, "id": record.tags.get("id")}
    return {name: value for name, value in known.items() if value is not None}


def _label(record: Record) -> str:
    label = " ".join(record.text[: 4 * LONGEST_LABEL].split())
    return label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 3] + "..."


def _answers(
    request: Request, start: Game, work: Callable[[Game, live.Display], Answer]
) -> Iterator[tuple[Record, Answer | OutplayError]]:
    assert request.file is not None
    display = live.Display(
        records.count(request.file, start, request.encoding) if live.is_watched() else None
    )
    for record in records.read(request.file, start, request.encoding):
        if isinstance(record.game, OutplayError):
            yield record, record.game
        else:
            yield record, attempt(request, record.game, lambda game: work(game, display))


def attempt(request: Request, game: Game, work: Callable[[Game], Answer]) -> Answer | OutplayError:
    """The answer, or the error if it concerns only this position."""
    try:
        contract.check_game(game)
        return work(request.continued(game))
    except (NotationError, LimitError, ModelError) as error:
        return error
