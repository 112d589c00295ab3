"""The `outplay` command."""

from __future__ import annotations

import gc
import itertools
import os
import re
import sys

from outplay.cli import terminal
from outplay.core import exits
from outplay.core.interrupts import interruptible
from outplay.errors import OutplayError

_FLAG = re.compile(r"--(?![xo-]{15})[a-z][a-z-]*(=.*)?|-[a-z]?|--", re.DOTALL)
_SPRT_WORD = re.compile(r"((elo[01]|alpha|beta)=)?[-+]?[\d.]+")
_SWITCHES = (
    "--json",
    "--compare",
    "--blank",
    "--isolate",
    "--pruning",
    "--help",
    "--version",
    "--resign",
    "--no-resign",
    "--",
)


def _with_dashed_position(arguments: list[str]) -> list[str]:
    """A position may start with a dash, which would otherwise be taken for an option."""
    result = list(arguments)
    for index, (before, argument) in enumerate(itertools.pairwise(arguments), 1):
        if before == "--":
            break
        is_value = bool(_FLAG.fullmatch(before)) and "=" not in before and before not in _SWITCHES
        if argument.startswith("-") and not _FLAG.fullmatch(argument) and not is_value and index > 1:
            result[index] = f"--position={argument}"
    return result


def _with_joined_bounds(arguments: list[str]) -> list[str]:
    """`--sprt 0 10` means `--sprt 0,10`, though an option has one value."""
    if "--sprt" not in arguments:
        return arguments
    first = arguments.index("--sprt") + 1
    words = list(itertools.takewhile(_SPRT_WORD.fullmatch, arguments[first:]))
    return [*arguments[:first], *[",".join(words)] * bool(words), *arguments[first + len(words) :]]


@interruptible
def main() -> None:
    gc.disable()  # what is imported lasts, and collecting among it would be a sixth of a quick command
    from outplay.cli.commands import app

    gc.freeze()
    gc.enable()
    terminal.prepare()
    try:
        app(_with_dashed_position(_with_joined_bounds(sys.argv[1:])), prog_name="outplay")
    except OutplayError as error:
        terminal.note(f"error: {error}")
        sys.exit(2)
    except Exception as error:
        if os.environ.get("OUTPLAY_TRACEBACK"):
            raise
        terminal.note(f"error: {exits.described(error)}")
        terminal.note("Set OUTPLAY_TRACEBACK=1 to see the whole traceback.")
        sys.exit(2)
