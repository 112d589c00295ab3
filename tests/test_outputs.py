"""No command destroys a file."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from commands import posix_only

import outplay
from outplay.core import outputs, safe_files

NIM = Path(__file__).parents[1] / "examples" / "nim.py"
TREE = "[[3, 12], [2, 4]]"


def run(*arguments, **options):
    return subprocess.run(
        [sys.executable, "-m", "outplay", *map(str, arguments)], capture_output=True, text=True, **options
    )


def export(path, *players, **options):
    return outplay.match("tictactoe", *(players or ["random"] * 2), games=4, export=path, **options)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_only_the_commands_own_unedited_output_is_replaced(tmp_path):
    path = tmp_path / "games.txt"
    export(path, seed=1)
    first = path.read_text()
    export(path, seed=2)
    assert path.read_text() != first
    with pytest.raises(outplay.ArgumentError, match=r"games\.txt.*--force"):
        outplay.explain(outplay.load("tree", TREE)).save(path)
    path.write_text(edited := path.read_text() + "# the best one\n")
    with pytest.raises(outplay.ArgumentError, match=r"games\.txt.*--force"):
        export(path, seed=1)
    assert path.read_text() == edited
    export(path, seed=1, force=True)
    assert (path.read_text(), names(tmp_path)) == (first, ["games.txt"])


@pytest.mark.parametrize(
    "link", [lambda source, name: source, pytest.param(os.symlink, marks=posix_only), os.link]
)
def test_not_even_force_replaces_the_game(tmp_path, link):
    game = Path(shutil.copy(NIM, tmp_path))
    target = link(game, tmp_path / "other.txt") or tmp_path / "other.txt"
    with pytest.raises(outplay.ArgumentError, match="is an input"):
        outplay.match(game, "random", "random", games=2, export=target, force=True)
    assert game.read_text() == NIM.read_text()


def test_commands_refuse_before_they_work_and_obey_force(tmp_path):
    picture = tmp_path / "tree.svg"
    picture.write_text("<svg>mine</svg>")
    refused = run("explain", "tree", TREE, "--out", picture)
    assert (refused.returncode, refused.stdout, picture.read_text()) == (2, "", "<svg>mine</svg>")
    assert run("explain", "tree", TREE, "--out", picture, "--force").returncode == 0
    assert "mine" not in picture.read_text()


def test_standard_input_is_an_input(tmp_path):
    games = tmp_path / "games.pdn"
    games.write_text("1. 11-15 23-19 *\n")
    with games.open() as source:
        refused = run("review", "checkers", "--file", "-", "--out", games, "--force", stdin=source)
    assert (refused.returncode, games.read_text()) == (2, "1. 11-15 23-19 *\n")
    assert "is an input" in refused.stderr


def test_a_match_that_fails_keeps_its_games_only_where_they_replace_nothing(tmp_path):
    def fail_at_the_second(record):
        if record["number"] == 2:
            raise ZeroDivisionError

    whole, new = tmp_path / "whole.txt", tmp_path / "new.txt"
    export(whole, seed=1)
    before = whole.read_text()
    for path in (whole, new):
        with pytest.raises(ZeroDivisionError):
            export(path, seed=2, on_game=fail_at_the_second)
    assert (whole.read_text(), len(new.read_text().splitlines())) == (before, 2)


def test_a_second_writer_is_refused(tmp_path):
    path = tmp_path / "games.txt"
    with outputs.opened(path, "match", False) as output:
        refused = run("match", "tictactoe", "random", "random", "-n", 2, "--export", path)
        output.write("first\n")
        output.finish()
    assert (refused.returncode, path.read_text(), names(tmp_path)) == (2, "first\n", ["games.txt"])
    assert "another command is writing to" in refused.stderr


def test_a_file_that_appears_meanwhile_survives(tmp_path):
    path = tmp_path / "games.txt"
    with pytest.raises(outplay.ArgumentError, match="--force"):
        export(path, on_game=lambda record: path.write_text("mine"))
    assert path.read_text() == "mine"


def test_a_full_disk_leaves_the_old_picture_whole(tmp_path, monkeypatch):
    path, trace = tmp_path / "tree.svg", outplay.explain(outplay.load("tree", TREE))
    trace.save(path)
    before = path.read_text()

    def full(handle):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(outplay.OutplayError, match=r"tree\.svg: No space"):
        outplay.explain(outplay.load("tree", "[1, 2]")).save(path)
    assert (path.read_text(), names(tmp_path)) == (before, ["tree.svg"])


@posix_only
def test_a_replaced_file_keeps_its_links_and_its_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    safe_files.replace(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o600)


def test_training_spares_a_picture_that_it_did_not_draw(tmp_path, monkeypatch):
    pytest.importorskip("matplotlib")
    monkeypatch.setattr("outplay.learning.training.Survey.of", lambda *arguments: None)
    (tmp_path / "progress.png").write_text("mine")
    with pytest.raises(outplay.ArgumentError, match=r"progress\.png.*--force"):
        outplay.train(outplay.load("tictactoe"), tmp_path, rounds=1)
    assert names(tmp_path) == ["progress.png"]
