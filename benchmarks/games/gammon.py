"""A race with one die, in the manner of backgammon: two men hold a point, and a lone one can be sent back."""

import outplay

POINTS, MEN = 16, 8
BAR, PASS = 0, -1


class Gammon(outplay.Game):
    def __init__(self) -> None:
        # Each side counts from its own bar, so the other's point n is its own POINTS + 1 - n.
        self.men = [[0] * (POINTS + 1) for _ in range(2)]
        for side in self.men:
            side[1], side[7], side[11] = 2, 3, 3
        self.home = [0, 0]
        self.die = self.turn = 0
        self.player = outplay.CHANCE

    def moves(self) -> list[int]:
        if MEN in self.home:
            return []
        if self.player == outplay.CHANCE:
            return [1, 2, 3, 4, 5, 6]
        own = self.men[self.turn]
        starts = [BAR] if own[BAR] else [point for point in range(1, POINTS + 1) if own[point]]
        return [start for start in starts if self.is_open(start + self.die)] or [PASS]

    def is_open(self, point: int) -> bool:
        if point > POINTS:
            return not any(self.men[self.turn][: POINTS - 5])
        return self.men[1 - self.turn][POINTS + 1 - point] < 2

    def play(self, move: int) -> None:
        if self.player == outplay.CHANCE:
            self.die, self.player = move, self.turn
            return
        if move != PASS:
            own, other, end = self.men[self.turn], self.men[1 - self.turn], move + self.die
            own[move] -= 1
            if end > POINTS:
                self.home[self.turn] += 1
            else:
                own[end] += 1
                other[BAR] += other[POINTS + 1 - end]
                other[POINTS + 1 - end] = 0
        self.die, self.turn, self.player = 0, 1 - self.turn, outplay.CHANCE

    def payoff(self, player: int) -> int:
        return 1 if self.home[player] == MEN else -1

    def evaluate(self, player: int) -> float:
        left = [sum(count * (POINTS + 1 - point) for point, count in enumerate(side)) for side in self.men]
        return (left[1 - player] - left[player]) / 150
