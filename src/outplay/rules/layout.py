"""What one compilation assumed about a game, and how it lays that game's positions out."""

from __future__ import annotations

import ctypes
from typing import Any

from outplay.compiler.encode import MISSING, body_encoder
from outplay.compiler.guards import never_changes
from outplay.compiler.library import positions, sets
from outplay.compiler.problems import Misfit
from outplay.compiler.program import Program
from outplay.compiler.subject import walk
from outplay.copying import ATOMS, attributes
from outplay.fingerprints import fingerprint
from outplay.game import Game


class Layout:
    def __init__(self, program: Program) -> None:
        subject = program.subject
        assert subject is not None
        self.position = subject.position
        self.move = positions.move_type(program.facts)
        self.move_size = self.move.size
        self.capacity = positions.capacity(subject, program.widened)
        self.faults = list(program.faults)
        self._guards = program.guards
        self._encode_position = body_encoder(subject.position)
        self._encode_shared = body_encoder(subject.shared)
        self._shared_names = sorted(subject.shared.usage.fields)
        self._shared_image: tuple[list[bytes], Any] | None = None
        own = attributes(subject.game)
        read = subject.constants - subject.changing
        values = {name: own[name] for name in read & own.keys()}
        self._absent = read - own.keys()
        """Members of the class, which an attribute must not start to hide."""
        self._follows_sets = sets.CONSTANT_ORDER_READ in program.facts.flags
        self._constants = [
            (name, value, not never_changes(value), self._print(value)) for name, value in values.items()
        ]

    def _print(self, value: Any) -> tuple[bytes, list[list[Any]]]:
        """A copy of a set can be equal but in another order, which would renumber the moves."""
        parts = walk(value) if self._follows_sets else ()
        return fingerprint(value), [list(part) for part in parts if isinstance(part, set | frozenset)]

    def differences(self, game: Game) -> list[str] | None:
        """The constant attributes that are not as they were compiled in; None if the code has changed."""
        if not self._guards.hold():
            return None
        own = attributes(game)
        differing = list(self._absent.intersection(own))
        for index, (name, value, mutable, before) in enumerate(self._constants):
            if (now := own.get(name, MISSING)) is not value or mutable:
                if self._print(now) != before:
                    differing.append(name)
                elif not mutable:
                    self._constants[index] = (name, now, mutable, before)  # so identity settles it next time
        return differing

    def unchanged_parts(self, game: Game) -> list[Any]:
        """The attributes that the rules never change, which a copy of the game can therefore share."""
        changing = self.position.usage.fields
        return [
            value
            for name, value in attributes(game).items()
            if name not in changing and type(value) not in ATOMS
        ]

    def record(self, game: Game) -> bytes:
        """Raises `Misfit`."""
        record = self._encode_position(game)
        if len(record) > min(self.capacity, positions.LARGEST_POSITION):
            raise Misfit(f"the position takes {len(record):,} bytes")
        return record

    def shared(self, game: Game) -> Any:
        """A buffer of the constants that are not compiled in: the same object while they stay the same."""
        prints = [fingerprint(getattr(game, name, MISSING)) for name in self._shared_names]
        image = self._shared_image
        if image is None or image[0] != prints:
            data = self._encode_shared(game)
            image = self._shared_image = (prints, ctypes.create_string_buffer(data, len(data) + 8))
        return image[1]
