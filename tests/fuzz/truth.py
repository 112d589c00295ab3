"""A game's whole tree in plain Python.

Each line is replayed on a newly made game, since `copy.deepcopy` cuts NumPy views and reorders sets.
"""

import math


def replayed(new_game, line):
    game = new_game()
    for move in line:
        game.play(move)
    return game


class Tree:
    def __init__(self, new_game, line=()):
        self.line, self.children, self.error = line, {}, None
        self.low, self.high = -math.inf, math.inf
        """The value for player 0. A line that raises could be worth anything."""
        try:
            game = self.game = replayed(new_game, line)
            self.player, moves = game.player, list(game.moves())
            if not moves:
                self.low = self.high = game.payoff(0)
                return
        except Exception as error:
            self.error = type(error)
            return
        self.children = {move: Tree(new_game, (*line, move)) for move in moves}
        best = min if self.player else max
        self.low = best(child.low for child in self.children.values())
        self.high = best(child.high for child in self.children.values())

    def positions(self):
        yield self
        for child in self.children.values():
            yield from child.positions()

    def errors(self):
        return {position.error for position in self.positions()} - {None}

    def height(self):
        return max((1 + child.height() for child in self.children.values()), default=0)

    def perft(self, depth):
        """None if Python raises before the last moves have been listed."""
        if depth == 0:
            return 1
        counts = [child.perft(depth - 1) for child in self.children.values()]
        return None if self.error or None in counts else sum(counts)
