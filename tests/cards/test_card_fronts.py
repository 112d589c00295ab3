"""`check`, `play` and matches keep and test a game's secrets."""

import random
import re
from pathlib import Path

import pytest
from card_games import Kuhn, OpenGuess, RedealtKuhn, RolledPig, Throw, Tricks
from commands import answers, run

import outplay
from outplay.formats import records
from outplay.presenting import views

GAMES = Path(__file__).with_name("card_games.py")


@pytest.fixture(autouse=True)
def as_python(monkeypatch):
    monkeypatch.setenv("OUTPLAY_COMPILE", "0")
    random.seed(0)


class DealsOwnHandToo(Tricks):
    def hint_redeal(self, player):
        self.deal_among(range(4))


class KeepsPartnersHand(Tricks):
    def hint_redeal(self, player):
        self.deal_among([(player + 1) % 4, (player + 3) % 4])


class ShufflesOnlyTheDeck(Kuhn):
    def hint_redeal(self, player):
        random.shuffle(self.deck)


class KnowsTheCardInTheBox(Tricks):
    def __init__(self):
        super().__init__()
        self.hands = [hand[:4] for hand in (self.pack[seat::4] for seat in range(4))]


class Peeks(Kuhn):
    def moves(self):
        return super().moves()[: 1 if self.cards[1 - self.player] == "king" else 2]


class ShowsBothCards(RedealtKuhn):
    def hint_describe_view(self, player):
        return " ".join(self.cards)


@pytest.mark.parametrize(
    ("cls", "kind", "words"),
    [
        (DealsOwnHandToo, "redeal changes the view", "changes that player's view"),
        (KeepsPartnersHand, "redeal leaks", "the true self.hands["),
        (ShufflesOnlyTheDeck, "redeal leaks", "the true self.cards"),
        (KnowsTheCardInTheBox, "redeal leaks", "leaves out of the pool"),
        (Peeks, "moves depend on the unseen", "with the same view"),
        (ShowsBothCards, "text shows the unseen", "hint_describe_view"),
    ],
)
def test_check_finds(short_checks, cls, kind, words):
    assert any(fault.kind == kind and words in fault.message for fault in outplay.check(cls()).faults)


class Unsorted(Tricks):
    """The order of one's own hand is left as it is, and is no secret."""

    def __init__(self):
        super().__init__()
        self.hands = [self.pack[seat::4] for seat in range(4)]

    def hint_view(self, player):
        return player, frozenset(self.hands[player]), tuple(self.played)


@pytest.mark.parametrize("cls", [Tricks, Unsorted, Kuhn, RedealtKuhn, Throw, RolledPig])
def test_check_passes_a_sound_game(short_checks, cls):
    report = outplay.check(cls())
    assert (report.faults, report.advice) == ((), ())


class Keyed(RolledPig):
    def __init__(self):
        super().__init__()
        self.keys = [random.getrandbits(32) for _ in range(4)]


def test_check_says_when_a_deal_has_no_view(short_checks):
    assert "dealt at random and has no hint_view" in outplay.check(OpenGuess()).advice[0]
    assert outplay.check(Keyed()).advice == ()


def test_a_move_is_told_only_to_those_who_see_it():
    assert [views.told(Throw(), 2, [viewer]).text for viewer in (0, 1)] == ["2", None]
    assert views.told(Kuhn(), "b", [1]).text == "b"
    leduc = outplay.load("leduc")
    assert [views.told(leduc, 0, [viewer]).text for viewer in (0, 1)] == ["JS", None]
    assert views.told(leduc, 0, [1]).words == "Player 0 is dealt a card"


def test_play_shows_only_the_persons_cards():
    hands = outplay.load(f"{GAMES}:Tricks", seed=5).hands
    typed = f"hint\n{hands[1][0]}\nquit\n"
    shown = run(
        "play", f"{GAMES}:Tricks", "--seed", 5, "--seats", "1,human,1,1", "--nodes", 50, stdin=typed
    ).stdout
    played = re.findall(r"plays (\d+)", shown)
    assert len(played) == 4 and "Hint: " in shown
    assert set(re.findall(r"(?<![\d.])1[01]\d\b", shown)) == {*played, *map(str, hands[1])}


def test_people_who_share_a_screen_hand_it_over():
    shown = run("play", f"{GAMES}:Throw", "--seats", "human,human", stdin="\n2\n\n0\n").stdout
    assert shown.count("press Enter") == 2 and "Player 0 moves unseen." in shown and "Player 1 wins" in shown


@pytest.mark.parametrize("game", [f"{GAMES}:Tricks", Tricks()], ids=["file", "object"])
def test_a_match_deals_duplicate_hands(game, tmp_path):
    seen, played = [], []

    def peeker(position):
        seen.extend([position.hands] * (not position.played))
        return position.moves()[0]

    outplay.match(game, peeker, "random", games=12, seed=1, export=tmp_path / "g.json", on_game=played.append)
    ends = [record.game for record in records.read(str(tmp_path / "g.json"), outplay.load(f"{GAMES}:Tricks"))]
    assert [end.payoff(0) for end in ends] == [each["payoffs"][0] for each in played]
    deals = [[sorted(end.played[seat::4]) for seat in range(4)] for end in ends]
    assert deals == [deal for deal in deals[::4] for _ in range(4)] and deals[0] != deals[4] != deals[8]
    assert all(guess[0] == deal[0] and guess != deal for guess, deal in zip(seen, deals[::4], strict=True))


def test_the_commands_give_a_policy_or_a_reason(tmp_path):
    [answer] = answers("solve", "leduc", "JS KH raise")
    assert [each["move"] for each in answer["policy"]] == ["fold", "call", "raise"] and answer[
        "exploitability"
    ] < 1e-4
    for arguments in (
        ("review", "--moves", "JS KH raise"),
        ("explain", "JS KH"),
        ("train", "--out", tmp_path / "m"),
    ):
        done = run(arguments[0], "leduc", *arguments[1:])
        assert done.returncode == 2 and "hidden information" in done.stderr
