"""Arrays and a description in one safetensors file, with a version and a checksum. See docs/learning.md."""

from __future__ import annotations

import contextlib
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outplay.core import safe_files
from outplay.errors import ModelError

VERSION = 2

Arrays = dict[str, NDArray[Any]]


def checksum(description: str, arrays: Arrays) -> str:
    digest = hashlib.sha256(description.encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.name} {list(array.shape)}".encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def write(path: Path, kind: str, description: dict[str, Any], arrays: Arrays, version: int = VERSION) -> None:
    import safetensors.numpy  # only now, since tables and proofs need none of it

    text = json.dumps(description)
    header = {"format": kind, "version": str(version), "description": text, "sha256": checksum(text, arrays)}
    safe_files.replace(
        path, safetensors.numpy.save({n: np.ascontiguousarray(a) for n, a in arrays.items()}, header)
    )


def read(path: Path, kind: str, newest: int = VERSION) -> tuple[dict[str, Any], Arrays]:
    import safetensors

    noun = kind.removeprefix("outplay-")
    try:
        with safetensors.safe_open(path, "numpy") as file:
            header = file.metadata() or {}
            _check_header(path, kind, header, newest)
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror or error}") from None
    except (safetensors.SafetensorError, TypeError) as error:
        raise ModelError(f"{path} is damaged, or is no {noun}: {error}") from None
    if checksum(header.get("description", ""), arrays) != header.get("sha256"):
        raise ModelError(f"{path} is damaged: its contents do not match their checksum")
    with making_sense_of(path):
        return json.loads(header["description"]), arrays


def _check_header(path: Path, kind: str, header: dict[str, str], newest: int) -> None:
    if header.get("format") != kind:
        raise ModelError(f"{path} is not a {kind.removeprefix('outplay-')} that `outplay train` wrote")
    if header.get("version") not in list(map(str, range(1, newest + 1))):
        raise ModelError(
            f"{path} has format version {header.get('version')!r:.20}, "
            f"and this release of Outplay reads up to version {newest}"
        )


@contextlib.contextmanager
def making_sense_of(path: Path) -> Iterator[None]:
    try:
        yield
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise ModelError(f"{path} is damaged: its parts do not fit together ({error})") from None
