"""What a game's players are called."""

from outplay.game import CHANCE, Game


def player_name(game: Game, player: int) -> str:
    if player == CHANCE:
        return "chance"
    return side_names(game)[player] if side_names(game) else f"player {player}"


def side_names(game: Game) -> tuple[str, ...]:
    """What a built-in game calls its players, if it has names for them."""
    names = getattr(type(game), "_sides", ())
    is_ours = isinstance(names, tuple) and len(names) == game.players  # a user's class may use the name too
    return names if is_ours and all(isinstance(name, str) for name in names) else ()
