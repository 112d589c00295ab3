"""Makes a game whose `evaluate` reads its weights from attributes, so that others need no compiling."""

from __future__ import annotations

import ast
import copy
import linecache
import math
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from outplay.core.copying import MENDER, duplicate
from outplay.errors import ArgumentError
from outplay.game import Game
from outplay.learning.tuning.sources import UNKNOWN, Routine, Source
from outplay.learning.tuning.weights import Constant, Flow
from outplay.models.encodings import mend_copy

MOST_NUMBERS = 1000
HOLDER = "_outplay_tuned"
Maker = Callable[[Sequence[float]], Any]


@dataclass(frozen=True)
class Place:
    """One weight, which may be written several times."""

    name: str
    source: Source
    nodes: tuple[ast.expr, ...]
    value: float
    size: float
    """How large such weights are."""


class Tunable:
    def __init__(self, game: Game) -> None:
        self._game, name = game, type(game).__name__
        self._flow = flow = Flow(game, type(game).evaluate)
        if flow.top is None:
            raise ArgumentError(f"{name} has no evaluate in a file of its own; `outplay train` needs none")
        for use in flow.top.source.mentions("evaluate"):
            inside = [each for each in flow.top.source.around(use) if isinstance(each, ast.FunctionDef)]
            if inside and inside[-1].name in ("moves", "play", "payoff"):
                raise ArgumentError(
                    f"{name}.{inside[-1].name} calls evaluate, so tuning would change the rules"
                )
        self.places: list[Place] = []
        self._makers: list[Maker] = []
        self._attribute_of: dict[ast.AST, int] = {}
        self._add_literals()
        for constant in flow.constants.values():
            self._add_constant(constant)
        if not 1 < len(self.places) <= MOST_NUMBERS:
            raise ArgumentError(
                f"tuning needs from 2 to {MOST_NUMBERS:,} weights, and {name}.evaluate has "
                f"{len(self.places):,}; `outplay train` needs none"
            )
        members = {"__slots__": (), "__module__": type(game).__module__, MENDER: mend_copy}
        maker: Any = type(type(game))
        self._class = maker(name, (type(game),), members | {"evaluate": self._evaluate()})

    def with_numbers(self, numbers: Sequence[float]) -> Game:
        game = duplicate(self._game)
        game.__class__ = self._class
        vars(game).update({_attribute(n): make(numbers) for n, make in enumerate(self._makers)})
        return game

    def _add_literals(self) -> None:
        """A number that one function both adds and takes away, as for the two sides, is one weight."""
        groups: dict[Any, list[ast.Constant]] = {}
        signs = {(routine, node.value, sign) for node, (routine, sign) in self._flow.literals.items()}
        for node, (routine, sign) in self._flow.literals.items():
            groups.setdefault(
                (routine, node.value) if (routine, node.value, -sign) in signs else node, []
            ).append(node)
        for nodes in groups.values():
            routine, value = self._flow.literals[nodes[0]][0], ast.literal_eval(nodes[0])
            self._attribute_of |= dict.fromkeys(nodes, len(self._makers))
            self._makers.append(
                self._number(Place(routine.syntax.name, routine.source, tuple(nodes), value, value))
            )

    def _number(self, place: Place) -> Maker:
        index = len(self.places)
        self.places.append(place)
        return lambda numbers: float(numbers[index])

    def _add_constant(self, constant: Constant) -> None:
        value, syntax = constant.value, constant.definition
        if is_array := isinstance(value, np.ndarray) and isinstance(syntax, ast.Call) and bool(syntax.args):
            value, syntax = value.tolist(), syntax.args[0]
        if not (written := [each for each in _written(value, syntax) if each]):
            return
        size = math.sqrt(sum(each * each for each in written) / len(written))

        def maker(name: str, value: Any, node: ast.expr) -> Maker:
            if _is_literal(value, node):
                return self._number(Place(name, constant.source, (node,), value, max(abs(value), size / 2)))
            if not (parts := {key: maker(f"{name}[{key!r}]", *pair) for key, *pair in _items(value, node)}):
                return lambda _: value
            if isinstance(value, dict):
                return lambda numbers: {key: make(numbers) for key, make in parts.items()}
            return lambda numbers: type(value)(make(numbers) for make in parts.values())

        make = maker(constant.name, value, syntax)
        self._attribute_of |= dict.fromkeys(constant.uses, len(self._makers))
        self._makers.append((lambda numbers: np.array(make(numbers))) if is_array else make)

    def _evaluate(self) -> Any:
        """Each function's copy takes the game first, as the holder of the weights."""
        routines = self._flow.routines
        names = {routine: f"_outplay_{n}_{routine.syntax.name}" for n, routine in enumerate(routines)}
        spaces = [routine.namespace.copy() for routine in routines]
        for routine, space in zip(routines, spaces, strict=True):
            text = ast.unparse(self._rewritten(routine, names)) + "\n"
            if routine is routines[0]:
                text += f"def evaluate(self, player):\n    return {names[routine]}(self, self, player)\n"
            file = f"<{routine.syntax.name}, for tuning {zlib.crc32(text.encode()):08x}>"
            linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
            exec(compile(text, file, "exec", dont_inherit=True), space)
        copies = {
            names[routine]: space[names[routine]] for routine, space in zip(routines, spaces, strict=True)
        }
        for space in spaces:
            space.update(copies)
        return spaces[0]["evaluate"]

    def _rewritten(self, routine: Routine, names: dict[Routine, str]) -> ast.AST:
        own = routine.syntax.args.args[0].arg if routine.holder is not UNKNOWN else ""
        cls = next(
            (each.name for each in routine.source.around(routine.syntax) if isinstance(each, ast.ClassDef)),
            "",
        )

        def rewrite(node: Any) -> Any:
            if not isinstance(node, ast.AST):
                return list(map(rewrite, node)) if isinstance(node, list) else node
            if node in self._attribute_of:
                return ast.Attribute(ast.Name(HOLDER), _attribute(self._attribute_of[node]))
            made: Any = copy.copy(node)
            vars(made).update({name: rewrite(part) for name, part in ast.iter_fields(node)})
            if (helper := self._flow.calls.get(node)) is not None:  # type: ignore[call-overload]
                call = made if isinstance(made, ast.Call) else ast.Call(made, [], [])
                bound = [] if helper.holder is UNKNOWN else [call.func.value]  # type: ignore[attr-defined]
                return ast.Call(
                    ast.Name(names[helper]), [ast.Name(HOLDER), *bound, *call.args], call.keywords
                )
            # What Python does only within a class
            if isinstance(made, ast.Call) and ast.unparse(made) == "super()":
                made.args = [ast.Name("__class__"), ast.Name(own)]
            if isinstance(made, ast.Attribute) and cls and made.attr[:2] == "__" != made.attr[-2:]:
                made.attr = f"_{cls.lstrip('_')}{made.attr}"
            if isinstance(made, ast.arg):
                made.annotation = None
            return made

        function = rewrite(routine.syntax)
        function.name, function.decorator_list, function.returns = names[routine], [], None
        function.args.posonlyargs.insert(0, ast.arg(HOLDER))
        return ast.fix_missing_locations(function)  # type: ignore[no-any-return]


