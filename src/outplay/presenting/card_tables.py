"""The built-in card games' tables, as one player sees them. A card that is face down is None."""

from __future__ import annotations

from typing import Any

from outplay.core.notation import counted
from outplay.games import leduc as poker
from outplay.games.hearts import cards, text
from outplay.presenting.pictures import Picture


def hearts(game: Any, viewer: int) -> Picture:
    trick, is_early = text.on_the_table(game), game.count < 4
    seats = [
        {
            "hand": text.names(hand) if seat == viewer else [None] * hand.bit_count(),
            "front": [trick[seat]] if seat in trick else [],
            "note": counted(cards.points_in(game.taken[seat]), "point"),
        }
        for seat, hand in enumerate(game.hands)
    ]
    if game.to_pass:
        seats[viewer]["front"] = text.names(game.passed[viewer])
    board = {"kind": "cards", "viewer": viewer, "seats": seats, "middle": [], "note": text.task(game)}
    board["fresh"] = text.names(game.received(viewer)) if is_early else []
    return Picture(board, lambda move: [game.format_move(move)], unit=10)


def leduc(game: Any, viewer: int) -> Picture:
    seen = [game.seen(place, viewer) for place in range(len(game.cards))]
    names = [poker.CARDS[card] if card >= 0 else None for card in seen]
    seats = [
        {"hand": names[seat : seat + 1], "front": [], "note": f"{counted(stake, 'chip')} in"}
        for seat, stake in enumerate(game.stakes)
    ]
    board = {"kind": "cards", "viewer": viewer, "seats": seats, "middle": names[poker.SHARED :], "fresh": []}
    labels = {} if game.raises else {poker.CALL: "check", poker.RAISE: "bet"}
    return Picture(
        board | {"note": f"Pot: {sum(game.stakes)}"},
        label=lambda move: labels.get(move) or game.format_move(move),
        unit=4,
    )
