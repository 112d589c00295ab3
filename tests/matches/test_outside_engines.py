"""The UCI and GTP clients, against a mock engine."""

import shlex
import sys
from pathlib import Path

import psutil
import pytest
from commands import run
from match_helpers import is_running, started, wait_until

import outplay


class Mock:
    def __init__(self, log):
        self.log = log
        log.touch()

    def player(self, protocol, habit="plain"):
        script = Path(__file__).with_name("mock_engine.py")
        return f'{protocol}:"{sys.executable}" "{script}" {protocol} {habit} {shlex.quote(str(self.log))}'

    def heard(self):
        return self.log.read_text().splitlines()

    def pids(self):
        return [int(line[4:]) for line in self.heard() if line.startswith("pid ")]


@pytest.fixture
def mock(tmp_path):
    engine, before = Mock(tmp_path / "a log; with $(odd) name"), set(psutil.Process().children())
    yield engine
    wait_until(lambda: not any(map(is_running, engine.pids())))
    assert set(psutil.Process().children()) <= before


def lowest(game):
    return min(game.moves())


def played(*players, **options):
    games = []
    return outplay.match("tictactoe", *players, games=2, seed=1, on_game=games.append, **options), games


@pytest.mark.parametrize(
    ("protocol", "options", "limits", "expected"),
    [
        (
            "uci",
            ",Skill Level=3,depth=2",
            {"time": 0.25},
            ["setoption name Skill Level value 3", "go depth 2 movetime 250"],
        ),
        ("uci", ",UCI_Elo=1500", {}, ["setoption name UCI_LimitStrength value true"]),
        (
            "uci",
            ",skill  LEVEL=+03,style=very wild,clear hash=,uci_limitstrength=FALSE",
            {},
            [
                "setoption name Skill Level value 3",
                "setoption name Style value Very Wild",
                "setoption name Clear Hash",
                "setoption name UCI_LimitStrength value false",
            ],
        ),
        ("uci", "", {"clock": "60+1"}, ["ucinewgame", "go wtime 60000 btime 60000 winc 1000 binc 1000"]),
        (
            "gtp",
            ",level=3",
            {"time": 2},
            ["level 3", "time_settings 0 2 1", "genmove white", "genmove black"],
        ),
        ("gtp", "", {"clock": 60}, ["time_settings 60 0 0", "time_left white 60 0"]),
    ],
)
def test_one_process_plays_every_game_and_hears_its_limits(mock, protocol, options, limits, expected):
    _, games = played(mock.player(protocol) + options, lowest, **limits)
    assert [game["moves"] for game in games] == [game["moves"] for game in played(lowest, lowest)[1]]
    assert set(expected) <= set(mock.heard())
    assert (len(mock.pids()), mock.heard()[-1]) == (1, "quit")


@pytest.mark.parametrize(
    ("protocol", "habit", "options", "ending", "reason"),
    [
        ("uci", "crash", {}, "crash", "out of cheese"),
        ("gtp", "crash", {}, "crash", "exited with status 1"),
        ("uci", "illegal", {}, "illegal", "'z9' is illegal"),
        ("gtp", "illegal", {}, "illegal", "'z9' is illegal"),
        ("gtp", "hang", {"timeout": 1}, "hang", "did not answer"),
        ("uci", "babble", {"timeout": 1}, "hang", "did not answer"),
        ("uci", "slow", {"clock": 0.2}, "time", "ran out of time"),
        ("gtp", "hang", {"clock": 0.2, "timeout": 1}, "time", "ran out of time"),
    ],
)
def test_a_faulty_engine_forfeits(mock, protocol, habit, options, ending, reason):
    result, games = played(mock.player(protocol, habit) + ",name=Faulty", lowest, **options)
    assert (result.losses, result.standings[0].forfeits) == (2, 2)
    assert (games[1]["ending"], games[1]["forfeit"]["player"]) == (ending, "Faulty")
    assert reason in games[1]["forfeit"]["reason"]


def test_resigning_is_an_ordinary_loss(mock):
    result, games = played(mock.player("gtp", "resign"), lowest)
    assert (result.losses, result.standings[0].forfeits, games[0]["ending"]) == (2, 0, "resignation")


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("Skil=3", "no option 'Skil'"),
        ("Skill Level=10", "from 1 to 9, not '10'"),
        ("UCI_LimitStrength=1", "true or false, not '1'"),
        ("Style=Wild", "Calm or Very Wild, not 'Wild'"),
        ("Depth Cap=-3", "from -2 to 9, not '-3'"),
        ("Clear Hash=false", "must be true"),
        ("Style=Calm,style=Very Wild", "given twice"),
    ],
)
def test_an_option_that_would_be_ignored_is_refused(mock, option, reason):
    with pytest.raises(outplay.ArgumentError, match=reason):
        played(f"{mock.player('uci')},{option}", lowest)


def test_a_missing_engine_is_an_error_and_no_shell_sees_its_command(tmp_path):
    done = run("match", "tictactoe", "random", "uci:./absent > made", "--out=games", cwd=tmp_path)
    assert "player 'uci:./absent > made' could not be started: ./absent: " in done.stderr
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (2, "", [])


@pytest.mark.parametrize("protocol", ["uci", "gtp"])
@pytest.mark.parametrize(
    ("program", "reason"), [("exit('no licence')", "no licence"), ("[*open(0)]", "did not answer")]
)
def test_so_is_one_that_never_gets_ready(tmp_path, protocol, program, reason):
    with pytest.raises(outplay.ArgumentError, match=f"could not be started.*{reason}"):
        command = shlex.join([sys.executable, "-c", program])
        played(f"{protocol}:{command},name=it", lowest, timeout=1, out=tmp_path / "games")
    assert not list(tmp_path.iterdir())


def test_and_one_that_refuses_its_set_up(mock):
    with pytest.raises(outplay.ArgumentError, match="could not be started: refused 'lvel 3'"):
        played(f"{mock.player('gtp')},lvel=3", lowest)


def test_one_that_ends_between_games_is_started_again(mock):
    _, games = played(mock.player("uci", "brief"), lowest, opening_plies=0)
    assert ([game["ending"] for game in games], len(mock.pids())) == (["finished"] * 2, 2)


def test_a_hung_engine_and_its_child_end_when_the_match_is_killed(mock):
    with started("outplay", "match", "tictactoe", mock.player("uci", "hang"), "random"):
        wait_until(lambda: "hanging" in mock.heard())
    assert len(mock.pids()) == 2
