"""A node whose position is a Python object, which the kernel asks about through the bridge."""

from collections.abc import Iterator
from typing import Self

from outplay.compiler.intrinsics.primitives import address_of, ask_float, ask_int, inline, machine, view
from outplay.compiler.types.structs import Buffer
from outplay.rules.node import NODE_SIZE, Node
from outplay.rules.walk import HINTS, MAX_MOVES, SOURCES, Source, TooManyMoves, Walk

__kernel__ = True

FUNCTIONS = (
    "generate",
    "suggest",
    "play",
    "copy",
    "advance",
    "payoff",
    "evaluate",
    "bound",
    "number",
    "rate",
    "holds",
    "give_turn",
    "key",
    "whole_key",
    "move_code",
    "pack",
    "unpack",
    "save",
    "load",
    "leaves",
    "lasting_code",
    "view",
    "move_name",
    "redeal",
)
"""The methods of `Bridge`, in the order of their addresses."""
Addresses = Buffer[int]


@inline
def _python(name: str) -> int:
    return view(Addresses, machine(Walk).bridge)[FUNCTIONS.index(name)]


class BridgedNode(Node):
    def has(self, hint: str) -> bool:
        return machine(Walk).hints >> HINTS.index(hint) & 1 == 1

    def pack(self) -> tuple[int, int]:
        ask_int(_python("pack"), self.ply)
        return address_of(self), 0

    def unpack(self, number: int, address: int, player: int) -> None:
        self.player = player
        ask_int(_python("unpack"), self.ply, number)

    def save(self, address: int) -> None:
        ask_int(_python("save"), self.ply, address)

    def load(self, address: int) -> None:
        self.player = ask_int(_python("load"), self.ply, address)

    def may_draw(self) -> bool:
        return True

    def view(self, player: int) -> int:
        return ask_int(_python("view"), self.ply, player)

    def move_name(self, move: int) -> int:
        return ask_int(_python("move_name"), self.ply, move)

    def _redeal(self, player: int) -> int:
        return ask_int(_python("redeal"), self.ply, player)

    def is_named(self) -> bool:
        return True

    def is_observed(self) -> bool:
        return machine(Walk).network != 0

    def leaves(self) -> Iterator[tuple[int, int]]:
        words = view(Addresses, ask_int(_python("leaves"), self.ply))
        for place in range(1, words[0], 2):
            yield words[place], words[place + 1]

    def lasting_code(self, move: int) -> int:
        return ask_int(_python("lasting_code"), self.ply, move)

    def _stride(self) -> int:
        return NODE_SIZE

    def _generate(self, source: Source) -> int:
        count = ask_int(_python("generate"), self.ply, SOURCES.index(source))
        if self.first + count > MAX_MOVES:
            raise TooManyMoves
        return count

    def _has_moves(self) -> bool:
        return self.generate() > 0

    def _play(self, move: int, child: Self) -> int:
        return ask_int(_python("play"), self.ply, move)

    def _copy_to(self, child: Self) -> None:
        ask_int(_python("copy"), self.ply)

    def _advance(self, move: int) -> int:
        return ask_int(_python("advance"), self.ply, move)

    def suggest(self, luck: int) -> None:
        self.count = ask_int(_python("suggest"), self.ply, luck)

    def _payoff(self, player: int) -> float:
        return ask_float(_python("payoff"), self.ply, player)

    def _evaluate(self, player: int) -> float:
        return ask_float(_python("evaluate"), self.ply, player)

    def _bounds(self, player: int) -> tuple[float, float]:
        low = ask_float(_python("bound"), self.ply, player, 0)
        return low, ask_float(_python("bound"), self.ply, player, 1)

    def _number(self, hint: str) -> float:
        return ask_float(_python("number"), self.ply, HINTS.index(hint))

    def _rate(self, hint: str, move: int) -> float:
        return ask_float(_python("rate"), self.ply, HINTS.index(hint), move)

    def _holds(self, hint: str) -> bool:
        return ask_int(_python("holds"), self.ply, HINTS.index(hint)) != 0

    def _give_turn(self, child: Self) -> int:
        return ask_int(_python("give_turn"), self.ply)

    def _key(self) -> int:
        return ask_int(_python("key"), self.ply)

    def _whole_key(self) -> int:
        return ask_int(_python("whole_key"), self.ply)

    def move_code(self, move: int) -> int:
        return ask_int(_python("move_code"), self.ply, move)
