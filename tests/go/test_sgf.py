import subprocess

import pytest
from plain_go import GNUGO, names
from sgfmill import sgf, sgf_moves

import outplay
from outplay.core import history
from outplay.formats import records
from outplay.formats.go import sgf_syntax
from outplay.games.go import positions


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "games.sgf").write_bytes(data if isinstance(data, bytes) else data.encode())
        return list(records.read(str(tmp_path / "games.sgf"), outplay.load("go")))

    return read


def test_every_sample_ends_as_it_does_in_sgfmill(shared):
    paths = sorted((shared / "data/go").glob("*.sgf"))
    assert paths
    for path in paths:
        [record] = records.read(str(path), outplay.load("go"))
        theirs = sgf.Sgf_game.from_bytes(path.read_bytes(), override_encoding="latin-1")
        board, moves = sgf_moves.get_setup_and_moves(theirs)
        for colour, point in moves:
            if point is not None:
                board.play(*point, colour)
        game = record.game
        stones = {("bw"[colour], game.coordinates(p)) for p, colour in positions.stones_on(game).items()}
        assert stones == set(board.list_occupied_points())
        assert game.payoff(0) == board.area_score() - game.komi
        assert outplay.load("go", game.format_position()).hint_key() == game.hint_key()
        if path.name.startswith("cgos"):
            assert not names(game)
            assert game.payoff(0) == float(record.tags["Result"].replace("B", "").replace("W+", "-"))


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ("(;SZ[9];B[dc];W[tt];B[ii];W[])", "D7 pass J1 pass"),
        ("(;KM[6,5];B[aa])", "komi=6.5 19x19 A19"),
        ("(;AP[foxwq]SZ[9]KM[325])", "komi=6.5"),
        ("(;SZ[9];B[aa](;W[bb];B[cc])(;W[dd]))", "A9 B8 C7"),
        ("(;SZ[3]AB[aa:ab]AW[cc]PL[W])", "X../X../..O white"),
        ("(;SZ[3]AB[aa][bb];W[cc])", "X../.X./... white C1"),
        ("(;SZ[3];B[aa];W[bb];AE[aa]AB[cc];B[ab])", ".../.O./..X A2"),
        ("(;SZ[7]HA[2]KM[7.5];W[dd])", "......./......./....X../......./..X..../......./....... white D4"),
        ("(;SZ[9];W[aa])", "9x9 white A9"),
        ("(;SZ[9];B[aa];B[bb])", "A9 pass B8"),
        ("(;SZ[9];B[aa];W[];W[bb])", "A9 B8"),
        ("(;SZ[9];B[aa];W[];B[];W[bb])", "A9 B8"),
        ("(;SZ[9];B[aa];W[];B[];W[])", "A9 pass pass"),
        ("(;SiZe[9]C[(;B[cc\\]\\\\];Black[aa])", "A9"),
    ],
)
def test_records_read_alike_as_text_and_from_files(read, text, position):
    [record] = read(text)
    assert record.game.format_position() == outplay.load("go", text).format_position() == position
    replayed = record.start
    for move in history.moves_played(record.game):
        assert move in replayed.moves()
        replayed.play(move)
    assert str(replayed) == str(record.game)


@pytest.mark.parametrize(
    ("charset", "name"),
    [
        ("shift_jis", "表"),
        ("shift_jis", "ｱ評x"),
        ("gbk", "乗"),
        ("big5", "功"),
        ("iso2022_jp", "ぽ"),
        ("latin-1", "José"),
        ("utf-8-sig", "李"),
        ("utf-16", "李"),
    ],
)
def test_no_charset_hides_a_move(read, charset, name):
    found = read((f"(;SZ[9]PB[{name}];B[aa]C[{name}];W[bb]C[{name}])\r\n" * 2).encode(charset))
    assert [record.game.format_position() for record in found] == ["A9 B8"] * 2


