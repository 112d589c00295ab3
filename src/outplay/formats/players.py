"""What a game's players are called."""

from outplay.game import CHANCE, Game


def player_name(game: Game, player: int) -> str:
    if player == CHANCE:
        return "chance"
    return side_names(game)[player] if side_names(game) else f"player {player}"


def side_names(game: Game) -> tuple[str, ...]:
    """What a game calls its players, if it has a name for each."""
    names = game.hint_sides
    is_whole = isinstance(names, tuple | list) and len(names) == game.players
    return tuple(names) if is_whole and all(isinstance(name, str) for name in names) else ()


def tag_names(game: Game) -> tuple[str, ...]:
    """The tags that say who played each side."""
    return side_names(game) or tuple(f"Player {player}" for player in range(game.players))
