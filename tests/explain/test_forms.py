import json
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from commands import answers, run

import outplay
from outplay.core.limits import Limits
from outplay.explaining import comparing, steps

TEXTBOOK = "[[3,12,8],[2,4,6],[14,5,2]]"
LABELS = ["<b>&amp;</b>", 'a"\\N]', "\x1b[2J\u202e", "{x}"]


@pytest.fixture(scope="module")
def hostile():
    return outplay.explain(outplay.load("tree", json.dumps(dict.fromkeys(LABELS, (1, 2)))))


def texts(picture):
    return [element.text for element in ElementTree.fromstring(picture).iterfind(".//{*}text")]


def test_the_plain_command_shows_the_textbook_picture(tmp_path):
    done = run(
        "explain", "tree", TEXTBOOK, "--out", tmp_path / "tree.JSON", env={"PYTHONIOENCODING": "ascii"}
    )
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert [line for line in lines if "(cut)" in line] == ["| +- 2: 4 (cut)", "| `- 3: 6 (cut)"]
    assert "6 +- 2: <= 2 MIN to move, alpha 3, beta inf->2" in lines
    assert json.loads((tmp_path / "tree.JSON").read_text())["nodes"] == 11


def test_a_file_of_trees(tmp_path):
    (tmp_path / "trees.txt").write_text(f"{TEXTBOOK}\n[1,]]\n[[1,2],[0,9]]\n")
    found = answers("explain", "tree", "--file", tmp_path / "trees.txt", status=2)
    assert [each.get("nodes") for each in found] == [11, None, 6]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--out", "tree.png"], "end its name in .svg"),
        (["--out", "no/tree.svg"], "no such folder"),
        (["--compare", "--out", "tree.svg"], "cannot be used with --out"),
        (["[chance[1,2],3]", "--compare"], "has chance moves"),
    ],
)
def test_refusals(options, words, tmp_path):
    done = run("explain", "tree", *options, cwd=tmp_path)
    assert done.returncode == 2 and words in done.stderr and not list(tmp_path.iterdir())


def test_labels_stay_text_in_svg_and_the_terminal(hostile):
    assert {"<b>&amp;</b>", 'a"\\N]', "?[2J?", "{x}"} <= set(texts(hostile._repr_svg_()))
    assert all(character.isprintable() for character in str(hostile).replace("\n", ""))


def test_labels_stay_text_in_dot(hostile, tmp_path):
    hostile.save(tmp_path / "tree.dot")
    assert (tmp_path / "tree.dot").read_text("utf-8").count("->") == 12
    if shutil.which("dot") is None:
        pytest.skip("Graphviz is not on PATH")
    picture = subprocess.run(["dot", "-Tsvg", tmp_path / "tree.dot"], capture_output=True, check=True).stdout
    assert {"<b>&amp;</b>", 'a"\\N]', "{x}"} <= {text.strip() for text in texts(picture)}


def test_a_path_that_cannot_be_written(hostile, tmp_path):
    with pytest.raises(outplay.ArgumentError, match="cannot write"):
        hostile.save(tmp_path / "no" / "tree.svg")


@pytest.mark.parametrize("algorithm", ["minimax", "negamax", "alphabeta", "pvs"])
@pytest.mark.parametrize("budget", [None, 5])
def test_the_steps_settle_every_node(algorithm, budget):
    game = outplay.load("tree", "[[[3,5],[6,9]],[[1,2],[0,-1]],[[4,8],7]]")
    trace = outplay.explain(game, algorithm=algorithm, budget=budget)
    told = steps.steps(trace._account)
    states = {change.node: change.state for step in told for change in step.changes}
    assert list(states.values()) == [
        "done" if node["order"] else "skipped" for node in trace.to_json()["tree"]
    ]
    assert told[-1].text == "The root is worth 7. The best move is 3."


def test_comparison():
    game = outplay.load("tictactoe")
    rows = list(comparing.compare(game, 1 << 20, Limits(depth=500)))
    assert [(row.value, row.depth) for row in rows] == [(0, 9)] * 5
    assert [row.nodes for row in rows[:2]] == [549_946, 18_297]
    assert rows[1].nodes > rows[2].nodes > rows[3].nodes
    assert comparing.branching_factor(1 + 3 + 9 + 27, 3) == pytest.approx(3)
    for position in ("1", "12", "159", "2513"):
        game = outplay.load("tictactoe", position)
        for depth in (3, None):
            value = outplay.search(game, algorithm="minimax", depth=depth).value
            assert {row.value for row in comparing.compare(game, 1 << 16, Limits(depth=depth))} == {value}


def test_a_row_that_would_take_too_long_is_cut_short():
    rows = answers("explain", "tictactoe", "--compare", "--depth", 9, "--nodes", 20_000)
    assert [(row["finished"], row["value"]) for row in rows] == [(False, None)] + [(True, 0)] * 4


class Sign(outplay.Game):
    player = 0

    def moves(self):
        return ["<i>"]

    def __str__(self):
        return "<script>"


def test_games_and_results_draw_themselves():
    class Artist(Sign):
        def _repr_svg_(self):
            return "<svg/>"

    assert "&lt;script&gt;" in Sign()._repr_html_() and "&lt;i&gt;" in Sign()._repr_html_()
    assert Artist()._repr_html_() is None
    tree = outplay.load("tree", TEXTBOOK)
    assert {"12", "14"} <= set(texts(tree._repr_html_()))
    assert "<pre" in outplay.load("tree", str([1] * 200))._repr_html_()
    assert "3 for player 0" in outplay.search(tree, algorithm="alphabeta")._repr_html_()
