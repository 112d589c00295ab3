"""The server never sends hidden cards."""

import json
import re

import pytest
from page_helpers import expect, played, visit
from web_helpers import loaded, messages, moves_of, refusal, saved, view

import outplay

pytestmark = pytest.mark.usefixtures("as_python")


def cards_in(answer):
    return set(re.findall(r"\b[2-9TJQKA][CDHS]\b", json.dumps(answer)))


def next_move(client, game, moves, shown, **more):
    if shown["legal"]:
        return shown["legal"][0]["move"], []
    said = messages(client, game, *moves, seconds=0.01, **more)
    return said[-1]["move"], said


def test_a_whole_game_of_hearts_shows_only_what_the_seat_knows(client):
    place, moves, sent = {"seed": 7, "seat": 2}, [], []
    while not (shown := view(client, "hearts", *moves, **place))["ending"]:
        move, said = next_move(client, "hearts", moves, shown, **place)
        assert all("values" not in message for message in said)
        sent.append(cards_in([shown, said]))
        moves.append(move)
    record = saved(client, "hearts", moves, **place)["record"]
    opened = loaded(client, "hearts", text=record)
    game, known = outplay.load("hearts", seed=json.loads(record)["seed"]), set()
    for cards, word in zip(sent, moves_of(opened), strict=True):
        known |= cards_in(game.hint_describe_view(2).split())
        assert cards <= known
        game.play(game.parse_move(word))
    again = view(client, "hearts", *moves_of(opened), seed=opened["seed"], seat=2, is_loaded=True)
    assert (again["board"], again["ending"]) == (shown["board"], shown["ending"])


def test_nothing_that_the_page_holds_gives_the_deal_away(client):
    hand = view(client, "hearts", seed=7)["board"]["seats"][0]["hand"]
    others = view(client, "hearts", seed=7, is_loaded=True), view(client, "hearts", seed=7, seat=1)
    assert not set(hand) <= cards_in(others[0]) and set(hand) & cards_in(others[1])
    assert not cards_in(refusal(client, "position", game="hearts", seed=7, moves=[*hand[:3], "AS"]))
    assert "once the game is over" in refusal(client, "save", game="hearts", seed=7)
    assert "hidden information" in refusal(client, "judge", game="hearts", seed=7, move=hand[0])
    assert messages(client, "hearts", seed=7, seconds=0.01)[-1]["move"] in hand


def test_chance_is_rolled_by_the_server(client):
    moves = []
    while (shown := view(client, "leduc", *moves, seed=1))["chances"]:
        moves.append(shown["legal"][0]["move"])
    assert not cards_in(moves) and len(cards_in(shown)) == 1 and shown["last"]["label"] == "?"


def test_the_card_table(page):
    visit(page, "hearts", side="0")
    for count in range(3):
        expect(played(page)).to_have_count(count)
        page.locator(".cell.legal").last.click(position={"x": 10, "y": 40})
    expect(played(page).nth(5)).to_have_text("?")
    expect(page.locator("#status")).to_have_text("Your move")
    expect(page.locator(".cell")).to_have_count(13)
    page.click("#hint")
    expect(page.locator(".cell.hinted.legal")).to_have_count(1)
    page.select_option("#side", "2")
    expect(page.locator("#restore")).to_be_visible()
