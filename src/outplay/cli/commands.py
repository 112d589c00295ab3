"""The commands and their options. The engine is imported only by a command that needs it."""

import contextlib
import inspect
import secrets
import time as clock
from typing import Annotated

import typer

import outplay
from outplay import loading
from outplay.cli import (
    answering,
    engine_commands,
    explain_command,
    export_command,
    live,
    match_command,
    reviewing,
    serving,
    solve_commands,
    study_command,
    teaching_commands,
    terminal,
    thinking,
    train_command,
    tune_command,
)
from outplay.cli.answering import Answer, Request
from outplay.cli.options import (
    Algorithm,
    BookPath,
    ConventionNames,
    Depth,
    Encoding,
    File,
    GameName,
    Json,
    Level,
    ModelPath,
    Moves,
    Nodes,
    Position,
    PositionOption,
    Scheduler,
    Seed,
    TablebasePath,
    TableSize,
    Threads,
    Time,
    Workers,
)
from outplay.cluster import Cluster
from outplay.core import notation
from outplay.core.limits import DEFAULT_TABLE_MB
from outplay.errors import ArgumentError, LimitError
from outplay.formats import as_json, numbers
from outplay.formats.players import player_name
from outplay.game import Game
from outplay.games import BUILT_IN
from outplay.presenting import wording
from outplay.rules import contract

app = typer.Typer(
    help="Write a game's rules as an ordinary Python class and get a native-speed engine for it.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        terminal.say(f"outplay {version('outplay')}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


@app.command()
def best(
    game: GameName,
    text: Position = None,
    position: PositionOption = None,
    moves: Moves = None,
    file: File = None,
    encoding: Encoding = None,
    time: Time = None,
    depth: Depth = None,
    nodes: Nodes = None,
    level: Level = None,
    algorithm: Algorithm = "auto",
    threads: Threads = 1,
    seed: Seed = None,
    model: ModelPath = None,
    tablebase: TablebasePath = None,
    all_moves: Annotated[bool, typer.Option("--all-moves", help="Give every legal move's value.")] = False,
    conventions: ConventionNames = None,
    book: BookPath = None,
    table_mb: TableSize = DEFAULT_TABLE_MB,
    workers: Workers = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Find the best move, within one second unless a limit is given."""
    limits = {"time": time, "depth": depth, "nodes": nodes, "level": level}
    request = Request(game, text, position, moves, file, json, encoding, seed)
    options = {
        **limits,
        "algorithm": algorithm,
        "threads": threads,
        "seed": seed,
        "model": request.model(model),
        "tablebase": request.tablebase(tablebase),
        "all_moves": all_moves,
        "conventions": conventions,
    }
    thinking.run(request, Cluster(workers, scheduler), table_mb, "search", options, book)


app.command()(solve_commands.solve)


@app.command()
def perft(
    game: GameName,
    depth: Annotated[int, typer.Option(metavar="N", help="The length of the sequences.")],
    text: Position = None,
    position: PositionOption = None,
    moves: Moves = None,
    file: File = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Count the move sequences of exactly this length."""

    def work(start: Game, display: live.Display) -> Answer:
        with display.thinking(start):
            count = outplay.perft(start, depth)
        return Answer({"count": count, "depth": depth}, lambda: terminal.say(str(count)), str(count))

    answering.answer(Request(game, text, position, moves, file, json, encoding), work)


@app.command()
def show(
    game: GameName,
    text: Position = None,
    position: PositionOption = None,
    moves: Moves = None,
    file: File = None,
    encoding: Encoding = None,
    seed: Seed = None,
    json: Json = False,
) -> None:
    """Draw a position and list its moves."""

    def work(shown: Game, display: live.Display) -> Answer:
        legal = [shown.format_move(move) for move in notation.legal_moves(shown)]
        payoffs = [] if legal else [contract.payoff(shown, player) for player in range(shown.players)]
        player = contract.mover(shown) if legal else shown.player if isinstance(shown.player, int) else None
        if legal:
            status = f"{player_name(shown, shown.player).capitalize()} to move: {' '.join(legal)}"
        else:
            status = f"The game is over. Payoffs: {', '.join(map(numbers.number, payoffs))}."
        record = {"position": shown.format_position(), "player": player, "moves": legal}
        record["payoffs"] = [as_json.json_number(payoff) for payoff in payoffs] or None
        picture = f"{wording.drawing(shown)}\n{status}"
        return Answer(record, lambda: terminal.draw(picture), f"\n{picture}\n")

    answering.answer(Request(game, text, position, moves, file, json, encoding, seed), work)


@app.command()
def play(
    game: GameName,
    text: Position = None,
    position: PositionOption = None,
    moves: Moves = None,
    seats: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="Who plays each side: human, engine or a level, as in 3,human."),
    ] = None,
    level: Level = None,
    time: Time = None,
    depth: Depth = None,
    nodes: Nodes = None,
    algorithm: Algorithm = "auto",
    threads: Threads = 1,
    seed: Seed = None,
    model: ModelPath = None,
    tablebase: TablebasePath = None,
    book: BookPath = None,
) -> None:
    """Play in the terminal, with hints and undo. You are player 0 unless --seats says otherwise."""
    from outplay.cli import playing

    request = Request(game, text, position, moves, seed=secrets.randbits(48) if seed is None else seed)
    start = request.load()
    limits = {"time": time, "depth": depth, "nodes": nodes, "level": level}
    options = {
        **limits,
        "algorithm": algorithm,
        "threads": threads,
        "seed": seed,
        "model": request.model(model),
        "tablebase": request.tablebase(tablebase),
    }
    playing.Table(start, playing.read_seats(seats, start.players), options, book).play()


