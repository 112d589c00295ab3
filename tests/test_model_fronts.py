"""`outplay train`, and models in the commands and in matches."""

import contextlib
import json
import os
import pty
import shlex
import signal
import subprocess
import sys

import numpy as np
import pytest
from commands import answers, run
from untrained import save_untrained

import outplay
from outplay.cli.commands import app


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return save_untrained(tmp_path_factory.mktemp("model"))


@pytest.fixture
def without_the_extra(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['matplotlib'] = None\n")
    return {"PYTHONPATH": os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])}


@pytest.mark.parametrize(("limit", "algorithm"), [("nodes", "puct"), ("depth", "pvs")])
def test_best_gives_the_librarys_answers_without_the_extra(model, without_the_extra, limit, algorithm):
    arguments = ("best", "tictactoe", "--file", "-", "--model", model, f"--{limit}", 3, "--seed", 1)
    arguments += ("--algorithm", algorithm)
    for position, found in zip("15", answers(*arguments, stdin="1\n5\n", env=without_the_extra), strict=True):
        result = outplay.search(
            outplay.load("tictactoe", position), model=model, algorithm=algorithm, seed=1, **{limit: 3}
        )
        assert (found["algorithm"], found["move"]) == (algorithm, str(result.move))
        assert found["value"] == pytest.approx(result.value) and result.value != 0


@pytest.fixture
def call(capsys, model):
    """A command with the model, in this process, which is quicker."""

    def call(command):
        app([*command.split(), "--model", str(model)], standalone_mode=False)
        return capsys.readouterr()

    return call


def test_play_review_and_explain_use_the_model(call, model):
    assert "(engine) plays" in call("play tictactoe --seats engine,3 --algorithm puct --nodes 9").out
    value = outplay.search(outplay.load("tictactoe"), depth=2, model=model).value
    assert json.loads(call("review tictactoe 5 --depth 2 --json").out.splitlines()[0])["best_value"] == value
    assert json.loads(call("explain tictactoe --depth 2 --json").out)["value"] == value
    with pytest.raises(outplay.ArgumentError, match="cannot show puct's tree"):
        call("explain tictactoe --algorithm puct")


def test_a_review_keeps_the_games_units_with_a_model_that_corrects_evaluate(capsys):
    def verdicts(*more):
        app(
            ["review", "checkers", "11-15 24-20 8-11 28-24", "--depth", "4", "--json", *more],
            standalone_mode=False,
        )
        lines = map(json.loads, capsys.readouterr().out.splitlines())
        return [(line["best_value"], line["judgement"]) for line in lines if "best_value" in line]

    assert len(usual := verdicts()) == 4 and "blunder" not in dict(usual).values()
    assert verdicts("--model", str(outplay.load("checkers").hint_model())) == usual


@pytest.mark.parametrize(
    "command", ["best connect4 --file -", "play connect4", "match connect4 puct random", "review connect4 44"]
)
def test_another_games_model_is_refused_before_anything_else(call, capsys, command):
    with pytest.raises(outplay.ModelError, match="trained on TicTacToe"):
        call(command)
    assert not capsys.readouterr().out


def test_gtp_plays_only_on_the_models_board(tmp_path):
    model = save_untrained(tmp_path, "othello:size=4")
    commands = "genmove b\nboardsize 6\ngenmove b\n"
    done = run("gtp", "othello:size=4", "--nodes", 5, "--model", model, stdin=commands)
    move, _, refusal, _ = done.stdout.split("\n\n")
    assert move.lower() in ("= b1", "= a2", "= d3", "= c4") and "size=4, not size=6" in refusal
    done = run("gtp", "--model", model, stdin=commands)
    assert (done.returncode, done.stdout) == (2, "") and "trained on Othello, not Go" in done.stderr


