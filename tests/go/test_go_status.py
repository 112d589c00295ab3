"""In a diagram, x and o are dead stones, and # and @ are Black's and White's stones in seki."""

import pytest

import outplay
from outplay.games.go.status import Status

# The last rows of a 7x7 board: living groups that enclose the fight above them.
WHITE_WALL = "OOOOOOO O.O.O.O"
SPLIT_WALL = "OOOOXXX O.OOX.X .OOOXX."
DIAGRAMS = {
    "no eyes": f".@@@.#O ######O OOOOOOO OOOOOOO OOOOOOO {WHITE_WALL}",
    "no eyes, two small chains": "XX@.#OO .X@.#O. XX@##OO .XXOOO. XXXOOOO XXXOOOO XXXOOOO",
    "one eye each": f".#.@.@X ###@@@X OOOXXXX OOOOXXX {SPLIT_WALL}",
    "one eye each, outside liberties": f".#.@.@X ###@@@X .OOXX.X OOOOXXX {SPLIT_WALL}",
    "two-point eyes": f"..#.@.. ####@@@ OOOOXXX OOOOXXX {SPLIT_WALL}",
    "square eyes": f"..#.@.. ..##@.. ####@@@ OOOOXXX {SPLIT_WALL}",
    "a prisoner in each eye": f".o#.@x. ####@@@ OOOOXXX OOOOXXX {SPLIT_WALL}",
    "three groups": ".#.@@@.#. ###@@@### " + "OOOXXXOOO O.OX.XO.O " * 3 + "OOOXXXOOO",
    "three stones inside, outside liberties": f".@@@.#O ######O O...OOO OOOOOOO OOOOOOO {WHITE_WALL}",
    "four stones inside": f".@@@@.# ####### OOOOOOO OOOOOOO OOOOOOO {WHITE_WALL}",
    "five stones inside, outside liberties": f"@@@.#.O @@###.O .##...O ##OOOOO OOOOOOO {WHITE_WALL}",
    "a seki and a dead stone": ".@@@.#O ######O OOOOOOO OOOOOOO .OOOOOO O..x... O......",
    "one eye": f"..xOOOO xxxOOOO OOOOOOO OOOOOOO OOOOOOO {WHITE_WALL}",
    "two stones inside": f".OO.xOO xxxxxOO OOOOOOO OOOOOOO OOOOOOO {WHITE_WALL}",
    "a square inside": f"OO.xOOO OO.xOOO xxxxOOO OOOOOOO OOOOOOO {WHITE_WALL}",
    "a bulky five inside": f"OOO.xOO OO.xxOO xxxxOOO OOOOOOO OOOOOOO {WHITE_WALL}",
    "an eye wins the race": f".X.oXXX XXXoXXX OOOXXXX OOOOXXX {SPLIT_WALL}",
}


def position(rows):
    return "/".join(rows).upper().replace("#", "X").replace("@", "O")


def judged(rows):
    game = outplay.load("go", position(rows))
    status, marks = Status(game), [list(row) for row in position(rows).split("/")]
    for chains, colours in (status.dead, "xo"), (status.seki, "#@"):
        for stone in (stone for chain in chains for stone in chain):
            row, column = game.coordinates(stone)
            marks[-1 - row][column] = colours[game.colours[stone]]
    return ["".join(row) for row in marks]


@pytest.mark.parametrize("name", DIAGRAMS)
def test_seki_lives_and_dead_shapes_die(name):
    rows = DIAGRAMS[name].split()
    assert judged(rows) == rows
    swapped = [row.translate(str.maketrans("XOxo#@", "OXox@#")) for row in rows]
    turned = ["".join(column) for column in zip(*swapped[::-1], strict=True)]
    assert judged(turned) == turned


def test_stones_are_dead_even_if_they_can_take_back_their_captor():
    rows = ["..Xooo.o", "..XX.Xoo", "...XXXo.", ".....Xoo", ".X...Xo.", ".....XXo", "......X.", "......X."]
    assert judged(rows) == rows


def test_eyes_in_a_seki_count_and_shared_liberties_do_not():
    game = outplay.load(
        "go:komi=0", board := position(f"..#.@.@ ####@@@ OOOOXXX OOOOXXX {SPLIT_WALL}".split())
    )
    black_eyes, white_eyes = 2 + 2, 1 + 2
    assert Status(game).black_margin() == board.count("X") + black_eyes - board.count("O") - white_eyes


def test_a_fight_too_hard_to_read_is_left_to_the_playouts(monkeypatch):
    monkeypatch.setattr("outplay.games.go.status.MOST_POSITIONS", 0)
    for name in "no eyes", "one eye":
        assert judged(rows := DIAGRAMS[name].split()) == rows
