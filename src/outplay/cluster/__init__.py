"""Does many independent jobs, in this process or on Dask workers. Dask is imported only for the latter."""

from __future__ import annotations

import contextlib
import importlib.util
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from outplay.core.limits import whole_number
from outplay.errors import ArgumentError, OutplayError

MAX_WORKERS = 256

Job = TypeVar("Job")
Answer = TypeVar("Answer")
_Job_contra = TypeVar("_Job_contra", contravariant=True)
_Answer_co = TypeVar("_Answer_co", covariant=True)


class Station(Protocol[_Job_contra, _Answer_co]):
    """Does jobs one at a time, keeping what is slow to make, such as engines, from one to the next."""

    def __call__(self, job: _Job_contra, /) -> _Answer_co: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class Cluster:
    """Where jobs run: on so many new local workers, on a scheduler's workers, or with neither, here."""

    workers: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.workers is not None and self.scheduler is not None:
            raise ArgumentError("give workers or a scheduler, not both")
        if self.workers is not None:
            object.__setattr__(self, "workers", whole_number("workers", self.workers, 1, MAX_WORKERS))
        if self.scheduler is not None and not (isinstance(self.scheduler, str) and self.scheduler.strip()):
            raise ArgumentError(
                f"a scheduler is an address like tcp://127.0.0.1:8786, not {self.scheduler!r}"
            )
        if not self.is_here and not all(map(importlib.util.find_spec, ("dask", "distributed"))):
            raise OutplayError('workers need Dask, which is in the cluster extra: pip install ".[cluster]"')

    @property
    def is_here(self) -> bool:
        return self.workers is None and self.scheduler is None

    def run(
        self, make_station: Callable[[], Station[Job, Answer]], jobs: Iterable[Job], is_urgent: bool = False
    ) -> Generator[Answer, None, None]:
        """One answer for each job, in the order that they finish. Close the generator to stop early.

        Jobs are drawn only as workers need them. One may be done twice if a worker dies, but is answered
        once. The users' files that `make_station` and the jobs come from travel with them; answers must
        be plain data. An urgent job would go stale in a queue, so it is drawn only once a worker is idle.
        """
        if self.is_here:
            with contextlib.closing(make_station()) as station:
                for job in jobs:  # `map` would take a StopIteration from the user's code for the end
                    yield station(job)
        else:
            from outplay.cluster import dispatch

            yield from dispatch.run(self.workers, self.scheduler, make_station, jobs, is_urgent)
