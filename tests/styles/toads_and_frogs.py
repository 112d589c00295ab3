"""The whole board is one string, which each move replaces."""

import outplay


class ToadsAndFrogs(outplay.Game):
    def __init__(self):
        self.strip = "TTTT...FFFF"
        self.player = 0

    def moves(self):
        patterns = ("T.", "TF.") if self.player == 0 else (".F", ".TF")
        found = []
        for start in range(len(self.strip)):
            for pattern in patterns:
                if self.strip[start:].startswith(pattern):
                    found.append((start, start + len(pattern) - 1))
        return found

    def play(self, move):
        left, right = move
        old = self.strip
        self.strip = old[:left] + old[right] + old[left + 1 : right] + old[left] + old[right + 1 :]
        self.player ^= 1

    def payoff(self, player):
        return -1 if player == self.player else 1

    def evaluate(self, player):
        return (self.strip.count("T.") - self.strip.count(".F") + self.strip.find("F") / 20) * (
            1 - 2 * player
        )
