"""Small games whose positions grow, share their parts or point back at themselves."""

import copy
import enum
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

import outplay


class Row(outplay.Game):
    """Players claim cells, and score for each two of theirs that are neighbours. Its state is flat."""

    def __init__(self, size=6):
        self.cells = [0] * size
        self.player = 0

    def moves(self):
        return [cell for cell, owner in enumerate(self.cells) if not owner]

    def play(self, cell):
        self.cells[cell] = self.player + 1
        self.player = 1 - self.player
        self.note(cell)

    def note(self, cell):
        pass

    def lead(self):
        cells = self.cells
        pairs = (cell for cell in range(1, len(cells)) if cells[cell] and cells[cell] == cells[cell - 1])
        return sum((3 - 2 * cells[cell]) * (1 + cell % 3) for cell in pairs)

    def payoff(self, player):
        return self.lead() * (1 - 2 * player)

    def evaluate(self, player):
        return self.payoff(player)


class Logged(Row):
    def __init__(self, size=6, earlier=0):
        super().__init__(size)
        self.log = [cell % size for cell in range(earlier)]

    def note(self, cell):
        self.log.append(cell)


class Bookkeeping(Row):
    """Every way of writing something down that no rule then reads."""

    def __init__(self, size=6):
        super().__init__(size)
        self.last, self.total, self.text, self.trail, self.copied = None, 0, "", (), []
        self.by_turn, self.touched, self.logs = {}, set(), [[], []]

    def note(self, cell):
        self.total += cell * len(self.moves())
        self.last = cell
        self.text += "abcdefghij"[cell]
        self.trail += (cell,)
        self.copied = self.copied + [cell]  # noqa: RUF005
        self.by_turn[len(self.moves())] = cell
        self.touched.add((cell, len(self.moves())))
        self.logs[self.player].append((cell, "x"))


class LastMove(Row):
    def __init__(self, size=6):
        super().__init__(size)
        self.last = -1

    def note(self, cell):
        self.last = cell


class Counted(Logged):
    """Only the length of its log is read."""

    def lead(self):
        return super().lead() + len(self.log)


class Remembering(Logged):
    def lead(self):
        return super().lead() + sum(turn * cell for turn, cell in enumerate(self.log)) % 3


class Stone:
    def __init__(self, game, cell, before):
        self.game, self.cell, self.before = game, cell, before
        self.owner = game.player


class Stones(Row):
    def __init__(self, size=6):
        super().__init__(size)
        self.stones, self.last = {}, None

    def note(self, cell):
        self.last = self.stones[cell] = Stone(game=self, cell=cell, before=self.last)

    def lead(self):
        stone, total = self.last, 0
        while stone is not None:
            total = total * 2 % 5 + stone.cell * (stone.game.stones[stone.cell] is stone) - stone.owner
            stone = stone.before
        return super().lead() + total


class Group:
    def __init__(self, cell):
        self.cells = {cell}


class Groups(Row):
    """Neighbours share one group, as the stones of a Go program do."""

    def __init__(self, size=6):
        super().__init__(size)
        self.group_at = {}

    def note(self, cell):
        own = self.group_at[cell] = Group(cell)
        for near in (cell - 1, cell + 1):
            if near in self.group_at and self.cells[near] == self.cells[cell]:
                other = self.group_at[near]
                for member in sorted(own.cells):
                    other.cells.add(member)
                    self.group_at[member] = other
                own = other

    def lead(self):
        return sum(
            (3 - 2 * self.cells[cell]) * len(group.cells) ** 2 for cell, group in self.group_at.items()
        )


class Undoing(Row):
    """Its `moves` tries each move and takes it back."""

    def __init__(self, size=6):
        super().__init__(size)
        self.undo = []

    def push(self, cell):
        self.undo.append((self.cells, self.player))
        self.cells = self.cells[:]
        self.cells[cell] = self.player + 1
        self.player = 1 - self.player

    def pop(self):
        self.cells, self.player = self.undo.pop()

    def moves(self):
        found = []
        for cell in super().moves():
            self.push(cell)
            if self.lead() != 4:
                found.append(cell)
            self.pop()
        return found

    def play(self, cell):
        self.push(cell)


