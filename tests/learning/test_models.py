"""Stored models: their value inside other searches, and their files."""

import dataclasses
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import safetensors
import safetensors.numpy
from learned_games import Bonus, after
from untrained import save_untrained

import outplay
from outplay.models import networks, storage
from outplay.models.model import FILE, FORMAT, Model, Verdict, load_model

VERSION_1 = Path(__file__).parent / "version_1"
NIM = str(Path(__file__).parents[2] / "examples/nim.py")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_untrained(tmp_path_factory.mktemp("model"), "connect4:width=5,height=4")


def small_board():
    return outplay.load("connect4:width=5,height=4", "33")


@pytest.mark.parametrize("compiled", [True, False])
def test_alpha_beta_finds_the_minimax_value_of_the_network_in_real_numbers(folder, compiled):
    model, game = load_model(folder), small_board()
    game.hint_compile = compiled

    def negamax(position, depth):
        if depth:
            return max(-negamax(after(position, move), depth - 1) for move in position.moves())
        return model.seer.estimate(model.encoding.observed(position), position.player)

    result = outplay.search(game, model=folder, depth=3, algorithm="alphabeta")
    assert result.compiled == compiled
    assert result.value == pytest.approx(negamax(game, 3), abs=0.005)
    assert abs(result.value) > 0.1


def test_an_engine_does_not_mix_one_models_values_with_anothers(folder, tmp_path):
    other, engine = save_untrained(tmp_path, "connect4:width=5,height=4", seed=1), outplay.Engine(table_mb=1)
    values = [engine.search(small_board(), model=model, depth=4).value for model in (folder, other, folder)]
    assert values[0] == values[2] != values[1] == outplay.search(small_board(), model=other, depth=4).value


@pytest.mark.parametrize(
    ("spec", "words"),
    [("tictactoe", "trained on ConnectFour, not TicTacToe"), ("connect4:height=4", "width=5, not width=7")],
)
@pytest.mark.parametrize("limit", [{"nodes": 5}, {"depth": 1}])
def test_another_game_or_size_is_refused(folder, spec, words, limit):
    with pytest.raises(outplay.ModelError, match=words):
        outplay.search(outplay.load(spec), model=folder, **limit)


def test_kalah_with_more_seeds_is_another_size(tmp_path):
    model = load_model(save_untrained(tmp_path, "kalah:pits=3,seeds=2"))
    with pytest.raises(outplay.ModelError, match="seeds=2, not seeds=3"):
        model.check(outplay.load("kalah:pits=3,seeds=3"))


def test_a_size_that_only_the_position_shows_is_refused(tmp_path):
    nim = type(outplay.load(NIM))
    model = load_model(save_untrained(tmp_path, NIM))
    model.check(nim((1, 0, 2)))
    with pytest.raises(outplay.ModelError, match="heaps of size 3, not 4"):
        model.check(nim((3, 4, 5, 6)))


def flipped(data, place):
    return data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: b"", "damaged"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: flipped(data, len(data) - 1000), "checksum"),
        (lambda data: flipped(data, data.index(b"ConnectFour")), "checksum"),
        (lambda data: data.replace(b'"version":"2"', b'"version":"3"'), "version '3'"),
        (lambda data: safetensors.numpy.save({"x": np.zeros(3)}), "not a model that"),
        (lambda data: b"\x80\x04cos\nsystem\n.", "damaged"),
    ],
)
def test_a_damaged_file_is_refused_with_the_reason(folder, tmp_path, spoil, words):
    (tmp_path / FILE).write_bytes(spoil((folder / FILE).read_bytes()))
    with pytest.raises(outplay.ModelError, match=words):
        outplay.search(small_board(), model=tmp_path)


@pytest.mark.parametrize(
    "change",
    [{"shape": [3]}, {"slots": [[1, 0, 2, 10**6, 2, 0]]}, {"move_codes": [1]}, {"identity": 1}, {"scale": 0}],
    ids=json.dumps,
)
def test_parts_that_do_not_fit_together_are_refused(folder, tmp_path, change):
    description, weights = storage.read(folder / FILE, FORMAT)
    storage.write(tmp_path / FILE, FORMAT, description | change, weights)
    with pytest.raises(outplay.ModelError, match="do not fit together"):
        load_model(tmp_path)


def test_a_missing_model_is_named(tmp_path):
    for place, words in ((tmp_path, "there is no model"), (tmp_path / "x", "No such file"), ("", "empty")):
        with pytest.raises(outplay.ModelError, match=words):
            outplay.search(small_board(), model=place)


def test_files_of_version_1_still_play_and_resume(tmp_path):
    game = Bonus(13)
    assert outplay.search(game, model=VERSION_1, algorithm="puct", nodes=0).value == pytest.approx(
        -0.37100, abs=1e-4
    )
    assert outplay.search(game, model=VERSION_1, depth=1).value == pytest.approx(-0.32549, abs=1e-3)
    assert load_model(VERSION_1).digest == "9dd6087ef58ffa2e"
    pytest.importorskip("matplotlib")
    resumed = outplay.train(game, shutil.copytree(VERSION_1, tmp_path / "run"), rounds=1)
    assert resumed.round == 4


