"""Short seeded runs of `train`."""

import os
import shutil

import pytest
from learned_games import Bonus, Wager, after
from untrained import save_untrained

import outplay
from outplay.learning import checkpoint
from outplay.learning.checkpoint import Checkpoint
from outplay.learning.replay import Replay
from outplay.models.model import load_model

pytest.importorskip("matplotlib")


def lost_lines(engine, model, game, seat, nodes):
    if not (moves := list(game.moves())):
        return game.payoff(seat) < 0
    if game.player == seat:
        moves = [engine.search(game, model=model, algorithm="puct", nodes=nodes).move]
    return sum(lost_lines(engine, model, after(game, move), seat, nodes) for move in moves)


def test_tictactoe_is_learnt_until_no_line_of_play_beats_it(tmp_path):
    game, engine, rounds = outplay.load("tictactoe"), outplay.Engine(table_mb=1), []
    last = outplay.train(game, tmp_path / "run", rounds=16, seed=1, threads=2, on_progress=rounds.append)
    assert lost_lines(engine, save_untrained(tmp_path / "random"), game, 1, 8) > 20
    for seat in (0, 1):
        assert lost_lines(engine, tmp_path / "run", game, seat, 8) == 0
        assert lost_lines(engine, tmp_path / "run", game, seat, 50) == 0
    assert [each.round for each in rounds] == list(range(1, 17))
    assert last == rounds[-1]
    assert last.value_loss < rounds[0].value_loss / 5
    assert last.elo > 50
    assert sum(last.spent.values()) == pytest.approx(last.seconds)
    assert last.verdict == vars(load_model(tmp_path / "run").verdict)
    assert last.verdict["low"] <= last.verdict["score"] <= last.verdict["high"]
    assert (tmp_path / "run/progress.png").read_bytes().startswith(b"\x89PNG")


@pytest.fixture(scope="module")
def bonus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bonus")
    outplay.train(Bonus(), folder, rounds=4, seed=1, threads=1)
    return folder


def test_extra_turns_and_passes_are_learnt_without_hints(bonus):
    """No search at all for the policy, and one ply for the small network."""
    for stones in (4, 5, 6, 8, 9, 10, 11, 12, 13):
        game = Bonus(stones)
        if outplay.solve(game).outcome == "win":
            for limit in ({"nodes": 0, "algorithm": "puct"}, {"depth": 1}):
                child = after(game, outplay.search(game, model=bonus, **limit).move)
                assert outplay.solve(child).values[0] == 1, (stones, limit)


def test_chance_and_three_players_are_learnt(tmp_path):
    outplay.train(Wager(), tmp_path, rounds=4, seed=1, threads=1)
    assert outplay.search(Wager(), model=tmp_path, algorithm="puct", nodes=0).move == "safe"
    assert outplay.search(after(Wager(), "safe"), model=tmp_path, algorithm="puct", nodes=0).move == "roll"
    result = outplay.search(Wager(), model=tmp_path, depth=1)
    assert (result.algorithm, result.move) == ("maxn", "safe")
    assert result.values == pytest.approx((2, 7.5, 2), abs=1)


def test_a_seeded_run_repeats_and_a_resumed_one_goes_on(bonus, tmp_path):
    outplay.train(Bonus(), tmp_path, rounds=4, seed=1, threads=1)
    assert all(
        (load_model(tmp_path).weights[name] == own).all() for name, own in load_model(bonus).weights.items()
    )
    before = Checkpoint.load(tmp_path)
    last = outplay.train(Bonus(), tmp_path, rounds=1)
    resumed = Checkpoint.load(tmp_path)
    assert resumed.rounds == [*before.rounds, last]
    assert resumed.learner.steps > before.learner.steps
    assert (last.round, last.positions > before.latest.positions) == (5, True)


def test_the_latest_samples_are_kept_for_a_resumed_run(bonus, tmp_path, caplog):
    folder = shutil.copytree(bonus, tmp_path / "run")
    run, files = Checkpoint.load(folder), sorted((folder / "samples").iterdir())

    def kept():
        return len(Replay(folder, run, 1 << 30))

    assert run.latest.positions / 2 <= (before := kept()) < run.latest.positions
    files[-1].write_bytes(b"torn")
    assert 0 < kept() < before and "damaged" in caplog.text


