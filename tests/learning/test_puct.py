"""`puct` with evaluators whose answers are known."""

import dataclasses
import math
import warnings

import numpy as np
import pytest
from learned_games import Bonus, Wager, after, neutral
from reference import assert_legal
from untrained import save_untrained

import outplay


def constant(priors, value=0.0):
    return lambda features: (np.tile(priors, (len(features), 1)), np.full(len(features), value))


def winner(game):
    """1, 0 or -1 for player 0, by plain minimax."""
    moves = list(game.moves())
    if not moves:
        return game.payoff(0)
    return (min if game.player else max)(winner(after(game, move)) for move in moves)


@pytest.mark.parametrize("compiled", [True, False])
def test_proofs_agree_with_minimax_through_extra_turns_and_passes(compiled):
    evaluator = neutral(Bonus())
    for stones in range(1, 12):
        game = Bonus(stones)
        game.hint_compile = compiled
        result = outplay.search(game, model=evaluator, nodes=20_000)
        assert (result.algorithm, result.compiled) == ("puct", compiled)
        assert (result.value, result.outcome) == (winner(game), "win" if winner(game) > 0 else "loss")
        assert winner(after(game, result.move)) == winner(game)
        assert result.plies == len(result.line)


def test_a_draw_is_proven_and_a_finished_game_needs_no_search():
    drawn = outplay.search(outplay.load("tictactoe", "5193"), model=constant(np.ones(9)), nodes=5000)
    assert (drawn.move, drawn.outcome, drawn.exact, drawn.value) == (2, "draw", True, 0)
    over = outplay.search(outplay.load("tictactoe", "14253"), model=constant(np.ones(9)))
    assert (over.line, over.values) == ((), (1, -1))


def test_priors_steer_the_search_and_keep_their_columns_in_any_position():
    favouring_7 = constant([1, 1, 1, 1, 1, 1, 50, 1, 1])
    for position in ("15", ""):
        for nodes in (0, 20):
            result = outplay.search(outplay.load("tictactoe", position), model=favouring_7, nodes=nodes)
            assert (result.move, result.nodes) == (7, max(nodes, 1))
            assert sum(seen.visits for seen in result.root_moves) == nodes


def test_values_are_the_movers_and_leaves_come_in_batches():
    sizes = []

    def likes_cell_2(features):
        sizes.append(len(features))
        return np.ones((len(features), 9)), 0.5 * (features[:, 0, 0, 1] - features[:, 1, 0, 1])

    result = outplay.search(outplay.load("tictactoe"), model=likes_cell_2, nodes=300)
    assert (result.move, result.nodes) == (2, 300)
    assert 0 < result.values[0] == -result.values[1]
    assert max(sizes) > 4


def test_chance_and_three_players():
    evaluator, game = neutral(Wager()), Wager()
    for expected in ("safe", "roll"):
        assert outplay.search(game, model=evaluator, nodes=3000, seed=1).move == expected
        game.play(expected)
    rolling = outplay.search(game, model=evaluator, nodes=3000, seed=1)
    assert rolling.line == ()
    assert rolling.values == pytest.approx((2, 7.5, 2), abs=0.4)


class Shuttle(outplay.Game):
    def __init__(self):
        self.at = self.player = 0

    def moves(self):
        return [] if self.at == 9 else ["step", "resign"]

    def play(self, move):
        self.at = 9 if move == "resign" else 1 - self.at
        self.player = 1 - self.player

    def payoff(self, player):
        return 1 if player == self.player else -1


def test_a_repetition_is_a_draw_but_no_proof():
    result = outplay.search(Shuttle(), model=neutral(Shuttle()), nodes=500)
    assert (result.move, result.value, result.outcome, result.exact) == ("step", 0, None, False)


@pytest.mark.parametrize("prior", [0.0, math.nan, -1.0, math.inf])
def test_useless_priors_give_a_legal_move_and_a_warning(prior):
    game = outplay.load("tictactoe", "1425")
    with pytest.warns(outplay.ModelWarning, match="priors"):
        result = outplay.search(game, model=constant([prior] * 9), nodes=50)
    assert_legal(game, result)
    assert result.move == 3


