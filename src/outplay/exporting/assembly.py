"""Pieces of LLVM assembly."""

from __future__ import annotations


def constant(name: str, data: bytes) -> str:
    text = "".join(f"\\{byte:02X}" for byte in data)
    return f'{name} = internal constant [{len(data)} x i8] c"{text}", align 8'


def function(head: str, *body: str) -> str:
    return "\n".join([f"define {head} {{", "entry:", *body, "}"])
