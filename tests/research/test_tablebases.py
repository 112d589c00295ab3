import errno
import os
import pickle
from pathlib import Path

import pytest
from commands import answers, run, write_race
from effort import is_long
from graphs import bridged, random_graph
from research_games import Chase, Cram, after, mover_wins, whole_graph

import outplay
from outplay.algorithms.tabulating import listing, sharing, workings

STORED = Path(__file__).with_name("version_1")


def chase_name(game):
    return *game.places.values(), game.fee, game.player


def scores_in(table, name):
    return {name(game): (entry.values[0], entry.plies) for game, entry in table.items()}


@pytest.mark.parametrize("prepare", [lambda game: game, bridged])
def test_every_value_and_distance_among_cycles(tmp_path, prepare):
    table = outplay.tabulate(game := prepare(Chase()), tmp_path / "chase")
    truth = whole_graph(game, chase_name)
    assert scores_in(table, chase_name) == truth
    assert len(table) == len(truth) and "fifty-move" in table.note and os.listdir(tmp_path) == ["chase"]
    for position in table:
        if position.moves():
            found, (value, plies) = outplay.search(position, tablebase=table), truth[chase_name(position)]
            assert (found.values[0], found.plies, found.exact) == (value, plies, plies is None)
            assert truth[chase_name(after(position, found.move))] == (value, plies and plies - 1)


def test_random_graphs(tmp_path):
    for seed in range(25):
        game = random_graph(seed, cycles=0.3, size=24)
        table = outplay.tabulate(game, tmp_path / f"graph{seed}")
        assert scores_in(table, lambda each: each.at) == whole_graph(game, lambda each: each.at), seed


def test_tromps_count_and_the_solvers_values(tmp_path):
    game = outplay.load("connect4:width=4,height=4")
    table = pickle.loads(pickle.dumps(outplay.tabulate(game, tmp_path / "four", memory_mb=1)))
    assert (len(table), table[game].outcome, table.note) == (161_029, "draw", None)
    position = outplay.load("connect4:width=4,height=4", "1122")
    known = outplay.search(position, tablebase=table, all_moves=True)
    assert known.algorithm == "tablebase" and known.exact
    assert [seen.value for seen in known.root_moves] == [
        table[after(position, n)].values[0] for n in range(1, 5)
    ]
    with pytest.raises(outplay.ArgumentError, match="another size"):
        outplay.search(outplay.load("connect4"), tablebase=table)


def test_a_search_looks_in_a_table_that_lacks_its_root(tmp_path):
    start = Cram(4, 4)
    later = after(start, (0, 1))
    table = outplay.tabulate(later, tmp_path / "later")
    assert start not in table and all(
        entry.value == mover_wins(game) for game, entry in table.items() if list(game.moves())
    )
    helped, alone = outplay.solve(start, tablebase=table), outplay.solve(start)
    assert (helped.exact, helped.value, helped.algorithm) == (True, alone.value, "solver")
    assert helped.nodes < alone.nodes
    deep = outplay.search(start, depth=8, tablebase=table)
    assert deep.outcome == alone.outcome and deep.nodes < outplay.search(start, depth=8).nodes


class Shuffling:
    """Workers whose answers come out of order."""

    is_here = False

    def __init__(self, spoil):
        self.spoil, self.parcels = spoil, 0

    def run(self, make, orders):
        station = make()
        self.spoil(station)
        while True:
            for answer in reversed([station(next(orders)) for _ in range(3)]):
                self.parcels += bool(answer and answer[1].heads)
                yield answer


@pytest.mark.parametrize("is_reordered", [False, True])
def test_workers_make_the_same_table(tmp_path, monkeypatch, is_reordered):
    """With no survey, the columns are widened while orders are out."""
    game = Backward()
    for module, name in ((sharing, "ALONE_SECONDS"), (listing, "SURVEY_GAMES")):
        monkeypatch.setattr(module, name, 0)
    monkeypatch.setattr("outplay.algorithms.tabulating.parcels.MOST_SENT", 3)
    monkeypatch.setattr("outplay.algorithms.tabulating.parcels.IDLE_SECONDS", 0)
    cluster = Shuffling(lambda station: setattr(station._game, "is_backward", is_reordered))
    monkeypatch.setattr("outplay.research.Cluster", lambda *_: cluster)
    table = outplay.tabulate(game, tmp_path / "table", workers=2)
    assert scores_in(table, Backward.name) == whole_graph(game, Backward.name)
    assert is_reordered or cluster.parcels > 10


