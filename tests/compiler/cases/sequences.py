# ruff: noqa: B905, C419, RUF005, RUF007, RUF017
import bisect
import copy
import heapq
from collections import deque
from functools import reduce
from operator import itemgetter

GRID = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
RAGGED = [[1], [], [2, 3]]
LONG = tuple(range(3, 23))
STEPS = ((0, 1), (1, 0), (1, 1), (1, -1))

EXPRESSIONS = [
    lambda a, b, xs: xs[a],
    lambda a, b, xs: (xs[a:b], xs[a:], xs[:b], xs[::-1], xs[:], xs[1:-1]),
    lambda a, b, xs: (xs[a::b], xs[:a:b], xs[a:b:-1], xs[a:b:2], xs[a or None :]),
    lambda a, b, xs: (tuple(xs)[a:b], LONG[a:b], LONG[a], (a, b, 3)[a:], (a, b, 3)[::-1], (a, b)[b]),
    lambda a, b, xs: (GRID[a][b], GRID[a][:b], RAGGED[a], len(RAGGED[b]), STEPS[a]),
    lambda a, b, xs: (xs + [a], [a] * b, b * xs, xs + GRID[0], (a,) * 3, tuple(xs) + (a,), (a,) * b),
    lambda a, b, xs: ([*xs, a, *xs], (*xs, b), [*range(a)], (*(a, b), 1)),
    lambda a, b, xs: (xs == [a], xs != xs[::-1], xs < [a, b], tuple(xs) == (a,), xs == tuple(xs), xs == []),
    lambda a, b, xs: ((a, b) < (b, a), (a, b) <= (a, b, 0), tuple(xs) > (a,), (a, b) == (1.0, 1)),
    lambda a, b, xs: (a in xs, a not in LONG, (a, b) in STEPS, xs in RAGGED, a in [b, 1], None in xs),
    lambda a, b, xs: (xs.count(a), LONG.count(a), (a, b).count(1), xs.index(a)),
    lambda a, b, xs: (xs.index(1, a), xs.index(1, a, b)),
    lambda a, b, xs: (sum(xs), sum(xs, a), sum(x / 3 for x in xs), sum(x > 0 for x in xs), sum(RAGGED, [])),
    lambda a, b, xs: (min(xs), max(xs), max(xs, key=abs), min(xs, key=abs), max(a, b, key=abs)),
    lambda a, b, xs: (max(xs, default=None), min((x for x in xs if x > a), default=-1)),
    lambda a, b, xs: (max((abs(x), -x) for x in xs), max(range(len(xs)), key=xs.__getitem__)),
    lambda a, b, xs: (sorted(xs), sorted(xs, key=abs), sorted(xs, key=abs, reverse=True)),
    lambda a, b, xs: sorted(enumerate(xs), key=itemgetter(1), reverse=a > 0),
    lambda a, b, xs: (sorted((a, b)), tuple(sorted([(a, b), (b, a)])), sorted([xs, [a]], key=len)),
    lambda a, b, xs: (any(xs), all(xs), any(x > a for x in xs), all([x > a for x in xs])),
    lambda a, b, xs: (list(reversed(xs)), list(reversed(range(a, b))), list(reversed((a, b)))),
    lambda a, b, xs: (list(enumerate(xs, a)), list(enumerate(x for x in xs if x)), list(enumerate((a, b)))),
    lambda a, b, xs: (list(zip(xs, xs[1:])), list(zip(xs, LONG, range(a))), list(zip((x for x in xs), xs))),
    lambda a, b, xs: list(zip(xs, range(a), strict=True)),
    lambda a, b, xs: [list(row) for row in zip(*GRID)] + [list(row) for row in zip(*[[a, b], [b, 1]][::-1])],
    lambda a, b, xs: [sum(column) for column in zip(*[[x, a] for x in xs])],
    lambda a, b, xs: (list(map(abs, xs)), list(map(max, xs, LONG)), list(filter(None, xs))),
    lambda a, b, xs: (list(map(list, RAGGED)), tuple(map(tuple, GRID)), list(filter(lambda x: x > a, xs))),
    lambda a, b, xs: (next((x for x in xs if x > a), None), next(iter(xs))),
    lambda a, b, xs: (list(range(a, b)), list(range(a, 5, b)), range(a, b)[1], len(range(b, a, -2))),
    lambda a, b, xs: (list(range(a)[1:]), list(range(8)[::-1])),
    lambda a, b, xs: (reduce(lambda p, q: p * 2 + q, xs, a), reduce(max, xs)),
    lambda a, b, xs: [(x, y) for x in xs if x for y in range(x) if (x + y) % 2],
    lambda a, b, xs: [y for x in xs if (y := x * a) > b],
    lambda a, b, xs: [[x * y for x in xs] for y in range(3)],
    lambda a, b, xs: (len(xs), bool(xs), not xs, xs or [a], xs and xs[0]),
    lambda a, b, xs: (bisect.bisect(LONG, a), bisect.bisect_left(sorted(xs), a)),
    lambda a, b, xs: (max(*xs, a, b), min(*(a, b))),
]