def test_a_wide_game_is_learnt_by_puct(tmp_path):
    game = outplay.load("hex:size=3")
    outplay.train(game, tmp_path, rounds=3, seed=1, threads=1)
    move = outplay.search(game, model=tmp_path, algorithm="puct", nodes=0).move
    assert outplay.solve(after(game, move)).outcome == "loss"


def test_an_interrupted_run_still_measures_its_model(tmp_path, monkeypatch):
    monkeypatch.setattr("outplay.learning.rounds.HASTY_SECONDS", 0)

    def interrupt(latest):
        if latest.promoted and not latest.verdict:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        outplay.train(Bonus(), tmp_path, rounds=50, threads=1, on_progress=interrupt)
    assert load_model(tmp_path).verdict.games >= 2


def test_a_run_goes_on_from_a_position_with_fewer_moves(tmp_path):
    outplay.train(outplay.load("tictactoe"), tmp_path, rounds=1, threads=1)
    assert outplay.train(outplay.load("tictactoe", "519"), tmp_path, rounds=1, threads=1).round == 2


def test_a_model_alone_is_a_place_to_start_from(bonus, tmp_path):
    shutil.copy(bonus / "model.safetensors", tmp_path)
    first = outplay.train(Bonus(), tmp_path, rounds=1, threads=1)
    assert first.value_loss < Checkpoint.load(bonus).rounds[0].value_loss / 2


def test_rules_that_run_as_python_and_workers_train_too(tmp_path):
    pytest.importorskip("distributed")
    game = Bonus()
    game.hint_compile = False
    last = outplay.train(game, tmp_path, rounds=2, simulations=8, seed=1, workers=1)
    assert (last.round, last.positions > 400) == (2, True)
    assert not outplay.search(game, model=tmp_path, nodes=10).compiled


class Killed(BaseException):
    pass


@pytest.mark.parametrize("writes", range(5))
def test_dying_in_any_write_leaves_whole_files(bonus, tmp_path, monkeypatch, writes):
    folder, left = shutil.copytree(bonus, tmp_path / "run"), iter(range(writes))

    def die_half_way(handle):
        if next(left, None) is None:
            os.ftruncate(handle, 100)
            raise Killed

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", die_half_way)
        with pytest.raises(Killed):
            outplay.train(Bonus(), folder, rounds=3, threads=1)
    load_model(folder).check(Bonus())
    reached = Checkpoint.load(folder).latest.round
    assert outplay.train(Bonus(), folder, rounds=1, threads=1).round == reached + 1 >= 5


def test_a_folder_that_cannot_be_resumed_is_left_as_it_is(bonus, tmp_path):
    folder = shutil.copytree(bonus, tmp_path / "run")
    with pytest.raises(outplay.ModelError, match="trained on Bonus, not Wager"):
        outplay.train(Wager(), folder, rounds=1)
    with checkpoint.claimed(folder), pytest.raises(outplay.ArgumentError, match="another training run"):
        outplay.train(Bonus(), folder, rounds=1)
    (folder / checkpoint.FILE).write_bytes(b"torn")
    with pytest.raises(outplay.ModelError, match="damaged"):
        outplay.train(Bonus(), folder, rounds=1)
    assert (folder / checkpoint.FILE).read_bytes() == b"torn"
    assert load_model(folder).digest == load_model(bonus).digest


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"minutes": 0}, "minutes"),
        ({"minutes": float("nan")}, "minutes"),
        ({"rounds": 0}, "rounds"),
        ({"simulations": 1}, "simulations"),
        ({"width": 100}, "multiple of 64"),
        ({"out": ""}, "folder"),
        ({"out": __file__}, "not a folder"),
        ({"game": Bonus(0)}, "nothing to learn"),
    ],
)
def test_bad_arguments_are_refused(tmp_path, options, words):
    with pytest.raises(outplay.ArgumentError, match=words):
        outplay.train(**{"game": Bonus(), "out": tmp_path, **options})
