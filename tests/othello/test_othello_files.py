"""Othello's files, published and made up."""

import pytest

import outplay
from outplay.core import history
from outplay.formats import records
from outplay.formats.othello import ggf
from outplay.games.othello import Othello

START = "-" * 27 + "OX------XO" + "-" * 27
GGF_START = "BO[8 " + " ".join(START[row : row + 8] for row in range(0, 64, 8)).replace("X", "*") + " *]"


@pytest.fixture
def read(tmp_path):
    def read(text, size=8, encoding="utf-8"):
        (tmp_path / "file").write_bytes(text.encode(encoding))
        return list(records.read(str(tmp_path / "file"), Othello(size)))

    return read


def after(moves):
    return outplay.load("othello", moves).format_position()


def found(read_records):
    return [str(r.game) if isinstance(r.game, Exception) else r.game.format_position() for r in read_records]


def test_every_wthor_game_ends_with_its_result(shared):
    games = list(records.read(str(shared / "data/othello/WTH_1980.pgn"), Othello()))
    assert [record.number for record in games] == list(range(1, 161))
    for record in games:
        black, white = map(int, record.tags["Result"].split("-"))
        assert (list(record.game.moves()), record.game.payoff(0)) == ([], black - white)


def test_every_ggf_game_ends_with_its_result(shared):
    games = list(records.read(str(shared / "data/othello/ggs-games.ggf"), Othello()))
    assert [record.line for record in games] == list(range(1, 7))
    for record in games:
        assert (list(record.game.moves()), record.game.payoff(0)) == ([], float(record.tags["Result"]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_a_suite_gives_its_best_moves_and_value(read, encoding):
    text = f"% Problèmes\r\n{START} X; D3:-2; c4:+4; F5:+4;\r\n\r\n{START} O\t-6\r\n{START} X; A1:+2;\r\n"
    first, second, third = read(text, encoding=encoding)
    assert (first.expected, [first.game.format_move(move) for move in first.best]) == (4, ["c4", "f5"])
    assert (second.line, second.expected, second.best, second.game.player) == (4, -6, (), 1)
    assert "among the scores, 'A1' is illegal" in str(third.game)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("f5d6c3", None),
        ("F5 D6 C3  # the Tiger", None),
        ("1. f5 d6 2. c3", None),
        ("f5,d6,c3", None),
        ("f5 d6 c3 -2", -2),
        ('"f5d6c3",2', 2),
        ("f5d6c3 33-31", None),
        ("score;moves\n4;f5 d6 c3", 4),
    ],
)
def test_a_transcript_to_a_line(read, text, value):
    [record] = read(text)
    assert (record.game.format_position(), record.expected) == (after("f5d6c3"), value)


def test_tagged_transcripts_go_on_after_a_bad_one(read):
    games = read(
        '[Black "A"]\n[White "B"]\n1. F5 {best} D6 (1... F6)\n2. C3 33-31\n\n'
        '[Black "C"]\n1. F5 A1\n\n'
        '[Variant "Anti"]\n1. F5\n\n'
        '[Size "6"]\n1. B3\n\n'
        f'[FEN "{after("f5")}"]\nd6c3\n'
    )
    assert found(games) == [
        after("f5d6c3"),
        "move 2: 'A1' is illegal; legal moves: f4 d6 f6",
        "the game is 'Anti', not Othello",
        "the board's size is '6'; use othello:size=6",
        after("f5d6c3"),
    ]
    assert (games[0].text, games[4].start.format_position()) == ("game 1: A v B", after("f5"))
    assert found(read("1. F5 D6\n2. C3\n")) == [after("f5d6c3")]


def test_ggf_games_go_on_after_a_bad_one(read):
    passing = "B[d3]W[c3]B[b3]W[b2]B[f5]W[a3]B[a1]W[c1]"
    games = read(
        f"2 (;GM[Othello]PB[A \\] b]{GGF_START}B[F5//1.5]\nW[d6/-2.00];)(;GM[Othello]{passing}B[PA]W[e3];)\n"
        f"1 (;GM[Othello]{passing}W[e3];)\n"
        "1 (;GM[Othello]B[f5]W[d\n"
        "1 (;GM[Othello]B[f5]B[d6];)\n"
        "1 (;GM[Othello]TY[8a]B[f5];)\n"
        "1 (;GM[Othello]BO[10 - *];)\n"
        "1 (;GM[Amazons];)\n"
        "1 (;GM[Othello]B[f5]"
    )
    assert found(games) == [
        after("f5d6"),
        *[after("d3c3b3b2f5a3a1c1e3")] * 2,
        "cannot read 'W[d\\n1'",
        "move 2: 'd6' is out of turn: White moves",
        "this is anti-Othello, in which the fewest discs win; that is not supported",
        "the board's size is '10'; only 4, 6 and 8 are supported",
        "the game is 'Amazons', not Othello",
        "the game does not end with ;)",
    ]
    assert [(game.line, game.number) for game in games[:3]] == [(1, 1), (2, 2), (3, 3)]
    assert games[0].tags["Black"] == "A ] b"


def test_a_ggf_type_gives_the_size_when_there_is_no_board(read):
    games = read("(;GM[Othello]TY[s8r20]B[f5];)(;GM[Othello]TY[6k]B[d3];)(;GM[Othello]TY[8A];)")
    assert found(games)[:2] == [after("f5"), "the board's size is '6'; use othello:size=6"]
    assert "anti-Othello" in found(games)[2]


def test_a_score_keeps_its_fraction(read):
    [record] = read(f"{START} X; D3:+1.50; C4:+1.75;")
    assert (record.expected, list(map(record.game.format_move, record.best))) == (1.75, ["c4"])


def test_a_ggf_game_may_start_anywhere(read):
    [record] = read("(;GM[Othello]BO[4 -*-- -**- -*O- ---- O]W[a1];)", size=4)
    assert (record.start.format_position(), len(history.moves_played(record.game))) == (
        "-X---XX--XO----- O",
        1,
    )


def test_an_overlong_ggf_game_is_refused_alone(read):
    games = read("(;GM[Othello]C[" + "x\n" * ggf.LONGEST_GAME + "];)(;GM[Othello]B[f5];)")
    assert found(games) == ["the game is longer than the limit of 1,048,576 characters", after("f5")]
    assert games[1].line == ggf.LONGEST_GAME + 1


@pytest.mark.parametrize("position", ["", "-X---XX--XO----O O"])
def test_exported_games_read_back(tmp_path, position):
    path, games = tmp_path / "games.pgn", []
    start = outplay.load("othello:size=4", position)
    outplay.match(start, "random", "random:name=Other", games=8, seed=1, export=path, on_game=games.append)
    read_back = list(records.read(str(path), Othello(4)))
    assert [record.game.payoff(0) for record in read_back] == [game["payoffs"][0] for game in games]
    for record, game in zip(read_back, games, strict=True):
        assert list(map(start.format_move, history.moves_played(record.game))) == game["moves"]
        black, white = map(int, record.tags["Result"].split("-"))
        assert (black + white, black - white) == (16, game["payoffs"][0])
