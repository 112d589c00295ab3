"""The arguments and options that commands share."""

from typing import Annotated

import typer

GameName = Annotated[
    str,
    typer.Argument(
        metavar="GAME", help="A built-in game or a file: connect4:width=8, my_game.py:Class:size=5."
    ),
]
Position = Annotated[
    str | None, typer.Argument(metavar="[POSITION]", help="In the game's notation; the start by default.")
]
PositionOption = Annotated[
    str | None, typer.Option("--position", metavar="TEXT", help="The position, as an option.")
]
Moves = Annotated[str | None, typer.Option(metavar="TEXT", help='Moves to play from the position: "m1 m2".')]
File = Annotated[
    str | None, typer.Option(metavar="PATH", help="Answer each position in this file; - is standard input.")
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The encoding of the files read; detected by default.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that this command did not write.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Time = Annotated[float | None, typer.Option(metavar="SECONDS", help="Stop after this long.")]
Depth = Annotated[int | None, typer.Option(metavar="N", help="Look this many moves ahead.")]
Nodes = Annotated[
    int | None, typer.Option(metavar="N", help="Stop after this many positions, or simulations.")
]
Level = Annotated[int | None, typer.Option(metavar="1-10", help="Play at this strength.")]
Algorithm = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        help="auto, minimax, negamax, alphabeta, pvs, expectiminimax, maxn, paranoid, mcts, ismcts or puct.",
    ),
]
ConventionNames = Annotated[
    str | None,
    typer.Option(
        metavar="LIST", help="Search as a textbook: plain, strict, fail-hard, right-to-left, one-scale."
    ),
]
BookPath = Annotated[
    str | None, typer.Option("--book", metavar="PATH", help="For chess: play from this Polyglot book.")
]
ModelPath = Annotated[
    str | None, typer.Option("--model", metavar="DIR", help="Search with the model that train made here.")
]
TablebasePath = Annotated[
    str | None, typer.Option("--tablebase", metavar="FILE", help="Look positions up in what tabulate wrote.")
]
Threads = Annotated[int, typer.Option(metavar="N", help="Search on this many threads.")]
Seed = Annotated[
    int | None, typer.Option(metavar="N", help="Make the deal and all random choices repeatable.")
]
TableSize = Annotated[float, typer.Option(metavar="MB", help="The transposition table's size.")]
MaxPlies = Annotated[int | None, typer.Option(metavar="N", help="Call a game drawn at this length: 10,000.")]
Workers = Annotated[int | None, typer.Option(metavar="N", help="Share the work among this many processes.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Share the work among this Dask scheduler's workers.")
]
