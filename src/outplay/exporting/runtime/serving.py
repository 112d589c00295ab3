"""The operations of an exported game."""

from outplay.algorithms.common.budget import NEVER
from outplay.algorithms.common.state import Search
from outplay.algorithms.perft import kernel as perft
from outplay.compiler.intrinsics import positions
from outplay.compiler.intrinsics.host import clock, notify
from outplay.compiler.intrinsics.primitives import address_of, apart, inline, machine, view
from outplay.compiler.types.structs import Machine
from outplay.core import lots
from outplay.exporting.runtime import answering, asking, choosing, reading, scanning, state, turns, writing
from outplay.exporting.runtime.intrinsics import literal, put_view, trait
from outplay.exporting.runtime.printing import put_span, say
from outplay.exporting.runtime.state import Desk, Turn, desk, refuse
from outplay.game import CHANCE
from outplay.rules.hashing import mix
from outplay.rules.native import NativeNode
from outplay.rules.walk import MAX_PLIES, Walk

__kernel__ = True

DESK_OFFSET = asking.STATE_ROOM
LONGEST_QUOTE = 200


def serve(search: Search, root: NativeNode) -> None:
    own, operation = desk(), desk().operation
    if operation == state.EXPLAIN:
        _explain(search)
        return
    _begin(search, root)
    if operation == state.MOVES:
        answering.write_moves(own.out, root, 0)
    elif operation == state.PLAY:
        turns.keep(turns.after(root, _legal(root)), True)
    elif operation == state.PLAYER:
        own.whole = root.player
    elif operation == state.PAYOFF:
        if turns.list_moves(root, 0):
            refuse(literal("the game is not over"))
        own.real = answering.payoff(root, _player())
    elif operation == state.PROBABILITY:
        move = _legal(root)
        if root.player != CHANCE:
            refuse(literal("chance is not to move"))
        own.real = root.weight(move) / root.total_weight()
    elif operation == state.DRAWN:
        own.whole = turns.list_moves(root, 0) > 0 and root.is_drawn()
    elif operation == state.PERFT:
        _count(root)
    elif operation == state.POSITION:
        turns.write_position(own.out, root)
    elif operation == state.SET_POSITION:
        _set_position(root, own.text)
    elif operation == state.VIEW:
        _write_view(root, _player())
    elif operation == state.UNDO:
        if own.latest.earlier == 0:
            refuse(literal("there is no move to undo"))
        own.history.end, own.latest = address_of(own.latest), view(Turn, own.latest.earlier)
    elif operation == state.SEARCH:
        choosing.search(root, scanning.checked(own.text or literal("{}")))
    else:
        _reset(search, root, own.number if operation == state.RESET else clock() + address_of(search))


def deal(search: Search, root: NativeNode) -> None:
    """For a second machine, whose rules are the constructor. It leaves a new position as JSON."""
    own = desk()
    if own.operation == state.EXPLAIN:
        _explain(search)
        return
    _begin(search, root)
    search.stream = own.number
    (node := root.copy()).redeal(0)
    turns.write_position(own.out, node)


@inline
def _begin(walk: Walk, root: NativeNode) -> None:
    own = desk()
    own.out.end, own.scratch.end, own.stop = own.out.start, own.scratch.start, 0
    turns.load(root, own.latest)
    walk.allows_chance, walk.allows_draws, walk.stream = 1, 1, own.latest.stream


def _explain(walk: Walk) -> None:
    own = desk()
    own.status, own.error = (
        (own.status or state.REFUSED, own.error) if own.error else (state.FAULT, own.faults[walk.fault - 1])
    )


@inline
def _player() -> int:
    if not 0 <= desk().number < trait("players"):
        refuse(literal("there is no such player"))
    return desk().number


@apart
def _legal(root: NativeNode) -> int:
    given, out = scanning.checked(desk().text), desk().listed
    for move in range(turns.list_moves(root, 0)):
        out.end = out.start
        turns.write_move(out, root, move)
        if scanning.same(out.start, given):
            return move
    out.end = out.start
    if (end := scanning.end_of(given, 0)) > given + LONGEST_QUOTE:
        say(out, "that")
    else:
        put_span(out, given, end)
    say(out, " is not a legal move") if root.count else say(out, " cannot be played: the game is over")
    refuse(out.start)
    return 0


def _count(root: NativeNode) -> None:
    own, search = desk(), machine(Search)
    if own.number < 0:
        refuse(literal("depth must be 0 or more"))
    own.seconds, own.nodes, own.origin, own.player = float("inf"), NEVER, clock(), 0
    asking.take_up(root, state.COUNTING)
    search.nodes, search.allows_chance, search.allows_draws = 0, 1, 1
    own.whole = perft.count(search, root, min(own.number, MAX_PLIES + 2)) if own.number else 1


@apart
def _set_position(root: NativeNode, text: int) -> None:
    turns.keep_record(root, reading.read_whole(desk().position, scanning.checked(text)))


def _write_view(root: NativeNode, player: int) -> None:
    if not root.has("hint_view"):
        turns.write_position(desk().out, root)
        return
    slot = desk().scratch.take(desk().view.size + 8)
    put_view(slot, positions.rule(root._begin("hint_view"), "hint_view", positions.seat(player)))
    writing.write_whole(desk().out, desk().view, slot)


def _reset(search: Search, root: NativeNode, seed: int) -> None:
    search.stream = mix(seed + 1) & lots.MASK
    if not trait("is_dealt"):
        turns.keep_first()
        return
    dealer = view(Desk, view(Machine, desk().dealer).host)
    dealer.number = lots.word(search)
    notify(state.DEAL)
    if dealer.status != state.DONE:
        desk().status = state.FAULT
        refuse(dealer.error)
    _set_position(root, dealer.out.start)
