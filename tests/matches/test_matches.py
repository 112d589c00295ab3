"""Matches in one process: players, openings, endings and the command line."""

import functools

import pytest
from commands import answers, run, write_race

import outplay
from outplay.games.connect4 import ConnectFour


def played(*arguments, **options):
    games = []
    return outplay.match(*arguments, **{"seed": 1, **options}, on_game=games.append), games


def first_move(game):
    return next(iter(game.moves()))


class Shuttle(outplay.Game):
    hint_compile = False

    def __init__(self, limit=0, players=2):
        self.limit, self.players, self.turns, self.player = limit, players, 0, 0

    def moves(self):
        return ["go"]

    def play(self, move):
        self.turns += bool(self.limit)
        self.player = (self.player + 1) % self.players

    def payoff(self, player):
        return 0

    def hint_drawn(self):
        return 0 < self.limit <= self.turns


class Bids(outplay.Game):
    players, zero_sum = 3, False

    def __init__(self):
        self.bids, self.player = [], 0

    def moves(self):
        return [1, 2, 3] if len(self.bids) < 3 else []

    def play(self, move):
        self.bids.append(move)
        self.player = len(self.bids) % 3

    def payoff(self, player):
        return self.bids[player]


def test_the_last_json_line_is_the_result_even_after_a_clean_sweep():
    *games, result = answers("match", "connect4", "pvs:depth=6", "random", "--games", 10, "--seed", 2)
    assert [game["number"] for game in games] == list(range(1, 11))
    assert [result[name] for name in ("games", "wins", "draws", "losses", "elo_high")] == [10, 10, 0, 0, None]
    assert 0 < result["elo_low"] < result["elo"]


def test_each_opening_is_new_and_is_played_from_both_sides():
    result, games = played("connect4", "pvs", "pvs", depth=2, games=40)
    assert len({tuple(game["moves"][: game["opening_plies"]]) for game in games}) == 20
    for one, other in zip(games[::2], games[1::2], strict=True):
        assert (one["players"], other["players"]) == (["pvs", "pvs #2"], ["pvs #2", "pvs"])
        assert one["moves"] == other["moves"]
    assert (result.wins, result.elo) == (result.losses, 0)
    assert played("connect4", "pvs", "pvs", depth=2, games=40)[1] == games
    assert played("connect4", "pvs", "pvs", depth=2, games=2, seed=5)[1][0]["moves"] != games[0]["moves"]


def test_openings_come_from_a_file_or_from_the_position_given(tmp_path):
    (tmp_path / "book.csv").write_text("position;score\r\n44;0\r\n123;1\r\n", encoding="utf-8-sig")
    _, games = played("connect4", "random", "random", games=6, openings=tmp_path / "book.csv")
    assert ["".join(g["moves"][: g["opening_plies"]]) for g in games] == [
        "44",
        "44",
        "123",
        "123",
        "44",
        "44",
    ]
    game = outplay.load("connect4:width=5", "33")
    assert {tuple(g["moves"][:2]) for g in played(game, "random", "random", games=4)[1]} == {("3", "3")}
    assert game.format_position() == "33"
    (tmp_path / "book.csv").write_text("44\n48\n")
    with pytest.raises(outplay.NotationError, match=r"book\.csv, line 2"):
        played("connect4", "random", "random", openings=tmp_path / "book.csv")


def test_another_class_plays_with_its_own_evaluation():
    class Contrary(ConnectFour):
        def evaluate(self, player):
            return -ConnectFour.evaluate(self, player)

    result, _ = played("connect4", {"usual": "auto", "contrary": Contrary}, depth=2, games=30)
    assert result.elo_low > 0
    assert [standing.name for standing in result.standings] == ["usual", "contrary"]


def test_classes_and_functions_come_from_files_and_must_keep_the_rules(tmp_path):
    path = write_race(tmp_path, 9)
    more = "class Wide(Race):\n    hint_compile = False\n    def moves(self):\n        return [1, 2, 3]\n"
    path.write_text(f"{path.read_text()}\n{more}\ndef steady(game, by=1):\n    return by\n")
    result, games = played(f"{path}:Race:start=2", f"{path}:Race:depth=9", f"{path}:steady:by=1", games=2)
    assert (result.wins, {sum(map(int, game["moves"])) for game in games}) == (2, {7})
    with pytest.raises(outplay.GameError, match="Wide does not have the rules"):
        played(f"{path}:Race", f"{path}:Wide:depth=1", "random", games=2)


