import hashlib
import json
import subprocess
import sys
from pathlib import Path

import pytest
from commands import run, write_race
from graphs import random_graph
from research_games import Cram, mover_wins

import outplay

STORED = Path(__file__).with_name("version_1")


def resealed(path, lines):
    """With a true checksum, so that only the replay can find the fault."""
    texts = list(map(json.dumps, lines))
    seal = json.dumps({"sha256": hashlib.sha256("".join(texts).encode()).hexdigest()})
    path.write_text("\r\n".join([*texts, seal]))
    return path


@pytest.mark.parametrize("algorithm", ["auto", "dfpn"])
def test_a_win_is_proved_and_no_move_can_be_left_out_or_misled(tmp_path, algorithm):
    game, path = Cram(4, 4), tmp_path / "proof"
    outplay.solve(game, proof=path, algorithm=algorithm)
    assert (
        outplay.verify(game, path).reason == f"player {int(not mover_wins(game))} wins, and gets at least 1"
    )
    header, *lines, _ = map(json.loads, path.read_text().splitlines())
    assert outplay.verify(game, resealed(tmp_path / "same", [header, *lines]))
    for place in range(0, len(lines), len(lines) // 12):
        (name, target), *rest = lines[place].items()
        for changed in ({}, {name: 0}, {"9,9": target}, {name: None if target else len(lines) - 1}):
            altered = [header, *lines[:place], changed | dict(rest), *lines[place + 1 :]]
            assert not outplay.verify(game, resealed(tmp_path / "altered", altered))
    header["claims"][0]["payoff"] = 2
    assert "pays only 1" in outplay.verify(game, resealed(tmp_path / "altered", [header, *lines])).reason
    assert "another" in outplay.verify(Cram(4, 4, hole=0), path).reason


def test_games_with_draws_and_cycles(tmp_path):
    seen = set()
    for seed in range(20):
        game = random_graph(seed, cycles=0.3, size=24)
        result = outplay.solve(game, proof=tmp_path / "proof")
        verdict = outplay.verify(game, tmp_path / "proof")
        assert verdict and ("wins" in verdict.reason) == (result.outcome != "draw"), seed
        seen.add(result.outcome)
    assert seen == {"win", "draw", "loss"}


def test_the_commands_and_a_checker_with_no_compiler(tmp_path):
    race, path = write_race(tmp_path, 7), tmp_path / "race.proof"
    assert run("solve", race, "2", "--proof", path, env={"OUTPLAY_COMPILE": "0"}).returncode == 0
    done = run("verify", race, path)
    assert done.returncode == 0 and "from 2, player 1 wins" in done.stdout
    script = f"""import outplay, sys
assert outplay.verify(outplay.load({str(race)!r}), {str(path)!r})
print(*sys.modules)"""
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert "outplay.algorithms" not in modules and "llvmlite" not in modules
    text = path.read_text()
    for content in (
        "",
        text[: len(text) // 2],
        text.rpartition('{"sha')[0],
        text + "{}",
        text.replace('"payoff": 1', '"payoff": 0'),
    ):
        (tmp_path / "bad").write_text(content)
        assert not outplay.verify(outplay.load(race), tmp_path / "bad")
    done = run("verify", write_race(tmp_path, 7, last=2), path)
    assert done.returncode == 1 and "other rules: Race.payoff has been edited" in done.stdout


def test_no_proof_is_written_of_what_is_not_solved(tmp_path):
    result = outplay.solve(outplay.load("connect4"), time=0.01, proof=tmp_path / "proof")
    assert "before a proof" in result.note and not list(tmp_path.iterdir())


def test_a_proof_of_the_first_version_holds():
    verdict = outplay.verify(outplay.load("tictactoe"), STORED / "tictactoe.proof")
    assert (verdict.position, verdict.reason) == ("51", "player 0 does not lose, and player 1 does not lose")
