"""`random` in the rules is chance."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from card_games import RolledPig
from commands import answers, run

import outplay
from outplay.formats import records

GAMES = Path(__file__).with_name("card_games.py")
SPARE = random.Random()


class Bet(outplay.Game):
    """Pick one of the draws that `ways` names, and be paid what it gives."""

    players = 1

    def __init__(self, *ways):
        self.ways, self.gain, self.player = list(ways), 0.0, 0

    def moves(self):
        return self.ways

    def play(self, way):
        self.gain, self.ways = float(self.draw(way)), []

    def payoff(self, player):
        return self.gain


class ByPython(Bet):
    MEANS = (3.5, 3, 4, 2.5, 2.75, 2, 3.5, 3.5, 0.5)

    def __init__(self, *ways):
        super().__init__(*ways)
        self.dice = random.Random()

    def draw(self, way):
        cards = [1, 2, 3]
        match way:
            case 0:
                return random.randint(1, 6)
            case 1:
                return random.randrange(0, 7, 3)
            case 2:
                return random.choice((1, 1, 10))
            case 3:
                return random.choices([0, 10], weights=[3, 1])[0]
            case 4:
                return max(random.sample([0, 1, 2, 3, 3], 3)) - 0.15
            case 5:
                random.shuffle(cards)
                return cards[0]
            case 6:
                return self.dice.randint(1, 6)
            case 7:
                return SPARE.randint(1, 6)
        return random.random()


class ByNumPy(Bet):
    MEANS = (2.5, 2.5, 2, 2.5, 2, 0.5)

    def __init__(self, *ways):
        super().__init__(*ways)
        self.dice = np.random.default_rng()

    def draw(self, way):
        cards = np.array([1, 2, 3])
        match way:
            case 0:
                return np.random.randint(6)
            case 1:
                return np.random.choice([0, 10], p=[0.75, 0.25])
            case 2:
                np.random.shuffle(cards)
                return cards[0]
            case 3:
                return self.dice.integers(0, 6)
            case 4:
                return self.dice.permutation(cards)[0]
        return self.dice.random()


@pytest.mark.parametrize("is_compiled", [True, False])
@pytest.mark.parametrize("cls", [ByPython, ByNumPy])
def test_each_draw_has_its_odds_and_no_generator_is_disturbed(cls, is_compiled):
    for way, mean in enumerate(cls.MEANS):
        game = cls(way)
        game.hint_compile = is_compiled
        before = random.getstate(), SPARE.getstate(), np.random.get_state()[2], repr(game.dice.__reduce__())
        result = outplay.solve(game)
        is_listed = way < len(cls.MEANS) - 1 and (is_compiled or cls is ByPython)
        assert (result.compiled, result.exact) == (is_compiled, is_listed), way
        assert result.value == pytest.approx(mean, abs=1e-9 if is_listed else 0.3 * mean), way
        assert before == (
            random.getstate(),
            SPARE.getstate(),
            np.random.get_state()[2],
            repr(game.dice.__reduce__()),
        )


def test_a_search_does_not_foresee_the_draw():
    for seed in range(6):
        random.seed(seed)
        assert outplay.search(ByPython(0, 2, 3), depth=1).move == 2
        assert outplay.search(ByPython(0, 2, 3), algorithm="mcts", nodes=20_000, seed=seed).move == 2


def test_a_die_in_play_is_worth_what_a_chance_move_is():
    rolled, listed = outplay.solve(RolledPig()), outplay.solve(outplay.load("pig:target=10"))
    assert rolled.exact and rolled.value == pytest.approx(listed.value, abs=1e-7)
    with pytest.raises(outplay.ArgumentError, match="draws random numbers"):
        outplay.search(RolledPig(), algorithm="pvs")
    with pytest.raises(outplay.ArgumentError, match="explain cannot"):
        outplay.explain(RolledPig(), depth=2)


class Shuffled(outplay.Game):
    def __init__(self):
        self.left, self.player = 7, 0

    def moves(self):
        moves = [take for take in (1, 2) if take <= self.left]
        random.shuffle(moves)
        return moves

    def play(self, take):
        self.left, self.player = self.left - take, 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1


def test_shuffling_the_moves_is_only_an_order():
    result = outplay.solve(Shuffled())
    assert (result.move, result.outcome, result.algorithm) == (1, "win", "solver")


def test_a_seed_decides_the_draws():
    def pots(seed):
        game = outplay.load(f"{GAMES}:RolledPig:target=100", seed=seed)
        return [game.play("roll") or game.pot for _ in range(12)]

    assert pots(1) == pots(1) != pots(2)


def test_a_match_is_exported_and_reviewed_with_its_dice(tmp_path):
    game, played = f"{GAMES}:RolledPig", []
    outplay.match(
        game, "random", "auto:depth=2", games=8, seed=3, export=tmp_path / "g.json", on_game=played.append
    )
    assert [each["seed"] for each in played[::2]] == [each["seed"] for each in played[1::2]]
    assert len({each["seed"] for each in played}) == 4
    ends = [record.game for record in records.read(str(tmp_path / "g.json"), outplay.load(game))]
    assert [[end.payoff(0), end.payoff(1)] for end in ends if not end.moves()] == [
        each["payoffs"] for each in played
    ]
    answers("review", game, "--file", tmp_path / "g.json", "--depth", 2, "--out", tmp_path / "r.json")
    assert [json.loads(line)["seed"] for line in (tmp_path / "r.json").open()] == [
        each["seed"] for each in played
    ]


def test_undo_does_not_roll_again():
    typed = "roll\nundo\n" * 6 + "quit\n"
    shown = run("play", f"{GAMES}:RolledPig", "--seats", "human,human", stdin=typed).stdout
    rolled = [line for line in shown.splitlines() if line.startswith("scores")][1::2]
    assert len(rolled) == 6 and len(set(rolled)) == 1
