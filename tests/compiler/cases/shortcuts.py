"""What is compiled in a quicker way than it is written: slices, tables of marks, arrays of a known shape."""

import enum

import numpy as np


class Way(enum.Enum):
    LEFT = -1
    RIGHT = 1


WAYS = (Way.LEFT, Way.RIGHT)
RINGS = {"a": 3, "b": 4, "c": 5}
BOARD = "rnb.k..P"
NOTHING, ONE = [], [5]


def neighbour(ring, way):
    """Long enough to be worth a table. It raises for a ring that it does not know."""
    names = sorted(RINGS)
    place = names.index(ring) + (1 if way is Way.RIGHT else -1)
    if place < 0 or place >= len(names):
        return None
    if RINGS[names[place]] > RINGS[ring] and way is Way.RIGHT and names[place] != names[0]:
        return names[place], RINGS[names[place]] - RINGS[ring]
    return names[place], -RINGS[names[place]] * len(names)


def slow_for_some(ring, way):
    total = 0
    for step in range(RINGS[ring] ** 4 if way is Way.LEFT else RINGS[ring]):
        total += step % RINGS[ring] if step % 2 == 0 and way is Way.LEFT else step // RINGS[ring] + 1
    return total + (len(ring) if total % 2 == 0 else RINGS[ring] * 2 - 1)


def looks_up_marks(a, b, xs):
    return neighbour("abcd"[a % 4], WAYS[b % 2]), neighbour("b", WAYS[len(xs) % 2])


def works_out_what_takes_long(a, b, xs):
    return slow_for_some("abc"[a % 3], WAYS[b % 2])


def puts_a_letter(a, b, xs):
    board = BOARD[:a] + "Qq"[b % 2] + BOARD[a + 1 :]
    return board, board[::-1].swapcase(), board[b:] + board[:b], board[a:b:2]


def splices_lists(a, b, xs):
    rest = xs[:a] + [a * 1000] * (b % 3) + xs[b:]
    rest.append(0.5)
    return rest, xs[::-1] + xs, tuple(xs)[a:] + tuple(xs[:b]), xs


def a_slice_is_a_copy_of_the_list_but_not_of_its_rows(a, b, xs):
    rows = [[x] for x in xs]
    some, every = rows[a:b], rows.copy()
    for row in some:
        row[0] += 10
    every.append([a])
    return [row[0] for row in rows], len(some), [row[0] for row in every]


def splices_bytes(a, b, xs):
    data = bytearray(x + 3 for x in xs)
    both = data[a:] + data[:b]
    data.append(200)
    return list(both), list(data)


def joins_arrays_of_two_shapes(a, b, xs):
    grid = np.arange(6).reshape(2, 3)
    chosen = grid if a < 0 else grid.T if b < 0 else np.ones((b % 3 + 1, 3), dtype=grid.dtype)
    return chosen.shape, chosen[-1].tolist(), chosen.sum(axis=0).tolist()


def shrinks_an_array_in_a_loop(a, b, xs):
    row = np.arange(8) * a
    for _ in xs:
        row = row[1:] if b < 0 else row[::2]
    return row.tolist(), len(row)


def counts_bits(a, b, xs):
    bits, count = abs(a * 37 + b), 0
    while bits:
        count += 1
        bits &= bits - 1
    return count


def in_decimal(a, b, _):
    return str(a), f"{b}:{a}"


EXPRESSIONS = [
    lambda a, b, xs: [
        (bin(n), oct(n), hex(n)) for n in (a, a * 12_345_678 + b, (a << 59) + b, (1 << 90) * b)
    ],
    lambda a, b, xs: (NOTHING[a % 2 : a % 2 + 1], NOTHING[a:b], NOTHING + xs, NOTHING[a:] + xs[b:], ""[a:]),
    lambda a, b, xs: (ONE[a % 2 : a % 2 + 1], ONE[1 : a % 3], ONE[a % 2 :], ONE[: b % 2 : -1], ONE[3:a]),
    lambda a, b, xs: (
        BOARD[8 : 8 + a % 2],
        BOARD[7 + a % 2 :],
        BOARD[9:a],
        BOARD[a % 2 - 9 :: -1],
        WAYS[2:a],
    ),
    lambda a, b, xs: (xs[a % 2 : a % 2 + 1], xs[9:], xs[:0] + xs[a:a], (a, b)[2:a], (a, b)[a % 2 + 1 :]),
    lambda a, b, xs: [(a / 4 * 2.0**n).is_integer() for n in (-1, 0, 1, 51, 52, 53, 1000)],
    lambda a, b, xs: [(2.0**51 + a / 2).is_integer(), (a * 1e308 * b).is_integer()],
]
