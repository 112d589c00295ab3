"""Reads a tree in Gambit's extensive-form (EFG) format.

After a header, the nodes come parents first. What is in brackets may be left out if its number came before:

    p "name" PLAYER SET ["set name" { "action" ... }]             OUTCOME ["outcome name" { payoff ... }]
    c "name" SET        ["set name" { "action" probability ... }] OUTCOME ["outcome name" { payoff ... }]
    t "name"                                                      OUTCOME ["outcome name" { payoff ... }]
"""

from __future__ import annotations

import re
from array import array
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from outplay.core.notation import counted, quoted
from outplay.formats.trees import shape
from outplay.formats.trees.labels import printable
from outplay.formats.trees.scanner import Number, Scanner, tokens
from outplay.game import CHANCE

_TOKENS = tokens(r'"[^"\\]*(?:\\[\s\S][^"\\]*)*"')
_NODE_LINE = re.compile(r'\n[ \t]*([pct]) "')
_SHORTEST_NODE = len('\nt "" 0')
_LARGEST_EXACT_DENOMINATOR = 10**60

Payoffs = tuple[Number, ...]
Actions = tuple[list[str], list[float]]
"""Labels and, at a chance node, probabilities."""


def is_efg(text: str) -> bool:
    return Scanner(text, _TOKENS).token == "EFG"


def read(text: str) -> tuple[shape.Shape, Scanner]:
    """The tree, and the scanner at whatever follows it."""
    if len(text) > _SHORTEST_NODE * shape.MAX_NODES and len(_NODE_LINE.findall(text)) > shape.MAX_NODES:
        raise shape.too_many_nodes()
    scanner = Scanner(text, _TOKENS)
    return _Reader(scanner).read(), scanner


@dataclass(slots=True)
class _Open:
    """An inner node whose children are being read."""

    node: int
    start: int
    labels: list[str]
    chances: list[float]
    earned: Payoffs
    """The payoffs at this node and above it, which every leaf below adds to its own. Empty if none."""
    children_read: int = 0


