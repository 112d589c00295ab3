import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def visit(page, game, side="all", position=None):
    if page.url.startswith("http"):
        page.click(f"#games [href='?game={game}']")
    else:
        page.goto(f"/?game={game}")
    expect(page.locator("#status")).not_to_be_empty()
    page.select_option("#level", label="1")
    if side != "0":
        page.select_option("#side", side)
    if side == "all":
        expect(page.locator("#status")).to_contain_text("to move")
    if position:
        page.click("#open-load")
        page.fill("#load-text", position)
        page.click("#load-now")
        expect(page.locator("#remark")).to_have_text("Loaded.")


def cell(page, name):
    return page.locator(f"[data-cell='{name}']")


def click(page, *names):
    for name in names:
        cell(page, name).click()


def played(page):
    return page.locator("#moves button")
