"""Several threads on one kernel: atomics, limits, the winner's answer, and faults."""

import ctypes
import threading

import crew_kernels
import pytest

import outplay
from outplay.algorithms.common.budget import COOPERATE, LARGEST_GRANT, RACE, WAS_STOPPED
from outplay.algorithms.hosting.job import Job, Kernel, Request
from outplay.algorithms.hosting.memory import Memory
from outplay.core.limits import Limits

THREADS = 4


class Doubling(outplay.Game):
    def __init__(self, turns, trap=-1):
        self.left, self.trap, self.total, self.player = turns, trap, 1, 0

    def moves(self):
        return [1, 2] if self.left else []

    def play(self, move):
        self.total = self.total * move + 0 // (self.left - self.trap)
        self.left -= 1

    def payoff(self, player):
        return 0


def together(task, game=None, racing=True, **limits):
    job, errand = Job(Memory(64), game or Doubling(3), Request(Limits(**limits))), crew_kernels.Errand()
    job.most_threads, before = THREADS, set(threading.enumerate())

    def drive(search):
        ctypes.memset(ctypes.addressof(errand), 0, ctypes.sizeof(errand))
        errand.task, search.errand, search.how = task, ctypes.addressof(errand), RACE if racing else COOPERATE
        job.use_table(search)
        job.call()
        return search.winner != WAS_STOPPED

    try:
        return job.run("test", Kernel(crew_kernels.run, crew_kernels.Exercise), drive), job, errand
    finally:
        assert set(threading.enumerate()) <= before


def test_no_atomic_update_is_lost():
    finished, job, errand = together(crew_kernels.COUNT, racing=False)
    turns = THREADS * crew_kernels.TURNS
    assert finished
    assert (errand.added, errand.swapped, errand.guarded) == (3 * turns, -turns, turns)
    assert job.search.nodes == turns


@pytest.mark.parametrize("nodes", [0, 100_003])
def test_the_threads_share_a_limit_on_nodes(nodes):
    finished, job, _ = together(crew_kernels.SPEND, nodes=nodes)
    assert not finished and job.is_spent and nodes - THREADS * LARGEST_GRANT < job.search.nodes <= nodes


def test_a_torn_table_entry_is_never_believed():
    errand = together(crew_kernels.HAMMER, nodes=10_000_000)[2]
    assert errand.torn == 0 < errand.found


def test_the_first_to_finish_gives_the_answer():
    finished, job, _ = together(crew_kernels.LAST_WINS)
    assert finished and job.search.winner == THREADS - 1


def test_an_exception_met_by_a_helper_reaches_the_caller():
    with pytest.raises(ZeroDivisionError) as caught:
        together(crew_kernels.LAST_PLAYS, Doubling(5, trap=2))
    assert caught.traceback[-1].name == "play"


def test_a_value_that_overflows_in_a_helper_widens_the_game():
    finished, job, _ = together(crew_kernels.LAST_PLAYS, Doubling(70))
    assert finished and job.session.compiled


def test_the_bridge_gets_one_thread():
    game = Doubling(3)
    game.hint_compile = False
    finished, job, errand = together(crew_kernels.LAST_WINS, game)
    assert finished and job.search.most_threads == errand.arrived == 1
