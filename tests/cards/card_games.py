"""Small games with shuffles, dice and secrets, whose values are known."""

import random
from typing import NamedTuple

import outplay


class Throw(outplay.Game):
    """Rock, paper, scissors, where rock wins double. The equilibrium is 1/4, 1/2, 1/4."""

    PAYS = ((0, -1, 2), (1, 0, -1), (-2, 1, 0))

    def __init__(self):
        self.thrown = []
        self.player = 0

    def moves(self):
        return [] if len(self.thrown) == 2 else [0, 1, 2]

    def play(self, move):
        self.thrown.append(move)
        self.player = 1 - self.player

    def payoff(self, player):
        return self.PAYS[self.thrown[player]][self.thrown[1 - player]]

    def hint_view(self, player):
        return len(self.thrown), tuple(self.thrown[player : player + 1])


class Seen(NamedTuple):
    card: str
    bets: str


class Kuhn(outplay.Game):
    """Kuhn poker, dealt by the constructor. It is worth -1/18."""

    def __init__(self):
        self.deck = ["jack", "queen", "king"]
        random.shuffle(self.deck)
        self.cards = [self.deck.pop(), self.deck.pop()]
        self.bets = ""
        self.player = 0

    def moves(self):
        return ["p", "b"] if self.bets in ("", "p", "b", "pb") else []

    def play(self, move):
        self.bets += move
        self.player = 1 - self.player

    def payoff(self, player):
        if self.bets.endswith("bp"):
            return 1 if player == self.player else -1
        mine, theirs = (("jack", "queen", "king").index(self.cards[seat]) for seat in (player, 1 - player))
        return (2 if "b" in self.bets else 1) * (1 if mine > theirs else -1)

    def hint_view(self, player):
        return Seen(self.cards[player], self.bets)


class RedealtKuhn(Kuhn):
    def hint_redeal(self, player):
        unseen = [self.cards[1 - player], *self.deck]
        random.shuffle(unseen)
        self.cards[1 - player], self.deck = unseen[0], unseen[1:]


class OpenGuess(outplay.Game):
    """Name the card. Whoever can see it always does."""

    def __init__(self, size=5):
        self.size = size
        self.card = random.randrange(size)
        self.guess = None
        self.player = 0

    def moves(self):
        return list(range(self.size)) if self.guess is None else []

    def play(self, move):
        self.guess = move

    def payoff(self, player):
        return (1 if self.guess == self.card else -1) * (1 - 2 * player)


class Guess(OpenGuess):
    def hint_view(self, player):
        return self.guess


class Tricks(outplay.Game):
    """Two teams of two, five cards each. The highest card takes the trick."""

    players = 4

    def __init__(self):
        self.pack = list(range(100, 120))
        random.shuffle(self.pack)
        self.hands = [sorted(self.pack[seat::4]) for seat in range(4)]
        self.played = []
        self.won = [0, 0]
        self.player = 0

    def moves(self):
        return list(self.hands[self.player])

    def play(self, card):
        self.hands[self.player].remove(card)
        self.played.append(card)
        self.player = (self.player + 1) % 4
        if self.player == 0:
            self.won[self.played[-4:].index(max(self.played[-4:])) % 2] += 1

    def payoff(self, player):
        return self.won[player % 2] - self.won[1 - player % 2]

    def hint_view(self, player):
        return player, tuple(self.hands[player]), tuple(self.played)

    def hint_redeal(self, player):
        self.deal_among([seat for seat in range(4) if seat != player])

    def deal_among(self, seats):
        unseen = [card for seat in seats for card in self.hands[seat]]
        random.shuffle(unseen)
        for seat in seats:
            count = len(self.hands[seat])
            self.hands[seat], unseen = sorted(unseen[:count]), unseen[count:]

    def __str__(self):
        return f"{self.hands}"


class RolledPig(outplay.Game):
    """The built-in Pig, with the die inside `play`."""

    def __init__(self, target=10):
        self.target, self.scores, self.pot, self.player = target, [0, 0], 0, 0

    def moves(self):
        return [] if max(self.scores) >= self.target else ["roll", "hold"]

    def play(self, move):
        face = random.randint(1, 6) if move == "roll" else 0
        self.pot = 0 if face == 1 else self.pot + face
        if face < 2 or self.scores[self.player] + self.pot >= self.target:
            self.scores[self.player] += self.pot
            self.pot, self.player = 0, 1 - self.player

    def payoff(self, player):
        return 1 if self.scores[player] >= self.target else -1

    def __str__(self):
        return f"scores {self.scores} pot {self.pot}"
