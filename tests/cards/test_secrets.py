"""Searching and solving games of hidden information."""

import random
from collections import Counter

import pytest
from card_games import Guess, Kuhn, RedealtKuhn, Throw, Tricks

import outplay
from outplay.rules import twins

MIX = {0: 0.25, 1: 0.5, 2: 0.25}


def after(game, *moves):
    for move in moves:
        game.play(move)
    return game


def dealt(cls, first, second):
    while (game := cls()).cards != [first, second]:
        pass
    return game


def test_the_hidden_card_is_named_no_more_often_than_by_luck():
    random.seed(0)
    games = [Guess() for _ in range(200)]
    results = [outplay.search(game, nodes=200, seed=seed) for seed, game in enumerate(games)]
    assert {(result.algorithm, result.compiled) for result in results} == {("ismcts", True)}
    assert 20 < sum(result.move == game.card for result, game in zip(results, games, strict=True)) < 62


@pytest.mark.parametrize("algorithm", ["minimax", "pvs", "expectiminimax", "maxn", "paranoid", "mcts"])
def test_an_algorithm_that_would_see_the_cards_refuses(algorithm):
    with pytest.raises(outplay.ArgumentError, match="hidden information"):
        outplay.search(Guess(), algorithm=algorithm, nodes=10)


def test_positions_with_one_view_get_one_distribution_of_moves():
    random.seed(1)
    game = after(start := Tricks(), start.moves()[2])
    twin = twins.redealt(game, 1, 0)
    assert twin.hands != game.hands
    one, other = (
        Counter(outplay.search(position, nodes=60, seed=seed).move for seed in seeds)
        for position, seeds in ((game, range(400)), (twin, range(400, 800)))
    )
    assert len(one) > 2 and sum((one[m] - other[m]) ** 2 / (one[m] + other[m]) for m in one | other) < 18.5


def test_without_a_redeal_the_answer_is_the_very_same():
    games = (after(dealt(Kuhn, hidden, "queen"), "b") for hidden in ("jack", "king"))
    one, other = (outplay.search(game, nodes=500, seed=4) for game in games)
    assert (one.root_moves, one.values) == (other.root_moves, other.values)


@pytest.mark.parametrize("cls", [Kuhn, RedealtKuhn])
@pytest.mark.parametrize("is_compiled", [True, False])
def test_a_king_calls_and_a_jack_folds(cls, is_compiled):
    for card, move, value in (("king", "b", 2), ("jack", "p", -1)):
        game = after(dealt(cls, "queen", card), "b")
        game.hint_compile = is_compiled
        result = outplay.search(game, nodes=300, seed=0)
        assert (result.move, result.value, result.compiled) == (move, value, is_compiled)


@pytest.mark.parametrize("thrown", [(), (0,), (2,)])
def test_a_simultaneous_choice_is_mixed(thrown):
    results = [outplay.search(after(Throw(), *thrown), nodes=100_000, seed=seed) for seed in range(12)]
    assert all(dict(result.policy) == pytest.approx(MIX, abs=0.1) for result in results)
    assert len({result.move for result in results}) > 1


def test_threads_limits_and_levels():
    random.seed(2)
    game, before = Tricks(), random.getstate()
    result = outplay.Engine(table_mb=0.1).search(game, nodes=20_000, threads=2, seed=0)
    assert sum(seen.visits for seen in result.root_moves) == result.nodes == 20_000
    assert result.values[0] == result.values[2] == -result.values[1]
    assert outplay.search(game, level=1).nodes < outplay.search(game, level=4).nodes
    assert random.getstate() == before


@pytest.mark.parametrize("is_compiled", [True, False])
def test_kuhn_poker_is_solved(is_compiled):
    game = dealt(Kuhn, "king", "jack")
    game.hint_compile = is_compiled
    result = outplay.solve(game)
    assert result.exact and result.exploitability < 1e-5
    assert result.values == pytest.approx((-1 / 18, 1 / 18), abs=1e-5)
    # The second player's strategy is the only one: a jack bluffs one time in three.
    assert dict(outplay.solve(after(game, "p")).policy) == pytest.approx({"p": 2 / 3, "b": 1 / 3}, abs=1e-3)


def test_the_move_is_drawn_from_the_policy_with_the_seed():
    results = [outplay.solve(after(Throw(), 1), seed=seed) for seed in (*range(20), 0)]
    assert dict(results[0].policy) == pytest.approx(MIX, abs=1e-4)
    assert {result.move for result in results} == {0, 1, 2} and results[0].move == results[-1].move


def test_leduc_poker_is_solved():
    result = outplay.solve(outplay.load("leduc"))
    assert result.exact and result.value == pytest.approx(-0.0856064, abs=5e-5)
    with pytest.raises(outplay.LimitError, match="table_mb"):
        outplay.Engine(table_mb=0.05).solve(outplay.load("leduc"))


