"""The variables of a random game, by kind: how each starts, and how its value reaches the payoff.

A name always holds one kind, so a loop, a lambda or a comprehension can bind it with no record of scopes.
"""

from typing import NamedTuple


class Kind(NamedTuple):
    starts: dict[str, str]
    """Each variable's first value. Locals may use the arguments `a` and `b`."""
    digest: str
    """An integer that depends on all of the value `_`."""
    copy: str = "_"
    """A value that the position can keep, since nothing else holds it."""


KINDS = {
    "int": Kind({"n": "a", "m": "b + 1", "self.count": "2"}, "_"),
    "bool": Kind({"flag": "a > b", "self.flag": "False"}, "_"),
    "bits": Kind({"bits": "(a * 0x9E3779B97F4A7C15) & FULL", "self.bits": "0x8100000000000081"}, "_ % PRIME"),
    "float": Kind({"x": "a / 4", "y": "b * 0.1", "self.share": "0.5"}, "fold_float(_)"),
    "number": Kind({"v": "a if b > 0 else a / 2", "self.amount": "1"}, "fold_number(_)"),
    "maybe": Kind({"maybe": "a if b > 0 else None", "self.last": "None"}, "-77 if _ is None else _"),
    "mark": Kind({"mark": "'X' if a > 0 else 'O'", "self.mark": "'.'"}, "fold(map(ord, _))"),
    "text": Kind({"text": "'ab' * (a % 3) + 'X'", "self.text": "'X.O'"}, "fold(map(ord, _))", "_[:8]"),
    "anything": Kind({"thing": "(None, a, 'X', (a, b), a / 2)[a % 5]", "self.thing": "None"}, "fold_any(_)"),
    "words": Kind(
        {"words": "['X', 'O', 'X.'][a % 2 :]", "self.words": "['.', '.']"},
        "fold(map(ord, '/'.join(_)))",
        "_[:4]",
    ),
    "board": Kind(
        {"board": "{(0, 0): 'X', (a, b): 'O'}", "self.board": "{(0, 1): '.'}"},
        "fold(fold(key) + ord(each[0]) for key, each in _.items())",
        "dict(_)",
    ),
    "shelves": Kind(
        {"shelves": "{0: [a], 1: [], b: [1, 2]}", "self.shelves": "{0: [], 1: [1]}"},
        "fold(key + fold(each) for key, each in _.items())",
        "{key: each[:4] for key, each in _.items()}",
    ),
    "wide": Kind({"wide": "(a << 70) + b", "self.wide": "-(2**64)"}, "_ % PRIME", "_ % 2**90 - 2**89"),
    "scalar": Kind({"z": "np.int64(a)", "self.z": "np.int64(1)"}, "int(_) + isinstance(_, int)"),
    "real": Kind({"r": "np.float64(b / 2)", "self.r": "np.float64(0.5)"}, "fold_float(float(_))"),
    "mask": Kind(
        {"mask": "np.array([a > 0, b > 0, True])", "self.mask": "np.zeros(3, bool)"}, "fold(_)", "_.copy()"
    ),
    "colour": Kind({"colour": "Colour(a % 3)", "self.colour": "Colour.RED"}, "_.value"),
    "pair": Kind({"pair": "(a, b)", "self.pair": "(0, 1)"}, "fold(_)"),
    "cell": Kind({"cell": "Cell(a, b)", "self.cell": "Cell(1, 2)"}, "fold(_)"),
    "card": Kind({"card": "Card(a % 2, b)", "self.card": "Card(1)"}, "_.rank * 9 + _.suit"),
    "residue": Kind({"residue": "Residue(a)"}, "_.value"),
    "tuple": Kind({"row": "tuple(range(a % 4))", "self.trail": "()"}, "fold(_)", "_[:8]"),
    "list": Kind(
        {"xs": "[a, b, 2]", "ys": "[1, a, 1, b]", "self.xs": "[1, 0, 2]", "self.ys": "[]"}, "fold(_)", "_[:8]"
    ),
    "floats": Kind(
        {"fs": "[0.1, a / 3, b * 1e9]", "self.fs": "[0.0, 1.5]"}, "fold(map(fold_float, _))", "_[:8]"
    ),
    "numbers": Kind({"vs": "[a, 1.0, True, b / 1]"}, "fold(map(fold_number, _))"),
    "rows": Kind(
        {"rows": "[[a, 1], [b, 2, 0]]", "self.rows": "[[0, 1], [2, 3]]"},
        "fold(fold(each) for each in _)",
        "[each[:4] for each in _[:4]]",
    ),
    "pairs": Kind({"pairs": "[(a, 1), (b, 0), (1, a)]", "self.pairs": "[]"}, "fold(flatten(_))", "_[:6]"),
    "deque": Kind({"queue": "deque([a, b])", "self.queue": "deque([1, 2])"}, "fold(_)", "deque(_)"),
    "dict": Kind(
        {"d": "{a: 1, 2: b}", "e": "{0: a, 1: 5}", "self.d": "{}", "self.e": "{0: 0, 1: 2}"}
        | {"many": "{n: a for n in range(b, b + 16)}", "self.many": "{n: 1 for n in range(-12, 5)}"},
        "fold(flatten(_.items()))",
        "dict(_)",
    ),
    "counter": Kind(
        {"counts": "Counter([a, b, 1])", "self.counts": "Counter()"}, "fold(flatten(_.items()))", "_.copy()"
    ),
    "groups": Kind(
        {"groups": "defaultdict(list)", "self.groups": "defaultdict(list)"},
        "fold(key + fold(each) for key, each in _.items())",
    ),
    "set": Kind(
        {"s": "{a, b, 8}", "t": "{0, a}", "self.s": "{1, 9}", "self.crowd": "set(range(-9, 7))"},
        "fold(sorted(_))",
        "set(_)",
    ),
    "frozen": Kind({"frozen": "frozenset((a, 1))", "self.frozen": "frozenset()"}, "fold(sorted(_))"),
    "bag": Kind(
        {"bag": "Bag(a, [b])", "sack": "Sack(1, [a, 2])", "self.bag": "Bag(0, [1])"},
        "_.count + fold(_.items)",
        "Bag(_.count, _.items[:6])",
    ),
    "pieces": Kind(
        {"pieces": "[Piece(a), Piece(b), Piece(1)]", "self.pieces": "[Piece(0), Piece(1)]"},
        "fold(each.place * 2 + each.alive for each in _)",
        "copy.deepcopy(_[:4])",
    ),
    "link": Kind(
        {"link": "Link(a, Link(b))", "self.link": "ring(3)", "self.end": "Link(1, None, self)"},
        "fold_links(_)",
    ),
    "links": Kind(
        {"links": "{a: Link(1), 1: ring(2)}", "self.links": "dict.fromkeys((0, 2), Link(4))"},
        "fold(key + fold_links(_[key]) for key in sorted(_))",
        "dict(_)",
    ),
    "undo": Kind({"self.undo": "[]"}, "fold(fold(each) + count for each, count in _)"),
    "vector": Kind(
        {"u": "np.array([a, b, 1])", "w": "np.arange(3)", "self.u": "np.array([1, 0, 2])"},
        "fold(_)",
        "_.copy()",
    ),
    "reals": Kind(
        {"reals": "np.array([a / 2, 0.1, b])", "self.reals": "np.ones(3)"},
        "fold(map(fold_float, _.tolist()))",
        "_.copy()",
    ),
    "grid": Kind(
        {"grid": "WEIGHTS * a + b", "other": "np.eye(3, dtype=int)", "self.grid": "np.zeros((3, 3), int)"},
        "fold(_.flat)",
        "_.copy()",
    ),
    "shorts": Kind(
        {"shorts": "np.array([a / 2, 0.1, b], np.float32)", "self.shorts": "np.ones(3, np.float32)"},
        "fold(map(fold_float, _.tolist()))",
        "_.copy()",
    ),
    "letters": Kind(
        {"letters": "np.full((3, 3), 'XO'[a % 2])", "self.letters": "np.full((3, 3), '.')"},
        "fold(map(ord, _.flat))",
        "_.copy()",
    ),
    "slots": Kind(
        {"slots": "np.full(3, None)", "self.slots": "np.array([None, 1, 'X'], object)"},
        "fold(map(fold_any, _))",
        "_.copy()",
    ),
    "arrow": Kind({"arrow": "Arrow(a, b)", "self.arrow": "Arrow(0, 1)"}, "fold(_)"),
    "dial": Kind({"dial": "Dial(a)", "self.dial": "Dial(1)"}, "_.value + 7 * _.writes", "copy.copy(_)"),
    "bytes": Kind(
        {"small": "np.array([a, 100, -128], np.int8)", "self.small": "np.ones(3, np.int8)"},
        "fold(_)",
        "_.copy()",
    ),
}

ALIASES = (
    "self.ys = self.xs",
    "self.rows = [self.xs, self.xs]",
    "self.rows = [[0, 1]] * 2",
    "self.bag = Bag(0, self.xs)",
    "self.e = self.d",
    "self.pieces = [Piece(0)] * 2",
    "self.link.items = self.xs",
    "self.links[1] = self.link.after",
    "self.end.after = self.link",
    "self.undo = [(self.xs, 1)]",
)
"""Ways for `__init__` to tie a position's parts together, which a copy must keep."""

ENTANGLEMENTS = (
    "self.u = self.grid[1]",
    "self.u = self.grid[:, 0]",
    "self.u = self.u[::-1]",
    "self.grid = self.grid.T",
    "self.bump = lambda n: push(self.xs, n)",
    "self.bump = self.bag.bump",
    "self.bump = self.xs.count",
    "self.bump = functools.partial(push, self.xs)",
    "self.bump = ticker(0)",
)
"""Others, most of which only the bridge can follow."""
