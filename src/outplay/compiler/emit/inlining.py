"""How a kernel's function tells LLVM whether to inline it."""

import enum
from collections.abc import Callable
from typing import Any, TypeVar

Compiled = TypeVar("Compiled", bound=Callable[..., Any])


class Inlining(enum.Enum):
    """Each value is the function's attributes in LLVM's words."""

    ALWAYS = "alwaysinline"
    NEVER = "noinline"
    COLD = "noinline cold"
    SMALL = "noinline minsize optsize"

    def mark(self, function: Compiled) -> Compiled:
        function.llvm_attributes = self.value  # type: ignore[attr-defined]
        return function


def attributes_of(function: Callable[..., Any]) -> str:
    return str(getattr(function, "llvm_attributes", ""))
