"""Which Outplay this is. Two checkouts can have one version number, so it goes by the source."""

from __future__ import annotations

import hashlib
import os

from outplay.core import courtesy, owners


def _digest() -> str | None:
    digest, paths = hashlib.sha256(), list[str]()
    for folder, _, names in os.walk(owners.PACKAGE, followlinks=True):
        paths += [os.path.join(folder, name) for name in names if name[-3:] == ".py"]
        courtesy.give_way()
    if archive := getattr(__spec__.loader, "archive", None):  # a zip file
        paths = [archive]
    try:
        for path in sorted(paths):
            courtesy.give_way()
            with open(path, "rb", buffering=0) as file:
                digest.update(hashlib.sha256(file.read()).digest())
    except OSError:
        return None
    return digest.hexdigest() if paths else None


DIGEST = _digest()
"""None where the files cannot be read."""


def is_unedited() -> bool:
    """Whether the files are known to be as they were when this module was imported."""
    return DIGEST is not None and _digest() == DIGEST
