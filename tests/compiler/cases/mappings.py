# ruff: noqa: B905, C408, C416, C420, SIM118
import copy
from collections import Counter, OrderedDict, defaultdict, deque

VALUES = {"pawn": 1, "rook": 5, "queen": 9}
NAMES = ("pawn", "rook", "queen", "king")
NEIGHBOURS = {0: [1, 2], 1: [0], 2: [], 5: [1, 2, 0]}
CELLS = {(0, 0): 1, (0, 1): None, (1, -1): 2.5, (3, 3): 4}
CORNERS = {(0, 0), (0, 2), (2, 0), (2, 2)}
PRIMES = frozenset({2, 3, 5, 7})
EDGES = defaultdict(list, {0: [1], 1: [0, 2], 2: [1]})
ADJACENT = [{8, 1, 16}, {2, 24, 8, 0, 32, 40}, set()]
ORDERED = OrderedDict([(2, 1), (1, 5)])

EXPRESSIONS = [
    lambda a, b, xs: (VALUES[NAMES[a]], VALUES.get(NAMES[b]), VALUES.get(NAMES[b], 0), NAMES[a] in VALUES),
    lambda a, b, xs: (NEIGHBOURS[a], NEIGHBOURS.get(b, []), len(NEIGHBOURS.get(b, ()))),
    lambda a, b, xs: (
        CELLS.get((a, b), -1),
        (a, b) in CELLS,
        (a, b) in CORNERS,
        a in PRIMES,
        a / 1 in PRIMES,
    ),
    lambda a, b, xs: ([k for k, v in VALUES.items() if v > a], sum(VALUES.values()), list(NEIGHBOURS)),
    lambda a, b, xs: ([p + a for p in PRIMES], [r * a + c for r, c in CORNERS], max(VALUES, key=VALUES.get)),
    lambda a, b, xs: ({a: 1, b: 2}, {a: 1, b: 2}[b], {1: "x", 2: "o"}[a], {x: i for i, x in enumerate(xs)}),
    lambda a, b, xs: (dict(zip(xs, NAMES)), dict(VALUES), dict.fromkeys(xs, a), list(dict.fromkeys(xs))),
    lambda a, b, xs: ({**VALUES, "king": a}, dict(x=a, y=b), {a: 1} | {b: 2}, {a: b} == {b: a}),
    lambda a, b, xs: (len(set(xs)), sorted(set(xs)), set(xs) == {a}, {a, b} <= set(xs), {a} < {a, b}),
    lambda a, b, xs: (sorted(set(xs) | {a}), sorted(set(xs) & PRIMES), sorted(PRIMES - {a}), len({a} ^ {b})),
    lambda a, b, xs: (PRIMES.issuperset(xs), set(xs).issubset(range(a)), PRIMES.isdisjoint(xs)),
    lambda a, b, xs: (len({a}.union(xs, [b])), len(PRIMES.intersection(xs)), len({a}.difference(xs))),
    lambda a, b, xs: (max({x * x for x in xs}), sum(set(xs)), any(x > a for x in set(xs) - {b})),
    lambda a, b, xs: (sum(1 for x in set(xs) - {b} if x > a), sorted(x * a for x in set(xs) & PRIMES)),
    lambda a, b, xs: (frozenset((a, b)) == frozenset((b, a)), frozenset(xs) in [frozenset(), PRIMES]),
    lambda a, b, xs: (list(set(xs)), [x for x in {x * a * 9 for x in range(b * 9)}], list({a, b, 8})),
    lambda a, b, xs: list({(a, 1), (b, 2), (a, b), (1, 1), (2, a), (b, b)} - {(x, 1) for x in [*xs, 1]}),
    lambda a, b, xs: (list({x * 8 for x in xs} & {a * 8, b * 8, 0}), list(set(range(9)).intersection(xs))),
    lambda a, b, xs: ([n for n in ADJACENT[a % 3]], sum(x / 7 for x in {x * 8 + 1 for x in xs})),
    lambda a, b, xs: list({(x, y * a) for x in xs for y in range(b)}),
    lambda a, b, xs: (EDGES[a % 3], ORDERED.get(a), [k for k in ORDERED]),
    lambda a, b, xs: (Counter(xs)[a], Counter(xs).most_common(2), sorted(Counter(xs).values())),
    lambda a, b, xs: (Counter(x > 0 for x in xs).most_common(), Counter(xs).total(), len(Counter())),
]


