"""The moves of a playout: answer the last move if it calls for that, and otherwise play anywhere sensible."""

from outplay.games.go import tactics
from outplay.games.go.board import EMPTY, PASS
from outplay.games.go.rules import Rules
from outplay.games.go.shapes import makes_shape
from outplay.games.luck import below, scrambled

ATARIS, VITAL_POINTS, TWO_LIBERTIES, SHAPES, CAPTURES = RULES = range(5)
"""In the order in which they are tried."""


def choose(game: Rules, luck: int) -> int:
    for rule in range(CAPTURES if game.last == PASS else ATARIS, len(RULES)):
        luck = scrambled(luck)
        if luck >> 32 & 15 == 0:  # no rule is always right, and a search can only correct what varies
            continue
        points = _suggestions(game, rule)
        place = below(len(points), luck)
        for _ in points:
            if not tactics.is_self_atari(game, points[place], game.player) and game.is_legal(points[place]):
                return points[place]
            place = place + 1 if place + 1 < len(points) else 0
    place = below(game.empty_count, scrambled(luck))
    for _ in range(game.empty_count):
        if _is_sensible(game, game.empties[place]):
            return game.empties[place]
        place = place + 1 if place + 1 < game.empty_count else 0
    return PASS


def _is_sensible(game: Rules, point: int) -> bool:
    player = game.player
    if tactics.is_eye(game, point, player) or not game.is_legal(point):
        return False
    return not tactics.is_self_atari(game, point, player) or tactics.is_sacrifice(game, point, player)


def _suggestions(game: Rules, rule: int) -> list[int]:
    points: list[int] = []
    if rule in (ATARIS, TWO_LIBERTIES):
        # The last move's own chain, and the mover's chains that it touches.
        for step in game.cross:
            chain = game.chains[game.last + step]
            pressed = game.liberty_counts[chain] == (1 if rule == ATARIS else 2)
            if pressed & ((step == 0) | (game.colours[chain] == game.player)):
                _add_fight(game, chain, points)
    elif rule == VITAL_POINTS:
        for point in game.open_sides(game.last):
            middle = tactics.vital_point(game, point)
            if middle is not None:
                points.append(middle)
        if game.captured <= tactics.LARGEST_SACRIFICE:
            for place in range(game.empty_count - game.captured, game.empty_count):
                if tactics.count_beside(game, game.empties[place], EMPTY) > 2:
                    points.append(game.empties[place])
    elif rule == SHAPES:
        shaped = 0  # a bit for each point, since a branch for each would often be guessed wrong
        for place in range(8):
            point = game.last + game.ring[place]
            shaped |= ((game.colours[point] == EMPTY) & makes_shape(game, point)) << place
        while shaped:
            points.append(game.last + game.ring[(~shaped & (shaped - 1) & 127).bit_count()])
            shaped &= shaped - 1
    else:
        for chain in game.chains_in_atari(game.player ^ 1):
            points.append(game.last_liberty(chain))
    return points


def _add_fight(game: Rules, chain: int, points: list[int]) -> None:
    """The moves that take or save a chain with one or two liberties."""
    owner, count = game.colours[chain], game.liberty_counts[chain]
    for liberty in game.liberties_of(chain):
        if count == 1 or (
            not tactics.is_eye(game, liberty, game.player)
            and tactics.liberties_after(game, liberty, owner) > 2
        ):
            points.append(liberty)
    if owner == game.player and game.has_chain_in_atari(owner ^ 1):
        for stone in game.stones_of(chain):
            for step in game.steps:
                attacker = game.chains[stone + step]
                if (game.liberty_counts[attacker] == 1) & (attacker != chain):
                    points.append(game.last_liberty(attacker))
