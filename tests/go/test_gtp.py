import shlex
import subprocess
import sys
import threading

import pytest
from commands import run
from plain_go import GNUGO

import outplay
from outplay.protocols.gtp import thinker
from outplay.protocols.gtp.boards import board_for
from outplay.protocols.gtp.clock import Clock
from outplay.protocols.gtp.dialogue import Dialogue

WALLS = [f"play {colour} {column}{row}" for row in range(1, 10) for colour, column in ("bE", "wF")]


def engine(game="go", nodes=50, resigns=True):
    dialogue = Dialogue(board_for(outplay.load(game), resigns), thinker.Thinker(None, nodes, None, 1, 8))

    def ask(*lines):
        """The last reply. All before it must succeed."""
        replies = [dialogue.answer(line) for line in lines]
        assert all(reply.endswith("\n\n") and reply.count("\n\n") == 1 for reply in replies)
        assert all(reply.startswith("=") for reply in replies[:-1]), replies
        return replies[-1].strip()

    return ask


def test_only_replies_reach_standard_output():
    lines = (
        "\ufeff1 protocol_version\r\n\n# note\n\t2\tna\x01me # who?\n3 dance\n4\nplay b Z9\n5 quit\nname\n"
    )
    done = run("gtp", stdin=lines)
    replies = "=1 2\n\n=2 Outplay\n\n?3 unknown command\n\n?4 unknown command\n\n? illegal move\n\n=5 \n\n"
    assert (done.returncode, done.stdout) == (0, replies)
    assert "A1 to J9" in done.stderr and "Compiling" not in done.stderr


def test_an_endless_line_is_refused_and_the_engine_lives_on():
    done = run("gtp", stdin=f"komi 1{' ' * 3_000_000}2\nname")
    assert done.stdout == "? syntax error\n\n= Outplay\n\n"


def test_another_game_is_refused():
    done = run("gtp", "kalah")
    assert (done.returncode, done.stdout) == (2, "") and "go, othello" in done.stderr


def test_every_listed_command_is_known():
    ask = engine()
    listed = ask("list_commands").split()[1:]
    required = (
        "protocol_version name version known_command list_commands quit boardsize clear_board komi play"
    )
    extra = (
        "genmove undo showboard loadsgf time_settings time_left final_score final_status_list fixed_handicap"
    )
    assert set(f"{required} {extra}".split()) <= set(listed)
    assert {ask(f"known_command {name}") for name in listed} == {"= true"}
    assert ask("known_command dance") == "= false"


@pytest.mark.parametrize(
    ("line", "error"),
    [
        *((line, "illegal move") for line in ("play w D4", "play w A1", "play b K1", "play b A0")),
        *((f"play {words}", "syntax error") for words in ("", "b", "red C3", "b I3", "b C3 C4", "b resign")),
        *((f"boardsize {size}", "unacceptable size") for size in (0, 1, 20)),
        *(
            (line, "syntax error")
            for line in ("boardsize x", "boardsize 9.0", "komi nan", "komi 1e999", "komi")
        ),
        *(
            (line, "syntax error")
            for line in ("genmove", "time_left b 1 -1", "time_settings -1 0 0", "time_settings 1 x 1")
        ),
        ("final_status_list undead", "syntax error"),
        ("fixed_handicap 2", "board not empty"),
        ("place_free_handicap 2", "board not empty"),
        ("set_free_handicap C3 G7", "board not empty"),
        ("loadsgf no-such-file.sgf", "cannot load file"),
        ("loadsgf .", "cannot load file"),
        ("loadsgf -", "cannot load file"),
    ],
)
def test_a_bad_command_changes_nothing(line, error):
    ask = engine()
    earlier = ask("play b A2", "play black b1", "showboard")
    board = ask("play B D4", "showboard")
    assert ask(line) == f"? {error}"
    assert ask("showboard") == board and ask("undo", "showboard") == earlier


def test_undo_restores_captures_and_ko_but_not_komi():
    ask = engine()
    assert ask("undo") == "? cannot undo"
    moves = [f"play b {name}" for name in ("D4", "C5", "D6", "E5")] + [
        f"play w {n}" for n in ("E4", "F5", "E6")
    ]
    board = ask(*moves, "showboard")
    assert ask("play w D5", "play b E5") == ask("play b pass", "play w pass", "play b E5") == "? illegal move"
    assert ask("komi 3", "undo", "undo", "undo", "showboard") == board.replace("7.5", "3")
    assert ask("play w D5", "clear_board", "undo") == "? cannot undo"


@pytest.mark.skipif(GNUGO is None, reason="needs gnugo")
def test_fixed_handicaps_are_gnu_gos():
    ask = engine()
    lines = [(f"boardsize {size}", f"fixed_handicap {n}") for size in range(7, 20) for n in range(1, 11)]
    script = "".join(f"{first}\nclear_board\n{second}\n" for first, second in lines)
    replies = subprocess.run([GNUGO, "--mode", "gtp"], input=script, capture_output=True, text=True).stdout
    for pair, theirs in zip(lines, replies.split("\n\n")[2::3], strict=True):
        ours = ask(*pair)
        assert set(ours.split()) == set(theirs.split()) if theirs[0] == "=" else ours[0] == "?", pair


def test_free_handicaps():
    ask = engine()
    assert ask("fixed_handicap 10") == ask("place_free_handicap 81") == "? invalid number of stones"
    for stones in 2, 13, 80:
        assert len(set(ask("clear_board", f"place_free_handicap {stones}").split()[1:])) == stones
    for vertices in "A1", "A1 A1", "A1 pass", "A1 T19":
        assert ask("clear_board", f"set_free_handicap {vertices}") == "? bad vertex list"
    assert ask("set_free_handicap A1 B2", "play w B2") == "? illegal move"
    assert ask("undo") == "? cannot undo"


