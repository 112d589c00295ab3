import dataclasses
import json
import logging
import statistics
from html.parser import HTMLParser

import pytest
from commands import answers, run

import outplay

PILE = '''
import outplay


class Pile(outplay.Game):
    """Whoever takes the last wins, so a multiple of `most + 1` is lost."""

    hint_sides = ("<b>one</b>", "two")

    def __init__(self, size=7, most=2):
        self.left, self.most, self.player = size, most, 0

    def moves(self):
        return [taken for taken in range(1, self.most + 1) if taken <= self.left]

    def play(self, taken):
        self.left, self.player = self.left - taken, 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1


def is_one(game, move):
    return move == 1


def is_nine(game, move):
    return move == 9
'''


@pytest.fixture(scope="module")
def pile(tmp_path_factory):
    (path := tmp_path_factory.mktemp("study") / "pile.py").write_text(PILE)
    return path


def test_random_tictactoe_has_its_known_odds():
    (found,) = outplay.study("tictactoe", player="random", games=5000, ladder="none", seed=1)
    first, second = found.seats
    assert first.low < 737 / 1260 < first.high < first.low + 0.03
    assert second.low < 121 / 420 < second.high
    assert found.draws_low < 8 / 63 < found.draws_high
    assert first.payoff == -second.payoff == pytest.approx(first.wins - second.wins)
    assert found.plies_low < 3203 / 420 < found.plies_high
    assert list(found.lengths) == [5, 6, 7, 8, 9] and found.exact == (0, 0)
    choices = sum(games * sum(range(10 - plies, 10)) for plies, games in found.lengths.items())
    assert found.choices == pytest.approx(choices / found.plies / 5000)


def test_skill_matters_less_at_the_top_of_the_ladder():
    (found,) = outplay.study("tictactoe", games=30, ladder=[300, 600], seed=1)
    assert found.player == "mcts:nodes=200" and found.draws > 0.6
    bottom, top = found.skill
    assert (bottom.nodes, bottom.against, top.against) == (300, 0, 300)
    assert bottom.low > 0.7 and top.low < 0.5 < top.high


def test_a_grid_is_compiled_no_more_than_one_setting(pile, caplog):
    def compilations(vary):
        caplog.clear()
        with caplog.at_level(logging.INFO, "outplay"):
            found = outplay.study(pile, player="pvs:depth=20", games=2, vary=vary, ladder="none")
        return found, sum(message.startswith("Compiling") for message in caplog.messages)

    study, count = compilations({"size": "5..10", "most": [2, 3]})
    assert 0 < count <= 2  # the search and the solver
    assert len(study) == 12
    for found in study:
        is_won = found.setting["size"] % (found.setting["most"] + 1) > 0
        assert (found.seats[0].wins, found.exact[0]) == (is_won, 1 if is_won else -1)
    assert "All the games were the same one" in str(study)


def test_a_move_is_worth_what_its_denial_loses(pile):
    def worth(function, player):
        without = f"{pile}:{function}"
        (found,) = outplay.study(pile, player=player, games=4, without=without, ladder="none", seed=1)
        return [(denial.seat, denial.worth) for denial in found.without]

    assert worth("is_one", "pvs:depth=20") == [(0, 2), (1, 0), (None, 1)]
    assert worth("is_nine", "random") == [(0, 0), (1, 0), (None, 0)]


@pytest.mark.parametrize(("game", "seats"), [("pig:target=20", 2), ("leduc", 2), ("hearts", 4)])
def test_chance_hidden_hands_and_more_seats(game, seats, tmp_path, monkeypatch):
    monkeypatch.setattr("outplay.studying.inquiry.Inquiry._exact", lambda *_: None)
    kept = tmp_path / "games"
    (found,) = outplay.study(game, player="random", games=12, ladder="none", seed=1, checkpoint=kept)
    games = list(map(json.loads, kept.read_text().splitlines()))
    means = [statistics.fmean(each["payoffs"][seat] for each in games) for seat in range(seats)]
    assert [seat.payoff for seat in found.seats] == pytest.approx(means)
    assert sum(seat.wins for seat in found.seats) + found.draws == pytest.approx(1)
    assert found.distinct > 6


def test_a_stopped_study_goes_on_to_the_same_findings(pile, tmp_path):
    options = {"player": "random", "games": 30, "vary": "size=5,6", "ladder": "none", "seed": 3}
    page, seen = tmp_path / "page.html", []

    def stop(played, total):
        if played == 40:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        outplay.study(pile, **options, out=page, on_progress=stop)
    assert [path.name for path in tmp_path.iterdir()] == ["page.html.unfinished"]
    with pytest.raises(outplay.ArgumentError, match="seed"):
        outplay.study(pile, **options | {"seed": 4}, out=page)
    resumed = outplay.study(pile, **options, out=page, on_progress=lambda played, _: seen.append(played))
    assert seen == list(range(40, 61)) and resumed == outplay.study(pile, **options)
    assert list(tmp_path.iterdir()) == [page]


def test_the_command_on_workers_writes_a_page_of_plots(pile, tmp_path):
    page, tags = tmp_path / "page.html", []
    options = ["--player", "random", "--games", 20, "--vary", "size=5..6", "--ladder", "none", "--seed", 3]
    found = answers("study", pile, *options, "--workers", 2, "--out", page)
    alone = outplay.study(pile, player="random", games=20, vary="size=5..6", ladder="none", seed=3)
    assert found == json.loads(json.dumps([dataclasses.asdict(each) for each in alone]))
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(text := page.read_text(encoding="utf-8"))
    assert sum(tag == "svg" for tag, _ in tags) >= 3 and not any("src" in given for _, given in tags)
    assert "&lt;b&gt;one" in text and "<b>one" not in text
    assert run("study", pile, *options).stdout.strip() == str(alone)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"vary": "sise=1..3"}, "size"),
        ({"vary": "size=3..1"}, "goes upwards"),
        ({"vary": "size=0..1"}, "size=0: the game is over"),
        ({"vary": "size=1..99999999999"}, "up to 1,000"),
        ({"vary": ["size=1,2", "size=3"]}, "twice"),
        ({"without": len}, "move"),
        ({"ladder": "25,many"}, "ladder"),
        ({"out": "page.pdf"}, "html"),
        ({"player": lambda game: 99}, "illegal move"),
    ],
)
def test_refusals(pile, options, words):
    with pytest.raises(outplay.OutplayError, match=words):
        outplay.study(pile, **{"player": "random", **options})
