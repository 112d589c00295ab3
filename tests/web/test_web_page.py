"""The Play page, in a real browser."""

import contextlib
import re

import pytest
from page_games import HOSTILE
from page_helpers import cell, click, expect, played, visit

pytestmark = pytest.mark.usefixtures("as_python")


def test_a_full_game_against_the_engine(page):
    visit(page, "tictactoe", side="0")
    page.select_option("#level", "10,1")
    status = page.locator("#status")
    while status.inner_text() == "Your move":
        before = played(page).count()
        page.locator(".cell.legal").first.click()
        expect(played(page)).not_to_have_count(before)
        expect(status).not_to_contain_text("thinking")
    expect(status).to_have_text("O wins")
    expect(played(page)).to_have_text(["1", "5", "2", "3", "4", "7"])
    assert len(page.locator("#graph .curve").get_attribute("points").split(",")) >= 8

    page.click("#undo")
    page.click("#hint")
    expect(page.locator(".cell.hinted")).to_have_attribute("data-cell", "7")
    page.reload()
    expect(page.locator("#moves [aria-current]")).to_have_text("3")


def test_a_move_in_every_game_gets_an_answer(page):
    clicks = {
        **{
            "tictactoe": ["5"],
            "connect4": ["4"],
            "kalah": ["0:1"],
            "othello": ["f5"],
            "checkers": ["11", "15"],
        },
        **{
            "chess": ["e2", "e4"],
            "go": ["E5"],
            "hex": ["f6"],
            "pig": [],
            "tree": ["1"],
            "pawns": ["2,0", "1,0"],
        },
    }
    first = ["5", "4", "1", "f5", "11-15", re.compile("e4$"), "E5", "f6", "hold", "1", "2,0-1,0"]
    for (game, names), label in zip(clicks.items(), first, strict=True):
        visit(page, game, side="0")
        click(page, *names) if names else page.click("[data-move=hold]")
        expect(played(page).nth(1)).to_be_visible()
        expect(played(page).first).to_have_text(label)
        expect(page.locator("#problem")).to_be_hidden()


def test_promotion_dragging_and_jumps(page):
    visit(page, "chess", position="7k/P7/8/8/8/8/1P6/K7 w - - 0 1")
    click(page, "b2")
    expect(page.locator(".cell.target")).to_have_count(2)
    click(page, "a7", "a8")
    page.locator("#choice button").last.click()
    expect(cell(page, "a8")).to_have_attribute("aria-label", "a8, white knight")
    cell(page, "h8").drag_to(cell(page, "g7"))
    expect(cell(page, "g7")).to_have_class(re.compile("last"))

    visit(page, "checkers", position="B:W6,14,15,32:B1")
    click(page, "1", "10")
    expect(page.locator(".cell.target")).to_have_count(2)
    click(page, "19")
    expect(played(page)).to_have_text(["1x10x19"])


def test_passes_swaps_dice_and_parameters(page):
    visit(page, "go")
    for count in (1, 2):
        page.click("[data-move=pass]")
        expect(played(page)).to_have_count(count)
    expect(page.locator("#status")).to_have_text("White wins")

    visit(page, "hex")
    page.check("[name=swap]")
    page.fill("[name=size]", "4")
    page.press("[name=size]", "Tab")
    expect(page.locator(".cell")).to_have_count(16)
    click(page, "c1")
    page.click("[data-move=swap]")
    expect(cell(page, "a3")).to_have_attribute("aria-label", "a3, blue")

    visit(page, "pig")
    page.click("[data-move=roll]")
    expect(played(page)).to_have_text(["roll", re.compile("^[1-6]$")])


def test_the_keyboard_on_a_phone_width_screen(page):
    page.set_viewport_size({"width": 360, "height": 700})
    visit(page, "chess", side="1")
    expect(page.locator("#status")).to_have_text("Your move")
    expect(played(page)).to_have_count(1)
    assert cell(page, "a8").bounding_box()["y"] > cell(page, "a1").bounding_box()["y"]
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    cell(page, "e7").focus()
    for key in ("ArrowRight", "Enter", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(played(page).nth(1)).to_have_text(re.compile("d6$"))
    page.keyboard.press("u")
    expect(played(page).first).to_have_attribute("aria-current", "true")
    page.fill("#typed", "g8f6")
    page.keyboard.press("Enter")
    expect(played(page).nth(1)).to_have_text("Nf6")


def test_a_long_search_can_be_hurried(page):
    visit(page, "connect4", side="0")
    page.select_option("#level", "10,30")
    click(page, "4")
    expect(page.locator("#status")).to_have_text("Yellow is thinking")
    expect(page.locator("#effort")).to_contain_text("depth")
    with page.expect_event("requestfailed", lambda sent: '"seconds":30' in sent.post_data):
        page.click("#hurry")
    expect(played(page)).to_have_count(2)


def test_a_file_loads_and_downloads(page, tmp_path):
    (path := tmp_path / "game.sgf").write_text("(;SZ[7]KM[9];B[dd];W[cc])")
    visit(page, "go")
    page.click("#open-load")
    page.set_input_files("#load-file", path)
    page.click("#load-now")
    expect(played(page)).to_have_text(["D4", "C5"])
    page.click("#back")
    expect(cell(page, "C5")).to_have_attribute("aria-label", "C5, empty")
    page.click("#open-save")
    with page.expect_download() as download:
        page.click("#download")
    assert ";B[dd];W[cc]" in download.value.path().read_text().replace("\n", "")


def test_errors_are_shown_in_words(page):
    visit(page, "faulty")
    page.click("[data-move='2']")
    expect(page.locator("#problem")).to_contain_text("in play: ZeroDivisionError")
    expect(page.locator("#board")).to_have_text("|||||||")
    page.click("#open-load")
    page.fill("#load-text", "1 7")
    page.click("#load-now")
    expect(page.locator("#load-problem")).to_contain_text("'7' is illegal")


def test_hostile_labels_stay_text(page):
    visit(page, "hostile")
    expect(page.locator("#about")).to_have_text(HOSTILE)
    expect(page.locator("#board")).to_have_text("<b>1</b><script>")
    expect(page.locator("#buttons")).to_have_text(f"{HOSTILE}2")
    click(page, "1")
    for place in ("#board", "#moves", "#remark", "#line"):
        expect(page.locator(place)).to_contain_text(HOSTILE)
    assert page.locator("main img, main script, #board b").count() == 0


@contextlib.contextmanager
def unanswered(page):
    """The request for a position that is made meanwhile stays on its way."""
    held = []
    page.route("**/api/position", lambda route: route.continue_() if held else held.append(route))
    yield
    while not held:
        page.wait_for_timeout(10)


def test_a_setting_is_not_lost_to_one_made_before_the_server_answers(page):
    visit(page, "hex")
    with unanswered(page):
        page.check("[name=swap]")
    page.fill("[name=size]", "4")
    with page.expect_request("**/api/position") as asked:
        page.press("[name=size]", "Tab")
    assert asked.value.post_data_json["parameters"] == {"swap": 1, "size": 4}
    expect(page.locator(".cell")).to_have_count(16)

    with unanswered(page):
        page.select_option("#side", "0")
    click(page, "c1")
    expect(played(page)).to_have_count(2)
    expect(page.locator("#side")).to_have_value("0")
