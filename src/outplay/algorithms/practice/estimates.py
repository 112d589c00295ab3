"""Goes through games again, and asks `evaluate` about their positions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from outplay.algorithms.hosting.findings import steps_of
from outplay.algorithms.hosting.job import Job, Kernel
from outplay.algorithms.hosting.signals import explained
from outplay.algorithms.practice import replaying
from outplay.algorithms.practice.replaying import Replaying
from outplay.compiler.types.structs import point


def along(job: Job, line: NDArray[np.int32], places: NDArray[np.int32]) -> NDArray[np.float64]:
    """Each player's estimate before the moves at these places of the line, which are in order."""
    found = np.zeros((len(places), job.game.players))

    def drive(search: Replaying) -> None:
        arrays: dict[str, NDArray[Any]] = {"steps": line, "places": places, "found": found}
        for name, array in arrays.items():
            point(search, name, array.ctypes.data)
        search.count = len(places)
        job.session.line_to_root = lambda: steps_of(line[search.first : search.place].tolist())
        job.call()

    explained(job, lambda job: job.run("tune", Kernel(replaying.run, Replaying), drive, chance=True))
    return found
