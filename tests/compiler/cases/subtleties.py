"""Where Python and NumPy differ from the obvious translation, and compiled code follows them."""

import copy
import enum
import functools
import itertools
import math
from collections import deque
from dataclasses import dataclass, field

import numpy as np


def grid(a):
    return np.arange(6).reshape(2, 3) + a


def tenths(a):
    return np.array([0.1 * a, 2.675])


BOOLS_ARE_NO_INDEXES = not hasattr(np.bool_, "__index__")
EXPRESSIONS = [
    lambda a, b, xs: (
        (tenths(a)[0] > 0) + (tenths(b)[0] > 0),
        ~(tenths(a)[0] > 0),
        (tenths(a)[0] > 0) is True,
    ),
    lambda a, b, xs: (round(tenths(a)[1], 2), round(tenths(a)[0] / 2, 1), round(tenths(a)[0] * 5)),
    lambda a, b, xs: (
        type(tenths(a)[0]) is float,
        type(grid(a)[0, 0] / 2),
        isinstance(tenths(a).sum(), float),
    ),
    lambda a, b, xs: (
        tenths(a)[0].item(),
        float(tenths(a)[0]) > 0,
        -tenths(a)[0],
        abs(tenths(a)[0]),
        0.5 * np.int8(a),
    ),
    lambda a, b, xs: (math.isnan(tenths(a)[0]), math.isclose(tenths(a)[0], b), math.gcd(np.int8(a), b)),
    lambda a, b, xs: (
        np.int64(a) > 0 > b,
        np.int64(a) != "x",
        xs[np.int64(a) > 0] if b > 6 and BOOLS_ARE_NO_INDEXES else 0,
    ),
    lambda a, b, xs: (np.maximum(a, math.nan), np.sign(np.array([a, math.nan])).tolist(), np.abs(a > 0)),
    lambda a, b, xs: ((tenths(a) ** 2).tolist(), (abs(tenths(a)) ** 0.5).tolist(), tenths(a)[0] ** 3),
    lambda a, b, xs: (
        sum([0.1, a, -a]),
        sum([0.1 * x for x in xs]),
        sum(tenths(a)),
        sum([1e16, 1.0, -1e16], a),
    ),
    lambda a, b, xs: ({1.0, 2.5} & {a, 1, 7}, {1.0, 2.5, 3.5, 4.5} & {a, 1}, {1.0}.intersection(xs)),
    lambda a, b, xs: ({1.0, a}, {a: "first", 1.0: "last"}, {a, b} in {frozenset((1, 2)), frozenset((a, 3))}),
    lambda a, b, xs: (max(x / 2 for x in {*xs, 9}), sorted({(x, x / 2) for x in xs}), min({a, b + 0.5})),
    lambda a, b, xs: (
        sorted(frozenset(range(n)) for n in {abs(a), abs(b), 2}),
        len({(a, xs)} if b > 6 else ()),
    ),
    lambda a, b, xs: ((a, b) if b > 0 else ())[:a],
    lambda a, b, xs: (np.sum(xs), np.array(xs)[1:].prod(), grid(a)[0][np.array(xs[:1])].tolist()),
    lambda a, b, xs: (x for x in (xs if a > 0 else None)) and 1,
    lambda a, b, xs: (next(xs) if b > 6 else 0, xs[a / 2 :] if a > 6 else 0),
]


def numpy_decides_what_ravel_copies(a, b, xs):
    board = grid(a)
    board.T.ravel()[0] = 10
    board[:1].T.ravel()[1] = 11
    board[:1, 1:].ravel()[1] = 12
    turned = board.T.copy()
    turned.ravel()[0] = 13
    doubled = copy.copy(board * 2)
    doubled.reshape(-1)[b] = 14
    return board.tolist(), turned.tolist(), doubled.tolist(), np.argwhere(board > 0).ravel().tolist()


def leaves_the_loop_after_changing_its_dict(a, b, xs):
    cells = {5: 1, 2: 2, 3: 3}
    for cell in cells:
        if cell == a:
            del cells[cell]
            break
        cells[cell] += b
    return cells


def changes_a_copy_in_a_loop(a, b, xs):
    cells = dict.fromkeys(xs, 0)
    other = cells if a == 99 else cells.copy()
    for cell in cells:
        other[other.pop(cell) + cell + 10] = 1
    return other


