"""Rules in the shapes of CS50, AIMA, alpha-zero-general and PettingZoo."""

import copy
import pickle
from collections import namedtuple

import numpy as np
import pytest

import outplay

pytestmark = pytest.mark.filterwarnings("error::outplay.BridgeWarning")

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def has_line(cells, mark):
    return any(cells[a] == cells[b] == cells[c] == mark for a, b, c in LINES)


def flat(board):
    return [cell for row in board for cell in row]


def to_move(board):
    return int(flat(board).count("X") > flat(board).count("O"))


def actions(board):
    return {(i, j) for i in range(3) for j in range(3) if board[i][j] is None}


def result(board, action):
    following = copy.deepcopy(board)
    following[action[0]][action[1]] = "XO"[to_move(board)]
    return following


def utility(board, player):
    return has_line(flat(board), "XO"[player]) - has_line(flat(board), "OX"[player])


def functions(**changes):
    rules = {"player": to_move, "moves": actions, "play": result, "payoff": utility}
    return outplay.from_functions(
        [[None] * 3 for _ in range(3)], over=lambda board: utility(board, 0) != 0, **rules | changes
    )


State = namedtuple("State", "to_move cells")


class Aima:
    initial = State("X", (".",) * 9)

    def actions(self, state):
        return [cell for cell in range(9) if state.cells[cell] == "."]

    def result(self, state, cell):
        cells = (*state.cells[:cell], state.to_move, *state.cells[cell + 1 :])
        return State("O" if state.to_move == "X" else "X", cells)

    def utility(self, state, player):
        lead = has_line(state.cells, "X") - has_line(state.cells, "O")
        return lead if player == "X" else -lead

    def terminal_test(self, state):
        return self.utility(state, "X") != 0 or not self.actions(state)

    def to_move(self, state):
        return state.to_move


class AlphaZero:
    def getInitBoard(self):
        return np.zeros(9, dtype=int)

    def getNextState(self, board, player, action):
        following = np.copy(board)
        following[action] = player
        return following, -player

    def getValidMoves(self, board, player):
        return (board == 0).astype(int)

    def getGameEnded(self, board, player):
        if has_line(board, player) or has_line(board, -player):
            return 1 if has_line(board, player) else -1
        return 0 if 0 in board else 1e-4

    def getCanonicalForm(self, board, player):
        return player * board


class Zoo:
    def __init__(self, name="tictactoe_v3"):
        self.metadata = {"name": name}
        self.possible_agents = self.agents = ["a", "b"]
        self.cells, self.agent_selection = ["."] * 9, "a"
        self.rewards, self._cumulative_rewards = {"a": 0, "b": 0}, {}
        self.terminations, self.truncations = {"a": False, "b": False}, {"a": False, "b": False}

    def __reduce__(self):
        return Zoo, ()  # as environments that are pickled by their arguments do

    @property
    def unwrapped(self):
        return self

    def observe(self, agent):
        return {"action_mask": np.array([cell == "." for cell in self.cells], "int8")}

    def step(self, action):
        mover, other = ("a", "b") if self.agent_selection == "a" else ("b", "a")
        self.cells[action], self.agent_selection = mover, other
        if has_line(self.cells, mover):
            self.rewards[mover], self.rewards[other] = 1, -1
        self.terminations = dict.fromkeys(self.agents, self.rewards["a"] != 0 or "." not in self.cells)


ADAPTED = {
    "functions": functions,
    "aima": lambda: outplay.from_aima(Aima()),
    "alphazero": lambda: outplay.from_alphazero_general(AlphaZero()),
    "pettingzoo": lambda: outplay.from_pettingzoo(Zoo()),
}


@pytest.mark.parametrize("name", ADAPTED)
def test_tic_tac_toe_compiles_and_has_its_known_values(name):
    game = ADAPTED[name]()
    solved = outplay.solve(game)
    assert (solved.compiled, solved.outcome, solved.value) == (True, "draw", 0)
    for cell in (0, 1):  # a corner, then the edge beside it, which loses
        game.play(divmod(cell, 3) if name == "functions" else cell)
    assert outplay.solve(game).values == (1, -1)


def test_a_game_in_progress_is_copied_as_it_stands():
    env = Zoo()
    env.step(4)
    game = pickle.loads(pickle.dumps(outplay.from_pettingzoo(env)))
    game.play(0)
    assert (list(game.moves()), env.cells.count(".")) == ([1, 2, 3, 5, 6, 7, 8], 8)
    assert outplay.from_aima(Aima(), Aima().result(Aima.initial, 4)).player == 1


@pytest.mark.parametrize("count", [1, 2, 3])
def test_functions_show_how_many_play(count):
    game = outplay.from_functions(
        0,
        player=lambda n: n % count,
        moves=lambda n: [1] * (n < 9),
        play=lambda n, step: n + step,
        payoff=lambda n, player: 0,
    )
    assert game.players == count


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: functions(player=lambda board: "X"), "numbered from 0"),
        (lambda: functions(play=lambda board, move: None), "next state"),
        (lambda: functions(payoff=1), "payoff must be a function"),
        (lambda: outplay.from_aima(object()), "not an AIMA game"),
        (lambda: outplay.from_aima(Aima), "is a class"),
        (lambda: outplay.from_alphazero_general(Aima()), "no getInitBoard"),
        (lambda: outplay.from_pettingzoo(Zoo("leduc_holdem_v4")), "not one of PettingZoo's board games"),
    ],
)
def test_mistakes_are_named(make, said):
    with pytest.raises(outplay.ArgumentError, match=said):
        make()
