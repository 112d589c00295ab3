"""What the contract promises of values, limits, endings and errors."""

import copy
import dataclasses
import itertools
import math
import pickle
import signal
import threading

import pytest
import reference
from alarms import stopping
from graphs import Graph, bridged

import outplay

ALGORITHMS = ["pvs", "minimax", "negamax", "alphabeta", "expectiminimax", "paranoid", "maxn"]
each_algorithm = pytest.mark.parametrize("algorithm", ALGORITHMS)
each_way = pytest.mark.parametrize("way", [lambda game: game, bridged], ids=["compiled", "bridged"])


class Nim(outplay.Game):
    def __init__(self, heaps=(3, 4, 5)):
        self.heaps = list(heaps)
        self.player = 0

    def moves(self):
        return [(i, n) for i, size in enumerate(self.heaps) for n in range(1, size + 1)]

    def play(self, move):
        heap, taken = move
        self.heaps[heap] -= taken
        self.player = 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1


def duel(children, movers, payoffs, estimates=None):
    return Graph(children, movers, [[p, -p] for p in payoffs], estimates and [[e, -e] for e in estimates])


@each_way
def test_nim_is_solved_and_left_unchanged(way):
    game = way(Nim())
    before = copy.deepcopy(vars(game))
    result = outplay.solve(game)
    assert (result.move, result.value, result.values, result.outcome) == ((0, 2), 1, (1, -1), "win")
    assert result.compiled == (way is not bridged)
    assert outplay.search(game, depth=3).depth == 3
    assert outplay.perft(game, 2) == 113
    assert (vars(game), game.format_position()) == (before, "")
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.value = 0


@each_algorithm
def test_an_estimate_never_outranks_a_finished_game(algorithm):
    game = duel([[1, 2], [3], [], []], [0, 1, 1, 0], [0, 0, 1, 0], [0, 1000, 0, 0])
    result = outplay.search(game, depth=1, algorithm=algorithm)
    assert (result.move, result.value, result.outcome, result.exact) == (2, 1, "win", False)
    game = duel([[2, 1], [3], [], []], [0, 1, 1, 0], [0, 0, -1, 0], [0, -math.inf, 0, 0])
    assert outplay.search(game, depth=1, algorithm=algorithm).move == 1


@each_algorithm
@pytest.mark.parametrize(
    ("less", "more"), [(4, 4.2), (0.001, 0.0011), (1e9, 1e9 + 1), (1e308, math.inf), (-math.inf, -5)]
)
def test_a_larger_margin_comes_before_a_quicker_end(algorithm, less, more):
    game = duel([[1, 2], [], [3], []], [0, 1, 0, 1], [0, less, 0, more])
    for result in (outplay.search(game, algorithm=algorithm), outplay.solve(game)):
        assert (result.line, result.value, result.exact, result.depth) == ((2, 3), more, True, 2)


@pytest.mark.parametrize(("payoff", "outcome"), [(1, "win"), (0.5, "draw"), (0, "loss")])
def test_constant_sums_need_no_declaration(payoff, outcome):
    game = Graph([[1], []], [1, 0], [[0, 0], [1 - payoff, payoff]])
    for result in (outplay.search(game), outplay.solve(game)):
        assert (result.player, result.value, result.outcome) == (1, payoff, outcome)
        assert result.values == (1 - payoff, payoff)


@each_way
@each_algorithm
@pytest.mark.parametrize("limit", [{"time": 1e-6}, {"time": 0}, {"nodes": 1}, {"nodes": 0}, {"depth": 0}])
def test_the_smallest_budget_gives_a_legal_move(way, algorithm, limit):
    game = way(Nim((9, 10, 11)))
    for result in (outplay.search(game, algorithm=algorithm, **limit), outplay.solve(game, time=0)):
        reference.assert_legal(game, result)
        assert (result.exact, result.outcome) == (False, None)


