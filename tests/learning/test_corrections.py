"""Networks that read bitboards, and that correct a game's own `evaluate`."""

import dataclasses

import numpy as np
import pytest
from learned_games import after

import outplay
from outplay.models import networks
from outplay.models.model import Model, load_model
from outplay.models.survey import Survey


class Pile(outplay.Game):
    """Take one to three. Whoever takes the last wins, which `evaluate` knows only of the smallest piles."""

    hint_margin = 50

    def __init__(self, stones=22):
        self.stones, self.player = stones, 0

    def moves(self):
        return range(1, min(self.stones, 3) + 1)

    def play(self, move):
        self.stones -= move
        self.player = 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1

    def evaluate(self, player):
        own = 3 if self.stones > 12 else 100 if self.stones % 4 else -100
        return own if player == self.player else -own

    def hint_bitboards(self):
        return 1 << self.stones, 1 << 63


def untrained(game, unit, width=64):
    survey, dice = Survey.of(game, 0.05), np.random.default_rng(0)
    encoding = survey.encoding(dataclasses.replace(survey.columns(may_turn=True), unit=unit))
    shapes = networks.shapes(encoding, width)
    return Model(encoding, {name: dice.normal(0, 0.08, s).astype(np.float32) for name, s in shapes.items()})


@pytest.mark.parametrize(("spec", "width"), [("checkers", 128), ("othello:size=6", 192), (Pile, 64)])
@pytest.mark.parametrize("compiled", [True, False])
def test_a_search_adds_the_network_to_the_games_estimate(spec, width, compiled):
    game = outplay.load(spec) if isinstance(spec, str) else spec()
    model, game.hint_compile = untrained(game, 100.0, width), compiled

    def negamax(position, depth):
        if depth:
            return max(-negamax(after(position, move), depth - 1) for move in position.moves())
        bits = [board >> bit & 1 for board in position.hint_bitboards() for bit in range(64)]
        return position.evaluate(position.player) + 100 * networks.totals(model.weights, np.array(bits), 0)[0]

    result = outplay.search(game, model=model, depth=3, algorithm="alphabeta")
    assert result.compiled == compiled
    assert result.value == pytest.approx(negamax(game, 3), abs=0.55)
    assert abs(result.value - outplay.search(game, depth=3, algorithm="alphabeta").value) > 1


def test_chess_and_checkers_look_the_same_from_either_side():
    for spec, one, other in (
        ("chess", "1k6/p7/8/8/8/5N2/6PP/6K1 w", "1k6/pp6/2n5/8/8/8/7P/6K1 b"),
        ("checkers", "B:W21,K30:B1,6", "W:W27,32:BK3,12"),
    ):
        assert list(outplay.load(spec, one).hint_bitboards()) == list(
            outplay.load(spec, other).hint_bitboards()
        )


def test_training_mends_what_evaluate_misses(tmp_path):
    pytest.importorskip("matplotlib")
    outplay.train(Pile(), tmp_path, rounds=12, width=64, seed=1, threads=1)
    model = load_model(tmp_path)
    assert (model.encoding.shape, len(model.weights["input.bias"])) == ((2, 64), 64)
    assert 10 < model.encoding.unit < 1000
    for stones in (17, 18, 19, 21):
        game = after(Pile(), 1)
        game.stones = stones
        assert outplay.search(game, model=model, depth=1).move == stones % 4


def test_another_evaluate_or_other_bitboards_are_refused():
    model = untrained(Pile(), 100.0)
    with pytest.raises(outplay.ModelError, match=r"to correct an evaluate\(\) that gave 3"):
        model.check(type("Pile", (Pile,), {"evaluate": lambda self, player: 7})())

    class Varying(Pile):
        def hint_bitboards(self):
            return [1 << self.stones] * (2 if self.stones > 20 else 3)

    with pytest.raises(outplay.GameError, match="as many integers"):
        outplay.search(Varying(), model=untrained(Varying(), 100.0), depth=2)


def bringing(model, folder):
    """A `Pile` whose class brings this model."""
    model.save(folder)
    return type("Pile", (Pile,), {"hint_model": lambda self: folder})


def answer(game, **options):
    result = outplay.search(game, depth=3, **options)
    return result.move, result.value, result.nodes


@pytest.mark.parametrize("compiled", [True, False])
def test_a_game_may_bring_its_own_model(tmp_path, compiled):
    model, other = untrained(Pile(), 100.0), untrained(Pile(), 50.0)
    game, plain = bringing(model, tmp_path)(), Pile()
    game.hint_compile = plain.hint_compile = compiled
    assert answer(game) == answer(game, algorithm="pvs") == answer(plain, model=model) != answer(plain)
    assert answer(game, model=other) == answer(plain, model=other) != answer(game)
    assert answer(game, algorithm="alphabeta") == answer(plain, algorithm="alphabeta")
    assert outplay.solve(game).value == 1


def test_a_subclass_keeps_the_model_unless_it_changes_what_that_learnt(tmp_path):
    cls = bringing(untrained(Pile(), 100.0), tmp_path)
    assert answer(type("Renamed", (cls,), {})()) == answer(cls())
    changes = {"evaluate": Pile.evaluate, "hint_model": lambda _: None, "hint_margin": 0, "hint_mcts": True}
    for change in ({name: member} for name, member in changes.items()):
        assert answer(type("Other", (cls,), change)()) == answer(type("Other", (Pile,), change)())


@pytest.mark.usefixtures("short_checks")
def test_a_model_that_a_game_cannot_bring_is_refused(tmp_path):
    with pytest.raises(outplay.ModelError, match="corrects evaluate"):
        answer(bringing(untrained(Pile(), 0.0), tmp_path)())
    with pytest.raises(outplay.GameError, match="a path or None"):
        answer(type("Pile", (Pile,), {"hint_model": lambda self: 3})())
    cls = bringing(untrained(Pile(), 100.0), tmp_path)
    assert outplay.check(cls()).ok
    cls.evaluate = lambda self, player: 7 if player == self.player else -7
    [fault] = outplay.check(cls()).faults
    assert fault.kind == "bad hint" and "to correct an evaluate()" in fault.message


def test_training_goes_on_from_the_games_own_model(tmp_path):
    pytest.importorskip("matplotlib")
    model = untrained(Pile(), 123.0)
    outplay.train(bringing(model, tmp_path)(), tmp_path / "run", rounds=1, width=64, seed=1, threads=1)
    trained = load_model(tmp_path / "run")
    never_seen = slice(30, 60)
    assert trained.encoding.unit == 123
    assert (trained.weights["input.weight"][never_seen] == model.weights["input.weight"][never_seen]).all()


@pytest.mark.parametrize("name", ["checkers", "othello"])
def test_the_shipped_models_were_trained_on_these_rules_and_are_used(name):
    game = outplay.load(name)
    model = load_model(path := game.hint_model())
    model.check(game)
    assert path.stat().st_size < 2e6 and model.encoding.behaviour is not None
    without = outplay.load(name)
    without.hint_model = lambda: None
    assert answer(game) == answer(without, model=path) != answer(without)
    assert answer(game)[1].is_integer() or name == "othello"
