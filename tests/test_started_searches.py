"""`Engine.start`, and the future that it returns."""

import asyncio
import concurrent.futures
import logging
import math
import subprocess
import sys
import threading

import pytest

import outplay

pytestmark = pytest.mark.timeout(120)


class Wander(outplay.Game):
    """Far too large to finish searching."""

    hint_compile = False

    def __init__(self):
        self.place = self.steps = self.player = 0

    def moves(self):
        return [3 * self.steps + turn for turn in range(3)] if self.steps < 36 else []

    def play(self, move):
        self.place, self.steps, self.player = 3 * self.place + move % 3, self.steps + 1, 1 - self.player

    def payoff(self, player):
        return (self.place * 2654435761 % 1009 - 504) * (1 - 2 * player)

    def evaluate(self, player):
        return self.payoff(player) / 1000


def under_way(engine, game=None, **options):
    begun = threading.Event()
    future = engine.start(game or Wander(), time=math.inf, on_progress=lambda result: begun.set(), **options)
    begun.wait()
    return future


def test_it_gives_what_search_gives_for_the_position_as_it_was():
    game, engine = Wander(), outplay.Engine(1)
    expected, first = outplay.search(game, depth=4), under_way(engine)
    second = engine.start(game, depth=4)
    game.play(1)
    assert not second.done()
    first.stop()
    result = second.result()
    assert (result.move, result.value, result.depth) == (expected.move, expected.value, 4)
    assert second.done()


@pytest.mark.parametrize(
    "options", [{}, {"algorithm": "mcts"}, {"algorithm": "alphabeta"}, {"level": 3}], ids=str
)
def test_a_stop_is_never_lost_and_a_waiting_search_answers_out_of_turn(options):
    engine = outplay.Engine(1)
    for stop in (lambda future: future.stop(), lambda future: engine.stop()) * 10:
        stop(future := engine.start(Wander(), time=math.inf, **options))
        assert future.result().move in (0, 1, 2)
    running = under_way(engine)
    (waiting := engine.start(Wander(), time=math.inf, **options)).stop()
    assert waiting.result().move in (0, 1, 2)
    assert not running.done()
    running.stop()
    assert running.result().depth > 0


def test_a_stop_reaches_no_other_search():
    engine, depths = outplay.Engine(1), []
    (earlier := under_way(engine)).stop()
    earlier.result()

    def meddle(result):
        depths.append(result.depth)
        earlier.stop()

    assert engine.start(Wander(), depth=5, on_progress=meddle).result().depth == 5
    assert engine.search(Wander(), depth=5, on_progress=meddle).depth == 5
    assert len(depths) > 2
    running, waiting = under_way(engine), engine.start(Wander(), depth=5)
    engine.stop()
    assert running.result().line and waiting.result().depth == 5


def test_searches_run_in_the_order_that_they_were_started():
    engine, order = outplay.Engine(1), []
    first = under_way(engine)
    later = [engine.start(Wander(), depth=1, on_progress=lambda _, n=n: order.append(n)) for n in range(8)]
    first.stop()
    concurrent.futures.wait(later)
    assert order == sorted(order) and set(order) == set(range(8))


def test_a_stop_while_compiling_ends_every_thread(tmp_path, monkeypatch, caplog):
    class Compiled(Wander):
        hint_compile = True

    monkeypatch.setenv("OUTPLAY_CACHE", str(tmp_path))
    caplog.set_level(logging.INFO, "outplay")
    compiling, stopped, engine = threading.Event(), threading.Event(), outplay.Engine(1)
    monkeypatch.setattr(caplog.handler, "emit", lambda record: (compiling.set(), stopped.wait()))
    future = engine.start(Compiled(), time=math.inf, threads=2)
    compiling.wait()
    future.stop()
    stopped.set()
    assert future.result().compiled and future.result().move in (0, 1, 2)
    (future := under_way(engine, Compiled(), threads=2)).stop()
    assert future.result().depth > 0


def test_bad_arguments_raise_at_once_and_the_games_errors_from_result():
    class Faulty(Wander):
        def play(self, move):
            raise KeyError("no such square")

    engine = outplay.Engine(1)
    for game, options in ((Wander(), {"depth": -1}), ("chess", {})):
        with pytest.raises(outplay.ArgumentError):
            engine.start(game, **options)
    with pytest.raises(KeyError, match="no such square"):
        engine.start(Faulty(), depth=2).result()
    assert engine.start(Wander(), depth=2).result().depth == 2


def test_it_can_be_awaited_and_cancelling_the_task_stops_it():
    async def think(engine):
        future = under_way(engine)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(future, 0.01)
        later = await engine.start(Wander(), depth=3)
        return (await future).move, later.depth

    move, depth = asyncio.run(think(outplay.Engine(1)))
    assert move in (0, 1, 2) and depth == 3


def test_the_interpreter_exits_during_a_search():
    program = (
        "import outplay, threading; begun, engine = threading.Event(), outplay.Engine(1)\n"
        "for _ in range(2):\n"
        "    engine.start(outplay.load('connect4'), time=1e9, threads=2, on_progress=lambda _: begun.set())\n"
        "begun.wait()"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
