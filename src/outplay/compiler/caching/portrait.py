"""A digest of live Python objects that is the same in every process where they mean the same.

Each object is numbered as it is first met, and is drawn as its own data with the numbers of what it holds.
So two portraits with one digest also pair up their objects, by number.

A function is drawn without its globals, because translation notes each one that it reads. But Python
itself runs a constant's special methods while compiling, and those are followed through every name.
"""

from __future__ import annotations

import dataclasses
import dis
import enum
import functools
import hashlib
import marshal
import sys
import types
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from outplay.compiler.types import origins
from outplay.compiler.types.describe import entries, has_passing_order, is_array
from outplay.core import bytecode, generators
from outplay.core.copying import attributes, is_native, sets
from outplay.core.fingerprints import MARSHAL_WITHOUT_IDENTITY, SCALARS
from outplay.core.user_files import from_file

MOST_OBJECTS = 1 << 20
_NO_PART_OF_THE_RULES = frozenset({
    "__dict__", "__weakref__", "__doc__", "__annotations__", "__annotate_func__", "__annotations_cache__",
    "__annotate__", "__classdictcell__", "__module__", "__slotnames__", "__orig_bases__", "__parameters__",
    "__type_params__", "_abc_impl",
})  # fmt: skip
_CALLED_BY_NAME = ("__annotate_func__", "__init__", "__post_init__", "__init_subclass__")
_WRAPPERS: dict[type, tuple[str, ...]] = {
    **bytecode.WRAPPERS,
    functools.cached_property: ("func", "attrname"),
    types.MethodType: ("__func__", "__self__"),
    types.BuiltinFunctionType: ("__self__", "__name__"),
    types.GetSetDescriptorType: ("__objclass__", "__name__"),
    types.UnionType: ("__args__",),
    dataclasses.Field: ("name", "default", "default_factory", "init", "compare", "kw_only", "_field_type"),
}


class Undrawable(Exception):
    """Something that another process could not be sure to recognise."""


def _named_globals(function: types.FunctionType) -> list[tuple[str, Any]]:
    """The globals that a function names, and what it names in the modules among them."""
    names = bytecode.names_in(function.__code__)
    namespaces, found = [function.__globals__], []
    for namespace in namespaces:
        for name in filter(namespace.__contains__, names):
            found.append((name, value := namespace[name]))
            is_module = isinstance(value, types.ModuleType) and not origins.is_foreign_module(value.__name__)
            if is_module and not any(vars(value) is known for known in namespaces):
                namespaces.append(vars(value))
    return found


def _code_data(outermost: types.CodeType) -> Any:
    places = []  # since faults name lines
    for code in bytecode.codes_in(outermost):
        if "@pytest_ar" in code.co_names:
            raise Undrawable("rewritten code, which cannot be checked against its source")
        places.append(
            (code.co_flags, code.co_filename, code.co_qualname, code.co_firstlineno, code.co_linetable)
        )
    return bytecode.content(outermost, lambda each: repr(each) if isinstance(each, slice) else each), places


def _home(obj: Any) -> str:
    return from_file.without_version(str(obj.__module__))


def _is_special(name: str) -> bool:
    return name[:1] == name[-1:] == "_"


def _imports(function: Any) -> bool:
    codes = bytecode.codes_in(function.__code__) if type(function) is types.FunctionType else ()
    return any(dis.opmap["IMPORT_NAME"] in code.co_code[::2] for code in codes)


def _is_called_by_python(name: str) -> bool:
    """Not so a notebook's `_repr_svg_`."""
    return _is_special(name) and not name.startswith("_repr_")


def _runs_unasked(cls: type) -> bool:
    """Whether Python may run the user's code in this class while it works out an operation on constants."""
    for base in (*cls.__mro__, *type(cls).__mro__):
        for name, member in vars(base).items():
            if isinstance(member, enum.property) and origins.is_written_by_user(member.fget):
                return True
            is_hook = _is_special(name) and name not in _CALLED_BY_NAME
            if is_hook and origins.is_written_by_user(getattr(member, "__wrapped__", member)):
                return True
    return False


def _library_name(obj: Any) -> tuple[str, str, str] | None:
    """How to refer to something whose meaning is fixed by the versions of Python, NumPy and Outplay."""
    module = origins.module_name(obj)
    if not origins.is_foreign_module(module) and not origins.is_machinery(obj):
        return None
    is_ufunc = type(obj).__name__ == "ufunc"
    if is_ufunc or origins.is_found_by_name(obj) or (isinstance(obj, type) and is_native(obj)):
        version = sys.modules["numpy"].__version__ if is_ufunc or module.startswith("numpy") else ""
        return module, getattr(obj, "__qualname__", obj.__name__), version
    return None


