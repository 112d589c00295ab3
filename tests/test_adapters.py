"""Games written for easyAI and OpenSpiel."""

import pickle
import warnings

import pytest

import outplay

easyAI = pytest.importorskip("easyAI")


def players():
    return [easyAI.AI_Player(easyAI.Negamax(3)), easyAI.Human_Player()]


@pytest.mark.parametrize("name", ["TicTacToe", "Nim", "GameOfBones", "ConnectFour", "Knights"])
def test_easyai_games_get_easyais_values(name, caplog):
    from easyAI import games

    original = games.Nim(players(), piles=(3, 2)) if name == "Nim" else getattr(games, name)(players())
    negamax = easyAI.Negamax(3)
    with warnings.catch_warnings(), caplog.at_level("INFO", "outplay"):
        warnings.simplefilter("ignore", outplay.BridgeWarning)
        while not original.is_over():
            negamax(original)
            result = outplay.search(outplay.from_easyai(original), depth=3)
            assert result.value == pytest.approx(negamax.alpha, rel=0.01)  # easyAI adds a bonus for haste
            assert result.move in original.possible_moves()
            original.play_move(result.move)
    assert sum("Compiling" in message for message in caplog.messages) <= 3


def test_other_objects_are_refused():
    with pytest.raises(outplay.ArgumentError, match="not an easyAI game"):
        outplay.from_easyai(object())
    with pytest.raises(outplay.ArgumentError, match="not an OpenSpiel state"):
        outplay.from_openspiel(object())


def test_openspiel_states():
    pyspiel = pytest.importorskip("pyspiel")
    state = pyspiel.load_game("tic_tac_toe").new_initial_state()
    assert outplay.search(outplay.from_openspiel(state), algorithm="alphabeta").nodes == 18297
    for action in (0, 4, 1):
        state.apply_action(action)
    for key in (None, str):
        result = outplay.solve(outplay.from_openspiel(state, key))
        assert (result.move, result.outcome, state.history()) == (2, "draw", [0, 4, 1])
    pig = outplay.from_openspiel(pyspiel.load_game("pig(winscore=2,horizon=2)").new_initial_state())
    assert outplay.solve(pig).value == pytest.approx(5 / 6)
    with pytest.raises(outplay.ArgumentError, match="does not list its chance"):
        outplay.from_openspiel(pyspiel.load_game("negotiation").new_initial_state())


class Takers(easyAI.TwoPlayerGame):
    """Take one or two. Leaving exactly one wins at once, and taking the last two loses."""

    def __init__(self, pile):
        self.players, self.current_player, self.pile = players(), 1, pile

    def possible_moves(self):
        return [1, 2]

    def make_move(self, move):
        self.pile -= move

    def is_over(self):
        return self.pile <= 1

    def win(self):
        return self.pile == 0

    def lose(self):
        return self.pile == 1


class Scored(Takers):
    def scoring(self):
        return 7 * (self.lose() - self.win())


class Rescored(Scored):
    def __init__(self, pile):
        super().__init__(pile)
        self.scoring = self.other_scoring

    def other_scoring(self):
        return 3 * (self.win() - self.lose())


class Flagged(Takers):
    win = False


@pytest.mark.parametrize(
    ("kind", "scoring"),
    [
        (Takers, lambda game: game.win() - game.lose()),
        (Flagged, lambda game: -game.lose()),
        (type("Inheriting", (Scored,), {}), None),
        (Rescored, None),
    ],
)
def test_an_easyai_games_own_scoring_is_found(kind, scoring, monkeypatch):
    monkeypatch.setenv("OUTPLAY_COMPILE", "0")
    for pile in range(2, 7):
        (negamax := easyAI.Negamax(pile, scoring))(kind(pile))
        assert outplay.solve(outplay.from_easyai(kind(pile))).value == pytest.approx(negamax.alpha, rel=0.01)


def minimax(state):
    if state.is_terminal():
        return state.returns()[0]
    values = [minimax(state.child(action)) for action in state.legal_actions()]
    return min(values) if state.current_player() else max(values)


def set_ups(pyspiel):
    rules = pyspiel.load_game("tic_tac_toe")
    boards = ("xx.oo....", "x..oo.x..", "xo.ox....", "x.o.o.x..", "xo..o..x.")
    return [rules.new_initial_state({"current_player": "x", "board": list(board)}) for board in boards]


@pytest.mark.parametrize("options", [{"depth": 9}, {"algorithm": "mcts", "nodes": 3000}], ids=str)
def test_a_kept_engine_tells_openspiel_starts_and_games_apart(options):
    pyspiel, engine = pytest.importorskip("pyspiel"), outplay.Engine(4)
    tree = 'EFG 2 R "" { "a" "b" } ""\np "" 1 1 "" { "l" "r" } 0\nt "" 1 "" { %d %d }\nt "" 2 "" { 0 0 }\n'
    others = [pyspiel.load_efg_game(tree % (value, -value)) for value in (1, -1)]
    others += [pyspiel.load_game(f"nim(pile_sizes=2;2,is_misere={misere})") for misere in (True, False)]
    for state in [*set_ups(pyspiel), *(rules.new_initial_state() for rules in others)]:
        result = engine.search(outplay.from_openspiel(state), **options)
        assert (result.value, minimax(state.child(result.move))) == (minimax(state), minimax(state))


def test_mcts_keeps_its_tree_as_an_openspiel_game_goes_on():
    state = pytest.importorskip("pyspiel").load_game("connect_four").new_initial_state()
    engine, game = outplay.Engine(4), outplay.from_openspiel(state)
    game.play(engine.search(outplay.from_openspiel(state), algorithm="mcts", nodes=200, seed=0).move)
    later = engine.search(game, algorithm="mcts", nodes=10, seed=0)
    assert sum(move.visits for move in later.root_moves) > 20


def test_openspiel_games_pickle_or_say_that_they_cannot():
    pyspiel = pytest.importorskip("pyspiel")
    usual = pyspiel.load_game("pig(winscore=9)").new_initial_state().child(0)
    chess = pyspiel.load_game("chess").new_initial_state("7k/P7/8/8/8/8/1P6/K7 w - - 0 1")
    for state in (usual, chess, set_ups(pyspiel)[2].child(2)):
        game = outplay.from_openspiel(state, key=str)
        game.play(game.moves()[-1])
        copy = pickle.loads(pickle.dumps(game))
        assert (str(copy), copy.player, copy.moves()) == (str(game), game.player, game.moves())
        assert outplay.perft(copy, 2) == outplay.perft(game, 2)
    boxes = outplay.from_openspiel(pyspiel.load_game("dots_and_boxes").new_initial_state("111111110000"))
    with pytest.raises(pickle.PicklingError, match="was set up"):
        pickle.dumps(boxes)
    assert outplay.solve(boxes).exact
