"""The UCI and GTP clients, against Debian's engines where they are installed."""

import shutil

import pytest

import outplay


def program(name):
    return (
        shutil.which(name) or shutil.which(name, path="/usr/games") or pytest.skip(f"{name} is not installed")
    )


def endings(game, player, **limits):
    games = []
    result = outplay.match(game, player, "random", games=2, seed=1, on_game=games.append, **limits)
    return result.wins, {game["ending"] for game in games}


def test_stockfish():
    assert endings("chess", f"uci:{program('stockfish')},Hash=1", depth=4) == (2, {"finished"})


def test_gnu_go():
    player = f"gtp:{program('gnugo')} --mode gtp --chinese-rules --capture-all-dead --seed 1,level=1"
    assert endings("go:size=7,komi=0.5,handicap=2", player) == (2, {"finished"})
