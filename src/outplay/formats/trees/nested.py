"""Reads a tree written as nested lists, in JSON or Python spelling.

node     = value | ["~" value] [turns] ["chance" ["(" probabilities ")"]] children
children = "[" nodes "]" | "(" nodes ")" | "{" label ":" node, ... "}"
turns    = ("max" | "min") {"-" ("max" | "min")}
value    = number | "payoffs" "(" numbers ")"
"""

from __future__ import annotations

import math
import re
from array import array
from dataclasses import dataclass

import numpy as np

from outplay.core.notation import quoted
from outplay.formats.trees import shape
from outplay.formats.trees.labels import word_for
from outplay.formats.trees.scanner import Number, Scanner, tokens
from outplay.game import CHANCE

STRING = (
    r""""[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*\'"""
    "|\u201c[^\u201c\u201d\n]*\u201d|\u2018[^\u2018\u2019\n]*\u2019"
)
_TOKENS = tokens(STRING)
_NOT_NODES = re.compile(rf"{STRING}|#.*|(?:payoffs|chance)\s*\([^()]*\)")
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_ESCAPE = re.compile(r"\\(?:(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})|(.))")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "/": "/", "\\": "\\", '"': '"', "'": "'"}
TURNS = re.compile(r"(?:max|min)(?:-(?:max|min))*", re.IGNORECASE)
_LONE = 0
"""Stands for the number of payoffs in a value that is one bare number."""


def read(text: str, minimiser_first: bool) -> tuple[shape.Shape, Scanner]:
    """The tree, and the scanner at whatever follows it."""
    # A comma follows a node, so counting them refuses most oversized trees without reading them.
    if text.count(",") > shape.MAX_NODES and _NOT_NODES.sub("", text).count(",") > shape.MAX_NODES:
        raise shape.too_many_nodes()
    scanner = Scanner(text, _TOKENS)
    return _Reader(scanner, int(minimiser_first)).read(), scanner


def leaf_spans(text: str) -> dict[int, tuple[int, int]]:
    """Where in the text each leaf is written, by its node's number."""
    reader = _Reader(Scanner(text, _TOKENS), 0)
    reader.spans = {}
    reader.read()
    return reader.spans


@dataclass(slots=True)
class _Open:
    """An inner node whose children are being read."""

    node: int
    start: int
    closer: str
    next_turn: int
    """Counts the turns taken before its children. Whose turn that makes it depends on how many play."""
    cycle: tuple[int, ...]
    """The movers in turn, if the text has named them."""
    chances: list[Number] | None
    """None at a player's node; empty if the children are equally likely."""
    children: array[int]
    label: str = ""


