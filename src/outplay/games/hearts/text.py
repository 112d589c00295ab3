"""Hearts for people: hands as text, and the trick on the table."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from outplay.core import notation
from outplay.errors import NotationError
from outplay.games.hearts import cards
from outplay.games.hearts.cards import NAMES, RANKS

SIDES = ("South", "West", "North", "East")
WRITTEN_SUITS = "SHDC"


def names(hand: int) -> list[str]:
    return [NAMES[card] for card in cards.each(hand)]


def written(hands: list[int]) -> str:
    """As bridge players write them: spades, hearts, diamonds and clubs, from the highest."""
    listed = (names(hand)[::-1] for hand in hands)
    return "/".join(
        ".".join("".join(name[0] for name in own if name[1] == suit) for suit in WRITTEN_SUITS)
        for own in listed
    )


def read_hands(text: str) -> list[int]:
    hands = [hand.split(".") for hand in text.upper().replace("10", "T").split("/")]
    if [len(hand) for hand in hands] != [4] * 4 or set("".join(map("".join, hands))) - set(RANKS):
        raise NotationError(
            f"cannot read the deal {notation.quoted(text)}; write four hands with / between them, "
            "each as spades.hearts.diamonds.clubs, such as AQ4.T92.K8765.32"
        )
    held = [
        [r + suit for suit, ranks in zip(WRITTEN_SUITS, hand, strict=True) for r in ranks] for hand in hands
    ]
    for side, hand in zip(SIDES, held, strict=True):
        if len(hand) != 13:
            raise NotationError(f"{side} has {notation.counted(len(hand), 'card')}, not 13")
    if missing := [name for name in NAMES if not any(name in hand for hand in held)]:
        raise NotationError(f"a card is dealt twice, and nobody has {' '.join(missing)}")
    return [sum(cards.only(NAMES.index(name)) for name in hand) for hand in held]


def on_the_table(game: Any) -> dict[int, str]:
    """By seat, in the order played. A finished trick stays until the next begins."""
    return {seat: NAMES[card] for seat, card in list(game.plays())[(game.count - 1) // 4 * 4 :]}


def task(game: Any) -> str:
    if game.to_pass:
        return f"Pass three cards {('left', 'across', 'right')[game.passing - 1]}"
    return f"{SIDES[game.winner]} took the trick" if game.count and not game.trick else ""


def drawing(game: Any, shown: Collection[int]) -> str:
    lines = []
    for seat, side in enumerate(SIDES):
        hand, points = game.hands[seat], notation.counted(cards.points_in(game.taken[seat]), "point")
        held = " ".join(names(hand)) if seat in shown else notation.counted(hand.bit_count(), "card")
        lines.append(f"{side:6}{points:>9}  {held}".rstrip())
        if seat in shown and game.passed[seat] and game.count < 4:
            got = f", and got {' '.join(names(game.received(seat)))}" * (not game.to_pass)
            lines.append(f"{'':17}passed {' '.join(names(game.passed[seat]))}{got}")
    trick = ", ".join(f"{SIDES[seat]} {name}" for seat, name in on_the_table(game).items())
    return "\n".join([*lines, *filter(None, [trick and f"Trick: {trick}", task(game)])])
