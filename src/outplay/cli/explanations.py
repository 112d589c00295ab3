"""Prints what `explain` finds."""

from __future__ import annotations

import dataclasses
import sys
from collections.abc import Callable
from typing import Any

from outplay import loading
from outplay.algorithms.hosting.table_memory import table_bytes
from outplay.cli import answering, live, terminal
from outplay.cli.answering import Answer, Request
from outplay.core import outputs
from outplay.core.limits import Limits
from outplay.engine import Engine
from outplay.errors import ArgumentError
from outplay.explaining import comparing, explain_with, text
from outplay.explaining.account import player_names
from outplay.explaining.trace import Trace, format_of
from outplay.formats import as_json, numbers
from outplay.game import Game
from outplay.games.tree import Tree


def explain(request: Request, table_mb: float, options: dict[str, Any], out: str | None, force: bool) -> None:
    if out is None:
        _explain(request, table_mb, options, lambda trace: None)
        return
    suffix = format_of(out)
    if request.file is not None:
        raise ArgumentError("--out holds one search; leave out --file")
    loading.load(request.game)  # so that the files which it reads are known
    with outputs.opened(out, "explain", force) as output:

        def save(trace: Trace) -> None:
            trace._save(output, suffix)
            terminal.note(f"Wrote {out}")

        _explain(request, table_mb, options, save)


def _explain(
    request: Request, table_mb: float, options: dict[str, Any], save: Callable[[Trace], None]
) -> None:
    engine = Engine(table_mb)

    def work(game: Game, display: live.Display) -> Answer:
        engine.clear()
        with display.thinking(game) as show:
            trace = explain_with(engine, game, on_progress=None if options["blank"] else show, **options)
        save(trace)
        report = encodable(str(trace))
        value = trace.result.value if trace.result.exact and not options["blank"] else None
        return Answer(trace.to_json(), lambda: terminal.say(report), f"\n{report}\n", value)

    with live.stopping(engine) as interrupted:
        answering.answer(request, work, interrupted.is_set)


def encodable(report: str) -> str:
    try:
        "".join(map(chr, text.IN_ASCII)).encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        return report.translate(text.IN_ASCII)
    return report


def compare(
    request: Request, table_mb: float, time: float | None, depth: int | None, nodes: int | None
) -> None:
    game, rows = request.load(), []
    with live.Display().thinking(game):
        for row in comparing.compare(game, table_bytes(table_mb), Limits.checked(time, depth, nodes)):
            rows.append(row)
            if request.json:
                value = None if row.value is None else as_json.json_number(row.value)
                terminal.emit(dataclasses.asdict(row) | {"value": value})
    if not request.json:
        terminal.say("\n".join(_comparison(game, rows)))
    if len({row.value for row in rows if row.finished}) > 1:
        terminal.note(
            "warning: the values differ: a draw in this game depends on the path, or hint_key is wrong"
        )


def _comparison(game: Game, rows: list[comparing.Row]) -> list[str]:
    is_turned = isinstance(game, Tree) and game.shape.lone_numbers and rows[0].player == 1
    name = player_names(game)[0 if is_turned else rows[0].player]
    cells = [["Search", "Nodes", "Seconds", "Branching", f"Value for {name}"]]
    for row in rows:
        if row.value is None or row.branching_factor is None:
            cells.append([row.method, f"over {row.nodes:,}", f"{row.seconds:.4f}", "-", "cut short"])
        else:
            value = numbers.number((-row.value if is_turned else row.value) + 0.0)
            cells.append(
                [row.method, f"{row.nodes:,}", f"{row.seconds:.4f}", f"{row.branching_factor:.2f}", value]
            )
    notes = [
        f"Depth {rows[0].depth}. Each + adds to the row above. Branching is the effective branching factor."
    ]
    if not all(row.finished for row in rows):
        notes.append("A row that is cut short needs a larger --time or --nodes, or a smaller --depth.")
    return [*text.table(cells, right=[1, 2, 3, 4]), "", *notes]