app.command()(solve_commands.tabulate)
app.command()(solve_commands.verify)
app.command()(reviewing.review)
app.command()(explain_command.explain)
app.command()(teaching_commands.tree)
app.command()(teaching_commands.grade)
app.command()(match_command.match)
app.command()(study_command.study)
app.command()(train_command.train)
app.command()(tune_command.tune)
app.command()(export_command.export)
app.command()(serving.serve)
app.command()(engine_commands.uci)
app.command()(engine_commands.gtp)


@app.command()
def games(json: Json = False) -> None:
    """List the built-in games."""
    for name in BUILT_IN:
        cls = loading.built_in(name)
        defaults = {key: parameter.default for key, parameter in inspect.signature(cls).parameters.items()}
        about = (inspect.getdoc(cls) or "").splitlines()[0]
        if json:
            terminal.emit({"name": name, "parameters": defaults, "description": about})
        else:
            written = ",".join(f"{key}={str(value).lower()}" for key, value in defaults.items())
            terminal.say(f"{name}:{written}" if written else name, "bold")
            terminal.say(f"    {about}")


@app.command()
def check(
    game: GameName,
    text: Position = None,
    position: PositionOption = None,
    moves: Moves = None,
    seed: Seed = None,
    json: Json = False,
) -> None:
    """Look for mistakes in a game's rules. The status is 1 if there are any."""
    start = Request(game, text, position, moves, seed=seed or 0).load()
    with live.Display().thinking(start):
        report = outplay.check(start, seed=seed or 0)
    faults = [
        {"kind": fault.kind, "message": fault.message, "moves": wording.way_to(start, fault)}
        | ({} if fault.seed is None else {"seed": fault.seed})
        for fault in report.faults
    ]
    if json:
        terminal.emit({"ok": report.ok, **vars(report), "faults": faults})
    else:
        for line in wording.report_lines(start, report):
            terminal.say(line)
    raise typer.Exit(0 if report.ok else 1)


@app.command("compile")
def compile_ahead(
    game: GameName, text: Position = None, position: PositionOption = None, json: Json = False
) -> None:
    """Fill the cache, so that later commands start at once."""
    from outplay.core import cache

    began, start = clock.perf_counter(), Request(game, text, position, None).load()
    outplay.perft(start, 1)
    with contextlib.suppress(*[ArgumentError, LimitError] * contract.is_hidden(start)):  # few can be solved
        outplay.solve(start, time=0)
    compiled = outplay.search(start, nodes=1).compiled
    seconds, folder = clock.perf_counter() - began, str(cache.directory())
    if json:
        terminal.emit({"compiled": compiled, "seconds": seconds, "cache": folder})
    else:
        how = "is compiled" if compiled else "runs as Python, and the searches for it are compiled"
        terminal.say(f"{type(start).__name__} {how} ({seconds:.1f} s). The cache is in {folder}")
