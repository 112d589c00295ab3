import json
import math
import random
import statistics

import pytest

import outplay
from outplay.games.tree import Tree

TEXTBOOK = "[[3,12,8],[2,4,6],[14,5,2]]"
DUELS = ["minimax", "negamax", "alphabeta", "pvs"]


def tree(text, **parameters):
    return outplay.load("tree" + ":minimiser_first=true" * bool(parameters), text)


def random_tree(dice, depth, leaf, chance=0.0):
    if depth == 0 or dice.random() < 0.1:
        return leaf()
    children = ",".join(random_tree(dice, depth - 1, leaf, chance) for _ in range(dice.randint(1, 3)))
    return f"{'chance' * (dice.random() < chance)}[{children}]"


def checked(game, **options):
    """A trace, once it has been seen to agree with the search unrecorded and with itself."""
    budget = options.pop("budget", None)
    plain, trace = outplay.search(game, **options), outplay.explain(game, budget=budget, **options)
    # A written tree is explained in one pass, where `search` would deepen.
    effort = () if isinstance(game, Tree) else ("move", "line", "depth", "nodes")
    for field in ("value", "values", "exact", "outcome", "algorithm", "compiled", *effort):
        assert getattr(trace.result, field) == getattr(plain, field), field
    data = json.loads(json.dumps(trace.to_json(), allow_nan=False))
    if data["passes"]:
        assert sum(each["nodes"] for each in data["passes"]) == trace.result.nodes
        [shown] = [each for each in data["passes"] if each["shown"]]
        assert data["tree"][0]["nodes"] == shown["nodes"]
        orders = [node["order"] for node in data["tree"] if node["order"]]
        assert orders == sorted(set(orders))
        assert data["summarised"] or orders == list(range(1, shown["nodes"] + 1))
        if shown["finished"] and "level" not in options:
            assert data["tree"][0]["value"] == pytest.approx(plain.values[data["viewpoint"]])
    assert len(data["tree"]) <= data["budget"]
    return data


def paths(data):
    found = []
    for node in data["tree"]:
        found.append([] if node["parent"] is None else [*found[node["parent"]], node["move"]])
    return zip(found, data["tree"], strict=True)


def assert_true_bounds(data, truth):
    for path, node in paths(data):
        if node["order"]:
            real = truth(path)
            assert node["bound"] == "upper" or node["value"] <= real + 1e-9, (path, node)
            assert node["bound"] == "lower" or node["value"] >= real - 1e-9, (path, node)


def test_the_textbook_tree_cuts_exactly_4_and_6():
    data = outplay.explain(tree(TEXTBOOK)).to_json()
    assert (data["format"], data["version"], data["algorithm"], data["nodes"]) == (
        "outplay-trace",
        1,
        "alphabeta",
        11,
    )
    assert [(node["value"], node["skipped"]) for node in data["tree"] if not node["order"]] == [
        (4, "cut"),
        (6, "cut"),
    ]
    assert [(each["move"], each["value"], each["bound"], each["line"]) for each in data["moves"]] == [
        ("1", 3, "exact", ["1", "1"]),
        ("2", 2, "upper", ["2", "1"]),
        ("3", 2, "exact", ["3", "3"]),
    ]
    windows = [(node["alpha"], node["beta"]) for node in data["tree"] if node["order"]]
    assert windows[:4] == [("-inf", "inf")] * 3 + [("-inf", 3)]
    assert windows[5:] == [(3, "inf")] * 4 + [(3, 14), (3, 5)]


@pytest.mark.parametrize("algorithm", DUELS)
@pytest.mark.parametrize("first", [0, 1])
def test_every_value_and_bound_is_true_and_the_way_up_that_it_was_written(algorithm, first):
    dice = random.Random(first)

    def minimax(node, ply):
        if not isinstance(node, list):
            return node
        return (min if ply % 2 else max)(minimax(child, ply + 1) for child in node)

    for _ in range(15):
        text = f"[{random_tree(dice, 4, lambda: str(dice.randint(-9, 9)))}, {dice.randint(-9, 9)}]"

        def truth(path, text=text):
            node = json.loads(text)
            for move in path:
                node = node[int(move) - 1]
            return minimax(node, first + len(path))

        game = tree(text, minimiser_first=True) if first else tree(text)
        assert_true_bounds(checked(game, algorithm=algorithm), truth)


@pytest.mark.parametrize("algorithm", ["expectiminimax", "maxn"])
def test_chance_has_probabilities_and_true_values(algorithm):
    dice = random.Random(3)
    for _ in range(10):
        text = f"[chance(1/4,3/4)[1,2], {random_tree(dice, 3, lambda: str(dice.randint(-9, 9)), 0.4)}]"
        data = checked(tree(text), algorithm=algorithm, depth=5)
        assert [node["probability"] for path, node in paths(data) if path in (["1", "1"], ["1", "2"])] == [
            0.25,
            0.75,
        ]
        assert_true_bounds(
            data, lambda path, text=text: outplay.solve(tree(f"{text} after {' '.join(path)}")).values[0]
        )


def test_three_players():
    game = tree("[[payoffs(1,2,6), payoffs(4,3,3)], [payoffs(6,1,2), payoffs(2,4,1)]]")
    assert [each["values"] for each in checked(game, algorithm="maxn")["moves"]] == [[4, 3, 3], [2, 4, 1]]
    assert {each["move"]: each["value"] for each in checked(game, algorithm="paranoid")["moves"]}["2"] == 2