def test_a_function_may_answer_with_a_result_and_forfeits_by_an_illegal_move():
    result, games = played("connect4", functools.partial(outplay.search, depth=1), lambda game: 99, games=2)
    assert (result.wins, result.standings[1].forfeits, games[0]["ending"]) == (2, 2, "illegal")
    with pytest.raises(ZeroDivisionError):
        played("connect4", lambda game: 1 // 0, "random", games=2)


@pytest.mark.parametrize(
    ("game", "ending", "plies"),
    [(Shuttle(), "repetition", 2), (Shuttle(limit=5), "rule", 5), (Shuttle(limit=99), "length", 20)],
)
def test_draws_end_a_game_that_still_has_moves(game, ending, plies):
    result, games = played(game, "random", "random", games=2, opening_plies=0, max_plies=20)
    assert (result.draws, games[0]["ending"], len(games[0]["moves"])) == (2, ending, plies)


def test_a_pair_of_games_shares_its_dice():
    _, games = played("pig:target=20", first_move, first_move, games=4)
    assert games[0]["moves"] == games[1]["moves"] != games[2]["moves"]


def test_three_seats_and_round_robins():
    result, _ = played(Bids(), lambda game: 3, lambda game: 2, first_move, games=6, opening_plies=1)
    assert result.standings[0].score > result.standings[1].score > result.standings[2].score
    result, games = played(Bids(), "random", "random", games=300)
    assert result.elo_low < 0 < result.elo_high
    assert [game["players"].index("random") for game in games[:3]] == [0, 2, 1]
    result, _ = played("connect4", ["pvs:depth=4", "pvs:depth=1", "random"], games=18)
    assert [standing.games for standing in result.standings] == [12, 12, 12]
    assert sum(s.wins for s in result.standings) == sum(s.losses for s in result.standings)


def test_a_clock_is_charged():
    _, games = played("connect4", "pvs:nodes=300", "random", clock="600+1", games=2)
    assert games[0]["ending"] == "finished"
    assert 0 < games[0]["seconds_left"][0] % 1 < 1
    assert games[0]["seconds_left"][1] == 600 + (len(games[0]["moves"]) - games[0]["opening_plies"]) // 2


def test_the_sprt_stops_early_either_way():
    result = answers("match", "connect4", "pvs:depth=3", "random", "--sprt", "-20", "80", "--seed", 1)[-1]
    assert (result["sprt"], result["games"] < 100, result["llr"] > 2.94) == ("H1", True, True)
    assert played("connect4", "random", "pvs:depth=3", sprt=(0, 80))[0].sprt == "H0"


def test_people_get_a_table_and_an_export_that_reads_back(tmp_path):
    path = tmp_path / "games.txt"
    done = run("match", "pig:target=10", "random", "random:name=other", "--games", 4, "--export", path)
    assert "95% interval" in done.stdout
    assert "\nother " in done.stdout
    assert "roll" in path.read_text()
    assert [bool(end["payoffs"]) for end in answers("show", "pig:target=10", "--file", path)] == [True] * 4


@pytest.mark.parametrize(
    ("players", "options", "message"),
    [
        (["random"], {}, "at least two players"),
        (["randon", "random"], {}, "Did you mean 'random'"),
        (["pvs:dpeth=3", "random"], {}, "Did you mean 'depth'"),
        (["pvs:level=11", "random"], {}, "player 'pvs:level=11': level must be"),
        (["uci:", "random"], {}, "give the engine's command"),
        (["uci:'a", "random"], {}, "cannot read the command"),
        (["missing.py:Class", "random"], {}, "cannot read the game file"),
        ([3.5, "random"], {}, "a player is"),
        (["random"] * 2, {"games": 0}, "games must be"),
        (["random"] * 2, {"time": -1}, "time must be"),
        (["random"] * 2, {"clock": "fast"}, "a clock is"),
        (["random"] * 2, {"sprt": "10,0"}, "elo0 below elo1"),
        (["random"] * 2, {"sprt": "0,10,2"}, "alpha and beta"),
        (["random"] * 2, {"workers": 0}, "workers must be"),
        (["random"] * 2, {"workers": 1, "scheduler": "127.0.0.1:1"}, "not both"),
        (["random"] * 2, {"out": "same", "export": "same"}, "different files"),
        (["random"] * 2, {"out": "no/such/folder"}, "cannot keep games"),
    ],
)
def test_bad_input_names_its_cause(players, options, message):
    with pytest.raises(outplay.ArgumentError, match=message):
        outplay.match("connect4", *players, **options)


def test_bad_input_on_the_command_line_has_status_2():
    done = run("match", "pig", "alphabeta", "random")
    assert (done.returncode, done.stdout) == (2, "")
    assert "player 'alphabeta': alphabeta is unsound" in done.stderr


def test_threads_reach_each_players_search(monkeypatch, capsys):
    from outplay.cli.commands import app

    asked, search = set(), outplay.Engine.search

    def watched(engine, game, **options):
        asked.add((options["depth"], options["threads"]))
        return search(engine, game, **options)

    monkeypatch.setattr(outplay.Engine, "search", watched)
    arguments = ["match", "tictactoe", "pvs:depth=1", "pvs:depth=2,threads=1", "--threads", "2", "-n", "2"]
    app(arguments, standalone_mode=False)
    assert asked == {(1, 2), (2, 1)} and "2 of 2 games" in capsys.readouterr().out