class _Reader:
    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._builder = shape.Builder(scanner)
        self._movers = array("i")
        self._open: list[_Open] = []
        self._outcomes: dict[int, Payoffs] = {}
        self._chance_sets: dict[int, Actions] = {}
        self._players = self._header()
        self._sets: list[dict[int, tuple[int, list[str]]]] = [{} for _ in self._players]
        """By player and number: the first node, and the actions."""

    def read(self) -> shape.Shape:
        self._read_node()
        while self._open:
            if self._open[-1].children_read == len(self._open[-1].labels):
                self._open.pop()
            else:
                self._read_node()
        names = [
            " ".join(printable(name).split()) or f"player {number}"
            for number, name in enumerate(self._players, 1)
        ]
        return self._builder.finish(np.array(self._movers, dtype=np.int32), names)

    def _header(self) -> list[str]:
        scanner = self._scanner
        scanner.expect("EFG", "to begin the file")
        scanner.expect("2", "as the version of the format")
        if not scanner.skip("D"):
            scanner.expect("R", "after 'EFG 2'")
        self._string("the game's title")
        scanner.expect("{", "and the players' names")
        players = [self._string("a player's name")]
        while not self._list_ends():
            players.append(self._string("'}' or a player's name"))
        self._optional_string()
        return players

    def _read_node(self) -> None:
        scanner = self._scanner
        start, letter = scanner.start, scanner.token
        if letter not in ("p", "c", "t"):
            raise scanner.unexpected(f"a node (p, c or t){self._awaited()}")
        node, earned = self._add_node()
        scanner.advance()
        name = self._string("the node's name")
        if letter == "t":
            self._movers.append(0)
            self._builder.set_values(node, _sum(earned, self._outcome()) or (0.0,) * len(self._players))
            return
        labels, chances = (
            self._player_actions(node, start) if letter == "p" else self._chance_actions(name, start)
        )
        self._open.append(_Open(node, start, labels, chances, _sum(earned, self._outcome())))

    def _awaited(self) -> str:
        if not self._open:
            return ""
        parent = self._open[-1]
        label = quoted(parent.labels[parent.children_read])
        return f" for the action {label} of the node at {self._scanner.place(parent.start)}"

    def _add_node(self) -> tuple[int, Payoffs]:
        if not self._open:
            return self._builder.add(shape.NO_PARENT, "", 0), ()
        parent = self._open[-1]
        node = self._builder.add(parent.node, parent.labels[parent.children_read], len(self._open))
        if parent.chances:
            self._builder.set_chance(node, parent.chances[parent.children_read])
        parent.children_read += 1
        return node, parent.earned

    def _player_actions(self, node: int, start: int) -> Actions:
        scanner = self._scanner
        player_at, player = scanner.start, self._whole_number("the player's number") - 1
        if not 0 <= player < len(self._players):
            message = f"there is no player {player + 1}; they are numbered 1 to {len(self._players)}"
            raise scanner.error(message, player_at)
        self._movers.append(player)
        number, name = self._whole_number("the information set's number"), self._optional_string()
        first, labels = self._sets[player].get(number, (node, []))
        if scanner.token == "{" or not labels:
            scanner.expect("{", "and the actions")
            own = [self._string("an action's label")]
            while not self._list_ends():
                own.append(self._string("'}' or an action's label"))
            if labels and len(own) != len(labels):
                raise scanner.error(
                    f"information set {number}{_named(name)} of player {player + 1} had "
                    f"{counted(len(labels), 'action')} before, and has {len(own)} here",
                    start,
                )
            labels = labels or own
        self._sets[player][number] = first, labels
        if first != node:
            self._builder.join(node, first)
        return labels, []

    def _chance_actions(self, node_name: str, start: int) -> Actions:
        scanner = self._scanner
        self._movers.append(CHANCE)
        number, name = self._whole_number("the information set's number"), self._optional_string()
        if scanner.token != "{" and number in self._chance_sets:
            return self._chance_sets[number]
        scanner.expect("{", "and the actions with their probabilities")
        labels, written = [self._string("an action's label")], [scanner.number("a probability")]
        while not self._list_ends():
            labels.append(self._string("'}' or an action's label"))
            written.append(scanner.number("a probability"))
        try:
            actions = labels, shape.probabilities(written)
            if self._chance_sets.setdefault(number, actions)[1] != actions[1]:
                raise ValueError("differ from those given for that set before; give it a number of its own")
        except ValueError as problem:
            node = f"chance node{_named(node_name)} (information set {number}{_named(name)})"
            raise scanner.error(f"the probabilities of the {node} {problem}", start) from None
        return actions

    def _outcome(self) -> Payoffs:
        scanner = self._scanner
        start, number = scanner.start, self._whole_number("the outcome's number, or 0 for none")
        self._optional_string()
        if not scanner.skip("{"):
            if number and number not in self._outcomes:
                raise scanner.error(f"outcome {number} is used before its payoffs are given", start)
            return self._outcomes.get(number, ())
        written = [scanner.number("a payoff")]
        while not self._list_ends():
            written.append(scanner.number("'}' or a payoff"))
        payoffs = tuple(written)
        if len(payoffs) != len(self._players):
            message = f"outcome {number} needs one payoff a player: {len(self._players)}, not {len(payoffs)}"
            raise scanner.error(message, start)
        before = self._outcomes.setdefault(number, payoffs) if number else payoffs
        if before is not payoffs and list(map(float, before)) != list(map(float, payoffs)):
            message = f"outcome {number} had other payoffs before; give this one a number of its own"
            raise scanner.error(message, start)
        return payoffs

    def _list_ends(self) -> bool:
        self._scanner.skip(",")
        return self._scanner.skip("}")

    def _whole_number(self, wanted: str) -> int:
        token = self._scanner.token
        if not token.isdecimal() or len(token) > 18:
            raise self._scanner.unexpected(wanted)
        return int(self._scanner.advance())

    def _string(self, wanted: str) -> str:
        if self._scanner.kind != "string":
            raise self._scanner.unexpected(f"{wanted} in double quotes")
        return _unquoted(self._scanner.advance())

    def _optional_string(self) -> str:
        return _unquoted(self._scanner.advance()) if self._scanner.kind == "string" else ""


def _unquoted(token: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", token[1:-1]) if "\\" in token else token[1:-1]


def _named(name: str) -> str:
    return f" {quoted(name)}" if name else ""


def _sum(first: Payoffs, second: Payoffs) -> Payoffs:
    return tuple(map(_add_exactly, first, second)) if first and second else first or second


def _add_exactly(first: Number, second: Number) -> Number:
    """So that 0.1 and then 0.2 ties with 0.3."""
    if first % 1 == 0 and second % 1 == 0:
        return first + second
    total = Fraction(str(first)) + Fraction(str(second))
    return total if total.denominator <= _LARGEST_EXACT_DENOMINATOR else float(total)