class Wagers(outplay.Game):
    """Each of three turns is followed by a coin, and the payoff is a scramble of the whole line."""

    hint_compile = False

    def __init__(self):
        self.line, self.player = (), 0

    def moves(self):
        return [] if len(self.line) == 6 else range(2 if self.player == outplay.CHANCE else 3)

    def play(self, move):
        self.line += (move,)
        self.player = outplay.CHANCE if len(self.line) % 2 else len(self.line) // 2 % 2

    def payoff(self, player):
        value = random.Random(str(self.line)).randint(-2, 2) + 8 * (1 - self.line[0])
        return -value if player else value

    def hint_bounds(self, player):
        return -10, 10


def test_chance_pruning_with_probes():
    def truth(path):
        game = Wagers()
        game.parse_position(" ".join(path))
        values = [truth([*path, str(move)]) for move in game.moves()]
        return {0: max, 1: min, -1: statistics.mean}[game.player](values) if values else game.payoff(0)

    data = checked(Wagers(), depth=3)
    assert {"probed", "cut"} <= {node.get("ending") for node in data["tree"]}
    assert_true_bounds(data, truth)


def test_a_selective_search_shows_all_that_it_does():
    game = outplay.load("chess", "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R2QKB1R w KQ - 0 9")
    data = checked(game, depth=6, budget=20_000)
    assert {"again", "reduced", "quiescence", "null_move"} <= {
        purpose for node in data["tree"] for purpose in node.get("purposes", ())
    }
    assert {"cut", "late", "futile"} <= {node.get("skipped") for node in data["tree"]}
    assert {"table", "far_ahead"} <= {node.get("ending") for node in data["tree"]}
    assert [node["move"] for node in data["tree"] if node.get("principal")][1:] == data["line"]
    assert len(data["moves"]) == len(list(game.moves()))
    for options in ({"nodes": 30}, {"nodes": 700}, {"nodes": 9000}, {"level": 3, "seed": 1}):
        checked(game, budget=100, **options)


def test_a_huge_search_is_summarised_and_keeps_its_best_line():
    game = outplay.load("tictactoe")
    data = checked(game, algorithm="minimax", budget=100)
    assert data["nodes"] == 549_946 and data["summarised"]
    assert "budget of 100 nodes" in data["notes"][-1]
    assert [node["move"] for node in data["tree"] if node.get("principal")][1:] == data["line"]
    assert [each["nodes"] for each in data["moves"]] == [59_705, 63_905] * 2 + [55_505] + [63_905, 59_705] * 2
    assert all(each["value"] == 0 and len(each["line"]) == 9 for each in data["moves"])
    for path, node in paths(data):
        if path:
            below = outplay.search(outplay.load("tictactoe", "".join(path)), algorithm="minimax")
            assert (node["nodes"], node["value"]) == (below.nodes, below.values[0])


def test_very_wide_and_very_deep_trees():
    wide = checked(tree(str([*range(50_000), 10**6, 5])), algorithm="alphabeta", budget=20)
    assert [node["value"] for node in wide["tree"] if node.get("principal")] == [10**6] * 2
    assert [each["value"] for each in wide["moves"] if each["move"] == wide["move"]] == [10**6]
    deep = outplay.explain(tree("[" * 1500 + "7" + "]" * 1500), budget=2000)
    assert len(deep.to_json()["tree"]) == 1501 and deep._repr_svg_().count('class="box"') == 1501


def test_mcts_gives_visits_and_means():
    game = outplay.load("tictactoe", "1")
    data = checked(game, algorithm="mcts", nodes=400, seed=1, budget=40)
    plain = outplay.search(game, algorithm="mcts", nodes=400, seed=1)
    assert {each["move"]: (each["nodes"], each["value"]) for each in data["moves"]} == {
        game.format_move(seen.move): (seen.visits, seen.value) for seen in plain.root_moves
    }
    assert data["tree"][0]["nodes"] == 400 and data["summarised"]
    principal = [node["move"] for node in data["tree"][1:] if node.get("principal")]
    assert principal[: len(data["line"])] == data["line"]


class Heap(outplay.Game):
    hint_compile = False

    def __init__(self):
        self.left, self.player = 7, 0

    def moves(self):
        return [taken for taken in (1, 2) if taken <= self.left]

    def play(self, move):
        self.left -= move
        self.player = self.player if self.left == 4 else 1 - self.player

    def payoff(self, player):
        return -math.inf if player == self.player else math.inf


@pytest.mark.parametrize("algorithm", ["alphabeta", "pvs"])
def test_a_game_that_runs_as_python(algorithm):
    plain, trace = outplay.search(Heap(), algorithm=algorithm), outplay.explain(Heap(), algorithm=algorithm)
    data = trace.to_json()
    assert not trace.result.compiled and sum(each["nodes"] for each in data["passes"]) == plain.nodes
    assert data["tree"][0]["value"] == str(plain.value) and data["value"] is None


def test_nothing_to_search():
    assert checked(tree("5"), algorithm="alphabeta")["tree"][0]["value"] == 5
    assert "No search" in str(outplay.explain(tree(TEXTBOOK), nodes=0))


@pytest.mark.parametrize("options", [{"budget": 0}, {"budget": 10**9}, {"depth": -1}, {"algorithm": "best"}])
def test_bad_options(options):
    with pytest.raises(outplay.ArgumentError, match=next(iter(options))):
        outplay.explain(tree(TEXTBOOK), **options)


@pytest.mark.parametrize("algorithm", [None, "maxn", "paranoid"])
def test_a_written_tree_is_searched_once_in_its_order(algorithm):
    tree = outplay.load("tree", "[chance[[6,-5],[-3,9]],[[-3,-5],[2,0]]]")
    lines = str(outplay.explain(tree, algorithm=algorithm)).splitlines()
    leaves = [line.split(": ")[1].split()[0] for line in lines if "─" in line and " to move" not in line]
    assert leaves == ["-4", "6", "-5", "-3", "9", "-3", "-5", "2", "0"]