class Portrait:
    def __init__(self, known: Iterable[Any], game_class: type) -> None:
        """The `known` objects are numbered but not drawn."""
        self.objects = list(known)
        self.numbers = {id(obj): number for number, obj in enumerate(self.objects)}
        self._game_classes = game_class.__mro__[:-1]
        self._drawn = {(id(obj), followed) for obj in self.objects for followed in (False, True)}
        self._pending: deque[tuple[Any, bool]] = deque()
        self._following = False
        self._named: set[str] = set()
        """By the functions that were followed."""
        self._unfollowed: set[str] = set()
        """Methods that import, on the assumption that none of those names them."""
        self._runs_unasked: Callable[[type], bool] = functools.cache(_runs_unasked)
        self._hash = hashlib.blake2b(digest_size=16)

    def add(self, obj: Any) -> bytes:
        """Draw an object and all that it holds. Gives the digest of everything so far."""
        self._following = False
        self._write(self._refer(obj))
        while self._pending:
            obj, self._following = self._pending.popleft()
            self._write(self._draw(obj))
        if self._named & self._unfollowed:
            raise Undrawable("a special method that imports")
        return self._hash.digest()

    def _write(self, data: Any) -> None:
        self._hash.update(marshal.dumps(data, MARSHAL_WITHOUT_IDENTITY))

    def _number(self, obj: Any) -> int:
        if id(obj) not in self.numbers:
            if len(self.objects) == MOST_OBJECTS:
                raise Undrawable("too many objects")
            self.numbers[id(obj)] = len(self.objects)
            self.objects.append(obj)
        return self.numbers[id(obj)]

    def _refer(self, obj: Any) -> Any:
        if type(obj) in SCALARS:
            return obj
        if (key := (id(obj), self._following)) not in self._drawn:
            self._drawn.add(key)
            self._pending.append((obj, self._following))
        return (self._number(obj),)

    def _all(self, items: Iterable[Any]) -> list[Any]:
        items = list(items)
        return items if SCALARS.issuperset(map(type, items)) else list(map(self._refer, items))

    def _pairs(self, pairs: Iterable[tuple[Any, Any]]) -> list[Any]:
        return self._all(part for pair in pairs for part in pair)

    def _draw(self, obj: Any) -> Any:
        cls = type(obj)
        if cls is tuple or cls is list:
            return cls.__name__, self._all(obj)
        if cls is dict or cls is types.MappingProxyType:
            return cls.__name__, self._pairs(obj.items())
        if cls is set or cls is frozenset:  # its table decides the order of sets made from it
            return cls.__name__, self._all(entries(obj)), () if has_passing_order(obj) else sets.traces(obj)
        if isinstance(obj, types.ModuleType):
            return "module", obj.__name__, self._refer(cls)
        if kind := generators.kind_of(generators.owner_of(obj) or obj):
            return "generator", kind, getattr(obj, "__name__", None)
        if callable(obj) and (name := _library_name(obj)):
            return "library", name
        if cls is types.FunctionType:
            return "function", self._function(obj)
        if cls is types.CodeType:
            return "code", _code_data(obj)
        if isinstance(obj, type):
            return "class", _home(obj), obj.__qualname__, obj.__name__, self._class(obj)
        return "object", self._refer(cls), self._object(obj)

    def _function(self, function: types.FunctionType) -> Any:
        cells = function.__closure__ or ()
        parts = [function.__code__, function.__defaults__, function.__kwdefaults__, vars(function)]
        places = [self._number(place) for place in (function.__globals__, *cells)]
        own = _home(function), function.__name__, "__kernel__" in function.__globals__
        drawn = [own, places, self._all(parts)]
        if self._following and not origins.is_foreign(function):
            if _imports(function):
                raise Undrawable("a special method that imports")
            for code in bytecode.codes_in(function.__code__):
                self._named.update(code.co_names, (each for each in code.co_consts if type(each) is str))
            drawn += [self._all(map(bytecode.cell_contents, cells)), self._pairs(_named_globals(function))]
        return drawn

    def _class(self, cls: type) -> Any:
        if is_native(cls):
            raise Undrawable(cls)
        members = {name: member for name, member in vars(cls).items() if name not in _NO_PART_OF_THE_RULES}
        outline = [(name, type(member).__qualname__) for name, member in members.items()]
        if cls not in self._game_classes:
            self._following |= self._runs_unasked(cls)
        elif not self._following:  # translation notes each ordinary member of the game that it reads
            members = {name: member for name, member in members.items() if _is_special(name)}
        aside = {name: members.pop(name) for name in list(members) if self._is_set_aside(name, members[name])}
        drawn = outline, self._all([type(cls), *cls.__bases__]), self._pairs(members.items())
        self._unfollowed |= aside.keys()
        self._following = False
        return *drawn, self._pairs(aside.items())

    def _is_set_aside(self, name: str, member: Any) -> bool:
        return self._following and _imports(member) and not _is_called_by_python(name)

    def _object(self, obj: Any) -> Any:
        cls = type(obj)
        if held := _WRAPPERS.get(cls.__bases__[0] if cls.__module__ == "abc" else cls):
            return self._all(getattr(obj, name) for name in held)
        if isinstance(obj, functools._lru_cache_wrapper):
            return self._all([obj.__wrapped__, obj.cache_info().maxsize])
        if is_array(obj) and not obj.dtype.hasobject:
            return obj.shape, obj.strides, repr(obj.dtype), obj.flags.writeable, obj.tobytes()
        if cls in self._game_classes:
            raise Undrawable("a constant that holds a game")
        self._following |= self._runs_unasked(cls)
        return self._native_part(obj), self._pairs(attributes(obj).items())

    def _native_part(self, obj: Any) -> Any:
        """What an object holds besides its attributes."""
        base: Any = next(filter(is_native, type(obj).__mro__))
        if base is object:
            return None
        if base in (int, float, str, bytes, tuple):
            return self._all(base.__getnewargs__(obj))
        if base is dict:
            return self._pairs(dict.items(obj))
        if not origins.is_foreign(type(obj)):
            raise Undrawable(type(obj))
        try:
            recipe = obj.__reduce_ex__(4)
        except TypeError:
            raise Undrawable(type(obj)) from None
        if isinstance(recipe, str):
            return recipe
        return self._all(list(part) if hasattr(part, "__next__") else part for part in recipe)
