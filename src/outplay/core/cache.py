"""The disk cache. It is only ever a saving: an entry that is missing or damaged is made again."""

from __future__ import annotations

import contextlib
import hashlib
import os
from pathlib import Path

from outplay.core import safe_files
from outplay.errors import OutplayError

FORMAT = b"outplay cache 2\n"
LARGEST_SIZE = 256 << 20
TRIMS_PER_FILL = 256
"""Trimming reads the whole folder, so it is done by lot: about this often while the cache fills once."""
_KINDS = ("code", "verdict", "trails")


def directory() -> Path:
    if chosen := os.environ.get("OUTPLAY_CACHE"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("outplay", appauthor=False)


def key(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


def _seal(key: str, kind: str, content: bytes) -> bytes:
    return FORMAT + hashlib.sha256(f"{key}.{kind}".encode() + content).digest()


def read(key: str, kind: str) -> bytes | None:
    try:
        stored = (directory() / f"{key}.{kind}").read_bytes()
    except OSError:
        return None
    content = stored[len(FORMAT) + hashlib.sha256().digest_size :]
    return content if stored.startswith(_seal(key, kind, content)) else None


def write(key: str, kind: str, content: bytes) -> None:
    folder = directory()
    with contextlib.suppress(OSError, OutplayError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        seal = _seal(key, kind, content)
        safe_files.replace(folder / f"{key}.{kind}", seal + content, is_durable=False)
        if int.from_bytes(seal) % LARGEST_SIZE < len(content) * TRIMS_PER_FILL:
            _trim(folder)


def _trim(folder: Path) -> None:
    """Drop the oldest entries once there are too many, touching no file that is not an entry."""
    entries = [(path.stat(), path) for kind in _KINDS for path in folder.glob(f"{'[0-9a-f]' * 64}.{kind}")]
    total = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        total += status.st_size
        if total > LARGEST_SIZE:
            path.unlink(missing_ok=True)
