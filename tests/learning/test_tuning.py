"""`tune`."""

import random

import pytest
from commands import answers

import outplay
from outplay.learning.tuning.rewriting import Tunable

HARVEST = """import outplay

SIZE = 40  # é
WORTH = {"gold": 1.0, "dust": 4.0}


class Harvest(outplay.Game):
    '''Take from a pair of offers. Only gold counts.'''

    def __init__(self):
        self.turn, self.player = 0, 0
        self.gold, self.dust = [0, 0], [0, 0]
        self.luck = 1

    def moves(self):
        return [0, 1, 2] if self.turn < SIZE else []

    def play(self, move):
        self.luck = (self.luck * 37 + 11 * move + 5) % 101
        self.gold[self.player] += self.luck % 4
        self.dust[self.player] += self.luck // 4 % 4
        self.turn, self.player = self.turn + 1, 1 - self.player

    def lead(self, player):
        return 2 * (self.gold[player] - self.gold[1 - player])

    def payoff(self, player):
        return self.lead(player)

    def evaluate(self, player):
        return BODY


def worth(game, side):
    return WORTH["gold"] * game.gold[side] + WORTH["dust"] * game.dust[side]
"""


def harvest(tmp_path, body="worth(self, player) - worth(self, 1 - player)"):
    (path := tmp_path / "harvest.py").write_text(
        HARVEST.replace("return BODY", body if "return" in body else f"return {body}"), "utf-8"
    )
    return path


def test_a_wrong_weight_is_put_right_and_written_to_a_copy(tmp_path):
    path, out = harvest(tmp_path), tmp_path / "tuned.py"
    before = path.read_text("utf-8")
    [tuning] = answers("tune", path, "--rounds", 4, "--seed", 1, "--out", out)
    gold, dust = tuning["weights"]
    assert (gold["name"], gold["line"], gold["old"], dust["old"]) == ("WORTH['gold']", 4, 1, 4)
    assert abs(dust["new"]) < gold["new"] / 3
    assert tuning["low"] <= tuning["score"] <= tuning["high"]
    expected = before.replace('1.0, "dust": 4.0', f'{gold["new"]}, "dust": {dust["new"]}')
    assert (path.read_text("utf-8"), out.read_text("utf-8")) == (before, expected)


@pytest.mark.parametrize(
    ("body", "weights"),
    [
        (
            "3 * self.gold[player] - 3 * self.gold[1 - player] + 0.5 * self.dust[0] * (1 - 2 * player)",
            [3, 0.5],
        ),
        ("(7 * self.lead(player) + 5 * (SIZE - self.turn)) / 100", [7, 5]),
        ("sum(w * x for w, x in zip([2, -6], [self.gold[player], self.dust[player]]))", [2, 6]),
        (
            "side = 1\n        score = 0\n        for n in range(2):\n"
            "            if self.gold[side] > 3:\n"
            "                score += 8 * side if n == player else -8 * side\n"
            "        return score + min(self.dust[player], 9)",
            [8, 9],
        ),
    ],
)
def test_only_weights_are_found_and_the_old_ones_change_nothing(tmp_path, body, weights):
    game, dice = outplay.load(harvest(tmp_path, body)), random.Random(0)
    for _ in range(15):
        game.play(dice.choice(game.moves()))
    tunable = Tunable(game)
    assert sorted(place.value for place in tunable.places) == sorted(weights)
    same, other = (tunable.with_numbers([k * place.value for place in tunable.places]) for k in (1, 2))
    assert game.evaluate(1) == pytest.approx(same.evaluate(1)) != other.evaluate(1)
    assert game.payoff(0) == other.payoff(0)


def test_a_game_with_nothing_to_tune_is_refused(tmp_path):
    with pytest.raises(outplay.ArgumentError, match=r"evaluate has 0"):
        outplay.tune(outplay.load(harvest(tmp_path, "self.lead(player)")))
    with pytest.raises(outplay.ArgumentError, match="no evaluate"):
        outplay.tune(outplay.load("hex"))
