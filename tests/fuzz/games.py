"""A Hypothesis strategy for whole games, as source text.

A game opens with a combination lock, which random play seldom gets past. The player then chooses one of
many *tricks*, methods of random code, and both take turns to call it with the arguments that are left.
Every variable that a trick uses is folded into the payoff.
"""

import ast
import functools
import itertools
import re
import textwrap
from pathlib import Path

from hypothesis import strategies as st

from fuzz.expressions import EXPRESSIONS, LEAVES
from fuzz.statements import CHANGES, COMPOUNDS, LOOP_EXITS, REBINDINGS
from fuzz.variables import ALIASES, ENTANGLEMENTS, KINDS

_HOLE = re.compile(r"([$@])([a-z]+)")
_BARE = ("compare", "sign", "bitwise", "extreme", "bound")
"""Holes for what is no expression, and so takes no brackets."""
_DICTS = ("self.d", "self.e", "self.board", "self.shelves", "self.links")
_EVERYDAY = {"int", "bool", "list"}
_STARTS = {name: (kind, start) for kind in KINDS.values() for name, start in kind.starts.items()}

_MODULES = (
    "bisect",
    "copy",
    "dataclasses",
    "enum",
    "functools",
    "heapq",
    "itertools",
    "math",
    "operator",
    "pickle",
)
_IMPORTS = {name: f"import {name}" for name in (*_MODULES, "outplay")} | {
    "np": "import numpy as np",
    "Fraction": "from fractions import Fraction",
    "NamedTuple": "from typing import NamedTuple",
    **{name: f"from collections import {name}" for name in ("Counter", "defaultdict", "deque")},
    **{name: f"from dataclasses import {name}" for name in ("dataclass", "field")},
}

_POOLS = (
    ("list(ARGUMENTS)", "self.left.remove(a)"),
    ("set(ARGUMENTS)", "self.left.remove(a)"),
    ("dict.fromkeys(ARGUMENTS, 0)", "del self.left[a]"),
    ("ARGUMENTS", "self.left = tuple(each for each in self.left if each != a)"),
)
"""How the arguments that are left are kept, and how one is used up."""
_MOVES = (
    ("self.options()", "move"),
    ("(each for each in self.options())", "move"),
    ("list({each for each in self.options()})", "move"),
    ("[(each, 'X') for each in self.options()]", "move[0]"),
    ("[str(each + 3) for each in self.options()]", "int(move) - 3"),
    ("[each or None for each in self.options()]", "move or 0"),
    ("[(1,) * (each % 3) + (each,) for each in self.options()]", "move[-1]"),
    ("[frozenset((each, 99)) for each in self.options()]", "min(move)"),
    ("[Card(each) for each in self.options()]", "move.rank"),
    ("[Choice(each) for each in self.options()]", "move.number"),
    ("[(Arrow(1, 2), each) for each in self.options()]", "move[1]"),
    ("{(each, 1) for each in self.options()}", "move[0]"),
    ("[each for each in self.options() if self.tries(self.undo, self.xs, each)]", "move"),
)
"""How the arguments are offered as moves, and read back."""

_FRAME = """
ARGUMENTS = {arguments}

class Game(outplay.Game):
    def __init__(self):
        self.player = self.opened = self.tally = 0
        self.trick = -1
        self.left = {pool}
        self.rate, self.table = 3, [4, -2, 1]
{attributes}

    def options(self):
        if self.opened < 5:
            return [0, 1, 2, 3] if self.opened >= 0 else []
        if self.trick < 0:
            return list(range({count}))
        if len(self.left) == 1:
            return list(range(self.worth() % 3))
        return {left}

    def moves(self):
        return {offer}

    def play(self, move):
        a = {argument}
        if self.opened < 5:
            self.opened = self.opened + 1 if a == 2 else -1
        elif self.trick < 0:
            self.trick = a
        elif len(self.left) == 1:
            self.opened, self.tally = -1, self.tally + a
        else:
            {use}
            b = (a * 5 + 3) % 7 - 3
{calls}
            self.player = {turn}

    def payoff(self, player):
        return (self.worth() - PRIME // 2) * (1 - 2 * player) if self.trick >= 0 else PRIME * (2 * player - 1)

    def worth(self):
        total = self.tally
{digests}
        return total % PRIME

    def tries(self, undo, items, move):
        self.xs = remembered(undo, items, self.count)
        self.xs.append(move)
        self.count = move
        is_legal = self.xs[-1] == self.count
        self.xs, self.count = undo.pop()
        return is_legal

    def peek(self, n):
        return self.count + n

    def nudge(self, n):
        self.count = (self.count + n) % 17
        return self.count

{tricks}
"""