class Backward(outplay.Game):
    """Lists its moves in either order, as another process may."""

    def __init__(self):
        self.piles, self.player, self.is_backward = [0, 0, 0], 0, False

    def name(self):
        return *self.piles, self.player

    def moves(self):
        found = [pile for pile in range(3) if sum(self.piles) < 12]
        return found[::-1] if self.is_backward and sum(self.piles) > 1 else found

    def play(self, move):
        self.piles[move] += 1 + (move == 2)
        self.player = 1 - self.player

    def payoff(self, player):
        return (self.piles[0] % 3 - 1) * (1 - 2 * player)


def test_a_full_disk_is_an_error_and_the_run_goes_on_later(tmp_path, monkeypatch):
    game, reserve, stages = outplay.load("connect4:width=4,height=4"), workings.Array.reserve, []

    def fill_up(array, size):
        if size > 1_000_000:
            with workings.safe_files.writing("the table"):
                raise OSError(errno.ENOSPC, "No space left on device")
        reserve(array, size)

    with monkeypatch.context() as patch, pytest.raises(outplay.OutplayError, match="No space"):
        patch.setattr(workings.Array, "reserve", fill_up)
        outplay.tabulate(game, tmp_path / "four")
    assert os.listdir(tmp_path) == ["four.unfinished"]
    monkeypatch.setattr(listing, "REPORT_SECONDS", 0)
    assert len(outplay.tabulate(game, tmp_path / "four", on_progress=stages.append)) == 161_029
    assert stages[0].positions > 20_000


def test_the_commands_and_what_they_refuse(tmp_path, monkeypatch):
    monkeypatch.setenv("OUTPLAY_COMPILE", "0")
    race, out = write_race(tmp_path, 7), tmp_path / "race.table"
    [made] = answers("tabulate", race, "--out", out)
    assert (made["positions"], made["outcome"], made["plies"], made["longest_win"]) == (14, "win", 5, 5)
    race.write_text("# The same rules.\n" + race.read_text())
    [found] = answers("solve", race, "--tablebase", out)
    assert (found["algorithm"], found["move"], found["plies"]) == ("tablebase", "1", 5)
    assert (
        "mistake" in (done := run("review", race, "--moves", "2 2", "--tablebase", out)).stdout
        or "blunder" in done.stdout
    )
    whole = out.read_bytes()
    for content, words in (
        (whole[:-1], "damaged"),
        (whole[:-9] + b"\xff" + whole[-8:], "damaged"),
        (b"", "not a file"),
    ):
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(outplay.ArgumentError, match=words):
            outplay.Tablebase(tmp_path / "bad", outplay.load(race))
    (tmp_path / "bad").write_text("mine")
    with pytest.raises(outplay.ArgumentError, match="--force"):
        outplay.tabulate(outplay.load(race), tmp_path / "bad")
    for edit, words in (
        ({"target": 8}, "TARGET has been edited"),
        ({"target": 7, "steps": (1, 3)}, "steps has been"),
    ):
        with pytest.raises(outplay.ArgumentError, match=words):
            outplay.Tablebase(out, outplay.load(write_race(tmp_path, **edit)))
    with pytest.raises(outplay.ArgumentError, match="chance"):
        outplay.tabulate(outplay.load("pig"), tmp_path / "pig")


def test_a_table_of_the_first_version_opens():
    table = outplay.Tablebase(STORED / "connect4.table", outplay.load("connect4:width=4,height=2"))
    assert len(table) == len(set(map(str, table))) == 741 and table.wins[0] > 0


@is_long
@pytest.mark.parametrize(
    ("pieces", "moves"),
    [
        ("8/8/8/5k2/8/8/1Q6/K7", 10),
        ("8/8/8/8/8/2k5/1R6/K7", 16),
        ("8/8/8/1k6/8/8/K5P1/8", 28),
        ("8/8/8/4k3/8/8/8/KBN5", 33),
    ],
)
def test_the_longest_mates(tmp_path, pieces, moves):
    game = outplay.load("chess", f"{pieces} w - - 0 1")
    table = outplay.tabulate(game, tmp_path / "table")
    assert table.longest_win == 2 * moves - 1
    assert moves == 33 or outplay.solve(game, tablebase=table).plies == 2 * moves - 1
