"""A Flag for each cell's walls, a fixed-key dict for the scores, and extra turns."""

import enum

import outplay


class Wall(enum.Flag):
    NORTH = enum.auto()
    EAST = enum.auto()
    SOUTH = enum.auto()
    WEST = enum.auto()
    ALL = NORTH | EAST | SOUTH | WEST


ACROSS = {Wall.EAST: (0, 1, Wall.WEST), Wall.SOUTH: (1, 0, Wall.NORTH)}


class Fences(outplay.Game):
    def __init__(self):
        self.walls = {(r, c): Wall(0) for r in range(2) for c in range(2)}
        self.score = {"first": 0, "second": 0}
        self.player = 0

    def moves(self):
        for (r, c), built in self.walls.items():
            for wall in (Wall.NORTH, Wall.EAST, Wall.SOUTH, Wall.WEST):
                shared = (wall is Wall.NORTH and r > 0) or (wall is Wall.WEST and c > 0)
                if wall not in built and not shared:
                    yield (r, c), wall

    def build(self, cell, wall):
        self.walls[cell] |= wall
        return self.walls[cell] == Wall.ALL

    def play(self, move):
        (r, c), wall = move
        closed = self.build((r, c), wall)
        if wall in ACROSS:
            dr, dc, facing = ACROSS[wall]
            if (r + dr, c + dc) in self.walls:
                closed += self.build((r + dr, c + dc), facing)
        self.score["second" if self.player else "first"] += closed
        if not closed:
            self.player = 1 - self.player

    def payoff(self, player):
        return (self.score["first"] - self.score["second"]) * (1 if player == 0 else -1)
