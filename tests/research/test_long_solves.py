import shutil
from pathlib import Path

import psutil
import pytest
from research_games import Cram

import outplay
from outplay.algorithms.long_solves import journal, manners, running, workers

STORED = Path(__file__).with_name("version_1")


@pytest.fixture(autouse=True)
def _small_notes(monkeypatch):
    monkeypatch.setattr(journal, "LEAST_WORK", 1 << 10)


@pytest.mark.parametrize("algorithm", ["solver", "dfpn"])
def test_runs_that_are_each_stopped_early_finish_between_them(tmp_path, monkeypatch, algorithm):
    game, path = Cram(4, 6), tmp_path / "checkpoint"
    monkeypatch.setattr(manners, "open_to", lambda *_: [manners.Manner(algorithm, 0)])
    whole, prepare = outplay.solve(game), manners.Attempt.prepare

    def stop_early(attempt, job, search):
        prepare(attempt, job, search)
        search.node_limit = search.most_nodes = whole.nodes // 4

    monkeypatch.setattr(manners.Attempt, "prepare", stop_early)
    results = [outplay.solve(game, checkpoint=path) for _ in range(30)]
    assert not results[0].exact and results[-1].exact
    assert {result.value for result in results if result.exact} == {whole.value}


def test_a_checkpoint_for_anything_else_is_refused_and_kept(tmp_path):
    outplay.solve(Cram(4, 4), checkpoint=(path := tmp_path / "checkpoint"))
    text, edited = path.read_text(), type("Cram", (Cram,), {"payoff": lambda self, player: player})
    for content, game, words in (
        (text, Cram(4, 4, hole=1), "another position"),
        (text, edited(4, 4), "Cram.payoff has been edited"),
        (text[:-9], Cram(4, 4), "damaged"),
        (text.replace('"facts": [', '"facts": [[[1], 0, 0, 0, 0], '), Cram(4, 4), "damaged"),
        ("my notes", Cram(4, 4), "not the checkpoint"),
    ):
        path.write_text(content)
        with pytest.raises(outplay.ArgumentError, match=words):
            outplay.solve(game, checkpoint=path)
        assert path.read_text() == content


def test_a_checkpoint_of_the_first_version_saves_its_work(tmp_path):
    game = outplay.load("connect4", "444443")
    resumed, whole = (
        outplay.solve(game, checkpoint=shutil.copy(STORED / "connect4.solve", tmp_path)),
        outplay.solve(game),
    )
    assert resumed.value == whole.value and resumed.nodes < whole.nodes


def test_workers_that_keep_dying_change_no_value(monkeypatch):
    class Mortal:
        """Two stations in turn, of which one is replaced now and then."""

        is_here, workers, shifts = False, 2, 0

        def run(self, make, orders, is_urgent):
            stations = [make(), make()]
            for Mortal.shifts, order in enumerate(orders):
                stations[0] = make() if Mortal.shifts % 7 == 6 else stations[0]
                yield stations[Mortal.shifts % 2](order)

    game = outplay.load("connect4", "444443")
    monkeypatch.setattr(workers, "SLICE_SECONDS", 0.002)
    monkeypatch.setattr(running, "ROUNDS", [running.Round(1000, 0.01)])
    monkeypatch.setattr("outplay.engine.Cluster", lambda *_: Mortal())
    assert outplay.Engine(4).solve(game, workers=2).value == outplay.solve(game).value and Mortal.shifts > 0


def test_a_worker_is_spared_the_light_proofs_of_another(monkeypatch):
    monkeypatch.setattr(journal, "LEAST_WORK", 1 << 40)
    monkeypatch.setattr(workers, "SLICE_SECONDS", 60)
    first, second = (workers.Station(Cram(4, 6), manners.Manner("solver", 0), 1 << 22) for _ in range(2))
    alone = first(workers.Order([], {0: []}, b""))
    helped = second(workers.Order([], {}, alone.light))
    assert helped.bounds == alone.bounds and helped.is_last and helped.nodes < alone.nodes / 10


def test_on_dask(tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(running, "ROUNDS", [running.Round(1000, 0.01)])
    monkeypatch.setattr("outplay.algorithms.tabulating.sharing.ALONE_SECONDS", 0.01)
    monkeypatch.setattr("outplay.algorithms.tabulating.sharing.MOST_BYTES_A_SECOND", 1e12)
    game = outplay.load("connect4", "444443")
    take, killed = workers._Post.take, []

    def kill_one(post, report):
        if not killed:
            own = [each for each in psutil.Process().children() if each.status() != psutil.STATUS_ZOMBIE]
            killed.append(next(each for each in own if "outplay.cluster.local" in each.cmdline()).kill())
        take(post, report)

    monkeypatch.setattr(workers._Post, "take", kill_one)
    shared = outplay.solve(game, workers=2)
    assert (shared.exact, shared.value) == (True, 1) and killed
    game = outplay.load("connect4:width=4,height=4")
    table = outplay.tabulate(game, tmp_path / "table", workers=2)
    assert (len(table), table[game].outcome) == (161_029, "draw")
