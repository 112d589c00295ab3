"""Moves as text, and the errors that say which one was wrong."""

from __future__ import annotations

import dataclasses
import enum
import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeVar

from outplay.core import history, move_objects
from outplay.core.copying import Copier
from outplay.errors import GameError, IllegalMoveError, LimitError, NotationError

MAX_MOVES = 1 << 22
"""Moves listed at once, over all the positions of a line."""
MOVES_LISTED = 30
LONGEST_QUOTE = 60


class Game(Protocol):
    """As much of `outplay.Game` as this floor knows."""

    def play(self, move: Any) -> None: ...

    def format_move(self, move: Any) -> str: ...

    def parse_move(self, text: str) -> Any: ...


Position = TypeVar("Position", bound=Game)


def plain_text(move: Any) -> str:
    if type(move) is int:  # the commonest part of a move, and reading one move spells them all
        return str(move)
    if move is None:
        return "pass"
    if isinstance(move, enum.Enum):
        return str(move.name).lower()
    if isinstance(move, tuple | list):
        nested = any(isinstance(part, tuple | list) for part in move)
        return ("-" if nested else ",").join(plain_text(part) for part in move) or "()"
    if isinstance(move, frozenset):
        return "+".join(sorted(plain_text(part) for part in move)) or "{}"
    if dataclasses.is_dataclass(move) and type(move).__str__ is object.__str__:
        return plain_text(tuple(getattr(move, field.name) for field in dataclasses.fields(move)))
    return re.sub(r"\s+", "_", str(move)) or "''"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def quoted(text: str) -> str:
    return repr(text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "...")


def words_played(game: Game) -> list[str]:
    played = history.history_of(game)
    if played is None or played.start is None:
        return [game.format_move(move) for move in history.moves_played(game)]
    return spelt(played.start, history.moves_played(game))


def spelt(game: Game, line: Iterable[Any]) -> list[str]:
    """Each move as it is written in the position that it is played from."""
    copier, words = Copier(), []
    position = copier.whole(game)
    for move in line:
        own = own_move(position, move, copier.copies)
        words.append(position.format_move(own))
        position.play(own)
    return words


def copy_for(game: Position, move: Any) -> tuple[Position, Any]:
    """A copy of the game, and the move to play on that copy so as to change neither the game nor `move`."""
    copier = Copier()
    position = copier.whole(game)
    return position, own_move(position, move, copier.copies)


def after(game: Position, move: Any) -> Position:
    position, own = copy_for(game, move)
    position.play(own)
    return position


def own_move(position: Game, move: Any, copies: Mapping[int, Any]) -> Any:
    """A position's own object for a move of the game that it was copied from, or of any other copy."""
    if move_objects.is_value(move):
        return move
    return move_objects.counterpart(move_objects.carried(move, copies), legal_moves(position), position)


def legal_moves(game: Game, method: str = "moves") -> list[Any]:
    """What `moves`, or a hint like it, gives."""
    # Rules that try a move and take it back must not leave it in the history.
    played = history.history_of(game)
    luck = getattr(game, history.LUCK, None)
    found = luck.listing(game, _listed, method) if luck else _listed(game, method)
    object.__setattr__(game, history.SLOT, played)
    return found


def _listed(game: Game, method: str) -> list[Any]:
    moves = getattr(game, method)()
    if moves is None:
        raise GameError(f"{type(game).__name__}.{method}() returned None; return [] when there are no moves")
    found = moves.copy() if type(moves) is list else list(itertools.islice(moves, MAX_MOVES + 1))
    if len(found) > MAX_MOVES:
        raise LimitError(
            f"{type(game).__name__}.{method}() gives more than {MAX_MOVES:,} moves; does it end?"
        )
    return found


def illegal_move(game: Game, text: str) -> IllegalMoveError:
    names = [game.format_move(move) for move in legal_moves(game)]
    if not names:
        return IllegalMoveError(f"{quoted(text)} cannot be played: the game is over")
    more = f" and {len(names) - MOVES_LISTED} more" if len(names) > MOVES_LISTED else ""
    return IllegalMoveError(f"{quoted(text)} is illegal; legal moves: {' '.join(names[:MOVES_LISTED])}{more}")


def _loosely(text: str) -> str:
    return re.sub(r"[\s()\[\]]", "", text).casefold()


def find_move(game: Game, text: str) -> Any:
    """The legal move written as `text`. Case, spaces and brackets matter only if they tell moves apart."""
    moves = legal_moves(game)
    names = [game.format_move(move) for move in moves]
    if text in names:
        return moves[names.index(text)]
    wanted = _loosely(text)
    near = [
        index for index, move in enumerate(moves) if wanted in (_loosely(names[index]), _loosely(str(move)))
    ]
    if len(near) > 1:
        raise NotationError(f"{quoted(text)} could be any of: {' '.join(names[index] for index in near)}")
    if not near:
        raise illegal_move(game, text)
    return moves[near[0]]


def read_move(game: Game, text: str) -> Any:
    """A legal move, even from a game whose own `parse_move` does not check."""
    try:
        move = game.parse_move(text)
    except NotationError:
        raise
    except (ValueError, LookupError) as error:
        raise illegal_move(game, text) from error
    moves = legal_moves(game)
    if (index := move_objects.place_among(move, moves)) is None:
        raise illegal_move(game, text)
    return moves[index]


def split_moves(text: str) -> list[str]:
    """Spaces part moves; a comma or semicolon before the space is only punctuation."""
    return [word.rstrip(",;") or word for word in text.split()]


def split_digits(text: str) -> list[str]:
    """The moves of a game whose moves are one character each, with or without separators."""
    return list(re.sub(r"[\s,;]", "", text))


def play_words(game: Game, words: Sequence[str]) -> None:
    for number, word in enumerate(words, 1):
        try:
            move = read_move(game, word)
        except NotationError as error:
            before = f" (after {quoted(' '.join(words[: number - 1]))})" if number > 1 else ""
            error.args = (f"move {number}{before}: {error}",)
            raise
        game.play(move)
