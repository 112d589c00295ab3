"""What a random game may use. Each game is given a copy of the definitions that it names."""

import enum
import functools
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

PRIME = 1_000_003
FULL = 2**64 - 1
TABLE = (3, -1, 4, 1, -5, 9, 2, 6)
WORDS = {"X": 1, "O": -1, ".": 0, "ab": 7}
STEPS = {0: (1, 2), 1: (), 2: (0,), 5: (3, 3, -1)}
CORNERS = frozenset({0, 2, 6, 8, -3})
WEIGHTS = np.array([[3, 1, 2], [0, -4, 5], [7, 2, 1]])
NAN = float("nan")


def fold(numbers):
    total = 1
    for number in numbers:
        total = (total * 31 + int(number) % PRIME) % PRIME
    return total


def fold_float(x):
    if x != x or abs(x) > 1e15:
        return 1 + (x > 0) + 2 * int(x < 0)
    return (int(x) + int(abs(x) % 1 * 2**52)) % PRIME


def fold_number(x):
    return fold_float(float(x)) + 5 * isinstance(x, float)


def fold_any(thing):
    if thing is None or isinstance(thing, str):
        return len(thing or "none")
    return fold(thing) if isinstance(thing, tuple) else fold_number(thing)


def pick(items, index, default):
    return items[index % len(items)] if len(items) else default


def push(items, item):
    items.append(item)
    return len(items)


def same(item):
    return item


def apply(function, *arguments):
    return function(*arguments)


def weigh(first, second=2, *rest, scale=1):
    return (first - second + sum(rest)) * scale


def checked(number):
    if number % 3 == 0:
        raise ValueError("a multiple of three")
    return number


def gcd(first, second):
    return abs(first) if second == 0 else gcd(second, first % second)


def flatten(rows):
    for row in rows:
        yield from row


def running(numbers):
    total = 0
    for number in numbers:
        total += number
        if total > 20:
            return
        yield total


def draining(items):
    while items:
        yield items.pop()


def countdown(number):
    if number > 0:
        yield number
        yield from countdown(number - 2)


def guarded(numbers, log):
    try:
        for number in numbers:
            yield checked(number)
    except ValueError:
        yield -1
    log.append(0)


def settled(number, log):
    try:
        return checked(number) + len(log)
    except ValueError:
        return -number
    finally:
        log.append(number % 9)


def adder(amount):
    return lambda number: number + amount


def ticker(count):
    def tick(step):
        nonlocal count
        count += step
        return count

    return tick


def doubled(function):
    @functools.wraps(function)
    def wrapper(*arguments):
        return 2 * function(*arguments)

    return wrapper


@doubled
def successor(number):
    return number + 1


@functools.cache
def fibonacci(number):
    return number if number < 2 else fibonacci(number - 1) + fibonacci(number - 2)


@functools.cache
def divisors(number):
    return [each for each in range(1, 7) if number % each == 0]


class Colour(enum.Enum):
    RED = 0
    GREEN = 1
    BLUE = 2

    @property
    def following(self):
        return Colour((self.value + 1) % 3)


class Rank(enum.IntEnum):
    LOW = 0
    MIDDLE = 1
    HIGH = 2


class Right(enum.Flag):
    SHORT = 1
    LONG = 2


class Cell(NamedTuple):
    row: int
    column: int = 0

    def shifted(self, step):
        return Cell(self.row + step, self.column - step)


@dataclass(frozen=True, order=True)
class Card:
    rank: int
    suit: int = field(default=0, compare=False)


class Residue:
    """Equal to others that can be told from it."""

    __slots__ = ("value",)

    def __init__(self, value):
        self.value = value

    def __eq__(self, other):
        return self.value % 3 == other.value % 3

    def __hash__(self):
        return self.value % 3

    def __lt__(self, other):
        return self.value % 3 < other.value % 3

    def __add__(self, other):
        return Residue(self.value + other.value)

    def __radd__(self, other):
        return Residue(other - self.value)

    def __neg__(self):
        return Residue(1 - self.value)

    def __call__(self, number):
        return self.value - number

    def __bool__(self):
        return self.value % 3 != 0


class Ring:
    def __init__(self, items):
        self.items, self.turns = items, 0

    def __iter__(self):
        self.turns += 1
        yield from self.items[1:]
        yield from self.items[:1]


@dataclass
class Span:
    low: int
    high: int = 5
    seen: list = field(default_factory=list)

    def __post_init__(self):
        if self.low > self.high:
            self.low, self.high = self.high, self.low
        self.seen.append(self.high - self.low)


class Bag:
    bonus = 1

    def __init__(self, count, items):
        self.count = count
        self.items = items

    def __len__(self):
        return len(self.items)

    def __getitem__(self, index):
        return self.items[index]

    def __setitem__(self, index, item):
        self.items[index] = item

    def __contains__(self, item):
        self.count += 1
        return item in self.items

    def __iadd__(self, item):
        self.items.append(item)
        return self

    @property
    def total(self):
        return self.count + sum(self.items)

    @total.setter
    def total(self, total):
        self.count = total - sum(self.items)

    @classmethod
    def holding(cls, item):
        return cls(cls.bonus, [item])

    def bump(self, step):
        self.count = (self.count + step * self.bonus) % 50
        return self.count


class Sack(Bag):
    bonus = 3

    def bump(self, step):
        return super().bump(step + 1) - 1


@dataclass
class Piece:
    place: int
    alive: bool = True

    @functools.cached_property
    def origin(self):
        return self.place


class Trial:
    def __init__(self, items, item):
        self.items, self.item = items, item

    def __enter__(self):
        self.items.append(self.item)
        return self.items

    def __exit__(self, *error):
        del self.items[-1:]


class Arrow(tuple):
    __slots__ = ()

    def __new__(cls, x, y):
        return super().__new__(cls, (x % 9, y % 9))

    def __add__(self, other):
        return Arrow(self[0] + other[0], self[1] + other[1])


class Dial:
    def __init__(self, value):
        object.__setattr__(self, "writes", 0)
        self.value = value

    def __setattr__(self, name, value):
        super().__setattr__("writes", (self.writes + 1) % 5)
        super().__setattr__(name, value % 11)

    def __str__(self):
        return "ab"[self.value % 2]

    def turn(self, step):
        self.value += step
        return self.value


class Choice:
    def __init__(self, number):
        self.number = number

    def __eq__(self, other):
        return isinstance(other, Choice) and self.number == other.number

    def __hash__(self):
        return hash(self.number)


def item_again(items, place):
    try:
        try:
            return items[place]
        except IndexError:
            raise
    except LookupError:
        return -1


class Link:
    def __init__(self, value, after=None, game=None):
        self.value, self.after, self.game, self.items = value, after, game, [value]


def ring(size):
    first = last = Link(0)
    for value in range(1, size):
        first = Link(value, first)
    last.after = first
    return first


def along(link, steps):
    for _ in range(steps % 4):
        link = link.after or link
    return link


def fold_links(link):
    total, first = 0, link
    for _ in range(4):
        seen = fold(link.items) + (link is first) + (0 if link.game is None else link.game.count)
        total, link = fold([total, link.value, seen]), along(link, 1)
    return total


def remembered(undo, items, count):
    undo.append((items, count))
    return items[:]
