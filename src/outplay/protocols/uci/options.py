"""The options that a GUI can set."""

from __future__ import annotations

import re
from dataclasses import dataclass

from outplay.core.limits import MAX_THREADS
from outplay.core.notation import quoted
from outplay.errors import ArgumentError, suggestion

FULL_SKILL = 20


@dataclass(frozen=True)
class Option:
    name: str
    default: int | bool | str | None
    """Its type is the option's; None makes a button."""
    least: int = 0
    most: int = 0

    def __str__(self) -> str:
        if self.default is None:
            kind = "button"
        elif isinstance(self.default, bool):
            kind = f"check default {str(self.default).lower()}"
        elif isinstance(self.default, int):
            kind = f"spin default {self.default} min {self.least} max {self.most}"
        else:
            kind = f"string default {self.default or '<empty>'}"
        return f"option name {self.name} type {kind}"

    def read(self, text: str) -> int | bool | str | None:
        if self.default is None:
            return None
        if isinstance(self.default, str):
            return "" if text == "<empty>" else text.strip('"')
        if isinstance(self.default, bool):
            if text.lower() not in ("true", "false"):
                raise ArgumentError(f"{self.name} must be true or false, not {quoted(text)}")
            return text.lower() == "true"
        whole = re.fullmatch(r"\+?([0-9]{1,9})(\.0*)?", text)
        if whole is None or not self.least <= int(whole[1]) <= self.most:
            raise ArgumentError(f"{self.name} must be from {self.least} to {self.most}, not {quoted(text)}")
        return int(whole[1])


OPTIONS = (
    Option("Hash", 96, 1, 1 << 20),
    Option("Clear Hash", None),
    Option("Threads", 1, 1, MAX_THREADS),
    Option("MultiPV", 1, 1, 256),
    Option("Skill Level", FULL_SKILL, 0, FULL_SKILL),
    Option("Move Overhead", 10, 0, 5000),
    Option("Ponder", False),
    Option("OwnBook", False),
    Option("BookFile", ""),
)


def read(text: str) -> tuple[str, int | bool | str | None]:
    """An option's name and value, from what follows `setoption`."""
    name, *value = re.split(r"(?i)(?<=\s)value(?!\S)", text, maxsplit=1)
    keyword, *words = name.lower().split() or [""]
    if keyword != "name" or not words:
        raise ArgumentError("write setoption name NAME value VALUE")
    wanted = " ".join(words)
    option = next((option for option in OPTIONS if option.name.lower() == wanted), None)
    if option is None:
        names = [option.name for option in OPTIONS]
        raise ArgumentError(f"unknown option {quoted(wanted)}. {suggestion(wanted[:60], names)}")
    return option.name, option.read("".join(value).strip())


def level_of(skill: int) -> int | None:
    """GUIs know a scale of 0 to 20. Its top is full strength, and the rest is spread over levels 1 to 9."""
    return None if skill == FULL_SKILL else 1 + skill * 9 // FULL_SKILL