def changes_a_deque_in_a_loop(a, b, xs):
    queue = deque(xs)
    for item in queue:
        if item == a:
            queue.rotate(b)
        elif item == b:
            queue.append(queue.popleft())
    return queue


def grows_a_dict_before_the_first_step(a, b, xs):
    cells = dict.fromkeys(xs)
    keys = iter(cells)
    cells[a] = 1
    return list(keys)


def changes_lists_under_itertools(a, b, xs):
    seen = []
    for pair in itertools.zip_longest(xs, range(3)):
        seen.append(pair)
        if len(xs) < 4:
            xs.append(a)
    for item in itertools.islice(itertools.cycle(xs), 8):
        xs[-1] += item
    return seen, xs


def grows_a_row_under_zip(a, b, xs):
    columns = []
    for column in zip(*[xs, [0] * 7] * (1 + a % 2)):  # noqa: B905
        columns.append(sum(column))
        if len(xs) < 7:
            xs.append(b)
    return columns


def removes_members_while_it_reads_them(a, b, xs):
    members = set(xs)
    members.difference_update(x for x in xs if x > a and x - 1 not in members)
    return members


def writes_to_a_diagonal(a, b, xs):
    board = grid(a)
    if b > 0:
        board.diagonal()[0] = b
    return board.tolist()


def grows_a_list_of_lists_after_the_last_yield(a, b, xs):
    def produce():
        yield from xs
        rows.extend([x] for x in xs)

    fuel, rows = a, []
    for _ in produce():
        if not (fuel := fuel - 1):
            break
    return rows, fuel


def sorts_by_a_key_that_reads_the_list(a, b, xs):
    xs.sort(key=lambda x: (xs.count(x), x * len(xs)))
    return xs


def a_failed_pattern_binds_nothing(a, b, xs):
    first = 9
    match xs:
        case [first, 0, *_]:
            return first, True
    return first, False


class Piece:
    def __init__(self, kind, cell):
        self.kind, self.cell = kind, cell

    def __eq__(self, other):
        return self.kind == other.kind

    def __hash__(self):
        return hash((self.kind, "piece"))

    def __lt__(self, other):
        return self.kind < other.kind


def keys_change_outside_their_hash(a, b, xs):
    pieces = {Piece(x, 0): x for x in xs}
    for piece in pieces:
        piece.cell += 1
    return pieces.get(Piece(a, b)), [piece.cell for piece in sorted(pieces)]


@dataclass(frozen=True)
class Tagged:
    number: int
    tag: int = field(compare=False)


def the_first_of_two_equal_keys_stays(a, b, xs):
    return [key.tag for key in {Tagged(x % 2, x): 0 for x in xs}]


@functools.cache
def steps(cell):
    found = []
    for step in (-1, 1):
        found.append([cell, cell + step])
    return found


def changes_a_copy_of_a_cached_list(a, b, xs):
    own = [list(step) for step in steps(a)]
    own[0].append(b)
    return own, steps(b)


class Square:
    def __init__(self, side):
        self.side = side

    @functools.cached_property
    def area(self):
        return self.side**2


SQUARES = (Square(2), Square(3))
SQUARES[0].area = 5


def reads_a_property_that_one_constant_has_cached(a, b, xs):
    return SQUARES[a % 2].area


class Mark(enum.Enum):
    CROSS, NOUGHT = 1, 2

    def __str__(self):
        return self.name[0].lower()


def python_runs_a_pure_special_method(a, b, xs):
    return f"{Mark.CROSS if a > 0 else Mark.NOUGHT}!"


def a_chosen_generator_is_left_alone(a, b, xs):
    scale = a
    parts = (x * scale for x in xs) if b > 0 else (x + scale for x in xs)
    total = sum(parts)
    scale = 0
    return total, scale


def copies_one_list_in_two_places(a, b, xs):
    first, second = copy.deepcopy((xs, xs if a > 0 else [b]))
    first.append(1)
    return len(second)


def copies_one_array_in_two_places(a, b, xs):
    first, second = copy.deepcopy([np.array([a, 1])] * 2)
    first[0] = b
    return second.tolist()
