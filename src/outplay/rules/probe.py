"""A kernel that asks one question of one position, so that compiled rules can be compared with Python."""

from outplay.compiler.intrinsics import leaves, positions
from outplay.compiler.types.structs import struct
from outplay.rules.native import NativeNode
from outplay.rules.node import FEATURES, QUESTIONS, Source, Walk

__kernel__ = True

KEY_VALUE = 1
"""The argument that asks for a code of what `hint_key` returns, which Python can work out too."""


@struct
class Probe(Walk):
    question: int
    argument: int
    row: int
    """The address for features."""
    whole: int
    whole_key: int
    number: float
    second_number: float


def ask(probe: Probe, node: NativeNode) -> None:
    question, argument = QUESTIONS[probe.question], probe.argument
    if question == "moves":
        probe.whole = node.generate()
    elif question == "play":
        probe.whole = node.after(argument).player
    elif question == "payoff":
        probe.number = node._payoff(argument)
    elif question == "evaluate":
        probe.number = node._evaluate(argument)
    elif question == "hint_key" and argument == KEY_VALUE and node.has("hint_key"):
        probe.whole = leaves.code(positions.rule(node._begin("hint_key"), "hint_key"))
        node.size = positions.repack(node._game(), node.size)
    elif question == "hint_key":
        probe.whole = node.key() + node.has("hint_repetition")
        probe.whole += node.has("hint_reductions") + node.has("hint_margin") + node.has("hint_rave")
    elif question == "hint_drawn":
        probe.whole = node.is_drawn()
        if node.has("hint_key") and node.has("hint_drawn"):
            probe.whole_key = node._whole_key()
    elif question == "hint_threatened":
        probe.whole = node.is_threatened()
    elif question == "hint_gain":
        probe.number = node.gain(argument)
    elif question == "hint_null_move" and node.has("hint_null_move"):
        probe.whole = node.after_null_move() is not None
    elif question == "hint_remaining" and node.has("hint_remaining"):
        probe.number = node.remaining()
    elif question == "hint_undrawn_plies" and node.has("hint_undrawn_plies"):
        probe.number = node.undrawn_plies()
    elif question == "hint_prior":
        probe.number = node.prior(argument)
    elif question == "hint_playout_move" and node.has("hint_playout_move"):
        node.suggest(argument)
        probe.whole = node.count
    elif question == "probability":
        probe.number = node.probability(argument)
    elif question == "hint_priority" and node.has("hint_priority"):
        probe.number, probe.whole = node.priority(argument), node.move_code(argument)
    elif question == "hint_bounds" and node.has("hint_bounds"):
        probe.number, probe.second_number = node._bounds(argument)
    elif question == "hint_candidates" and node.has("hint_candidates"):
        probe.whole = node.generate(Source.CANDIDATES)
    elif question == FEATURES and node.is_observed():
        node.observe(probe.row)
        probe.whole = node.action(argument)
    elif question == "hint_noisy_moves" and node.has("hint_noisy_moves"):
        probe.whole = node.generate(Source.NOISY)
