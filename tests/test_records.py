"""Records that lose nothing, and tables that are not misread."""

import json
import subprocess
import sys

import pytest
from commands import answers, run

import outplay
from outplay.formats import records

FEN = "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3"
VERSION_1 = (
    '{"format": "outplay-record", "version": 1, "game": "outplay:connect4", "settings": {"width": 9},\n'
    ' "tags": {"Result": "*"}, "own": [1],\n'
    ' "moves": ["5", {"move": "9", "glyphs": [2], "comments": ["Far"], "variations": [{"moves": ["5"]}]}]}\n'
)


def read(tmp_path, name, text):
    (path := tmp_path / "file").write_text(text, "utf-8")
    return list(records.read(str(path), outplay.load(name)))


def reviewed(tmp_path, name, text, status=0):
    (path := tmp_path / "in").write_text(text, "utf-8")
    limit = ["--nodes", 50] if name == "go" else ["--depth", 1]
    done = run(
        "review", name, "--file", path, "--out", tmp_path / "out", *limit, env={"OUTPLAY_COMPILE": "0"}
    )
    assert done.returncode == status, done.stderr
    return " ".join((tmp_path / "out").read_text("utf-8").split())


@pytest.mark.parametrize(
    ("name", "text", "position"),
    [
        ("chess", f"FEN,Evaluation\n{FEN},+20\n", FEN),
        ("chess", f"name,fen\nPuzzle #1,{FEN}\n", FEN),
        ("chess", "eco\tname\tpgn\nC44\tKing's Knight: Normal\t1. e4 e5 2. Nf3 Nc6\n", FEN),
        ("chess", "e4,e5,Nf3,Nc6\n", FEN),
        ("go", "D4,E5\n", "D4 E5"),
        ("connect4", "#,position,value\n1,4453,-2\n", "4453"),
        ("connect4", "num_moves,moves,score\n11,44455554221,-15\n", "44455554221"),
        ("connect4", "4 4 5 5 18\n", "4455"),
        ("connect4", "My list\r\n\r\nSCORE;MOVES\r\n;\r\n18;4455\r\n", "4455"),
    ],
)
def test_a_table_is_read_from_the_right_column(tmp_path, name, text, position):
    pytest.importorskip("chess")
    [record] = read(tmp_path, name, text)
    assert record.game.format_position() == outplay.load(name, position).format_position()


def test_a_doubt_names_the_columns(tmp_path):
    with pytest.raises(outplay.NotationError, match="'moves_a', 'moves_b'"):
        read(tmp_path, "connect4", "moves_a,moves_b\n44,45\n")


@pytest.mark.parametrize(
    ("name", "text", "position"),
    [
        ("chess", "1. e4 -- 2. d4 Z0 *", "rnbqkbnr/pppppppp/8/8/3PP3/8/PPP2PPP/RNBQKBNR w"),
        ("chess", "1. e4 e5 2. Bb5N *", "rnbqkbnr/pppp1ppp/8/1B2p3/4P3/8/PPPP1PPP/RNBQK1NR b"),
        ("go", "(TE[Kisei]SZ[9];B[dd];W[ee])", "D6 E5"),
        ("go", "(;sz[9];b[dd];w[ee])", "D6 E5"),
    ],
)
def test_what_other_programs_write_is_read(tmp_path, name, text, position):
    pytest.importorskip("chess")
    [record] = read(tmp_path, name, text)
    assert position in record.game.format_position()


def test_a_move_out_of_turn_keeps_its_number(tmp_path):
    [record] = read(tmp_path, "go", "(;SZ[9];B[dd];B[ee];W[cc];W[dd])")
    assert "move 4, W[dd]" in str(record.game)


@pytest.mark.parametrize(
    ("name", "parts", "status"),
    [
        (
            "chess",
            ["{Before}", '[White "A"]', "1. e4 $14", "(1. d4 {Queen}", "1... d5)", "e5", "1-0", "{After}",
             '[White "Broken"]', "1. Ke5 {Lost?} *"],
            2,
        ),
        ("checkers", ['[Black "A"]', "1. 11-15 $1", "(1. 9-14 {Other})", "23-19", "*"], 0),
        ("go", ["(;SZ[5]", "XX[own]", ";B[bb]", "TR[aa]", "(;W[cc]", ")", "(;W[dd]", "C[Other])", ")"], 0),
    ],
)  # fmt: skip
def test_a_review_keeps_all_that_was_written(tmp_path, name, parts, status):
    pytest.importorskip("chess")
    text = reviewed(tmp_path, name, "\n".join(parts), status).replace(" ", "")
    assert [part for part in parts if part.replace(" ", "") not in text] == []


def test_a_review_does_not_replace_its_standard_input(tmp_path):
    (path := tmp_path / "games.txt").write_text("1253\n")
    command = [
        sys.executable,
        "-m",
        "outplay",
        "review",
        "tictactoe",
        "--file",
        "-",
        "--out",
        path,
        "--force",
    ]
    with path.open() as given:
        assert subprocess.run(command, stdin=given, capture_output=True).returncode == 2
    assert path.read_text() == "1253\n"


def test_a_record_of_version_1_opens_whole(tmp_path):
    [record] = read(tmp_path, "connect4", VERSION_1)
    assert (record.game.width, record.game.format_position()) == (9, "59")
    again = json.loads(reviewed(tmp_path, "connect4", VERSION_1))
    last = again["moves"][1]
    assert (again["settings"], again["own"]) == ({"width": 9}, [1])
    assert (last["glyphs"][0], last["comments"][-1], last["variations"][0]) == (2, "Far", {"moves": ["5"]})


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 1', '"version": 2', "upgrade Outplay"),
        ("outplay:connect4", "outplay:hex", "of 'hex', not 'connect4'"),
        ('"width": 9', '"width": 9000', "cannot make"),
        ('"glyphs": [2]', '"glyphs": "?"', "'glyphs' cannot be"),
        ("]}]}]}", "]}]}", "not valid JSON"),
    ],
)
def test_a_bad_record_hides_no_other(tmp_path, old, new, words):
    bad, good = read(tmp_path, "connect4", VERSION_1.replace(old, new) + VERSION_1)
    assert words in str(bad.game) and good.game.width == 9


def test_an_export_carries_its_settings(tmp_path):
    path = tmp_path / "games.json"
    run("match", "kalah:seeds=1,pits=3", "random", "random", "--games", 2, "--export", path)
    games = answers("show", "kalah", "--file", path)
    assert [len(game["position"].split(",")) for game in games] == [7, 7]
    assert all(game["payoffs"] for game in games)
