"""Eat the dots before two ghosts catch you. Seat 0 is the eater, and seats 1 and 2 are the ghosts.

outplay play examples/maze.py
outplay best examples/maze.py --algorithm paranoid --conventions plain --depth 9
outplay match examples/maze.py random paranoid:depth=6 --seat 1=random --seat 2=random --by payoff
"""

import outplay

MAZE = (
    "#########",
    "#...G...#",
    "#.##.##.#",
    "#...G...#",
    "#.##.##.#",
    "#...E...#",
    "#########",
)
WIDTH, CELLS = len(MAZE[0]), "".join(MAZE)
STEPS = {"north": -WIDTH, "south": WIDTH, "west": -1, "east": 1}
DOT, PRIZE = 10, 200


def distance(one, other):
    return abs(one // WIDTH - other // WIDTH) + abs(one % WIDTH - other % WIDTH)


class Maze(outplay.Game):
    """A dot pays 10 and a step costs 1. Clearing the maze pays 200, and being caught costs as much."""

    players = 3
    zero_sum = False
    hint_sides = ("eater", "first ghost", "second ghost")
    hint_repetition = False

    def __init__(self, steps=60):
        self.places = [CELLS.index("E"), CELLS.index("G"), CELLS.rindex("G")]
        self.dots = [cell == "." for cell in CELLS]
        self.steps_left = steps
        self.score = 0
        self.is_over = False
        self.player = 0

    def moves(self):
        here = self.places[self.player]
        return [] if self.is_over else [way for way, step in STEPS.items() if CELLS[here + step] != "#"]

    def play(self, way):
        self.places[self.player] += STEPS[way]
        eater = self.places[0]
        if self.player == 0:
            self.score += DOT * self.dots[eater] - 1
            self.dots[eater] = False
            self.steps_left -= 1
        if eater in self.places[1:]:
            self.score, self.is_over = self.score - PRIZE, True
        elif not any(self.dots):
            self.score, self.is_over = self.score + PRIZE, True
        elif self.steps_left == 0:
            self.is_over = True
        self.player = (self.player + 1) % 3

    def payoff(self, player):
        return self.score if player == 0 else -self.score

    def evaluate(self, player):
        nearest = min(distance(self.places[0], cell) for cell, dot in enumerate(self.dots) if dot)
        return self.score - nearest if player == 0 else nearest - self.score

    def __str__(self):
        marks = [
            "#" if cell == "#" else "." if dot else " " for cell, dot in zip(CELLS, self.dots, strict=True)
        ]
        for place, mark in zip(self.places, "EGG", strict=True):
            marks[place] = mark
        rows = (" ".join(marks[start : start + WIDTH]) for start in range(0, len(CELLS), WIDTH))
        return "\n".join([*rows, f"Score {self.score}, with {self.steps_left} steps left"])


def greedy(game):
    """An eater who heads for the nearest dot, and never looks at the ghosts."""
    dots = [cell for cell, dot in enumerate(game.dots) if dot]
    return min(game.moves(), key=lambda way: min(distance(game.places[0] + STEPS[way], dot) for dot in dots))


def chaser(game):
    """A ghost who heads for the eater."""
    return min(game.moves(), key=lambda way: distance(game.places[game.player] + STEPS[way], game.places[0]))
