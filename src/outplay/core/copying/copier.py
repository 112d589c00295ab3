"""Copies a position: faster than `copy.deepcopy`, and with the links that it would cut or share."""

from __future__ import annotations

import copy
import copyreg
import dis
import functools
import io
import operator
import types
import weakref
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, TypeVar

from outplay.core import bytecode, history, owners
from outplay.core.copying import anatomy, named, sets, views
from outplay.core.copying.anatomy import SCALARS, attributes, is_frozen, per_class, slot_names
from outplay.core.copying.withheld import Withheld

Copied = TypeVar("Copied")

MENDER = "_outplay_mend_copy"
"""A method that completes a copy which the class's own hooks have made."""
LUCK_FOR_A_COPY = "_outplay_luck_for_a_copy"
MAPPINGS = (dict, defaultdict, Counter)
_AS_THEY_ARE = SCALARS | {range, type}
_NOTHING: Mapping[Any, Any] = {}


def duplicate(obj: Copied, shared: Mapping[int, Any] = _NOTHING) -> Copied:
    """`shared` gives, by their identity, what to put in place of some parts."""
    return Copier(shared).whole(obj)


class Copier:
    _loose: tuple[int, ...] = ()
    """Arrays, variables and the like that were taken to lie outside what is being copied."""
    _tied: Collection[int] = ()
    """Those of them that turned out not to."""
    _uncopied: tuple[Any, ...] = ()
    left_shared: Collection[Any] = ()
    """What could not be copied, and was taken to be no part of a position."""

    def __init__(self, shared: Mapping[int, Any] = _NOTHING) -> None:
        self._shared = shared
        self.copies: dict[int, Any] = {}
        """By the identity of the originals."""

    def whole(self, obj: Copied) -> Copied:
        made: Copied
        self.copies = {}
        try:
            made = self.copy(obj)
        except RecursionError:
            made = self._from_the_inside(obj)
        return self._completed(made, obj) if self._loose or self._uncopied else made

    def _completed(self, made: Copied, obj: Copied) -> Copied:
        tied, self._loose = self.copies.keys() & self._loose, ()
        if tied:
            self._tied = {*self._tied, *tied}
            made = self.whole(obj)
        elif not all(self.copies.get(id(each)) is each for each in self._uncopied):
            self._name_withheld(made)
        self.left_shared = self.left_shared or [
            each for each in self._uncopied if self.copies.get(id(each)) is each
        ]
        self._tied = self._uncopied = ()
        return made

    def class_for(self, cls: type) -> type:
        """What to make in place of a dict or a set."""
        return cls

    def copy(self, obj: Any) -> Any:
        cls = type(obj)
        if cls in _AS_THEY_ARE:
            return obj
        identity, copies = id(obj), self.copies
        if identity in copies:
            return copies[identity]
        if identity in self._shared:
            return self._shared[identity]
        if cls is list:
            made = copies[identity] = obj.copy()
            if not _AS_THEY_ARE.issuperset(map(type, obj)):
                made[:] = [self.copy(item) for item in obj]
        elif cls is tuple and _AS_THEY_ARE.issuperset(map(type, obj)):
            return obj
        else:
            made = copies[identity] = _way_to_copy(cls)(self, obj)
        return made

    def _from_the_inside(self, root: Any) -> Any:
        """For a long chain of objects. All that can be made empty are, and each is filled after its parts."""
        order = [part for part in anatomy.parts(root, self._shared) if id(part) not in named.NUMBERS]
        empty = {id(part): object.__new__(type(part)) for part in order if _can_start_empty(type(part))}
        empty |= {id(part): self.class_for(type(part))() for part in order if type(part) in (list, dict)}
        self.copies = empty.copy()
        for part in order:
            if id(part) not in empty:
                self.copy(part)
            elif type(part) is list:
                empty[id(part)] += map(self.copy, part)
            else:
                (self._fill_mapping if type(part) is dict else self.fill_object)(empty[id(part)], part)
        return self.copy(root)

    def _name_withheld(self, made: Any) -> None:
        for name, value in attributes(made).items():
            for part in anatomy.parts(value, {id(made), *self._shared}):
                if type(part) is Withheld:
                    part.where = f"{type(made).__name__}.{name}"

    def _is_loose(self, obj: Any) -> bool:
        """Whether to assume that nothing else leads to this. If that is wrong, `whole` starts again."""
        identity = id(obj)
        if identity in self.copies or identity in self._shared or identity in self._tied:
            return False
        self._loose += (identity,)
        return True

    def _same(self, obj: Any) -> Any:
        return obj

    def _all(self, items: list[Any]) -> list[Any]:
        """The very list, if each item is its own copy."""
        if anatomy.are_flat(items):
            return items
        made = [self.copy(item) for item in items]
        return items if all(map(operator.is_, made, items)) else made

    def _tuple(self, obj: Any) -> Any:
        made = self._all(items := list(obj))
        return obj if made is items else tuple.__new__(type(obj), made)

    def _set(self, obj: Any) -> Any:
        cls, base = self.class_for(type(obj)), set if isinstance(obj, set) else frozenset
        made = self._all(members := [*base.__iter__(obj)])
        if base is frozenset and made is members and cls is type(obj):
            return obj
        return sets.alike(obj, cls, members, made)

    def _mapping(self, obj: Any) -> Any:
        made: Any = dict.__new__(self.class_for(type(obj)))
        self.copies[id(obj)] = made
        if isinstance(obj, defaultdict):
            made.default_factory = self.copy(obj.default_factory)
        return self._fill_mapping(made, obj)

    def _fill_mapping(self, made: Any, obj: Any) -> Any:
        copy, items = self.copy, dict.items(obj)
        if SCALARS.issuperset(map(type, dict.values(obj))) and anatomy.are_flat(dict.keys(obj)):
            dict.update(made, obj if type(obj) is dict else items)
            return made
        for key, item in items:
            made[key if type(key) in SCALARS else copy(key)] = item if type(item) in SCALARS else copy(item)
        return made

    def _object(self, obj: Any) -> Any:
        if (identity := id(obj)) in named.NUMBERS:
            return obj
        made = self.copies[identity] = object.__new__(type(obj))
        return self.fill_object(made, obj)

    def fill_object(self, made: Any, obj: Any) -> Any:
        own = getattr(obj, "__dict__", None)
        if own:
            (fields := made.__dict__).update(own)
            for name, value in own.items():
                if type(value) not in SCALARS:
                    fields[name] = self.copy(value)
        for name in slot_names(type(obj)):
            if hasattr(obj, name):
                object.__setattr__(made, name, self.copy(getattr(obj, name)))
        if hasattr(type(obj), history.SLOT):
            _pass_on_past(made, obj)
        return made

    def _frozen_object(self, obj: Any) -> Any:
        made = self._object(obj)
        return obj if all(map(operator.is_, attributes(made).values(), attributes(obj).values())) else made

    def _hooked_object(self, obj: Any) -> Any:
        """Its own hooks are needed only if it holds something of a library's that nothing else can copy."""
        before = len(self._uncopied)
        made = self._frozen_object(obj) if is_frozen(type(obj)) else self._object(obj)
        if all(type(each).__module__ in ("builtins", "_thread", "_io") for each in self._uncopied[before:]):
            return made
        del self.copies[id(obj)]
        return self._by_its_hooks(obj)

    def _by_its_hooks(self, obj: Any) -> Any:
        try:
            made = copy.deepcopy(obj, self.copies)
        except TypeError:
            if hasattr(obj, "__deepcopy__"):
                raise
            return self._uncopyable(obj)
        return _mended(made, obj)

    def _by_recipe(self, obj: Any) -> Any:
        try:
            reduce = copyreg.dispatch_table.get(type(obj))
            recipe: Any = obj.__reduce_ex__(4) if reduce is None else reduce(obj)
        except RecursionError:
            raise
        except Exception:
            return self._by_its_hooks(obj) if hasattr(obj, "__deepcopy__") else self._uncopyable(obj)
        if isinstance(recipe, str):
            return obj
        self.copies.setdefault(id(self.copies), []).append(recipe)  # so that no identity is used twice
        make, arguments, state, items, pairs = recipe[:5] + (None,) * (5 - len(recipe))
        made = self.copies[id(obj)] = make(*[self.copy(argument) for argument in arguments])
        if state is not None and made is not obj:
            _set_state(made, self.copy(state))
        for item in items or ():
            made.append(self.copy(item))
        for key, item in pairs or ():
            made[self.copy(key)] = self.copy(item)
        return _mended(made, obj)

    def _uncopyable(self, obj: Any) -> Any:
        for method in () if isinstance(obj, Iterator) else ("__copy__", "clone", "copy"):
            if anatomy.is_native(type(obj)) and callable(getattr(type(obj), method, None)):
                return getattr(obj, method)()
        self._uncopied += (obj,)
        # What is left is a lock, a connection or a window, which is no part of a position.
        return Withheld(obj) if isinstance(obj, Iterator | Collection | io.IOBase) else obj

    def _function(self, obj: Any) -> Any:
        if not anatomy.is_made_in_place(obj):
            return obj
        assigned = _variables_assigned(obj.__code__)
        old = obj.__closure__ or ()
        cells = [
            cell if name not in assigned and self._is_constant(cell) else self.copies.get(id(cell))
            for name, cell in zip(obj.__code__.co_freevars, old, strict=True)
        ]
        # The function may be among the things that it holds, so it is made before they are.
        new = tuple(types.CellType() if cell is None else cell for cell in cells)
        self.copies |= {id(cell): made for cell, made in zip(old, new, strict=True) if made is not cell}
        made = self.copies[id(obj)] = types.FunctionType(
            obj.__code__, obj.__globals__, obj.__name__, None, new
        )
        for known, cell, empty in zip(cells, old, new, strict=True):
            for value in anatomy.cell_value(cell) if known is None else ():
                empty.cell_contents = self.copy(value)
        made.__qualname__, made.__module__ = obj.__qualname__, obj.__module__
        made.__defaults__, made.__kwdefaults__ = self.copy(obj.__defaults__), self.copy(obj.__kwdefaults__)
        vars(made).update({name: self.copy(value) for name, value in vars(obj).items()})
        is_same = all(map(operator.is_, cells, old)) and made.__defaults__ is obj.__defaults__
        return obj if is_same and not obj.__kwdefaults__ and not vars(obj) else made

    def _is_constant(self, cell: types.CellType) -> bool:
        """Unless another function assigns it."""
        held = anatomy.parts(anatomy.cell_value(cell))
        return all(is_frozen(type(part)) for part in held) and self._is_loose(cell)

    def _cell(self, obj: Any) -> Any:
        made = self.copies[id(obj)] = types.CellType()
        for value in anatomy.cell_value(obj):
            made.cell_contents = self.copy(value)
        return made

    def _method(self, obj: Any) -> Any:
        owner = self.copy(obj.__self__)
        if type(obj) is types.MethodType:
            return types.MethodType(self.copy(obj.__func__), owner)
        return obj if owner is obj.__self__ else getattr(owner, obj.__name__)

    def _cached_function(self, obj: Any) -> Any:
        inner = self.copy(obj.__wrapped__)
        return obj if inner is obj.__wrapped__ else functools.lru_cache(**obj.cache_parameters())(inner)

    def _weak_reference(self, obj: Any) -> Any:
        try:
            target = anatomy.viewed(obj)
        except ReferenceError:
            return obj
        if target is None or self._is_loose(target):
            return obj
        return (weakref.ref if type(obj) is weakref.ref else weakref.proxy)(self.copy(target))

    def _dict_view(self, obj: Any) -> Any:
        mapping = self.copy(anatomy.viewed(obj))
        name = anatomy.DICT_VIEWS.get(type(obj))
        return types.MappingProxyType(mapping) if name is None else getattr(mapping, name)()

    def _array(self, obj: Any) -> Any:
        owner = obj if type(obj) is not memoryview and obj.base is None else views.owner_of(obj)
        # One view alone is copied without the rest of its owner, which may be a large table.
        if owner is not obj and (
            id(owner) in self._loose or views.is_worth_keeping_whole(obj, owner) or not self._is_loose(owner)
        ):
            made = views.moved(obj, owner, self.copy(owner))
            return self.fill_object(made, obj) if hasattr(obj, "__dict__") else made
        if type(obj) is not memoryview and not views.is_array(type(obj)):
            return self._by_its_hooks(obj)
        if type(obj) is memoryview or not obj.dtype.hasobject:
            return views.detached(obj)
        made = self.copies[id(obj)] = obj.copy("K")
        if obj.dtype.names:
            return copy.deepcopy(made, self.copies)
        cells = made.ravel("K")
        for index, item in enumerate(cells):
            cells[index] = self.copy(item)
        return made