class Forgetful(Tricks):
    def hint_redeal(self, player):
        self.deal_among(range(4))


def test_a_redeal_that_changes_the_view_is_an_error():
    (game := Forgetful()).hint_compile = False
    with pytest.raises(outplay.GameError, match=r"hint_redeal\(0\) changes"):
        outplay.search(game, nodes=50)


class Unredealt(Tricks):
    hint_redeal = outplay.Game.hint_redeal

    def __init__(self):
        super().__init__()
        self.hands = [random.sample(range(1000), 3) for _ in range(4)]


def test_what_is_too_large_is_refused():
    with pytest.raises(outplay.ArgumentError, match="two opposed players"):
        outplay.solve(Tricks())
    with pytest.raises(outplay.LimitError, match="give it hint_redeal"):
        outplay.search(Unredealt(), nodes=10)


class Trumps(Guess):
    def __init__(self):
        super().__init__()
        self.turned = f"{random.randrange(4)}{random.choice('ab')}"
        self.suit, self.worth = self.turned[1], {"a": random.randrange(9)}

    def payoff(self, player):
        return super().payoff(player) * (1 + (self.suit == "a") + (self.turned == "3b") + self.worth["a"])

    def hint_view(self, player):
        return self.guess, self.turned, self.worth["a"]

    def hint_redeal(self, player):
        self.card = random.randrange(self.size)


@pytest.mark.parametrize("suit", "ab")
def test_one_compilation_serves_every_deal(caplog, suit):
    trumps = type(f"Trumps{suit}", (Trumps,), {})
    outplay.search(next(game for game in iter(trumps, None) if game.suit == suit), nodes=1)
    with caplog.at_level("INFO", "outplay"):
        assert all(outplay.search(trumps(), nodes=10).compiled for _ in range(30))
    assert caplog.messages == []


MYERSON = """EFG 2 R "A simple poker" { "Fred" "Alice" }
c "" 1 "" { "Red" 1/2 "Black" 1/2 } 0
p "" 1 1 "" { "Raise" "Fold" } 0
p "" 2 1 "" { "Meet" "Pass" } 0
t "" 1 "" { 2, -2 }
t "" 2 "" { 1, -1 }
t "" 2
p "" 1 2 "" { "Raise" "Fold" } 0
p "" 2 1 0
t "" 3 "" { -2, 2 }
t "" 2
t "" 4 "" { -1, 1 }
"""


def test_a_gambit_file_with_information_sets_is_solved():
    assert outplay.solve(outplay.load("tree", MYERSON)).value == pytest.approx(1 / 3, abs=1e-5)
    for colour in ("Red", "Black"):
        game = outplay.load("tree", f"{MYERSON} after {colour} Raise")
        assert dict(outplay.solve(game).policy) == pytest.approx({1: 2 / 3, 2: 1 / 3}, abs=1e-3)
        assert outplay.search(game, nodes=100).algorithm == "ismcts"
    game.parse_position("[[1,2],[3,4]]")
    assert outplay.solve(game).value == 3
    with pytest.raises(outplay.NotationError, match="had 2 actions before, and has 1"):
        outplay.load("tree", MYERSON.replace("2 1 0", '2 1 "" { "Meet" } 0'))


def test_openspiel_games_with_secrets():
    load = pytest.importorskip("pyspiel").load_game
    kuhn = load("kuhn_poker").new_initial_state()
    assert outplay.solve(outplay.from_openspiel(kuhn)).value == pytest.approx(-1 / 18, abs=1e-5)
    assert outplay.search(outplay.from_openspiel(kuhn.child(1).child(2).child(1)), nodes=200).move == 1
    biased = outplay.solve(outplay.from_openspiel(load("matrix_brps").new_initial_state()))
    assert dict(biased.policy) == pytest.approx({0: 1 / 16, 1: 10 / 16, 2: 5 / 16}, abs=1e-3)
    bids = load("goofspiel(num_cards=4,points_order=descending)").new_initial_state()
    bids.apply_actions([3, 0])
    assert outplay.from_openspiel(bids).moves() == [0, 1, 2]
    tricks = load("euchre").new_initial_state()
    while tricks.is_chance_node():
        tricks.apply_action(tricks.legal_actions()[0])
    assert outplay.search(outplay.from_openspiel(tricks), nodes=50).move in tricks.legal_actions()


@pytest.mark.parametrize("name", ["kuhn_poker", "leduc_poker", "whist", "courtiers", "tile_draft"])
def test_the_samples_compile_and_play_to_the_end(shared, name):
    game, dice = outplay.load(shared / "games" / "hidden" / f"{name}.py", seed=1), random.Random(1)
    while moves := list(game.moves()):
        result = outplay.search(game, nodes=200, seed=1)
        assert result.compiled
        game.play(dice.choice(moves) if game.player == outplay.CHANCE else result.move)
