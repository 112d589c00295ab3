"""four_seats.jsonl holds a digest of this file, so leave it as it is."""

import outplay


class Spill(outplay.Game):
    """Whoever spills costs the player `reach` seats on a point."""

    zero_sum, hint_compile = False, False

    def __init__(self, players=4, reach=1):
        self.players, self.reach, self.spilt, self.player = players, reach, [], 0

    def moves(self):
        return [0, 1] if len(self.spilt) < self.players else []

    def play(self, move):
        self.spilt.append(move)
        self.player = len(self.spilt) % self.players

    def payoff(self, player):
        return -self.spilt[player - self.reach]
