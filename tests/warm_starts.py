"""Counts moves in each game file named on the command line, and says whether any had to be translated."""

import copy
import json
import sys

import outplay
from outplay.compiler.program import Program

translations = []
translate = Program.translate
Program.translate = lambda *arguments: translations.append(1) or translate(*arguments)


def python_perft(game, depth):
    if depth == 0:
        return 1
    total = 0
    for move in list(game.moves()):
        child = copy.deepcopy(game)
        child.play(move)
        total += python_perft(child, depth - 1)
    return total


for path in sys.argv[1:]:
    translations.clear()
    game = outplay.load(path)
    report = {"count": outplay.perft(game, 2), "python": python_perft(game, 2)}
    print(json.dumps({**report, "translated": bool(translations)}))
