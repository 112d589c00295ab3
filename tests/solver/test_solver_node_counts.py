"""A fingerprint of the solver on one thread. Update the counts with any change that is meant to alter it."""

import pytest

import outplay

FFO_1 = "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X"


@pytest.mark.parametrize(
    ("name", "position", "value", "nodes"),
    [
        ("tictactoe", "", 0, 2_399),
        ("connect4", "2531276566711153", 2, 95_037),
        ("connect4:width=6,height=5", "", 0, 1_428_277),
        ("kalah:pits=4,seeds=3", "", 6, 56_854),
        ("othello", FFO_1, 18, 27_754),
    ],
    ids=lambda value: str(value)[:26],
)
def test_a_solve_visits_the_same_nodes_as_ever(name, position, value, nodes):
    game, engine = outplay.load(name, position), outplay.Engine()
    for threads in (1, 2, 1):  # other threads must leave nothing behind
        engine.clear()
        result = engine.solve(game, threads=threads)
        assert result.value == value
        assert result.nodes == nodes or threads > 1
