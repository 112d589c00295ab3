"""The truth about a game, found without copying it: each line is played on a new game."""

import outplay


def mark(move):
    """Knows a move again in another game's list, where it may be another object."""
    return repr(vars(move)) if type(move).__repr__ is object.__repr__ else repr(move)


def reach(make, line):
    game = make()
    for wanted in line:
        game.play(next(move for move in game.moves() if mark(move) == wanted))
    return game


def values(make, line=()):
    """Every player's value, when each takes the first move that is best for themselves."""
    game = reach(make, line)
    options = [values(make, (*line, mark(move))) for move in list(game.moves())]
    if not options:
        return tuple(game.payoff(player) for player in range(game.players))
    return max(options, key=lambda option: option[game.player])


def assert_right(make, result, game):
    """The line is played, as it was given, on the very game that was searched."""
    expected = values(make)
    assert result.values == expected
    assert values(make, [mark(result.move)]) == expected
    for move in result.line:
        assert mark(move) in map(mark, game.moves())
        game.play(move)
    if result.algorithm == "solver" or not list(game.moves()):
        assert tuple(game.payoff(player) for player in range(game.players)) == expected


def assert_solved(make):
    game = make()
    result = outplay.solve(game)
    assert result.exact
    assert_right(make, result, game)
    return result


class Turns(outplay.Game):
    """Two players make a few moves in turn, through the bridge. `score` is what the first gets."""

    hint_compile = False
    length = 4

    def __init__(self):
        self.turn = self.player = 0
        self.set_up()

    def set_up(self):
        pass

    def options(self):
        return [0, 1]

    def moves(self):
        return self.options() if self.turn < self.length else []

    def play(self, move):
        self.apply(move)
        self.turn += 1
        self.player = self.turn % self.players

    def apply(self, move):
        pass

    def payoff(self, player):
        return -self.score() if player else self.score()
