"""A trace for Graphviz."""

from __future__ import annotations

from outplay.explaining.account import Account
from outplay.explaining.layout import lies_sideways
from outplay.explaining.svg import COLOURS, CUT, FAINT, INK, PRINCIPAL
from outplay.explaining.visits import Visit, walk
from outplay.explaining.words import Words


def graph(account: Account) -> str:
    visits = list(walk(account.root))
    names = {visit: f"n{place}" for place, (visit, _, _) in enumerate(visits)}
    lines = [
        "digraph search {",
        f"  graph [label={_quoted(account.headline, *account.notes())}, labelloc=t, ordering=out,",
        f'    rankdir={"LR" if lies_sideways(account.root) else "TB"}, fontname="Helvetica"];',
        '  node [shape=box, style="rounded,filled", fontname="Helvetica", fontsize=11];',
        '  edge [arrowhead=none, fontname="Helvetica", fontsize=10];',
    ]
    for visit, _, _ in visits:
        lines.append(f"  {names[visit]} [{_node(account.words, visit)}];")
        for child in visit.children[:: -1 if account.words.is_reversed else 1]:
            lines.append(f"  {names[visit]} -> {names[child]} [{_edge(account.words, child)}];")
    return "\n".join([*lines, "}"])


def _quoted(*lines: str) -> str:
    """Graphviz reads backslashes and entities inside a label."""
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines if line)
    return '"' + "\\n".join(escaped) + '"'


def _node(words: Words, visit: Visit) -> str:
    role = words.role(visit)
    is_inner = role != "leaf"
    head = words.name(visit.player) * is_inner, words.value(visit)
    notes = [words.skip(visit)] if visit.skipped else [f"#{visit.order}"] * bool(visit.order)
    label = _quoted(*head, words.window(visit, visit.score) * is_inner, ", ".join(notes + words.notes(visit)))
    if visit.skipped:
        return f'label={label}, style="rounded,dashed", color="{FAINT}", fontcolor="{FAINT}"'
    return f'label={label}, fillcolor="{COLOURS[role][0]}", color="{COLOURS[role][1]}", fontcolor="{INK}"'


def _edge(words: Words, visit: Visit) -> str:
    label = f"label={_quoted(' ' + words.label(visit))}"
    if visit.skipped:
        return f'{label}, style=dashed, color="{CUT}"'
    return (
        f'{label}, penwidth=2.5, color="{PRINCIPAL}"' if visit.is_principal else f'{label}, color="{FAINT}"'
    )
