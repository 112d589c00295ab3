"""What the rules might do, going by their bytecode. A method is taken to call all that it names."""

from __future__ import annotations

import dis
import types

from outplay.core.bytecode import LUCK, NOT_RULES, reached
from outplay.rules.hints import LISTS, METHODS

_LISTING = ("moves", *LISTS)
_RULES = ("moves", *METHODS, "play", "payoff", "evaluate", "hint_planes", "<lambda>")
_LAYOUT = frozenset({"vars", "__dict__", "flags", "strides", "ravel", "reshape"})
_REFLECTION = frozenset({"getattr", "vars", "__dict__", "attrgetter"})


class Habits:
    def __init__(self, codes: list[types.CodeType]) -> None:
        listing = reached(_LISTING, codes)
        words = {name for code in listing for name in code.co_names}
        words.update(dis.opname[step] for code in listing for step in code.co_code[::2])
        self.may_shuffle = not words.isdisjoint(LUCK)
        self.lists_from_new_sets = not words.isdisjoint({"set", "frozenset", "BUILD_SET"})
        self.removes_while_listing = not words.isdisjoint({"pop", "remove", "discard", "DELETE_SUBSCR"})
        self.compares_types = any(
            {"type", "__class__"} & {*code.co_names} and {"dict", "set", "frozenset"} & {*code.co_names}
            for code in codes
        )
        """Whether they could tell a subclass of dict or set from the class itself."""
        special = [
            code.co_name for code in codes if code.co_name[:2] == "__" and code.co_name not in NOT_RULES
        ]
        self._rules = reached((*_RULES, *special), codes)
        self._names = {name for code in self._rules for name in (*code.co_names, *code.co_freevars)}
        self.may_see_layout = not self._names.isdisjoint(_LAYOUT)
        """The order of an object's attributes, or that of an array's memory."""

    def may_read(self, attribute: str) -> bool:
        return attribute in self._names or not self._names.isdisjoint(_REFLECTION)

    def read_variable(self, name: str) -> bool:
        """A global or an enclosing function's, and not just an attribute of the same name."""
        steps = (step for code in self._rules if name in self._names for step in dis.get_instructions(code))
        return any(step.argval == name and step.opname in ("LOAD_GLOBAL", "LOAD_DEREF") for step in steps)
