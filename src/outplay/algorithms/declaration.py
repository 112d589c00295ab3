"""What an algorithm says about itself. `auto`, `solve` and the errors follow from these."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from outplay.algorithms.hosting.job import Job
from outplay.game import Game
from outplay.result import Result
from outplay.rules.shape import Shape


def any_shape(shape: Shape) -> bool:
    return True


def duels(shape: Shape) -> bool:
    return shape.is_duel


def _never(subject: object) -> bool:
    return False


@dataclass(frozen=True)
class Algorithm:
    name: str
    search: Callable[[Job], Result]
    """For an unfinished game that it suits."""
    suits: Callable[[Shape], bool]
    """The games for which it is sound."""
    is_usual_for: Callable[[Shape], bool] = _never
    """`auto` takes the first algorithm in the list that says this of a game."""
    is_asked_for_by: Callable[[Game], bool] = _never
    """The games whose hints make it `auto`'s choice instead, where no depth is given."""
    solve: Callable[[Job], Result] | None = None
    """How it solves a game that it is usual for, if that is not a duel."""
    needs_limit: bool = True
    """Whether a search with no limit gets the default time, rather than going to the end of the game."""
    needs_model: bool = False
    takes_model: bool = True
    borrows_table: bool = False
    """Whether it keeps a `Lodger` in the table's memory, which any other algorithm first takes back."""
    keeps_secrets: bool = False
    """Whether it goes by the mover's view alone."""
    has_plain_form: bool = False
    """Whether it takes a textbook's `Conventions`."""
    values_every_move: bool = False
    """Whether it gives `root_moves` unasked, with their visits."""