def test_a_finished_game_gives_its_payoff_and_no_move():
    game = outplay.load("tictactoe", "142596")
    for result in (outplay.search(game), outplay.solve(game)):
        assert (result.move, result.line, result.player, result.values) == (None, (), 0, (-1, 1))
        assert (result.exact, result.outcome, result.plies, result.nodes) == (True, "loss", 0, 1)
    assert (outplay.perft(game, 0), outplay.perft(game, 1)) == (1, 0)


class Passing(outplay.Game):
    draw_payoff = 0.5

    def __init__(self):
        self.player = 0

    def moves(self):
        yield None

    def play(self, move):
        self.player = 1 - self.player

    def payoff(self, player):
        return 1 - player


@each_way
@each_algorithm
def test_a_game_that_can_only_repeat_is_a_draw(way, algorithm):
    game = way(Passing())
    for result in (outplay.search(game, algorithm=algorithm), outplay.solve(game)):
        assert (result.line, result.value, result.outcome, result.exact) == ((None, None), 0.5, "draw", True)
    assert outplay.perft(game, 9) == 1


class Walk(outplay.Game):
    """Player 0 wins by reaching the goal, and may dawdle or step back. Player 1 can only wait."""

    def __init__(self, goal=5, steps=(0, -1, 1)):
        self.goal, self.steps = goal, steps
        self.place = self.player = 0

    def moves(self):
        if self.place == self.goal:
            return []
        return [0] if self.player else [step for step in self.steps if self.place + step >= 0]

    def play(self, move):
        self.place += move
        self.player = 1 - self.player

    def payoff(self, player):
        return 1 - 2 * player


@each_way
@pytest.mark.parametrize("method", ["search", "solve"])
def test_play_makes_progress_despite_reversible_moves(way, method):
    game, engine = way(Walk()), outplay.Engine(1)
    for left in range(9, 0, -1):
        result = getattr(engine, method)(game)
        assert result.plies == left
        game.play(result.move)
    assert not game.moves()


@pytest.mark.parametrize("how", ["solve", "pvs", "minimax"])
def test_lines_up_to_the_limit_work_and_longer_ones_are_refused(how):
    def run(goal):
        game = Walk(goal, steps=(1,))
        return outplay.solve(game) if how == "solve" else outplay.search(game, depth=10**6, algorithm=how)

    assert (run(1024).plies, len(run(1024).line)) == (2047, 2047)
    with pytest.raises(outplay.LimitError, match="2,048 plies"):
        run(10**9)


def test_an_endless_line_only_ends_a_timed_search_early():
    result = outplay.search(Walk(10**9, steps=(1,)), time=60)
    assert (result.move, result.exact, result.outcome, result.depth) == (1, False, None, 2048)


class Babble(outplay.Game):
    """Its moves never run out, in a position too deep for verification to meet."""

    def __init__(self):
        self.turns = self.player = 0

    def moves(self):
        while self.turns == 150:
            yield 0
        yield 1

    def play(self, move):
        self.turns, self.player = self.turns + 1, 1 - self.player

    def payoff(self, player):
        return 0


@pytest.mark.parametrize("depth", [151, 152])
def test_endless_moves_are_refused_whether_counted_or_listed(depth):
    with pytest.raises(outplay.LimitError, match=r"does (it|moves\(\)) end"):
        outplay.perft(Babble(), depth)


class Exchange(outplay.Game):
    """Taking gains the next of the prizes; the opponent may take back. Waiting ends the exchange."""

    def __init__(self):
        self.taken = self.lead = self.turns = self.player = 0

    def moves(self):
        return [] if self.turns == 9 else ["wait", *self.hint_noisy_moves()]

    def hint_noisy_moves(self):
        return ["take"] if self.taken == self.turns < 2 else []

    def play(self, move):
        if move == "take":
            self.lead += (1, -5)[self.taken]
            self.taken += 1
        self.turns += 1
        self.player = 1 - self.player

    def evaluate(self, player):
        return self.lead * (1 - 2 * player)

    payoff = evaluate


