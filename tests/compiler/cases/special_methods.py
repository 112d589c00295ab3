"""Objects that Python asks through their special methods, and methods that are kept as data."""

import operator
from collections import Counter, OrderedDict, defaultdict, namedtuple


class Countdown:
    def __init__(self, left):
        self.left = left

    def __iter__(self):
        return self

    def __next__(self):
        if self.left <= 0:
            raise StopIteration
        self.left -= 1
        return self.left


class Row:
    def __init__(self, cells):
        self.cells = cells

    def __getitem__(self, place):
        return self.cells[place]

    def __delitem__(self, place):
        self.cells.pop(place)


class Proxy:
    def __init__(self, inner):
        self.inner = inner

    def __getattr__(self, name):
        return getattr(self.inner, name)


class Piece:
    def __init__(self, rank):
        self.rank = rank
        if rank > 2:
            self.crown = True

    def __repr__(self):
        return f"<{self.rank % 3}>"

    def __eq__(self, other):
        return self.__dict__ == other.__dict__

    def clone(self):
        made = Piece.__new__(Piece)
        made.__dict__.update(self.__dict__)
        return made


class King(Piece):
    def __str__(self):
        return "K"


class Point(namedtuple("Point", "row column")):
    def __new__(cls, row, column=4):
        return super().__new__(cls, row % 5, column=column)


class Machine:
    def __init__(self):
        self.total, self.step = 0, self.add

    def add(self, number):
        self.total += number
        if self.total > 2:
            self.step = self.double

    def double(self, number):
        self.total *= 2
        self.step = self.add


def switches_between_methods(a, b, xs):
    machine = Machine()
    for x in (a, *xs):
        machine.step(x)
    return machine.total, machine.step == machine.add, callable(machine.step), callable(machine)


def resumes_an_iterator(a, b, xs):
    steps = Countdown(a)
    return next(steps, None), [step for step in steps if step != b], next(steps, "end")


def deletes_through_a_hook(a, b, xs):
    del Row(xs)[a]
    return xs


def misses_an_attribute(a, b, xs):
    try:
        return (Piece(a) if b > 0 else None).crown
    except AttributeError:
        return "none"


def fills_in_defaults(a, b, xs):
    counts = defaultdict(lambda: [5])
    counts[a].append(b)
    return counts[b]


def keeps_the_latest(a, b, xs):
    seen = OrderedDict((x, 0) for x in xs)
    seen.update({a: 1})
    seen.move_to_end(b)
    return seen.popitem(last=False), list(seen.items())


def updates_by_name(a, b, xs):
    scores = {"first": 1}
    scores.update(second=b, first=a)
    return list(scores.items())


def keeps_bytes(a, b, xs):
    cells = bytearray(4) + bytearray(x + 3 for x in xs)
    cells[a] = b * 40
    copied = cells[1:].copy()
    copied.append(255)
    return list(copied), cells.count(0), cells.find(3), 200 in cells, cells == bytearray([0]) * 4


EXPRESSIONS = [
    lambda a, b, xs: (Point(a), Point(a, b)._replace(row=b)),
    lambda a, b, xs: (list(Row(xs)), a in Row(xs), sum(x for x in Countdown(a))),
    lambda a, b, xs: Proxy(Piece(a)).rank,
    lambda a, b, xs: (str(Piece(a)), f"{King(a)} {King(b)!r}", str([King(a)])),
    lambda a, b, xs: (Piece(a) == Piece(b), Piece(a).clone() == Piece(a), hasattr(Piece(a).clone(), "crown")),
    lambda a, b, xs: (type(King(a) if b > 0 else Piece(a)).__name__, issubclass(type(King(a)), Piece)),
    lambda a, b, xs: (sorted({a: 1, 2: 1}.keys() & set(xs)), sorted(set(xs) - {b: 1}.keys())),
    lambda a, b, xs: ({a: 1}.keys() == {b}, Counter(xs) == Counter({a: 1, b: 0})),
    lambda a, b, xs: (operator.contains(xs, a), operator.truth(b), operator.getitem(xs, a)),
]
