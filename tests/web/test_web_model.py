"""`serve --model`."""

import pytest
from untrained import save_untrained
from web_helpers import messages, serving, view

import outplay

pytestmark = pytest.mark.usefixtures("as_python")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return str(save_untrained(tmp_path_factory.mktemp("model"), "hex"))


@pytest.fixture(scope="module")
def app(model):
    return pytest.importorskip("outplay.web.app").create_app(model=model)


@pytest.fixture(scope="module")
def address(app):
    with serving(app) as started:
        yield started


@pytest.mark.parametrize(
    ("game", "parameters", "expected"),
    [("hex", {}, True), ("hex", {"size": 3}, False), ("tictactoe", {}, False)],
)
def test_the_model_plays_only_its_own_game_and_size(client, game, parameters, expected):
    assert view(client, game, parameters=parameters)["uses_model"] == expected
    found = messages(client, game, parameters=parameters, seconds=0.01, model="no/such/folder")[-1]
    assert (found["algorithm"] == "puct") == expected


def test_a_model_must_fit_a_game_on_offer(app, tmp_path):
    from outplay.web.app import create_app

    small = str(save_untrained(tmp_path, "hex:size=3"))
    with pytest.raises(outplay.ModelError, match="Name the model's game"):
        create_app(model=small)
    listing = create_app(["hex:size=3"], model=small).state.menu.listing
    assert [game["key"] for game in listing if game["has_model"]] == ["my-hex"]


def test_the_page_opens_at_the_models_game_and_says_when_it_is_in_use(page):
    page.goto("/")
    page.wait_for_selector("#model", state="visible")
    page.wait_for_selector("#effort:has-text('simulations')")
    page.click("#games [href='?game=tictactoe']")
    page.wait_for_selector("#model", state="hidden")
