import statistics
import sys
from pathlib import Path

import pytest
from commands import answers, run
from match_helpers import games_in, write_files

import outplay

MAZE = Path(__file__).resolve().parents[2] / "examples/maze.py"
MISTAKES = {
    "raises": ("def bot(game): return 1 / 0", "error", "ZeroDivisionError"),
    "unparsed": ("def bot(game) return", "start", "SyntaxError"),
    "unimported": ("import absent_module", "start", "absent_module"),
    "exits": ("import sys\ndef bot(game): sys.exit(0)", "error", "exit"),
    "dies": ("import os\ndef bot(game): os._exit(3)", "crash", "3"),
    "loops": ("def bot(game):\n    while True: pass", "hang", "move"),
    "asks": ("def bot(game): return input()", "error", "EOFError"),
    "cheats": ("def bot(game): return 10", "illegal", "10"),
}
if sys.platform == "linux":
    MISTAKES["hoards"] = ("def bot(game): return bytearray(500 << 20)", "memory", "200 MB")


class Purse(outplay.Game):
    players = 1

    def __init__(self):
        self.player, self.taken = 0, []

    def moves(self):
        return [1, 2, 3] if len(self.taken) < 2 else []

    def play(self, coins):
        self.taken.append(coins)

    def payoff(self, player):
        return sum(self.taken)


def test_each_mistake_forfeits_its_own_games_and_the_league_goes_on(tmp_path):
    talker = "print('{}')\ndef bot(game):\n    print('{}')\n    return min(game.moves())"
    sources = {name: source for name, (source, _, _) in MISTAKES.items()} | {"talks": talker}
    write_files(tmp_path, {f"{name}.py": source for name, source in sources.items()})
    players = [f"{name}.py:bot:name={name}" for name in sources]
    options = ["--seat", "1=random", "--memory-mb", 200, "--timeout", 2, "--games", len(players)]
    *games, result = answers("match", "tictactoe", *players, "--isolate", *options, cwd=tmp_path)
    played = {game["players"][0]: game for game in games}
    for name, (_, ending, words) in MISTAKES.items():
        assert (played[name]["ending"], played[name]["places"]) == (ending, [2, 1]), played[name]
        assert words in played[name]["forfeit"]["reason"]
    assert played["talks"]["ending"] == "finished"
    assert {each["name"] for each in result["standings"] if each["forfeits"]} == set(MISTAKES)


def test_isolation_changes_no_game_and_a_league_resumes(tmp_path):
    def highest(game):
        return max(game.moves())

    def moves(name, **options):
        outplay.match("tictactoe", highest, "random", seed=5, out=tmp_path / name, **options)
        return [game["moves"] for game in games_in(tmp_path / name)]

    assert len(moves("apart", games=2, isolate=True)) == 2
    apart, together = moves("apart", games=6, isolate=True), moves("together", games=6)
    assert len(apart) == 6 and [each[:1] for each in apart] == [each[:1] for each in together]
    with pytest.raises(outplay.ArgumentError, match="isolate"):
        moves("apart", games=8)


def test_every_entrant_as_the_eater_against_the_same_ghosts():
    games, players = [], {"lost": "random", "greedy": f"{MAZE}:greedy"}
    seats = {1: f"{MAZE}:chaser", 2: "random"}
    result = outplay.match(MAZE, players, seats=seats, by="payoff", games=40, seed=1, on_game=games.append)
    assert {tuple(game["players"][1:]) for game in games} == {tuple(seats.values())}
    ranked = [each for each in result.standings if not each.fixed]
    assert ranked[0].payoff > ranked[1].payoff
    for each in ranked:
        payoffs = [game["payoffs"][0] for game in games if game["players"][0] == each.name]
        assert len(payoffs) == 20 and each.payoff == pytest.approx(statistics.fmean(payoffs))
        assert each.payoff_high - each.payoff == pytest.approx(
            2.093 * statistics.stdev(payoffs) / 20**0.5, 0.01
        )


def test_one_player_games_are_ranked_by_payoff_and_a_forfeit_gains_nothing():
    players = {"low": lambda game: 2, "high": lambda game: 3, "wrong": lambda game: 4}
    result = outplay.match(Purse(), players, games=3)
    assert [(each.name, each.payoff) for each in result.standings] == [("high", 6), ("low", 4), ("wrong", 4)]


def test_the_cross_table(tmp_path):
    players, out = [f"random:name={name}" for name in "abc"], tmp_path / "games"
    done = run("match", "tictactoe", *players, "--games", 30, "--seed", 1, "--out", out)
    rows = [line.split() for line in done.stdout.splitlines()[-3:]]
    for own, *cells in (row[1:] for row in rows):
        for other, cell in zip((row[1] for row in rows), cells, strict=True):
            met = [game for game in games_in(out) if {own, other} == set(game["players"])]
            points = [(game["payoffs"][game["players"].index(own)] + 1) / 2 for game in met]
            assert cell == (f"{statistics.fmean(points):.0%}" if met else "-")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"seats": {2: "random"}}, "a seat"),
        ({"seats": ["random"]}, "as in 1=random"),
        ({"seats": {0: "random", 1: "random"}}, "every seat is fixed"),
        ({"seats": {1: "random"}, "sprt": "0,10"}, "two players who meet"),
        ({"by": "elo"}, "by score or by payoff"),
        ({"memory_mb": 100}, "needs isolate"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(outplay.ArgumentError, match=words):
        outplay.match("tictactoe", "random", "random", **options)
