"""Which special method Python calls, and what it insists on."""

import functools
from collections import namedtuple
from dataclasses import dataclass


class Base:
    def __init__(self, number):
        self.number = number

    def __add__(self, other):
        return 1

    def __iadd__(self, other):
        return NotImplemented

    def __lt__(self, other):
        return True

    def __eq__(self, other):
        return True

    def __len__(self):
        return self.number

    def __int__(self):
        return self.number if self.number > 0 else 0.5


class Derived(Base):
    def __radd__(self, other):
        return 2

    def __gt__(self, other):
        return False

    def __eq__(self, other):
        return False

    def __bool__(self):
        return True if self.number > 0 else None


class Point(namedtuple("Point", "x y")):
    def __eq__(self, other):
        return self.x == other[0]

    def __lt__(self, other):
        return self.y < other.y


@functools.total_ordering
class Card:
    def __init__(self, rank):
        self.rank = rank

    def __lt__(self, other):
        return self.rank // 2 < other.rank // 2


@dataclass(slots=True)
class Cell:
    row: int


@dataclass(eq=False)
class Marked(Cell):
    mark: int


EXPRESSIONS = [
    lambda a, b, xs: (Base(a) + Derived(b), Derived(a) + Derived(b), Base(a) < Derived(b)),
    lambda a, b, xs: (Base(a) == Derived(b), Base(a) != Derived(b)),
    lambda a, b, xs: (len(Base(a)), bool(Base(b))),
    lambda a, b, xs: (int(Base(a)), bool(Derived(b))),
    lambda a, b, xs: (Point(a, b) == (a, 0), Point(a, b) != (a, 0), Point(a, b) > Point(b, a)),
    lambda a, b, xs: (Card(a) > Card(b), Card(a) >= Card(b), max(Card(a), Card(a ^ 1)).rank),
    lambda a, b, xs: Marked(a, 1) == Marked(b, 2),
    lambda a, b, xs: xs.index(a, None if b > 5 else 0),
]


def adding_in_place_can_be_declined(a, b, xs):
    total = Base(a)
    total += b
    return total


def slots_take_no_other_attribute(a, b, xs):
    cell = Cell(a)
    if b > 0:
        cell.column = b
    return cell.row


def stopping_inside_a_generator_is_another_error(a, b, xs):
    def firsts():
        yield next(x for x in xs if x > a)

    try:
        return list(firsts()) if b > 0 else list(next(x for x in xs if x > y) for y in range(a))  # noqa: C400
    except StopIteration:
        return [99]
