"""Nim: take any number from one heap. Whoever takes the last one wins."""

import outplay


class Nim(outplay.Game):
    def __init__(self, heaps: tuple[int, ...] = (3, 4, 5)) -> None:
        self.heaps = list(heaps)
        self.player = 0

    def moves(self) -> list[tuple[int, int]]:
        return [(i, n) for i, size in enumerate(self.heaps) for n in range(1, size + 1)]

    def play(self, move: tuple[int, int]) -> None:
        heap, taken = move
        self.heaps[heap] -= taken
        self.player = 1 - self.player

    def payoff(self, player: int) -> int:
        return -1 if player == self.player else 1

    def __str__(self) -> str:
        return "\n".join(f"{i}: {'|' * size}" for i, size in enumerate(self.heaps))
