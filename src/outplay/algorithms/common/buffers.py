"""Marks a state's buffers for the host to provide, as in `Annotated[Buffer[int], Own(8)]`."""

from typing import NamedTuple


class Own(NamedTuple):
    """Each thread has its own."""

    items: int
    before: int = 0
    """Further items, at negative indexes."""


class Shared(NamedTuple):
    """The threads of an engine have one between them."""

    items: int
