"""Plays a game at random, to find its moves, its features and the scale of its payoffs."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import math
import random
import statistics
import time
import warnings
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from outplay.compiler.intrinsics.leaves import code, leaves
from outplay.compiler.types.holdings import weight
from outplay.core import notation
from outplay.core.copying import attributes, duplicate, per_class
from outplay.core.fingerprints import SCALARS, position_fingerprint, value_fingerprint
from outplay.core.stacks import roomy
from outplay.errors import ArgumentError, GameError, LimitError, ModelWarning
from outplay.game import CHANCE, Game
from outplay.models import identity, slots
from outplay.models.behaviour import Behaviour, Line
from outplay.models.encodings import Encoding, Gauge, Slot
from outplay.models.starts import Start
from outplay.rules import board_hints, contract, hints, playouts
from outplay.rules.constants import Constants
from outplay.rules.shape import Shape, shape_of

POSITIONS = 12_000
MOVES_READ = 1_000_000
LONGEST_PLAYOUT = 400
LEAVES_READ = 300_000
MOST_MOVES = 8192
MOST_PLANE_CELLS = 1 << 16
ENCODINGS_KEPT = 16
WIN_STEEPNESS, MARGIN_STEEPNESS = 4.0, 0.5


@dataclass
class Survey:
    """The same for every run, unless the clock cuts it short."""

    start: Game
    seconds: float
    lines: list[Line] = field(default_factory=list)
    moves: Counter[Any] = field(default_factory=Counter)
    lengths: list[int] = field(default_factory=list)
    payoffs: list[list[float]] = field(default_factory=list)
    games: list[list[Game]] = field(default_factory=list)
    """Every position of the first few, and the end of each later one that changed something new."""
    changed: set[str] = field(default_factory=set)
    """The simple attributes that some game ended with another value of."""
    widest: int = 0
    has_chance: bool = False
    planes: tuple[int, ...] | None = None
    bitboards: int = 0

    @staticmethod
    def of(game: Game, seconds: float = math.inf) -> Survey:
        contract.check_game(game)
        constants = Constants(game, shares=True)
        survey, dice = Survey(constants.root, seconds), random.Random(0)
        if not notation.legal_moves(survey.start):
            raise ArgumentError("the game is over in this position, so there is nothing to learn")
        shared = constants.shared
        to_keep = LEAVES_READ // weight([v for n, v in attributes(game).items() if n not in constants.values])
        played, deadline = 0, time.monotonic() + seconds
        while played < POSITIONS and survey.moves.total() < MOVES_READ:
            survey._play(duplicate(survey.start, shared), dice, shared if played <= to_keep else None)
            played += survey.lengths[-1]
            if time.monotonic() > deadline:
                break
        if not survey.moves:
            raise ArgumentError(
                f"no player of {type(game).__name__} ever moves, so there is nothing to learn"
            )
        return survey

    def _play(self, game: Game, dice: random.Random, shared: dict[int, Any] | None) -> None:
        kept, line, moves_read, draw = list[Game](), list[int](), 0, playouts.by_the_odds(dice)

        def pick(game: Game, moves: list[Any]) -> Any:
            line.append(code(move := draw(game, moves)))
            return move

        for _, moves in playouts.playout(game, pick, LONGEST_PLAYOUT + 1):
            if not moves or len(line) == LONGEST_PLAYOUT or (line and game.hint_drawn()):
                break
            if shared is not None:
                kept.append(duplicate(game, shared))
            moves_read += len(moves)
            self._note_turn(game, moves)
        self.lengths.append(len(line))
        own = attributes(self.start)
        changed = {n for n, v in attributes(game).items() if type(v) in SCALARS and v is not own.get(n)}
        if kept or changed - self.changed:
            self.games.append([*kept, game])
        self.changed |= changed
        if not moves:
            self.payoffs.append([contract.payoff(game, player) for player in range(game.players)])
        self.lines.append(Line(line, [] if moves else self.payoffs[-1], moves_read))

    def _note_turn(self, game: Game, moves: list[Any]) -> None:
        self.widest = max(self.widest, len(moves))
        if contract.mover(game) == CHANCE:
            self.has_chance = True
            return
        if self.planes is None and contract.overrides(game, "hint_planes"):
            self.planes = board_hints.planes(game).shape
        if not self.bitboards and contract.overrides(game, "hint_bitboards"):
            self.bitboards = len(hints.bitboards(game))
        try:
            self.moves.update(moves)
        except TypeError:
            raise GameError(
                f"{type(game).__name__}'s moves must be hashable to be learnt: use tuples, not lists"
            ) from None

    @property
    def typical_length(self) -> float:
        return statistics.fmean(self.lengths)

    @functools.cached_property
    def shape(self) -> Shape:
        usual = shape_of(self.start)
        return usual._replace(chance=usual.chance or self.has_chance)

    @property
    def gauge(self) -> Gauge:
        return Gauge(self.shape.is_duel, *self._scale(self.shape.is_duel))

    @property
    def steepness(self) -> float:
        """A plain win is worth nearly all. Where wins have sizes, values need room for larger ones."""
        return (
            WIN_STEEPNESS
            if len({abs(one - other) for one, other in self.payoffs} - {0}) <= 1
            else MARGIN_STEEPNESS
        )

    @property
    def is_correctable(self) -> bool:
        """Whether its hints for a selective search rest on the scale of its `evaluate`, which is kept."""
        game = self.start
        is_selective = self.shape.is_duel and bool(game.hint_margin) and not hints.asks_for_mcts(game)
        return is_selective and contract.overrides(game, "evaluate")

    def encoding(self, columns: Encoding | None = None) -> Encoding:
        """For a new model, so with a sample of the rules' behaviour."""
        columns = columns or self.columns()
        with contextlib.suppress(Exception):  # the rules need work only from the position that was given
            return dataclasses.replace(columns, behaviour=self._behaviour(columns))
        return columns

    def _behaviour(self, columns: Encoding) -> Behaviour | None:
        start, position = Start.of(self.start, self._unsteady, lambda made: columns.view(made) != 0)
        if start.arguments is None and start.state is None:
            return None
        is_own = position_fingerprint(position) == position_fingerprint(self.start)
        if (
            is_own
            and start.arguments is not None
            and self.seconds == math.inf
            and not (columns.reads_bitboards or columns.unit)
        ):
            known = from_the_start(type(self.start))
            known[:] = [*known[: ENCODINGS_KEPT - 1], columns]
        lines = self.lines if is_own else Survey.of(position, self.seconds).lines
        return Behaviour.of(start, position, lines, columns.view, bool(columns.unit))

    def columns(self, may_turn: bool = False) -> Encoding:
        """Bitboards may be turned to the mover's side, so a network that reads them has no policy."""
        game, changing, unsteady = self.start, self._changing, self._unsteady
        is_turned = may_turn and self.bitboards > 0
        given = (self.bitboards, 64) if is_turned else self.planes
        names, planned, shape = ((), (), given) if given else self._from_layout(changing)
        if math.prod(shape) > MOST_PLANE_CELLS:
            raise LimitError(
                f"hint_planes gives {math.prod(shape):,} cells; the limit is {MOST_PLANE_CELLS:,}"
            )
        parameters = {n: text for n, text in identity.parameters_of(game).items() if n not in unsteady}
        extents = {name: self._extents(name) for name in names if hasattr(game, name)}
        for name, value in attributes(game).items() if names else ():
            if name not in unsteady and type(value) is not str and (lengths := self._extents(name)):
                extents[name] = lengths
        common = [] if is_turned else [move for move, _ in self.moves.most_common(MOST_MOVES)]
        by_code = {code(move): move for move in _in_order(common)}
        planes = None if is_turned or self.planes is None else list(self.planes)
        return Encoding(
            identity.Identity(type(game).__name__, game.players, parameters, extents, planes),
            shape,
            names,
            planned,
            tuple(by_code),
            self.shape.is_duel,
            self.shape.chance,
            *self._scale(self.shape.is_duel),
            moves=tuple(by_code.values()),
        )

    @property
    def _unsteady(self) -> set[str]:
        return identity.assigned_names(type(self.start)).union(self._changing)

    @functools.cached_property
    def _changing(self) -> list[str]:
        own = attributes(self.start)
        before = {name: value_fingerprint(value) for name, value in own.items()}
        changing: set[str] = set()
        for position in (position for game in self.games for position in game):
            for name, value in attributes(position).items():
                is_settled = name in changing or (name in own and value is own[name])
                if not is_settled and value_fingerprint(value) != before.get(name):
                    changing.add(name)
        return sorted(changing)

    def _from_layout(self, changing: list[str]) -> tuple[tuple[str, ...], tuple[Slot, ...], tuple[int, ...]]:
        names = tuple(changing)
        games = [[dict(leaves(position, names)) for position in game] for game in self.games]
        positions = [position for game in self.games for position in game]
        planned, size = slots.plan(games, (frozenset(notation.legal_moves(each)) for each in positions))
        for name in names:
            first = set(leaves(self.start, (name,)))
            if all(set(leaves(position, (name,))) == first for position in positions):
                warnings.warn(
                    f"{type(self.start).__name__}.{name} changes, but a network cannot see how; "
                    "if it matters, give the game hint_planes",
                    ModelWarning,
                    stacklevel=1,
                )
        return names or ("player",), planned, (max(size, 1),)

    def _extents(self, name: str) -> list[int] | None:
        first = identity.extents_of(getattr(self.start, name))
        values = (getattr(position, name, None) for game in self.games for position in game)
        return first if any(first) and all(identity.extents_of(v) == first for v in values) else None

    def _scale(self, is_duel: bool) -> tuple[float, float]:
        """In a duel, a sure win is worth the usual margin. Otherwise the payoffs seen span -1 to 1."""
        finite = [payoffs for payoffs in self.payoffs if all(map(math.isfinite, payoffs))]
        if is_duel:
            margins = [abs(first - second) / 2 for first, second in finite if first != second]
            middles = [first / 2 + second / 2 for first, second in finite] or [self.start.draw_payoff]
            return float(statistics.median(middles)), statistics.fmean(margins or [1])
        seen = [payoff for payoffs in finite for payoff in payoffs] or [float(self.start.draw_payoff)]
        return (min(seen) + max(seen)) / 2, (max(seen) - min(seen)) / 2 or 1.0


def _in_order(moves: list[Any]) -> list[Any]:
    with contextlib.suppress(TypeError):
        if not any(isinstance(move, frozenset) for move in moves):
            return sorted(moves)
    return sorted(moves, key=notation.plain_text)


@per_class
def from_the_start(cls: type) -> list[Encoding]:
    """What surveys of a class's newly made games have found, so that no search need wait for another."""
    return []


@roomy
def encoding(game: Game) -> Encoding:
    """What a network of your own is given and must answer, for the game that starts in this position."""
    return Survey.of(game).encoding()