class Aliased(Row):
    """Whether two lists are one is all that tells some of its positions apart."""

    def __init__(self, size=6):
        super().__init__(size)
        self.rows = [[0, 0]] * 3
        self.chosen = self.rows[0]

    def note(self, cell):
        if cell % 3 == 0:
            self.rows[cell % 2] = self.rows[cell % 2][:]
        elif cell % 3 == 1:
            self.chosen = self.rows[cell % 2]
        else:
            self.chosen[cell % 2] += 1

    def lead(self):
        return super().lead() + sum(weight * sum(row) for weight, row in enumerate(self.rows))


class Seat:
    def __init__(self, game, number):
        self.game, self.number, self.hand = game, number, [0, 0, 0]

    def take(self, cell):
        self.hand[cell % 3] += 1 + self.game.cells.count(0) % 2


class Seats(Row):
    def __init__(self, size=6):
        super().__init__(size)
        self.seats = [Seat(self, 0), Seat(self, 1)]
        self.seats[0].rival, self.seats[1].rival = self.seats[::-1]
        self.current = self.seats[0]

    def note(self, cell):
        self.current.take(cell)
        self.current = self.current.rival

    def lead(self):
        return max(self.seats[0].hand) - max(self.seats[1].hand) + super().lead()


class Hand:
    def __init__(self):
        self.cards = [0, 0]


class Hands(Row):
    """A holder that never changes is in two places, with a list inside it that does."""

    def __init__(self, size=6):
        super().__init__(size)
        self.hands = [Hand(), Hand()]
        self.current = None

    def note(self, cell):
        if self.current is not None:
            self.current.cards[cell % 2] += cell
        self.current = self.hands[cell % 2]

    def lead(self):
        return max(self.hands[0].cards) - sum(self.hands[1].cards) % 4


class Snapshots(Row):
    """It keeps copies of itself, and looks ahead on another."""

    def __init__(self, size=5):
        super().__init__(size)
        self.earlier, self.first = None, Stone(self, 0, None)

    def play(self, cell):
        self.earlier = copy.deepcopy(self)
        super().play(cell)
        self.first.cell = cell

    def lead(self):
        earlier = self.earlier
        return super().lead() + (earlier.first.game.first.cell if earlier is not None else 0)


@dataclass
class Link:
    cell: int
    before: "Link | None" = None
    after: "Link | None" = field(default=None, compare=False)


class Chain(Row):
    def __init__(self, size=6, earlier=0):
        super().__init__(size)
        self.end = Link(0)
        for cell in range(earlier):
            self.note(cell % 2)

    def note(self, cell):
        self.end.after = Link(cell % 2, self.end)
        self.end = self.end.after

    def lead(self):
        end = self.end
        return (
            super().lead() + (end == Link(1, Link(0, Link(0)))) + (end.before is not None and end.before.cell)
        )


class Registering:
    def __init__(self, game, cell):
        game.made.append(self)
        self.worth = cell


class Registered(Row):
    """An object puts itself in the position before it is whole."""

    def __init__(self, size=6):
        super().__init__(size)
        self.made = []

    def note(self, cell):
        Registering(self, cell)

    def lead(self):
        return sum(turn * each.worth for turn, each in enumerate(self.made)) % 5 - 2


class Queued(Row):
    def __init__(self, size=6):
        super().__init__(size)
        self.queue, self.line = deque(range(40)), [[cell] for cell in range(20)]

    def note(self, cell):
        for _ in range(cell * 9):
            self.queue.appendleft(cell)
        for _ in range(cell * 4):
            self.queue.append(self.queue.popleft() + 1)
        self.queue.rotate(cell)
        self.line.insert(cell, self.line.pop(0))
        self.line.pop(cell + 1).append(1)
        self.line[cell].append(cell)

    def lead(self):
        return (self.queue[3] + self.queue[-1] + self.queue[50 % len(self.queue)] + sum(self.line[2])) % 7 - 3


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


class Point(NamedTuple):
    x: int
    y: int


class Spot:
    def __init__(self, x):
        self.x = x

    def __eq__(self, other):
        return isinstance(other, Spot) and self.x == other.x

    def __hash__(self):
        return hash((self.x, "spot"))


