"""PDN 3.0's line comments, set-ups and boards."""

import pytest
from commands import run

import outplay
from outplay.core import notation
from outplay.errors import NotationError
from outplay.formats import records
from outplay.games.checkers import Checkers

OPENED = outplay.load("checkers", "11-15 22-18 15x22").format_position()
SET_UP = '/FEN "B:W18,24:B12,16"/'


@pytest.fixture
def read(tmp_path):
    def games(text):
        (tmp_path / "file").write_text(text)
        return list(records.read(str(tmp_path / "file"), Checkers()))

    return games


@pytest.mark.parametrize(
    "text",
    [
        "1. 11-15 % not 9-13 { or ( or 1-0\n22-18%[x\n2. 15x22 *",
        '[Event "100% {real}"] % a remark\n1. 11-15 {50% sure} 22-18 (23-18 % )\n) 2. 15x22',
        "% no tags or numbers\n11-15\n22-18 15x22 *",
        "  % a long preface\n" * 400 + "1. 11-15 22-18 2. 15x22",
        f"1. 11-15(!) ({SET_UP} 16-20) 22-18 2. 15x22*",
        '/FEN "B:W21-32:B1-12"/ 1. 11-15 22-18 2. 15x22 1/2-1/2',
        '[GameType "21,B,8,8,N1,0"] 1. 11-15 22-18 2. 15x22',
        '[GameType "21,B,8,8,N0,1"] 1. 11-15 22-18 2. 15x22',
        '[GameType "21,W,8,8,N2,0"] 1. 22-18 11-15 2. 18x11',
        '[GameType "21,W,8,8,N2,0"] [FEN "W:W21-32:B1-12"] 1. 22-18 11-15 2. 18x11',
        '[GameType "21,W,8,8,A0,0"] 1. c3-d4 f6e5 2. d4xf6',
        '[GameType "21,B,8,8,A3,0"] 1. f6-e5 c3-d4 2. e5:c3',
    ],
    ids=range(12),
)
def test_one_game_in_many_spellings(read, text):
    (record,) = read(text)
    assert record.game.format_position() == outplay.load("checkers", text).format_position() == OPENED


@pytest.mark.parametrize(
    "text",
    [
        f"1. 11-15 23-18 {SET_UP} 2. 16-20 *",
        f"{SET_UP} 1. 16-20 *",
        f"1. 11-15{SET_UP}16-20",
        '1. 11-15 / FEN\n"B:W18,24:\nB12,16"\n/ 16-20',
        f'[FEN "W:W32:B1"] 1... 32-28 /FEN "W:W30:B2"/ {SET_UP} 16-20',
        '[FEN "W:W18,24:B12,16"] /FEN "B::"/ 16-20',
        '[FEN "?:W18:B12,16:W24"] 16-20',
    ],
)
def test_a_game_goes_on_from_its_last_set_up(read, text):
    (record,) = read(text)
    assert record.start.format_position() == "B:W18,24:B12,16"
    assert notation.words_played(record.game) == ["16-20"]
    assert (
        record.game.format_position() == outplay.load("checkers", text).format_position() == "W:W18,24:B12,20"
    )


def test_an_algebraic_board_gets_the_usual_names(read):
    (record,) = read('[GameType "21,W,8,8,A0,0"] [White "Ann"] [FEN "B:Wa1,Kg1:Bh8"] h8-g7')
    assert (record.tags["Black"], record.start.format_position()) == ("Ann", "W:W29:BK1,4")
    assert record.game.format_position() == "B:W25:BK1,4"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('1. 11-15 /FEN "B:W18:B1" 1-5', "never closed"),
        ('1. 11-15 /FEN "B:W18:B18"/', "two pieces on square 18"),
        (f"1. 11-19 {SET_UP} 16-20", "'11-19' is illegal"),
        ('[GameType "21,B,10,10,N1,0"] 1. 11-15', "8 by 8"),
        ('[GameType "21,W,8,8,A0,0"] 1. a2-b3', "'a2' is no square"),
    ],
)
def test_a_fault_spoils_one_game(read, text, reason):
    bad, good = read(f'[Event "a"]\n{text}\n\n[Event "b"]\n1. 11-15 22-18 2. 15x22 *')
    assert isinstance(bad.game, NotationError)
    assert reason in str(bad.game)
    assert good.game.format_position() == OPENED


def test_a_list_of_positions_may_have_a_line_comment(read):
    found = read("% two ballots\n11-15\n9-13\n")
    assert [notation.words_played(record.game) for record in found] == [["11-15"], ["9-13"]]


def test_a_review_of_a_game_with_a_set_up_replays(read, tmp_path):
    read(f'[FEN "B:W32:B1"]\n1. 1-5 {{gone}} {SET_UP} 2. 16-20 {{kept}} *')
    arguments = (
        "review",
        "checkers",
        "--file",
        tmp_path / "file",
        "--depth",
        1,
        "--out",
        tmp_path / "out.pdn",
    )
    assert run(*arguments, env={"OUTPLAY_COMPILE": "0"}).returncode == 0
    (record,) = read((tmp_path / "out.pdn").read_text())
    assert record.game.format_position() == "W:W18,24:B12,20"
    assert [entry.comments[-1] for entry in record.transcript.entries if entry.move] == ["gone", "kept"]
