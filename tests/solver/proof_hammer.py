"""A kernel in which half of the threads write proofs into one bucket, while the rest read them."""

from outplay.algorithms.common.budget import PASS, RACE
from outplay.algorithms.solver import corner, proofs
from outplay.algorithms.solver.state import SolverSearch
from outplay.compiler.intrinsics.atomics import fetch_add
from outplay.compiler.types.structs import struct
from outplay.rules.hashing import mix
from outplay.rules.node import Node

__kernel__ = True


@struct
class Hammering(SolverSearch):
    answers: int


def run(search: Hammering, root: Node) -> None:
    """Key k is worth between k and k + 0.5. The two words at `answers` count true and false answers."""
    if search.task != PASS:
        search.call_team(RACE)
        return
    corner.begin(search)
    while True:
        search.visit()
        luck = mix(search.nodes * 64 + search.number)
        key, is_upper = 1 + (luck & 3), luck & 4 != 0
        search.threshold = key + (0.75 if is_upper else -0.25)
        truth = key + 0.5 * is_upper
        if search.number % 2:
            proofs.save(search, 0, key, truth, luck >> 8 & 1023)
        elif (bound := proofs.look_up(search, 0, key)) is not None:
            fetch_add(search.answers + 8 * (bound != truth), 1)
