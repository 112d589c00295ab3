"""Games written for easyAI and OpenSpiel."""

import warnings

import pytest

import outplay

easyAI = pytest.importorskip("easyAI")


def players():
    return [easyAI.AI_Player(easyAI.Negamax(3)), easyAI.Human_Player()]


@pytest.mark.parametrize("name", ["TicTacToe", "Nim", "GameOfBones", "ConnectFour", "Knights"])
def test_easyai_games_get_easyais_values(name):
    from easyAI import games

    original = games.Nim(players(), piles=(3, 2)) if name == "Nim" else getattr(games, name)(players())
    negamax = easyAI.Negamax(3)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", outplay.BridgeWarning)
        while not original.is_over():
            negamax(original)
            result = outplay.search(outplay.from_easyai(original), depth=3)
            assert result.value == pytest.approx(negamax.alpha, rel=0.01)  # easyAI adds a bonus for haste
            assert result.move in original.possible_moves()
            original.play_move(result.move)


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
    with pytest.raises(outplay.ArgumentError, match="hides information"):
        outplay.from_openspiel(pyspiel.load_game("kuhn_poker").new_initial_state())