@pytest.mark.parametrize(
    ("properties", "komi"),
    [
        *((f"KM[{stated}]", 6.5) for stated in ("650", "325", "650.00", "+650", "3.25", "6.50")),
        *((f"KM[{stated}]RU[Chinese]", 7.5) for stated in ("750", "375", "3.75")),
        ("KM[550]", 5.5),
        ("KM[275]", 5.5),
        ("KM[350]", 7),
        ("KM[700]", 7),
        ("KM[-650]", -6.5),
        ("KM[50]AP[GNU Go:3.8]AP[foxwq]", 0.5),
        ("KM[50]", 50),
        ("KM[-100]", -100),
        ("KM[3.75]RU[Japanese]", 3.75),
        (";B[aa];W[bb](;KM[0.5];B[cc])(;KM[6.5];B[dd])", 0.5),
        ("KM[];B[aa];W[bb];KM[5]", 5),
        (";B[aa](;W[bb])(;KM[0.5];W[cc])", 7.5),
        ("HA[0]", 7.5),
        ("HA[1]", 0.5),
        ("HA[2]AB[dd][pp];W[cc]", 0.5),
        (";;HA[+2];W[cc]", 0.5),
        ("HA[2]KM[0]AB[dd][pp]", 0),
        ("HA[3]KM[0.5]RU[Chinese]", 3.5),
        ("HA[3]RU[chinese-ogs]", 3.5),
        ("HA[3]KM[0.5]RU[AGA]", 2.5),
        ("HA[3]KM[0.5]RU[Japanese]", 0.5),
        ("HA[3]KM[0.5]RU[NZ]", 0.5),
        ("HA[1]KM[0.5]RU[Chinese]", 0.5),
    ],
)
def test_white_gets_the_points_that_the_record_means(read, properties, komi):
    [record] = read(f"(;GM[1]SZ[19]{properties})")
    assert record.game.komi == record.start.komi == komi
    assert outplay.load("go", record.game.format_position()).komi == komi


def test_the_players_may_be_named_below_the_root(read):
    [record] = read("(;SZ[9];B[ee](;PB[Ann]PW[Bo]RE[B+R]W[cc])(;PB[Cy]PW[Di]W[gg]))")
    assert (record.text, record.tags["Result"]) == ("game 1: Ann v Bo", "B+R")


@pytest.mark.skipif(GNUGO is None, reason="needs gnugo")
def test_a_handicap_game_without_komi_scores_as_in_gnu_go(read, tmp_path):
    walls = "".join(f";W[f{row}];B[e{row}]" for row in "abcdefghi")
    [record] = read(f"(;GM[1]SZ[9]HA[2]AB[cc][cg]{walls};W[];B[])")
    command = [GNUGO, "--mode", "gtp", "--chinese-rules", "--infile", tmp_path / "games.sgf"]
    theirs = subprocess.run(command, input="final_score\n", capture_output=True, text=True).stdout
    assert theirs.strip() == f"= B+{record.game.payoff(0)}" == "= B+8.5"


def test_names_are_decoded_as_each_game_states(read):
    names = {
        "Shift_JIS": "井山",
        "GB2312": "柯洁",
        "UTF-8": "이세돌",
        "windows-1251": "Илья",
        "EUC-KR": "이창호",
    }
    data = b"".join(f"(;PB[{name}]CA[{charset}]PW[x])".encode(charset) for charset, name in names.items())
    assert [record.tags["Black"] for record in read(data)] == list(names.values())


@pytest.mark.parametrize("stated", ["UTF-8", "ISO-8859-1", "no-such", "hex"])
def test_a_wrong_charset_hides_no_move(read, stated):
    [record] = read(f"(;CA[{stated}]SZ[9];B[aa]C[表];W[bb];B[cc])".encode("shift_jis"))
    assert record.game.format_position() == "A9 B8 C7"


