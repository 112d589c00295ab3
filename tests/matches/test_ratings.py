"""Ratings rest on distinct games, lie on one scale, and have intervals that hold the truth."""

import math
import random
import zlib
from collections import Counter

import pytest
from commands import answers, run
from effort import some
from simulated_matches import World

import outplay
from outplay.arena.statistics import Sprt, elo_of, score_of

pytestmark = pytest.mark.filterwarnings("ignore:.*(nothing new|run out)")


def creature_of_habit(salt):
    def choose(game):
        moves = list(game.moves())
        return random.Random(zlib.crc32(f"{salt} {game.format_position()}".encode())).choice(moves)

    return choose


def rating(result):
    return pytest.approx((result.elo, result.elo_low, result.elo_high), abs=0.01)


class Wager(outplay.Game):
    """Each names a strength, and a biased coin then gives the odds that Elo promises."""

    hint_compile = False

    def __init__(self):
        self.named, self.player, self.winner = [], 0, None

    def moves(self):
        return [] if self.winner is not None else [0, 1] if len(self.named) == 2 else [-100, 0, 100]

    def probability(self, move):
        return score_of(self.named[move] - self.named[1 - move])

    def play(self, move):
        if len(self.named) == 2:
            self.winner, self.player = move, 0
        else:
            self.named.append(move)
            self.player = 1 if len(self.named) == 1 else outplay.CHANCE

    def payoff(self, player):
        return 1 if player == self.winner else -1


WORLDS = {
    "small": World((0, 0), 20),
    "lopsided": World((400, 0), 40),
    "drawish": World((30, 0), 60, draws=0.9),
    "few openings": World((0, 0), 60, openings=7, habit=1),
    "few openings and a clock": World((0, 0), 60, openings=7, habit=1, jitter=True),
    "seldom varying": World((0, 0), 100, openings=7, habit=0.9, draws_lots=True),
    "a tiny game played at random": World((100, 0), 60, openings=1, lines=1, draws_lots=True),
    "openings that suit a player": World((50, 0), 100, openings=7, suits=0.7),
    "round robin": World((100, 0, -100), 90),
    "drawish round robin": World((100, 0, -100), 90, draws=0.9),
    "round robin with a clock": World((100, 0, -100), 90, openings=5, habit=1, jitter=True),
    "four seats": World((300, 0, 0, -100), 96, seats=4),
    "one against three": World((100, 0), 60, seats=4),
    "five players for three seats": World((200, 100, 0, 0, -100), 90, seats=3),
}


@pytest.mark.parametrize("name", some(WORLDS))
def test_about_95_intervals_in_100_hold_the_truth(name):
    world = WORLDS[name]
    assert 0.925 <= world.coverage(300 if len(world.elos) == 2 else 160) <= 0.99


@pytest.mark.parametrize("world", [World((100, 0, -900), 60), World((300, 0, 0, -100, -200), 20)])
def test_intervals_hold_the_truth_after_perfect_scores(world):
    assert world.coverage(60) >= 0.925


@pytest.mark.parametrize("jitter", [False, True])
def test_repeats_do_not_pass_a_sequential_test(jitter):
    world = World((0, 0), 80, openings=5, habit=1, jitter=jitter)
    assert Counter(world.play(seed, Sprt(0, 100)).sprt for seed in range(30))["H1"] <= 2


def test_replaying_games_changes_no_rating_and_the_match_says_so():
    players, options = [creature_of_habit(1), creature_of_habit(2)], {"opening_plies": 1, "seed": 1}
    once = outplay.match("connect4", players, games=14, **options)
    with pytest.warns(UserWarning, match="nothing new to play"):
        often = outplay.match("connect4", players, games=100, **options)
    assert (once.elo, once.elo_low, once.elo_high) == rating(often)
    assert (once.repeats, once.exhausted, often.repeats, often.exhausted) == (0, False, 86, True)


