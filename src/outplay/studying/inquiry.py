"""A study whose settings have been checked: its series, the file that keeps their games, and its findings."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import itertools
import random
import re
from collections.abc import Iterator
from typing import Any

from outplay import engine, loading
from outplay.arena import entrants, match_file, models, openings, starts
from outplay.arena.entrants import Entrant
from outplay.arena.matches import DEFAULT_MAX_PLIES
from outplay.arena.standings import GameRecord
from outplay.arena.uses import Uses
from outplay.cluster import Cluster
from outplay.core.limits import whole_number
from outplay.errors import ArgumentError, LimitError, OutplayError
from outplay.rules import catalogue, contract
from outplay.rules.deals import Dealer
from outplay.studying import grid
from outplay.studying.findings import Findings
from outplay.studying.outcomes import Outcomes
from outplay.studying.series import Series, Station

DEFAULT_GAMES, DEFAULT_NODES = 400, 200
DEFAULT_LADDER, MOST_LADDER_GAMES = (25, 100, 400), 100
SOLVING_SECONDS = 1.0


class Inquiry:
    def __init__(
        self,
        start: starts.Start,
        *,
        player: Any,
        games: int | None,
        vary: Any,
        without: Any,
        ladder: Any,
        opening_plies: int | None,
        max_plies: int | None,
        seed: int | None,
    ) -> None:
        self._start, self._grid = start, grid.settings(start, vary)
        self._games = whole_number("games", DEFAULT_GAMES if games is None else games, 1)
        self._rungs = list(itertools.pairwise([0, *_budgets(ladder)]))
        self._kind = None if without is None else loading.checked_function(without, "game", "move")
        self._sampler = "ismcts" if contract.is_hidden(start.game) else "mcts"
        self._given = self._searcher(DEFAULT_NODES) if player is None else player
        self._shelf, self._is_seeded = models.Shelf(), seed is not None
        self._player = self._seated(self._given, self._grid[0])[0]
        if self._kind is not None and self._player.kind not in ("search", "random", "function"):
            raise ArgumentError(f"{self._player.name} has rules of its own, so no move can be denied to it")
        self._settings: dict[str, Any] = {
            "game": start.title,
            "study": self._player.written,
            "openings": match_file.digest(dataclasses.astuple(start.opening)),
            "opening_plies": whole_number("opening_plies", opening_plies or 0, 0, openings.LONGEST_OPENING),
            "max_plies": whole_number("max_plies", DEFAULT_MAX_PLIES if max_plies is None else max_plies, 1),
            "models": models.digest(self._player.model),
            "seed": random.SystemRandom().getrandbits(31)
            if seed is None
            else whole_number("seed", seed, -(1 << 127)),
        }
        self._plans = [self._plan(setting) for setting in self._grid]
        self._series = [series for plan in self._plans for series in plan]
        self._outcomes = {series: Outcomes(series.setting.game) for series in self._series}
        self.total, self.played = sum(series.games for series in self._series), 0
        self.findings: list[Findings] = []
        """For the settings that are finished, in order."""
        first = self._grid[0]
        try:
            with catalogue.letting_vary(type(first.game), first.varying):
                self._player.make().prepare(start.opening.set_up(first.game))
        except OutplayError as error:
            error.args = (f"player {self._player.name!r}: {error}",)
            raise

    def _searcher(self, nodes: int) -> str:
        return f"{self._sampler}:nodes={nodes}" if nodes else "random"

    def _seated(self, given: Any, setting: grid.Setting) -> list[Entrant]:
        parameters = self._start.parameters | setting.values
        entrant = entrants.read(given, entrants.Defaults({}, parameters, False, shelf=self._shelf))
        return [dataclasses.replace(entrant, name=f"seat {seat}") for seat in range(setting.game.players)]

    def _plan(self, setting: grid.Setting) -> list[Series]:
        """Self-play, then the ladder, then a denial to each seat."""
        players, seats, kind = self._seated(self._given, setting), setting.game.players, self._kind
        plan, games = (
            [Series(setting, "self-play", self._games, players)],
            min(self._games, MOST_LADDER_GAMES),
        )
        for weaker, nodes in self._rungs:
            guest = dataclasses.replace(
                self._seated(self._searcher(nodes), setting)[0], name="the stronger seat"
            )
            lineup = [*self._seated(self._searcher(weaker), setting), guest]
            plan.append(Series(setting, f"{nodes} against {weaker}", games + -games % seats, lineup))
        for seat in range(seats) if kind else ():
            name = f"seat {seat} without {getattr(kind, '__name__', type(kind).__name__)}"
            plan.append(Series(setting, name, self._games, players, kind and (kind, seat)))
        return plan

    def run(self, cluster: Cluster, checkpoint: str | None) -> Iterator[None]:
        """Pauses after the stored games have been counted, and after each that is played."""
        with contextlib.ExitStack() as stack:
            file = uses = None
            if checkpoint is not None:
                file = stack.enter_context(contextlib.closing(match_file.MatchFile(checkpoint)))
                user = dataclasses.replace(
                    self._player, parts=(*self._player.parts, *filter(None, [self._kind]))
                )
                uses = Uses(self._start.game, [user], [checkpoint])
                self._resume(file, uses)
            yield
            self._conclude()
            station = functools.partial(Station, self._series, self._settings["max_plies"])
            for place, record in stack.enter_context(contextlib.closing(cluster.run(station, self._jobs()))):
                series = self._series[place]
                if file is not None and uses is not None:
                    labelled = record | {"setting": series.setting.label, "series": series.name}
                    file.append(match_file.stamped(labelled, self._settings | uses.without_state()))
                self._count(series, record)
                self._conclude()
                yield

    def _jobs(self) -> Iterator[Any]:
        plies, seed = self._settings["opening_plies"], self._settings["seed"]
        for place, series in enumerate(self._series):
            for fixture in series.fixtures(self._start.opening, plies, seed, self._outcomes[series]):
                yield place, fixture

    def _count(self, series: Series, record: GameRecord) -> None:
        if record["number"] <= series.games and record["number"] not in self._outcomes[series]:
            self._outcomes[series].add(record)
            self.played += 1

    def _resume(self, file: match_file.MatchFile, uses: Uses) -> None:
        """Games of settings and series that are not asked for now stay in the file."""
        wanted = {(series.setting.label, series.name): series for series in self._series}
        settings = self._settings | uses.setting()
        file.require_unedited(settings.get("uses", {}))
        for line, record in file.games():
            if not self._is_seeded:
                self._settings["seed"] = settings["seed"] = record["settings"]["seed"]
                self._is_seeded = True
            file.require_settings(record, line, settings)
            try:
                if series := wanted.get((record["setting"], record["series"])):
                    self._count(series, record)
            except (KeyError, TypeError, ValueError):
                raise file.damage(line) from None
        file.mend()

    def _conclude(self) -> None:
        for plan in self._plans[len(self.findings) :]:
            if any(len(self._outcomes[series]) < series.games for series in plan):
                return
            self.findings.append(self._findings(plan, self._exact(plan[0].setting)))

    def so_far(self) -> list[Findings]:
        """With the settings that have only been begun."""
        begun = [plan for plan in self._plans[len(self.findings) :] if self._outcomes[plan[0]]]
        return [*self.findings, *(self._findings(plan, None) for plan in begun)]

    def _findings(self, plan: list[Series], exact: tuple[float, ...] | None) -> Findings:
        own, *others = (self._outcomes[series] for series in plan)
        rungs = zip(others, self._rungs, strict=False)
        return Findings(
            game=self._start.title,
            setting=plan[0].setting.values,
            player=self._player.written,
            seed=self._settings["seed"],
            **own.of_self_play(),
            skill=tuple(games.as_rung(nodes, weaker) for games, (weaker, nodes) in rungs if games),
            without=own.denials(others[len(self._rungs) :]),
            exact=exact,
        )

    def _exact(self, setting: grid.Setting) -> tuple[float, ...] | None:
        game = self._start.opening.set_up(setting.game)
        if Dealer(setting.game).is_dealt and not contract.is_hidden(game):  # the value would be one deal's
            return None
        with (
            contextlib.suppress(ArgumentError, LimitError),
            catalogue.letting_vary(type(game), setting.varying),
        ):
            result = engine.solve(game, time=SOLVING_SECONDS, seed=0)
            return result.values if result.exact else None
        return None


def _budgets(ladder: Any) -> list[int]:
    """From numbers, or from text such as `25,100,400`."""
    if isinstance(ladder, str):
        words = re.split(r"[\s,]+", ladder.strip()) if ladder.strip().lower() not in ("", "none", "0") else []
        ladder = [int(word) if word.isdecimal() and len(word) < 19 else word for word in words]
    if not isinstance(ladder, list | tuple | range | None):
        raise ArgumentError(f"a ladder is numbers of simulations, as in 25,100,400, not {ladder!r}")
    given = DEFAULT_LADDER if ladder is None else ladder
    return sorted({whole_number("each budget of the ladder", nodes, 1) for nodes in given})
