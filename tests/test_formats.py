"""A user's game with files of its own, and the decoding that every format shares."""

import json
import subprocess
import sys

import pytest

import outplay
from outplay.formats import Format, decoding, records

RACE = """
import outplay
from outplay.formats import Format, Record


class Logbook(Format):
    suffix = "log"

    def read(self, start, file, head):
        return self.games(start, file) if head.startswith("race") else None

    def games(self, start, file):
        for number, title in enumerate(file, 1):
            game, steps = Race(), next(file).split()
            try:
                game.parse_position(" ".join(steps))
            except outplay.NotationError as error:
                game = error
            yield Record(2 * number - 1, title[5:].strip(), game, number=number)

    def write(self, first, transcript):
        names = " v ".join(transcript.tags.get(side, "?") for side in first.hint_sides)
        steps = (entry.word + "?" * len(entry.glyphs) for entry in transcript.entries)
        return f"race {names}\\n{' '.join(steps)}"


class Race(outplay.Game):
    hint_sides = ("Hare", "Tortoise")

    def __init__(self):
        self.left, self.player = 7, 0

    def moves(self):
        return [step for step in (1, 2) if step <= self.left]

    def play(self, step):
        self.left -= step
        self.player = 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1

    def hint_format(self):
        return Logbook()
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "race.py").write_text(RACE)

    def run(*arguments, status=0, stdin=None):
        command = [sys.executable, "-m", "outplay", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, input=stdin, encoding="utf-8")
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    return run


def test_a_users_format_is_read(run, tmp_path):
    (tmp_path / "a.log").write_bytes("race Zoë\r\n1 2\r\nrace bad\r\n3\r\n".encode("utf-16"))
    shown = run("show", "race.py", "--file", "a.log", status=2)
    assert "Zoë" in shown and "Hare to move" in shown
    assert "a.log, line 3, game 2: move 1: '3' is illegal" in shown


def test_a_format_may_leave_a_file_to_be_read_as_a_table(run):
    assert json.loads(run("show", "race.py", "--file", "-", "--json", stdin="2 2\n"))["position"] == "2 2"


def test_a_users_format_gives_openings_and_takes_a_match(run, tmp_path):
    (tmp_path / "a.log").write_text("race one\n1 2\n")
    game, played, files = (
        f"{tmp_path}/race.py",
        [],
        {"openings": tmp_path / "a.log", "export": tmp_path / "b"},
    )
    outplay.match(game, "random", "random", games=2, seed=1, on_game=played.append, **files)
    assert all(record["moves"][:2] == ["1", "2"] for record in played)
    text = (tmp_path / "b").read_text()
    assert text == "".join(f"race {' v '.join(r['players'])}\n{' '.join(r['moves'])}\n\n" for r in played)


def test_a_users_format_takes_a_review(run, tmp_path):
    run("review", "race.py", "--moves", "2 2 1 2", "--depth", "8", "--out", "b.log")
    assert (tmp_path / "b.log").read_text() == "race ? v ?\n2? 2 1 2\n\n"


class Pile(outplay.Game):
    """It reads a position that it cannot write."""

    def __init__(self):
        self.left, self.player = 9, 0

    def moves(self):
        return [1] * bool(self.left)

    def play(self, step):
        self.left -= step
        self.player = 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1

    def parse_position(self, text):
        self.left = int(text)


def test_an_opening_that_the_game_cannot_write_is_still_played(tmp_path):
    (tmp_path / "a").write_text("4\n")
    played = []
    outplay.match(Pile(), "random", "random", games=2, openings=tmp_path / "a", on_game=played.append)
    assert [len(record["moves"]) for record in played] == [4, 4]


class Lines(Format):
    def read(self, start, file, head):
        return file


@pytest.mark.parametrize(
    ("given", "message"), [("pgn", "must return a Format"), (Lines(), "must give Records")]
)
def test_a_faulty_format_is_named(tmp_path, given, message):
    game = type("Faulty", (Pile,), {"hint_format": lambda self: given})()
    (tmp_path / "a").write_text("4\n")
    with pytest.raises(outplay.GameError, match=message):
        list(records.read(str(tmp_path / "a"), game))


def text_of(tmp_path, data, encoding=None):
    (tmp_path / "a").write_bytes(data)
    with (tmp_path / "a").open("rb") as raw:
        return decoding.as_text(raw, "a", Format(), encoding)[0].read()


@pytest.mark.parametrize(
    "text", ["4\n", "44\n", "1. e4 ½-½", "Peña “è” 4\n" * 9000, "4" * 99_999 + "\né"], ids=len
)
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_usual_encodings_are_found(tmp_path, text, encoding):
    assert text_of(tmp_path, text.encode(encoding)) == text


def test_a_stray_null_or_a_lone_mark_is_not_misread(tmp_path):
    assert text_of(tmp_path, b"44\0 1\n45 2\n") == "44\0 1\n45 2\n"
    assert text_of(tmp_path, "".encode("utf-16")) == ""


def test_no_character_is_cut_in_a_very_long_line(tmp_path):
    text = "李世 " * (decoding.LONGEST_BLOCK // 3)
    assert text_of(tmp_path, text.encode()) == text


def test_the_encoding_can_be_given(tmp_path):
    assert text_of(tmp_path, "Карпов".encode("koi8-r"), "KOI8-R") == "Карпов"
    with pytest.raises(outplay.NotationError, match="a is not in utf-8: it has e9 after 'caf'"):
        text_of(tmp_path, b"caf\xe9\n", "utf-8")
    for name in ("klingon", "hex", "", "\0"):
        with pytest.raises(outplay.ArgumentError, match="unknown encoding"):
            text_of(tmp_path, b"4", name)


@pytest.mark.parametrize(
    "command",
    [
        "show tictactoe",
        "best tictactoe --depth 1",
        "solve tictactoe",
        "perft tictactoe --depth 1",
        "review tictactoe --depth 1",
        "explain tictactoe --depth 1",
        "match tictactoe random random --games 2",
    ],
)
def test_every_command_takes_the_encoding(run, tmp_path, command):
    (tmp_path / "a").write_bytes("15\n".encode("cp500"))
    run(*command.split(), "--file", "a", "--encoding", "cp500")


def test_gtp_takes_the_encoding(run, tmp_path):
    (tmp_path / "a").write_bytes("(;SZ[5]KM[2];B[aa])".encode("cp500"))
    assert run("gtp", "--encoding", "cp500", stdin="loadsgf a\nplay w A5\n").startswith(
        "= \n\n? illegal move"
    )


def test_a_file_in_utf_8_does_not_load_the_detector(tmp_path):
    (tmp_path / "a").write_text("# é\n4\n", encoding="utf-8")
    script = (
        "import sys, outplay; from outplay.formats import records;"
        "assert len(list(records.read('a', outplay.load('connect4')))) == 1;"
        "assert 'charset_normalizer' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_a_trees_error_is_placed_in_the_file(tmp_path):
    (tmp_path / "a").write_text("[1,2]\n\n[1,\n  x]\n")
    _, bad = records.read(str(tmp_path / "a"), outplay.load("tree"))
    assert (bad.line, str(bad.game)) == (4, "column 3: expected a number or a list, not 'x'")
