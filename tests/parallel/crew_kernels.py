"""Kernels that do nothing but exercise the threads' machinery."""

from outplay.algorithms.common import table
from outplay.algorithms.common.budget import PASS
from outplay.algorithms.common.scores import estimate_score
from outplay.algorithms.common.table_state import TableSearch
from outplay.compiler.intrinsics import atomics
from outplay.compiler.types.structs import Half, Struct, struct
from outplay.rules.hashing import mix
from outplay.rules.node import Node

__kernel__ = True

COUNT, SPEND, LAST_WINS, LAST_PLAYS, HAMMER = range(5)
TURNS = 20_000


@struct
class Errand(Struct):
    task: int
    arrived: int
    added: int
    guarded: int
    found: int
    torn: int
    swapped: Half
    lock: Half


@struct
class Exercise(TableSearch):
    errand: Errand
    how: int
    winner: int


def run(search: Exercise, root: Node) -> None:
    if search.task != PASS:
        search.winner = search.call_team(search.how)
        return
    errand = search.errand
    arrived = atomics.field_address(errand, "arrived")
    atomics.fetch_add(arrived, 1)
    while atomics.load_acquire(arrived) < search.threads:
        search.wait()
    if errand.task == COUNT:
        for _ in range(TURNS):
            count(search, errand)
    elif errand.task == HAMMER:
        while True:
            hammer(search, errand)
    elif errand.task == SPEND:
        while True:
            search.visit()
    else:
        while search.number < search.threads - 1:
            search.wait()
        node = root
        while errand.task == LAST_PLAYS and node.generate() > 0:
            node = node.after(node.count - 1)


def count(search: Exercise, errand: Errand) -> None:
    search.visit()
    atomics.fetch_add(atomics.field_address(errand, "added"), 3)
    swapped, lock = atomics.field_address(errand, "swapped"), atomics.field_address(errand, "lock")
    seen = atomics.load_relaxed(swapped, 4)
    while not atomics.compare_and_swap(swapped, seen, seen - 1, 4):
        seen = atomics.load_relaxed(swapped, 4)
    while not atomics.compare_and_swap(lock, 0, 1, 4):
        search.wait()
    errand.guarded += 1
    atomics.store_release(lock, 0, 4)


def hammer(search: Exercise, errand: Errand) -> None:
    """A few keys fight over one bucket. An entry's score follows from its key and its depth."""
    search.visit()
    luck = mix(search.nodes * 64 + search.number)
    key, depth = 1 + (luck & 3), luck >> 8 & 127
    if search.number % 2:
        table.save(search, key, depth, table.EXACT, estimate_score(1000.0 * key + depth), 0)
    elif (entry := table.find(search, key)) is not None:
        is_whole = entry.score() == estimate_score(1000.0 * key + entry.depth)
        atomics.fetch_add(atomics.field_address(errand, "found") + 8 * (not is_whole), 1)
