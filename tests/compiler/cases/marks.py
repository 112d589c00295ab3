"""NumPy beyond integers and doubles: arrays of strings, of objects and of float32."""

import copy
import enum

import numpy as np


class Side(enum.Enum):
    RED = 1
    BLUE = 2


WORDS = np.array([["ab", "c"], ["", "ab"]])
NOWHERE = np.array([-1, -1])
SIDES = np.array([Side.RED, None, 3], dtype=object)


def letters(a, b):
    board = np.full((3, 3), ".")
    board[a % 3, b % 3] = "XO"[a % 2]
    board[b % 3][0] = "Ox"
    return board


def things(a, b):
    board = np.empty((2, 3), dtype=object)
    board[a % 2, b % 3] = Side.RED if a > 0 else b
    board[1, :2] = "x"
    return board


def shorts(a):
    return np.arange(a, a + 6).reshape(2, 3).astype(np.float32)


def changes_a_copy(a, b, xs):
    board = letters(a, b)
    copies = [board.copy(), np.copy(board), copy.deepcopy(board), copy.copy(board)]
    for place, other in enumerate(copies):
        other[place % 3, 1] = "#"
    return board.tolist(), [other.tolist() for other in copies]


def falls_back_on_a_constant(a, b, xs):
    place = NOWHERE if a < 0 else np.array([a, b])
    return place.tolist()


def masks_letters(a, b, xs):
    board = letters(a, b)
    board[board == "."] = "-"
    return board.tolist(), board[board != "-"].tolist()


def accumulates_short_floats(a, b, xs):
    cells = np.zeros(3, dtype=np.float32)
    for x in xs:
        cells[x % 3] += 0.1 * x
        cells *= 1.1
    return cells.tolist(), cells[0] == 0.1 * a, float(cells.max())


EXPRESSIONS = [
    lambda a, b, xs: (letters(a, b).tolist(), letters(a, b)[a % 3, 0] == "O", letters(a, b).item(b)),
    lambda a, b, xs: (
        (letters(a, b) == "O").sum(axis=0).tolist(),
        np.argwhere(letters(a, b) != ".").tolist(),
    ),
    lambda a, b, xs: (np.all(letters(a, b).diagonal() == "."), "X" in letters(a, b), "X" in letters(a, b)[0]),
    lambda a, b, xs: ("".join(letters(a, b).flatten()), "".join(np.fliplr(letters(a, b))[1]).lower()),
    lambda a, b, xs: (letters(a, b)[0] == ["O", ".", "."]).tolist(),
    lambda a, b, xs: (type(letters(a, b)[0, 0]) is str, repr(letters(a, b)[0, 0]), f"{letters(a, b)[1, 1]}"),
    lambda a, b, xs: ({"O": 1, ".": 2}.get(letters(a, b)[0, 0]), len(set(letters(a, b)[:, 0]))),
    lambda a, b, xs: (np.unique(letters(a, b)).tolist(), np.array_equal(letters(a, b), letters(b, a))),
    lambda a, b, xs: (WORDS[a % 2].tolist(), np.count_nonzero(WORDS[a % 2]), WORDS.itemsize),
    lambda a, b, xs: (np.zeros(2, dtype=str).tolist(), np.zeros_like(WORDS).tolist()),
    lambda a, b, xs: (things(a, b).tolist(), things(a, b)[0, 0] is None, SIDES[a % 3]),
    lambda a, b, xs: ((things(a, b) == Side.RED).tolist(), np.any(things(a, b) == None)),  # noqa: E711
    lambda a, b, xs: (np.array(things(a, b)).T.tolist(), np.full(2, None).tolist(), np.zeros(1, object)[0]),
    lambda a, b, xs: ((shorts(a) / 7 + 0.1).tolist(), type(shorts(a)[0, 0] * 2) is np.float32),
    lambda a, b, xs: (shorts(a).sum(), shorts(a).mean(axis=1).tolist(), (shorts(a) / 10 == 0.3).tolist()),
    lambda a, b, xs: (np.float32(a / 10) * np.int64(3), np.float32(a / 10) - np.int8(b), -np.float32(b / 3)),
    lambda a, b, xs: (
        np.stack([shorts(a), shorts(b)]).tolist(),
        np.where(shorts(a) > 1, 0.1, shorts(b)).tolist(),
    ),
    lambda a, b, xs: (np.argsort([a, b + 0.5, 0.25]).tolist(), np.argsort([a, b, a], kind="stable").tolist()),
    lambda a, b, xs: [part.tolist() for part in np.unique([a, b, 1, a], return_counts=True)],
    lambda a, b, xs: (np.bincount([a % 3, b % 4], minlength=2).tolist(), np.setdiff1d([a, b], [1]).tolist()),
    lambda a, b, xs: (np.tile([a, b], 2).tolist(), np.repeat([a, b], 2).tolist(), np.repeat(a, 2).tolist()),
    lambda a, b, xs: (
        np.floor(a / 4),
        np.ceil(np.array([a / 4, b / 4])).tolist(),
        np.square([a, b]).tolist(),
    ),
    lambda a, b, xs: (np.ravel_multi_index((a % 3, b), (3, 4)), np.nansum(shorts(a))),
    lambda a, b, xs: (np.fromiter((x for x in xs), int).tolist(), np.ascontiguousarray(shorts(a).T).tolist()),
]
