import heapq
import importlib.util
import itertools
import math
import random
import sys
from pathlib import Path

import pytest

import outplay


def example(name):
    path = Path(__file__).resolve().parents[1] / "examples" / f"{name}.py"
    spec = importlib.util.spec_from_file_location(name, path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


routes, puzzles = example("route_planning"), example("sliding_puzzle")
MAP = routes.read_roads(routes.ROADS)


def exits(roads, town):
    return [(r, r.other_end if r.one_end == town else r.one_end) for r in roads if town in r[:2]]


def dijkstra(roads, start, goal):
    queue, done = [(0, start)], set()
    while queue:
        distance, town = heapq.heappop(queue)
        if town == goal:
            return distance
        if town not in done:
            done.add(town)
            for road, beyond in exits(roads, town):
                heapq.heappush(queue, (distance + road.length, beyond))
    return math.inf


def brute_force(roads, town, goal, closures, risk, behind=()):
    best = 0 if town == goal else math.inf
    for road, beyond in exits(roads, town) if town != goal else ():
        if beyond in behind:
            continue
        distance = road.length + brute_force(roads, beyond, goal, closures, risk, (*behind, town))
        others = [other for other in roads if other is not road]
        if closures and max(distance, dijkstra(others, town, goal)) < math.inf:
            detour = brute_force(others, town, goal, closures - 1, risk)
            distance = max(distance, detour) if risk is None else risk * detour + (1 - risk) * distance
        best = min(best, distance)
    return best


def new_lengths(seed):
    choices = random.Random(seed)
    return [road._replace(length=choices.randint(1, 40) / 2) for road in MAP]


def test_with_no_closures_the_route_is_the_shortest():
    for start in ("Alder", "Cedar", "Gorse", "Hazel"):
        distance, towns = routes.plan(routes.Journey(MAP, start, "Hazel", closures=0))
        driven = sum(r.length for leg in itertools.pairwise(towns) for r in MAP if set(r[:2]) == set(leg))
        assert distance == driven == dijkstra(MAP, start, "Hazel")


@pytest.mark.parametrize("risk", [None, 0.3])
def test_closures_agree_with_brute_force(risk):
    for roads, closures in [(MAP, 1), (MAP, 2), (new_lengths(0), 2)]:
        result = outplay.solve(routes.Journey(roads, "Alder", "Hazel", closures, risk))
        assert result.exact and result.compiled
        assert -result.value == pytest.approx(brute_force(roads, "Alder", "Hazel", closures, risk))


@pytest.mark.parametrize(
    "data",
    [
        "\ufefffrom,to,length\r\nÅs, Bø ,1.5\r\n\r\n,,\r\nbø,C,2,\r\n".encode(),
        "My roads;;\n\nFrom;To;Length (km)\nÅs;Bø;1,5\nBø;C;2".encode("cp1252"),
        'km\tnote\tsource\ttarget\r1.5\t"a\rb"\tÅs\tBø\r2\t\tBø\tC\r'.encode("utf-16"),
    ],
)
def test_roads_as_people_save_them(tmp_path, data):
    (tmp_path / "roads.csv").write_bytes(data)
    assert routes.read_roads(tmp_path / "roads.csv") == [("Ås", "Bø", 1.5), ("Bø", "C", 2)]


@pytest.mark.parametrize("row", ["A,B", "A,B,-1", "A,B,nan", "A,B,1,5", 'A,B,"1,250"', ",B,1"])
def test_a_bad_road_is_named_by_its_line(tmp_path, row):
    (tmp_path / "roads.csv").write_text(f"from,to,length\n\n{row}\n")
    with pytest.raises(outplay.NotationError, match="line 3"):
        routes.read_roads(tmp_path / "roads.csv")


@pytest.mark.parametrize(("goal", "message"), [("Z", "no road goes to 'Z'"), ("d", "no roads join A to D")])
def test_a_goal_that_cannot_be_reached(goal, message):
    with pytest.raises(outplay.ArgumentError, match=message):
        routes.Journey([routes.Road("A", "B", 1), routes.Road("C", "D", 1)], "A", goal)


def test_the_puzzle_agrees_with_breadth_first_search():
    queue, fewest = ["123450"], {"123450": 0}
    for tiles in queue:
        gap = tiles.index("0")
        for cell, tile in enumerate(tiles):
            slid = tiles.translate({ord("0"): tile, ord(tile): "0"})
            if abs(cell // 3 - gap // 3) + abs(cell % 3 - gap % 3) == 1 and slid not in fewest:
                fewest[slid] = fewest[tiles] + 1
                queue.append(slid)
    for tiles in [*queue[::20], queue[-1], "213450"]:
        puzzle = puzzles.SlidingPuzzle()
        puzzle.parse_position(f"{tiles[:3]}/{tiles[3:]}")
        result = outplay.solve(puzzle)
        assert result.exact and result.compiled and result.value == (tiles in fewest)
        if tiles in fewest:
            for move in result.line:
                puzzle.play(move)
            assert puzzle.is_solved() and len(result.line) == fewest[tiles]


@pytest.mark.parametrize("text", ["12/0", "113/450", "/", "abc"])
def test_bad_puzzles(text):
    with pytest.raises(outplay.NotationError):
        puzzles.SlidingPuzzle().parse_position(text)


@pytest.mark.parametrize(("module", "answer"), [(routes, "20.5 at worst"), (puzzles, "Solved in 31 moves")])
def test_examples_run_with_no_arguments(module, answer, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [module.__file__])
    module.main()
    assert answer in capsys.readouterr().out
