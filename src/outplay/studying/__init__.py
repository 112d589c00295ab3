"""`study`: plays a game against itself, and says what its design comes to."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any

from outplay.arena import starts
from outplay.arena.matches import checked_path
from outplay.cluster import Cluster
from outplay.core import outputs
from outplay.core.interrupts import interruptible
from outplay.core.safe_files import FilePath
from outplay.core.stacks import roomy
from outplay.errors import ArgumentError
from outplay.game import Game
from outplay.studying import page, tables
from outplay.studying.findings import Findings
from outplay.studying.inquiry import Inquiry


class Study(tuple[Findings, ...]):
    """The findings for each setting. Print it for the tables; in a notebook it draws itself."""

    def __str__(self) -> str:
        return tables.text(self)

    def _repr_html_(self) -> str:
        return page.body(self)


@interruptible
@roomy
def study(
    game: Game | FilePath,
    *,
    player: Any = None,
    games: int | None = None,
    vary: Mapping[str, Any] | str | None = None,
    without: Callable[[Any, Any], object] | str | None = None,
    ladder: Sequence[int] | str | None = None,
    opening_plies: int | None = None,
    max_plies: int | None = None,
    seed: int | None = None,
    out: FilePath | None = None,
    checkpoint: FilePath | None = None,
    force: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    on_progress: Callable[[int, int], object] | None = None,
) -> Study:
    """Put one player in every seat for `games` games, for each value of the arguments in `vary`.

    `without(game, move)` says which moves to deny to one seat at a time. `out` is a page to write.
    `on_progress` is called with the number of games played, and of games in all.
    """
    cluster = Cluster(workers, scheduler)
    inquiry = Inquiry(
        starts.read(game),
        player=player,
        games=games,
        vary=vary,
        without=without,
        ladder=ladder,
        opening_plies=opening_plies,
        max_plies=max_plies,
        seed=seed,
    )
    with contextlib.closing(conduct(inquiry, cluster, out, checkpoint, force)) as steps:
        for _ in steps:
            if on_progress is not None:
                on_progress(inquiry.played, inquiry.total)
    return Study(inquiry.findings)


def conduct(
    inquiry: Inquiry, cluster: Cluster, out: FilePath | None, checkpoint: FilePath | None, force: bool
) -> Generator[None, None, None]:
    """As `Inquiry.run`, and then the page. Until that is written, the games are kept beside it."""
    kept = None if checkpoint is None else checked_path("checkpoint", checkpoint)
    if out is None:
        yield from inquiry.run(cluster, kept)
        return
    path = checked_path("out", out)
    if not path.lower().endswith((".html", ".htm")):
        raise ArgumentError(f"out is a page, so its name must end in .html, unlike {path}")
    if kept and os.path.realpath(kept) == os.path.realpath(path):
        raise ArgumentError("out and checkpoint must be different files")
    with outputs.opened(path, "study", force) as output:
        yield from inquiry.run(cluster, kept or f"{path}.unfinished")
        output.write(page.page(inquiry.findings))
        output.finish()
        if kept is None:
            os.remove(f"{path}.unfinished")
