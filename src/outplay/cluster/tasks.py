"""What a worker runs."""

from __future__ import annotations

import functools
import importlib.metadata
import pickle
import sysconfig
import threading
import time
from typing import Any

from outplay.cluster import Station
from outplay.cluster.parcels import Parcel
from outplay.core import exits, own_source
from outplay.errors import OutplayError

LONGEST_SECONDS = 0.2
"""After this long a task hands back the jobs that it has not begun, for any worker to take."""
IDLE_SECONDS = 15
"""A station unused for this long is closed, since its client may have been killed."""

_lock = threading.Lock()
_idle: dict[threading.Timer, tuple[str, Station[Any, Any]]] = {}


@functools.cache
def version() -> str:
    try:
        number = importlib.metadata.version("outplay")
    except importlib.metadata.PackageNotFoundError:
        number = "of no number"
    digest, python = (own_source.DIGEST or "unknown")[:8], sysconfig.get_python_version()
    return f"Outplay {number} ({digest}) on Python {python}"


def mismatch(workers: str, senders: str) -> OutplayError:
    return OutplayError(
        f"a worker has {workers}, and this is {senders}; install the same on both, and restart it"
    )


def work(run: str, maker: bytes, jobs: bytes, *, senders_version: str) -> tuple[list[Any], float]:
    """The answers to the first jobs, at least one, and the seconds that they took.

    The parcels come pickled, as another version might not be able to read them.
    """
    if senders_version != version():
        raise mismatch(version(), senders_version)
    try:
        return exits.guarded(_work, run, pickle.loads(maker), pickle.loads(jobs))
    except KeyboardInterrupt as error:  # no Ctrl-C reaches this thread, and Dask would end the worker
        raise exits.as_error(error) from error


def _work(run: str, maker: Parcel, jobs: Parcel) -> tuple[list[Any], float]:
    station = _take(run) or maker.open()()
    answers, began = [], time.perf_counter()
    try:
        for job in jobs.open():
            answers.append(station(job))
            if time.perf_counter() - began > LONGEST_SECONDS:
                break
    except BaseException:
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
