"""Inheritance with super(), class and static methods, a dict that gains and loses keys, and clone()."""

import abc
import copy

import outplay


class Alternating(outplay.Game, abc.ABC):
    LIMIT = 40

    def __init__(self):
        self.__plies = 0

    @property
    def player(self):
        return self.__plies % 2

    @abc.abstractmethod
    def legal(self): ...

    def moves(self):
        return self.legal() if self.__plies < type(self).LIMIT else ()

    def play(self, move):
        self.__plies += 1

    def payoff(self, player):
        return 0


class Kings(Alternating):
    LIMIT = 12
    STEPS = tuple((r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c)

    def __init__(self):
        super().__init__()
        self.pieces = {(0, 0): "K", (0, 1): "P", (3, 3): "k", (3, 2): "p"}

    @staticmethod
    def side(piece):
        return 0 if piece.isupper() else 1

    @classmethod
    def around(cls, square):
        return [(square[0] + r, square[1] + c) for r, c in cls.STEPS]

    def clone(self):
        other = copy.copy(self)
        other.pieces = dict(self.pieces)
        return other

    def steps(self, side):
        for square, piece in sorted(self.pieces.items()):
            for target in self.around(square) if self.side(piece) == side else []:
                if all(0 <= x < 4 for x in target) and self.side(self.pieces.get(target, "kK"[side])) != side:
                    yield square, target

    def in_check(self, side):
        return any(self.pieces.get(target) == "Kk"[side] for _, target in self.steps(1 - side))

    def legal(self):
        safe = []
        for move in self.steps(self.player):
            after = self.clone()
            after.play(move)
            if not after.in_check(self.player):
                safe.append(move)
        return safe

    def play(self, move):
        self.pieces[move[1]] = self.pieces.pop(move[0])
        super().play(move)

    def payoff(self, player):
        if self.in_check(self.player) and not self.legal():
            return -1 if player == self.player else 1
        return super().payoff(player)
