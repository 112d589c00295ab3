"""What published games use now and then."""

import functools
import heapq
import itertools
import logging
import operator
import pickle
import queue
import re
from collections import Counter, defaultdict, deque
from typing import NewType

import numpy as np

Square = NewType("Square", int)
OPTIONS = {"step": 2, "start": 1}
log = logging.getLogger(__name__)


class Trial:
    def __init__(self, cells, mark):
        self.cells, self.mark = cells, mark

    def __enter__(self):
        self.cells.append(self.mark)
        return self.cells

    def __exit__(self, *error):
        self.cells.pop()


class Clamped:
    def __init__(self, value):
        object.__setattr__(self, "writes", 0)
        self.value = value

    def __setattr__(self, name, value):
        super().__setattr__("writes", self.writes + 1)
        super().__setattr__(name, max(value, 0))


class Disc(str):
    __slots__ = ()


class Vector(tuple):
    __slots__ = ()

    def __new__(cls, x, y):
        return super().__new__(cls, (x, y))

    def __add__(self, other):
        return Vector(self[0] + other[0], self[1] + other[1])


class Pair(tuple):
    @property
    def total(self):
        return sum(self)


NAMES = [f"{file}{rank}" for rank in range(1, 12) for file in "abcdefghi"]
STEPS = [Vector(0, 1), Vector(1, 0)]
WALL = re.compile(r"([a-c])(\d)([hv])?")


def move_text(a, b):
    return "abx"[a % 3] + str(b % 3) + ("", "h")[a > 0]


def raises_again(a, b, xs):
    def look(place):
        try:
            return xs[place] // b
        except IndexError as error:
            raise error
        except (ZeroDivisionError, KeyError):
            raise

    try:
        return look(a)
    except LookupError:
        return "index"
    except ArithmeticError:
        return "zero"


def _either(step, number):
    return step(number - 1) or step(number - 2)


def _reaches(number, goal):
    return number == goal or (number > goal and _either(lambda less: _reaches(less, goal), number))


def stepped(number, start=0, step=1):
    return start + number * step


def grid(a):
    return np.arange(a, a + 6).reshape(2, 3)


def tries_a_move(a, b, xs):
    def total():
        with Trial(xs, a) as cells, Trial(xs, b):
            if a > 0:
                return sum(cells)
        return len(xs)

    return total(), xs


def names_the_exception(a, b, xs):
    try:
        return xs[a]
    except IndexError as error:
        log.debug("no cell %s: %s", (a, b), error)
        return None


def talks(a, b, xs):
    print(f"{xs} at {(a, b)!r}", xs.append(a), end="")
    return xs


def looks_up_what_it_says(a, b, xs):
    counts = defaultdict(int)
    try:
        print(f"{counts[b]} of {xs[a]}", " ".join(str(xs[n]) for n in range(len(xs))), end="")
    except IndexError:
        return -len(counts)
    return len(counts)


def pickles(a, b, xs):
    rows = pickle.loads(pickle.dumps([xs, xs]))
    rows[0].append(a)
    return xs, rows[1]


def queues(a, b, xs):
    line, stack, heap = queue.Queue(), queue.LifoQueue(), queue.PriorityQueue()
    for x in (a, *xs):
        line.put(x)
        stack.put(x)
        heap.put((x, b))
    return line.get(), stack.get(), heap.get(), line.qsize(), heap.empty()


def forgets_the_oldest(a, b, xs):
    recent = deque(xs, maxlen=3)
    recent.append(a)
    earlier = recent.copy()
    recent.appendleft(b)
    recent.rotate(a)
    earlier.extend(xs[:2])
    if b > 0:
        recent.insert(1, 9)
    return list(recent), list(earlier), recent.maxlen


def hooks_assignments(a, b, xs):
    held = Clamped(a)
    held.value += b
    return held.value, held.writes


class Stepper:
    def reach(self, cells, start):
        return (cell for cell in (start - 1, start + 1) if cells[cell % 4] == 0)


