"""Drives `ismcts`, as its own `driver.py` and `secrets.py` do."""

from outplay.algorithms.common.budget import WHOLE
from outplay.algorithms.common.found import Found
from outplay.algorithms.ismcts import simulation
from outplay.algorithms.ismcts.driver import (
    BREADTHS,
    ENOUGH_SAMPLES,
    ENTRIES_A_SIMULATION,
    FOUND_SHARE,
    HURRIED_SECONDS,
    MOST_SIMULATIONS,
    SIMULATIONS_A_SECOND,
)
from outplay.algorithms.ismcts.secrets import MOVES_TRIED
from outplay.algorithms.ismcts.state import ENTRY_SIZE, PROBES, SHARE, TOTALS, VISITS, IsmctsSearch, Pool
from outplay.compiler.intrinsics.primitives import address_of, apart, machine, view
from outplay.compiler.types.structs import Buffer
from outplay.exporting.runtime import answering, asking, scanning, turns
from outplay.exporting.runtime.intrinsics import literal, trait
from outplay.exporting.runtime.printing import part, put_real, say
from outplay.exporting.runtime.state import ISMCTS, Turn, desk, refuse, zero
from outplay.game import CHANCE
from outplay.rules.native import NativeNode

__kernel__ = True

TOO_LARGE = "the game has too many histories to find those that fit a player's view; give it hint_redeal"


@apart
def search(root: NativeNode) -> None:
    own, state = desk(), machine(IsmctsSearch)
    asking.count_simulations()
    own.nodes = min(own.nodes, MOST_SIMULATIONS)
    asking.take_up(root, ISMCTS)
    _put_question(state, root)
    origin = own.latest
    if trait("is_hidden") and state.root_count:
        origin = _before_unseen_moves(root)
        state.mixes = address_of(origin) != address_of(own.latest) or (
            state.root_count > 1 and _is_move_unseen(root)
        )
    state.stream = state.luck
    if trait("is_sampled"):
        _sample(state, root, origin)
    else:
        turns.load(root, origin)
    _run(state, root, WHOLE)
    tried = sum(state.sum_of(move)[VISITS] for move in range(state.root_count))
    is_redealt = (
        trait("is_hidden") and not trait("is_sampled") and address_of(origin) == address_of(own.latest)
    )
    if is_redealt and state.root_count and tried < FOUND_SHARE * state.sum_of(state.root_count)[VISITS]:
        refuse(literal("hint_redeal changes that player's view or moves"))
    read(own.answer)


@apart
def _run(state: IsmctsSearch, root: NativeNode, task: int) -> None:
    state.task, state.is_astray = task, 1
    simulation.run(state, root)


