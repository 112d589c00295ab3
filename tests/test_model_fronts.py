"""`outplay train`, and models in the commands, in matches and on the web page."""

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

import outplay
from outplay.learning import networks, survey
from outplay.learning.model import Model


def save_untrained(folder, spec="tictactoe", seed=0):
    encoding, dice = survey.encoding(outplay.load(spec)), np.random.default_rng(seed)
    weights = networks.random_weights(encoding, dice)
    weights = {name: (w + dice.normal(0, 0.05, w.shape)).astype(np.float32) for name, w in weights.items()}
    folder.mkdir(exist_ok=True)
    Model(encoding, weights).save(folder)
    return folder


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return save_untrained(tmp_path_factory.mktemp("model"))


@pytest.fixture
def without_jax(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\nsys.modules['jax'] = sys.modules['optax'] = None\n"
    )
    return {"PYTHONPATH": os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])}


@pytest.mark.parametrize(("limit", "algorithm"), [("nodes", "puct"), ("depth", "pvs")])
def test_best_gives_the_librarys_answers_without_jax(model, without_jax, limit, algorithm):
    arguments = ("best", "tictactoe", "--file", "-", "--model", model, f"--{limit}", 3, "--seed", 1)
    for position, found in zip("15", answers(*arguments, stdin="1\n5\n", env=without_jax), strict=True):
        result = outplay.search(outplay.load("tictactoe", position), model=model, seed=1, **{limit: 3})
        assert (found["algorithm"], found["move"]) == (algorithm, str(result.move))
        assert found["value"] == pytest.approx(result.value) and result.value != 0


def test_play_review_and_explain_use_the_model(model):
    assert "Payoffs" in run("play", "tictactoe", "--seats", "engine,3", "--nodes", 9, "--model", model).stdout
    value = outplay.search(outplay.load("tictactoe"), depth=2, model=model).value
    assert answers("review", "tictactoe", "5", "--depth", 2, "--model", model)[0]["best_value"] == value
    assert answers("explain", "tictactoe", "--depth", 2, "--model", model)[0]["result"]["value"] == value
    with pytest.raises(outplay.ArgumentError, match="cannot show puct's tree"):
        outplay.explain(outplay.load("tictactoe"), model=model)


@pytest.mark.parametrize(
    "arguments",
    ["best connect4 --file -", "play connect4", "match connect4 puct random", "gtp", "review connect4 44"],
)
def test_another_games_model_is_refused_before_anything_else(model, arguments):
    done = run(*arguments.split(), "--model", model, stdin="4\n44\n")
    assert (done.returncode, done.stdout, done.stderr.count("trained on TicTacToe")) == (2, "", 1)


def test_gtp_plays_only_on_the_models_board(tmp_path):
    model = save_untrained(tmp_path, "othello:size=4")
    commands = "genmove b\nboardsize 6\ngenmove b\n"
    done = run("gtp", "othello:size=4", "--nodes", 5, "--model", model, stdin=commands)
    move, _, refusal, _ = done.stdout.split("\n\n")
    assert move.lower() in ("= b1", "= a2", "= d3", "= c4") and "size=4, not size=6" in refusal


def test_a_matchs_model_goes_to_the_algorithms_that_can_use_it(model):
    players = ("puct", "pvs", "pvs:model=none", "mcts", "random")
    done = run("match", "tictactoe", *players, "--depth", 1, "--games", 20, "--model", model, "--json")
    models = json.loads(done.stdout.splitlines()[0])["settings"]["models"]
    assert [digest is not None for digest in models] == [True, True, False, False, False]
    assert "--model goes to puct and pvs." in done.stderr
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
    def ignorant(features, legal):
        return np.zeros(legal.shape), np.zeros(len(legal))

    with pytest.warns(outplay.ModelWarning):
        assert len(played("puct:nodes=5", "pvs:depth=1", games=2, model=ignorant)) == 2


def test_the_server_plays_only_the_models_game_with_it(tmp_path):
    pytest.importorskip("fastapi")
    from fastapi.testclient import TestClient

    from outplay.web.app import create_app

    model = str(save_untrained(tmp_path, "connect4:width=4,height=4"))
    with pytest.raises(outplay.ModelError, match="Name the model's game"):
        create_app(model=model)
    client = TestClient(create_app(["connect4:width=4,height=4"], ["testserver"], model=model))
    assert [game["key"] for game in client.get("/api/games").json() if game["has_model"]] == ["connectfour"]
    for place, expected in [
        ({"game": "connectfour"}, True),
        ({"game": "connect4", "parameters": {"width": 4, "height": 4}}, True),
        ({"game": "connect4"}, False),
        ({"game": "tictactoe", "model": model}, False),
    ]:
        assert client.post("/api/position", json=place).json()["uses_model"] == expected
        if place["game"] != "connect4":
            found = client.post("/api/think", json={**place, "seconds": 0.01}).text.splitlines()[-1]
            assert (json.loads(found)["algorithm"] == "puct") == expected


def test_training_without_jax_names_the_extra(tmp_path, without_jax):
    done = run("train", "tictactoe", "--out", tmp_path / "run", env=without_jax)
    assert done.returncode == 2 and "learn extra" in done.stderr


def test_training_is_watched_interrupted_resumed_and_played_against(tmp_path):
    pytest.importorskip("optax")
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
