# ruff: noqa: SIM300
import numpy as np

WEIGHTS = np.array([[3, 1, 2], [0, -4, 5], [7, 2, 1]])
LINES = np.array([[0, 1, 2], [3, 4, 5], [0, 4, 8]])
CHANCES = np.array([0.1, 0.2, 0.3, 0.4])


def grid(a, b):
    board = np.zeros((3, 4), dtype=np.int8)
    for row in range(3):
        for column in range(4):
            board[row, column] = (row * a + column * b + row * column) % 3 - 1
    return board


EXPRESSIONS = [
    lambda a, b, xs: (grid(a, b)[a, b], grid(a, b)[a][b], WEIGHTS[a, b], CHANCES[a], grid(a, b)[(1, 2)]),
    lambda a, b, xs: (grid(a, b)[a:, :b].tolist(), grid(a, b)[:, b].tolist(), WEIGHTS[::-1, a::2].tolist()),
    lambda a, b, xs: (grid(a, b).shape, grid(a, b).size, grid(a, b).T.shape, len(WEIGHTS[a:]), WEIGHTS.ndim),
    lambda a, b, xs: (grid(a, b).sum(), grid(a, b).sum(axis=0).tolist(), np.sum(grid(a, b) == 1, 1).tolist()),
    lambda a, b, xs: (np.all(grid(a, b)[0] == 1), (grid(a, b) > 0).any(axis=0).tolist(), WEIGHTS.all()),
    lambda a, b, xs: (grid(a, b).max(), np.min(WEIGHTS[a]), np.argmax(grid(a, b)), WEIGHTS[:, a].argmin()),
    lambda a, b, xs: (np.count_nonzero(grid(a, b)), np.trace(np.fliplr(grid(a, b))), WEIGHTS.trace(a)),
    lambda a, b, xs: (np.diag(grid(a, b), b).tolist(), np.flipud(grid(a, b)).diagonal(a).tolist()),
    lambda a, b, xs: (np.rot90(grid(a, b), a).tolist(), np.flip(grid(a, b), 1).tolist()),
    lambda a, b, xs: (np.roll(grid(a, b), a, axis=1).tolist(), np.roll(CHANCES, b).tolist()),
    lambda a, b, xs: (grid(a, b).T.flatten().tolist(), grid(a, b).reshape(-1, 6).tolist(), WEIGHTS.flat[a]),
    lambda a, b, xs: (
        (grid(a, b) * 100 + 100).tolist(),
        (WEIGHTS // (b or 1)).tolist(),
        (-WEIGHTS % 3).tolist(),
    ),
    lambda a, b, xs: ((WEIGHTS / 2).tolist(), (WEIGHTS * WEIGHTS[a]).sum(), abs(grid(a, b)).sum()),
    lambda a, b, xs: ((grid(a, b) == 0) & ~(grid(b, a) > 0) | (grid(a, a) < 0)).tolist(),
    lambda a, b, xs: [(int(r), int(c)) for r, c in np.argwhere(grid(a, b) == 0)],
    lambda a, b, xs: list(zip(*np.where(grid(a, b) == 0), strict=True)),
    lambda a, b, xs: (np.flatnonzero(grid(a, b)).tolist(), np.nonzero(grid(a, b)[0])[0].tolist()),
    lambda a, b, xs: (np.where(WEIGHTS > a, WEIGHTS, b).tolist(), np.where(WEIGHTS > a, 1, 0.5).tolist()),
    lambda a, b, xs: (WEIGHTS[a < WEIGHTS].tolist(), WEIGHTS[[0, 1], [a, b]].tolist()),
    lambda a, b, xs: (grid(a, b).ravel()[LINES] == 1).all(axis=1).tolist(),
    lambda a, b, xs: (WEIGHTS[[a, 0]].tolist(), WEIGHTS[WEIGHTS[:, 0] > a].tolist(), CHANCES[xs].tolist()),
    lambda a, b, xs: (np.array([a, b]).tolist(), np.array([[a, 0.5], [b, 1]]).tolist(), np.array(xs).size),
    lambda a, b, xs: (np.arange(a).tolist(), np.full((2, 2), b).tolist(), np.ones(3, bool).tolist()),
    lambda a, b, xs: (np.zeros_like(WEIGHTS).tolist(), np.eye(3, dtype=int).tolist(), np.zeros(a).tolist()),
    lambda a, b, xs: (np.dot(WEIGHTS[a], WEIGHTS[b]), WEIGHTS[a] @ WEIGHTS[b], (WEIGHTS @ WEIGHTS).tolist()),
    lambda a, b, xs: (np.array_equal(grid(a, b), grid(b, a)), np.array_equal(WEIGHTS[0], [3, 1, a])),
    lambda a, b, xs: (np.sign(a), np.abs(WEIGHTS - a).max(), np.clip(WEIGHTS, a, 4).tolist(), np.sqrt(a * a)),
    lambda a, b, xs: (np.maximum(grid(a, b), 0).sum(), np.minimum(a, b), np.logical_not(WEIGHTS).tolist()),
    lambda a, b, xs: np.logical_or(np.logical_and(grid(a, b), grid(b, a)), a).tolist(),
    lambda a, b, xs: (np.int8(a) * np.int8(50), np.uint8(b) - np.uint8(3), np.int64(a) // 2, np.int8(a) / 2),
    lambda a, b, xs: (np.uint64(1) << np.uint64(b + 60), ~np.uint64(a), np.int32(a) >> 1, np.int64(a) ** 2),
    lambda a, b, xs: ((WEIGHTS[a, b] > 0) + (WEIGHTS[b, a] > 0), ~(WEIGHTS[a, b] > 0), WEIGHTS[a, b].item()),
    lambda a, b, xs: ((CHANCES * a).sum(), (WEIGHTS * 0.1).sum(), WEIGHTS.mean(), np.cumsum(xs + xs).size),
    lambda a, b, xs: (a in WEIGHTS, sum(WEIGHTS[a]), max(WEIGHTS[a]), [int(x) for x in WEIGHTS.flat]),
    lambda a, b, xs: [place for place, x in np.ndenumerate(grid(a, b)) if x] + list(np.ndindex(2, 2)),
    lambda a, b, xs: (grid(a, b).astype(bool).tolist(), (CHANCES * a * 9).astype(int).tolist()),
    lambda a, b, xs: (
        xs[WEIGHTS[a, b]],
        {1: "x", 2: "o", 3: "."}.get(WEIGHTS[a, b]),
        list(range(WEIGHTS[a, b])),
    ),
    lambda a, b, xs: (np.concatenate((WEIGHTS[a], WEIGHTS[:, b])).tolist(), np.sort(WEIGHTS[a]).tolist()),
    lambda a, b, xs: (np.prod(WEIGHTS[a]), np.cumsum(grid(a, b)[1]).tolist(), np.diff(WEIGHTS[b]).tolist()),
    lambda a, b, xs: (grid(a, b)[0, 0] == 300, (grid(a, b) < 300).all(), isinstance(WEIGHTS[a, b], int)),
]


def slices_are_views(a, b, xs):
    board = grid(a, b)
    row, saved = board[a], board.copy()
    row[b] = 7
    board[:, 1] += 1
    board.T[0] = 5
    board.ravel()[3] = 9
    board.flatten()[4] = 9
    return board.tolist(), saved.tolist()


def overlapping_assignment(a, b, xs):
    board = grid(a, b)
    board[1:] = board[:-1]
    board[0, ::-1] = board[0]
    board[2] = [a, b, 0, 1]
    board *= -1
    return board.tolist()


def masked_assignment(a, b, xs):
    board = grid(a, b)
    board[board == 0] = b
    board[[0, 1], [a, b]] = 4
    board[board > 3] += 1
    board.flat[a] = 2
    board[0].fill(a)
    return board.tolist()


def values_that_do_not_fit(a, b, xs):
    board = grid(a, b)
    board[0, 0] = a * 40
    board[0, 1] = b / 2
    if a == 1:
        board += 0.5
    return board.tolist()


def three_dimensions(a, b, xs):
    cube = np.zeros((2, 3, 2), int)
    cube[a, b] = 4
    cube[:, 0, 1] += 1
    return cube.tolist(), cube.sum(), cube[:, :, 1].sum(axis=1).tolist(), cube.sum(axis=0).tolist()
