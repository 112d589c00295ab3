"""`grade` and `tree`."""

from __future__ import annotations

import contextlib
import random
import sys
from typing import Annotated

import typer

import outplay
from outplay import loading
from outplay.cli import terminal
from outplay.cli.answering import Request
from outplay.cli.options import Force, Json, Moves, Position, PositionOption, Seed
from outplay.core import outputs
from outplay.core.limits import whole_number
from outplay.errors import ArgumentError
from outplay.formats import as_json


def grade(
    function: Annotated[str, typer.Argument(metavar="FILE.py:FUNCTION", help="It takes (game, depth).")],
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="Test it on this game, and not on generated trees.")
    ] = None,
    text: Position = None,
    position: PositionOption = None,
    moves: Moves = None,
    pruning: Annotated[bool, typer.Option("--pruning", help="Also require alpha-beta's savings.")] = False,
    algorithm: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="What it should be: auto, minimax, negamax, alphabeta, expectiminimax or expectimax.",
        ),
    ] = "auto",
    depth: Annotated[int | None, typer.Option(metavar="N", help="The deepest search to ask for.")] = None,
    seed: Seed = None,
    out: Annotated[
        str | None, typer.Option(metavar="FILE.svg", help="Draw both searches, if they differ.")
    ] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Test someone's own minimax, negamax, alpha-beta or expectimax. The status is 1 if it is wrong."""
    from outplay.cli.explanations import encodable

    if out is not None and not out.lower().endswith(".svg"):
        raise ArgumentError(f"--out is a picture, so its name must end in .svg, unlike {out}")
    if game is None and (position or moves):
        raise ArgumentError("--position and --moves need a game")
    with contextlib.redirect_stdout(sys.stderr):  # what the file prints as it loads
        graded = loading.checked_function(function, "game", "depth")
    start = None if game is None else Request(game, text, position, moves, seed=seed or 0).load()
    with contextlib.nullcontext() if out is None else outputs.opened(out, "grade", force) as output:
        verdict = outplay.grade(
            graded, start, pruning=pruning, algorithm=algorithm, depth=depth, seed=seed or 0
        )
        if output is not None and (picture := verdict._repr_svg_()):
            output.write(picture + "\n")
            output.finish()
            terminal.note(f"Wrote {out}")
    if json:
        terminal.emit(
            as_json.json_ready({name: value for name, value in vars(verdict).items() if name[0] != "_"})
        )
    else:
        terminal.say(encodable(str(verdict)))
    raise typer.Exit(0 if verdict else 1)


def tree(
    branches: Annotated[int, typer.Option(metavar="N", help="The children of each inner node.")] = 2,
    levels: Annotated[int, typer.Option(metavar="N", help="The moves from the root to a leaf.")] = 4,
    turns: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Who moves in turn, as in max-min-min.")
    ] = None,
    count: Annotated[int, typer.Option(metavar="N", help="How many trees, one to a line.")] = 1,
    seed: Seed = None,
    json: Json = False,
) -> None:
    """Write a random tree, for explain tree and the other commands."""
    from outplay.formats.trees.nested import TURNS
    from outplay.games.tree.generating import random_tree

    if turns is not None and not TURNS.fullmatch(turns):
        raise ArgumentError(f"--turns is max and min joined by dashes, as in max-min-min, not {turns!r}")
    dice = random.Random(seed)
    for _ in range(whole_number("count", count, 1)):
        written = f"{turns} " * bool(turns) + random_tree(branches, levels, dice)
        terminal.emit({"tree": written}) if json else terminal.say(written)