class Leaper:
    def reach(self, cells, start):
        for cell in (start - 2, start + 3):
            yield cell + cells[cell % 4]


def tries_the_moves_of_each_class(a, b, xs):
    cells, found = [0, 0, b % 2, 0], []
    for piece in [Stepper() if x > 0 else Leaper() for x in xs]:
        start = a + len(found)
        for cell in piece.reach(cells, start):
            cells[(cell + 2) % 4] ^= 1
            found.append(cell)
    return found


class Grid:
    def __init__(self):
        self.cells = [[0] * 3 for _ in range(2)]


def replaces_a_list_by_an_array(a, b, xs):
    board = Grid()
    board.cells = grid(a)
    return np.copy(board.cells).tolist()


def counts_down(a, b, xs):
    counts = Counter(xs)
    counts.subtract([a, b])
    del counts[b + 1]
    return list(counts.elements()), counts[a]


ON_ONE_LINE = (lambda n: 1 if n > 0 else 2, lambda n: n and 3, lambda n: lambda: n < 0 or 4, lambda n: 5)


def sorts_in_place(a, b, xs):
    line = np.array([a, b, 1])
    line.sort()
    return line.tolist()


def spelled(xs):
    return "".join("01"[x % 2] for x in xs)


def folds_nothing(a, b, xs):
    try:
        return functools.reduce(max, xs)
    except TypeError:
        return None


