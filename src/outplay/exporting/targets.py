"""The machines that an export can be for, and the linker that finishes it."""

from __future__ import annotations

import importlib.util
import platform
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from outplay.compiler.emit import backend, frames
from outplay.errors import ArgumentError, OutplayError, suggestion


class Target(NamedTuple):
    system: str
    triple: str
    processor: str
    linker_name: str
    file: str
    features: str = ""


_SYSTEMS = {
    "linux": ("unknown-linux-gnu", "linux-gnu.2.17", "liboutplay.so"),
    "windows": ("w64-windows-gnu", "windows-gnu", "outplay.dll"),
    "macos": ("apple-macos11", "macos.11.0", "liboutplay.dylib"),
}
_PROCESSORS = {"x86_64": ("x86_64", "x86-64-v2"), "arm64": ("aarch64", "generic")}
NATIVE = {
    f"{system}-{name}": Target(system, f"{processor}-{triple}", model, f"{processor}-{linker_name}", file)
    for system, (triple, linker_name, file) in _SYSTEMS.items()
    for name, (processor, model) in _PROCESSORS.items()
}
WEB = Target(
    "web",
    "wasm32-unknown-wasip1",
    "generic",
    "wasm32-wasi",
    "engine.wasm",
    "+simd128,+bulk-memory,+nontrapping-fptoint",
)
_SPELLINGS = {"aarch64": "arm64", "amd64": "x86_64", "x64": "x86_64", "x86-64": "x86_64", "darwin": "macos"}
_SPELLINGS |= {"win32": "windows", "mac": "macos", "apple": "macos"}
_SPARE_STACK = 1 << 16


def named(name: str | None) -> Target:
    """This machine's by default. A triple such as `aarch64-linux-gnu` will do."""
    text = (name or f"{sys.platform}-{platform.machine()}").lower().replace("x86-64", "x86_64")
    words = {_SPELLINGS.get(word, word) for word in text.split("-")} - {"gnu", "unknown", "pc"}
    for own, target in NATIVE.items():
        if words == set(own.split("-")):
            return target
    raise ArgumentError(f"unknown target {text!r}. {suggestion(text, NATIVE)}")


def require_linker() -> None:
    if importlib.util.find_spec("ziglang") is None:
        raise OutplayError('export needs the export extra: in Outplay\'s folder, run pip install ".[export]"')


class Linked(NamedTuple):
    files: dict[str, bytes]
    stack: int
    """The most bytes of it that a call can need."""


def link(modules: Sequence[str], target: Target) -> Linked:
    object_file, optimised = backend.object_for(modules, target.triple, target.processor, target.features)
    stack = frames.stack_needed(optimised, is_optimised=True) + _SPARE_STACK
    options = {
        "web": ["-mexec-model=reactor", f"-Wl,-z,stack-size={stack + -stack % _SPARE_STACK}"],
        "linux": ["-shared", "-lm", f"-Wl,-soname,{target.file}"],
        "windows": ["-shared", "-Wl,--out-implib=outplay.lib"],
        "macos": ["-shared", f"-Wl,-install_name,@rpath/{target.file}"],
    }[target.system]
    with tempfile.TemporaryDirectory(prefix="outplay-export-") as folder:
        Path(folder, "engine.o").write_bytes(object_file)
        command = [
            sys.executable,
            "-m",
            "ziglang",
            "cc",
            "-target",
            target.linker_name,
            "-O2",
            "-s",
            *options,
        ]
        done = subprocess.run(
            [*command, "engine.o", "-o", target.file], cwd=folder, capture_output=True, text=True
        )
        if done.returncode:
            raise OutplayError(f"the linker failed: {done.stderr.strip()[-2000:]}")
        names = [target.file, *["outplay.lib"] * (target.system == "windows")]
        return Linked({name: Path(folder, name).read_bytes() for name in names}, stack)
