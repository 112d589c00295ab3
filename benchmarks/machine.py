"""What the figures depend on: the processor, and the versions of Python, the libraries and the peers."""

import contextlib
import importlib.metadata
import os
import platform
import re
import subprocess
from pathlib import Path

from common import find_program

PACKAGES = ("llvmlite", "bitbully", "easyAI", "open_spiel")
UCI = "uci\nquit\n", r"id name \D*(\S+)"
GTP = "version\nquit\n", r"= (\S+)"
PROGRAMS = {
    "stockfish": ([], *UCI),
    "glaurung": ([], *UCI),
    "ethereal-chess": ([], *UCI),
    "gnugo": (["--mode", "gtp"], *GTP),
    "gtp-rhino": ([], *GTP),
}


def processor() -> str:
    """A virtual machine may give only the brand, so the family and model are added."""
    with contextlib.suppress(OSError, KeyError):
        facts = dict(re.findall(r"(?m)^(.+?)\t*: (.+)", Path("/proc/cpuinfo").read_text()))
        return f"{facts['model name']} (family {facts['cpu family']}, model {facts['model']})"
    return platform.processor() or platform.machine()


def describe() -> dict[str, str]:
    """Whatever is not installed is left out."""
    facts = {"Processor": f"{processor()}, {os.cpu_count()} cores", "Python": platform.python_version()}
    for name in PACKAGES:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            facts[name] = importlib.metadata.version(name)
    for name, (arguments, question, pattern) in PROGRAMS.items():
        if path := find_program(name):
            reply = subprocess.run([path, *arguments], input=question, capture_output=True, text=True).stdout
            facts[name] = version[1] if (version := re.search(pattern, reply)) else "unknown"
    return facts