def _put_question(state: IsmctsSearch, root: NativeNode) -> None:
    own = desk()
    count = 0 if root.player == CHANCE else turns.list_moves(root, 0)
    state.nodes, state.is_opposed, state.allows_chance, state.allows_draws = 0, False, 1, 1
    state.is_hidden, state.playout_limit = trait("is_hidden"), trait("playout_limit")
    state.root_player, state.root_count = root.player, count
    state.root_names = view(Buffer[int], own.scratch.take(8 * count))
    for move in range(count):
        state.root_names[move] = root.move_name(move)
    state.root_view = root.view(own.player) if trait("is_hidden") else 0
    size = 2 * 8 * (count + 1) * (TOTALS + trait("players"))
    zero(tallies := own.scratch.take(size), size)
    state.tallies = view(Buffer[float], tallies)
    wanted = ENTRIES_A_SIMULATION * min(float(own.nodes), own.seconds * SIMULATIONS_A_SECOND)
    state.capacity = max(int(min(wanted, own.table_size // ENTRY_SIZE)), 8 * count + 64)
    if state.capacity > own.table_size // ENTRY_SIZE + PROBES:
        refuse(literal("the table is too small for so many moves"))
    own.stamp += 1
    state.entries, state.stamp = own.table + own.table_size, own.stamp


@apart
def _view_after(root: NativeNode, turn: Turn, dealer: int, trial: int, observer: int) -> int:
    """After one of a few moves from a new deal. -1 if there are not so many."""
    turns.load(root, turn)
    node, machine(IsmctsSearch).stream = root.copy(), 0
    if not trait("is_sampled"):
        node.redeal(dealer)
    if trial >= (count := turns.list_moves(node, 0)):
        return -1
    return turns.after(node, count - 1 if trial == MOVES_TRIED - 1 else trial).view(observer)


def _is_move_unseen(root: NativeNode) -> bool:
    own = desk()
    for other in range(trait("players")):
        for trial in range(1, MOVES_TRIED if other != own.player else 0):
            seen = _view_after(root, own.latest, own.player, trial, other)
            for earlier in range(trial):
                if seen >= 0 and seen == _view_after(root, own.latest, own.player, earlier, other):
                    return True
    return False


def _before_unseen_moves(root: NativeNode) -> Turn:
    later, player = desk().latest, desk().player
    for _ in range(trait("players") - 1):
        if later.earlier == 0 or (before := view(Turn, later.earlier)).player in (player, CHANCE):
            break
        turns.load(root, later)
        seen = root.view(player)
        for trial in range(MOVES_TRIED):
            own = _view_after(root, before, player, trial, player)
            if own != seen and (own >= 0 or trial < 2):
                return later
        later = before
    return later


def _sample(state: IsmctsSearch, root: NativeNode, origin: Turn) -> None:
    own, size = desk(), desk().table_size // 2
    views, count = _views_until(root, origin)
    state.pools, state.pool_size = view(Buffer[Pool], own.scratch.take(64)), size
    state.pools[0].start, state.pools[1].start = own.table, own.table + size
    state.samples = view(Buffer[int], own.table, 4 * size + ENTRY_SIZE * 2 * PROBES)
    state.sample_sums = view(Buffer[float], state.samples, size // 2)
    state.is_dealt, state.mover = trait("is_dealt"), origin.player
    for attempt in range(2):  # a position that was set has a past that does not begin at the start
        state.is_guided, state.view_count = attempt == 0, 1 if attempt else count
        state.views = view(Buffer[int], views, 8 * (count - state.view_count))
        for level in range(len(BREADTHS)):
            state.breadth, state.sample_count = float(BREADTHS[level]), 0
            turns.load(root, own.first)
            _run(state, root, simulation.SAMPLE)
            if (
                state.is_spent()
                and not state.sample_count
                and HURRIED_SECONDS <= own.seconds < 1e300
                and not own.stop
            ):
                refuse(literal(TOO_LARGE))
            if state.is_spent() or state.sample_count >= (ENOUGH_SAMPLES if state.was_thinned else 1):
                return
            if not state.was_thinned:
                break
        if state.was_thinned:
            refuse(literal(TOO_LARGE))
    refuse(literal("no moves from a new game lead to this player's view"))


def _views_until(root: NativeNode, turn: Turn) -> tuple[int, int]:
    """The address of those that the player has had in turn, and their number."""
    scratch, count = desk().scratch, 0
    views = view(Buffer[int], start := scratch.end)
    while True:
        turns.load(root, turn)
        if (seen := root.view(desk().player)) != (views[count - 1] if count else -1):
            scratch.take(8)
            views[count], count = seen, count + 1
        if turn.earlier == 0:
            break
        turn = view(Turn, turn.earlier)
    for place in range(count // 2):
        views[place], views[count - 1 - place] = views[count - 1 - place], views[place]
    return start, count


@apart
def read(found: Found) -> None:
    state = machine(IsmctsSearch)
    answering.begin(found, 0.0, state.deepest, False)
    for seat in range(trait("players")):
        found.values()[seat] = state.values[seat]
    found.value, found.has_values = state.values[desk().player], True
    found.length, found.steps()[0] = min(state.root_count, 1), 4 * state.chosen


def write_root_moves() -> None:
    state = machine(IsmctsSearch)
    for move, text in enumerate(scanning.items(answering.noted_moves(0))):
        if move < state.root_count:
            tally = state.sum_of(move)
            answering.write_root_move(
                text, int(tally[VISITS]), tally[TOTALS + desk().player] / max(tally[VISITS], 1.0)
            )


def write_policy() -> None:
    state, out = machine(IsmctsSearch), desk().out
    for move, text in enumerate(scanning.items(answering.noted_moves(0))):
        if move < state.root_count:
            part(out)
            say(out, "[")
            answering.put_value(out, text)
            part(out)
            put_real(out, state.sum_of(move)[SHARE])
            say(out, "]")
