"""How a game or a result draws itself in a notebook. A higher floor does the drawing."""

from typing import Any, Protocol


class Painter(Protocol):
    def game_html(self, game: Any) -> str | None: ...

    def result_html(self, result: Any) -> str: ...


painter: Painter
"""Set as the package is imported."""
