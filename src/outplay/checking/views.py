"""The laws of hidden information: what a view must settle, and a redeal keep."""

from __future__ import annotations

import random
from collections.abc import Iterator
from typing import Any

from outplay.core import notation
from outplay.core.copying import duplicate
from outplay.game import CHANCE, Game
from outplay.rules import contract, hints, twins
from outplay.rules.deals import Dealer

Breach = tuple[str, str]


class ViewLaws:
    def __init__(self, start: Game) -> None:
        self._dice, self._redeals = random.Random(0), contract.overrides(start, "hint_redeal")
        self._known: dict[tuple[int, int], tuple[dict[str, Any], str]] = {}

    def breaches(self, game: Game, moves: list[Any], move: Any) -> Iterator[Breach]:
        for player in range(game.players) if contract.is_hidden(game) else ():
            seen = hints.view(duplicate(game), player)
            yield from self._settled(game, player, seen, contract.place(game))
            if not moves or (player != game.player and self._dice.random() < 0.75):
                continue
            if not self._redeals:
                for twin in twins.by_other_pasts(game, player, self._dice, 1):
                    yield from self._settled(twin, player, seen, "in another deal")
            elif game.player != CHANCE:
                twin = twins.redealt(game, player, self._dice.random())
                if hints.view(twin, player) == seen:
                    yield from self._settled(twin, player, seen, f"after hint_redeal({player})")
                    continue
                views = f"from {game.hint_view(player)!r:.200} to {twin.hint_view(player)!r:.200}"
                yield "redeal changes the view", f"hint_redeal({player}) changes that player's view {views}"

    def _settled(self, game: Game, player: int, seen: int, place: str) -> Iterator[Breach]:
        """All positions with one view have the same moves for that player, and the same text."""
        game = duplicate(game)
        moves = notation.legal_moves(game) if game.player == player else []
        own: dict[str, Any] = {"text": game.hint_describe_view(player)}
        if moves:
            own["moves"] = sorted(map(game.format_move, moves))
        known, first = self._known.setdefault((player, seen), (own, place))
        if moves and known.setdefault("moves", own["moves"]) != own["moves"]:
            one, other = (" ".join(each["moves"][: notation.MOVES_LISTED]) for each in (known, own))
            yield (
                "moves depend on the unseen",
                f"player {player}'s moves are {one} {first}, but {other} {place}, with the same view; "
                "hint_view must hold all that moves() reads",
            )
        if known["text"] != own["text"]:
            yield (
                "text shows the unseen",
                f"hint_describe_view({player}) differs {first} and {place}, though the view is the same",
            )


def advice_on(start: Game) -> tuple[str, ...]:
    if contract.is_hidden(start) or not Dealer(start).is_dealt:
        return ()
    return (
        f"{type(start).__name__} is dealt at random and has no hint_view, so a search sees all of the deal, "
        "even the order of a deck. If the players do not, define hint_view(player).",
    )
