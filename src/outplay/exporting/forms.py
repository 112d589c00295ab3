"""Describes compiled types to the runtime, which writes and reads them as JSON. See docs/export.md."""

from __future__ import annotations

import ctypes
import enum
import itertools
import json
import math
from collections import Counter, deque
from collections.abc import Mapping
from typing import Any

from outplay.compiler.types import kinds as t
from outplay.compiler.types import sharing
from outplay.compiler.types.describe import entries, field_names, is_array, is_numpy_scalar, tuple_items
from outplay.core.copying import anatomy, attributes
from outplay.exporting.image import Image
from outplay.exporting.runtime import shapes
from outplay.exporting.runtime.printing import LARGEST_EXACT
from outplay.exporting.runtime.state import Form, Part

DEEPEST = 16
Parts = list[tuple[int, int, str | None]]
"""Each one's form, offset and text."""


def as_data(value: Any, depth: int = 0) -> Any:
    """A Python value, as the runtime would write it. What has no such form is its name."""
    if is_numpy_scalar(value) or is_array(value):
        return as_data(value.tolist(), depth)
    if isinstance(value, enum.Enum):
        return as_data(value.value) if isinstance(value, int | str) else value.name
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, int):
        return value if abs(value) <= LARGEST_EXACT else str(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else json.dumps(value)
    if depth < DEEPEST and not callable(value):
        if isinstance(value, dict) and all(isinstance(key, str) for key in value):
            return {key: as_data(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple | set | frozenset | dict | deque | bytes | bytearray):
            return [as_data(item, depth + 1) for item in entries(value)]
        if names := field_names(type(value)):
            return as_data(dict(zip(names, tuple_items(value), strict=True)), depth)
        if not any(map(anatomy.is_native, type(value).__mro__[:-1])):
            return as_data(dict(sorted(attributes(value).items())), depth + 1)
    return getattr(value, "__name__", type(value).__name__)


def text_of(value: Any) -> str:
    return json.dumps(as_data(value), separators=(",", ":"))


def _is_string(kind: t.Type) -> bool:
    if isinstance(kind, t.Symbol):
        return all(type(atom.obj) is str for atom in kind.atoms)
    return t.is_text(kind)


def _has_fields(kind: t.Type) -> bool:
    return isinstance(kind, t.Instance) or (isinstance(kind, t.Tuple) and not issubclass(kind.cls, tuple))


class Forms:
    def __init__(self, image: Image, whole: t.Type, is_read: bool) -> None:
        """What `is_read` back must say all that tells its values apart."""
        self._image, self._is_read = image, is_read
        self._shared = sharing.shared_kinds(whole)
        self._bodies: dict[t.Mutable, int] = {}
        self._classes = {
            member.cls
            for kind in t.nested(whole)
            if sum(map(_has_fields, t.members(kind))) > 1
            for member in t.members(kind)
            if isinstance(member, t.Instance | t.Tuple)
        }
        """Those that share a place with another, and so are named."""

    def of_game(self, kind: t.Instance, constants: Mapping[str, Any]) -> int:
        return self._body(kind, constants)

    def of(self, kind: t.Type) -> int:
        """Gives its place in the image."""
        if isinstance(kind, t.Union):
            return self._union(kind)
        if isinstance(kind, t.Array):
            return self._array(kind)
        if isinstance(kind, t.Mutable):
            body = self._body(kind, {})
            return (
                body
                if kind.inline
                else self._form(shapes.LINK, kind.size, inner=body, flags=self._flags(kind))
            )
        if isinstance(kind, t.Tuple):
            offsets = itertools.accumulate((item.size for item in kind.items), initial=0)
            names = (
                map(json.dumps, field_names(kind.cls) or ()) if _has_fields(kind) else itertools.repeat(None)
            )
            parts: Parts = list(zip(map(self.of, kind.items), offsets, names, strict=False))
            if _has_fields(kind):
                return self._form(shapes.FIELDS, kind.size, [*self._naming(kind.cls), *parts])
            return self._form(shapes.ROW, kind.size, parts)
        if isinstance(kind, t.Symbol):
            return self._choice(kind)
        if isinstance(kind, t.Int) and kind.dtype != "bool":
            return self._form(shapes.INTEGER, kind.size, span=kind)
        if isinstance(kind, t.Int) or kind is t.BOOL:
            return self._form(shapes.TRUTH, 1, span=t.Int(0, 1))
        if t.is_float(kind):
            return self._form(shapes.REAL, kind.size)
        return self._constant(None) if kind is t.NONE else self._form(shapes.ABSENT, 0)

    def _flags(self, kind: t.Mutable) -> int:
        return shapes.IS_SHARED * (self._is_read and kind in self._shared)

    def _form(
        self,
        kind: int,
        size: int,
        parts: Parts | None = None,
        span: t.Int | None = None,
        place: int | None = None,
        inner: int | None = None,
        **numbers: int,
    ) -> int:
        image, form = self._image, Form(kind=kind, size=size, **numbers)
        for name, number in (("low", span.low), ("high", span.high)) if span else ():
            getattr(form, name)[:] = number.to_bytes(16, "little", signed=True)
        links = {} if inner is None else {"inner": inner}
        if parts:
            form.count, links["parts"] = len(parts), image.add(bytes(len(parts) * ctypes.sizeof(Part)))
            for number, (own, offset, text) in enumerate(parts):
                pointers = {"form": own} | ({} if text is None else {"text": image.text(text)})
                image.put(Part(offset=offset), pointers, links["parts"] + number * ctypes.sizeof(Part))
        return image.put(form, links, place)

    def _constant(self, value: Any) -> int:
        return self._image.put(Form(kind=shapes.CONSTANT), {"parts": self._image.text(text_of(value))})

    def _naming(self, cls: type) -> Parts:
        return [(self._constant(cls.__name__), 0, '"$class"')] * (cls in self._classes)

    def _choice(self, kind: t.Symbol) -> int:
        """Constants that look alike are counted off."""
        namesakes, parts = Counter[str](), Parts()
        for atom in sorted(kind.atoms, key=lambda atom: type(atom.obj) is not str):
            namesakes[text := text_of(atom.obj)] += 1
            own = text if namesakes[text] == 1 else f'{{"$copy":{namesakes[text]},"of":{text}}}'
            parts.append((0, atom.number, own))
        return self._form(shapes.CHOICE, kind.size, parts)

    def _union(self, kind: t.Union) -> int:
        """A second kind of array in one place is wrapped in an object that names it."""
        forms, lengths = [], list[int | None]()
        for member in kind.members:
            forms.append(self.of(member))
            is_row = isinstance(member, t.Tuple | t.Sequence | t.Array) and not _has_fields(member)
            if is_row and not t.is_text(member) and self._is_read:
                length = len(member.items) if isinstance(member, t.Tuple) else None
                if lengths and (length is None or length in lengths or None in lengths):
                    name = self._constant(member.family.rpartition(".")[2])
                    forms[-1] = self._form(
                        shapes.FIELDS, member.size, [(name, 0, '"$class"'), (forms[-1], 0, '"items"')]
                    )
                lengths.append(length)
        order = sorted(range(len(forms)), key=lambda tag: _precedence(kind.members[tag]))
        return self._form(
            shapes.UNION, kind.size, [(form, tag, None) for form, tag in zip(forms, order, strict=True)]
        )

    def _array(self, kind: t.Array) -> int:
        form, size = self.of(kind.element), kind.element.size
        if not kind.inline:
            axes: Parts = [
                (form, shapes.GROWS if length is None else length, None) for length in kind.extents
            ]
            return self._form(shapes.ARRAY, kind.size, axes, inner=form, flags=self._flags(kind))
        for extent in reversed(kind.usage.shape or ()):
            form = self._form(shapes.LIST, size := size * extent, inner=form, count=extent, room=extent)
        return form

    def _body(self, kind: t.Mutable, constants: Mapping[str, Any]) -> int:
        if kind in self._bodies:
            return self._bodies[kind]
        place = self._bodies[kind] = self._image.add(bytes(ctypes.sizeof(Form)))
        if isinstance(kind, t.Instance):
            parts: Parts = [
                (self.of(field), offset, json.dumps(name)) for name, field, offset in kind.layout()
            ]
            parts += [(self._constant(value), 0, json.dumps(name)) for name, value in constants.items()]
            return self._form(shapes.FIELDS, kind.body_size, [*self._naming(kind.cls), *parts], place=place)
        assert isinstance(kind, t.Sequence)
        element, is_dict, maxlen = kind.element, issubclass(kind.cls, dict), kind.usage.maxlen
        is_mapping = is_dict and isinstance(element, t.Tuple) and _is_string(element.items[0])
        has_maxlen = kind.cls is deque and maxlen not in (None, t.UNKNOWN_LENGTH)
        return self._form(
            shapes.TEXT if kind.cls is str else shapes.MAPPING if is_mapping else shapes.LIST,
            kind.body_size,
            place=place,
            inner=self.of(element),
            count=shapes.GROWS if kind.length is None else kind.length,
            room=0 if element is t.NEVER else (maxlen or 0) if has_maxlen else t.LENGTH.high,
            flags=shapes.IS_KEYED * kind.is_keyed
            | shapes.HAS_PAIRS * (is_dict and not is_mapping)
            | shapes.IS_TABLED * kind.usage.tabled,
        )


def _precedence(kind: t.Type) -> int:
    """A quoted number could be a string, and a whole one a float."""
    return 2 if t.is_float(kind) else 1 if isinstance(kind, t.Int) else 0
