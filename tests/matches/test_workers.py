"""A real scheduler and real worker processes, all on 127.0.0.1."""

import asyncio
import contextlib
import importlib
import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import distributed
import psutil
import pytest
from commands import answers, run, write_race
from match_helpers import (
    HELPER_STYLES,
    LOW_AND_HIGH,
    games_in,
    is_running,
    lines_in,
    moves_of,
    started,
    wait_until,
    write_bots,
    write_files,
)

import outplay
from outplay.cluster import Cluster, tasks
from outplay.cluster.parcels import Packer
from outplay.core import owners
from outplay.core.user_files import game_files

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

# Plays the first move, but once says who it is and waits in mid-game to be killed.
STALLING = """
import os, pathlib, time

def bot(game):
    folder = pathlib.Path(__file__).parent
    if game.stones > 5 and (folder / "out").stat().st_size:
        try:
            os.rename(folder / "stall", folder / f"stalled.{os.getpid()}")
            time.sleep(120)
        except FileNotFoundError:
            pass
    return next(game.moves())
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The address of a scheduler with two workers, started as the manual says, and their folder."""
    folder = tmp_path_factory.mktemp("cluster")
    file = folder / "scheduler.json"
    options = {"cwd": folder, "stderr": subprocess.DEVNULL, "env": {**os.environ, "TMPDIR": str(folder)}}
    with contextlib.ExitStack() as stack:
        stack.enter_context(
            started("dask", "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", file, **options)
        )
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        for threads in (1, 2):
            stack.enter_context(
                started("dask", "worker", address, *LOOPBACK, "--no-nanny", "--nthreads", threads, **options)
            )
        yield address, folder


def test_two_workers_play_the_same_games_as_none(tmp_path):
    command = [
        "match",
        "connect4",
        "pvs",
        "pvs:level=2",
        "random",
        "--nodes",
        400,
        "--games",
        60,
        "--seed",
        7,
    ]
    here = answers(*command, "--out", tmp_path / "here")
    there = answers(*command, "--out", tmp_path / "there", "--workers", 2)
    assert (here[-1], games_in(tmp_path / "here")) == (there[-1], games_in(tmp_path / "there"))


def test_a_killed_worker_or_match_loses_nothing_and_leaves_nothing(tmp_path):
    (tmp_path / "bot.py").write_text(STALLING)
    out, stall = tmp_path / "out", tmp_path / "stall"
    command = ["match", "connect4", f"{tmp_path}/bot.py:bot", "random", "--seed", 1, "--out", out, "--games"]
    stall.touch()
    with started("outplay", *command, 10**6, "--workers", 2) as process:
        (stalled,) = wait_until(lambda: list(tmp_path.glob("stalled.*")))
        match = psutil.Process(process.pid)
        sockets = [socket for each in (match, *match.children()) for socket in each.net_connections()]
        assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
        victim, saved = int(stalled.suffix[1:]), lines_in(out)
        assert victim in [child.pid for child in match.children()]
        psutil.Process(victim).kill()
        wait_until(lambda: len({child.pid for child in match.children()} - {victim}) == 2)

        def has_no_early_gap():
            numbers = {json.loads(line)["number"] for line in out.read_text().split("\n")[:-1]}
            return numbers >= set(range(1, saved + 500))

        wait_until(has_no_early_gap)
        workers = [child.pid for child in match.children()]
    wait_until(lambda: not any(map(is_running, workers)))
    kept = out.read_text().split("\n")[:-1]
    total = (max(json.loads(line)["number"] for line in kept) + 10) // 2 * 2
    assert answers(*command, total)[-1]["games"] == total
    assert out.read_text().splitlines()[: len(kept)] == kept
    assert [game["number"] for game in games_in(out)] == list(range(1, total + 1))


def test_a_game_file_and_its_helper_reach_workers_that_lack_them(cluster, tmp_path):
    def station(game):
        class Station:
            def __call__(self, job):
                return outplay.solve(game)

            def close(self):
                pass

        return Station

    for steps, value in (((1, 2), -1), ((1, 2, 3), 1)):  # the workers must not keep the first helper
        (folder := tmp_path / "only here").mkdir()
        game = outplay.load(write_race(folder, steps=steps))
        shutil.rmtree(folder)
        results = list(Cluster(scheduler=cluster[0]).run(station(game), range(4)))
        assert [(result.value, result.compiled) for result in results] == [(value, True)] * 4
    assert len({path.read_text() for path in cluster[1].rglob("race_steps.py")}) == 2