def test_an_older_export_keeps_its_komi(read):
    text = (
        "(;FF[4]AB[ce][ec]CA[UTF-8]GM[1]GN[game 1]HA[2]KM[0.5]PB[random]PL[W]\n"
        "PW[random #2]RE[W+10.5]RU[Chinese]SZ[7];W[gd];B[cb];W[ag];B[ba];W[eg];B[ae];\n"
        "W[dc];B[ca];W[fe];B[de];W[bb];B[cf];W[dd];B[ab];W[bc];B[af];W[gf];B[aa];W[fa];\n"
        "B[ad];W[gb];B[gc];W[cg];B[fb];W[df];B[ea];W[ff];B[fd];W[cd];B[ge];W[da];B[fc];\n"
        "W[ee];B[fg];W[gd];B[db];W[ac];B[];W[bg];B[eb];W[cc];B[ed];W[be];B[];W[bf];B[ge]\n"
        ";W[dg];B[cf];W[bd];B[ce];W[ae];B[gd];W[af];B[];W[gg];B[];W[])"
    )
    ours, theirs = read(text + text.replace("GM[1]", "GM[1]AP[CGoban:3]"))
    assert (ours.game.komi, ours.game.payoff(1), theirs.game.komi) == (0.5, 10.5, 2.5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(;SZ[9];B[aa];W[b", "truncated"),
        ("(;SZ[9];B[aa]", "truncated"),
        ("(;SZ[9];B[aa]C[A good", "truncated"),
        ("(;SZ[9];B[aa]?;W[bb])", "malformed at '?"),
        ("(;SZ[9];B[aa];W[aa])", "move 2, W[aa]: 'A9' is illegal"),
        ("(;SZ[9];B[kk])", "move 1, B[kk]: that is no point of a 9x9 board"),
        ("(;SZ[9]AB[aa]AW[ab][ba])", "A9 has no liberties"),
        ("(;SZ[9]AB[zz])", "AB[zz]"),
        ("(;SZ[21])", "not 21x21"),
        ("(;SZ[9:7])", "square"),
        ("(;SZ[nine])", "size"),
        ("(;SZ[9]KM[lots])", "komi"),
        ("(;SZ[9]KM[655])", "more than the whole board"),
        ("(;GM[2]SZ[8])", "not of Go"),
    ],
)
def test_a_bad_game_is_explained_and_hides_no_other(read, text, message):
    first, bad, last = read(f"Mail header\n(;SZ[9];B[aa])\n{text}\n\n(;FF[4]SZ[9];B[bb])\n")
    assert message in str(bad.game) and (bad.line, bad.number) == (3, 2)
    assert (first.game.format_position(), last.game.format_position(), last.line) == ("A9", "B8", 5)
    with pytest.raises(outplay.NotationError):
        outplay.load("go", text)


def test_every_truncation_is_an_error(read):
    text = "(;SZ[9]C[a\\]b];B[aa](;W[bb])(;W[cc]))"
    for length in range(1, len(text)):
        [record] = read(text[:length])
        assert "truncated" in str(record.game)


def test_a_long_collection_is_read_piece_by_piece(monkeypatch):
    monkeypatch.setattr(sgf_syntax, "LONGEST_GAME", 64)
    text = "(;SZ[9];B[aa];W[bb])\n" * 50
    found = sgf_syntax.games(text[start : start + 7] for start in range(0, len(text), 7))
    assert [(game.line, len(game.entries)) for game in found] == [(line, 2) for line in range(1, 51)]


def test_a_plain_file_holds_a_position_a_line(read):
    assert [record.game.format_position() for record in read("d4 E5\n.X./.../... white\n")] == [
        "D4 E5",
        ".X./.../... white",
    ]


@pytest.mark.parametrize("komi", [0.5, 3.75, 650])
def test_a_match_is_exported_as_sgf(tmp_path, komi):
    path, played = tmp_path / "match.sgf", []
    game = f"go:size=7,komi={komi},handicap=2"
    outplay.match(game, "random", "random", games=2, seed=1, export=path, on_game=played.append)
    for record, original in zip(records.read(str(path), outplay.load("go")), played, strict=True):
        assert record.game.format_position().split()[3:] == original["moves"]
        assert record.game.payoff(0) == original["payoffs"][0]
        assert float(record.tags["Result"].replace("B", "").replace("W+", "-")) == original["payoffs"][0]
    theirs = sgf.Sgf_game.from_bytes(path.read_bytes())
    assert (theirs.get_handicap(), theirs.get_komi(), theirs.root.get("RU")) == (2, komi, "Tromp-Taylor")
