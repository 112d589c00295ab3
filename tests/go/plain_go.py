"""Go by flood fill, with every past board kept whole: slow, and plainly right."""

import os
import shutil

LETTERS = "ABCDEFGHJKLMNOPQRST"
GNUGO = shutil.which("gnugo", path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"]))


class PlainGo:
    def __init__(self, size):
        self.points = {(x, y): f"{LETTERS[x]}{y + 1}" for x in range(size) for y in range(size)}
        self.stones, self.player, self.seen = {}, 0, {frozenset()}

    def flood(self, stones, start):
        """The points joined to `start` that are like it, and what else they touch."""
        same, border = [start], set()
        for x, y in same:
            for point in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
                if point in self.points and point not in same:
                    if stones.get(point) == stones.get(start):
                        same.append(point)
                    else:
                        border.add(point)
        return same, border

    def is_stifled(self, stones, start):
        return all(point in stones for point in self.flood(stones, start)[1])

    def options(self):
        """The board after each move that is not suicide."""
        found = {}
        for (x, y), name in self.points.items():
            if (x, y) in self.stones:
                continue
            stones = {**self.stones, (x, y): self.player}
            for point in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
                if stones.get(point) == 1 - self.player and self.is_stifled(stones, point):
                    for stone in self.flood(stones, point)[0]:
                        del stones[stone]
            if not self.is_stifled(stones, (x, y)):
                found[name] = stones
        return found

    def legal(self):
        options = self.options()
        return {"pass", *(name for name in options if frozenset(options[name].items()) not in self.seen)}

    def play(self, name):
        if name != "pass":
            self.stones = self.options()[name]
            self.seen = self.seen | {frozenset(self.stones.items())}
        self.player = 1 - self.player

    def margin(self):
        total = 0
        for point in self.points:
            near = [point] if point in self.stones else self.flood(self.stones, point)[1]
            owners = {self.stones[stone] for stone in near}
            total += (owners == {0}) - (owners == {1})
        return total


def names(game):
    return {game.format_move(move) for move in game.moves()}