def _attribute(number: int) -> str:
    return f"_outplay_weight_{number}"


def _is_literal(value: Any, node: ast.expr) -> bool:
    bare = node.operand if isinstance(node, ast.UnaryOp) else node
    is_number = (
        type(value) in (int, float) and isinstance(bare, ast.Constant) and type(bare.value) in (int, float)
    )
    return is_number and ast.literal_eval(node) == value and abs(value) < 1e15


def _items(value: Any, node: ast.expr) -> Iterator[tuple[Any, Any, ast.expr]]:
    if type(value) is dict and isinstance(node, ast.Dict) and len(value) == len(node.values):
        yield from zip(value, value.values(), node.values, strict=True)
    elif (
        type(value) in (list, tuple)
        and isinstance(node, ast.List | ast.Tuple)
        and len(value) == len(node.elts)
    ):
        yield from zip(range(len(value)), value, node.elts, strict=True)


def _written(value: Any, node: ast.expr) -> Iterator[float]:
    if _is_literal(value, node):
        yield value
    for _, item, part in _items(value, node):
        yield from _written(item, part)


def with_new_numbers(source: Source, places: Sequence[Place], numbers: Sequence[float]) -> str:
    lines = [line.encode() for line in source.lines]  # columns count bytes
    edits = [
        (node.lineno - 1, node.col_offset, node.end_col_offset, repr(number))
        for place, number in zip(places, numbers, strict=True)
        for node in place.nodes
        if place.source is source and number != place.value
    ]
    for line, start, end, text in sorted(edits, reverse=True):
        lines[line] = lines[line][:start] + text.encode() + lines[line][end:]
    return b"".join(lines).decode()
