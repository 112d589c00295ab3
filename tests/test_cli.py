"""The command line."""

import dataclasses
import json
import os
import signal
import subprocess
import sys

import pytest
from commands import answers, posix_only, run, write_race

import outplay
from outplay.cli import _with_dashed_position


def test_json_has_the_results_fields_with_moves_as_text():
    (answer,) = answers("best", "tictactoe", "15", "--moves", "2")
    assert list(answer) == [field.name for field in dataclasses.fields(outplay.Result)]
    assert (answer["move"], answer["line"][0], answer["player"], answer["outcome"]) == ("3", "3", 1, "draw")
    (answer,) = answers("solve", "connect4", "--position=4455")
    assert (answer["value"], answer["exact"], answer["plies"]) == (18, True, 3)
    (answer,) = answers("solve", "tictactoe", "14253")
    assert (answer["move"], answer["line"], answer["values"]) == (None, [], [1, -1])


def test_an_infinite_value_is_null(tmp_path):
    (answer,) = answers("solve", write_race(tmp_path, 7, last="float('inf')"))
    assert (answer["value"], answer["outcome"], answer["move"]) == (None, "win", "1")


def test_perft_show_games_and_compile():
    assert answers("perft", "tictactoe", "--depth", 3)[0]["count"] == 504
    assert answers("show", "connect4:width=10,height=4", "10 1") == [
        {"position": "10 1", "player": 0, "moves": [str(n) for n in range(1, 11)], "payoffs": None}
    ]
    assert answers("show", "tictactoe", "14253")[0]["payoffs"] == [1, -1]
    assert "X O 3" in run("show", "tictactoe", "12").stdout
    assert {"tictactoe", "connect4", "kalah", "pig", "tree"} <= {game["name"] for game in answers("games")}
    assert answers("compile", "tictactoe")[0]["compiled"]


def test_people_see_a_trees_values_the_way_up_that_they_wrote_them():
    assert "value  6 for player 0" in run("best", "tree:minimiser_first=true").stdout


def test_help_does_not_load_the_compiler():
    imported = run("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "outplay.cli" in imported
    assert not any(name in imported for name in ("llvmlite", "numpy", "outplay.compiler"))


def test_a_search_does_not_load_numpy():
    imported = run("best", "tictactoe", "--depth", 1, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "outplay.compiler" in imported and "numpy\n" not in imported


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("best conect4", "Did you mean 'connect4'"),
        ("best connect4:widht=5", "Did you mean 'width'"),
        ("best connect4:width=0", "width must be"),
        ("best missing.py", "cannot read the game file"),
        ("best connect4 4444444", "move 7 (after '4 4 4 4 4 4'): '4' is illegal; legal moves: 1 2 3 5 6 7"),
        ("show tictactoe 14253 --moves 9", "the game is over"),
        ("best tictactoe --time nan", "time must be"),
        ("best tictactoe --depth -3", "depth must be"),
        ("solve tictactoe --threads 257", "from 1 to 256"),
        ("solve tictactoe --table-mb 1e9", "MB of memory"),
        ("solve tictactoe --file missing.txt", "cannot read missing.txt"),
        ("solve tictactoe 1 --file x", "give one of"),
        ("best pig --algorithm alphabeta", "use expectiminimax"),
        ("play tictactoe --seats human", "--seats needs 2"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    done = run(*arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_a_games_own_exception_is_placed_without_a_traceback(tmp_path):
    done = run("solve", write_race(tmp_path, last="(1 // 0)"))
    assert done.returncode == 2
    assert "race.py, line 20, in payoff: ZeroDivisionError" in done.stderr
    assert "Traceback (" not in done.stderr


def test_a_position_may_start_with_a_dash():
    assert _with_dashed_position(["show", "x", "--XO-- X", "--json"]) == [
        "show",
        "x",
        "--position=--XO-- X",
        "--json",
    ]
    assert _with_dashed_position(["best", "x", "--json", "-3"])[-1] == "--position=-3"
    assert _with_dashed_position(["best", "x", "-----xo--ox-----x"])[-1].startswith("--position=")
    assert _with_dashed_position(["best", "x", "--xo-xo--ox-----x"])[-1].startswith("--position=")
    assert _with_dashed_position(["best", "x", "--time", "-3"])[-1] == "-3"


def test_one_bad_record_does_not_stop_a_file(tmp_path):
    path = tmp_path / "positions.txt"
    path.write_text("4455 18\n\n448 0\n44455554221 -14\n")
    first, bad, last = answers("solve", "connect4", "--file", path, status=2)
    assert (first["value"], last["value"], bad["line_number"]) == (18, -15, 3)
    assert "line 3" in bad["error"]
    done = run("solve", "connect4", "--file", "-", stdin=path.read_text())
    assert "wrong: the file says -14" in done.stdout
    assert "1 of 2 match" in done.stderr
    assert (first["correct"], last["correct"], last["expected"]) == (True, False, {"value": -14})


def test_a_value_that_the_search_did_not_prove_is_not_marked_right():
    done = run("best", "connect4", "--depth", 1, "--file", "-", stdin="44 0\n")
    assert "not proved: the file says 0" in done.stdout
    assert "0 of 1 match the file's answers. 1 not proved." in done.stderr


def test_users_text_stays_text(tmp_path):
    path = write_race(tmp_path)
    path.write_text(
        path.read_text() + "\n    def __str__(self):\n        return '[red]a[/b] \\x1b]0;title\\x07'\n"
    )
    assert run("show", path).stdout.splitlines()[0] == r"[red]a[/b] \x1b]0;title\x07"


def test_play_with_a_hint_a_mistake_and_an_undo():
    done = run(
        "play",
        "tictactoe",
        stdin="hint\n0\nundo\n5\nundo\n" + "".join(f"{n}\n" for n in (1, 2, 4, 6, 7, 8, 9) * 2),
    )
    assert done.returncode == 0
    for text in ("Hint: ", "'0' is illegal", "nothing to undo", "Player 1 (engine) plays 5", "(engine) wins"):
        assert text in done.stdout


def test_play_rolls_the_dice_between_engines():
    done = run("play", "pig:target=12", "--seats", "2,engine", "--depth", 3, "--seed", 1)
    assert "The die shows" in done.stdout
    assert " points to " in done.stdout.splitlines()[-1]


@posix_only
def test_ctrl_c_gives_the_best_move_so_far_and_a_terminal_sees_progress():
    leader, follower = os.openpty()
    command = [sys.executable, "-m", "outplay", "best", "connect4", "--time", "3600", "--json"]
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "120"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=follower, env=environment) as process:
        os.close(follower)
        try:
            seen = b""
            while b" nodes " not in seen:
                seen += os.read(leader, 4096)
            process.send_signal(signal.SIGINT)
            answer = json.loads(process.communicate(timeout=60)[0])
        finally:
            process.kill()
            os.close(leader)
    assert (process.returncode, answer["move"] in "1234567", answer["depth"] > 0) == (0, True, True)
