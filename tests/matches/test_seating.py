"""Every player gets every seat and every neighbour equally."""

import itertools
import math
import shutil
from collections import Counter
from pathlib import Path

import pytest
from commands import run
from match_helpers import games_in

import outplay
from outplay.arena.schedule import Schedule

pytestmark = pytest.mark.filterwarnings("ignore:.*(nothing new|run out|even out)")


RELEASED = Path(__file__).parent / "released"
"""Match files that the first release wrote."""


def spill(players, reach=1):
    return f"{RELEASED}/spill.py:players={players},reach={reach}"


def one_clumsy_player_among(count):
    return {"clumsy": lambda game: 1} | {f"neat {n}": lambda game: 0 for n in range(count - 1)}


def seatings(schedule, games):
    return [schedule.seating(number) for number in range(1, games + 1)]


@pytest.mark.parametrize("seats", range(3, 13))
def test_each_player_follows_each_other_from_each_seat_equally_often(seats):
    block = seats * (seats - 1) * (1 if seats % 2 else 2)
    played = seatings(Schedule(seats, seats, seed=seats), 3 * block)
    for start in range(0, len(played), block):
        met = Counter((at, s[at - 1], s[at]) for s in played[start : start + block] for at in range(seats))
        assert len(met) == seats * seats * (seats - 1)
        assert len(set(met.values())) == 1
    for start in range(0, len(played), seats):
        assert all(len(set(column)) == seats for column in zip(*played[start : start + seats], strict=True))


@pytest.mark.parametrize(("players", "seats"), [(3, 3), (4, 4), (5, 5), (6, 6), (7, 7), (5, 3), (6, 4)])
def test_every_seating_is_used_before_any_comes_again(players, seats):
    count = math.perm(players, seats)
    played = seatings(Schedule(players, seats, seed=1), 2 * count)
    assert (
        sorted(played[:count]) == sorted(played[count:]) == [*itertools.permutations(range(players), seats)]
    )


def test_a_match_of_one_set_favours_no_order():
    firsts = Counter(Schedule(5, 5, seed).seating(1) for seed in range(2400))
    assert len(firsts) == 24
    assert 65 < min(firsts.values()) <= max(firsts.values()) < 135


@pytest.mark.parametrize("openings", [2, 3, 6])
def test_no_opening_is_tied_to_an_order(openings):
    schedule = Schedule(4, 4, seed=1)
    assert len({(round_ % openings, schedule.order(round_)) for round_ in range(300)}) == 6 * openings


def test_a_short_round_robin_gives_everyone_games():
    assert set(Counter(itertools.chain(*seatings(Schedule(8, 2, seed=1), 16))).values()) == {4}


@pytest.mark.parametrize(
    ("seats", "reach", "games"), [(3, 1, 10), (4, 1, 24), (4, 2, 100), (5, 1, 20), (5, 2, 40), (6, 1, 120)]
)
def test_copies_of_a_player_are_rated_alike_whoever_sits_beside_the_clumsy_one(seats, reach, games):
    players = one_clumsy_player_among(seats)
    _, *neat = outplay.match(spill(seats, reach), players, games=games, opening_plies=0, seed=2).standings
    assert [standing.elo for standing in neat] == pytest.approx([neat[0].elo] * (seats - 1), abs=0.01)


def test_the_table_says_who_holds_several_seats():
    done = run("match", spill(4), "random:name=a", "random:name=b", "random:name=c", "-n", 12)
    assert [line for line in done.stdout.splitlines() if "seats" in line] == ["c holds 2 seats in each game."]
    result = outplay.match(spill(5), one_clumsy_player_among(3), games=20, opening_plies=0)
    assert [standing.seats for standing in result.standings] == [1, 1, 3]


def test_an_opening_is_rated_once_it_has_been_played_from_every_seat():
    def leftmost(game):
        return min(game.moves())

    result = outplay.match("connect4", leftmost, leftmost, games=3, opening_plies=0)
    assert (result.wins, result.losses, result.unrated, result.elo) == (2, 1, 1, 0)


@pytest.mark.parametrize(
    ("name", "game", "stored", "old"),
    [("four_seats", "spill.py", 10, 12), ("round_robin", "pig:target=2", 7, 12)],
)
def test_a_match_of_the_first_release_finishes_its_round_and_goes_on_in_balance(
    tmp_path, monkeypatch, name, game, stored, old
):
    monkeypatch.chdir(RELEASED)
    path = Path(shutil.copy(f"{name}.jsonl", tmp_path))
    before, players = path.read_bytes(), [f"random:name={letter}" for letter in "abcd"]
    for games in (stored, old + 5, old + 24, old + 24):
        assert outplay.match(game, players, games=games, out=path).games == games
    assert path.read_bytes().startswith(before)
    played = [tuple(record["players"]) for record in games_in(path)]
    seats = len(played[0])
    assert len(set(played[:old])) == (8 if seats == 4 else 12)
    assert Counter(played[old:]) == dict.fromkeys(
        itertools.permutations("abcd", seats), 24 // math.perm(4, seats)
    )
