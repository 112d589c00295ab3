"""Compiled kernels kept on disk with all that they assumed, so that a later process need not translate.

An entry is used only if every reading in its trail gives what it gave before. Anything else, including
whatever cannot be put in a trail, means translating again, which still finds unchanged machine code.
"""

from __future__ import annotations

import contextlib
import logging
import marshal
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from outplay.compiler.caching.guards import Guards, Reading, class_attribute
from outplay.compiler.caching.portrait import Undrawable
from outplay.compiler.caching.trail import Trail
from outplay.compiler.emit import backend, unoptimised
from outplay.compiler.types import portable
from outplay.compiler.types.encode import MISSING
from outplay.compiler.types.holdings import never_changes, parts_of
from outplay.compiler.types.problems import Fault, Unsupported
from outplay.compiler.types.subject import Shared
from outplay.core import cache, own_source
from outplay.core.copying import attributes
from outplay.core.fingerprints import fingerprint
from outplay.game import Game
from outplay.rules.layout import Layout, Plan

if TYPE_CHECKING:
    from outplay.compiler.program import Program

TRAILS_KEPT = 24
"""For one kernel and class: the variants of a game, and its latest edits."""
_KIND = "trails"

log = logging.getLogger("outplay")


class Keys(NamedTuple):
    """Of a kernel's machine code, and of the probe's by which its rules are verified."""

    code: str
    probe: str = ""


def _begin(game: Game | None) -> Trail:
    return Trail(type(game), (Shared, attributes(game)))


def _key(game: Game | None, trail: Trail, entry: Callable[..., None]) -> str:
    settings = sys.version, sys.flags.optimize, unoptimised.mark_for(game)
    return backend.key_of(
        repr((own_source.DIGEST, settings, entry.__module__, entry.__qualname__, trail.beginning))
    )


def _entries(key: str) -> list[Any]:
    content = cache.read(key, _KIND)
    return [] if content is None else list(marshal.loads(content))


def _file(key: str, made: Any) -> None:
    others = [other for other in _entries(key) if other != made]
    cache.write(key, _KIND, marshal.dumps([made, *others[: TRAILS_KEPT - 1]]))


def _trail_of(program: Program, names: Iterable[str]) -> Trail:
    """Of these attributes, and all that the translation read. Raises `Undrawable`."""
    if program.guards.unrepeatable:
        raise Undrawable(program.guards.unrepeatable)
    game = program.subject.game if program.subject else None
    trail, own = _begin(game), attributes(game)
    for name in names:
        trail.lay(Reading(dict.get, (own, name, MISSING), own.get(name, MISSING), is_guard=False))
    for reading in program.guards.readings:
        trail.lay(reading)
    return trail


def _sharing(game: Game | None, plan: Plan | None, trail: Trail) -> list[tuple[str, list[str], bool, bool]]:
    """For each attribute in the position, who else holds what can change in it: attributes, or constants."""
    if plan is None:
        return []
    own = attributes(game)
    parts = {
        name: {id(part) for part in parts_of(own.get(name), closed=game) if not never_changes(part)}
        for name in (*plan.position.usage.fields, *plan.shared.usage.fields)
    }
    return [
        (
            name,
            [other for other in sorted(parts) if other != name and not parts[name].isdisjoint(parts[other])],
            not trail.portrait.numbers.keys().isdisjoint(parts[name]),
            name not in own and not never_changes(class_attribute(type(game), name)),
        )
        for name in sorted(plan.position.usage.fields)
    ]


def store(entry: Callable[..., None], program: Program, layout: Layout | None, keys: Keys) -> None:
    """Keep a kernel that has just been translated, unless another process could not tell if it applies."""
    game = program.subject.game if program.subject else None
    plan = layout.plan if layout else None
    try:
        trail = _trail_of(program, plan.constants if plan else ())
        outcome = trail.dump((plan and tuple(plan), list(program.faults)))
        made = (trail.steps, outcome, _sharing(game, plan, trail), tuple(keys))
        holds = layout is None or (game is not None and layout.differences(game) == [])
        unchanged = holds and own_source.is_unedited()
    except Exception as error:  # constants are the user's own objects, and may do anything when asked
        log.debug("The translation cannot be kept: %r", error)
        return
    if unchanged:
        _file(_key(game, trail, entry), made)


def recall(
    game: Game | None, entry: Callable[..., None]
) -> Iterator[tuple[Plan | None, Guards, list[Fault], Keys]]:
    """The kept kernels whose assumptions hold, the latest first."""
    try:
        entries = _entries(_key(game, _begin(game), entry))
    except Exception:
        return
    found: dict[tuple[bytes, bytes], bytes] = {}
    for steps, outcome, sharing, keys in entries:
        trail = _begin(game)
        try:
            if (guards := trail.follow(steps, found)) is None:
                continue
            fields, faults = trail.load(outcome)
            plan = fields and Plan(*fields)
            is_renamed = plan and plan.vocabulary and plan.vocabulary != portable.vocabulary(plan.position)
            if is_renamed or _sharing(game, plan, trail) != sharing:
                continue
        except Exception:  # a reading that fails now is one more difference
            continue
        yield plan, guards, faults, Keys(*keys)


def store_refusal(program: Program, refusal: Unsupported) -> None:
    """It holds only for this very position, since another may hold values of other types."""
    assert program.subject is not None
    game = program.subject.game
    try:
        trail = _trail_of(program, names := sorted(attributes(game)))
        outcome = trail.dump(
            [(each.reason, each.advice, each.location) for each in (refusal, *refusal.others)]
        )
    except Exception as error:
        log.debug("The refusal cannot be kept: %r", error)
        return
    if own_source.is_unedited():
        _file(_key(game, trail, store_refusal), (trail.steps, outcome, names))


def recall_refusal(game: Game) -> Unsupported | None:
    found: dict[tuple[bytes, bytes], bytes] = {}
    with contextlib.suppress(Exception):  # a reading that fails now is one more difference
        for steps, outcome, names in _entries(_key(game, _begin(game), store_refusal)):
            if names == sorted(attributes(game)) and (trail := _begin(game)).follow(steps, found) is not None:
                refusal, *refusal.others = (Unsupported(*fields) for fields in trail.load(outcome))
                return refusal
    return None


def _constants_key(game: Game) -> str:
    return _key(game, _begin(game), note_constants)


def note_constants(game: Game, names: Iterable[str]) -> None:
    own = attributes(game)
    with contextlib.suppress(Exception):  # as in `store`
        cache.write(_constants_key(game), _KIND, marshal.dumps([(n, _digest(own.get(n))) for n in names]))


def other_constants(game: Game) -> list[str]:
    """The attributes that differ from those last compiled in for its class, by any process."""
    own = attributes(game)
    with contextlib.suppress(Exception):
        return [name for name, digest in _entries(_constants_key(game)) if _digest(own.get(name)) != digest]
    return []


def _digest(value: Any) -> int:
    return zlib.crc32(fingerprint(value))
