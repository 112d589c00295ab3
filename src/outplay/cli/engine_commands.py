"""The commands that serve a GUI over an engine protocol."""

from typing import Annotated

import typer

from outplay.cli.options import Encoding, Level, ModelPath, Nodes, Seed, TableSize, Threads, Time
from outplay.core.limits import DEFAULT_TABLE_MB


def uci(
    game: Annotated[
        str, typer.Argument(metavar="[GAME]", help="chess, or a file with a subclass.")
    ] = "chess",
) -> None:
    """Be a chess engine for a GUI, speaking UCI on standard input and output."""
    from outplay.protocols import uci as protocol

    protocol.main(game)


def gtp(
    game: Annotated[
        str, typer.Argument(metavar="[GAME]", help="go, othello, or a file with a subclass.")
    ] = "go",
    time: Time = None,
    nodes: Nodes = None,
    level: Level = None,
    threads: Threads = 1,
    seed: Seed = None,
    model: ModelPath = None,
    table_mb: TableSize = DEFAULT_TABLE_MB,
    encoding: Encoding = None,
    resign: Annotated[
        bool, typer.Option("--resign/--no-resign", help="Whether to resign a lost game of Go.")
    ] = True,
) -> None:
    """Be a Go or Othello engine for a GUI, speaking GTP on standard input and output."""
    from outplay.protocols import gtp as protocol

    protocol.main(
        game,
        time=time,
        nodes=nodes,
        level=level,
        threads=threads,
        seed=seed,
        table_mb=table_mb,
        model=model,
        resigns=resign,
        encoding=encoding,
    )
