"""The errors and the warning that Outplay raises."""

from collections.abc import Iterable


class OutplayError(Exception):
    """The base of every error that Outplay itself raises."""


class ArgumentError(OutplayError, ValueError):
    """A game name, parameter, limit or option that cannot be used."""


class NotationError(OutplayError, ValueError):
    """Text that cannot be read as a move, a position or a file of positions."""


class IllegalMoveError(NotationError):
    """A move that the rules do not allow in this position."""


class GameError(OutplayError):
    """A game's class breaks the contract, for example by evaluating to NaN."""


class LimitError(OutplayError):
    """The work needs more than a stated limit allows."""


class ModelError(OutplayError):
    """A model that is missing or damaged, is for another game, or answers in the wrong shape."""


class ModelWarning(UserWarning):
    """A model gave priors or values that cannot be used, so neutral ones took their place."""


class BridgeWarning(UserWarning):
    """A game could not be compiled, so its rules run as Python."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of an error message: the nearest choice if one is near, then all of them."""
    import difflib

    names = list(choices)
    if not names:
        return "There are none."
    nearest = difflib.get_close_matches(word.lower(), names, n=1, cutoff=0.5)
    guess = f"Did you mean {nearest[0]!r}? " if nearest else ""
    return f"{guess}Choose from: {', '.join(names)}."