class _Reader:
    def __init__(self, scanner: Scanner, first_turn: int) -> None:
        self._scanner = scanner
        self._builder = shape.Builder(scanner)
        self._first_turn = first_turn
        self._turns = array("i")
        self._open: list[_Open] = []
        self._width: int | None = None
        self._infinity_at: int | None = None
        self._cycle_at: int | None = None
        self.spans: dict[int, tuple[int, int]] | None = None

    def read(self) -> shape.Shape:
        while True:
            if self._read_node():
                self._close_finished()
                if not self._open:
                    return self._finish()

    def _read_node(self) -> bool:
        """Read a leaf, or the start of an inner node. True for a leaf."""
        scanner = self._scanner
        node, turn = self._add_node()
        start, cycle = scanner.start, self._open[-1].cycle if self._open else ()
        if scanner.kind == "word" and scanner.token != "chance" and not TURNS.fullmatch(scanner.token):
            self._builder.set_values(node, self._value("a number or a list"))
            self._turns.append(cycle[turn % len(cycle)] if cycle else turn)
            if self.spans is not None:
                self.spans[node] = start, scanner.previous_end
            return True
        estimated = scanner.skip("~")
        if estimated:
            self._builder.set_values(node, self._value("an estimate after '~'"))
        if is_named := bool(TURNS.fullmatch(scanner.token)):
            self._cycle_at, turn = scanner.start, 0
            cycle = tuple(int(word == "min") for word in scanner.advance().lower().split("-"))
            cycle += (1 - cycle[0],) * (len(cycle) == 1)
        chances = self._chances() if scanner.skip("chance") else None
        if scanner.token not in _CLOSERS:
            inner = estimated or is_named or chances is not None
            raise scanner.unexpected("'[' or '{' and the node's children" if inner else "a number or a list")
        closer = _CLOSERS[scanner.advance()]
        if scanner.token == closer:
            raise scanner.error("this node has no children; write a leaf as a number", start)
        self._turns.append(CHANCE if chances is not None else cycle[turn % len(cycle)] if cycle else turn)
        self._open.append(_Open(node, start, closer, turn + (chances is None), cycle, chances, array("i")))
        return False

    def _add_node(self) -> tuple[int, int]:
        if not self._open:
            return self._builder.add(shape.NO_PARENT, "", 0), self._first_turn
        parent = self._open[-1]
        if parent.closer == "}":
            parent.label = self._label()
        node = self._builder.add(parent.node, parent.label, len(self._open))
        parent.children.append(node)
        return node, parent.next_turn

    def _label(self) -> str:
        scanner = self._scanner
        if scanner.kind not in ("string", "word"):
            raise scanner.unexpected('a label, as in {"left": 3}')
        label = _unescaped(scanner.advance()[1:-1]) if scanner.kind == "string" else scanner.advance()
        if not scanner.skip(":"):
            raise scanner.unexpected(f"':' after the label {quoted(label)}")
        return label

    def _value(self, wanted: str) -> list[Number]:
        scanner = self._scanner
        start = scanner.start
        if scanner.skip("payoffs"):
            values = self._numbers("a payoff")
            width = len(values)
        else:
            values, width = [scanner.number(wanted, infinite=True)], _LONE
            if self._infinity_at is None and math.isinf(values[0]):
                self._infinity_at = start
        if self._width is None:
            self._width = width
        elif width != self._width:
            here, before = (
                "a lone number" if n == _LONE else f"payoffs for {n}" for n in (width, self._width)
            )
            raise scanner.error(f"this is {here}, but the tree began with {before}", start)
        return values

    def _numbers(self, wanted: str) -> list[Number]:
        scanner = self._scanner
        scanner.expect("(", f"and {wanted}")
        numbers = [scanner.number(wanted)]
        while scanner.skip(",") and scanner.token != ")":
            numbers.append(scanner.number(wanted))
        scanner.expect(")", "or ','")
        return numbers

    def _chances(self) -> list[Number]:
        return self._numbers("a probability") if self._scanner.token == "(" else []

    def _close_finished(self) -> None:
        """After a leaf, close nodes until one has another child to come."""
        scanner = self._scanner
        while self._open:
            inner = self._open[-1]
            comma = scanner.skip(",")
            if scanner.token != inner.closer:
                if comma and scanner.kind != "end":
                    return
                raise scanner.unexpected(
                    f"',' or the {inner.closer!r} that closes the node at {scanner.place(inner.start)}"
                )
            scanner.advance()
            self._open.pop()
            if inner.chances is not None:
                self._deal(inner, inner.chances)

    def _deal(self, inner: _Open, written: list[Number]) -> None:
        count = len(inner.children)
        try:
            if written and len(written) != count:
                raise ValueError(f"number {len(written)}, but its children number {count}")
            chances = shape.probabilities(written) if written else [1 / count] * count
        except ValueError as problem:
            path = " ".join(word_for(above.label) or str(len(above.children)) for above in self._open)
            where = f"after {quoted(path)}" if path else "at the root"
            message = f"the probabilities of the chance node {where} {problem}"
            raise self._scanner.error(message, inner.start) from None
        for child, chance in zip(inner.children, chances, strict=True):
            self._builder.set_chance(child, chance)

    def _finish(self) -> shape.Shape:
        turns = np.array(self._turns, dtype=np.int32)
        if self._infinity_at is not None and (turns == CHANCE).any():
            raise self._scanner.error("in a tree with chance, numbers must be finite", self._infinity_at)
        if self._cycle_at is not None and self._width != _LONE:
            raise self._scanner.error("max and min are for a tree of lone numbers", self._cycle_at)
        names = [f"player {player}" for player in range(self._width or 0)] or ["max", "min"]
        movers = np.where(turns == CHANCE, turns, turns % len(names))
        return self._builder.finish(movers, names, lone_numbers=self._width == _LONE)


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        return chr(int(escape[1][1:], 16)) if escape[1] else _ESCAPED.get(escape[2], escape[0])

    if "\\" not in text:
        return text
    # JSON writes a character beyond the first 65,536 as two halves, which UTF-16 joins.
    return _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
