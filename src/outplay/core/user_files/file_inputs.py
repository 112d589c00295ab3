"""The files that a game file may depend on, besides the modules that it imported as it ran.

Python cannot say which files some code reads without slowing the whole process for good. So these are the
ones seen to be opened, and the ones that the source names, which covers C libraries and later readings.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import functools
import hashlib
import io
import os
import re
import stat
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from outplay.core.user_files import imports

LARGEST_READ = 4 << 20
"""A larger file is known by its size and times."""
_DEEPEST_FOLDER = 2
_WRITING_MODE = re.compile(r"[wax][bt+]{0,2}")
_WRITERS = (
    "write_text",
    "write_bytes",
    "save",
    "savez",
    "savetxt",
    "savefig",
    "to_csv",
    "FileHandler",
    "basicConfig",
)
_FILE_NAME = re.compile(r"[^\0\n]{1,1024}")
_ENDING = re.compile(r"\.[A-Za-z]\w{0,11}\Z")


def stamp(path: Path) -> object:
    """Changes when the file does."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode) or not status.st_size:  # reading a pipe would empty it
            return 0
        if status.st_size > LARGEST_READ:
            return status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except (OSError, ValueError):
        return None


@dataclass
class Inputs:
    read: set[Path] = field(default_factory=set)
    named: set[Path] = field(default_factory=set)
    """Of those, the ones whose whole name is in the source."""
    written: set[Path] = field(default_factory=set)
    """A game's log is no reason to run it again."""
    patterns: set[tuple[Path, str]] = field(default_factory=set)
    """Folders, each with the ending of the names that the source puts together or looks for there."""

    def stamps(self) -> dict[Path, object]:
        found = {file for folder, ending in self.patterns for file in folder.glob(f"*{ending}")}
        files = self.read | (found - self.written)
        return {file: stamped for file in sorted(files) if (stamped := stamp(file)) is not None}

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        """Note what this thread opens meanwhile."""
        usual, threads = (builtins.open, io.open), {threading.get_ident()}

        def noting(opener: Any, file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
            if threading.get_ident() in threads and isinstance(file, str | bytes | os.PathLike):
                noted = self.written if _WRITING_MODE.fullmatch(str(mode)) else self.read
                noted.add(Path(os.path.abspath(os.fsdecode(file))))
            return opener(file, mode, *args, **kwargs)

        builtins.open, io.open = (staticmethod(functools.partial(noting, opener)) for opener in usual)
        try:
            yield
        finally:
            builtins.open, io.open = usual
            threads.clear()  # a module that was imported meanwhile may have kept ours

    def add_named(self, sources: dict[Path, bytes], folder: Path) -> None:
        nodes = [node for source in sources.values() for node in imports.nodes_of(source)]
        writing = {part for call in filter(_writes, nodes) for part in ast.walk(call)}
        texts = set(filter(_FILE_NAME.fullmatch, _texts(set(nodes) - writing)))
        self.written |= {folder / text for text in _texts(writing) - texts}
        folders = {folder, Path.cwd(), *(file.parent for file in sources)}
        self.named = files_named(texts, folders) - self.written
        self.read |= self.named
        pieces = _texts(part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values)
        for text in texts:
            if (ending := _ENDING.search(text)) and ending[0] != ".py":
                self.read |= {folder / text} - self.written  # it may appear later
                if text in pieces or text == ending[0] or set(text) & set("*{%"):
                    self.patterns |= {(outer, ending[0]) for outer in folders}


def files_named(texts: Iterable[str], folders: set[Path]) -> set[Path]:
    """Adds the folders on the way to `folders`."""
    names = set(filter(_FILE_NAME.fullmatch, texts))
    for _ in range(_DEEPEST_FOLDER):
        folders |= set(filter(os.path.isdir, _named_in(folders, names)))
    return set(filter(os.path.isfile, _named_in(folders, names)))


def _named_in(folders: set[Path], texts: set[str]) -> Iterator[Path]:
    paths = {text for text in texts if "/" in text or os.sep in text or text == os.pardir}
    for folder in folders:
        with contextlib.suppress(OSError):
            yield from (folder / text for text in paths | texts.intersection(os.listdir(folder)))


def _writes(call: ast.AST) -> bool:
    if isinstance(call, ast.keyword):
        return call.arg in ("out", "export")  # a game file may end with a match of its own
    if not isinstance(call, ast.Call):
        return False
    name = imports.called(call)
    arguments = _texts([*call.args, *(keyword.value for keyword in call.keywords)])
    return name in _WRITERS or (name == "open" and any(map(_WRITING_MODE.fullmatch, arguments)))


def _texts(nodes: Iterable[ast.AST]) -> set[str]:
    return {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
