"""`serve --tablebase`."""

import pytest
from web_helpers import messages, serving, view

import outplay

pytestmark = pytest.mark.usefixtures("as_python")


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    table = outplay.tabulate(outplay.load("tictactoe", "5"), tmp_path_factory.mktemp("table") / "table")
    return pytest.importorskip("outplay.web.app").create_app(tablebase=table.file)


@pytest.fixture(scope="module")
def address(app):
    with serving(app) as started:
        yield started


def test_moves_have_outcomes_only_where_the_table_knows(client):
    legal = view(client, "tictactoe", moves=["5"])["legal"]
    assert [move["outcome"] for move in legal] == [
        "draw",
        "loss",
        "draw",
        "loss",
        "loss",
        "draw",
        "loss",
        "draw",
    ]
    assert "outcome" not in view(client, "tictactoe")["legal"][0] | view(client, "connect4")["legal"][0]
    assert messages(client, "tictactoe", moves=["5"])[-1]["algorithm"] == "tablebase"


def test_the_page_colours_them(page):
    page.goto("/")
    page.click("[data-cell='5']")
    page.wait_for_selector(".outcome[data-outcome='draw']")
    assert page.locator(".outcome").count() == 7
