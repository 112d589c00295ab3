"""A position of plain numbers is packed in one step, and one that does not fit must not be forced in."""

import outplay


class Purse(outplay.Game):
    """Take one coin or two."""

    def __init__(self):
        self.coins, self.prize, self.player = 4, 1, 0

    def moves(self):
        return range(1, min(self.coins, 2) + 1)

    def play(self, move):
        self.coins, self.prize, self.player = self.coins - move, self.prize + 0, 1 - self.player

    def payoff(self, player):
        return -self.prize if player == self.player else self.prize


def test_a_number_of_another_range_or_class_keeps_its_value():
    for prize in (1, -3, 0.5):
        game = Purse()
        game.prize = prize
        assert outplay.solve(game).value == prize
