"""Files that a user asks a command to write, and which existing ones those may replace.

A command knows its own output by content: the cache keeps a digest of each file that it wrote. So a copy is
recognised, an edited file is not, and no format needs a mark of its own.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from outplay.core import cache, safe_files
from outplay.core.safe_files import FilePath
from outplay.core.user_files import game_files
from outplay.errors import ArgumentError

_KIND = "output"


class Output:
    """Text on its way to a file, which is untouched until `finish`."""

    def __init__(self, path: FilePath, command: str, force: bool, inputs: Iterable[FilePath | None]) -> None:
        self._path, self._command, self._force = os.fspath(path), command, force
        self._inputs = [name for name in inputs if name]
        self._digest, self._is_empty = hashlib.sha256(), True
        self._check()
        self._draft = safe_files.Draft(path)

    def write(self, text: str) -> None:
        self.write_bytes(text.replace("\n", os.linesep).encode(errors="replace"))

    def write_bytes(self, content: bytes) -> None:
        self._draft.write(content)
        self._digest.update(content)
        self._is_empty &= not content

    def finish(self, is_whole: bool = True) -> bool:
        """Whether the file was written. A part is better than nothing, but not than what is there."""
        if self._is_empty or not self._draft.is_sound or (not is_whole and _has_content(self._draft.target)):
            return False
        self._check()  # a long command gives another program time to write there
        self._draft.finish()
        cache.write(cache.key(self._command, self._digest.hexdigest()), _KIND, b"")
        return True

    def close(self) -> None:
        self._draft.close()

    def _check(self) -> None:
        if problem := self._problem(Path(os.path.realpath(self._path))):
            raise ArgumentError(f"cannot write {self._path}: {problem}")

    def _problem(self, target: Path) -> str | None:
        if not os.path.exists(target):
            return None
        if not target.is_file():
            return "it is not an ordinary file"
        if is_input(target, self._inputs):
            return f"it is an input of {self._command}; choose another name"
        if not os.access(target, os.W_OK):
            return "it is read-only"
        if self._force or not _has_content(target) or self._is_own(target):
            return None
        return f"it exists, and is not as {self._command} wrote it; choose another name, or use --force"

    def _is_own(self, target: Path) -> bool:
        with safe_files.writing(self._path), target.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        return cache.read(cache.key(self._command, digest), _KIND) is not None


@contextlib.contextmanager
def opened(
    path: FilePath, command: str, force: bool, inputs: Iterable[FilePath | None] = ()
) -> Iterator[Output]:
    """Refuses at once what could not be written later. `inputs` are files or folders that must survive."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise ArgumentError(f"cannot write {os.fspath(path)}: it is not an ordinary file")
    with (
        safe_files.locked(path, f"another command is writing to {os.fspath(path)}"),
        contextlib.closing(Output(path, command, force, inputs)) as output,
    ):
        yield output


def _has_content(path: Path) -> bool:
    return os.path.isfile(path) and path.stat().st_size > 0


def is_input(target: Path, named: list[FilePath]) -> bool:
    """Also the program's own code, what a game file read, and standard input."""
    sources: list[FilePath | int] = [0, *named, *game_files.files_in_use()]
    sources += [
        file for folder in named if os.path.isdir(folder) for file in Path(folder).glob("*.safetensors")
    ]
    if target.suffix == ".py":
        modules = [getattr(module, "__dict__", {}) for module in sys.modules.copy().values()]
        sources += [module["__file__"] for module in modules if isinstance(module.get("__file__"), str)]
    status = target.stat()
    for source in sources:
        with contextlib.suppress(OSError, ValueError):
            if os.path.samestat(status, os.stat(source)):
                return True
    return False
