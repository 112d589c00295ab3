"""`outplay review`."""

import io
import json
import signal
import subprocess
import sys

import pytest
from commands import answers, run

import outplay
from outplay.analysis import review
from outplay.analysis.scales import Scale
from outplay.core import history
from outplay.formats import Entry, Transcript, records
from outplay.formats.replaying import Replay

FOOLS_MATE = (
    '[Event "A \\"short\\" one"]\n[White "José"]\n[Black "B"]\n[Result "0-1"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n'
)
SHOT = '[Event "Shot"]\n[FEN "W:W32,27,24,22:B20,15,10,7"]\n1. 27-23 20x27 2. 22-17 *\n'


def notes(name, position, moves, depth=None):
    start = outplay.load(name, position)
    replay = Replay(start, Transcript([Entry(word) for word in moves.split()]))
    replay.run()

    def search(position, depth):
        return outplay.search(position, depth=depth)

    return [note for _, note in review.Reviewer(start, Scale(start), search, depth or 20).notes(replay)]


def minimax(game, player):
    moves = list(game.moves())
    if not moves:
        return game.payoff(player)
    values = [minimax(outplay.load("tictactoe", f"{game.format_position()}{move}"), player) for move in moves]
    return max(values) if game.player == player else min(values)


@pytest.mark.parametrize("moves", ["4 6 7 8 9", "3 4 6 7", "9 8 3 7 6"])
def test_values_are_those_of_plain_minimax(moves):
    for note in notes("tictactoe", "152", moves):
        before, player = note.position, note.position.player
        after = outplay.load("tictactoe", f"{before.format_position()}{note.played.line[0]}")
        best, played = minimax(before, player), minimax(after, player)
        assert (note.best.value, note.played.value, note.loss) == (best, played, best - played)
        assert note.judgement == ("blunder" if played < best else None)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_judgements_do_not_depend_on_the_scale(unit):
    tree = str([5 * unit, 4.9 * unit, 0, -3 * unit])
    found = [notes("tree", tree, str(move))[0] for move in (1, 2, 3, 4)]
    assert [note.judgement for note in found] == [None, "inaccuracy", "blunder", "blunder"]
    assert found[2].reason == "throws away the win"


def test_an_extra_turn_keeps_the_sign():
    first, second = notes("kalah", None, "3 1", depth=5)
    assert (first.position.player, second.position.player) == (0, 0)
    after = outplay.search(outplay.load("kalah", "3 1"), depth=4)
    assert second.played.value == after.values[0] == -after.value


def test_three_players():
    tree = """EFG 2 R "" { "A" "B" "C" } ""
    p "" 1 1 "" { "l" "r" } 0
    p "" 3 1 "" { "x" "y" } 0  t "" 1 "" { 5, 0, 9 }  t "" 2 "" { 0, 7, 1 }
    t "" 3 "" { 2, 2, 2 }"""
    first, second = notes("tree", tree, "l y")
    assert (first.is_best, first.played.value) == (True, 5)
    assert (second.position.player, second.loss, second.judgement) == (2, 8, "blunder")


def test_chance_moves_are_not_judged():
    *moves, summary = answers("review", "pig:target=10", "0,9/2/0 hold roll 1 roll", "--depth", 4)
    assert [(move["ply"], move["player"], move["best"]) for move in moves] == [
        (1, 0, "roll"),
        (2, 1, "roll"),
        (4, 0, "roll"),
    ]
    assert [move["mistake"] for move in moves] == [True, False, False]
    assert [player["moves"] for player in summary["players"]] == [2, 1]


def test_a_draw_by_repetition_throws_a_win_away():
    last = notes("checkers", "W:WK32:BK1,K2,K3,K4", "32-28 1-5 28-32 5-1 32-28 1-5 28-32 5-1", depth=2)[-1]
    assert (last.played.outcome, last.judgement) == ("draw", "blunder")


def test_a_bad_record_does_not_stop_the_rest():
    found = answers("review", "tictactoe", "--file", "-", stdin="12\n11\n5\n", status=2)
    assert [(line.get("type", "error"), line["line_number"]) for line in found] == [
        *[("move", 1), ("move", 1), ("summary", 1)],
        *[("error", 2), ("move", 3), ("summary", 3)],
    ]
    assert found[1]["reason"] == "throws away the draw"
    assert found[2]["players"][1] == {
        "player": 1,
        "moves": 1,
        "best": 0,
        "inaccuracies": 0,
        "mistakes": 0,
        "blunders": 1,
    }


