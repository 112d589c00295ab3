"""Leduc poker, the small game on which poker programs are tested."""

from collections.abc import Collection, Hashable, Iterator

from outplay.core import notation
from outplay.game import CHANCE, Game

CARDS = ("JS", "JH", "QS", "QH", "KS", "KH")
FOLD, CALL, RAISE, DEALT = range(-3, 1)
"""The moves. Chance's are the cards' numbers."""
ACTIONS = ("fold", "call", "raise")
MOST_RAISES = 2
SHARED = 2
"""The place of the shared card, after those of the players."""


class Leduc(Game):
    """Poker with six cards: one each and one shared. Bet before the shared card is dealt, and after it.

    The ante is 1. A raise is 2 in the first round and 4 in the second, at most twice in each. A pair beats
    any single card.
    """

    hint_repetition = False

    def __init__(self) -> None:
        self.cards: list[int] = []
        self.actions: list[int] = []
        self.stakes = [1, 1]
        self.raises = self.turns = 0  # in this round
        self.is_over = False
        self.player = CHANCE

    def moves(self) -> Iterator[int]:
        if self.player == CHANCE:
            yield from (card for card in range(len(CARDS)) if card not in self.cards)
        elif not self.is_over:
            yield from range(FOLD if self.raises else CALL, RAISE + 1 if self.raises < MOST_RAISES else RAISE)

    def play(self, move: int) -> None:
        if self.player == CHANCE:
            self.cards.append(move)
            self.player, self.raises, self.turns = CHANCE if len(self.cards) < 2 else 0, 0, 0
            return
        self.actions.append(move)
        self.turns += 1
        if move == FOLD:
            self.is_over = True
            return
        is_second_round = len(self.cards) > SHARED
        self.stakes[self.player] = max(self.stakes) + (0 if move == CALL else 4 if is_second_round else 2)
        self.raises += move == RAISE
        self.player = 1 - self.player
        if move == CALL and self.turns > 1:
            self.is_over, self.player = is_second_round, 0 if is_second_round else CHANCE

    def is_showdown(self) -> bool:
        return self.is_over and self.actions[-1] != FOLD

    def _strength(self, player: int) -> int:
        if not self.is_showdown():
            return int(player != self.player)
        rank = self.cards[player] // 2
        return len(CARDS) if rank == self.cards[SHARED] // 2 else rank

    def payoff(self, player: int) -> int:
        lead = self._strength(player) - self._strength(1 - player)
        return self.stakes[1 - player] if lead > 0 else -self.stakes[player] if lead < 0 else 0

    def seen(self, place: int, player: int) -> int:
        """The card there, or -1."""
        is_shown = place in (player, SHARED) or self.is_showdown()
        return self.cards[place] if is_shown and place < len(self.cards) else -1

    def hint_view(self, player: int) -> Hashable:
        seen = self.seen(0, player), self.seen(1, player), self.seen(SHARED, player)
        return player, len(self.cards), seen, tuple(self.actions)

    def format_move(self, move: int) -> str:
        return CARDS[move] if move >= DEALT else ACTIONS[move - FOLD]

    def parse_move(self, text: str) -> int:
        move: int = notation.find_move(self, {"check": "call", "bet": "raise"}.get(text.lower(), text))
        return move

    def hint_describe_move(self, move: int) -> str:
        if self.player == CHANCE:
            place = len(self.cards)
            return (
                f"The shared card is {CARDS[move]}" if place == SHARED else f"Player {place} is dealt a card"
            )
        return ("folded", "called" if self.raises else "checked", "raised")[move - FOLD]

    def _drawing(self, viewers: Collection[int]) -> str:
        cards = [max(self.seen(place, viewer) for viewer in viewers) for place in range(len(self.cards))]
        names = [*(CARDS[card] if card >= 0 else "??" for card in cards), "--", "--", "--"]
        rows = (f"player {seat}  {names[seat]}  has put in {self.stakes[seat]}" for seat in range(2))
        return "\n".join([*rows, f"shared    {names[SHARED]}"])

    def hint_describe_view(self, player: int) -> str:
        return self._drawing([player])

    def __str__(self) -> str:
        return self._drawing(range(2))