@each_way
def test_quiescence_sees_the_recapture(way):
    game = way(Exchange())
    assert outplay.search(game, depth=1, algorithm="alphabeta").move == "take"
    assert outplay.search(game, depth=1).move == "wait"


class MoveLimit(Nim):
    def hint_drawn(self):
        return sum(self.heaps) == 1


@each_way
def test_a_draw_by_rule_ends_a_line_but_not_perft(way):
    game = way(MoveLimit((1, 1)))
    assert [result.outcome for result in (outplay.search(game), outplay.solve(game))] == ["draw", "draw"]
    assert outplay.perft(game, 2) == 2
    game.play((0, 1))
    assert outplay.search(game).move == outplay.solve(game).move == (1, 1)


class Hashed(Nim):
    KEYS = outplay.zobrist(3, 6)

    def hint_key(self):
        return self.KEYS[0][self.heaps[0]] ^ self.KEYS[1][self.heaps[1]] ^ self.KEYS[2][self.heaps[2]]


def test_zobrist_keys_serve_as_a_key_hint():
    assert outplay.zobrist(3, 6) == Hashed.KEYS != outplay.zobrist(3, 6, seed=1)
    assert outplay.solve(Hashed()).move == (0, 2)


def test_each_finished_depth_is_reported():
    seen = []
    result = outplay.search(outplay.load("connect4"), depth=6, on_progress=seen.append)
    assert [(step.depth, len(step.line)) for step in seen] == [(n, n) for n in range(1, 7)]
    assert seen[-1].line == result.line


@each_way
@pytest.mark.parametrize("method", ["search", "solve"])
def test_stop_from_another_thread(way, method):
    game, engine = way(outplay.load("connect4:width=8,height=6")), outplay.Engine(1)
    with stopping(engine, 0.3):
        result = getattr(engine, method)(game, time=3600)
    assert (result.move in game.moves(), result.exact) == (True, False)
    assert engine.search(game, depth=2).depth == 2


def test_ctrl_c_interrupts_compiled_code():
    game = outplay.load("connect4")
    outplay.perft(game, 1)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        outplay.perft(game, 30)


