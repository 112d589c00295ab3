"""The Play page as an analysis board, in a real browser."""

import pytest
from page_helpers import cell, click, expect, played, visit
from web_helpers import serving

pytestmark = pytest.mark.usefixtures("as_python")
RESIGNED = '[White "Ann"]\n[Black "Bob"]\n[Result "1-0"]\n\n1. e4 {Best} e5 2. Qh5 1-0\n'


def record(page, button="#download"):
    page.click("#open-save")
    with page.expect_download() as download:
        page.click(button)
    page.keyboard.press("Escape")
    return " ".join(download.value.path().read_text().split())


def play(page, *moves):
    for move in moves:
        page.fill("#typed", move)
        page.press("#typed", "Enter")
        expect(page.locator("#typed")).to_have_value("")


def test_a_resigned_game_opens_for_review_and_other_moves_are_variations(page):
    visit(page, "chess", side="0", position=RESIGNED)
    expect(page.locator("#status")).to_have_text("Result: 1-0")
    expect(page.locator("#heading")).to_contain_text("Ann v Bob")
    expect(page.locator("#effort")).to_contain_text("depth")
    play(page, "Nc6")
    page.fill("#comment", "Fine")
    played(page).first.click()
    expect(page.locator("#remark")).to_have_text("Move 1 of 2. White played e4")
    play(page, "c5")
    text = record(page)
    assert '[White "Ann"] [Black "Bob"] [Result "1-0"]' in text
    assert text.endswith("1. e4 {Best} 1... e5 (1... c5) 2. Qh5 (2. Qh5 Nc6 {Fine}) 1-0")


def test_undo_keeps_the_moves_for_redo_and_as_a_variation(page):
    visit(page, "tictactoe")
    play(page, "5", "1", "9")
    current = page.locator("#moves [aria-current]")
    for button, label in (("#undo", "1"), ("#redo", "9"), ("#undo", "1")):
        page.click(button)
        expect(current).to_have_text(label)
    play(page, "3")
    expect(page.locator("#moves .variation button")).to_have_text(["9"])
    page.click("#moves .variation button")
    page.click("#promote")
    expect(page.locator("#moves .variation button")).to_have_text(["3"])
    page.click("#erase")
    expect(played(page)).to_have_text(["5", "1", "3"])
    page.reload()
    page.click("#restore")
    expect(played(page)).to_have_text(["5", "1", "9", "3"])


def test_a_setting_waits_for_a_new_game_and_the_last_game_comes_back(page):
    visit(page, "connect4")
    play(page, "4")
    page.press("[name=width]", "ArrowUp")
    expect(page.locator("#later")).to_be_visible()
    expect(played(page)).to_have_count(1)
    page.click("#new")
    expect(page.locator(".cell")).to_have_count(8)
    page.click("#restore")
    expect(page.locator(".cell")).to_have_count(7)
    play(page, *"455667")
    expect(page.locator("#remark")).to_have_text("Four in a row")
    expect(page.locator(".decisive")).to_have_count(4)


def test_the_whole_game_is_analysed_past_a_repetition_while_stepping(page):
    moves = "1. e4 e5 2. Nf3 Qg5 3. Nxg5 Nf6 4. Nf3 Ng8 5. Ng5 Nf6 6. Nf3 Ng8 7. Ng5 Nf6 8. d3 *"
    visit(page, "chess", position=moves)
    page.click("#analyse")
    page.click("#back")
    expect(page.locator("#status")).to_have_text("White to move")
    expect(page.locator("#analyse")).to_be_hidden()
    expect(page.locator("#problem")).to_be_hidden()
    expect(played(page).nth(3)).to_have_text("Qg5??")


def test_a_file_of_games_is_listed_and_saved_whole(page):
    visit(page, "chess")
    page.click("#open-load")
    page.fill("#load-text", f'{RESIGNED}\n[White "Cy"]\n\n1. d4 *\n\n[White "Broken"]\n\n1. Kd4 *\n')
    page.click("#load-now")
    games = page.locator("#load-games button")
    expect(games.first).to_have_text("1. Ann v Bob 1-0")
    games.nth(1).click()
    expect(played(page)).to_have_text(["d4"])
    play(page, "d5")
    page.click("#open-load")
    games.nth(2).click()
    expect(page.locator("#load-problem")).to_contain_text("Kd4")
    games.first.click()
    expect(played(page)).to_have_count(3)
    text = record(page, "#download-all")
    assert all(part in text for part in ("1. e4 {Best} e5 2. Qh5 1-0", "1. d4 d5 *", "1. Kd4 *"))


def test_a_deal_stays_under_its_moves_until_a_new_game(page):
    visit(page, "dealt")
    deal = page.locator("#board").inner_text()
    play(page, "1")
    page.reload()
    expect(page.locator("#board")).to_have_text(deal)
    page.click("#new")
    expect(page.locator("#board")).not_to_have_text(deal)


def test_an_edited_file_is_tried_again_and_analysed_afresh(browser, tmp_path):
    from outplay.web.app import create_app

    source = """import outplay
class Last(outplay.Game):
    def __init__(self): self.left, self.player = 2, 0
    def moves(self): return [1] * (self.left > 0)
    def play(self, move): self.left, self.player = self.left - {step}, 1 - self.player
    def payoff(self, player): return {sign} if player == self.player else -{sign}
"""
    (path := tmp_path / "last.py").write_text(source.format(step="1 // 0", sign=1))
    with serving(create_app([str(path)])) as address, browser.new_page(base_url=address) as page:
        visit(page, "last")
        page.click("[data-move='1']")
        expect(page.locator("#problem")).to_contain_text("ZeroDivisionError")
        path.write_text(source.format(step=1, sign=1))
        page.click("#retry")
        expect(played(page)).to_have_count(1)
        expect(page.locator("#value")).to_have_text("Player 0 wins")
        path.write_text(source.format(step=1, sign=-1))
        page.reload()
        expect(page.locator("#value")).to_have_text("Player 1 wins")


def test_on_a_phone_a_drag_moves_the_piece_and_the_board_stays_in_sight(browser, address):
    phone = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
    with browser.new_page(base_url=address, **phone) as page:
        visit(page, "chess")
        page.evaluate("scrollTo(0, 60)")
        start, end = (cell(page, name).bounding_box() for name in ("e2", "e4"))
        touch, x = page.context.new_cdp_session(page), start["x"] + 20
        for kind, share in (("touchStart", 0), *(("touchMove", n / 8) for n in range(1, 9))):
            y = start["y"] + 20 + share * (end["y"] - start["y"])
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(played(page)).to_have_text(["e4"])
        assert page.evaluate("scrollY") == 60
        for part in ("#board", "#back", "#moves"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        click(page, "e7", "e5")
        expect(played(page)).to_have_count(2)
