import pytest
from plain_go import names
from sgfmill import sgf, sgf_moves

import outplay
from outplay import history, records
from outplay.games.go import positions, sgf_syntax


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
        ("(;SZ[7]HA[2];W[dd])", "......./......./....X../......./..X..../......./....... white D4"),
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


def test_names_are_decoded_as_stated(read):
    [record] = read("(;CA[Shift_JIS]PB[井山]PW[山下])".encode("shift_jis"))
    assert record.text == "井山 v 山下"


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
    monkeypatch.setattr(sgf_syntax, "LARGEST_GAME", 64)
    data = b"(;SZ[9];B[aa];W[bb])\n" * 50
    found = list(sgf_syntax.games(data[start : start + 7] for start in range(0, len(data), 7)))
    assert [(line, len(nodes)) for line, nodes in found] == [(line, 3) for line in range(1, 51)]


def test_a_plain_file_holds_a_position_a_line(read):
    assert [record.game.format_position() for record in read("d4 E5\n.X./.../... white\n")] == [
        "D4 E5",
        ".X./.../... white",
    ]


def test_a_match_is_exported_as_sgf(tmp_path):
    path, played = tmp_path / "match.sgf", []
    game = "go:size=7,komi=0.5,handicap=2"
    outplay.match(game, "random", "random", games=2, seed=1, export=path, on_game=played.append)
    for record, original in zip(records.read(str(path), outplay.load("go")), played, strict=True):
        assert record.game.format_position().split()[3:] == original["moves"]
        assert record.game.payoff(0) == original["payoffs"][0]
        assert float(record.tags["Result"].replace("B", "").replace("W+", "-")) == original["payoffs"][0]
    assert sgf.Sgf_game.from_bytes(path.read_bytes()).get_handicap() == 2
