"""Multi-jumps of any length, found by a recursive generator that makes and undoes each hop."""

import outplay

SIZE = 5


class Leapfrog(outplay.Game):
    def __init__(self):
        self.pegs = [cell not in (0, 2, 4, 10, 12, 14, 22) for cell in range(SIZE * SIZE)]
        self.taken = [0, 0]
        self.player = 0

    def hops(self, cell):
        row, column = divmod(cell, SIZE)
        for dr, dc in [(0, 1), (1, 0), (0, -1), (-1, 0)]:
            if 0 <= row + 2 * dr < SIZE and 0 <= column + 2 * dc < SIZE:
                over, to = cell + dr * SIZE + dc, cell + 2 * (dr * SIZE + dc)
                if self.pegs[over] and not self.pegs[to]:
                    yield over, to

    def jumps(self, path):
        for over, to in self.hops(path[-1]):
            self.pegs[path[-1]], self.pegs[over], self.pegs[to] = False, False, True
            yield (*path, to)
            yield from self.jumps((*path, to))
            self.pegs[path[-1]], self.pegs[over], self.pegs[to] = True, True, False

    def moves(self):
        found = []
        for cell, peg in enumerate(self.pegs):
            if peg:
                found.extend(self.jumps((cell,)))
        return sorted(found, key=len, reverse=True)

    def play(self, path):
        for start, end in zip(path, path[1:], strict=False):  # noqa: RUF007
            self.pegs[start] = self.pegs[(start + end) // 2] = False
            self.pegs[end] = True
        self.taken[self.player] += len(path) - 1
        self.player = 1 - self.player

    def payoff(self, player):
        return self.taken[player] - self.taken[1 - player]
