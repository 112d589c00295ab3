"""Which Outplay this is. Two checkouts can have one version number, so it goes by the source."""

from __future__ import annotations

import hashlib
import os

from outplay.core import owners


def _digest() -> str | None:
    digest, walk = hashlib.sha256(), os.walk(owners.PACKAGE, followlinks=True)
    paths = sorted(
        os.path.join(folder, name) for folder, _, names in walk for name in names if name[-3:] == ".py"
    )
    try:
        for path in paths:
            with open(path, "rb", buffering=0) as file:
                digest.update(hashlib.sha256(file.read()).digest())
    except OSError:
        return None
    return digest.hexdigest() if paths else None


DIGEST = _digest()
"""None where the files cannot be read, as in a zip archive."""


def is_unedited() -> bool:
    """Whether the files are known to be as they were when this module was imported."""
    return DIGEST is not None and _digest() == DIGEST