@pytest.mark.parametrize("style", HELPER_STYLES)
def test_used_workers_run_each_players_helper_as_it_is_today(cluster, tmp_path, style):
    assert moves_of("tictactoe", *write_bots(tmp_path, style), scheduler=cluster[0]) == LOW_AND_HIGH
    bots = write_bots(tmp_path, style, ("max", "min"))
    assert moves_of("tictactoe", *bots, scheduler=cluster[0]) == LOW_AND_HIGH[::-1]


@pytest.mark.parametrize("style", sorted(HELPER_STYLES.keys() - {"late path"}))
def test_helpers_reach_workers_wherever_the_import_stands(cluster, tmp_path, style):
    paths = [Path(bot.removesuffix(":bot")) for bot in write_bots(tmp_path / "gone", style)]
    bots = [game_files.module_at(path).bot for path in paths]
    shutil.rmtree(tmp_path / "gone")

    class Station:
        def __call__(self, job):
            return [bot(outplay.load("tictactoe")) for bot in bots]

        def close(self):
            pass

    cells = list(outplay.load("tictactoe").moves())
    assert list(Cluster(scheduler=cluster[0]).run(Station, range(3))) == [[min(cells), max(cells)]] * 3


@pytest.mark.parametrize(
    "source",
    [
        "import util\nbot = lambda game: util.pick(game.moves())",
        "from maker import make\nbot = make()",
    ],
)
def test_lambdas_and_closures_keep_their_helpers_on_workers(cluster, tmp_path, source):
    bots = write_bots(tmp_path, "late")
    maker = "def make():\n def bot(game):\n  import util\n  return util.pick(game.moves())\n return bot"
    for name in ("low", "high"):
        write_files(tmp_path / name, {"bot.py": source, "maker.py": maker})
    assert moves_of("tictactoe", *bots, scheduler=cluster[0]) == LOW_AND_HIGH


def test_a_helper_that_the_program_imported_first_is_one_module_there_too(cluster, tmp_path, monkeypatch):
    files = {
        "first_sides.py": "import enum\nclass Side(enum.Enum):\n    LEFT = 1",
        "file.py": "from first_sides import Side\ndef is_left(side): return side is Side.LEFT",
    }
    write_files(folder := tmp_path / "gone", files)
    monkeypatch.syspath_prepend(folder)
    side = importlib.import_module("first_sides").Side.LEFT
    is_left = game_files.module_at(folder / "file.py").is_left

    class Station:
        def __call__(self, job):
            return is_left(side)

        def close(self):
            pass

    parcel = Packer().pack(Station)
    shutil.rmtree(folder)
    with distributed.Client(cluster[0], set_as_default=False) as client:
        assert client.submit(lambda sent: pickle.loads(sent).open()()(0), pickle.dumps(parcel)).result()


SENDER = """
import sys
sys.path[:0] = ["near", "far"]
import early, outplay

def late(game):
    from kit import choice
    return choice.pick(game.moves())

show = lambda game: print(game["number"], "".join(game["moves"]))
for players in ((early.bot, late), ("near/file.py:bot", late)):
    outplay.match("tictactoe", *players, games=2, opening_plies=0, scheduler=sys.argv[1], on_game=show)
"""


def test_so_do_the_modules_of_a_program_that_has_no_file(cluster, tmp_path):
    for picks, expected in ((("min", "max"), LOW_AND_HIGH), (("max", "min"), LOW_AND_HIGH[::-1])):
        files = {
            "near/early.py": "from distant import pick\nbot = lambda game: pick(game.moves())",
            "near/file.py": "from early import pick\ndef bot(game): return pick(game.moves())",
            "far/distant.py": f"pick = {picks[0]}",
            "far/kit/choice.py": f"pick = {picks[1]}",
        }
        write_files(tmp_path, files)
        command = [sys.executable, "-B", "-c", SENDER, cluster[0]]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=200)
        assert [line[2:] for line in sorted(done.stdout.splitlines())] == [
            *expected[:1] * 2,
            *expected[1:] * 2,
        ], done.stderr


@pytest.mark.parametrize("place", ["lib/dist-packages", "lib/site-packages", "target"])
def test_libraries_are_not_the_users_code(tmp_path, place):
    files = {"big/part.py": "", "big-1.0.dist-info/RECORD": "big/part.py,,"}
    write_files(tmp_path / place, files if place == "target" else {"big/part.py": ""})
    assert not owners.is_users_file(tmp_path / place / "big" / "part.py")
    assert not any(
        not owners.is_users_file(tmp_path / name) for name in ("target/mine.py", "my-packages/a.py")
    )


def test_workers_refuse_another_version(cluster, monkeypatch):
    monkeypatch.setattr(tasks, "version", lambda: "Outplay 9.9")
    with pytest.raises(outplay.OutplayError, match=r"a worker has Outplay .*, and this is Outplay 9\.9"):
        outplay.match("tictactoe", "random", "random", scheduler=cluster[0])


