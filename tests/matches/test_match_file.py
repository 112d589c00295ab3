"""Keeping games, and resuming."""

import json
import os
import signal
import subprocess

import pytest
from commands import answers, write_race
from match_helpers import games_in, lines_in, started, wait_until

import outplay

# As the first release wrote it. Every later one must resume it.
VERSION_1 = (
    '{"format": "outplay-match", "version": 1, "number": 1, "players": ["random", "random #2"], '
    '"position": "", "opening_plies": 4, "moves": ["5", "4", "1", "7", "4", "5", "2", "1", "2", "2", "7",'
    ' "6", "3", "6", "5", "2", "2", "3", "7", "4", "3", "5", "2", "4", "4", "4", "3", "6", "3", "3", "7",'
    ' "5", "1", "1"], "ending": "finished", "payoffs": [-5, 5], "places": [2, 1], "settings": {"game": '
    '"connect4", "players": ["random", "random"], "limits": {}, "clock": null, "openings": '
    '"2ea46889297d25bf", "opening_plies": 4, "max_plies": 10000, "sprt": null, "code": '
    '"f865256c77f3fc9f", "seed": 3}}'
    "\n"
)


def play(out, **options):
    return outplay.match("connect4", "random", "random", **{"games": 6, "out": out, **options})


def test_a_file_cut_anywhere_resumes_to_the_same_games(tmp_path):
    path = tmp_path / "games.jsonl"
    result, whole = play(path, seed=3), path.read_bytes()
    first_line = whole.index(b"\n")
    for length in (0, 5, 40, first_line, first_line + 1, first_line + 9, len(whole) - 2, len(whole)):
        path.write_bytes(whole[:length])
        assert (play(path, seed=3), path.read_bytes()) == (result, whole)


def test_gaps_are_filled_duplicates_count_once_and_the_seed_is_remembered(tmp_path):
    path, fresh = tmp_path / "games.jsonl", []
    result, lines = play(path), path.read_text().splitlines()
    path.write_bytes("\r\n".join([lines[4], "", lines[1], lines[4]]).encode("utf-8-sig"))
    assert play(path, on_game=fresh.append) == result
    assert [game["number"] for game in fresh] == [1, 3, 4, 6]
    assert [play(path, games=games).games for games in (10, 2)] == [10, 2]


def test_version_1_still_opens(tmp_path):
    path = tmp_path / "games.jsonl"
    path.write_text(VERSION_1)
    result = play(path, games=2, export=tmp_path / "games.txt")
    assert (result.games, result.seed, lines_in(path), lines_in(tmp_path / "games.txt")) == (2, 3, 2, 2)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (VERSION_1 + '{"form', {"seed": 4}, "seed was 3 and is now 4"),
        (VERSION_1, {"nodes": 5}, "other settings: limits was"),
        (VERSION_1.replace('"version": 1', '"version": 2'), {}, "version 2"),
        (VERSION_1.replace('"places"', '"plaices"'), {}, "line 1: not a game"),
        (VERSION_1[:50] + "\n" + VERSION_1, {}, "line 1: not a game"),
        (VERSION_1.replace("\n", "\r") * 2, {}, "line 1: not a game"),
        ("my shopping list", {}, "line 1: not a game"),
        ('{"other": "data"}\n', {}, "line 1: not a game"),
        (VERSION_1 + "a note of mine", {}, "line 2: not a game"),
        *(
            (content, {}, "line 1: not a game")
            for content in ("{", '{"', "{}", "\n", "  ", "\0" * 9, "\ufeff")
        ),
    ],
    ids=range(16),
)
def test_another_file_is_refused_and_left_alone(tmp_path, content, options, message):
    path, export = tmp_path / "games.jsonl", tmp_path / "games.txt"
    path.write_bytes(content.encode())
    export.write_text("earlier")
    with pytest.raises(outplay.OutplayError, match=message):
        play(path, export=export, force=True, **options)
    assert (path.read_bytes(), export.read_text()) == (content.encode(), "earlier")
    assert len(list(tmp_path.iterdir())) == 2


def test_an_edited_game_is_another_match(tmp_path):
    outplay.match(write_race(tmp_path), "random", "random", games=8, seed=1, out=tmp_path / "out")
    with pytest.raises(outplay.ArgumentError, match="has been edited"):  # though its moves are now illegal
        outplay.match(
            write_race(tmp_path, steps=(3,)),
            "random",
            "random",
            out=tmp_path / "out",
            export=tmp_path / "all",
        )
    with pytest.raises(outplay.ArgumentError, match="has been edited"):
        outplay.match(write_race(tmp_path, steps=(1, 3)), "random", "random", out=tmp_path / "out")


def test_an_empty_input_is_not_taken_for_a_new_file(tmp_path):
    game = write_race(tmp_path)
    game.write_text(f"import blank\n{game.read_text()}")
    (blank := tmp_path / "blank.py").touch()
    with pytest.raises(outplay.ArgumentError, match=r"blank\.py: it is an input"):
        outplay.match(game, "random", "random", out=blank)
    assert blank.read_bytes() == b""


def test_two_matches_cannot_share_a_file(tmp_path):
    with pytest.raises(outplay.ArgumentError, match="another match is writing"):
        play(tmp_path / "out", on_game=lambda game: play(tmp_path / "out"))


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT] if os.name == "posix" else [signal.SIGTERM])
def test_a_killed_match_loses_no_game_and_counts_none_twice(tmp_path, how):
    path = tmp_path / "games.jsonl"
    command = ["match", "connect4", "random", "random", "--out", path, "--games"]
    with started("outplay", *command, 10**6, stdout=subprocess.PIPE) as process:
        wait_until(lambda: lines_in(path) > 10)
        process.send_signal(how)
        assert ("95% interval" in process.communicate()[0]) == (how == signal.SIGINT)
    kept = path.read_text()
    kept, total = kept[: kept.rindex("\n") + 1], (lines_in(path) + 10) // 2 * 2
    path.write_text(kept + kept[:70])
    result = answers(*command, total)[-1]
    assert path.read_text().startswith(kept)
    assert [game["number"] for game in games_in(path)] == list(range(1, total + 1))
    assert (
        result["wins"]
        == play(None, games=total, seed=json.loads(kept.splitlines()[0])["settings"]["seed"]).wins
    )
