"""Kuhn poker with a deck of any size, for a game of hidden information that can be made larger."""

import outplay

CHECK, BET = 0, 1


class HighCard(outplay.Game):
    """Each antes 1 and gets a card. After a bet of 1, to check is to fold and to bet is to call."""

    def __init__(self, cards=3):
        self.cards = cards
        self.hands, self.actions = [], []
        self.player = outplay.CHANCE

    def moves(self):
        if self.player == outplay.CHANCE:
            return [card for card in range(self.cards) if card not in self.hands]
        return [CHECK, BET] if len(self.actions) < 2 or self.actions == [CHECK, BET] else []

    def play(self, move):
        (self.hands if self.player == outplay.CHANCE else self.actions).append(move)
        self.player = outplay.CHANCE if len(self.hands) < 2 else len(self.actions) % 2

    def payoff(self, player):
        if self.actions[-2:] == [BET, CHECK]:
            return 1 if player == self.player else -1
        stake = 1 + (BET in self.actions)
        return stake if self.hands[player] > self.hands[1 - player] else -stake

    def hint_view(self, player):
        return tuple(self.hands[player : player + 1]), tuple(self.actions)
