"""What a worker runs."""

from __future__ import annotations

import threading
import time
from typing import Any

from outplay.cluster import Station
from outplay.cluster.parcels import Parcel

LONGEST_SECONDS = 0.2
"""After this long a task hands back the jobs that it has not begun, for any worker to take."""
IDLE_SECONDS = 15
"""A station unused for this long is closed, since its client may have been killed."""

_lock = threading.Lock()
_idle: dict[threading.Timer, tuple[str, Station[Any, Any]]] = {}


def work(run: str, maker: Parcel, jobs: Parcel) -> tuple[list[Any], float]:
    """The answers to the first jobs, at least one, and the seconds that they took."""
    station = _take(run) or maker.open()()
    answers, began = [], time.perf_counter()
    try:
        for job in jobs.open():
            answers.append(station(job))
            if time.perf_counter() - began > LONGEST_SECONDS:
                break
    except Exception:
        station.close()
        if not answers:  # otherwise these are delivered first, and the job fails in a task of its own
            raise
    else:
        _keep(run, station)
    return answers, time.perf_counter() - began


def release(run: str) -> None:
    while (station := _take(run)) is not None:
        station.close()


def _take(run: str) -> Station[Any, Any] | None:
    with _lock:
        for timer, (owner, station) in _idle.items():
            if owner == run:
                timer.cancel()
                del _idle[timer]
                return station
    return None


def _keep(run: str, station: Station[Any, Any]) -> None:
    timer = threading.Timer(IDLE_SECONDS, release, [run])
    timer.daemon = True
    with _lock:
        _idle[timer] = run, station
    timer.start()
