"""A tic-tac-toe engine that takes the lowest free cell: `mock_engine.py uci|gtp HABIT LOG`."""

import os
import subprocess
import sys
import time

protocol, habit, log = sys.argv[1:4]
taken = []


def note(text):
    with open(log, "a") as file:
        print(text, file=file)


def move():
    if habit == "crash":
        sys.exit("out of cheese")
    if habit == "hang":
        note(f"pid {subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(120)']).pid}")
        note("hanging")
        time.sleep(120)
    while habit == "babble":
        print("info string thinking")
    if habit == "slow":
        time.sleep(0.3)
    taken.append(min(set("123456789") - set(taken)))
    return {"illegal": "z9", "resign": "resign"}.get(habit, taken[-1])


def uci(command, words):
    if command == "uci":
        print("id name Mock\noption name Skill Level type spin default 1 min 1 max 9")
        print("option name UCI_LimitStrength type check default false")
        print("option name Style type combo default Calm var Calm var Very Wild")
        print("option name Clear Hash type button\noption name Depth Cap type spin max 9 min -2 default 0")
        print("option name UCI_Elo type spin default 1000 min 1000 max 2000\nuciok")
    elif command == "isready":
        print("readyok")
    elif command == "position":
        taken[:] = words[2:]
    elif command == "go":
        print(f"info depth 1\nbestmove {move()} ponder 9")


def gtp(command, words):
    if command == "clear_board":
        taken.clear()
    elif command == "play":
        taken.append(words[1])
    known = command in ("protocol_version", "clear_board", "play", "genmove", "level", "quit")
    print(f"= {move() if command == 'genmove' else ''}\r\n\r" if known else "? unknown command\n")


note(f"pid {os.getpid()}")
for line in sys.stdin:
    note(line.strip())
    first, *rest = line.split()
    {"uci": uci, "gtp": gtp}[protocol](first, rest)
    sys.stdout.flush()
    if first == "quit" or (habit == "brief" and len(taken) == 7 and first in ("go", "genmove")):
        break
