"""The rules of Hearts, for one deal."""

from __future__ import annotations

import random
from collections.abc import Hashable, Iterator

from outplay.core import history, notation
from outplay.game import Game
from outplay.games.hearts import cards, playouts, text
from outplay.games.hearts.cards import ALL_POINTS, HEARTS, NAMES, PACK, PENALTIES, TWO_OF_CLUBS, only
from outplay.games.parameters import within

PASSES = 3


class Hearts(Game):
    """Pass three cards, follow suit, and take no hearts (1 point each) nor the queen of spades (13).

    `passing` is how many seats to the left the cards go, or 0 for none. A payoff is minus a player's points.
    """

    players = 4
    zero_sum = False
    hint_repetition = False
    hint_sides = text.SIDES

    def __init__(self, passing: int = 1) -> None:
        self.passing = within("passing", passing, 0, 3)
        pack = list(range(52))
        random.shuffle(pack)
        self._begin([sum(map(only, pack[seat::4])) for seat in range(4)])

    def _begin(self, hands: list[int]) -> None:
        self.hands, self.passed, self.played, self.taken = hands, [0] * 4, [0] * 4, [0] * 4
        self.lacks = [0] * 4  # the cards that all know a seat not to hold
        self.tricks = [0] * 13
        self.count = self.trick = self.best = self.winner = 0
        self.player, self.to_pass = 0, 4 * PASSES if self.passing else 0
        if not self.passing:
            self._open()

    def _open(self) -> None:
        for seat in range(4):
            self.hands[seat] |= self.passed[(seat - self.passing) % 4]
            if self.hands[seat] & TWO_OF_CLUBS:
                self.player = seat
            else:
                self.lacks[seat] = TWO_OF_CLUBS

    def _owed(self) -> tuple[int, int]:
        """What the mover must play if they can, and failing that."""
        if self.to_pass:
            return PACK, PACK
        if self.trick:
            return cards.suit_of(self.best), PACK & ~PENALTIES if self.count < 4 else PACK
        if not self.count:
            return TWO_OF_CLUBS, PACK
        is_broken = (self.taken[0] | self.taken[1] | self.taken[2] | self.taken[3]) & PENALTIES
        return PACK if is_broken else PACK & ~HEARTS, PACK

    def _legal(self) -> int:
        hand, (first, second) = self.hands[self.player], self._owed()
        return hand & first or hand & second or hand

    def moves(self) -> Iterator[int]:
        yield from cards.each(self._legal())

    def play(self, move: int) -> None:
        seat, card = self.player, only(move)
        self.hands[seat] ^= card
        if self.to_pass:
            self.passed[seat] |= card
            self.to_pass -= 1
            self.player = (4 * PASSES - self.to_pass) // PASSES % 4
            if not self.to_pass:
                self._open()
            return
        first, second = self._owed()
        if not card & first:
            self.lacks[seat] |= first if card & second else first | second
        if not self.trick or (card & first and move > self.best):
            self.best, self.winner = move, seat
        self.played[seat] |= card
        self.trick |= card
        self.count += 1
        self.player = (seat + 1) % 4
        if self.count % 4 == 0:
            self.taken[self.winner] |= self.trick
            self.tricks[self.count // 4 - 1] = self.trick
            self.player, self.trick = self.winner, 0

    def payoff(self, player: int) -> int:
        """Whoever takes every point gives them to each of the others instead."""
        for seat in range(4):
            if self.taken[seat] & PENALTIES == PENALTIES:
                return 0 if seat == player else -ALL_POINTS
        return -cards.points_in(self.taken[player])

    def received(self, player: int) -> int:
        return 0 if self.to_pass else self.passed[(player - self.passing) % 4]

    def plays(self) -> Iterator[tuple[int, int]]:
        """Each seat and card, in the order played."""
        lead = next((seat for seat in range(4) if self.played[seat] & TWO_OF_CLUBS), 0)
        for trick in (*self.tricks[: self.count // 4], self.trick):
            seats = [(lead + step) % 4 for step in range(trick.bit_count())]
            plays = [(seat, cards.lowest(trick & self.played[seat])) for seat in seats]
            yield from plays
            following = (play for play in plays if only(play[1]) & cards.suit_of(plays[0][1]))
            lead = max(following, key=lambda play: play[1], default=(0, 0))[0]

    def hint_view(self, player: int) -> Hashable:
        own = self.hands[player], self.passed[player], self.received(player)
        return player, own, self.player, self.to_pass, self.trick, tuple(self.tricks), tuple(self.played)

    def hint_redeal(self, player: int) -> None:
        one, two, three = (player + 1) % 4, (player + 2) % 4, (player + 3) % 4
        hands, passed = self.hands, self.passed
        for seat in (one, two, three):
            hands[seat] |= passed[seat] if self.to_pass else 0
        hands[one], hands[two], hands[three] = cards.shared_out(
            hands[one] | hands[two] | hands[three],
            (hands[one].bit_count(), hands[two].bit_count(), hands[three].bit_count()),
            (self._barred(one, player), self._barred(two, player), self._barred(three, player)),
        )
        for seat in (one, two, three):
            if self.to_pass:
                passed[seat] = cards.some(hands[seat], passed[seat].bit_count())
                hands[seat] ^= passed[seat]
            elif self.passing and (taker := (seat + self.passing) % 4) != player:
                passed[seat] = cards.some(hands[taker] | self.played[taker], PASSES)

    def _barred(self, seat: int, player: int) -> int:
        """What the player knows that this seat does not hold."""
        return self.lacks[seat] | (0 if seat == (player + self.passing) % 4 else self.passed[player])

    def hint_playout_move(self, luck: int) -> int:
        legal, count = self._legal(), self.count
        if playouts.is_careless(luck):
            return playouts.any_card(legal, luck)
        if self.to_pass:
            return playouts.to_pass(legal, luck)
        if not self.trick:
            return playouts.to_lead(legal, luck)
        is_cheap = not self.trick & PENALTIES and (count % 4 == 3 or count < 4)
        return playouts.to_follow(legal, self.best, is_cheap, luck)

    def format_move(self, move: int) -> str:
        return NAMES[move]

    def parse_move(self, text: str) -> int:
        move: int = notation.find_move(self, text.replace("10", "T"))
        return move

    def format_position(self) -> str:
        dealt = [(self.hands[s] | self.played[s]) & ~self.received(s) | self.passed[s] for s in range(4)]
        moves = [
            *(card for passed in self.passed for card in cards.each(passed)),
            *(card for _, card in self.plays()),
        ]
        return " ".join([text.written(dealt), *(NAMES[move] for move in moves)])

    def parse_position(self, given: str) -> None:
        """The four hands as they were dealt, then any moves; or only moves, in the deal that there is."""
        words = notation.split_moves(given)
        if words and "." in words[0]:
            self._begin(text.read_hands(words.pop(0)))
            history.set_history(self, None)
        notation.play_words(self, words)

    def hint_describe_move(self, move: int) -> str | None:
        if self.to_pass:
            return "passed a card"
        if self.count % 4 < 3:
            return None
        after = notation.after(self, move)
        points = notation.counted(cards.points_in(self.trick | only(move)), "point")
        return f"played {NAMES[move]}, and {text.SIDES[after.player]} took the trick, with {points}"

    def hint_describe_end(self) -> str:
        return "Points: " + ", ".join(f"{side} {-self.payoff(seat)}" for seat, side in enumerate(text.SIDES))

    def hint_describe_view(self, player: int) -> str:
        return text.drawing(self, [player])

    def __str__(self) -> str:
        return text.drawing(self, range(4))
