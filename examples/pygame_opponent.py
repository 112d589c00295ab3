"""Four in a row in a window that never stalls: the opponent thinks, and compiles, on another thread.

pip install pygame
python examples/pygame_opponent.py
"""

from __future__ import annotations

import gc
import sys
from concurrent.futures import Future

import llvmlite.binding  # noqa: F401  (loading it later would stall the window)
import pygame

import outplay

WIDTH, HEIGHT, CELL = 7, 6, 80
FRAMES_A_SECOND, THINKING_SECONDS, GRAVITY = 60, 0.5, 0.02
COLOURS = {None: "white", 0: "red3", 1: "gold"}
PERSON = 0


class FourInARow(outplay.Game):
    def __init__(self) -> None:
        self.columns: list[list[int]] = [[] for _ in range(WIDTH)]
        self.player = 0
        self.winner: int | None = None

    def at(self, x: int, y: int) -> int | None:
        return self.columns[x][y] if 0 <= x < WIDTH and 0 <= y < len(self.columns[x]) else None

    def moves(self) -> list[int]:
        return [x for x in range(WIDTH) if self.winner is None and len(self.columns[x]) < HEIGHT]

    def play(self, x: int) -> None:
        y = len(self.columns[x])
        self.columns[x].append(self.player)
        for across, up in ((1, 0), (0, 1), (1, 1), (1, -1)):
            run = 0
            for step in range(-3, 4):
                run = run + 1 if self.at(x + step * across, y + step * up) == self.player else 0
                if run == 4:
                    self.winner = self.player
        self.player = 1 - self.player

    def payoff(self, player: int) -> int:
        return 0 if self.winner is None else 1 if self.winner == player else -1


class Table:
    def __init__(self) -> None:
        self.game, self.engine = FourInARow(), outplay.Engine()
        self.thinking: Future[outplay.Result] | None = None
        self.falling: tuple[int, int] | None = None
        self.frames_fallen = 0

    def drop(self, x: int) -> None:
        self.falling, self.frames_fallen = (x, len(self.game.columns[x])), 0
        self.game.play(x)
        if self.game.moves() and self.game.player != PERSON:
            self.thinking = self.engine.start(self.game, time=THINKING_SECONDS)

    def click(self, x: int) -> None:
        if not self.game.moves():
            self.game, self.falling = FourInARow(), None
        elif self.game.player == PERSON and x in self.game.moves():
            self.drop(x)

    def advance(self) -> None:
        self.frames_fallen += 1
        if self.thinking is not None and self.thinking.done():  # asking never waits
            answer, self.thinking = self.thinking.result(), None
            self.drop(answer.move)
            if not gc.isenabled():
                gc.freeze()
                gc.enable()

    def caption(self) -> str:
        if self.game.moves():
            return "Your move" if self.game.player == PERSON else "Thinking"
        return f"{('A draw', 'You win', 'You lose')[self.game.payoff(PERSON)]}. Click to play again"

    def draw(self, screen: pygame.Surface) -> None:
        screen.fill("royalblue3")
        for x in range(WIDTH):
            for y in range(HEIGHT):
                disc(screen, x, y, None if (x, y) == self.falling else self.game.at(x, y))
        if self.falling is not None:
            x, y = self.falling
            disc(screen, x, max(y, HEIGHT - GRAVITY * self.frames_fallen**2), self.game.at(x, y))


def disc(screen: pygame.Surface, x: float, y: float, player: int | None) -> None:
    pygame.draw.circle(screen, COLOURS[player], ((x + 0.5) * CELL, (HEIGHT - y - 0.5) * CELL), 0.4 * CELL)


def main() -> None:
    # A search leaves the interpreter free, but compiling runs Python, which must give way at once.
    sys.setswitchinterval(0.0005)
    gc.disable()  # until the first answer: going through all that the compiler makes would take six frames
    table = Table()
    pygame.display.init()
    screen, clock = pygame.display.set_mode((WIDTH * CELL, HEIGHT * CELL)), pygame.time.Clock()
    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return pygame.quit()
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                table.click(event.pos[0] // CELL)
        table.advance()
        table.draw(screen)
        pygame.display.set_caption(table.caption())
        pygame.display.flip()
        clock.tick(FRAMES_A_SECOND)


if __name__ == "__main__":
    main()