def test_useless_values_give_a_warning_too():
    with pytest.warns(outplay.ModelWarning, match="values"):
        result = outplay.search(outplay.load("tictactoe"), model=constant(np.ones(9), math.nan), nodes=30)
    assert math.isfinite(result.value)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (np.ones((1, 9)), "a pair"),
        ((np.ones((1, 7)), np.zeros(1)), r"\(1, 7\), not \(1, 9\)"),
        ((np.ones((1, 9)), np.zeros((1, 3))), "values have the shape"),
        (("priors", "values"), "arrays of numbers"),
    ],
)
def test_an_answer_of_the_wrong_form_is_explained(answer, words):
    with pytest.raises(outplay.ModelError, match=words):
        outplay.search(outplay.load("tictactoe"), model=lambda features: answer, nodes=5)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"algorithm": "puct"}, "needs a model"),
        ({"model": 3}, "folder"),
        ({"model": constant([1]), "algorithm": "pvs"}, "only puct"),
        ({"model": constant([1]), "algorithm": "mcts"}, "takes no model"),
    ],
)
def test_a_model_and_an_algorithm_must_fit(options, words):
    with pytest.raises(outplay.ArgumentError, match=words):
        outplay.search(outplay.load("tictactoe"), **options)


def test_stop_a_tree_with_no_room_and_an_evaluators_error_each_end_the_search():
    game, engine, reports = outplay.load("tictactoe"), outplay.Engine(table_mb=0.0005), []
    full = engine.search(game, model=constant(np.ones(9)), nodes=10**9, on_progress=reports.append)
    assert full.nodes < 1000
    assert reports[-1] == full

    def stopping(features):
        engine.stop()
        return constant(np.ones(9))(features)

    assert engine.search(game, model=stopping, time=600).nodes == 1
    with pytest.raises(ZeroDivisionError):
        engine.search(game, model=lambda features: 1 / 0)


class Growing(Bonus):
    """Only a long line outgrows 64 bits."""

    def __init__(self):
        super().__init__(400)
        self.product = 1

    def moves(self):
        return [1, 2] if self.left > 360 else []

    def play(self, move):
        super().play(move)
        self.product *= 5 if move == 1 and self.product % 3 else 3 if self.product % 3 else 1

    def hint_planes(self):
        return [[[self.product % 2]]]


def test_a_game_is_widened_in_the_middle_of_a_search():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        result = outplay.search(Growing(), model=constant([1000, 1]), nodes=60)
    assert result.compiled
    assert result.depth > 30


@dataclasses.dataclass(frozen=True)
class Tensor:
    """Refuses NumPy as a PyTorch tensor does: with gradients, on a GPU, or as bfloat16."""

    numbers: np.ndarray
    obstacles: frozenset = frozenset({"requires grad", "is on a GPU", "is bfloat16"})

    def detach(self):
        return Tensor(self.numbers, self.obstacles - {"requires grad"})

    def cpu(self):
        return Tensor(self.numbers, self.obstacles - {"is on a GPU"})

    def double(self):
        return Tensor(self.numbers, self.obstacles - {"is bfloat16"})

    def __array__(self, dtype=None, copy=None):
        if self.obstacles:
            raise TypeError(f"the tensor {min(self.obstacles)}")
        return self.numbers


@pytest.mark.parametrize("favourite", [2, 8])
def test_a_model_may_answer_in_tensors(favourite):
    def evaluator(features):
        return Tensor(np.eye(9)[[favourite - 1] * len(features)] + 0.001), Tensor(np.zeros(len(features)))

    assert outplay.search(outplay.load("tictactoe"), model=evaluator, nodes=20).move == favourite


@pytest.fixture(scope="module")
def guided(tmp_path_factory):
    folder = save_untrained(tmp_path_factory.mktemp("model"), "connect4:width=5,height=4")
    return {"model": folder, "algorithm": "puct"}


def visits(result):
    return sum(seen.visits for seen in result.root_moves)


def test_the_tree_is_kept_from_one_move_to_the_next(guided):
    game, engine = outplay.load("connect4:width=5,height=4"), outplay.Engine(table_mb=4)
    first = engine.search(game, nodes=2000, **guided)
    game.play(first.move)
    assert visits(engine.search(game, nodes=100, **guided)) == max(s.visits for s in first.root_moves) + 99
    assert visits(engine.search(outplay.load("connect4:width=5,height=4", "15"), nodes=100, **guided)) == 100


@pytest.mark.parametrize("threads", [1, 3])
def test_a_full_tree_is_thinned_and_threads_prove_the_same(guided, threads):
    game, engine = outplay.load("connect4:width=5,height=4"), outplay.Engine(table_mb=1)
    assert 59_000 < engine.search(game, nodes=60_000, threads=threads, **guided).nodes <= 60_000
    for position in ("333322", "12345123", "3344115", "33441"):
        game = outplay.load("connect4:width=5,height=4", position)
        result = outplay.search(game, nodes=2_000_000, threads=threads, **guided)
        # While a thread is off its core, the others may spend all the nodes on moves that are proven draws.
        assert (result.outcome or "draw") == outplay.solve(game).outcome
