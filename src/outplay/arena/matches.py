"""`match`: from what was asked for to the games, the file and the result."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import os
import random
import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from outplay.arena import entrants, isolating, lineups, match_file, models, starts
from outplay.arena import openings as opening_book
from outplay.arena.clocks import Clock
from outplay.arena.export import Export, exporting
from outplay.arena.game_digests import Digester
from outplay.arena.openings import Opening
from outplay.arena.referee import Fixture, Referee
from outplay.arena.schedule import Schedule
from outplay.arena.standings import GameRecord, MatchResult, Tally
from outplay.arena.statistics import Sprt
from outplay.arena.uses import Uses
from outplay.cluster import Cluster
from outplay.core.interrupts import interruptible
from outplay.core.limits import whole_number
from outplay.core.safe_files import FilePath
from outplay.core.stacks import roomy
from outplay.errors import ArgumentError, OutplayError
from outplay.game import Game
from outplay.rules.deals import Dealer
from outplay.rules.shape import shape_of

DEFAULT_GAMES = 100
DEFAULT_SPRT_GAMES = 20_000
DEFAULT_MAX_PLIES = 10_000
NOTHING_NEW = (
    "the match has nothing new to play, as its players only repeat their games; "
    "give it more openings, or more random moves with opening_plies (--opening-plies)"
)


@interruptible
@roomy
def match(
    game: Game | FilePath,
    *players: Any,
    games: int | None = None,
    time: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    clock: str | float | tuple[float, float] | None = None,
    openings: FilePath | None = None,
    encoding: str | None = None,
    opening_plies: int | None = None,
    max_plies: int | None = None,
    sprt: str | Sequence[float] | None = None,
    seed: int | None = None,
    model: Any = None,
    timeout: float | None = None,
    isolate: bool = False,
    memory_mb: int | None = None,
    seats: Mapping[int, Any] | None = None,
    by: str | None = None,
    out: FilePath | None = None,
    export: FilePath | None = None,
    force: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    on_game: Callable[[dict[str, Any]], object] | None = None,
) -> MatchResult:
    """Play `games` games in all, seats rotating over shared openings, and rate the players.

    A player is text such as `"pvs:depth=4"`, `"random"` or `"uci:COMMAND"`, a `Game` class with the same
    rules, or a function from a position to a move. `on_game` is called with each game that is played.
    `model` is what `search` takes, for each algorithm that can use it and names no model of its own.
    With `isolate`, a player's mistakes forfeit its games. `seats` fixes players in seats, by their numbers.
    """
    contest = Contest(
        game,
        players,
        {"time": time, "depth": depth, "nodes": nodes, "timeout": timeout},
        games=games,
        clock=clock,
        openings=openings,
        encoding=encoding,
        opening_plies=opening_plies,
        max_plies=max_plies,
        sprt=sprt,
        seed=seed,
        model=model,
        isolate=isolate,
        memory_mb=memory_mb,
        seats=seats,
        by=by,
    )
    with contest.playing(Cluster(workers, scheduler), out, export, force) as played:
        for record in played:
            if on_game is not None:
                on_game(record)
    result = contest.tally.result()
    if result.exhausted:
        warnings.warn(NOTHING_NEW, stacklevel=4)
    return result


class Contest:
    """A match whose settings have been checked."""

    def __init__(
        self,
        game: Game | FilePath,
        players: Sequence[Any],
        player_options: dict[str, Any],
        *,
        position: str | None = None,
        moves: str | None = None,
        games: int | None = None,
        clock: Any = None,
        openings: FilePath | None = None,
        encoding: str | None = None,
        opening_plies: int | None = None,
        max_plies: int | None = None,
        sprt: Any = None,
        seed: int | None = None,
        model: Any = None,
        isolate: bool = False,
        memory_mb: int | None = None,
        seats: Any = None,
        by: str | None = None,
    ) -> None:
        self.test = None if sprt is None else Sprt.read(sprt)
        usual_games = DEFAULT_GAMES if sprt is None else DEFAULT_SPRT_GAMES
        self.games = whole_number("games", usual_games if games is None else games, 1)
        self._clock = None if clock is None else Clock.read(clock)
        self._max_plies = whole_number("max_plies", DEFAULT_MAX_PLIES if max_plies is None else max_plies, 1)
        self._given_seed = None if seed is None else whole_number("seed", seed, -(1 << 127))
        self._plies_are_given = opening_plies is not None

        title, self._start, parameters, self._game_settings, first = starts.read(game, position, moves)
        if by not in (None, "score", "payoff"):
            raise ArgumentError(f"a match is ranked by score or by payoff, not by {by!r}")
        self._by_payoff = self._start.players == 1 if by is None else by == "payoff"
        if memory_mb is not None and not isolate:
            raise ArgumentError("a limit on memory needs isolate (--isolate)")
        megabytes = whole_number(
            "memory_mb", isolating.DEFAULT_MEMORY_MB if memory_mb is None else memory_mb, 1, 1 << 30
        )
        self._isolates, has_roles = bool(isolate), bool(seats) or self._start.players == 1
        self._dealer = Dealer(self._start)
        self._has_luck = shape_of(self._start).has_luck or self._dealer.is_dealt
        self._opening_file = None if openings is None else checked_path("openings", openings)
        if self._opening_file is not None and first != Opening():
            raise ArgumentError("give a position to start from or a file of openings, not both")
        self._openings = (
            opening_book.read(self._opening_file, self._start, encoding) if self._opening_file else [first]
        )
        if opening_plies is None:  # a position that someone chose is played as it is, and so are roles
            is_usual = self._openings == [Opening()] and not has_roles
            opening_plies = opening_book.usual_plies(self._start) if is_usual else 0
        plies = whole_number("opening_plies", opening_plies, 0, opening_book.LONGEST_OPENING)

        options = entrants.checked(player_options)
        isolation = (self._start, megabytes) if isolate else None
        defaults = entrants.Defaults(options, parameters, clock is not None, model, isolation=isolation)
        self._lineup = lineups.read(players, seats, self._start, defaults)
        self._entrants = self._lineup.entrants
        if self.test and min(self._lineup.rotating, self._start.players - len(self._lineup.fixed)) < 2:
            raise ArgumentError("the SPRT needs two players who meet, in seats that are not fixed")
        self.sharing_the_model = [entrant.name for entrant in self._entrants if entrant.shares_model]
        if model is not None and not self.sharing_the_model:
            raise ArgumentError("none of the players takes the match's model; add one such as puct")
        self._model_folder = os.fspath(model) if isinstance(model, str | os.PathLike) else None
        self._check_players()
        self._settings: dict[str, Any] = {
            "game": title,
            "players": [entrant.written for entrant in self._entrants],
            "limits": {name: value for name, value in options.items() if name != "timeout"},
            "clock": self._clock and list(dataclasses.astuple(self._clock)),
            "openings": match_file.digest([dataclasses.astuple(opening) for opening in self._openings]),
            "opening_plies": plies,
            "max_plies": self._max_plies,
            "sprt": self.test and list(dataclasses.astuple(self.test)),
            "code": match_file.code_setting([type(self._start), *(each.code for each in self._entrants)]),
        }
        if any(digests := [models.digest(entrant.model) for entrant in self._entrants]):
            self._settings["models"] = digests
        if self._lineup.fixed:
            self._settings["seats"] = {str(seat): player for seat, player in self._lineup.fixed.items()}
        if isolate:
            self._settings["isolate"] = True
        self._seat_players(random.SystemRandom().getrandbits(31) if seed is None else self._given_seed)
        if games is None and (isolate or has_roles):  # so that nobody in a league is left out
            self.games += -self.games % self._schedule.games_in_round

    def _check_players(self) -> None:
        game = self._openings[0].set_up(self._start)
        for entrant in self._entrants:
            try:
                if entrant.kind in ("uci", "gtp") and (game.players != 2 or shape_of(game).has_luck):
                    raise ArgumentError(f"{entrant.kind.upper()} is for games of two players without chance")
                if entrant.kind == "gtp" and any(opening.position for opening in self._openings):
                    raise ArgumentError("GTP cannot set up a position; give the openings as moves")
                entrant.make().prepare(game)
            except OutplayError as error:
                error.args = (f"player {entrant.name!r}: {error}",)
                raise

    def _seat_players(self, seed: Any, old_rounds: int = 0) -> None:
        self._settings["seed"], lineup = seed, self._lineup
        self._names = [entrant.name for entrant in self._entrants]
        self._schedule = Schedule(
            lineup.rotating, self._start.players - len(lineup.fixed), seed, old_rounds, lineup.fixed
        )
        self._digester = Digester(self._start, self._settings["opening_plies"] > 0)
        draws_lots = [self._has_luck or entrant.kind in ("random", "function") for entrant in self._entrants]
        self.tally = Tally(self._names, self._schedule, self.test, draws_lots, len(self._openings))
        self.tally.by_payoff = self._by_payoff

    @contextlib.contextmanager
    def playing(
        self, cluster: Cluster, out: FilePath | None, export: FilePath | None, force: bool
    ) -> Iterator[Iterator[GameRecord]]:
        """Counts the games already in `out`, then gives the others as they finish, saved and counted."""
        out = None if out is None else checked_path("out", out)
        export = None if export is None else checked_path("export", export)
        paths = [os.path.realpath(path) for path in (out, export, self._opening_file) if path]
        if len(set(paths)) < len(paths):
            raise ArgumentError("out, export and openings must be different files")
        with contextlib.ExitStack() as stack:
            named = self._named_files()
            file = stack.enter_context(contextlib.closing(match_file.MatchFile(out, named))) if out else None
            inputs = [out, *named]
            exported = (
                stack.enter_context(exporting(export, self._start, self._game_settings, force, inputs))
                if export
                else None
            )
            if file is not None:
                uses = Uses(self._start, self._entrants, [out, export])
                self._settings |= uses.setting()
                file.require_unedited(self._settings.get("uses", {}))
                self._resume(file, exported)
            if exported is not None:
                exported.has_begun = True
            self._warn_of_imbalance()
            referee = functools.partial(
                Referee, self._start, self._entrants, self._clock, self._max_plies, self._isolates
            )
            finished = stack.enter_context(contextlib.closing(cluster.run(referee, self._fixtures())))

            def played() -> Iterator[GameRecord]:
                while not self.tally.is_settled and (result := next(finished, None)) is not None:
                    if (version := self._schedule.version_of(result["number"])) > 1:
                        result["schedule"] = version
                    if file is not None:
                        self._settings |= uses.without_state()
                    record = match_file.stamped(result, dict(self._settings))
                    if file is not None:
                        file.append(record)
                    self._count(record, exported)
                    yield record
                self.tally.run_test()
                if exported is not None:
                    exported.is_whole = True

            yield played()

    def _named_files(self) -> list[str | None]:
        """With whatever in a player's text may be a path, such as an engine or a model."""
        words = [word for entrant in self._entrants for word in re.split(r"[\s,:=\"']", entrant.written)]
        return [self._opening_file, self._model_folder, *words]

    def _count(self, record: GameRecord, exported: Export | None) -> None:
        self.tally.add(record, self._digester.of(record))
        if exported is not None:
            exported.add(record)

    def _resume(self, file: match_file.MatchFile, exported: Export | None) -> None:
        old = (record["number"] for _, record in file.games() if "schedule" not in record)
        old_rounds = self._schedule.round_of(max(old, default=0)) + 1
        for index, (line, record) in enumerate(file.games()):
            stored, number = record["settings"], record["number"]
            # What the match was left to choose stays as it first chose, whichever release resumes it.
            if index == 0 and not self._plies_are_given:
                self._settings["opening_plies"] = stored["opening_plies"]
            if index == 0:
                self._seat_players(
                    stored["seed"] if self._given_seed is None else self._given_seed, old_rounds
                )
            file.require_settings(record, line, self._settings)
            if record["players"] != [self._names[player] for player in self._schedule.seating(number)]:
                raise ArgumentError(f"{file.path}, line {line}: game {number} had other players or seats")
            if type(record.get("opening_plies")) is not int:
                raise file.damage(line)
            was_played = record["ending"] != "missing"  # the first release's forfeit for an absent engine
            if was_played and number <= self.games and number not in self.tally:
                self._count(record, exported)
        if old_rounds:  # the release that wrote them tested after every set, and may have stopped here
            self.tally.run_test()
        file.mend()

    def _warn_of_imbalance(self) -> None:
        in_round = self._schedule.games_in_round
        if self.games % in_round and self.test is None:
            advice = f"seats and opponents even out only over a multiple of {in_round} games"
            warnings.warn(f"{advice}, and this match has {self.games}", stacklevel=6)
        repeats = self._schedule.round_of(self.games) >= len(self._openings) * self._schedule.orders
        varies = self._settings["opening_plies"] or any(
            entrant.kind == "random" for entrant in self._entrants
        )
        if repeats and not varies and not self._has_luck:
            in_round *= self._schedule.orders
            warnings.warn(
                f"the openings run out after {len(self._openings) * in_round} games, and players that do not "
                "vary will repeat their games; add random moves with opening_plies (--opening-plies)",
                stacklevel=6,
            )

    def _fixtures(self) -> Iterator[Fixture]:
        schedule, plies = self._schedule, self._settings["opening_plies"]

        @functools.lru_cache(maxsize=1)
        def opening(round_: int) -> tuple[Opening, int | None]:
            lap, index = divmod(round_, len(self._openings))
            given = self._openings[index]
            deal, start = opening_book.deal_for(given, self._dealer, f"{schedule.seed} deal {round_}")
            return opening_book.extended(given, start, plies, schedule.seed, lap), deal

        for number in range(1, self.games + 1):
            if number not in self.tally:
                begun, deal = opening(round_ := schedule.round_of(number))
                yield Fixture(
                    number,
                    round_,
                    schedule.seating(number),
                    begun,
                    schedule.seed,
                    deal,
                    tuple(schedule.fixed),
                )


def checked_path(name: str, given: Any) -> str:
    if not isinstance(given, str | os.PathLike) or not os.fspath(given):
        raise ArgumentError(f"{name} must be the path of a file, not {given!r}")
    return os.path.expanduser(given)
