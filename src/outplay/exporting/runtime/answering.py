"""Puts what a search has found into JSON. See `hosting/answering.py`."""

import math

from outplay.algorithms.common.found import Found
from outplay.algorithms.common.state import EVEN, LOST, OPEN, WON, Search
from outplay.compiler.intrinsics import positions
from outplay.compiler.intrinsics.host import clock
from outplay.compiler.intrinsics.primitives import apart, inline, machine
from outplay.exporting.runtime import scanning, turns
from outplay.exporting.runtime.intrinsics import literal, trait
from outplay.exporting.runtime.printing import part, put_integer, put_real, put_span, put_text, put_truth, say
from outplay.exporting.runtime.state import ALGORITHMS, Text, desk
from outplay.game import CHANCE
from outplay.rules.native import NativeNode
from outplay.rules.walk import NULL_MOVE

__kernel__ = True

_NAMES = tuple((number, f'"{name}"') for number, name in enumerate(ALGORITHMS))


def begin(found: Found, value: float, depth: int, exact: bool) -> None:
    found.exists, found.value, found.depth, found.exact = True, value, depth, exact
    found.outcome, found.plies, found.length, found.has_values = OPEN, 0, 0, False


def write_moves(out: Text, root: NativeNode, source: int) -> None:
    say(out, "[")
    for move in range(turns.list_moves(root, source)):
        part(out)
        turns.write_move(out, root, move)
    say(out, "]")


def note_moves(root: NativeNode) -> None:
    """The legal ones and the candidates."""
    listed = desk().listed
    listed.end = listed.start
    say(listed, "[")
    for source in range(2 if root.has("hint_candidates") and root.player != CHANCE else 1):
        part(listed)
        write_moves(listed, root, source)
    say(listed, "]")


def noted_moves(source: int) -> int:
    first = scanning.first_in(desk().listed.start)
    return scanning.following(first) if source else first


@apart
def put_value(out: Text, value: int) -> None:
    put_span(out, value, scanning.end_of(value, 0))


@apart
def guess(root: NativeNode, found: Found) -> None:
    """When there was no time to search: the game's own favourite move and estimate."""
    turns.load(root, desk().latest)
    begin(found, estimate(root, desk().player), 0, False)
    best = -math.inf
    for move in range(turns.list_moves(root, 0) if root.player != CHANCE else 0):
        if (priority := root.rate("hint_priority", move)) > best or move == 0:
            best, found.length, found.steps()[0] = priority, 1, 4 * move


@apart
def estimate(node: NativeNode, player: int) -> float:
    return node.own_estimate(player) if node.is_learnt() and node.network().unit else node.evaluate(player)


@apart
def payoff(node: NativeNode, player: int) -> float:
    return node.payoff(player)


@apart
def follow(root: NativeNode, found: Found, writes: bool) -> NativeNode:
    """Gives the end of its line, with its moves listed."""
    turns.load(root, desk().latest)
    node, out = root, desk().out
    for place in range(found.length):
        move = found.steps()[place] >> 2
        if move >= 0:
            turns.list_moves(node, found.steps()[place] & 3)
            if writes:
                part(out)
                turns.write_move(out, node, move)
            node = turns.after(node, move)
        elif (
            node.has("hint_null_move")
            and move == NULL_MOVE
            and (passed := node.after_null_move()) is not None
        ):
            node = passed
    turns.list_moves(node, 0)
    return node


@inline
def outcome_of(own: float, other: float) -> int:
    return WON if own > other else LOST if own < other else EVEN


def fill_values(root: NativeNode, found: Found) -> None:
    """The other players' values are read at the end of the line, where the mover's came from."""
    player, values = desk().player, found.values()
    if found.has_values:
        return
    if trait("is_opposed") and trait("total") == 0 and trait("draw") == 0:
        values[1 - player] = 0.0 - found.value
    else:
        end = follow(root, found, False)
        for seat in range(trait("players")):
            values[seat] = estimate(end, seat) if end.count else payoff(end, seat)
        if trait("is_opposed") and values[player] != found.value:
            values[1 - player] = trait("total") - found.value
    values[player], found.has_values = found.value, True


@apart
def write_summary(found: Found, algorithm: int, nodes: int) -> None:
    """All but the line, in an object that is left open. It asks nothing of the rules."""
    own, out = desk(), desk().out
    out.end = out.start
    say(out, '{"move":')
    step = found.steps()[0]
    for move, text in enumerate(scanning.items(noted_moves(step & 1 if found.length else 0))):
        if found.length and move == step >> 2:
            put_value(out, text)
    if not found.length:
        say(out, "null")
    say(out, ',"player":')
    put_integer(out, own.player)
    say(out, ',"value":')
    put_real(out, found.value + 0.0)
    say(out, ',"exact":')
    put_truth(out, found.exact)
    outcome = found.outcome
    say(out, ',"outcome":')
    put_text(out, literal("null") if outcome == OPEN else _outcome_text(outcome))
    say(out, ',"plies":')
    put_integer(out, found.plies) if found.plies else say(out, "null")
    say(out, ',"depth":')
    put_integer(out, found.depth)
    say(out, ',"nodes":')
    put_integer(out, max(nodes, 1))
    say(out, ',"seconds":')
    put_real(out, (clock() - own.origin) / 1e9)
    say(out, ',"algorithm":')
    for number, name in positions.unrolled(_NAMES):
        if number == algorithm:
            say(out, name)


def _outcome_text(outcome: int) -> int:
    return literal('"win"') if outcome == WON else literal('"loss"') if outcome == LOST else literal('"draw"')


@apart
def write_line(root: NativeNode, found: Found) -> None:
    out = desk().out
    machine(Search).allows_chance = machine(Search).allows_draws = 1
    say(out, ',"line":[')
    follow(root, found, True)
    fill_values(root, found)
    say(out, '],"values":[')
    for player in range(trait("players")):
        part(out)
        put_real(out, found.values()[player] + 0.0)
    say(out, '],"compiled":true,"exploitability":null')


@apart
def write_root_move(text: int, visits: int, value: float) -> None:
    out = desk().out
    part(out)
    say(out, '{"move":')
    put_value(out, text)
    say(out, ',"visits":')
    put_integer(out, visits)
    say(out, ',"value":')
    put_real(out, value + 0.0) if visits else say(out, "null")
    say(out, "}")
