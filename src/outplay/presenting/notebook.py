"""Games and results as HTML, for Jupyter."""

from __future__ import annotations

import sys
from html import escape
from typing import TYPE_CHECKING

from outplay.core import notation
from outplay.core.copying import duplicate
from outplay.formats import numbers
from outplay.formats.players import player_name
from outplay.presenting import wording

if TYPE_CHECKING:
    from outplay.game import Game
    from outplay.result import Result

MOVES_SHOWN = 60
_OWN_WAYS = tuple(
    f"_repr_{kind}_" for kind in ("svg", "png", "jpeg", "latex", "markdown", "pretty", "mimebundle")
)


def game_html(game: Game) -> str | None:
    """None for a game that draws itself some other way, which HTML would override."""
    if any(hasattr(type(game), name) for name in _OWN_WAYS):
        return None
    if "outplay.games.tree" in sys.modules and (tree := _tree_picture(game)):
        return tree
    shown = duplicate(game)
    moves = notation.legal_moves(shown)
    if moves:
        words = [shown.format_move(move) for move in moves[:MOVES_SHOWN]] + ["..."] * (
            len(moves) > MOVES_SHOWN
        )
        status = f"{player_name(shown, shown.player).capitalize()} to move: {' '.join(words)}"
    else:
        payoffs = (numbers.number(shown.payoff(player)) for player in range(shown.players))
        status = f"The game is over. Payoffs: {', '.join(payoffs)}."
    has_only_repr = type(game).__str__ is object.__str__ and type(game).__repr__ is not object.__repr__
    picture = repr(shown) if has_only_repr else wording.drawing(shown)
    return f'<pre style="line-height: 1.2">{_text(picture)}</pre><p>{_text(status)}</p>'


def _tree_picture(game: Game) -> str | None:
    from outplay.explaining.written import picture
    from outplay.games.tree import Tree

    return picture(game) if isinstance(game, Tree) else None


def result_html(result: Result) -> str:
    """A result does not know its game, so moves appear as the game's own values."""
    line = [notation.plain_text(move) for move in result.line]
    traits = ["exact" if result.exact else "not exact", *filter(None, [result.outcome])]
    effort = f"{result.nodes:,} nodes in {result.seconds:.3f} s"
    rows = {
        "move": line[0] if line else "none",
        "value": f"{numbers.number(result.value)} for player {result.player} ({', '.join(traits)})",
        "values": " ".join(map(numbers.number, result.values)),
        "line": " ".join(line),
        "search": f"{result.algorithm}, depth {result.depth}, {effort}",
    }
    cells = (
        f'<tr><th>{name}</th><td style="text-align: left">{_text(text)}</td></tr>'
        for name, text in rows.items()
    )
    return f"<table>{''.join(cells)}</table>"


def _text(text: str) -> str:
    return escape(wording.harmless(text))
