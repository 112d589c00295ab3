"""`load`, the built-in games' notation, and files of positions."""

import pytest
from commands import write_race

import outplay
from outplay.formats import records, tables


@pytest.mark.parametrize(
    ("name", "position"),
    [
        ("tictactoe", "152"),
        ("connect4", "4453"),
        ("connect4:width=12,height=4", "12 1 12"),
        ("kalah:pits=3", "4,0,5,1/5,5,4,0/1"),
    ],
)
def test_positions_round_trip(name, position):
    assert outplay.load(name, position).format_position() == position


def test_kalah_reads_moves_too():
    assert outplay.load("kalah:pits=3", "2").format_position() == "4,0,5,1/5,5,4,0/1"
    with pytest.raises(outplay.NotationError, match="3 pits and the store"):
        outplay.load("kalah:pits=3", "4,4/4,4/0")


def test_a_file_can_name_its_class_and_parameters(tmp_path):
    path = write_race(tmp_path)
    assert outplay.load(f"{path}:start=2", "1 2").total == 5
    path.write_text(path.read_text() + "\nclass Other(Race):\n    pass\n")
    assert type(outplay.load(f"{path}:Other:start=3")).__name__ == "Other"
    for text, message in [
        ("", "several games"),
        (":Otter", "Did you mean 'Other'"),
        (":Race:start=x", "must be a number"),
    ]:
        with pytest.raises(outplay.ArgumentError, match=message):
            outplay.load(f"{path}{text}")


def read(tmp_path, data, game="connect4"):
    path = tmp_path / "positions"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return [
        (record.game.format_position(), record.expected)
        if isinstance(record.game, outplay.Game)
        else record.line
        for record in records.read(str(path), outplay.load(game))
    ]


CLEAN = "4455 18\n4 -1\n44455554221 -15\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        f"# caf\xe9\n{CLEAN}".encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  # why\n\n \n"),
        CLEAN.replace("-", "\u2212").replace(" ", "\xa0"),
        *(CLEAN.replace(" ", mark) for mark in ("\t", ",", ";", ", ", " ; ", "   ")),
        *(f"moves score\n{CLEAN}".replace(" ", mark) for mark in " \t,;"),
        "sep=;\nMy test set;\n;\n" + f"Position Value\n{CLEAN}".replace(" ", ";"),
        '"4455","18",\n"4","-1",\n,,\n"44455554221","-15",\n',
        "id,score,moves\n1,18,4455\n2,-1,4\n3,-15,44455554221\n",
    ],
)
def test_files_as_people_save_them(tmp_path, data):
    assert read(tmp_path, data) == [("4455", 18), ("4", -1), ("44455554221", -15)]


def test_moves_may_be_spaced_out(tmp_path):
    assert read(tmp_path, "4 4 5 3\n4,4,5\n") == [("4453", None), ("445", None)]


def test_a_bad_first_line_is_not_taken_for_a_header(tmp_path):
    assert read(tmp_path, "abc 3\n44x 1\n44\n") == [1, 2, ("44", None)]


def test_cells_that_a_spreadsheet_spoilt_are_errors(tmp_path):
    assert read(tmp_path, "44,1\n,4\n#N/A,4\n4.4E+20,1\n") == [("44", 1), 2, 3, 4]


def test_positions_with_spaces_or_commas(tmp_path):
    race = write_race(tmp_path)
    assert read(tmp_path, "1 2\n1 2\t-1\n2 2;1\n1 1,1\n1 2 9\n", race) == [
        ("1 2", None),
        ("1 2", -1),
        ("2 2", 1),
        ("1 1", 1),
        5,
    ]
    kalah = "4,0,5,1/5,5,4,0/1"
    assert read(tmp_path, f'{kalah}\n{kalah} 2\n"{kalah}",2\n', "kalah:pits=3") == [
        (kalah, None),
        (kalah, 2),
        (kalah, 2),
    ]


def test_a_game_may_have_both_a_one_word_position_and_spaced_moves(tmp_path):
    found = read(tmp_path, "roll 3 hold\n22,0/5/1 0.5\nroll 9\n", "pig")
    assert found == [("3,0/0/1", None), ("22,0/5/1", 0.5), 3]


def test_files_that_are_not_text_are_refused(tmp_path):
    with pytest.raises(outplay.NotationError, match="spreadsheet"):
        read(tmp_path, b"PK\x03\x04rest")
    with pytest.raises(outplay.NotationError, match="binary"):
        read(tmp_path, b"\xe8\xe5r\xa5zx\x06\xd4\0\x02\0\0\0\0" * 4)


def test_a_line_over_the_limit_is_one_bad_record(tmp_path):
    assert read(tmp_path, f"44\n{'4' * 3 * tables.LONGEST_LINE}\n45\n") == [("44", None), 2, ("45", None)]
