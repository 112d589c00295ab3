"""Chooses a search and gives its result, as `algorithms/choice.py` and `blind.py` do."""

import math

from outplay.algorithms.blind import FEWEST_VISITS_A_MOVE, LONGEST_PROOF_SECONDS, PROOF_SHARE
from outplay.algorithms.common import found as findings
from outplay.algorithms.common.budget import NEVER
from outplay.algorithms.common.deepening import BEST, DeepeningSearch
from outplay.algorithms.common.state import OPEN, Search
from outplay.algorithms.common.table import BUCKET_SIZE
from outplay.algorithms.hosting.table_memory import SHARE_BESIDE_A_TREE
from outplay.compiler.intrinsics.host import notify
from outplay.compiler.intrinsics.primitives import apart, machine, view
from outplay.core.limits import DEFAULT_SECONDS
from outplay.exporting.runtime import answering, asking, deep, guessing, sampled, turns
from outplay.exporting.runtime.intrinsics import trait
from outplay.exporting.runtime.printing import say
from outplay.exporting.runtime.state import AUTO, ISMCTS, MCTS, PVS, SHOW, desk
from outplay.rules.native import NativeNode
from outplay.rules.network import Network

__kernel__ = True


@apart
def search(root: NativeNode, options: int) -> None:
    own, state = desk(), machine(Search)
    asking.read_options(options)
    if own.depth == NEVER and asking.has_only_depth():
        own.seconds = DEFAULT_SECONDS
    if own.depth != NEVER or own.nodes != NEVER or not asking.is_full_strength():  # these repeat exactly
        asking.clear_table()
    state.nodes, state.passes, state.has_met_sum, own.running = 0, 0, False, AUTO
    own.moves = turns.list_moves(root, 0)
    own.player = max(root.player, 0) if own.moves else 0
    answering.note_moves(root)
    _take_model()
    is_open_ended = own.algorithm == AUTO and own.depth == NEVER and not own.is_learnt
    algorithm = own.algorithm or (MCTS if is_open_ended and trait("asks_for_mcts") else trait("usual"))
    if own.moves == 0:
        _read_ending(root)
        nodes = 1
    elif algorithm in (MCTS, ISMCTS):
        _sample(root)
        nodes = state.nodes
    elif trait("is_hidden"):
        return
    elif trait("is_blind") and is_open_ended and asking.is_full_strength():
        algorithm, nodes = _prove_or_sample(root, algorithm)
    else:
        deep.search(root, algorithm, own.table_size // BUCKET_SIZE)
        nodes = state.nodes
    answering.write_summary(own.answer, algorithm, nodes)
    _write_moves(algorithm in (MCTS, ISMCTS) and own.moves > 0)
    answering.write_line(root, own.answer)
    say(own.out, "}")


def _take_model() -> None:
    """See `with_model.py`."""
    own = desk()
    own.is_learnt, own.is_selective = False, trait("prunes")
    if trait("has_model"):
        own.is_learnt = own.algorithm != MCTS
        if own.is_learnt:
            is_selective = own.depth == NEVER and (own.algorithm == PVS or trait("model_prunes"))
            own.is_selective = is_selective or trait("prunes_anyway")
        network = view(Network, own.network)
        network.has_weights, network.orders_moves = (
            own.is_learnt,
            own.depth == NEVER and trait("model_orders"),
        )
        machine(Search).network = own.network


def _read_ending(root: NativeNode) -> None:
    found = desk().answer
    answering.begin(found, answering.payoff(root, 0), 0, True)
    for player in range(trait("players")):
        found.values()[player] = answering.payoff(root, player)
    found.has_values = True
    if trait("is_duel"):
        found.outcome = answering.outcome_of(found.values()[0], found.values()[1])


@apart
def _sample(root: NativeNode) -> None:
    if trait("is_hidden") or trait("has_draws"):
        guessing.search(root)
    else:
        sampled.search(root)


def _prove_or_sample(root: NativeNode, prover: int) -> tuple[int, int]:
    """Gives the algorithm that answered, and its nodes."""
    own, state, buckets = desk(), machine(Search), desk().table_size // BUCKET_SIZE // SHARE_BESIDE_A_TREE
    whole, found, earlier = own.seconds, own.answer, own.earlier
    own.seconds = min(whole * PROOF_SHARE, LONGEST_PROOF_SECONDS) if whole < math.inf else whole
    deep.search(root, prover, buckets)
    was_cut_short, own.seconds, nodes = state.is_spent(), whole, state.nodes
    if found.exact or not was_cut_short or own.stop or whole == 0 or own.nodes == 0:
        return prover, nodes
    findings.copy(earlier, found)
    if found.outcome != OPEN:
        if whole < math.inf:
            deep.search(root, prover, buckets)
            if found.outcome == OPEN or found.depth < earlier.depth:
                findings.copy(found, earlier)
        return prover, state.nodes
    _sample(root)
    visits = state.nodes if trait("has_draws") else own.tree.root().visits
    is_enough = visits >= min(FEWEST_VISITS_A_MOVE * own.moves, max(nodes, 1))
    if is_enough or found.exact or found.outcome != OPEN or earlier.depth < (2 if visits else 1):
        return MCTS, state.nodes
    findings.copy(found, earlier)
    return prover, nodes


def _write_moves(was_sampled: bool) -> None:
    out = desk().out
    say(out, ',"root_moves":[')
    if was_sampled and (trait("is_hidden") or trait("has_draws")):
        guessing.write_root_moves()
    elif was_sampled:
        sampled.write_root_moves()
    say(out, '],"policy":[')
    if was_sampled and trait("is_hidden"):
        guessing.write_policy()
    say(out, "]")


def report(state: Search, root: NativeNode) -> None:
    """What the host runs when a kernel gives notice of progress."""
    own, found, algorithm = desk(), desk().answer, desk().running
    if trait("is_hidden") or (trait("has_draws") and algorithm == ISMCTS):
        guessing.read(found)
        algorithm = ISMCTS if trait("is_hidden") else MCTS
    elif not trait("has_draws") and algorithm == MCTS:
        if not sampled.read(found):
            return
    elif not (found := machine(DeepeningSearch).found(BEST)).exists:
        return
    answering.write_summary(found, algorithm, state.nodes)
    say(own.out, "}")
    notify(SHOW)