_WAYS: dict[type, Callable[[Copier, Any], Any]] = {
    types.FunctionType: Copier._function,
    types.CellType: Copier._cell,
    anatomy.CACHED_FUNCTION: Copier._cached_function,
    bytearray: lambda copier, obj: obj.copy(),
    memoryview: Copier._array,
    **dict.fromkeys(MAPPINGS, Copier._mapping),
    **dict.fromkeys((set, frozenset), Copier._set),
    **dict.fromkeys(anatomy.METHODS, Copier._method),
    **dict.fromkeys((weakref.ref, *weakref.ProxyTypes), Copier._weak_reference),
    **dict.fromkeys((*anatomy.DICT_VIEWS, types.MappingProxyType), Copier._dict_view),
    **dict.fromkeys((property, types.CodeType, Withheld, history.History), Copier._same),
}


@per_class
def _way_to_copy(cls: type) -> Callable[[Copier, Any], Any]:
    if way := _WAYS.get(getattr(cls, anatomy.STANDS_FOR, cls)):
        return way
    if anatomy.is_indivisible(cls):
        return Copier._same
    if owners.is_users_module(cls.__module__):
        named.find_for(cls)
    if cls is tuple or (issubclass(cls, tuple) and is_frozen(cls) and not anatomy.is_native(cls)):
        return Copier._tuple
    if anatomy.is_plain_class(cls):
        return Copier._frozen_object if is_frozen(cls) else Copier._object
    if anatomy.is_open_class(cls):
        return Copier._hooked_object
    if views.is_any_array(cls):
        return Copier._array
    base = next((base for base in cls.__mro__ if "__deepcopy__" in vars(base)), None)
    return Copier._by_recipe if not base or owners.is_users_module(base.__module__) else Copier._by_its_hooks


