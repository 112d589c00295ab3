"""Sets whose order shows, after every operation that can change it."""

import copy
import enum
from dataclasses import dataclass

import numpy as np

CORNERS = frozenset({0, 7, 56, 63, 24})
AROUND = {n: {n + 8, n - 8, n * 16, n + 1} for n in range(-7, 8)}


class Suit(enum.Enum):
    CLUBS, HEARTS, SPADES = range(3)


@dataclass(frozen=True)
class Cell:
    row: int
    column: int


class Stone:
    def __init__(self, row, column):
        self.row, self.column = row, column

    def __eq__(self, other):
        return (self.row, self.column) == (other.row, other.column)

    def __hash__(self):
        return hash((self.row, self.column)) ^ 5


def worn(a, b, xs):
    """A set that has grown, lost members and grown again."""
    members = {x * 8 + a * step for step in range(abs(b)) for x in xs}
    for x in xs:
        members.discard(x * 8 + a)
    members.add(a * b * 8)
    return members


def others(b, xs):
    return {x * 8 + b for x in xs} | {8 * x for x in xs[1:]}


def grows_and_shrinks(a, b, xs):
    return list(worn(a, b, xs))


def pops(a, b, xs):
    members, taken = worn(a, b, xs), []
    for x in xs:
        taken.append(members.pop())
        members.add(x * 16 + b)
    members.clear()
    members.update(xs, [9])
    return taken, members.pop(), list(members)


def is_copied(a, b, xs):
    members = worn(a, b, xs)
    return (
        list(set(members)),
        list(copy.copy(members)),
        list(frozenset(members)),
        list(copy.deepcopy(members)),
    )


def is_combined(a, b, xs):
    first, second = worn(a, b, xs), others(b, xs)
    return [list(result) for result in (first | second, first & second, first - second, first ^ second)]


def is_combined_with_lists_and_dicts(a, b, xs):
    first, keys = worn(a, b, xs), {8 * x: 0 for x in xs}
    return (
        list(first.union(keys, xs)),
        list(first.intersection([8 * x for x in xs])),
        list(first.difference(keys, xs)),
        list(first.symmetric_difference(xs)),
    )


def is_changed_in_place(a, b, xs):
    members, seen = worn(a, b, xs), []
    members ^= others(a, xs)
    seen += members
    members -= {x * 8 + a * step for step in range(4) for x in xs}
    seen += members
    members |= others(b, xs)
    seen += members
    members &= others(b, xs[1:])
    return seen, list(members)


def meets_itself(a, b, xs):
    members = worn(a, b, xs)
    same = members if a % 2 else members.copy()
    seen = [*(members | same), *(members & same)]
    members |= same
    seen += members
    members -= same
    members.update(xs)
    return seen, list(members)


def is_written_out(a, b, xs):
    members, seen = {64, 8, 16, -1, 24, 3}, []
    members.add(a * 8)
    for step in {16, 8}:
        seen.append(step)
    return list(members), seen, list({a, 8, 16})


def is_changed_in_a_loop(a, b, xs):
    members, seen = {8, 17, a}, []
    for member in members:
        seen.append(member)
        if member == 8:
            members.remove(8)
            members.add(b)
    return seen


EXPRESSIONS = [
    lambda a, b, xs: list(CORNERS | set(xs)),
    lambda a, b, xs: list(AROUND[a] - {b}),
    lambda a, b, xs: list({(x, a) for x in xs} - {(b, a)}),
    lambda a, b, xs: list({"xo."[x % 3] for x in xs}),
    lambda a, b, xs: list({Suit(x % 3) for x in xs} | {None}),
    lambda a, b, xs: list({Cell(x, a) for x in xs}),
    lambda a, b, xs: [stone.row for stone in {Stone(x, a) for x in xs}],
    lambda a, b, xs: [sorted(pair) for pair in {frozenset((x, a)) for x in xs}],
    lambda a, b, xs: [int(x) for x in {np.int8(x) * 8 for x in xs}],
    lambda a, b, xs: (hash(a), hash(a << 59), hash(a > b), hash(float(b)), hash(tuple(xs))),
    lambda a, b, xs: (hash((a, (b, "x"), None)), hash(frozenset(xs)), hash(Cell(a, b)), hash(Stone(a, b))),
]
