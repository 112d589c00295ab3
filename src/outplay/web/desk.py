"""A worker process: it does one piece of work at a time for the server, which can end it."""

from __future__ import annotations

import os
import queue
import signal
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from outplay.core.stacks import large_stacks
from outplay.web import limits
from outplay.web.menu import Menu
from outplay.web.problems import Refusal, in_words

BEGUN, STOP = "begun", "stop"


@dataclass
class Desk:
    """What one piece of work is given."""

    menu: Menu
    report: Callable[[dict[str, Any]], None] = lambda finding: None
    deal: bytes | None = None
    """A random start that its seed does not bring back, as an earlier piece of work left it."""
    variants: set[Hashable] = field(default_factory=set)
    is_stopped: bool = False
    on_stop: Callable[[], object] = lambda: None


Work = Callable[[Desk, Any], Any]


class Job(NamedTuple):
    work: Work
    question: Any
    deal: bytes | None


class Outcome(NamedTuple):
    answer: Any = None
    refusal: tuple[str, int] | None = None
    deal: bytes | None = None
    is_worn: bool = False


def serve(connection: Any, menu: Menu) -> None:
    """The main thread only listens, so that the process goes with the server whatever the rules are doing."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    jobs, variants = queue.SimpleQueue[tuple[Job, Desk]](), set[Hashable]()
    with large_stacks():
        threading.Thread(target=_work, args=(connection, jobs), daemon=True).start()
    desk = Desk(menu)
    try:
        while True:
            if (job := connection.recv()) == STOP:
                desk.is_stopped = True
                desk.on_stop()
            else:
                jobs.put((job, desk := Desk(menu, connection.send, job.deal, variants)))
    finally:
        os._exit(0)


def _work(connection: Any, jobs: queue.SimpleQueue[tuple[Job, Desk]]) -> None:
    while True:
        job, desk = jobs.get()
        connection.send(BEGUN)
        try:
            outcome = Outcome(job.work(desk, job.question))
        except BaseException as error:  # even a game that calls sys.exit() is answered for
            outcome = Outcome(refusal=(in_words(error), error.status if isinstance(error, Refusal) else 400))
        connection.send(outcome._replace(deal=desk.deal, is_worn=len(desk.variants) >= limits.VARIANTS))
