"""What `test_process.py` runs, each in a process that it could kill or hang."""

import contextlib
import ctypes
import faulthandler
import functools
import logging
import math
import mmap
import os
import signal
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import outplay


class Corridor(outplay.Game):
    """One move at a time. Whoever cannot move loses."""

    def __init__(self, left=2001):
        self.left, self.player = left, 0

    def moves(self):
        return [1] if self.left else []

    def play(self, move):
        self.left, self.player = self.left - move, 1 - self.player

    def payoff(self, player):
        return (-1 if player == self.player else 1) * self.steps(self.left + 880) / 880

    def steps(self, count):
        return self.steps(count - 1) % 1000 + 1 if count else 0


class BridgedCorridor(Corridor):
    hint_compile = False


def scattered_memory():
    """Leaves only small holes, gigabytes apart, for whatever is mapped next."""
    from outplay.compiler.emit import backend

    table = ", ".join(f"i64 {n * n}" for n in range(2048))
    assembly = f"""
        @table = private constant [2048 x i64] [{table}]
        declare i64 @labs(i64)
        define i64 @entry0(i64 %index, ptr %unused) {{
            %positive = call i64 @labs(i64 %index)
            %place = getelementptr i64, ptr @table, i64 %positive
            %square = load i64, ptr %place
            ret i64 %square
        }}"""
    module, machine = backend.optimised(assembly, quick=True)
    object_file, system = machine.emit_object(module), ctypes.CDLL(None)
    system.mmap.restype = ctypes.c_void_p

    def reserve(size):
        return system.mmap(None, ctypes.c_size_t(size), 0, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS, -1, 0)

    for _ in range(4):
        start = reserve(12 << 30)
        while reserve(mmap.PAGESIZE) > start:
            pass
        for place in range(start, start + (12 << 30), 3 << 30):
            system.munmap(ctypes.c_void_p(place), ctypes.c_size_t(mmap.PAGESIZE))
        code = backend.Code("", object_file)
        assert code.entry(0)(-2000, 0) == 2000 * 2000


def forked(moment, folder):
    """The other thread stays where it is until after the fork, unless the fork has to wait for it."""
    arrived, left, engines = threading.Event(), threading.Event(), []
    if moment in ("importing", "in_llvm"):
        os.register_at_fork(before=left.set)

    def pause(*ignored):
        if threading.current_thread() is not threading.main_thread() and not arrived.is_set():
            arrived.set()
            left.wait()

    sys.modules["pausing"] = type(sys)("pausing")
    sys.modules["pausing"].pause = pause
    Path(folder, "slow_helper.py").write_text("from pausing import pause\npause()\nSIZE = 3\n")
    (file := Path(folder, "game.py")).write_text(
        "from slow_helper import SIZE\nfrom __main__ import BridgedCorridor\n"
        "class Short(BridgedCorridor):\n    def __init__(self): super().__init__(SIZE)\n"
    )
    tasks = {
        "loading": lambda: outplay.load(file),
        "searching": lambda: engines[0].search(BridgedCorridor(3), depth=3, on_progress=pause),
    }
    if moment == "importing":
        sys.addaudithook(lambda event, about: event == "import" and about[0].endswith(".job") and pause())
    else:
        engines.append(outplay.Engine(1))
    if moment in ("compiling", "in_a_cached_property"):
        os.environ["OUTPLAY_CACHE"] = folder
    if moment == "compiling":
        logging.getLogger("outplay").setLevel(logging.INFO)
        logging.getLogger("outplay").addFilter(pause)
    if moment == "in_a_cached_property":
        getter = functools.cached_property.__get__.__code__
        threading.setprofile(lambda frame, *_: frame.f_back and frame.f_back.f_code is getter and pause())
    if moment == "in_llvm":
        from llvmlite.binding import ffi

        ffi.register_lock_callback(pause, lambda: None)
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(tasks.get(moment, lambda: outplay.perft(Corridor(3), 3)))
        other.add_done_callback(lambda _: arrived.set())
        assert arrived.wait() and not other.done(), "it never came to that moment"
        waiting = engines[0].start(BridgedCorridor(3), depth=1) if moment == "searching" else None
        if not (child := os.fork()):
            signal.alarm(120)
            threading.setprofile(None)
            assert outplay.perft(Corridor(3), 3) == 1
            engine = engines[0] if engines else outplay.Engine(1)
            assert engine.start(outplay.load(file), depth=3).result().outcome == "win"
            assert waiting is None or isinstance(waiting.exception(), outplay.OutplayError)
            os._exit(0)
        left.set()
        assert os.waitpid(child, 0)[1] == 0
        assert other.result() and (waiting is None or waiting.result().move == 1)


def small_thread():
    def work():
        assert outplay.solve(Corridor()).outcome == "win"
        assert outplay.perft(Corridor(), 2001) == 1
        game = BridgedCorridor()
        assert outplay.solve(game).outcome == "win"
        assert outplay.search(game, depth=2001, algorithm="alphabeta").value == 1
        assert outplay.explain(game, depth=2001, algorithm="alphabeta").result.value == 1
        assert outplay.match(game, "alphabeta:depth=2001", "random", games=2, max_plies=2).games == 2
        assert outplay.check(Corridor(3)).ok

    threading.stack_size(64 << 10)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(work).result()


def small_main_thread():
    engine, threads = outplay.Engine(1), set()

    def note(result):
        threads.add(threading.current_thread())
        with contextlib.suppress(outplay.OutplayError):
            engine.clear()
            raise AssertionError("the engine was free in the middle of its search")

    assert engine.search(BridgedCorridor(), depth=2001, algorithm="alphabeta").value == 1
    engine.search(BridgedCorridor(3), depth=3, on_progress=note)
    assert threads == {threading.main_thread()}

    class Wide(Corridor):
        def moves(self):
            return [1, 2, 3] if self.left > 2 else []

    signal.signal(signal.SIGALRM, signal.default_int_handler)
    assert outplay.perft(Wide(), 2) == 9
    never = threading.Event()
    for endless in (
        lambda: outplay.perft(Wide(), 100),
        lambda: engine.search(BridgedCorridor(), time=math.inf, on_progress=lambda _: never.wait()),
        lambda: outplay.match(BridgedCorridor(3), "random", "random", games=10**9),
    ):
        with contextlib.suppress(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            endless()
            raise AssertionError("it was not interrupted")
        assert threading.active_count() == 1
    assert engine.search(BridgedCorridor(3), depth=3).outcome == "win"


def large_frames(folder):
    lists = range(24)
    (file := Path(folder, "game.py")).write_text(
        "from __main__ import Corridor\nclass Heavy(Corridor):\n"
        "    def play(self, move):\n"
        "        self.left -= move + self.dig(self.left + 880) * 0\n"
        "    def dig(self, n):\n"
        + "".join(f"        a{k} = [0.5] * 30; a{k}[n % 30] = n + {k}.0\n" for k in lists)
        + "        deeper = self.dig(n - 1) if n else 0\n"
        + f"        return int({' + '.join(f'a{k}[deeper % 30]' for k in lists)}) % 30\n"
    )
    assert outplay.perft(outplay.load(f"{file}:left=3"), 3) == 1


if __name__ == "__main__":
    faulthandler.enable()
    warnings.simplefilter("error", outplay.BridgeWarning)
    globals()[sys.argv[1]](*sys.argv[2:])
    print("survived")