def test_a_matchs_model_goes_to_the_algorithms_that_can_use_it(call, model):
    done = call("match tictactoe puct pvs pvs:model=none mcts random --nodes 9 --games 20 --json")
    models = json.loads(done.out.splitlines()[0])["settings"]["models"]
    assert [digest is not None for digest in models] == [True, True, False, False, False]
    assert "--model goes to puct and pvs." in done.err
    with pytest.raises(outplay.ArgumentError, match="none of the players"):
        outplay.match("tictactoe", "mcts", "random", model=model)
    with pytest.raises(outplay.ModelError, match="player 'puct:model=missing': cannot read"):
        outplay.match("tictactoe", "puct:model=missing", "random")


def played(*players, **options):
    games = []
    outplay.match("tictactoe", *players, seed=1, **{"on_game": games.append, **options})
    return [game["moves"] for game in sorted(games, key=lambda game: game["number"])]


def test_a_match_keeps_its_model_and_is_not_resumed_with_another(model, tmp_path):
    folder, out, games = save_untrained(tmp_path / "run"), tmp_path / "match.jsonl", []

    def retrain(game):
        games.append(game["moves"])
        save_untrained(folder, seed=1)

    players = (f"pvs:model={folder},depth=1", "random")
    played(*players, games=6, out=out, on_game=retrain)
    assert games == played("pvs:depth=1", "random", games=6, model=model) != played(*players, games=6)
    with pytest.raises(outplay.ArgumentError, match="has been trained further"):
        played(*players, games=8, out=out)
    save_untrained(folder)
    assert len(played(*players, games=8, out=out)) == 2


def test_workers_are_sent_the_model(model, tmp_path):
    pytest.importorskip("distributed")
    folder = save_untrained(tmp_path / "run")

    def remove_it(game):
        (folder / "model.safetensors").unlink(missing_ok=True)
        return min(game.moves())

    here = played("puct:nodes=20", remove_it, games=4, model=model)
    save_untrained(folder)
    assert played("puct:nodes=20", remove_it, games=4, model=folder, workers=1) == here


def test_a_callable_guides_puct_and_leaves_alpha_beta_alone():
    def ignorant(features):
        return np.zeros((len(features), 9)), np.zeros(len(features))

    with pytest.warns(outplay.ModelWarning):
        assert len(played("puct:nodes=5", "pvs:depth=1", games=2, model=ignorant)) == 2


def test_training_without_the_extra_names_it(tmp_path, without_the_extra):
    done = run("train", "tictactoe", "--out", tmp_path / "run", env=without_the_extra)
    assert done.returncode == 2 and "learn extra" in done.stderr


def test_training_is_watched_interrupted_resumed_and_played_against(tmp_path):
    pytest.importorskip("matplotlib")
    arguments = ["train", "tictactoe", "--out", str(tmp_path / "my run"), "--simulations", "4", "--json"]
    leader, follower = pty.openpty()
    command, environment = [sys.executable, "-m", "outplay", *arguments], {**os.environ, "TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=follower, env=environment) as process:
        os.close(follower)
        try:
            seen = b""
            while b"policy loss" not in seen:
                seen += os.read(leader, 4096)
            process.send_signal(signal.SIGINT)
            with contextlib.suppress(OSError):  # how a terminal tells that it has been closed
                while more := os.read(leader, 4096):
                    seen += more
            first = json.loads(process.communicate(timeout=60)[0].splitlines()[0])
        finally:
            process.kill()
            os.close(leader)
    assert (process.returncode, first["round"]) == (130, 1) and b"The same command resumes" in seen

    done = run(*arguments, "--rounds", 1)
    (second,) = map(json.loads, done.stdout.splitlines())
    assert second["positions"] > first["positions"] and second["spent"]["training"] > 0
    assert f"Resuming from round {second['round'] - 1}\n" in done.stderr
    assert f"Round {second['round']} at " in done.stderr
    summary = {line[:11].strip(): line[11:] for line in done.stderr.splitlines()[-7:]}
    assert os.path.isfile(summary["model"]) and os.path.isfile(summary["plot"])
    played = run(*shlex.split(summary["to play"])[1:], "--nodes", 9, stdin="5\n")
    assert played.returncode == 0 and "(engine) plays" in played.stdout
