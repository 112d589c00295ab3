import copy
import pickle
import random
import subprocess

import pytest
from plain_go import GNUGO, PlainGo, names

import outplay

KO = "D4 E4 C5 F5 D6 E6 E5 D5"
"""White has just taken E5."""


@pytest.mark.parametrize(("size", "games"), [(2, 40), (3, 30), (5, 6), (9, 1)])
def test_random_games_agree_with_flood_fill(size, games):
    dice, repeats = random.Random(size), 0
    for _ in range(games):
        game, plain = outplay.load(f"go:size={size},komi=0.5"), PlainGo(size)
        while legal := names(game):
            assert legal == plain.legal()
            repeats += len(plain.options()) >= len(legal)
            passes = dice.random() < 0.03
            name = dice.choice([*sorted(legal - {"pass"})] * (not passes) or ["pass"])
            game.play(game.parse_move(name))
            plain.play(name)
            if game.past_count > 150:
                break
        assert (game.payoff(0), game.payoff(1)) == (plain.margin() - 0.5, 0.5 - plain.margin())
    assert repeats or size > 3


@pytest.mark.parametrize("size", [2, 5, 7, 9])
def test_liberties_and_ataris_are_kept_up_to_date(size):
    game, dice = outplay.load(f"go:size={size}"), random.Random(size)
    for _ in range(200):
        game.play(dice.choice([move for move in game.moves() if move] or [0]))
        game.passes = 0
        for colour in (0, 1):
            counts = {}
            for chain in {game.chains[point] for point in game.points() if game.colours[point] == colour}:
                beside = {stone + step for stone in game.stones_of(chain) for step in game.steps}
                liberties = beside & set(game.empties[: game.empty_count])
                assert set(game.liberties_of(chain)) == liberties
                assert game.liberty_counts[chain] == len(liberties)
                counts[chain] = len(liberties)
            assert set(game.chains_in_atari(colour)) == {chain for chain in counts if counts[chain] == 1}


@pytest.mark.skipif(GNUGO is None, reason="needs gnugo")
@pytest.mark.parametrize(("size", "games"), [(3, 20), (9, 3), (19, 1)])
def test_random_games_agree_with_gnu_go(size, games):
    dice, commands, expected = random.Random(size), [f"boardsize {size}"], []
    for _ in range(games):
        game = outplay.load(f"go:size={size}")
        commands.append("clear_board")
        while (points := names(game) - {"pass"}) and game.past_count < 500:
            colour, name = "bw"[game.player], dice.choice(sorted(points))
            commands += [f"1 all_legal {colour}", f"play {colour} {name}"]
            expected.append(points)
            game.play(game.parse_move(name))
    program = [GNUGO, "--mode", "gtp", "--positional-superko"]
    replies = subprocess.run(program, input="\n".join(commands) + "\n", capture_output=True, text=True).stdout
    assert [set(reply.split()[1:]) for reply in replies.split("\n\n") if reply.startswith("=1")] == expected


def test_a_ko_is_remembered_through_loading_playing_and_copying():
    loaded, played = outplay.load("go", KO), outplay.load("go")
    for name in KO.split():
        played.play(played.parse_move(name))
    reread = outplay.load("go", loaded.format_position())
    for game in loaded, played, reread, copy.deepcopy(loaded), pickle.loads(pickle.dumps(played)):
        assert "E5" not in names(game)
    assert "E5" in names(outplay.load("go", f"{KO} A1 J9"))


def test_superko_forbids_a_longer_cycle():
    with pytest.raises(outplay.IllegalMoveError, match=r"move 7: 'A1' is illegal: .* repeat"):
        outplay.load("go:size=2", "A1 B2 B1 A2 A1 B1 A1")


def test_only_the_latest_positions_are_remembered():
    game, dice = outplay.load("go:size=5"), random.Random(1)
    for _ in range(3000):
        game.passes = 0
        game.play(dice.choice(list(game.moves())))
        assert game.key in game.past
    assert game.past_count > game.memory == 1024


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ("D4 d4", "move 2: 'D4' is illegal: the point is taken"),
        ("A2 E5 B1 A1", "suicide"),
        ("I5", "without the letter I"),
        ("K1", "the board goes from A1 to J9"),
        ("A0", "the board goes from"),
        ("pass pass D4", "the game is over"),
        ("XO./O../...", "the black stone on A3 has no liberties"),
        ("OX./X../...", "the white stone on A3 has no liberties"),
        ("XX/XX", "no liberties"),
        ("X../.O./..", "must be square"),
        ("X?./.../...", "is not a board"),
        ("20x20", "from 2x2 to 19x19"),
    ],
)
def test_a_bad_position_names_its_cause(position, message):
    with pytest.raises(outplay.NotationError, match=message):
        outplay.load("go", position)


@pytest.mark.parametrize(
    "parameters",
    ["size=1", "size=20", "size=9.0", "komi=1e999", "komi=true", "handicap=10", "size=8,handicap=5"],
)
def test_bad_parameters_are_refused(parameters):
    with pytest.raises(outplay.ArgumentError, match=parameters.split(",")[-1].partition("=")[0]):
        outplay.load(f"go:{parameters}")


@pytest.mark.parametrize(
    "position", ["", "D4 pass E5", "13x13 N13", "komi=-3.25 5x5 white C3", ".X./XO./... white B1 pass"]
)
def test_positions_are_written_as_they_are_read(position):
    assert outplay.load("go", position).format_position() == position


def test_a_handicap_is_placed_and_white_begins():
    game = outplay.load("go:handicap=3", "E5")
    assert names(outplay.load("go")) - names(game) == {"C3", "G7", "C7", "E5"}
    assert game.player == 0 and str(game).count("X ") == 3 + 1 and "(O)" in str(game)


def test_two_passes_end_the_game_with_dead_stones_counted():
    game = outplay.load("go:komi=2", "..XO./..XO./O.XO./..XO./..XO. pass pass")
    assert not names(game) and game.payoff(0) == 5 - 11 - 2