def test_loadsgf_sets_size_komi_and_history(tmp_path):
    ask, path = engine(), tmp_path / "my game.sgf"
    path.write_text("(;SZ[5]KM[2];B[aa];W[bb];B[cc])")
    two = ask(f"loadsgf {path} 3", "showboard")
    assert two.split()[1:] == str(outplay.load("go:size=5,komi=2", "A5 B4")).split()
    assert ask(f"loadsgf {path}", "undo", "showboard") == two
    path.write_text("(;SZ[7];B[aa];W[b")
    assert ask(f"loadsgf {path}") == "? cannot load file" and ask("showboard") == two


def test_the_cgos_games_score_as_recorded(shared):
    for number, score in (390115, "= B+5.5"), (403788, "= W+24.5"):
        assert engine()(f"loadsgf {shared}/data/go/cgos-{number}.sgf", "final_score") == score


def test_dead_stones_are_listed_and_do_not_count():
    ask = engine()
    assert ask("final_score") == "= W+7.5" and ask("final_status_list alive") == "="
    assert ask(*WALLS, "play w A1", "final_status_list dead") == "= A1"
    assert len(ask("final_status_list alive").splitlines()) == 2
    assert ask("final_score") == "= B+1.5" and ask("komi 9", "final_score") == "= 0"


def test_either_colour_may_be_asked_at_any_time():
    ask = engine()
    moves = [ask(f"genmove {colour}") for colour in "wwbb"]
    assert len(set(moves) - {"= pass", "= resign"}) == 4
    board = ask("showboard")
    assert ask("reg_genmove w", "showboard") == board
    assert ask("play b pass", "play w pass", "play b A1", "undo") == "="


def test_a_pass_out_of_turn_is_still_an_offer_to_end_the_game():
    ask = engine(nodes=300)
    assert ask("play b C3", "play w G7", "play b C7", "reg_genmove w") != "= pass"
    assert ask("play b pass", "genmove w") == "= pass"


def test_a_lost_game_is_resigned_or_ended_by_a_pass():
    thick = [*WALLS, *(line.replace("E", "D").replace("F", "G") for line in WALLS), "play b B2", "komi -90"]
    assert engine(nodes=600)(*thick, "genmove w") == "= resign"
    assert engine(nodes=600, resigns=False)(*thick, "genmove w") != "= resign"
    more = [f"play b B{row}" for row in range(4, 9)]
    assert engine(nodes=600)(*thick, *more, "play w J1", "play b pass", "genmove w") == "= pass"


def test_a_running_clock_does_not_wait_for_the_compiler(monkeypatch, capsys):
    compiled = threading.Event()
    monkeypatch.setattr(thinker, "_compile", lambda *arguments: compiled.wait())
    try:
        assert engine()("time_settings 0 0.2 1", "play w A1", "play b A2", "genmove b") == "= B1"
    finally:
        compiled.set()
    assert "guess" in capsys.readouterr().err


@pytest.mark.parametrize("settings", [(30, 0, 0), (0, 10, 5), (5, 3, 1), (2, 20, 25)])
def test_spending_the_allowance_never_loses_on_time(settings):
    clock, (left, period, stones), owed, total = Clock(*settings), settings, 0, 0
    for move in range(200):
        seconds = clock.allowance(30 - move / 3)
        clock.spend(seconds)
        left, total = left - seconds, total + seconds
        if not owed and left <= 0 and period:
            left, owed = left + period, stones
        assert left > 0
        if owed and (owed := owed - 1) == 0:
            left, owed = period, stones
    assert total > 0.8 * (settings[0] + (200 * period / stones if period else 0))


def test_the_controller_has_the_last_word_on_time():
    clock = Clock(600, 30, 5)
    clock.set(4, 2)
    assert 1.5 < clock.allowance(50) < 2
    assert not Clock(0, 1, 0).runs and not Clock().runs


@pytest.mark.parametrize("left", ["-1 0", "-0.25 0", "-3 2", "0 0"])
def test_a_move_is_made_when_time_has_run_out(left):
    ask = engine()
    assert ask("genmove b", "time_settings 60 0 0", f"time_left w {left}") == "="
    assert ask("genmove w") not in ("= pass", "= resign") and ask("undo", "undo") == "="


def test_othello(monkeypatch):
    monkeypatch.setenv("OUTPLAY_COMPILE", "0")
    ask = engine("othello")
    assert ask("play b A1") == ask("play b pass") == "? illegal move"
    assert ask("play w E3", "undo", "play b D3", "final_score") == "? cannot score"
    assert ask("boardsize 9") == "? unacceptable size" and ask("known_command loadsgf") == "= false"
    ask("boardsize 4", "komi 0")
    referee = outplay.load("othello:size=4")
    while list(referee.moves()):
        referee.play(referee.parse_move(ask(f"genmove {'bw'[referee.player]}")[2:]))
    margin = referee.payoff(0)
    assert ask("genmove b") == "= pass"
    assert ask("final_score") == (f"= {'BW'[margin < 0]}+{abs(margin)}" if margin else "= 0")


def test_it_plays_in_a_match():
    outplay.search(outplay.load("go"), nodes=1)
    player = f"gtp:{shlex.quote(sys.executable)} -m outplay gtp --nodes 100 --seed 1"
    result = outplay.match("go", player, "random", games=2, seed=1, timeout=200)
    assert (result.wins, result.standings[0].forfeits) == (2, 0)