@functools.cache
def _templates(text):
    return [each.strip() for line in text.strip().splitlines() for each in line.split(";")]


@functools.cache
def _kinds_in(template):
    return {kind for _, kind in _HOLE.findall(template)} & KINDS.keys()


def _indent(lines, levels=1):
    return textwrap.indent("\n".join(lines), "    " * levels)


def _variables_in(code):
    return [name for name in _STARTS if re.search(rf"(?<![\w.]){re.escape(name)}\b", code)]


def _applied(pattern, value):
    return re.sub(r"\b_\b", lambda _: value, pattern)


def _folding(name, digest=None):
    return f"total = (total * 31 + ({_applied(digest or _STARTS[name][0].digest, name)})) % PRIME"


class _Writer:
    def __init__(self, draw):
        self._draw, self._numbers = draw, itertools.count()
        self.wild = self.one_in(6)
        # One array can be a view of the other, and a position that may hold both does not compile.
        self._shunned = None if self.wild else self.choose(("self.u", "self.grid"))
        self._theme = set()
        """The kinds that a trick dwells on, so that its statements meet in the same variables."""

    def choose(self, options):
        return options[self._draw(st.integers(0, len(options) - 1))]

    def one_in(self, count):
        return self.choose(range(count)) == count // 2

    def _template(self, templates):
        allowed = [each.lstrip("?") for each in templates if self.wild or not each.startswith("?")]
        usual = [each for each in allowed if _kinds_in(each) <= self._theme | _EVERYDAY]
        themed = [each for each in allowed if _kinds_in(each) & self._theme]
        return self.choose(self.choose((usual, themed, usual, themed, allowed)) or allowed)

    def _variable(self, kind):
        return self.choose([name for name in KINDS[kind].starts if name != self._shunned])

    def _fill(self, template, depth):
        variable = functools.cache(self._variable)

        def filling(hole):
            sigil, kind = hole.groups()
            if sigil == "@":
                return variable(kind)
            if kind in ("block", "body", "change"):
                margin = hole.start() - template.rfind("\n", 0, hole.start()) - 1
                return "\n".join(self._block(kind, depth)).replace("\n", "\n" + " " * margin)
            text = self.expression(kind, max(0, depth - self.one_in(3)))
            return text if kind in _BARE else f"({text})"

        return _HOLE.sub(filling, template)

    def expression(self, kind, depth):
        if depth and kind in EXPRESSIONS:
            return self._fill(self._template(_templates(EXPRESSIONS[kind])), depth - 1)
        if kind in KINDS and (kind not in LEAVES or self.one_in(2)):
            return self._variable(kind)
        return self._fill(self._template(_templates(LEAVES[kind])), 0)

    def _block(self, hole, depth):
        if hole == "change":
            return [self._fill(self._template(_templates(CHANGES)), 1)]
        lines = [self.statement(depth - 1) for _ in range(self.choose((1, 1, 2)))]
        if hole == "block":
            return lines
        exits = [self._fill(self._template(_templates(LOOP_EXITS)), 1)] if self.one_in(3) else []
        return ["if (fuel := fuel - 1) < 0: break", *exits, *lines]

    def _assignment(self):
        kind = self.choose(sorted((self._theme | _EVERYDAY) & EXPRESSIONS.keys()))
        name, value = self._variable(kind), f"({self.expression(kind, self.choose((1, 2, 2)))})"
        if kind == "int":
            return f"{name} = {value} % 101 - 9"
        return f"{name} = {_applied(KINDS[kind].copy, value) if '.' in name else value}"

    def statement(self, depth):
        form = self.choose(("assign", "assign", "change", "change", "rebind", "compound", "compound"))
        if form == "compound" and depth > 1:
            return self._fill(self._template(COMPOUNDS).replace("#", str(next(self._numbers))), depth)
        if form in ("change", "rebind"):
            return self._fill(self._template(_templates(CHANGES if form == "change" else REBINDINGS)), 1)
        return self._assignment()

    def trick(self, number):
        self._theme = {self.choose(list(KINDS)) for _ in range(3)}
        body = [self.statement(self.choose((2, 2, 3))) for _ in range(self.choose((2, 3, 4, 5)))]
        names = [name for name in _variables_in("\n".join(body)) if "." not in name]
        starts = [f"{name} = {_STARTS[name][1]}" for name in names]
        lines = ["total, fuel = 0, 9", *starts, *body, *map(_folding, names), "return total"]
        return f"def trick{number}(self, a, b):\n{_indent(lines)}\n"