def _can_start_empty(cls: type) -> bool:
    return _way_to_copy(cls) in (Copier._object, Copier._hooked_object)


@functools.lru_cache(maxsize=512)
def _variables_assigned(outermost: types.CodeType) -> set[str]:
    steps = (step for code in bytecode.codes_in(outermost) for step in dis.get_instructions(code))
    return {step.argval for step in steps if step.opname in ("STORE_DEREF", "DELETE_DEREF")}


def _set_state(made: Any, state: Any) -> None:
    if hasattr(made, "__setstate__"):
        made.__setstate__(state)
        return
    own, slots = state if isinstance(state, tuple) else (state, None)
    for name, value in {**(own or {}), **(slots or {})}.items():
        object.__setattr__(made, name, value)


def _mended(made: Any, obj: Any) -> Any:
    if hasattr(type(obj), MENDER):
        getattr(obj, MENDER)(made)
    if hasattr(type(obj), history.SLOT):
        _pass_on_past(made, obj)
    return made


def _pass_on_past(made: Any, game: Any) -> None:
    luck = getattr(game, history.LUCK, None)
    object.__setattr__(made, history.SLOT, getattr(game, history.SLOT, None))
    object.__setattr__(made, history.LUCK, getattr(game, LUCK_FOR_A_COPY)() if luck is None else luck)
    object.__setattr__(made, history.ARGUMENTS, getattr(game, history.ARGUMENTS, None))
