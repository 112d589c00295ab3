"""A UCI engine's options. It would ignore a bad one, and the match would measure something else."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from outplay.core.notation import quoted
from outplay.errors import ArgumentError


def commands(engine: str, greeting: Iterable[str], settings: dict[str, str]) -> Iterator[str]:
    """A `setoption` for each setting, in the spelling of the engine's answer to `uci`."""
    lines = (re.fullmatch(r"option name (.+?)(?: type (.*))?", line) for line in greeting)
    offered = {_folded(line[1]): (line[1], line[2] or "") for line in lines if line}
    given = [_folded(name) for name in settings]
    if "uci_elo" in given and "uci_limitstrength" in offered.keys() - given:
        settings = {"UCI_LimitStrength": "true", **settings}  # or the rating would be ignored
    for name, value in settings.items():
        if given.count(_folded(name)) > 1:
            raise ArgumentError(f"{engine}'s option {name} is given twice")
        if offered and _folded(name) not in offered:
            names = ", ".join(sorted(own for own, _ in offered.values()))
            raise ArgumentError(f"{engine} has no option {name!r}; it has: {names}")
        name, kind = offered.get(_folded(name), (name, ""))
        if kind.startswith("button"):
            _spelt(f"{engine}'s button {name}", ["true"], value or "true")
            yield f"setoption name {name}"
        else:
            label = f"{engine}'s option {name}"
            yield f"setoption name {name} value {_checked(label, kind, value)}"


def _checked(label: str, kind: str, value: str) -> str:
    if kind.startswith("check"):
        return _spelt(label, ["true", "false"], value)
    if kind.startswith("combo") and (choices := kind.split(" var ")[1:]):
        return _spelt(label, [choice.partition(" default ")[0] for choice in choices], value)
    if not kind.startswith("spin"):
        return value
    limits = {end: int(number) for end, number in re.findall(r" (min|max) ([-+]?\d{1,20})\b", kind)}
    if re.fullmatch(r"[-+]?[0-9]{1,20}", value):
        number = int(value)
        if limits.get("min", number) <= number <= limits.get("max", number):
            return str(number)
    span = "".join(
        f" {word} {limits[end]}" for end, word in (("min", "from"), ("max", "to")) if end in limits
    )
    raise ArgumentError(f"{label} must be a whole number{span}, not {quoted(value)}")


def _spelt(label: str, choices: list[str], value: str) -> str:
    alike = [choice for choice in choices if _folded(choice) == _folded(value)]
    if not alike:
        raise ArgumentError(f"{label} must be {' or '.join(choices)}, not {quoted(value)}")
    return value if value in alike else alike[0]


def _folded(text: str) -> str:
    return " ".join(text.lower().split())