@functools.cache
def _definitions():
    nodes = ast.parse(Path(__file__).with_name("helpers.py").read_text()).body
    return _IMPORTS | {
        node.targets[0].id if isinstance(node, ast.Assign) else node.name: ast.unparse(node)
        for node in nodes
        if isinstance(node, ast.Assign | ast.FunctionDef | ast.ClassDef)
    }


def with_helpers(rules):
    """A whole module: the rules, after the imports and helpers that they need."""
    needed, text = set(), rules
    while more := (_definitions().keys() & set(re.findall(r"\w+", text))) - needed:
        needed |= more
        text = "\n".join(_definitions()[name] for name in more)
    return "\n".join([*(code for name, code in _definitions().items() if name in needed), rules])


@st.composite
def games(draw, size):
    """The source of a class `Game` with so many tricks, for `with_helpers`."""
    writer = _Writer(draw)
    tricks = [writer.trick(number) for number in range(size)]
    ties = ["self.bump = abs", writer.choose(ENTANGLEMENTS)] if writer.wild else []
    ties += [writer.choose(ALIASES)] if writer.one_in(3) else []
    ties += ["self.notes, self.noted = [], 0"] if "self.note" in "".join(tricks) else []
    (pool, use), (offer, argument) = writer.choose(_POOLS), writer.choose(_MOVES)
    names = [name for name in _variables_in("\n".join([*tricks, *ties, offer, "self.count"])) if "." in name]
    # Transpositions are at stake only where the payoff does not already tell every order apart.
    sorting = {"self.d": "fold(flatten(sorted(_.items())))"} if writer.one_in(2) else {}
    left = "sorted(self.left)" if pool.startswith("set") and not writer.wild else "list(self.left)"
    first, gap = writer.choose(range(-3, 2)), writer.choose((1, 1, 2, 3, 8))
    calls = [f"if self.trick == {n}: self.tally += self.trick{n}(a, b) % PRIME" for n in range(size)]
    if not writer.one_in(4):  # or each dict that grows has the game compiled once more
        calls += [f"if self.trick == {size}: {name}.clear()" for name in names if name in _DICTS]
    rules = _FRAME.format(
        arguments=tuple(range(first, first + 4 * gap, gap)),
        pool=pool,
        attributes=_indent([*(f"{name} = {_STARTS[name][1]}" for name in names), *ties], 2),
        count=size,
        left=left,
        offer=offer,
        argument=argument,
        use=use,
        calls=_indent(calls, 3),
        turn=writer.choose(("1 - self.player", "1 - self.player", "a % 2", "self.player")),
        digests=_indent([_folding(name, sorting.get(name)) for name in names], 2),
        tricks=_indent(tricks),
    )
    return ast.unparse(ast.parse(rules))
