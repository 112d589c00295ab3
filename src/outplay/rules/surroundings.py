"""What a game that runs as Python depends on besides its position, as far as that can be seen."""

from __future__ import annotations

import hashlib
import random
import types
from typing import Any

from outplay import notation
from outplay.compiler.guards import never_changes
from outplay.compiler.origins import is_foreign, module_name
from outplay.compiler.portrait import cell_contents, named_globals
from outplay.compiler.subject import walk, weight
from outplay.copying import ATOMS, attributes, duplicate
from outplay.fingerprints import fingerprint
from outplay.game import Game

LARGEST_COPIED = 1000
TRIAL_MOVES = 30


def code_fingerprint(cls: type, caches: bool = True) -> bytes:
    """Covers the class's members, and the globals and helpers that they name. Dicts may be mere `caches`."""
    digest, seen = hashlib.blake2b(), set()
    pending: list[Any] = [cls]
    for obj in pending:
        if id(obj) in seen or obj is Game or (type(obj) is dict and not caches):
            continue
        seen.add(id(obj))
        named = [] if _is_another_packages(obj, cls) else _named_by(obj)
        digest.update(fingerprint(obj) if named is None else id(getattr(obj, "__code__", obj)).to_bytes(8))
        pending.extend(named or ())
    return digest.digest()


def _is_another_packages(obj: Any, cls: type) -> bool:
    """An installed function's globals can reach a whole program, as pytest's do from an `assert`."""
    if not isinstance(obj, types.FunctionType) or "-packages" not in obj.__code__.co_filename:
        return False
    return module_name(obj).split(".")[0] not in {module_name(base).split(".")[0] for base in cls.__mro__}


def _named_by(obj: Any) -> list[Any] | None:
    if isinstance(obj, property | staticmethod | classmethod):
        return [obj.fget if isinstance(obj, property) else obj.__func__]
    if not isinstance(obj, type | types.FunctionType):
        return None
    if is_foreign(obj):
        return []
    if isinstance(obj, type):
        return [
            *obj.__bases__,
            *(member for name, member in vars(obj).items() if name[:2] != "__" or callable(member)),
        ]
    found = (value for _, value in named_globals(obj))
    return [*found, *(obj.__defaults__ or ()), *map(cell_contents, obj.__closure__ or ())]


def outline(game: Game) -> bytes:
    """The same for positions of one game, and different for most variants, which may compile differently."""
    parts = [
        (name, type(value).__name__) for name, value in attributes(game).items() if type(value) not in ATOMS
    ]
    sizes = [
        (name, value.bit_length() > 64) for name, value in attributes(game).items() if type(value) is int
    ]
    methods = [
        id(member) for base in type(game).__mro__ for member in vars(base).values() if callable(member)
    ]
    return repr((parts, [name for name, huge in sizes if huge], methods)).encode()


def large_constants(game: Game) -> dict[str, Any]:
    """Large attributes that a trial playout leaves alone, and that no other attribute reaches into."""
    own = attributes(game)
    large = {n: v for n, v in own.items() if type(v) not in ATOMS and weight(v) > LARGEST_COPIED}
    if not large:
        return {}
    trial, choices = duplicate(game), random.Random(0)
    held = {name: getattr(trial, name) for name in large}
    before = {name: fingerprint(value) for name, value in held.items()}
    for _ in range(TRIAL_MOVES):
        if moves := notation.legal_moves(trial):
            trial.play(choices.choice(moves))
    unchanged = [
        n for n, value in held.items() if getattr(trial, n, None) is value and fingerprint(value) == before[n]
    ]

    def parts(names: list[str]) -> set[int]:
        return {id(part) for name in names for part in walk(own[name]) if not never_changes(part)}

    changing = parts([name for name in own if name not in unchanged]) | {id(game)}
    return {name: own[name] for name in unchanged if not parts([name]) & changing}
