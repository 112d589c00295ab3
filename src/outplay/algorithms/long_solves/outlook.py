"""Where a solver has got to, as its stack of nodes shows, and how much is left."""

from __future__ import annotations

from typing import NamedTuple

from outplay.algorithms.common.table_state import Choice
from outplay.algorithms.hosting.job import Job
from outplay.algorithms.solver.state import EFFORT_PLIES, NOTED_PLIES, Effort, SolverSearch
from outplay.compiler.types.structs import address_in

LEAST_REFUTED = 3
"""So many moves must have failed before a node is taken to be one where all will."""


class Level(NamedTuple):
    player: int
    finished: int
    """The moves before the one that is being searched."""
    moves: int
    usual_work: float
    """Of a child that has been finished."""


def levels(job: Job, search: SolverSearch) -> list[Level]:
    found, workspace = [], job.memory.workspace
    efforts = (Effort * EFFORT_PLIES).from_address(address_in(search, "efforts"))
    for ply in range(min(search.reached, NOTED_PLIES)):
        node, step, effort = workspace.node(ply), workspace.node(ply + 1).step, efforts[ply + 1]
        stack = (Choice * (node.first + node.count)).from_address(address_in(search, "choices"))
        choices = stack[node.first :]
        turn = next((turn for turn, choice in enumerate(choices) if choice.move == step), 0)
        found.append(Level(node.player, turn, node.count, effort.work / max(effort.nodes, 1)))
    return found


def loser(found: list[Level]) -> int | None:
    """Whose moves are all being refuted, near the root."""
    return next(
        (each.player for each in found if each.finished >= min(LEAST_REFUTED, each.moves - 1) > 0), None
    )


def nodes_left(found: list[Level]) -> float | None:
    """If the side that is losing goes on losing, and the other's moves are all right first time."""
    if (losing := loser(found)) is None:
        return None
    left = done = 0.0
    for level in reversed(found):
        usual = level.usual_work or left + done
        left += (level.moves - level.finished - 1) * usual * (level.player == losing)
        done += level.finished * level.usual_work
    return left
