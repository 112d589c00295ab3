"""Runs an exported game under Node, and holds it to what Python says."""

import json
import os
import random
import shutil
import subprocess

import pytest

import outplay
from outplay.core import luck
from outplay.core.copying import attributes, duplicate
from outplay.exporting.forms import as_data
from outplay.rules import twins
from outplay.rules.deals import Dealer

needs_node = pytest.mark.skipif(shutil.which("node") is None, reason="Node is not on PATH")
is_thorough = pytest.mark.skipif(not os.environ.get("OUTPLAY_EXPORTS"), reason="make test-exports runs it")
COMPARED = ("move", "nodes", "algorithm", "depth", "exact", "outcome", "player")
OPTIONS = ({"depth": 3}, {"nodes": 3000}, {"level": 3}, {"nodes": 0})


def in_node(folder, script, given=None):
    """The body of an async function, with `game`, `load`, `given` and `failure` in sight."""
    program = f"""
        import {{ readFileSync }} from "node:fs";
        import {{ load }} from "./engine.mjs";
        const [game, given] = [await load(), JSON.parse(readFileSync(0, "utf8"))];
        const failure = (work) => {{
            try {{ work(); }} catch (error) {{ return [error.message, error.isFault]; }}
        }};
        console.log(JSON.stringify(await (async () => {{ {script} }})()));
    """
    command = ["node", "--input-type=module", "--eval", program]
    done = subprocess.run(command, cwd=folder, input=json.dumps(given), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout)


FOLLOWING = """
    const [answers, other] = [[], await load({ tableMb: 2 })];
    for (const { position, asked, move } of given) {
        const names = Object.keys(game.position);
        if (position) game.setPosition(Object.fromEntries(names.map((name) => [name, position[name]])));
        other.setPosition(game.position);
        const moves = game.moves();
        answers.push({
            moves, player: game.player, position: game.position, again: other.position, others: other.moves(),
            payoffs: moves.length ? null : [...Array(game.players).keys()].map((seat) => game.payoff(seat)),
            view: game.view(0), results: asked.map((options) => game.search(options)),
        });
        if (moves.length) game.play(move);
    }
    return answers;
"""


def compare(game, folder, plies=60, searched=(0, 5, 12), options=OPTIONS, model=None):
    """Along one random game. One that draws at random is told each position."""
    done = outplay.export(game, "web", folder, model=model)
    named = [{"algorithm": name, "nodes": 500} for name in done.algorithms if not (model and name == "mcts")]
    dealer, dice, steps, positions = Dealer(game), random.Random(1), [], []
    position, before = dealer.deal(5), None
    for ply in range(plies):
        moves = twins.possible_moves(position)
        is_told = (dealer.is_dealt and ply == 0) or (ply > 0 and luck.of(position) != before)
        before, move = luck.of(position), dice.choice(moves or [None])
        asked = [each | {"seed": ply} for each in (*options, *named)] * (ply in searched or not moves)
        told = as_data(attributes(position)) if is_told else None
        steps.append({"position": told, "asked": asked, "move": as_data(move)})
        positions.append(duplicate(position))
        if not moves:
            break
        position.play(move)
    for step, position, answer in zip(steps, positions, in_node(folder, FOLLOWING, steps), strict=True):
        moves = as_data(list(duplicate(position).moves()))
        assert answer["moves"] == moves and sorted(map(str, answer["others"])) == sorted(map(str, moves))
        assert answer["again"] == answer["position"]
        if moves:
            assert answer["player"] == position.player
        else:
            assert answer["payoffs"] == [position.payoff(player) for player in range(game.players)]
        if type(game).hint_view is not outplay.Game.hint_view:
            assert answer["view"] == as_data(position.hint_view(0))
        for asked, found in zip(step["asked"], answer["results"], strict=True):
            wanted = outplay.search(position, **asked, model=model)
            if not moves:
                assert (found["move"], found["values"]) == (None, list(wanted.values))
                continue
            assert {name: found[name] for name in COMPARED} == {
                name: as_data(getattr(wanted, name)) for name in COMPARED
            }, (asked, position.format_position())
            assert found["value"] == pytest.approx(wanted.value, rel=1e-9, abs=1e-12), asked
            assert found["line"] == as_data(wanted.line), asked
    return done