def slice_is_a_copy(a, b, xs):
    part = xs[a:b]
    part.append(9)
    part[0] += 1
    whole = xs[:]
    whole.reverse()
    return xs, part, whole


def aliased_rows(a, b, xs):
    rows = [[0] * 3] * 3
    rows[a][b] = 1
    return [sum(row) for row in rows]


def shallow_and_deep_copies(a, b, xs):
    rows = [[1, 2], xs]
    shallow, deep, same = copy.copy(rows), copy.deepcopy(rows), rows.copy()
    rows[a].append(b)
    return len(shallow[0]), len(deep[0]), deep[1], same[1] is xs, deep[1] is xs


def swapped_lists(a, b, xs):
    old, new = [a, 0], [0, b]
    for x in xs:
        new[0] = old[1] + x
        old, new = new, old
    return old, new


def list_from_an_earlier_turn(a, b, xs):
    earlier, total = [0, 0], 0
    for x in xs:
        fresh = [x, a]
        total += earlier[0] * fresh[0]
        if x > b:
            earlier = fresh
    return total, earlier[0]


def list_kept_in_a_tuple(a, b, xs):
    best = max(((x, [x, a]) for x in xs), key=lambda pair: pair[0])
    return best[1][0]


def assignment_order(a, b, xs):
    i = 0
    i, xs[i] = 1, a
    xs[0], xs[xs[0]] = xs[xs[0]], xs[0]
    xs[0] = xs[-1] = b
    return xs


def list_methods(a, b, xs):
    xs.insert(a, b)
    xs.extend(xs)
    xs += (a, b)
    xs.remove(b)
    xs.sort(key=abs)
    return xs.pop(), xs.pop(a), xs


def augmented_list_keeps_identity(a, b, xs):
    alias = xs
    xs += [a]
    xs *= b
    xs = xs + [b]
    return alias, xs


def slice_assignment(a, b, xs):
    xs[a:b] = [7, 8]
    xs[:1] = []
    xs[len(xs) :] = xs
    return xs


def stepped_slice_assignment(a, b, xs):
    xs[::b] = [a] * len(xs[::b])
    xs[:] = xs[::-1]
    return xs


def deletion(a, b, xs):
    del xs[a:b]
    del xs[::3]
    del xs[0]
    unused = 1
    del unused
    return xs


def list_changed_in_its_loop(a, b, xs):
    for x in xs:
        if x > a:
            xs.remove(x)
        elif x == b and len(xs) < 30:
            xs.append(x - 1)
    return xs


def unpacking(a, b, xs):
    first, *middle, last = xs
    (p, q), r = (a, b), middle
    *_, s = range(3)
    [t, u] = (x for x in (a, b))
    return first, last, p, q, r, s, t, u


def unpacking_takes_everything_first(a, b, xs):
    xs[1], xs[0] = xs
    return xs


def queue(a, b, xs):
    waiting = deque(xs)
    waiting.appendleft(a)
    waiting.rotate(b)
    waiting.append(b)
    waiting.extendleft(xs)
    return waiting.popleft(), waiting.pop(), list(waiting), a in waiting


def heap(a, b, xs):
    heapq.heapify(xs)
    heapq.heappush(xs, a)
    pairs = []
    for x in xs:
        heapq.heappush(pairs, (abs(x), b - x))
    return heapq.heappop(xs), xs, heapq.heappop(pairs), pairs


def long_list_grows(a, b, xs):
    rows = []
    for i in range(40 + a):
        rows.append([i] * (i % 3))
    rows.clear() if b > 5 else rows.reverse()
    return rows


def mixed_elements(a, b, xs):
    cells = [None] * 4
    cells[a], cells[b], cells[1] = "x", (a, b), 0.5
    return cells


def growing_tuple(a, b, xs):
    path = ()
    for x in xs:
        path += (x,)
    return path, path[-1:], len(path), path == (a,)


def operands_in_order(a, b, xs):
    return xs[0] & xs.pop(0), xs[0] % (xs.pop(0) or 2), len(xs) + xs.pop()
