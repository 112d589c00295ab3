"""What an object is made of, as far as Python shows it."""

from __future__ import annotations

import contextlib
import enum
import functools
import gc
import numbers
import sys
import types
import weakref
from collections import deque
from collections.abc import Callable, Collection, Container, Iterator
from itertools import chain
from typing import Any, TypeVar

from outplay.core import history, owners

Fact = TypeVar("Fact")

SCALARS = frozenset({int, float, bool, str, bytes, complex, type(None)})
ATOMS = SCALARS | {range, type, types.FunctionType}
DICT_VIEWS = {type(getattr({}, name)()): name for name in ("keys", "values", "items")}
METHODS = (types.MethodType, types.BuiltinMethodType, types.MethodWrapperType)
CACHED_FUNCTION = type(functools.cache(len))
STANDS_FOR = "_outplay_stands_for"
"""Names the class of dict or set that a subclass is to be taken for."""
_SEQUENCES = (list, tuple, set, frozenset, deque)
_OUR_SLOTS = (history.SLOT, history.LUCK, history.ARGUMENTS)
_TUPLES = frozenset({tuple})
_IMMUTABLE_TYPE, _HEAP_TYPE = 1 << 8, 1 << 9
_RECIPE_HOOKS = ("__reduce__", "__reduce_ex__", "__new__")
_COPY_HOOKS = ("__deepcopy__", "__getstate__", "__setstate__", *_RECIPE_HOOKS)


def per_class(function: Callable[[Any], Fact]) -> Callable[[type], Fact]:
    """Remember a fact about each of the classes lately seen."""
    return functools.lru_cache(maxsize=512)(function)


@per_class
def slot_names(cls: type) -> tuple[str, ...]:
    members = (item for base in cls.__mro__[:-1] for item in vars(base).items())
    return tuple(n for n, v in members if isinstance(v, types.MemberDescriptorType) and n not in _OUR_SLOTS)


def attributes(obj: Any) -> dict[str, Any]:
    """An object's own attributes, whether in its `__dict__` or in slots. Do not change the result."""
    own: dict[str, Any] = getattr(obj, "__dict__", {})
    slots = slot_names(type(obj))
    return {**own, **{name: getattr(obj, name) for name in slots if hasattr(obj, name)}} if slots else own


def is_native(cls: type) -> bool:
    """Whether it is written in C, so that its objects may hold more than their attributes."""
    return cls.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) != _HEAP_TYPE


def _hook_owners(cls: type, hooks: tuple[str, ...]) -> list[type]:
    return [base for base in cls.__mro__[:-1] if any(hook in vars(base) for hook in hooks)]


@per_class
def is_plain_class(cls: type) -> bool:
    """Whether its objects are nothing but their attributes."""
    return is_open_class(cls) and not _hook_owners(cls, _COPY_HOOKS)


@per_class
def is_open_class(cls: type) -> bool:
    """Whether its attributes are a better guide than its hooks, which a game's author may have let share."""
    if cls is object or any(map(is_native, cls.__mro__[:-1])) or _hook_owners(cls, _RECIPE_HOOKS):
        return False
    return all(owners.is_users_module(base.__module__) for base in _hook_owners(cls, _COPY_HOOKS))


def inherits(cls: type, method: str) -> bool:
    """Whether it has the one of `object`."""
    return getattr(cls, method) is getattr(object, method)


def is_indivisible(cls: type) -> bool:
    """Whether each of its objects is its own copy."""
    is_number = issubclass(cls, numbers.Number) or (cls.__module__, cls.__name__) == ("numpy", "bool")
    is_marker = cls is object or issubclass(cls, enum.Enum | type | types.ModuleType)
    return is_marker or (is_number and not owners.is_users_module(cls.__module__))


@per_class
def is_frozen(cls: type) -> bool:
    """Whether its objects keep hold of the same things for life."""
    if issubclass(cls, tuple | frozenset):
        return not cls.__dictoffset__
    options = vars(cls).get("__dataclass_params__")
    return is_indivisible(cls) or cls in ATOMS or bool(options and options.frozen and not _thaws(cls))


def _thaws(cls: type) -> bool:
    methods = (
        member for name, member in vars(cls).items() if name[:2] != "__" and hasattr(member, "__code__")
    )
    return any("__setattr__" in method.__code__.co_names for method in methods)


def is_made_in_place(function: Any) -> bool:
    """Whether it may hold some of a position, unlike a function that a module or a class defines."""
    is_nested = "<" in function.__code__.co_qualname
    if not is_nested or not owners.is_users_module(function.__globals__.get("__name__")):
        return False
    home = getattr(sys.modules.get(function.__module__), "__dict__", {})
    if home.get(function.__name__) is function:  # what a decorator made
        return False
    return bool(function.__closure__ or function.__defaults__ or function.__kwdefaults__ or vars(function))


def cell_value(cell: types.CellType) -> tuple[Any, ...]:
    """Empty if the variable has none."""
    with contextlib.suppress(ValueError):
        return (cell.cell_contents,)
    return ()


def viewed(obj: Any) -> Any:
    """The object behind a view of a dict, or behind a weak reference."""
    if isinstance(obj, weakref.ProxyTypes):
        return obj.__repr__.__self__
    return obj() if type(obj) is weakref.ref else gc.get_referents(obj)[0]


def are_flat(items: Collection[Any]) -> bool:
    """Whether they are all scalars, or all tuples of scalars."""
    if SCALARS.issuperset(map(type, items)):
        return True
    return _TUPLES.issuperset(map(type, items)) and SCALARS.issuperset(map(type, chain.from_iterable(items)))


def held_by(obj: Any) -> Collection[Any]:
    """What an object holds directly. A library's own objects hold nothing."""
    return obj if type(obj) in _SEQUENCES else _way_to_look_into(type(obj))(obj)


@per_class
def _way_to_look_into(cls: type) -> Callable[[Any], Collection[Any]]:
    if is_indivisible(cls):
        return lambda obj: ()
    if is_open_class(cls) or cls is types.SimpleNamespace:
        return lambda obj: attributes(obj).values()
    if cls is types.FunctionType:
        return _held_by_function
    if cls is types.CellType:
        return cell_value
    if cls in METHODS:
        return lambda obj: (obj.__self__,)
    if cls is functools.partial:
        return lambda obj: (obj.func, obj.args, obj.keywords)
    if cls in DICT_VIEWS or cls is types.MappingProxyType:
        return lambda obj: (viewed(obj),)
    if issubclass(cls, dict):
        return lambda obj: [*dict.keys(obj), *dict.values(obj), *getattr(obj, "__dict__", {}).values()]
    base: Any = next((base for base in _SEQUENCES if issubclass(cls, base)), None)
    return lambda obj: () if base is None else [*base.__iter__(obj), *getattr(obj, "__dict__", {}).values()]


def _held_by_function(function: Any) -> Collection[Any]:
    if not is_made_in_place(function):
        return ()
    cells = function.__closure__ or ()
    return [*cells, function.__defaults__, function.__kwdefaults__, *vars(function).values()]


def parts(root: Any, apart: Container[int] = ()) -> Iterator[Any]:
    """An object and all that it holds but scalars and what is `apart`; each once, after its own parts."""
    seen, stack = set(), [(root, iter([root]))]
    while stack:
        for obj in stack[-1][1]:
            if type(obj) not in SCALARS and id(obj) not in seen and id(obj) not in apart:
                seen.add(id(obj))
                if not SCALARS.issuperset(map(type, held := held_by(obj))):
                    stack.append((obj, iter(held)))
                    break
                yield obj
        else:
            done = stack.pop()[0]
            if stack:
                yield done