def test_for_people():
    text = run("review", "tictactoe", "1", "--moves", "2").stdout
    assert "2??" in text and "best 5: draw  blunder, throws away the draw" in text
    assert text.endswith("Player 0: 1 of 1 moves best; no mistakes\nPlayer 1: 0 of 1 moves best; 1 blunder\n")


def test_annotated_pgn(tmp_path):
    pgn = pytest.importorskip("chess.pgn")
    out = tmp_path / "out.pgn"
    games = f'{FOOLS_MATE}\n[FEN "r3k3/8/8/8/8/8/5PPP/6K1 b - - 0 30"]\n30... Ra2 31. h3 *\n'
    assert run("review", "chess", "--file", "-", "--depth", 3, "--out", out, stdin=games).returncode == 0
    file = io.StringIO(out.read_text(encoding="utf-8"))
    first, second = pgn.read_game(file), pgn.read_game(file)
    assert first.errors == second.errors == []
    assert (first.headers["White"], first.headers["Result"]) == ("José", "0-1")
    f3, _, g4, mate = first.mainline()
    assert (f3.san(), mate.san(), g4.nags, g4.eval().white().mate()) == ("f3", "Qh4#", {4}, -1)
    assert len(g4.parent.variations) == 2
    assert [node.san() for node in second.variations] == ["Ra2", "Ra1#"]


def test_annotated_pdn(tmp_path):
    out = tmp_path / "out.pdn"
    out.write_text("older")
    arguments = ("checkers", "--file", "-", "--depth", 6, "--out", out, "--force")
    assert run("review", *arguments, stdin=SHOT).returncode == 0
    (record,) = records.read(str(out), outplay.load("checkers"))
    assert (record.tags["Event"], len(history.moves_played(record.game))) == ("Shot", 3)
    assert "22-17 $4" in out.read_text() and "(2. 23-18" in out.read_text()


@pytest.mark.parametrize(("game", "first", "second"), [("chess", "f3", "e5"), ("checkers", "9- 13", "22-18")])
def test_comments_outlast_any_number_of_reviews(tmp_path, game, first, second):
    if game == "chess":
        pytest.importorskip("chess")
    text = f'[Event "?"]\n{{Notes}} 1. {first} {{a weak\nstart}} ({first} {{aside}})'
    text += f" {{[%clk 0:01:00]}} {second} ;so\n*"
    written = []
    for out in (tmp_path / "once", tmp_path / "twice"):
        assert run("review", game, "--file", "-", "--depth", 3, "--out", out, stdin=text).returncode == 0
        written.append(text := out.read_text())
    (record,) = records.read(str(out), outplay.load(game))
    opening, reply = record.transcript.entries
    assert record.transcript.comments == ["Notes"] and opening.comments[1:] == [
        "a weak\nstart",
        "[%clk 0:01:00]",
    ]
    assert opening.variations[0].entries[0].comments == ["aside"]
    assert reply.comments[1:] == ["so"] and written[0] == written[1]


def test_no_file_is_lost(tmp_path):
    games, link, out = tmp_path / "games.pdn", tmp_path / "link.pdn", tmp_path / "out.pdn"
    games.write_text(SHOT)
    link.symlink_to(games)
    out.write_text("older")
    for arguments, reason in [
        (("checkers", "--file", games, "--out", link), "is an input"),
        (("checkers", "--file", tmp_path / "missing.pdn", "--out", out), "cannot read"),
        (("checkers", "--file", "-", "--out", out), "illegal"),
        (("checkers", "--file", games, "--out", tmp_path / "no" / "out.pdn"), "cannot write"),
        (("checkers", "--out", out), "no moves to review"),
    ]:
        done = run("review", *arguments, "--force", stdin="1. 11-18 *")
        assert done.returncode == 2 and reason in done.stderr
    assert (games.read_text(), out.read_text(), len(list(tmp_path.iterdir()))) == (SHOT, "older", 3)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_gives_the_summary_so_far(tmp_path):
    out = tmp_path / "out.pdn"
    out.write_text("older")
    # The first game has no moves, so its summary shows that the review has begun.
    command = [
        sys.executable,
        "-m",
        "outplay",
        "review",
        "checkers",
        "--file",
        "-",
        "--time",
        "300",
        "--json",
        "--force",
    ]
    with subprocess.Popen([*command, "--out", out], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b'[Event "1"] *\n1. 11-15 23-18 *\n')
        process.stdin.close()
        assert json.loads(process.stdout.readline())["complete"]
        process.send_signal(signal.SIGINT)
        rest = [json.loads(line) for line in process.stdout]
    assert process.returncode == 130
    assert not any(line["complete"] for line in rest)
    assert (out.read_text(), len(list(tmp_path.iterdir()))) == ("older", 1)
