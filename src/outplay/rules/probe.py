"""A kernel that asks one question of one position, so that compiled rules can be compared with Python.

It holds every call that a search can make, so the types that it settles serve for all the other kernels.
"""

from outplay.compiler.intrinsics import leaves, positions
from outplay.compiler.intrinsics.paths import summed
from outplay.compiler.types.structs import struct
from outplay.rules import journal
from outplay.rules.hints import LISTS, METHODS, NUMBERS, RATINGS, SWITCHES, TRUTHS
from outplay.rules.native import NativeNode
from outplay.rules.walk import FEATURES, QUESTIONS, SOURCES, Walk

__kernel__ = True

NOTHING = -1
"""The question that only has the position unpacked."""
KEY_VALUE = 1
"""The argument that asks for a code of what `hint_key` returns, which Python can work out too."""


@struct
class Probe(Walk):
    question: int
    argument: int
    whole: int
    whole_key: int
    switches: int
    number: float
    second_number: float
    is_steady: bool


def ask(probe: Probe, node: NativeNode) -> None:
    if probe.question == NOTHING:
        return
    question, argument = QUESTIONS[probe.question], probe.argument
    if question == "moves":
        probe.whole = node.generate()
    elif question == "play":
        probe.whole = (child := node.after(argument)).player
        if positions.is_journalled():
            probe.is_steady = _survives_packing(child)
    elif question == "payoff":
        probe.number = node._payoff(argument)
    elif question == "evaluate":
        probe.number = node._evaluate(argument)
    elif question == FEATURES and (node.is_observed() or node.is_named() or node.has("hint_bitboards")):
        probe.whole_key = summed(node.leaves())
        probe.whole = node.lasting_code(argument)
    elif question == "hint_key" and argument != KEY_VALUE:
        probe.whole = node.key()
        if node.has("hint_key") and node.has("hint_drawn"):
            probe.whole_key = node._whole_key()
    else:
        for hint in positions.unrolled(METHODS):
            if node.has(hint) and question == hint:
                _ask_hint(probe, node, hint)
    for switch in positions.unrolled(SWITCHES):
        probe.switches += node.has(switch)


def _survives_packing(node: NativeNode) -> bool:
    """Whether the key that was kept up to date is the one that is worked out afresh."""
    key = node._whole_key() if positions.is_keyed() else 0
    if positions.has_heap():
        journal.compact(node)
    elif positions.tallies_record():
        return positions.record_tally(node._game()) == journal.mark_of(node).tally
    return not positions.is_keyed() or node._whole_key() == key


def _ask_hint(probe: Probe, node: NativeNode, hint: str) -> None:
    argument = probe.argument
    if hint in NUMBERS:
        probe.number = node.number(hint)
    elif hint in TRUTHS:
        probe.whole = node.holds(hint)
    elif hint in RATINGS:
        probe.number, probe.whole = node.rate(hint, argument), node.move_code(argument)
    elif hint in LISTS:
        for source in positions.unrolled(SOURCES):
            if source.value == hint:
                probe.whole = node.generate(source)
    elif hint == "probability":
        probe.number = node._rate(hint, argument)
    elif hint == "hint_playout_move":
        node.suggest(argument)
        probe.whole = node.count
    elif hint == "hint_null_move":
        probe.whole = node.after_null_move() is not None
    elif hint == "hint_bounds":
        probe.number, probe.second_number = node._bounds(argument)
    elif hint == "hint_view":
        probe.whole = node.view(argument >> 32)
        probe.whole_key = node.move_name(argument & 0xFFFFFFFF)
    elif hint == "hint_redeal":
        node.copy().redeal(argument)
    elif hint == "hint_key":
        probe.whole = leaves.code(positions.rule(node._begin(hint), hint))
        node._end()
