"""A scheduler and workers on this machine, reachable from nowhere else. Run as a module, it is one worker.

Dask's own worker processes import the caller's script again, which a script without a `__main__` guard
does not survive. These do not, and they end with their parent however it ends.
"""

from __future__ import annotations

import asyncio
import contextlib
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import warnings
from typing import Any

import dask.config
import distributed

from outplay.errors import ArgumentError, BridgeWarning, OutplayError

LOOPBACK = "127.0.0.1"
# Dask always serves HTTP. Left without a host, it listens on every interface and probes an outside address.
HTTP_ADDRESS = f"{LOOPBACK}:0"
DEATHS_ALLOWED = 5
"""For each worker, without any task finishing in between."""
_SETTINGS: dict[str, object] = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.scheduler.worker-ttl": None,  # a dead process closes its socket; a busy one may be silent
    "distributed.worker.profile.enabled": False,
    "distributed.admin.low-level-log-length": 100,
}


def silence(loop: Any) -> None:
    """For an event loop that Dask has started for us.

    It is stopped with timers still running. One that has just run out is left with nobody to read its
    `TimeoutError`, which asyncio would print. Whatever matters to the caller is raised.
    """
    loop.asyncio_loop.set_exception_handler(lambda loop, context: None)


class LocalWorkers:
    def __init__(self, count: int, stack: contextlib.ExitStack) -> None:
        if getattr(sys, "frozen", False):  # each worker would be the whole program again
            raise ArgumentError("a frozen program cannot start workers")
        self._folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="outplay-workers-"))
        stack.enter_context(dask.config.set(_SETTINGS))
        scheduler = distributed.LocalCluster(
            n_workers=0,
            host=LOOPBACK,
            protocol="tcp://",
            dashboard_address=HTTP_ADDRESS,
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
        )
        self.address: str = stack.enter_context(scheduler).scheduler_address
        silence(scheduler.loop)
        self.deaths = 0
        self._processes: list[subprocess.Popen[bytes]] = []
        stack.callback(self._stop)
        self._processes.extend(self._start() for _ in range(count))

    def _start(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, self.address, self._folder],
            stdin=subprocess.PIPE,
            stdout=2,  # what a game prints must not mix with the results
            env={**os.environ, "TMPDIR": self._folder, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            start_new_session=True,  # Ctrl-C is for the parent to handle
        )

    def replace_dead(self) -> None:
        for index, process in enumerate(self._processes):
            if process.poll() is not None:
                process.communicate()
                self.deaths += 1
                if self.deaths > DEATHS_ALLOWED * len(self._processes):
                    raise OutplayError(f"the workers keep dying, the last with status {process.returncode}")
                self._processes[index] = self._start()

    def _stop(self) -> None:
        for process in self._processes:
            process.kill()
        for process in self._processes:
            process.communicate()


def _end_with_parent(pipe: int, folder: str) -> None:
    os.read(pipe, 1)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


async def _serve(address: str, folder: str) -> None:
    async with distributed.Worker(
        address,
        nthreads=1,
        host=LOOPBACK,
        dashboard=False,
        dashboard_address=HTTP_ADDRESS,
        memory_limit=0,
        local_directory=folder,
    ) as worker:
        await worker.finished()


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, args=[os.dup(0), sys.argv[2]], daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    warnings.simplefilter("ignore", BridgeWarning)  # the parent has given it
    dask.config.set(_SETTINGS)
    asyncio.run(_serve(*sys.argv[1:]))
