"""LLVM assembly to machine code in this process, by way of the disk cache."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import math
import re
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any

from outplay.compiler.emit import frames, python_host, unoptimised
from outplay.compiler.types.problems import Unsupported
from outplay.core import cache, stacks

PIPELINE = 4
"""Changed whenever the same assembly would give other code, so that the cache is not used for it."""
_ENTRY = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)
"""Entries are called with the interpreter lock held, and an exception that they leave set is raised."""

_RUNTIME_HELPER = re.compile(rb"__(u?(div|mod)ti3|muloti4|float(un)?tidf|fix(uns)?dfti)\0")
_STACK_NEEDED = "outplay_stack_needed"
_PAGE = 4096
_PYTHON_STACK = 1 << 19
"""For the interpreter, beneath a kernel and in the rules that it calls."""

_lock = threading.RLock()
_loaded: dict[str, Code] = {}


@functools.cache
def _llvm() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.set_option("outplay", "--opt-disable=transform-warning")  # unrolling a loop is only a wish
    # Flipping one byte of a word in memory would stall the next reading of the whole word.
    llvm.set_option("outplay", "--combiner-reduce-load-op-store-width=false")
    for name in python_host.FUNCTIONS:
        llvm.add_symbol(name, ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value)
    if sys.platform == "win32":  # LLVM would take these from msvcrt, which rounds otherwise than Python's
        runtime = ctypes.CDLL("ucrtbase")
        for name in (f"{stem}{width}" for stem in dir(math) if stem[0] != "_" for width in ("", "f")):
            if hasattr(runtime, name):
                llvm.add_symbol(name, ctypes.cast(getattr(runtime, name), ctypes.c_void_p).value)
    return llvm


@functools.cache
def _processor() -> tuple[str, str]:
    llvm = _llvm()
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        return llvm.get_host_cpu_name(), ""


@functools.cache
def _triple() -> str:
    """LLVM cannot link Windows' own object files wherever they land, but it can ELF."""
    return str(_llvm().get_process_triple()) + ("-elf" if sys.platform == "win32" else "")


def _target_machine(quick: bool) -> Any:
    llvm, (cpu, features) = _llvm(), _processor()
    target = llvm.Target.from_triple(_triple())
    return target.create_target_machine(
        cpu, features, opt=0 if quick else 3, reloc="pic", codemodel="small", jit=True
    )


def key_of(assembly: str) -> str:
    """The assembly holds every rule and constant, so nothing that was edited can have an old key."""
    llvm = _llvm()
    return cache.key(assembly, repr((PIPELINE, llvm.llvm_version_info, _triple(), _processor())))


def _parsed(assembly: str, machine: Any) -> Any:
    module = _llvm().parse_assembly(assembly)
    module.triple, module.data_layout = _triple(), str(machine.target_data)
    return module


def _optimise(module: Any, machine: Any) -> None:
    llvm = _llvm()
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.slp_vectorization = True
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)


def object_for(modules: Sequence[str], triple: str, processor: str, features: str) -> tuple[bytes, str]:
    """For another machine: an object file, and its assembly as optimised. Only `outplay_` names may show."""
    llvm = _llvm()
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    reloc = "static" if triple.startswith("wasm") else "pic"
    machine = llvm.Target.from_triple(triple).create_target_machine(processor, features, 3, reloc, "small")
    whole, *others = map(llvm.parse_assembly, modules)
    for module in (whole, *others):
        module.triple, module.data_layout = triple, str(machine.target_data)
    for module in others:
        whole.link_in(module)
    hosted = python_host.CLOCK, python_host.BREATHE, python_host.NOTIFY
    for function in whole.functions:
        if not function.is_declaration and (
            function.name in hosted or not function.name.startswith("outplay_")
        ):
            function.linkage = "internal"
    whole.verify()
    if not any(module.startswith(unoptimised.MARK) for module in modules):
        _optimise(whole, machine)
    return machine.emit_object(whole), str(whole)


def optimised(assembly: str, quick: bool = False) -> tuple[Any, Any]:
    machine = _target_machine(quick)
    module = _parsed(assembly, machine)
    module.verify()
    if not quick:
        _optimise(module, machine)
    needed = frames.stack_needed(str(module), is_optimised=not quick)
    # The page that this starts has room for the addresses of C functions, which the linker does not reserve.
    module.link_in(_parsed(f"@{_STACK_NEEDED} = global i64 {needed}, align {_PAGE}", machine))
    return module, machine


class Code:
    """Loaded machine code. It stays loaded for the life of the process."""

    def __init__(self, key: str, object_file: bytes) -> None:
        self.key = key
        llvm, machine = _llvm(), _target_machine(quick=True)
        # Code reaches its data by 32-bit offsets, and llvmlite's own manager maps both in one piece.
        self._engine = llvm.create_mcjit_compiler(_parsed("", machine), machine, use_lmm=True)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
        self._engine.finalize_object()

    def entry(self, number: int) -> Callable[[int, int], int]:
        run = _ENTRY(self._engine.get_function_address(f"entry{number}"))
        own = ctypes.c_int64.from_address(self._engine.get_global_value_address(_STACK_NEEDED)).value
        needed = own + _PYTHON_STACK
        return run if needed <= stacks.ORDINARY_BYTES else stacks.roomy(run, needed)


def find(key: str) -> Code | None:
    """The code with this key, if it has been compiled before."""
    with _lock:
        if key not in _loaded and (object_file := cache.read(key, "code")) is not None:
            _loaded[key] = Code(key, object_file)
        return _loaded.get(key)


def prepare(assembly: str, announce: Callable[[], None]) -> None:
    """Begin on another core what `load` will be asked for. LLVM does not hold Python's lock."""

    def build() -> None:
        with contextlib.suppress(Exception):  # `load` meets it again
            load(assembly, lambda: None)

    if find(key_of(assembly)) is None:
        announce()
        # Where no thread can be started, `load` does the work itself.
        with stacks.large_stacks(), contextlib.suppress(RuntimeError):
            threading.Thread(target=build, name="outplay-llvm").start()


def load(assembly: str, announce: Callable[[], None], quick: bool = False) -> Code:
    """`quick` code is neither optimised nor cached. `announce` is called before any slow work."""
    key = key_of(assembly)
    with _lock:
        if find(key) is None:
            announce()
            module, machine = optimised(assembly, quick or assembly.startswith(unoptimised.MARK))
            object_file = machine.emit_object(module)
            if _RUNTIME_HELPER.search(object_file):  # calling one that is not linked would crash
                raise Unsupported("its arithmetic on huge integers needs a C library", "keep to 64 bits")
            if not quick:
                cache.write(key, "code", object_file)
            _loaded[key] = Code(key, object_file)
        return _loaded[key]