def untrained(game):
    encoding = outplay.encoding(game)
    return Model(encoding, networks.random_weights(encoding, np.random.default_rng(0)))


class Row(outplay.Game):
    def __init__(self, length=6):
        self.coins, self.lead, self.player = [3, 9, 1, 2, 7, 4][:length], 0, 0
        self.places = tuple(range(length))

    def moves(self):
        return [0, -1][: len(self.coins)]

    def play(self, move):
        self.lead += self.coins.pop(move) * (-1) ** self.player
        self.player = 1 - self.player

    def evaluate(self, player):
        return -self.lead if player else self.lead

    def payoff(self, player):
        return self.evaluate(player)


@pytest.mark.parametrize("compiled", [True, False])
def test_rules_that_call_evaluate_still_get_their_own(compiled):
    game = Row()
    game.hint_compile = compiled
    result = outplay.search(game, model=untrained(game), depth=6, algorithm="alphabeta")
    assert (result.move, result.value, result.exact, result.compiled) == (-1, 4, True, compiled)


def test_a_size_that_only_a_constant_table_shows_is_refused():
    with pytest.raises(outplay.ModelError, match="places of size 6, not 4"):
        untrained(Row()).check(Row(4))


class SelfCopying(Bonus):
    hint_compile = False

    def __deepcopy__(self, memo):
        made = SelfCopying(self.left)
        made.passed, made.player = self.passed, self.player
        return made


@pytest.mark.parametrize("limit", [{"nodes": 20, "algorithm": "puct"}, {"depth": 2}])
def test_a_game_that_copies_itself_keeps_its_model(limit):
    plain = Bonus()
    plain.hint_compile = False
    expected = outplay.search(plain, model=untrained(plain), **limit).value
    assert outplay.search(SelfCopying(), model=untrained(SelfCopying()), **limit).value == expected != 0


@dataclasses.dataclass
class Rare(outplay.Game):
    moved: int = 0
    flagged: bool = False
    player: int = 0

    def moves(self):
        return range(100_000 * (self.moved < 1))

    def play(self, move):
        self.moved, self.flagged, self.player = 1, move == 77, 1

    def payoff(self, player):
        return 0


def test_state_that_the_constructor_takes_is_not_mistaken_for_a_size():
    assert outplay.search(after(Rare(), 77), model=untrained(Rare())).outcome == "draw"


def with_verdict(folder, search, is_used):
    return dataclasses.replace(load_model(folder), verdict=Verdict(search, 0.5, 0.4, 0.6, 2, 0.01, is_used))


@pytest.mark.parametrize(("search", "algorithm"), [("selective", "pvs"), ("puct", "puct")])
def test_auto_follows_the_stored_verdict(folder, tmp_path, search, algorithm):
    with_verdict(folder, search, True).save(tmp_path)
    plain, learnt = (outplay.search(small_board(), nodes=300, model=model) for model in (None, tmp_path))
    assert learnt.algorithm == algorithm and learnt.value != plain.value
    unused = outplay.search(small_board(), nodes=300, model=with_verdict(folder, search, False))
    assert (unused.line, unused.value, unused.nodes) == (plain.line, plain.value, plain.nodes)


class Hoard(outplay.Game):
    """Leaves that come and go, a bitboard whose top bits do too, and counts far beyond those surveyed."""

    players, zero_sum = 3, False

    def __init__(self):
        self.bits, self.stack, self.count, self.player = 0, [], 0, 0

    def moves(self):
        return [0, 17, 62, 63] * (self.count < 150)

    def play(self, move):
        self.bits ^= 1 << move
        self.stack = self.stack[:-1] if move == 17 else [*self.stack[-5:], move % 5]
        self.count, self.player = self.count + 1 + move % 7, (self.player + 1) % 3

    def payoff(self, player):
        return (self.count + player) % 4


class Levels(Hoard):
    def hint_planes(self):
        return [[[self.count / 100, -len(self.stack), self.bits & 1, self.player == 1]]]


@pytest.mark.parametrize("cls", [Hoard, Levels])
def test_the_updated_integers_agree_with_the_network_worked_out_afresh(cls):
    dice, encoding = np.random.default_rng(1), outplay.encoding(cls())
    weights = networks.random_weights(encoding, dice)
    weights = {name: (w + dice.normal(0, 0.1, w.shape)).astype("f4") for name, w in weights.items()}
    model, engine, game = (
        Model(encoding, weights | {networks.REACH: weights[networks.REACH] + 6}),
        outplay.Engine(1),
        cls(),
    )
    for move in dice.choice([0, 17, 62, 63], 25).tolist():
        game.play(move)
        result = engine.search(game, model=model, depth=2)
        end = encoding.observed(after(after(game, result.line[0]), result.line[1]))
        assert result.compiled
        assert result.values == pytest.approx([model.seer.estimate(end, n) for n in range(3)], abs=0.03)