def dict_methods(a, b, xs):
    counts = {}
    for x in xs:
        counts[x] = counts.get(x, 0) + 1
    counts.setdefault(a, 5)
    spare = counts.copy()
    gone = counts.pop(b, None)
    counts.update({1: 7})
    del spare[a]
    return gone, list(counts.items()), list(spare.keys()), list(spare.values()), a in counts.keys()


def dict_of_lists(a, b, xs):
    groups = {}
    for x in xs:
        groups.setdefault(x % 2, []).append(x)
    return groups


def dict_grows_in_its_loop(a, b, xs):
    table = {x: 0 for x in xs}
    for key in table:
        table[key % 3] = 1
    return table


def views_follow_the_dict(a, b, xs):
    table = {a: 1}
    values = table.values()
    table[b] = 2
    return sum(values), max(values), len(values), bool(table.keys())


def default_dicts(a, b, xs):
    counts, groups, tally = defaultdict(int), defaultdict(list), Counter()
    for x in xs:
        counts[x] += 1
        groups[x > a].append(x)
        tally[x] += 2
    tally.update(xs)
    return counts[b], len(counts), list(groups.items()), tally[b], len(tally)


def set_methods(a, b, xs):
    seen = set(xs)
    seen.add(a)
    seen.discard(b)
    seen |= {1, 2}
    seen -= {2}
    spare = seen.copy()
    spare &= set(xs)
    spare ^= {a}
    spare.update(range(b))
    seen.remove(a)
    return sorted(seen), sorted(spare)


def flood_fill(a, b, xs):
    group, frontier = {(0, 0)}, [(0, 0)]
    while frontier:
        row, column = frontier.pop()
        for cell in ((row + 1, column), (row, column + 1), (row - 1, column)):
            if 0 <= cell[0] < a and cell[1] < b and cell not in group:
                group.add(cell)
                frontier.append(cell)
    return [row * 8 + column for row, column in group]


SPARSE = {(-3) ** power: power for power in range(60)}
SPARSE_PAIRS = frozenset((x * 1000, str(y)) for x in range(-3, 4) for y in range(5))
WORDS = frozenset(first + second for first in "abcde" for second in ("a", "bc", "cab", ""))


def looks_in_long_constants(a, b, xs):
    word = "".join("abc"[x % 3] for x in xs[:3])
    pairs = [(x * 1000, "012345"[b % 6]) in SPARSE_PAIRS for x in xs]
    return (
        SPARSE.get(a ** abs(b)),
        SPARSE.get((-3) ** (a + 20)),
        (a * 1000.0, "1") in SPARSE_PAIRS,
        word in WORDS,
        pairs,
    )


def keeps_the_order_of_a_long_dict(a, b, xs):
    table = {(n * a % 31, n % 2): n for n in range(40)}
    for x in xs:
        table.pop((x % 31, 0), None)
        table[b, x] = table.pop((x * a % 31, 1), -1)
    other = copy.deepcopy(table)
    other.popitem()
    return list(table.items()), [(n, 0) in other for n in range(31)], table.copy().get((b, a))


def empties_and_refills_a_long_set(a, b, xs):
    members = set(range(a, 100, 3))
    for x in xs:
        members -= {x * step for step in range(30)}
        members |= {b * step for step in range(20)}
    found = [n / 1 in members for n in range(-9, 40)]
    members.clear()
    members.update(xs)
    return found, a in members


def uses_both_ends_of_a_deque(a, b, xs):
    queue = deque([x] for x in xs)
    for step in range(60):
        queue.appendleft([step]) if step % 7 < abs(a) else queue.append([-step])
        if step % 7 < abs(b):
            queue.popleft().append(0)
    return list(queue)