class Indexed(Row):
    """Dicts and sets that are long enough to have an index, with keys of every kind."""

    def __init__(self, size=5):
        super().__init__(size)
        self.board = {(x, y): 0 for x in range(6) for y in range(6)}
        self.free = set(range(-20, 20))
        self.words = {f"w{n}": n for n in range(15)}
        self.mixed = {n / 2: n for n in range(30)} | {None: 1, Colour.RED: 2, Point(1, 2): 3}
        self.spots = {Spot(n) for n in range(18)}
        self.counts, self.masks = Counter(), {1 << 3 * n for n in range(40)}

    def note(self, cell):
        turn = self.cells.count(0)
        self.board[cell, turn] = self.board.pop((turn, cell), 7) + 1
        for step in range(6):
            self.free.discard(cell * step - turn)
            self.words["w" + str(cell) + str(step)] = turn
            self.counts[cell * 7 + step * turn] += 1
        self.free.add(turn * 3)
        self.masks.add(1 << 100 + turn)
        self.mixed[cell] += self.mixed[1, 2] + self.mixed[None] + ((1 << 100 + cell) in self.masks)
        self.spots ^= {Spot(cell * turn)}

    def lead(self):
        order = sum(place * (x + owner) for place, ((x, _), owner) in enumerate(self.board.items()))
        found = sum(n for n in range(-9, 9) if n in self.free) + sum(Spot(n) in self.spots for n in range(9))
        words = self.words.get("w23", 0) + self.words["w3"] + len(self.counts) + self.counts[14]
        return (order + found + words + self.mixed[2.0] + self.mixed[Colour.RED]) % 11 - 5


class Arrays(Row):
    """An undo stack of arrays, one of which is also the board."""

    def __init__(self, size=6):
        super().__init__(size)
        self.board = np.zeros((2, 3), dtype=np.int8)
        self.boards = [self.board]

    def note(self, cell):
        if cell % 3 == 0:
            self.boards.append(self.board.copy())
        elif cell % 3 == 1:
            self.board = self.boards[cell % len(self.boards)]
        self.board[cell % 2, cell % 3] += cell

    def lead(self):
        return int(sum(turn * board.sum() for turn, board in enumerate(self.boards, 1))) % 7 - 3


class Paired(Row):
    """A list that never moves shares a tuple with one that grows."""

    def __init__(self, size=6):
        super().__init__(size)
        self.both = ([0, 0], [])

    def note(self, cell):
        self.both[0][self.player] = cell
        self.both[1].append(0)

    def lead(self):
        return self.both[0][0] * len(self.both[1]) % 5 - self.both[0][1]


class Wide(Row):
    """Flat, but too large to be worth copying."""

    def __init__(self, size=6):
        super().__init__(size)
        self.field = [[0] * 60 for _ in range(50)]
        self.heights = np.zeros(40, dtype=np.int64)

    def note(self, cell):
        self.field[cell * 7][cell + self.player] = 1 + self.player
        self.heights[cell:] += self.player

    def lead(self):
        return super().lead() + self.field[14][3] - self.field[7][1] + int(self.heights[3])


class Assorted(Row):
    """One value of each kind that a position can hold."""

    def __init__(self, size=4):
        super().__init__(size)
        self.things = [
            None,
            True,
            -(1 << 100),
            0.5,
            "x",
            Colour.BLUE,
            Point(1, -9),
            (1, "y"),
            np.int8(3),
            abs,
        ]
        self.shelves = defaultdict(list)
        self.word, self.path = "a", ()

    def note(self, cell):
        self.things.append(self.things.pop(cell))
        self.shelves[cell % 2].append((1 << 63) + cell)
        self.word += "bcde"[cell]
        self.path += (cell,)

    def lead(self):
        return (self.things[0] is None) + len(self.shelves[0]) - self.word.find("c") + sum(self.path[:2])


GAMES = [
    *(Logged, Bookkeeping, LastMove, Counted, Remembering, Stones, Groups, Undoing, Aliased, Seats, Hands),
    *(Snapshots, Chain, Registered, Queued, Indexed, Arrays, Paired, Wide, Assorted),
]
