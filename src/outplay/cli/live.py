"""What is shown while the engine thinks, and Ctrl-C."""

from __future__ import annotations

import contextlib
import datetime
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from outplay.cli import terminal
from outplay.core import notation
from outplay.formats import numbers
from outplay.game import Game
from outplay.presenting import wording
from outplay.result import Result

if TYPE_CHECKING:
    from outplay.engine import Engine

LINE_SHOWN = 14
REDRAW_SECONDS = 0.2
LOG_SECONDS = 10


def is_watched() -> bool:
    return sys.stderr.isatty()


@contextlib.contextmanager
def stopping(engine: Engine) -> Iterator[threading.Event]:
    """The first Ctrl-C makes the engine answer now; a second gives up."""
    interrupted = threading.Event()

    def on_interrupt(*details: object) -> None:
        if interrupted.is_set():
            raise KeyboardInterrupt
        interrupted.set()
        engine.stop()

    before = signal.signal(signal.SIGINT, on_interrupt)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, before)


@contextlib.contextmanager
def following(
    table: Callable[[], list[str]], line: Callable[[], str], json: bool, quiet_seconds: float
) -> Iterator[Callable[[], None]]:
    """Gives what to call as long work goes on. A terminal shows the table; a log gets a line now and then.

    Work that is over within `quiet_seconds` leaves nothing in a log.
    """
    from rich.live import Live
    from rich.text import Text

    def drawn() -> Text:
        return Text(wording.harmless("\n".join(table())), no_wrap=True)

    # The table would be drawn over JSON lines going to the same screen.
    is_live = is_watched() and not (json and sys.stdout.isatty())
    pause = REDRAW_SECONDS if is_live else LOG_SECONDS
    due = time.monotonic() + (0 if is_live else quiet_seconds)
    screen = Live(
        drawn(),
        console=terminal.console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )

    def update() -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + pause
            if is_live:
                screen.update(drawn(), refresh=True)
            else:
                terminal.note(line())

    with screen if is_live else contextlib.nullcontext():
        if is_live:
            screen.refresh()
        yield update


def _standing(result: Result) -> str:
    value = " to ".join(map(numbers.number, result.bounds or [result.value]))
    left = (
        ""
        if result.remaining is None
        else f"  roughly {datetime.timedelta(seconds=round(result.remaining))} to go"
    )
    return f"value {value}  {result.nodes:,} nodes{left}"


def _logger() -> Callable[[Result], None]:
    """A line each second at first, and later now and then."""
    due = 1.0

    def log(result: Result) -> None:
        nonlocal due
        if result.seconds >= due:
            due = int(result.seconds) + (1 if result.seconds < LOG_SECONDS else LOG_SECONDS)
            terminal.note(f"{result.seconds:.0f} s  {_standing(result)}")

    return log


class Display:
    """A bar and a line of status on standard error. It shows only in a terminal, and leaves no trace."""

    def __init__(self, total: int | None = None) -> None:
        self._bar = None
        if is_watched():
            from rich import progress

            counted = [progress.MofNCompleteColumn()] if total else []
            self._bar = progress.Progress(
                progress.BarColumn(bar_width=16),
                *counted,
                progress.TimeElapsedColumn(),
                progress.TextColumn("{task.description}", markup=False),
                console=terminal.console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self._task = self._bar.add_task("", total=total)

    @contextlib.contextmanager
    def thinking(self, game: Game, is_logged: bool = False) -> Iterator[Callable[[Result], None] | None]:
        """Gives the callback for a search. Afterwards the screen is clear for its answer."""
        bar = self._bar
        if bar is None:
            yield _logger() if is_logged else None
            return

        def show(result: Result) -> None:
            line = " ".join(notation.spelt(game, result.line[:LINE_SHOWN]))
            status = (
                f"depth {result.depth}  value {numbers.number(result.value)}  {result.nodes:,} nodes  {line}"
            )
            status = status if result.bounds is None else _standing(result)
            bar.update(self._task, description=wording.harmless(status)[: max(bar.console.width - 36, 20)])

        with bar:
            yield show
        bar.update(self._task, advance=1, description="")