EXPRESSIONS = [
    lambda a, b, xs: (
        np.array([grid(a) / 2, grid(b).astype(np.int8)]).tolist(),
        "".join(map(str, grid(a)[0])),
    ),
    lambda a, b, xs: ("{x}-{}{}{!r:>3}".format(a, b, a, x=b), "%s %d %s %s" % (a, b, xs, b)),  # noqa: UP031, UP032
    lambda a, b, xs: (format(a * b * 1000, "020b"), f"{a * 9999:b}", int(spelled(xs), 2)),
    lambda a, b, xs: (
        spelled(xs).partition("1"),
        spelled(xs).split("1", a),
        spelled(xs).replace("1", "x", b),
    ),
    lambda a, b, xs: (spelled(xs).ljust(a, "."), spelled(xs).rjust(b)),
    lambda a, b, xs: (heapq.nlargest(a, xs), heapq.nsmallest(b, xs, key=abs)),
    lambda a, b, xs: (
        grid(a)[..., b % 3].tolist(),
        grid(a)[None, b % 2, :, None].tolist(),
        grid(a)[...].tolist(),
    ),
    lambda a, b, xs: (
        grid(a).reshape(1, 2, 3).transpose(2, 0, 1).tolist(),
        grid(a).item(b),
        np.shape(grid(a)),
    ),
    lambda a, b, xs: np.flip(grid(a).reshape(1, 2, 3), b).tolist(),
    lambda a, b, xs: (np.unravel_index(a, (2, 3)), np.int64(b).astype(bool), np.size(xs)),
    lambda a, b, xs: [np.convolve(grid(a)[0], [1, b], mode).tolist() for mode in ("full", "valid")],
    lambda a, b, xs: np.column_stack(np.where(np.logical_xor(grid(a), np.invert(grid(b) > 0)))).tolist(),
    lambda a, b, xs: (np.negative(grid(a)).tolist(), np.identity(2, int).tolist()),
    lambda a, b, xs: (ON_ONE_LINE[0](a), ON_ONE_LINE[1](a), ON_ONE_LINE[2](a)() + 0, ON_ONE_LINE[3](a)),
    lambda a, b, xs: (bin(a << 40), hex(a * b * 999), oct(a * b * 999)[2:].zfill(8), bin(a * 99).zfill(9)),
    lambda a, b, xs: [(s.rfind("1", a, b), s.find("10", a), s.find("", a, b)) for s in [bin(len(xs) * 5)]],
    lambda a, b, xs: (str((a, "x")), f"{xs} {(a,)!r}", repr([(a, None)])),
    lambda a, b, xs: (next((x for x in xs).__iter__()), xs.__len__()),
    lambda a, b, xs: grid(a)[tuple(x % 2 for x in [a, b, *xs][: 2 + (a > 99)])],
    lambda a, b, xs: (np.stack([grid(a), grid(b)], axis=-1).tolist(), np.delete(grid(a), b).tolist()),
    lambda a, b, xs: np.insert(grid(a), b % 4, 9, axis=1).tolist(),
    lambda a, b, xs: int.bit_count(Square(a * b)),
    lambda a, b, xs: (stepped(a, **OPTIONS), stepped(**{"number": a, "step": b})),
    lambda a, b, xs: "".join("aB ."[x % 4] for x in xs).swapcase(),
    lambda a, b, xs: "".join("aB ."[x % 4] for x in xs).strip().capitalize().split(),
    lambda a, b, xs: [(w.isupper(), w.islower(), w.isalpha()) for w in ["".join("aB ."[x % 4] for x in xs)]],
    lambda a, b, xs: np.concatenate((grid(a), grid(b)[: abs(a)])).tolist(),
    lambda a, b, xs: np.concatenate([grid(a), grid(b) / 2], axis=-1).tolist(),
    lambda a, b, xs: np.concatenate([grid(a).astype(np.int8).ravel(), [b]]).tolist(),
    lambda a, b, xs: (np.hstack([grid(a), grid(b)]).tolist(), np.hstack([grid(a)[0], b]).tolist()),
    lambda a, b, xs: (np.vstack([grid(a), [1, 2, b]]).tolist(), np.stack([grid(a), grid(b)]).tolist()),
    lambda a, b, xs: np.dstack((grid(a), grid(b) > 0)).tolist(),
    lambda a, b, xs: (np.append(grid(a), b).tolist(), np.pad(grid(a), 1, constant_values=b).tolist()),
    lambda a, b, xs: (grid(a).reshape(1, 3, 2).tolist(), np.reshape(grid(a), (-1, 1, b)).tolist()),
    lambda a, b, xs: np.swapaxes(grid(a).reshape(1, 3, 2), 0, b).tolist(),
    lambda a, b, xs: [tuple(place) for place in np.transpose(np.nonzero(grid(a) % 3 == b % 3))],
    lambda a, b, xs: (
        np.add(a, b),
        np.multiply(a > 0, b > 0),
        np.less(a, 0.5),
        np.add((a, b), (1, 2)).tolist(),
    ),
    lambda a, b, xs: sorted(NAMES[(a * x + b) % len(NAMES)] for x in xs),
    lambda a, b, xs: hash("".join("abé"[x % 3] for x in xs) * (a % 4)),
    lambda a, b, xs: list({"".join("ab"[x % 2] for x in xs[:count]) for count in range(5)} | {"b"}),
    lambda a, b, xs: _reaches(a % 5, b),
    lambda a, b, xs: (Disc("ox"[a % 2]) == "o", isinstance(Disc("x"), Disc), Disc("ox"[b % 2]).upper()),
    lambda a, b, xs: (Vector(a, b) + STEPS[a % 2] == (1, 1), Vector(a, b) in STEPS, Pair((a, b)).total),
    lambda a, b, xs: [(m.groups(), m[0], m.end(2)) for m in [WALL.fullmatch(move_text(a, b))] if m],
    lambda a, b, xs: (bool(re.match("[ab]1", move_text(a, b))), re.findall(r"\D", move_text(a, b))),
    lambda a, b, xs: re.compile("[a-b]").sub("-", move_text(a, b)),
    lambda a, b, xs: [list(c.items()) for c in (Counter(xs) + Counter([a]), Counter(xs) - Counter([a, b]))],
    lambda a, b, xs: (list(set().union(*[{x, 9 * x} for x in xs])), sorted(set.union(*[{x} for x in xs]))),
    lambda a, b, xs: list(set.intersection(*[{x, a, 8 * b} for x in xs])),
    lambda a, b, xs: list(itertools.product(*[[x, 1] for x in xs[:3]])),
    lambda a, b, xs: max([(1, 4), (2, 3)], key=operator.itemgetter(a % 2)),
]
