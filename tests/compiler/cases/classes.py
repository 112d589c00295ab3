import copy
import dataclasses
import enum
from collections import namedtuple
from dataclasses import dataclass, field
from typing import NamedTuple


class Colour(enum.Enum):
    RED = 1
    BLUE = 2
    GREEN = 5

    @property
    def other(self):
        return Colour.RED if self is Colour.BLUE else Colour.BLUE

    def score(self, bonus):
        return self.value + bonus


class Rank(enum.IntEnum):
    LOW = -1
    NONE = 0
    HIGH = 1


class Wall(enum.Flag):
    NORTH = 1
    EAST = 2
    SOUTH = 4


class Bits(enum.IntFlag):
    A = 1
    B = 2


class Mark(enum.StrEnum):
    CROSS = "x"
    RING = "o"


class Step(enum.Enum):
    UP = (-1, 0)
    LEFT = (0, -1)

    def __init__(self, rows, columns):
        self.rows, self.columns = rows, columns


class Point(NamedTuple):
    row: int
    column: int = 0

    def __add__(self, other):
        return Point(self.row + other.row, self.column + other.column)

    @property
    def distance(self):
        return abs(self.row) + abs(self.column)


Pair = namedtuple("Pair", "left right")


@dataclass(frozen=True, order=True)
class Card:
    rank: int
    colour: str = "red"


@dataclass
class Hand:
    score: int = 0
    cards: list = field(default_factory=list)

    def __post_init__(self):
        self.score += 1


class Counter:
    step = 1

    def __init__(self, start):
        self.__count = start

    def bump(self):
        self.__count += self.step
        return self

    @property
    def count(self):
        return self.__count

    @count.setter
    def count(self, value):
        self.__count = max(value, 0)

    @classmethod
    def fresh(cls):
        return cls(0)


class Doubler(Counter):
    step = 2

    def bump(self):
        return super().bump().bump_again()

    def bump_again(self):
        return Counter.bump(self)


class Row:
    __slots__ = ("cells",)

    def __init__(self, cells):
        self.cells = cells

    def __getitem__(self, index):
        return self.cells[index]

    def __setitem__(self, index, value):
        self.cells[index] = value

    def __len__(self):
        return len(self.cells)

    def __iter__(self):
        return iter(self.cells)

    def __eq__(self, other):
        if not isinstance(other, Row):
            return NotImplemented
        return self.cells == other.cells


class Lazy:
    def __init__(self, value):
        if value > 0:
            self.value = value


COLOURS = list(Colour)
WALLS = (Wall(0), Wall.NORTH, Wall.EAST, Wall.SOUTH)
MIXED = (Rank.LOW, "x", Mark.CROSS, Colour.RED)

EXPRESSIONS = [
    lambda a, b, xs: (
        Colour(a),
        Colour(a).name,
        Colour(a).other,
        Colour(a).score(b),
        Colour(a) is Colour.RED,
    ),
    lambda a, b, xs: ([c.value for c in Colour], len(Colour), COLOURS[a] in (Colour.RED,), Colour["RED"]),
    lambda a, b, xs: (Rank(a) + b, -Rank(a), Rank(a) == b, Rank(a) < Rank.HIGH, bool(Rank(a)), xs[Rank(a)]),
    lambda a, b, xs: (
        Rank(1 - b % 2),
        int(Rank(a)),
        Rank(a) * 0.5,
        a in (Rank.LOW, Rank.HIGH),
        Rank(-Rank(a)),
    ),
    lambda a, b, xs: (WALLS[a] | WALLS[b], WALLS[a] & ~WALLS[b], Wall.EAST in WALLS[a], bool(WALLS[a])),
    lambda a, b, xs: (Bits(a & 3) | Bits.A, bool(a % 4 & Bits.B), Wall(b & 7).value),
    lambda a, b, xs: (MIXED[a] == b, MIXED[a] == "x", MIXED[a] == MIXED[b], isinstance(MIXED[a], str)),
    lambda a, b, xs: [(a + step.rows, b + step.value[1]) for step in Step],
    lambda a, b, xs: (Point(a, b) + Point(1), Point(a, b).distance, Point(a) == (a, 0), Point(a, b)[b]),
    lambda a, b, xs: (Point(a, b)._replace(row=1), Pair(right=a, left=b), tuple(Pair(a, b)), Pair._make(xs)),
    lambda a, b, xs: (Card(a) == Card(b), Card(a) < Card(b, "blue"), dataclasses.replace(Card(a), rank=b)),
    lambda a, b, xs: (sorted(Card(x) for x in xs), Card(a) in {Card(1), Card(2)}, {Card(1): 2}.get(Card(a))),
    lambda a, b, xs: (Hand(a) == Hand(b), Hand(a, xs).cards, Hand().score),
    lambda a, b, xs: (Counter(a).bump().count, Doubler(a).bump().count, Doubler.fresh().bump().count),
    lambda a, b, xs: [c.bump().count for c in (Counter(a), Doubler(b))],
    lambda a, b, xs: (Row(xs)[a], len(Row(xs)), sum(Row(xs)), b in Row(xs), Row(xs) == Row([a]), not Row(xs)),
    lambda a, b, xs: (Row(xs) == a, Row(xs) != None),  # noqa: E711
    lambda a, b, xs: Lazy(a).value,
    lambda a, b, xs: (getattr(Lazy(a), "value", None), hasattr(Lazy(b), "value")),
]


def objects_are_shared(a, b, xs):
    first = Hand()
    hands = [first, Hand(a), first]
    hands[a].cards.append(b)
    hands[b].score += 5
    return [(hand.score, len(hand.cards), hand is first) for hand in hands]


def copies_of_objects(a, b, xs):
    hand = Hand(a, xs)
    shallow, deep = copy.copy(hand), copy.deepcopy(hand)
    hand.cards.append(b)
    hand.score = 0
    return shallow.score, len(shallow.cards), deep.cards


def setters_and_items(a, b, xs):
    counter, row = Counter(a), Row(xs)
    counter.count -= b
    row[a] += 1
    return counter.count, xs


def class_patterns(a, b, xs):
    match Point(a, b) if a > 0 else Card(b) if a < -2 else COLOURS[a]:
        case Point(row=1):
            return 1
        case Point(row, column):
            return row * column
        case Card(rank, "red"):
            return rank
        case Colour.RED:
            return 7
    return None
