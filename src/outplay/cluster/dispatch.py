"""Keeps a Dask scheduler's workers supplied with jobs, a few tasks ahead and no more."""

from __future__ import annotations

import contextlib
import itertools
import logging
import pickle
import queue
import re
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from typing import Any

import distributed

from outplay.cluster import tasks
from outplay.cluster.local import LocalWorkers, silence
from outplay.cluster.parcels import Packer
from outplay.errors import ArgumentError, OutplayError

CONNECT_SECONDS = 10
DEFAULT_PORT = 8786
TASKS_PER_THREAD = 2
"""One running and one waiting, so that a worker is not idle while its answer travels."""
TASK_SECONDS = 0.1
"""Quick jobs are batched into tasks of about this length, to which the scheduler's cost adds little."""
LARGEST_BATCH = 256
CENSUS_SECONDS = 0.5
FETCH_SECONDS = 10


def run(
    workers: int | None, scheduler: str | None, make_station: Any, jobs: Iterable[Any], is_urgent: bool
) -> Iterator[Any]:
    jobs = iter(jobs)
    if not (first := list(itertools.islice(jobs, 1))):
        return
    with contextlib.ExitStack() as stack:
        dispatcher = _Dispatcher(make_station, itertools.chain(first, jobs), is_urgent)
        for log in map(logging.getLogger, ("distributed", "distributed.client")):
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)  # whatever matters to the caller is raised
        local = None if workers is None else LocalWorkers(workers, stack)
        address = _address(scheduler or "") if local is None else local.address
        client = stack.enter_context(_connect(address))
        try:
            yield from dispatcher.answers(client, local)
        except distributed.KilledWorker:
            raise OutplayError("one job has killed every worker that tried it") from None
        except (CancelledError, distributed.comm.CommClosedError, _Disconnected):
            raise OutplayError(f"lost the connection to the scheduler at {address}") from None
        finally:
            if client.status == "running":
                with contextlib.suppress(Exception):  # idle stations close themselves in the end
                    client.run(tasks.release, dispatcher.name, on_error="ignore", callback_timeout=5)


class _Disconnected(Exception):
    pass


def _address(text: str) -> str:
    found = re.fullmatch(r"(?:(tcp|tls)://)?([\w.-]+|\[[\da-fA-F:]+\])(?::(\d{1,5}))?/?", text.strip())
    if found is None or found[2].isdigit() or int(found[3] or 0) > 65535:
        raise ArgumentError(f"a scheduler is an address like tcp://127.0.0.1:8786, not {text!r}")
    return f"{found[1] or 'tcp'}://{found[2]}:{found[3] or DEFAULT_PORT}"


def _connect(address: str) -> Any:
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, RuntimeError, TypeError) as error:
        raise ArgumentError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    silence(client.loop)
    return client


class _Dispatcher:
    def __init__(self, make_station: Callable[[], Any], jobs: Iterator[Any], is_urgent: bool) -> None:
        self.name = uuid.uuid4().hex
        self._packer, self._jobs = Packer(), jobs
        self._handed_back: deque[Any] = deque()
        self._batch = 1
        self._depth, self._largest = (1, 1) if is_urgent else (TASKS_PER_THREAD, LARGEST_BATCH)
        try:
            self._maker = pickle.dumps(self._packer.pack(make_station))
        except (pickle.PicklingError, TypeError) as error:
            raise ArgumentError(f"the game or a player cannot be sent to workers: {error}") from error

    def _next_batch(self) -> list[Any]:
        batch = [self._handed_back.popleft() for _ in range(min(self._batch, len(self._handed_back)))]
        return batch + list(itertools.islice(self._jobs, self._batch - len(batch)))

    def answers(self, client: Any, local: LocalWorkers | None) -> Iterator[Any]:
        running: dict[Any, list[Any]] = {}
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threads, census = 1, 0.0
        while True:
            if time.monotonic() > census:
                before, threads = threads, _count_threads(client, local)
                if before and not threads:
                    warnings.warn("the scheduler has no workers; waiting for one", stacklevel=1)
                census = time.monotonic() + CENSUS_SECONDS
            while len(running) < self._depth * max(threads, 1) and (batch := self._next_batch()):
                if client.status != "running":
                    raise _Disconnected
                future = client.submit(
                    tasks.work,
                    self.name,
                    self._maker,
                    pickle.dumps(self._packer.pack(batch)),
                    senders_version=tasks.version(),
                    key=f"outplay-{uuid.uuid4().hex}",
                )
                running[future] = batch
                future.add_done_callback(finished.put)
            if not running:
                return
            try:
                future = finished.get(timeout=CENSUS_SECONDS)
            except queue.Empty:
                continue
            answers, seconds = _result(future, local)
            self._handed_back.extend(running.pop(future)[len(answers) :])
            future.release()
            fitting = int(TASK_SECONDS * len(answers) / max(seconds, 1e-6))
            self._batch = max(1, min(fitting, 2 * self._batch, self._largest))
            yield from answers


def _count_threads(client: Any, local: LocalWorkers | None) -> int:
    if client.status != "running":
        raise _Disconnected
    if local is not None:
        local.replace_dead()
    try:
        threads = sum(client.nthreads().values())
    except OSError:
        raise _Disconnected from None
    return threads if local is None else max(threads, 1)


def _result(future: Any, local: LocalWorkers | None) -> Any:
    """If the worker has died since it finished, the task runs again, perhaps on its replacement."""
    while True:
        try:
            result = future.result(timeout=None if local is None else FETCH_SECONDS)
        except TimeoutError:
            if local is None or future.status == "error":
                raise
            local.replace_dead()
        except TypeError as error:
            if "senders_version" not in str(error):
                raise
            raise tasks.mismatch("an Outplay too old to say its version", tasks.version()) from None
        else:
            if local is not None:
                local.deaths = 0
            return result
