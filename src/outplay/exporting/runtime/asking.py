"""A search's options, and the state and the table that each kernel starts with. See `hosting/job.py`."""

import ctypes
import math

from outplay.algorithms.common.budget import NEVER, WHOLE
from outplay.algorithms.common.state import Search
from outplay.algorithms.common.table import BUCKET_SIZE
from outplay.algorithms.common.table_state import WRITES_LOGGED, TableSearch
from outplay.algorithms.hosting.levels import LEVELS, SIMULATIONS_AT_DEPTH_0
from outplay.compiler.intrinsics import positions
from outplay.compiler.intrinsics.host import clock
from outplay.compiler.intrinsics.primitives import address_of, apart, inline, machine, move_bytes
from outplay.exporting.runtime import scanning, seeds, turns
from outplay.exporting.runtime.intrinsics import literal, trait
from outplay.exporting.runtime.scanning import following, same
from outplay.exporting.runtime.state import ALGORITHMS, AUTO, desk, refuse, zero
from outplay.rules.hashing import mix
from outplay.rules.native import NativeNode

__kernel__ = True

COMMON, STATE_ROOM = ctypes.sizeof(Search), 2048
FULL_STRENGTH = 10
_LEVELS = [LEVELS[level or FULL_STRENGTH] for level in range(FULL_STRENGTH + 1)]
DEPTHS, NODES, SIMULATIONS = (
    tuple(getattr(level, name) or NEVER for level in _LEVELS) for name in ("depth", "nodes", "simulations")
)
BLURS = tuple(level.blur for level in _LEVELS)
_NAMES = tuple((number, f'"{name}"') for number, name in enumerate(ALGORITHMS))


def read_options(options: int) -> None:
    own = desk()
    own.seconds, own.depth, own.nodes, own.level, own.algorithm = math.inf, NEVER, NEVER, 0, AUTO
    own.origin = clock()
    own.seed = mix(own.origin + machine(Search).serial) >> 2
    if scanning.at(options) != scanning.OBJECT:
        refuse(literal("the options must be an object"))
    for key in scanning.items(options):
        if scanning.at(value := following(key)) == scanning.NULL:
            continue
        if same(key, literal('"time"')):
            own.seconds = scanning.number(value) if scanning.is_number(value) else -1.0
            if own.seconds < 0:
                refuse(literal("time must be a number of seconds, 0 or more"))
        elif same(key, literal('"depth"')):
            own.depth = _whole(value, 0, NEVER - 1, literal("depth must be a whole number, 0 or more"))
        elif same(key, literal('"nodes"')):
            own.nodes = _whole(value, 0, NEVER - 1, literal("nodes must be a whole number, 0 or more"))
        elif same(key, literal('"level"')):
            own.level = _whole(value, 1, FULL_STRENGTH, literal("level must be a whole number from 1 to 10"))
        elif same(key, literal('"seed"')):
            own.seed = _whole(value, -NEVER, NEVER, literal("seed must be a whole number of up to 63 bits"))
        elif same(key, literal('"algorithm"')):
            own.algorithm = _algorithm(value)
        else:
            refuse(literal("the options are time, depth, nodes, level, algorithm and seed"))


@apart
def _whole(value: int, lowest: int, highest: int, message: int) -> int:
    is_whole, number = scanning.integer(value)
    if (
        not is_whole
        or not lowest <= number <= highest
        or scanning.at(value) in (scanning.TRUE, scanning.FALSE)
    ):
        refuse(message)
    return number


def _algorithm(value: int) -> int:
    for number, name in positions.unrolled(_NAMES):
        if (number == AUTO or number in trait("algorithms")) and same(value, literal(name)):
            return int(number)
    refuse(literal(trait("choice_of_algorithms")))
    return AUTO


@inline
def is_full_strength() -> bool:
    return desk().level in (0, FULL_STRENGTH)


@inline
def has_only_depth() -> bool:
    return desk().seconds == math.inf and desk().nodes == NEVER


def take_level() -> None:
    own = desk()
    own.depth, own.nodes = min(own.depth, DEPTHS[own.level]), min(own.nodes, NODES[own.level])


def count_simulations() -> None:
    own = desk()
    own.nodes = min(own.nodes, SIMULATIONS[own.level])
    if own.depth != NEVER:
        own.nodes = min(own.nodes, SIMULATIONS_AT_DEPTH_0 << min(own.depth, 48) if own.depth else 0)


def deadline(share: float) -> int:
    own = desk()
    return NEVER if own.seconds == math.inf else own.origin + int(min(share * own.seconds * 1e9, 2.0**61))


@apart
def take_up(root: NativeNode, algorithm: int) -> None:
    own, search = desk(), machine(Search)
    turns.load(root, own.latest)
    move_bytes(address_of(search) + COMMON, own.blanks[algorithm], STATE_ROOM - COMMON)
    own.running, search.task, search.viewpoint = algorithm, WHOLE, own.player
    search.allows_chance, search.allows_draws = trait("has_chance"), trait("has_draws")
    search.draw_payoff, search.payoff_sum = trait("draw"), trait("total")
    search.blind_estimate = 0.0 if own.is_learnt else trait("blind_estimate")
    search.is_opposed, search.wants_progress = trait("is_opposed"), own.callback != 0
    search.minds_past = (
        root.has("hint_drawn") and root.has("hint_key") and root.number("hint_undrawn_plies") < math.inf
    )
    search.node_limit = search.most_nodes = own.nodes
    search.began = search.last_poll = search.last_breath = own.origin
    search.deadline, search.serial = deadline(1.0), search.serial + 1
    search.poll_interval, search.next_poll, search.deepest, search.stranded = 1, 0, 0, 0
    search.stream = search.luck = seeds.first_bits(own.seed, 62)


@apart
def clear_table() -> None:
    own = desk()
    if own.written[0] > WRITES_LOGGED:
        zero(own.table, own.buckets * BUCKET_SIZE)
    else:
        for place in range(own.written[0]):
            zero(own.written[1 + place], BUCKET_SIZE)
    own.written[0] = own.age = own.table_owner = 0


@apart
def use_table(buckets: int) -> None:
    """It is kept from one kernel to the next that stores alike, and between searches against the clock."""
    own, search = desk(), machine(TableSearch)
    owner = 2 * own.running + own.is_learnt
    if owner != own.table_owner or buckets != own.buckets:
        clear_table()
    own.table_owner, own.buckets, own.age = owner, buckets, own.age + 1
    search.table, search.buckets, search.age, search.written = own.table, buckets, own.age, own.written
    search.has_old_entries = own.written[0] > 0
    search.has_repeated = search.has_repeated and search.has_old_entries
