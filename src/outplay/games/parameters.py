"""Checks on the built-in games' parameters."""

from outplay.errors import ArgumentError


def within(name: str, value: int, lowest: int, highest: int) -> int:
    if type(value) is not int or not lowest <= value <= highest:
        raise ArgumentError(f"{name} must be a whole number from {lowest} to {highest}, not {value!r}")
    return value


def switch(name: str, value: bool) -> bool:
    if value not in (True, False):
        raise ArgumentError(f"{name} must be true or false, not {value!r}")
    return bool(value)
