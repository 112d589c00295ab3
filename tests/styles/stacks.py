"""Growing lists as column stacks and as history, __slots__, and a match statement."""

import outplay


class Stacks(outplay.Game):
    __slots__ = ("columns", "history", "player")

    def __init__(self):
        self.columns = [[] for _ in range(4)]
        self.history = []
        self.player = 0

    def owner_of_line(self):
        for column in self.columns:
            if len(column) >= 3 and len(set(column[-3:])) == 1:
                return column[-1]
        tops = [column[-1] if column else None for column in self.columns]
        return next((p for p in (0, 1) if tops.count(p) == 4), None)

    def moves(self):
        if self.owner_of_line() is not None or len(self.history) >= 14:
            return []
        moves = [("drop", i) for i, column in enumerate(self.columns) if len(column) < 4]
        moves += [("shift", i, (i + 1) % 4) for i in range(4) if self.columns[i][-1:] == [self.player]]
        if self.history and self.history[-1] != "flip":
            moves.append("flip")
        return moves

    def play(self, move):
        match move:
            case "drop", column:
                self.columns[column].append(self.player)
            case "shift", source, target:
                self.columns[target].insert(0, self.columns[source].pop())
            case "flip":
                self.columns = [column[::-1] for column in reversed(self.columns)]
        self.history.append(move)
        self.player = 1 - self.player

    def payoff(self, player):
        return {None: 0, player: 1}.get(self.owner_of_line(), -1)