def test_a_resumed_match_remembers_what_has_been_played(tmp_path):
    command = ["match", "connect4", "pvs:depth=3", "pvs:depth=1", "--opening-plies", 1, "--seed", 1]
    answers(*command, "--games", 15, "--out", tmp_path / "out")
    resumed = answers(*command, "--games", 40, "--out", tmp_path / "out")[-1]
    assert (resumed, resumed["repeats"]) == (answers(*command, "--games", 40)[-1], 26)
    table = run(*command, "--games", 40, "--out", tmp_path / "out").stdout
    assert "rest on 14 distinct games" in table and "nothing new to play" in table


@pytest.mark.parametrize(
    ("openings", "distinct"),
    [(["12", "12", "12", "45"], 4), (["1234", "3214", "1432", "45"], 4), (["111", "1", "11", "45"], 4)],
    ids=["duplicated", "transposed", "along one game"],
)
def test_openings_that_come_to_the_same_count_once(tmp_path, openings, distinct):
    def leftmost(game):
        return min(game.moves())

    (tmp_path / "book").write_text("".join(f"{moves}\n" for moves in openings))
    result = outplay.match("connect4", leftmost, leftmost, games=8, openings=tmp_path / "book")
    assert (result.games - result.repeats, result.exhausted) == (distinct, False)


def test_a_sequential_test_gives_up_when_there_is_nothing_new():
    result = outplay.match("connect4", "pvs:depth=3", "pvs:depth=1", opening_plies=1, sprt=(0, 10), seed=1)
    assert (result.sprt, result.exhausted, result.games - result.repeats) == (None, True, 14)
    assert result.games < 300


def test_games_that_coincide_by_chance_are_evidence():
    result = outplay.match(Wager(), lambda game: 100, lambda game: 0, games=600, seed=1)
    assert (result.repeats, result.exhausted) == (0, False)
    assert result.elo == pytest.approx(elo_of(result.wins / 600))
    assert 50 < result.elo_low < 100 < result.elo_high < 150


def test_a_round_robin_is_rated_on_one_scale():
    players = {str(elo): lambda game, elo=elo: elo for elo in (100, 0, -100)}
    standings = outplay.match(Wager(), players, games=3000, seed=1).standings
    assert [standing.elo for standing in standings] == pytest.approx([100, 0, -100], abs=15)


@pytest.mark.parametrize("games", [2000, 1990])
def test_the_fit_agrees_with_zermelos_iteration_however_the_games_fall(games, monkeypatch):
    from outplay.arena.standings import Tally

    wins, add = Counter(), Tally.add

    def watched(tally, record, identity):
        wins[
            tuple(int(name) for _, name in sorted(zip(record["places"], record["players"], strict=True)))
        ] += 1
        add(tally, record, identity)

    monkeypatch.setattr(Tally, "add", watched)
    result, strengths = World((300, 100, 0, -50, -200), games).play(1), [1.0] * 5
    for _ in range(500):
        strengths = [
            sum(wins[one, other] for other in range(5))
            / sum((wins[one, other] + wins[other, one]) / (own + strengths[other]) for other in range(5))
            for one, own in enumerate(strengths)
        ]
    elos = [400 * math.log10(strength) for strength in strengths]
    assert [s.elo for s in result.standings] == pytest.approx([elo - sum(elos) / 5 for elo in elos], abs=1)


def test_perfect_scores_get_finite_ratings_in_the_right_order():
    best, middle, worst = World((5000, 0, -5000), 60).play(1).standings
    assert 0 < best.elo_low < best.elo < best.elo_high == math.inf
    assert -math.inf < middle.elo_low < middle.elo == 0 < middle.elo_high < math.inf
    assert (worst.elo, worst.elo_low) == (pytest.approx(-best.elo), -math.inf)


def test_a_hopeless_player_does_not_blur_the_others():
    good, fair, hopeless = World((150, 0, -5000), 600).play(1).standings
    assert (good.elo, hopeless.in_average, hopeless.elo_low) == (pytest.approx(-fair.elo), False, -math.inf)
    assert (
        hopeless.elo_high < fair.elo_low < -75 < fair.elo_high < 0 < good.elo_low < 75 < good.elo_high < 130
    )


def test_a_player_without_games_is_unrated():
    *_, absent = World((0, 0, 0), 2).play(1).standings
    assert (absent.games, absent.elo, absent.elo_low, absent.elo_high) == (0, 0, -math.inf, math.inf)
