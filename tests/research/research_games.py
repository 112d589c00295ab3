"""Plain games for solving, and the truth about them in plain Python."""

import copy
import functools

import outplay


class Cram(outplay.Game):
    """Lay dominoes either way. Whoever has no room loses."""

    def __init__(self, rows=3, columns=4, hole=None):
        self.rows, self.columns, self.hole = rows, columns, hole
        self.free = [cell != hole for cell in range(rows * columns)]
        self.player = 0

    def moves(self):
        for cell, is_free in enumerate(self.free):
            if is_free and (cell + 1) % self.columns and self.free[cell + 1]:
                yield cell, cell + 1
            if is_free and cell + self.columns < len(self.free) and self.free[cell + self.columns]:
                yield cell, cell + self.columns

    def play(self, move):
        self.free[move[0]] = self.free[move[1]] = False
        self.player = 1 - self.player

    def payoff(self, player):
        return 0 if player == self.player else 1

    def evaluate(self, player):
        return sum(self.free[::2]) / 100 * (-1) ** player


class MirroredCram(Cram):
    def hint_symmetries(self):
        whole = Cram(self.rows, self.columns)
        for rows, columns in ((1, -1), (-1, 1), (-1, -1)):
            grid = [
                range(r * self.columns, (r + 1) * self.columns)[::columns] for r in range(self.rows)[::rows]
            ]
            image = [cell for row in grid for cell in row]
            yield None, {move: tuple(sorted(image[cell] for cell in move)) for move in whole.moves()}


class Chase(outplay.Game):
    """Round a ring of places with names. Landing on the other wins the fee, and the clock is a draw."""

    hint_left_out = ("clock",)

    def __init__(self, size=9):
        self.size, self.places, self.fee = size, {"cat": 0, "dog": 4}, 1.0
        self.clock = self.player = 0

    def moves(self):
        return [] if self.places["cat"] == self.places["dog"] else [1, 2 + self.player]

    def play(self, move):
        name = ("cat", "dog")[self.player]
        self.places[name] = (self.places[name] + move) % self.size
        self.fee = 1.0001 if self.places[name] == 7 else 1.0
        self.clock += 1
        self.player = 1 - self.player

    def payoff(self, player):
        return -self.fee if player == self.player else self.fee

    def hint_drawn(self):
        return self.clock >= 1000


def after(game, move):
    (child := copy.deepcopy(game)).play(move)
    return child


@functools.cache
def _mover_wins(columns, free):
    game = Cram(len(free) // columns, columns)
    game.free = list(free)
    return any(
        not _mover_wins(columns, tuple(own and cell not in move for cell, own in enumerate(free)))
        for move in game.moves()
    )


def mover_wins(cram):
    return _mover_wins(cram.columns, tuple(cram.free))


def whole_graph(start, name):
    """Each position's value for player 0 and its distance, by the textbook's rounds of backward steps."""
    positions, children, queue = {name(start): start}, {}, [start]
    for game in queue:
        children[name(game)] = found = {
            name(child): child for child in (after(game, m) for m in game.moves())
        }
        queue += [child for own, child in found.items() if positions.setdefault(own, child) is child]
    draw = start.draw_payoff
    known = {own: (draw if children[own] else game.payoff(0), 0) for own, game in positions.items()}

    def merit(score):
        return score[0], -score[1] * ((score[0] > draw) - (score[0] < draw))

    while True:
        better = dict(known)
        for own, found in children.items():
            if found:
                value, plies = (min if positions[own].player else max)(map(known.get, found), key=merit)
                better[own] = value, (plies + 1) * (value != draw)
        if better == known:
            return {own: (value, None if value == draw else plies) for own, (value, plies) in known.items()}
        known = better