def test_engines_search_side_by_side():
    game, results = outplay.load("connect4", "2531276566711153"), []
    threads = [threading.Thread(target=lambda: results.append(outplay.solve(game).value)) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == [2, 2, 2]


MISERE = False


class Switchable(Nim):
    bonus = 0

    def payoff(self, player):
        return (1 + self.bonus) * (1 if (player == self.player) == MISERE else -1)


@each_way
def test_an_engine_forgets_when_the_rules_change(way, monkeypatch):
    engine, game = outplay.Engine(1), way(Switchable((1, 1, 1)))
    assert engine.solve(game).value == 1
    monkeypatch.setitem(globals(), "MISERE", True)
    assert engine.solve(game).value == -1
    monkeypatch.setattr(Switchable, "bonus", 1)
    assert engine.solve(game).value == -2
    game.bonus = 2
    assert engine.solve(game).value == -3
    assert engine.solve(way(Nim((1, 1, 1)))).value == 1


class Refusal(Exception):
    pass


class Faulty(Nim):
    def __init__(self, fault):
        super().__init__((2, 2))
        self.fault = fault

    def play(self, move):
        super().play(move)
        if self.heaps == [1, 1]:
            if self.fault == "raise":
                raise Refusal("not that one")
            if self.fault == "player":
                self.player = 2

    def evaluate(self, player):
        return {"nan": math.nan, "none": None}.get(self.fault, 0) if self.heaps == [1, 1] else 0


@each_way
@pytest.mark.parametrize(
    ("fault", "error", "message"),
    [
        ("raise", Refusal, "not that one"),
        ("player", outplay.GameError, r"player is 2 after the moves \d,1 \d,1"),
        ("nan", outplay.GameError, r"evaluate\(0\) gave NaN after the moves"),
        ("none", outplay.GameError, "gave None"),
    ],
)
def test_a_games_own_faults_reach_the_caller(way, fault, error, message):
    engine = outplay.Engine(1)
    with pytest.raises(error, match=message):
        engine.search(way(Faulty(fault)), depth=2)
    assert engine.solve(way(Faulty(""))).value == -1


@pytest.mark.parametrize(
    "options",
    [
        {"time": -1}, {"time": math.nan}, {"time": "1"}, {"depth": -1}, {"depth": 2.5}, {"nodes": math.nan},
        {"level": 0}, {"level": 11}, {"threads": 0}, {"threads": 257}, {"algorithm": "alfabeta"},
        {"seed": "x"},
    ],
    ids=str,
)  # fmt: skip
def test_bad_options_are_named(options):
    with pytest.raises(outplay.ArgumentError, match=next(iter(options))):
        outplay.search(Nim(), **options)


def test_bad_games_and_tables_are_refused():
    hidden = Nim()
    hidden.moves = []
    with pytest.raises(outplay.GameError, match=r"self\.moves hides the method"):
        outplay.search(hidden)
    with pytest.raises(outplay.GameError, match=r"must define moves"):
        outplay.perft(outplay.Game(), 1)
    with pytest.raises(outplay.ArgumentError, match="is a class"):
        outplay.solve(Nim)
    with pytest.raises(outplay.LimitError, match=r"does not fit|cannot reserve"):
        outplay.Engine(table_mb=1e9)
    with pytest.raises(outplay.ArgumentError, match="table_mb"):
        outplay.Engine(table_mb=-1)


def test_the_default_position_is_the_moves_really_played():
    game = Nim()
    game.play((0, 2))
    for twin in (copy.copy(game), copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
        twin.play(twin.parse_move("(1, 1)"))
        assert twin.format_position() == "0,2 1,1"
    assert game.format_position() == "0,2"


class Spelt(Nim):
    def format_move(self, move):
        return f"{move[0]}:{self.heaps[move[0]]}-{move[1]}"


def test_a_move_is_written_as_in_the_position_that_it_was_played_from():
    game = Spelt()
    game.parse_position("2:5-1 2:4-3")
    assert pickle.loads(pickle.dumps(game)).format_position() == "2:5-1 2:4-3"


def test_play_must_work_in_place():
    class Functional(Nim):
        hint_compile = False

        def play(self, move):
            return Nim((0,))

    with pytest.raises(outplay.GameError, match="in place"):
        outplay.search(Functional())


@each_way
def test_an_attribute_that_cannot_be_copied_is_shared(way):
    game = way(Nim())
    game.lock = threading.Lock()
    assert outplay.solve(game).move == (0, 2)


def test_moves_that_never_end_are_refused():
    class Unending(Nim):
        def moves(self):
            return itertools.repeat((0, 1))

    with pytest.raises(outplay.LimitError, match="4,194,304 moves"):
        outplay.search(Unending())


def test_levels_err_plausibly_and_repeat_with_a_seed():
    start, threatened = outplay.load("connect4"), outplay.load("connect4", "14131")
    assert len({outplay.search(start, level=1, seed=seed).move for seed in range(30)}) > 2
    assert {outplay.search(threatened, level=2, seed=seed).move for seed in range(30)} == {1}
    assert len({outplay.search(start, level=4, seed=7).line for _ in range(4)}) == 1
    assert outplay.search(start, level=9, depth=2).depth == 2
    assert outplay.search(outplay.load("pig"), level=9).move == "roll"


SPARE_ENGINE = outplay.Engine(0)


def test_a_bridged_game_may_refer_to_things_that_cannot_be_pickled():
    class Consulting(type(outplay.load("tictactoe"))):
        hint_compile = False

        def evaluate(self, player):
            return 0 if SPARE_ENGINE else 1

    assert outplay.search(Consulting(), algorithm="mcts", nodes=20, seed=1).move in range(1, 10)
