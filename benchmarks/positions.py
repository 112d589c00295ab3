"""What a position costs when it keeps a log, shares objects or is a large dict, beside flat state."""

from typing import Any

from common import heading, row, sized, timed, times

import outplay

ROUNDS = sized(9, 1)


class Flat(outplay.Game):
    """Players claim ten cells, and score for each two of theirs that are neighbours."""

    def __init__(self) -> None:
        self.cells, self.player = [0] * 10, 0

    def moves(self) -> list[int]:
        return [cell for cell in range(10) if not self.cells[cell]]

    def play(self, cell: int) -> None:
        self.cells[cell] = self.player + 1
        self.player = 1 - self.player

    def payoff(self, player: int) -> int:
        cells = self.cells
        lead = sum(
            (3 - 2 * cells[cell]) * (1 + cell % 3) for cell in range(9) if cells[cell] == cells[cell + 1]
        )
        return -lead if player else lead


class Logged(Flat):
    def __init__(self, earlier: int = 0) -> None:
        super().__init__()
        self.log = [move % 10 for move in range(earlier)]

    def play(self, cell: int) -> None:
        super().play(cell)
        self.log.append(cell)


class Stone:
    def __init__(self, game: Any, before: Any) -> None:
        self.game, self.before = game, before


class Linked(Flat):
    def __init__(self) -> None:
        super().__init__()
        self.stones: dict[int, Stone] = {}
        self.last: Stone | None = None

    def play(self, cell: int) -> None:
        super().play(cell)
        self.last = self.stones[cell] = Stone(game=self, before=self.last)


class Gomoku(outplay.Game):
    """Only twelve cells are offered, so that the time is that of `play`."""

    def __init__(self, size: int, is_filled: bool) -> None:
        cells = [(x, y) for x in range(size) for y in range(size)]
        self.board = {(x, y): 0 for x, y in cells if is_filled}
        self.board |= {(x, y): 1 + (x // 2 + y) % 2 for x, y in cells if x > 9}
        self.player, self.is_won = 0, False

    def moves(self) -> list[tuple[int, int]]:
        offered = ((x, y) for x in range(3, 6) for y in range(3, 7))
        return [] if self.is_won else [cell for cell in offered if not self.board.get(cell)]

    def play(self, cell: tuple[int, int]) -> None:
        self.board[cell] = mark = self.player + 1
        for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
            if self.run(cell, dx, dy, mark) + self.run(cell, -dx, -dy, mark) >= 4:
                self.is_won = True
        self.player = 1 - self.player

    def run(self, cell: tuple[int, int], dx: int, dy: int, mark: int) -> int:
        length = 0
        while self.board.get((cell[0] + dx * (length + 1), cell[1] + dy * (length + 1))) == mark:
            length += 1
        return length

    def payoff(self, player: int) -> int:
        return 0 if not self.is_won else -1 if player == self.player else 1


def fastest(calls: list[Any]) -> list[float]:
    """The calls take turns, after one each that compiles."""
    rounds = [[timed(call)[1] for call in calls] for _ in range(1 + ROUNDS)]
    return [min(column) for column in zip(*rounds[1:], strict=True)]


def ten_cells() -> None:
    games = {
        "Flat": Flat(),
        "With a log that `play` appends to": Logged(),
        "The same after 100 earlier moves": Logged(100),
        "With stones that point to the game and to each other": Linked(),
    }
    depth = sized(9, 4)
    seconds = fastest([lambda game=game: outplay.perft(game, depth) for game in games.values()])
    heading("Ten cells", f"`perft` {depth}, ms", "Times flat", "Nodes to `solve`")
    for (name, game), own in zip(games.items(), seconds, strict=True):
        solved = outplay.solve(game)
        assert solved.compiled
        row(name, f"{1000 * own:.1f}", times(own / seconds[0]), f"{solved.nodes:,}")


def gomoku() -> None:
    depth, engine = sized(7, 3), outplay.Engine(16)

    def search(game: Gomoku) -> int:
        engine.clear()
        return engine.search(game, depth=depth + 5, algorithm="pvs").nodes

    heading("Gomoku on a dict, ns a node", "15x15", "45x45", "Ratio")
    for name, is_filled in (("Only the stones", False), ("Every cell", True)):
        games = [Gomoku(size, is_filled) for size in (15, 45)]
        plays = [sum(outplay.perft(game, plies) for plies in range(1, depth)) for game in games]
        for call, nodes, label in (
            (lambda game: outplay.perft(game, depth), plays, "`perft`"),
            (search, list(map(search, games)), "`pvs`"),
        ):
            seconds = fastest([lambda game=game, call=call: call(game) for game in games])
            small, large = (1e9 * own / count for own, count in zip(seconds, nodes, strict=True))
            row(f"{name}, {label}", f"{small:.0f}", f"{large:.0f}", times(large / small))


if __name__ == "__main__":
    ten_cells()
    gomoku()