def test_faulty_players_on_workers(cluster):
    def loops(game):
        while True:
            pass

    for error in (SystemExit(0), KeyboardInterrupt()):

        def leaves(game, error=error):
            raise error

        with pytest.raises(outplay.GameError, match=r"in leaves: the game or a player"):
            outplay.match("tictactoe", leaves, "random", scheduler=cluster[0])
    with pytest.raises(outplay.ArgumentError, match="could not be started"):
        outplay.match("tictactoe", "uci:./absent", "random", scheduler=cluster[0])
    result = outplay.match("tictactoe", loops, "random", games=2, clock=0.1, scheduler=cluster[0])
    assert result.standings[0].forfeits == 2


@pytest.mark.parametrize("name", ["tic_tac_toe", "pig(winscore=10)", "python_tic_tac_toe"])
def test_an_openspiel_game_plays_alike_on_workers(cluster, name):
    pyspiel = pytest.importorskip("pyspiel")
    pytest.importorskip("open_spiel.python.games")
    game = outplay.from_openspiel(pyspiel.load_game(name).new_initial_state(), key=lambda state: str(state))
    game.play(game.moves()[0])
    here = moves_of(game, "random", "random", seed=1)
    assert moves_of(game, "random", "random", seed=1, scheduler=cluster[0]) == here


def test_a_script_without_a_main_guard_can_send_its_own_class_and_a_lambda(tmp_path):
    script = write_race(tmp_path, 20)
    script.write_text(
        script.read_text()
        + "\nplayers = Race(1), lambda game: steps()[0]\n"
        + "match = lambda n: outplay.match(Race(1), *players, depth=3, games=4, seed=1, workers=n)\n"
        + "print(match(None) == match(1))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=200)
    assert (done.stdout, done.stderr) == ("True\n", "")


def test_a_timeout_that_dask_leaves_unread_as_it_closes_is_not_reported(monkeypatch, caplog):
    """On a busy machine, the wait between two batches of messages can end just as its event loop does."""
    from distributed.batched import BatchedSend

    start, unread = BatchedSend.start, []

    def start_and_time_out(sender, comm):
        unread.append(asyncio.get_running_loop().create_future())
        unread[-1].set_exception(TimeoutError("Timeout"))
        start(sender, comm)

    monkeypatch.setattr(BatchedSend, "start", start_and_time_out)
    assert outplay.match("tictactoe", "random", "random", games=2, workers=1).games == 2
    assert len({future.get_loop() for future in unread}) == 2  # the scheduler's and the client's
    unread.clear()
    assert "never retrieved" not in caplog.text


def test_a_file_of_positions_keeps_its_order_and_its_errors(cluster, tmp_path):
    path = tmp_path / "positions.txt"
    path.write_text("44\n448\n" + "".join(f"{a}{b}\n" for a in "1234" for b in "567") + "9\n")
    here, there = (
        answers("best", "connect4", "--nodes", 900, "--file", path, *where, status=2)
        for where in ([], ["--scheduler", cluster[0]])
    )
    assert [{**found, "seconds": 0} for found in here] == [{**found, "seconds": 0} for found in there]
    done = run("solve", "connect4", "--file", "-", "--scheduler", cluster[0], stdin="4455 18\n")
    assert "1 of 1 match" in done.stderr


def test_an_exception_on_a_worker_is_placed_in_the_users_file(cluster, tmp_path):
    done = run("match", write_race(tmp_path, last="(1 // 0)"), "random", "random", "--scheduler", cluster[0])
    assert done.returncode == 2
    assert "race.py, line 20, in payoff: ZeroDivisionError" in done.stderr


def test_without_dask_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(outplay.OutplayError, match=r'pip install "\.\[cluster\]"'):
        outplay.match("tictactoe", "random", "random", workers=2)


def test_dask_is_imported_only_for_workers():
    for command in (["--help"], ["match", "--help"], ["match", "tictactoe", "random", "random"]):
        imported = run(*command, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        assert "dask" not in imported
        assert "--help" not in command or not ("llvmlite" in imported or "numpy" in imported)


def test_a_record_keeps_its_moves_on_a_worker(cluster):
    """Black is a queen down, and can draw only because the position has been seen twice."""
    record = '[FEN "k7/8/8/8/8/8/8/1Q5K w - - 0 1"]\n\n1. Kh2 Ka7 2. Kh1 Ka8 3. Kh2 Ka7 4. Kh1 *\n'
    command = ("best", "chess", "--depth", 2, "--file", "-", "--scheduler", cluster[0])
    (answer,) = answers(*command, stdin=record)
    assert (answer["move"], answer["value"], answer["game_number"]) == ("a7a8", 0, 1)
