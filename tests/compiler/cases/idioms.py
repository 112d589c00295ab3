# ruff: noqa: B905, E731, SIM108, UP031
"""Things that game rules often do, each mixing several parts of the language."""

import copy
import enum
import functools
import math
import operator
from collections import deque
from dataclasses import dataclass, field, replace
from fractions import Fraction
from types import SimpleNamespace
from typing import NamedTuple, cast

import numpy as np

EMPTY, CROSS, RING = 0, 1, 2
WINS = [(0, 1, 2), (3, 4, 5), (0, 3, 6), (0, 4, 8)]
MASKS = tuple(sum(1 << cell for cell in line) for line in WINS)
SIDES = (slice(0, 2), slice(2, None))
RULES = SimpleNamespace(target=5, bonus=(1, 2))
DIRECTIONS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1)}
ACTIONS = {"double": lambda x: 2 * x, "negate": operator.neg}
NOTHING = object()
ARRAY = np.arange(12).reshape(3, 4)


class Kind(enum.Enum):
    MAN = "m"
    KING = "k"

    @classmethod
    def for_row(cls, row):
        return cls.KING if row > 2 else cls.MAN


class Piece(NamedTuple):
    kind: Kind
    owner: int

    @classmethod
    def new(cls, owner):
        return cls(Kind.MAN, owner)


@dataclass(frozen=True, slots=True)
class Vector:
    x: int
    y: int

    def __post_init__(self):
        assert self.x < 100

    def __mul__(self, scale):
        return Vector(self.x * scale, self.y * scale)

    def __neg__(self):
        return self * -1

    def __iter__(self):
        yield self.x
        yield self.y


@dataclass(slots=True)
class Purse:
    coins: list[int] = field(default_factory=lambda: [0] * 3)
    owner: str | None = None


class UnionFind:
    def __init__(self, size):
        self.parent = list(range(size))

    def find(self, item):
        if self.parent[item] != item:
            self.parent[item] = self.find(self.parent[item])
        return self.parent[item]

    def union(self, first, second):
        self.parent[self.find(first)] = self.find(second)


class Shape:
    @classmethod
    def sides(cls):
        return 3

    def area(self):
        raise NotImplementedError


class Square(Shape):
    @classmethod
    def sides(cls):
        return super().sides() + 1


def cells(xs):
    return [x % 3 for x in xs] + [EMPTY] * (9 - len(xs))


def winner(board):
    for p, q, r in WINS:
        if board[p] == board[q] == board[r] != EMPTY:
            return board[p]


def side(player):
    if player > 0:
        return slice(player, 4)
    return slice(2)


@functools.lru_cache
def lines(size):
    return [tuple(range(start, start + size)) for start in range(size)]


def add(first, second):
    return first + 2 * second


