"""Moves, FEN and PDN."""

import pytest

import outplay
from outplay.core import history
from outplay.errors import IllegalMoveError, NotationError
from outplay.formats import records
from outplay.games.checkers import Checkers

FORK = "B:W14,15,22,23:B10"


def load(position):
    return outplay.load("checkers", position)


def read(path):
    return list(records.read(str(path), Checkers()))


@pytest.mark.parametrize(
    "text",
    [
        "W:W18,19,20,K27:B12,K22,K23",
        "W:BK23,K22,12:WK27,20,19,18.",
        ' "w : W 18 - 20, k 27 : B12, K22-23 ." ',
        "W:W18-20,K27,:B12,K22-K23:H0:F1",
        '[FEN "W:W18-20,K27:B12,K22,K23"]',
    ],
)
def test_fen_as_people_write_it(text):
    game = load(text)
    assert (game.format_position(), history.moves_played(game)) == ("W:W18,19,20,K27:B12,K22,K23", [])


@pytest.mark.parametrize(
    "text",
    ["11-15 22-18 15x22", "1. 11-15 22-18 2. 15-22 *", "1.11x15, 22-18; 15X22!", "11 - 15 22\u201318 15:22"],
)
def test_a_position_as_moves(text):
    assert load(text).format_position() == "W:W21,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,12,22"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("B:W18:B18", "two pieces on square 18"),
        ("B:W18,18:B1", "two pieces on square 18"),
        ("B:W3:B9", "White's man on 3 would have been crowned"),
        ("B:W18:B30", "Black's man on 30 would have been crowned"),
        ("B:W32:B1-13", "Black has 13 pieces"),
        ("B:W33:B1", "no square 33"),
        ("B:W0:B1", "no square 0"),
        ("B:W21-99999999:B1", "no square 99999999"),
        ("B:W30-21:B1", "runs backwards"),
        ("B:Wa3:B1", "'A3' is not a square"),
        ("X:W21:B1", "side to move"),
        ("B:W21", "one list of squares for W and one for B"),
        ("B:W21:W22", "one list of squares for W and one for B"),
        ("B:W:B1", "White has no pieces"),
        ("hello", "give a FEN"),
        ("11-15 11-16", "move 1 for White: '11-16' is illegal"),
        ("11-15 22-18 9-13", "a capture is compulsory"),
        ("11-15 e4", "cannot read 'e4' as a move"),
    ],
)
def test_bad_positions_are_refused_with_the_reason(text, reason):
    with pytest.raises(NotationError, match=reason):
        load(text)


def test_a_jump_by_its_ends():
    game = load("B:W14,22,32:B10")
    assert {game.format_move(game.parse_move(text)) for text in ("10x26", "10-26", "10x17x26")} == {
        "10x17x26"
    }
    with pytest.raises(NotationError, match="ambiguous: it could be 10x17x26 or 10x19x26"):
        load(FORK).parse_move("10x26")
    with pytest.raises(IllegalMoveError, match="must go on, as 10x17x26"):
        load(FORK).parse_move("10x17")


def test_the_picture_numbers_the_squares():
    lines = str(load("W:WK5:B1")).splitlines()
    assert [line.split() for line in lines[:2]] == [list("b...1234"), list("W...5678")]


def test_a_file_with_good_and_bad_games(tmp_path):
    path = tmp_path / "games.pdn"
    text = (
        '[Black "José"]\n1. 11-15 {good} 22-18 (23-18 2. 9-14) 2. 15x22 2-0\n\n'
        f'[FEN "{FORK}"]\n1. 10x26 *\n\n'
        '[GameType "20"]\n1. 32-28 *\n\n'
        '[GameType "21,B,8,8,N1,0"]\n[FEN "W:W18:B1."]\n1... 18-14 2. 1- 6\n'
    )
    path.write_bytes(text.replace("\n", "\r\n").encode("latin-1"))
    first, ambiguous, foreign, last = read(path)
    assert (first.tags, len(history.moves_played(first.game))) == ({"Black": "José", "Result": "2-0"}, 3)
    assert (ambiguous.number, ambiguous.line) == (2, 5)
    assert str(ambiguous.game).startswith("move 1 for Black: '10x26' is ambiguous")
    assert "international draughts" in str(foreign.game)
    assert (last.start.format_position(), last.game.format_position()) == ("W:W18:B1", "W:W14:B6")


def test_a_problem_may_leave_a_man_uncrowned():
    game = load('[FEN "W:W1,18:B2"]')
    assert [game.format_move(move)[:2] for move in game.moves()] == ["18", "18"]


def test_a_file_of_positions(tmp_path):
    path = tmp_path / "positions.txt"
    path.write_text("W:W18,19:B1\nB:W30:B1,40\n11-15 23-18\nB:W30:B1,2\n")
    good, bad, moves, last = (record.game for record in read(path))
    assert (good.format_position(), last.format_position()) == ("W:W18,19:B1", "B:W30:B1,2")
    assert "no square 40" in str(bad)
    assert len(history.moves_played(moves)) == 2


def test_a_match_from_ballots_exports_games_that_replay(tmp_path):
    ballots, export, games = tmp_path / "ballots.tsv", tmp_path / "games.pdn", []
    ballots.write_text("acf_number\tmoves\tclass\tname\n4\t9-13 22-17 13x22\tcrossboard\t\n")
    outplay.match(
        "checkers",
        "pvs:depth=4",
        "random",
        games=2,
        seed=1,
        openings=ballots,
        export=export,
        on_game=games.append,
    )
    found = read(export)
    assert (found[0].tags["Result"], found[0].tags["White"]) == ("1-0", "random")
    for record, game in zip(found, games, strict=True):
        words = [record.game.format_move(move) for move in history.moves_played(record.game)]
        assert words == game["moves"] and words[:3] == ["9-13", "22-17", "13x22"]


@pytest.mark.parametrize(
    ("name", "count", "faulty"),
    [
        ("oca-sample.pdn", 43, []),
        ("tricks-traps-and-shots.pdn", 91, [57, 90]),  # one game starts on the last line of another
        ("beginner-problems.pdn", 58, []),
        ("tinsley.pdn", 362, []),
        ("three-move-ballots.tsv", 174, []),
    ],
)
def test_published_records_replay(shared, name, count, faulty):
    found = read(shared / "data" / "checkers" / name)
    assert len(found) == count
    assert [record.number for record in found if not isinstance(record.game, Checkers)] == faulty
