"""Which games skip the optimiser, which is two thirds of compiling and changes no answer.

Outplay's own tests compile hundreds of games that search a few nodes each. They set
`OUTPLAY_UNOPTIMISED` to the files and folders that hold those games.
"""

from __future__ import annotations

import inspect
import os

MARK = "; unoptimised\n"
"""It begins the assembly, and so enters the key of the machine code."""


def mark_for(game: object) -> str:
    places = tuple(filter(None, os.environ.get("OUTPLAY_UNOPTIMISED", "").split(os.pathsep)))
    members = (member for base in type(game).__mro__ for member in vars(base).values())
    files = (member.__code__.co_filename for member in members if inspect.isfunction(member))
    return MARK if places and any(file.startswith(places) for file in files) else ""
