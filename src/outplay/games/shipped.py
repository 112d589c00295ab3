"""The networks that come with the built-in games."""

import atexit
import contextlib
import functools
from importlib import resources
from pathlib import Path

_unpacked = contextlib.ExitStack()
"""In a zip file there is no path until one is made."""
atexit.register(_unpacked.close)


@functools.cache
def model_of(package: str) -> Path:
    return _unpacked.enter_context(resources.as_file(resources.files(package) / "model.safetensors"))