EXPRESSIONS = [
    lambda a, b, xs: (winner(cells(xs)), [cell is EMPTY for cell in cells(xs)], winner(cells(xs)) is CROSS),
    lambda a, b, xs: any(a * b & mask == mask for mask in MASKS),
    lambda a, b, xs: [len({cells(xs)[i] for i in line}) == 1 for line in WINS],
    lambda a, b, xs: [[cells(xs)[i] for i in line] == [CROSS] * 3 for line in WINS],
    lambda a, b, xs: (RULES.target - a, RULES.bonus[a]),
    lambda a, b, xs: [(name, a + dr) for name, (dr, dc) in DIRECTIONS.items() if dc < b],
    lambda a, b, xs: [action(a) for action in ACTIONS.values()] + [ACTIONS["double" if a else "negate"](b)],
    lambda a, b, xs: (next((x for x in xs if x > a), NOTHING) is NOTHING, xs and max(xs) or 0),  # noqa: RUF021
    lambda a, b, xs: (Piece.new(a), Piece(Kind.for_row(b), a).kind.value, Kind("mk"[a % 2]), Square.sides()),
    lambda a, b, xs: (-Vector(a, b), tuple(Vector(a, b) * 2), add(*Vector(a, b)), add(*xs)),
    lambda a, b, xs: (Purse().coins, Purse(xs, "me").owner, Purse(owner="you") == Purse()),
    lambda a, b, xs: [check(a) for check in (abs, lambda x: x + b, lambda x: x * b)],
    lambda a, b, xs: (
        functools.reduce(operator.xor, xs, 0) | functools.reduce(operator.or_, (1 << x % 5 for x in xs), 0)
    ),
    lambda a, b, xs: (math.gcd(a, b, 4), math.inf if a else -math.inf),
    lambda a, b, xs: ("%d-%d" % (a % 4, b % 4), "{}{}".format(a % 3, "x"), f"{a % 12:02d}"),
    lambda a, b, xs: tuple(map(int, f"{a % 8},{b % 8}".split(","))),
    lambda a, b, xs: tuple(x + y for x, y in zip((a, b), (1, -1))) in {(1, 1), (2, 0)},
    lambda a, b, xs: (tuple(map(operator.add, (a, b), (1, 2))), tuple(sorted((a, b))), (a, b)[::-1]),
    lambda a, b, xs: [xs[i : i + 2] for i in range(0, len(xs), 2)],
    lambda a, b, xs: (len([x for x in xs if x]) - xs.count(0), sum(map(bool, xs)), min(map(abs, xs))),
    lambda a, b, xs: (a * 1e-3 + 10**-b, -float("inf") < a, int(a > 0) * 2 - 1, [1, -1][a > b]),
    lambda a, b, xs: (
        bool(ARRAY[a, b % 2 : b % 2 + 1] > 3),
        np.add(ARRAY, a).sum(),
        np.equal(ARRAY, a).any(),
    ),
    lambda a, b, xs: (np.isin(ARRAY, (a, b)).sum(), np.unique(ARRAY[a] // 2).tolist(), list(ARRAY[a])),
    lambda a, b, xs: (np.asarray(xs, dtype=int).sum(), np.array(xs, np.int8)[::-1].tolist()),
    lambda a, b, xs: (xs[SIDES[a > b]], xs[side(a)], xs[slice(b)], cast(int, a), lines(3)[a], lines(b % 3)),
    lambda a, b, xs: (
        float(Fraction(a % 6, 6) * 2),
        Fraction(a % 4, 2) == 1,
        Fraction(1, 3) < Fraction(b % 3),
    ),
    lambda a, b, xs: (all(ARRAY[a] > b), [row.sum() for row in ARRAY.T], (ARRAY[a, b] == 1).any()),
]


def union_find(a, b, xs):
    groups = UnionFind(8)
    for x in xs:
        groups.union(x, x * a % 8)
    return groups.find(b), groups.parent


def shortest_paths(a, b, xs):
    distance, queue = {(a, b): 0}, deque([(a, b)])
    while queue:
        here = queue.popleft()
        for step in DIRECTIONS.values():
            there = (here[0] + step[0], here[1] + step[1])
            if there not in distance and max(map(abs, there)) < 4:
                distance[there] = distance[here] + 1
                queue.append(there)
    return len(distance), distance.get((0, 0), math.inf)


def frontier_as_a_set(a, b, xs):
    seen, frontier = set(), {a % 5}
    while frontier:
        seen |= frontier
        frontier = {n for cell in frontier for n in (cell + 1, cell * 2) if n < 9 + b} - seen
    return sorted(seen)


def iterator_taken_in_steps(a, b, xs):
    items = iter(xs)
    first = next(items)
    return first, [x - first for x in items]


def key_chosen_by_a_test(a, b, xs):
    if a > b:
        key = lambda x: -x
    else:
        key = lambda x: x * b
    return sorted(xs, key=key)


def method_chosen_by_a_test(a, b, xs):
    others = []
    keep = xs.append if a > b else others.append
    keep(a)
    return xs, others


def copied_dict_of_lists(a, b, xs):
    hands = {0: xs, 1: [a]}
    trial = copy.deepcopy(hands)
    trial[0].append(b)
    return hands, trial


def dict_as_a_record(a, b, xs):
    state = {"cells": xs, "turn": a, "name": "x", "last": None}
    state["cells"].append(b)
    state["turn"] += 1
    state["last"] = (a, b)
    return state["cells"], state["turn"] * 2, state["last"][0], state["name"].upper()


def typed_locals(a, b, xs):
    found: list[tuple[int, int]] = []
    count: int
    count = 0
    for count, x in enumerate(xs, start=1):
        found += [(count, x)]
    return found, count


def table_of_functions(a, b, xs):
    others = []
    handlers = {"mine": xs.append, "theirs": others.append}
    handlers["mine" if a > b else "theirs"](a)
    checks = [lambda x: x > a, lambda x: x < b]
    return xs, others, [check(0) for check in checks], checks[a](b)


def replacing_what_may_be_none(a, b, xs):
    maybe = Vector(a, b) if a else None
    return maybe and replace(maybe, x=1), ARRAY.diagonal(max(ARRAY[0, b], 1)).tolist()


def frozenset_grows(a, b, xs):
    seen = frozenset()
    for x in xs:
        seen = seen | {x}
    return sorted(seen) if a else WINS[0]
