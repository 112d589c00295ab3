"""Lets a process fork while its other threads use Outplay. The child has their locks, but not them.

The fork waits only for what cannot be left half done, and runs none of the user's code: a call into LLVM, and
the import of a library. Every other lock is renewed in the child, which sees the work as interrupted.
"""

from __future__ import annotations

import contextlib
import functools
import logging  # noqa: F401 (imported later, it would take its lock before we wait for imports that need it)
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

POLL_SECONDS = 0.005
LONGEST_IMPORT_SECONDS = 30
"""One may be waiting for a lock that another library has taken for the fork."""
_LIBRARIES = sys.stdlib_module_names | {
    "outplay", "llvmlite", "numpy", "platformdirs", "safetensors", "threadpoolctl",
}  # fmt: skip
_LOCK_MAKERS: dict[type, Callable[[], Any]] = {
    type(make()): make for make in (threading.Lock, threading.RLock)
}

in_child: list[Callable[[], None]] = []
"""Each mends some state that a vanished thread may have been changing. Module-level locks need no entry."""


class _Fork(threading.local):
    has_others = False

    def __init__(self) -> None:
        self.held = contextlib.ExitStack()


_fork = _Fork()


def _import_locks() -> dict[str, Any]:
    locks: dict[str, Any] = vars(sys.modules["_frozen_importlib"])["_module_locks"]
    return locks


def _imports(own: bool) -> list[str]:
    """The modules that this thread, or else the others, are in the middle of importing."""
    owners = {name: getattr(lock(), "owner", None) for name, lock in _import_locks().copy().items()}
    return [name for name, owner in owners.items() if owner and (owner == threading.get_ident()) == own]


def _is_importing_library(own: bool) -> bool:
    return any(name.partition(".")[0] in _LIBRARIES for name in _imports(own))


def _llvm_lock() -> Any:
    return getattr(getattr(sys.modules.get("llvmlite.binding.ffi"), "lib", None), "_lock", None)


def _before() -> None:
    _fork.has_others = len(sys._current_frames()) > 1
    deadline = time.monotonic() + LONGEST_IMPORT_SECONDS
    while _fork.has_others:
        if lock := _llvm_lock():
            _fork.held.enter_context(lock)
        # A library that this thread is importing may be what the others are waiting for.
        if (
            not _is_importing_library(own=False)
            or _is_importing_library(own=True)
            or time.monotonic() > deadline
        ):
            return
        _fork.held.close()
        time.sleep(POLL_SECONDS)


def _after_in_child() -> None:
    _fork.held.close()
    if not _fork.has_others:
        return
    for name in _imports(own=False):
        _import_locks().pop(name, None)
        sys.modules.pop(name, None)
    for name, module in sys.modules.copy().items():
        if name.partition(".")[0] == "outplay" and getattr(module, "__name__", None) == name:
            _renew_locks(vars(module))
    for mend in in_child:
        mend()


def _renew_locks(namespace: dict[str, Any]) -> None:
    """A lock that this thread holds is still released, since `with` keeps the old one."""
    for name, value in namespace.copy().items():
        if type(value) in _LOCK_MAKERS:
            namespace[name] = _LOCK_MAKERS[type(value)]()
        elif isinstance(value, type):  # until Python 3.12, each cached property has a lock
            for member in vars(value).values():
                if isinstance(member, functools.cached_property):
                    _renew_locks(vars(member))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before, after_in_parent=lambda: _fork.held.close(), after_in_child=_after_in_child
    )
