import functools
import http.server
import inspect
import shutil
import threading
from pathlib import Path

import pytest
from awkward_games import Brittle, Medley
from commands import answers, run
from exported import compare, in_node, needs_node

import outplay

pytest.importorskip("ziglang")
pytestmark = needs_node


@pytest.fixture(scope="module")
def medley(tmp_path_factory):
    compare(Medley(), folder := tmp_path_factory.mktemp("medley"), searched=(0, 2))
    return folder


def test_every_kind_of_value_is_json(medley):
    script = """
        const first = game.position;
        game.play(null);
        game.play({ count: 2.0, suit: "COINS" });
        const later = game.position;
        game.undo();
        game.undo();
        return [first, later, game.position, game.perft(4)];
    """
    first, later, undone, count = in_node(medley, script)
    assert first == undone and count == outplay.perft(Medley(), 4)
    assert first["favourite"] == {"worth": 2} and first["tokens"][1] == {"$same": ["favourite"]}
    assert (first["big"], first["best"], first["goal"]) == (str((1 << 100) + 1), "-Infinity", 12)
    assert (later["said"], later["names"], later["grid"]) == ('"😀', {"é": 0.1 * 3 * 3}, [[1, 1], [1, 1]])
    assert (later["recent"], later["places"]) == ([None, {"suit": "COINS", "count": 2}], [[[0, 0], None]])


def test_bad_input_is_refused_and_changes_nothing(medley):
    script = """
        const before = game.position;
        const changed = (more) => () => game.setPosition({ ...before, ...more });
        const works = [
            () => game.play([2, "go"]), () => game.play(undefined), () => game.undo(), () => game.payoff(0),
            () => game.search({ depht: 2 }), () => game.search({ time: -1 }),
            () => game.search({ nodes: NaN }), () => game.search({ algorithm: "ismcts" }),
            () => game.perft(1.5), () => game.setPosition([]), changed({ goal: 13 }),
            changed({ total: "many" }), changed({ free: [1, 1] }), changed({ said: "x" }),
            changed({ grid: [[1, 2], [3]] }), changed({ colour: 1 }),
            changed({ favourite: { $same: ["tokens", 1] } }), changed({ recent: [null, null, null] }),
            changed({ grid: [[1, 2], [3, 400]] }),
        ];
        return [works.map(failure), before, game.position];
    """
    failures, before, after = in_node(medley, script)
    words = [
        '[2,"go"] is not a legal',
        "not JSON",
        "no move to undo",
        "not over",
        "the options are",
        "time must",
    ]
    words += [
        "nodes must",
        "auto or pvs or mcts",
        "whole number",
        "no position",
        '"goal"',
        '"total"',
        '"free"',
    ]
    words += ['"said"', '"grid"', '"colour"', '"favourite"', '"recent"', '"grid"']
    for (message, is_fault), wanted in zip(failures, words, strict=True):
        assert wanted in message and not is_fault
    assert before == after


def test_progress_and_stopping(medley):
    script = """
        const depths = [];
        const stopped = game.search({ onProgress: ({ depth }) => depths.push(depth) > 1 && game.stop() });
        const thrown = failure(() => game.search({ onProgress: () => game.play(null) }));
        return [depths, stopped.depth, thrown, game.search({ depth: 1 }).depth];
    """
    depths, reached, (message, _), again = in_node(medley, script)
    assert (
        depths[:2] == [1, 2] and reached == depths[-1] and "middle of another call" in message and again == 1
    )


def test_the_page_plays_a_game(medley):
    api = pytest.importorskip("playwright.sync_api")
    if (path := shutil.which("chromium")) is None:
        pytest.skip("Chromium is not on PATH")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=medley)
    with (
        http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server,
        api.sync_playwright() as browsers,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = browsers.chromium.launch(executable_path=path, args=["--disable-gpu"]).new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        ending, button = page.locator("#status", has_text="Game over"), page.locator("#moves button").first
        while ending.or_(button).first.wait_for() or not ending.count():
            button.click()
        assert "Payoffs: " in ending.inner_text()
        page.click("#undo")
        api.expect(page.locator("#status")).to_have_text("Your move.")
        server.shutdown()


def test_a_deal_is_made_anew_and_a_fault_names_its_line(tmp_path):
    game, out = f"{Path(inspect.getfile(Brittle))}:Brittle", tmp_path / "out"
    [done] = answers("export", game, "--to", "web", "--out", out)
    line = inspect.getsourcelines(Brittle.play)[1] + 1
    assert len(done["cold_paths"]) == 1 and f"awkward_games.py, line {line + 2}" in done["cold_paths"][0]
    script = """
        const deals = [1, 2, 3, 4, 5, 6, 7, 8, 1].map((seed) => (game.reset(seed), game.position));
        const faults = [500, 999].map((count) => {
            game.setPosition({ ...game.position, count });
            return [failure(() => game.play(1)), failure(() => game.search()), game.position.count];
        });
        return [deals, faults];
    """
    deals, faults = in_node(out, script)
    assert deals[0] == deals[-1] and len({str(deal["cards"]) for deal in deals}) > 5
    assert {deal["trump"] for deal in deals} == {"a", "b"}
    for (played, searched, count), wanted in zip(faults, ((line, 500), (line + 2, 999)), strict=True):
        assert played == searched and played[1] and count == wanted[1]
        assert f"awkward_games.py, line {wanted[0]}" in played[0]
    root = Path(__file__).parents[2]
    assert not any(
        bytes(place) in file.read_bytes() for file in out.iterdir() for place in (root, Path.home())
    )
    (out / "index.html").write_text("mine")
    assert "--force" in run("export", game, "--to", "web", "--out", out).stderr
    assert (out / "index.html").read_text() == "mine"


def test_hidden_cards_are_searched_as_in_python(tmp_path):
    compare(outplay.load("leduc"), tmp_path, searched=range(9))
    script = (
        "return [game.player, game.probability(0), game.search({ time: 1e9, shouldStop: () => true }).move];"
    )
    assert in_node(tmp_path, script) == [outplay.CHANCE, 1 / 6, None]


def test_what_cannot_be_exported_is_named(tmp_path):
    (game := Medley()).hint_compile = False
    with pytest.raises(outplay.GameError, match="only a game that compiles"):
        outplay.export(game, "web", tmp_path / "out")
    with pytest.raises(outplay.ArgumentError, match="linux-arm64"):
        outplay.export(Medley(), "c", tmp_path / "out", target="linux-arm")
    assert not (tmp_path / "out").exists()
