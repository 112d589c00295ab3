"""Three players, cards as named tuples, a deque, and try ... except."""

from collections import deque, namedtuple

import outplay

Card = namedtuple("Card", "suit rank")
POINTS = {"A": 3, "K": 2}
RANKS = "JQKA"


class Tricks(outplay.Game):
    players = 3
    zero_sum = False

    def __init__(self):
        deck = [Card(suit, rank) for rank in RANKS for suit in ("clubs", "hearts", "spades")]
        self.hands = [deck[0:2] + deck[7:9], deck[2:4] + deck[9:11], deck[4:7] + deck[11:]]
        self.order = deque(range(3))
        self.table = []
        self.points = [0] * 3
        self.player = 0

    def moves(self):
        hand = self.hands[self.player]
        try:
            led = self.table[0][1].suit
        except IndexError:
            return hand
        return [card for card in hand if card.suit == led] or list(hand)

    def play(self, card):
        self.hands[self.player].remove(card)
        self.table.append((self.player, card))
        self.order.rotate(-1)
        if len(self.table) == self.players:
            led = self.table[0][1].suit
            winner, _ = max(self.table, key=lambda entry: (entry[1].suit == led, RANKS.index(entry[1].rank)))
            self.points[winner] += sum(POINTS.get(played.rank, 0) for _, played in self.table)
            self.table.clear()
            while self.order[0] != winner:
                self.order.append(self.order.popleft())
        self.player = self.order[0]

    def payoff(self, player):
        return self.points[player]
