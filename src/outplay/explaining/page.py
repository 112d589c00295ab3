"""A trace for the stepping viewer, and as one HTML file that holds the viewer too."""

from __future__ import annotations

import json
from html import escape
from importlib import resources
from typing import Any

from outplay.explaining import steps, svg, text
from outplay.explaining.account import MOST_ROOT_MOVES, Account

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}
</style>
</head>
<body class="trace-page">
<h1>{title}</h1>
<div id="viewer"></div>
<noscript>{picture}</noscript>
<script type="application/json" id="trace">{data}</script>
<script type="module">
{script}
const trace = JSON.parse(document.getElementById("trace").textContent);
new Viewer(document.getElementById("viewer")).show(trace, Infinity);
</script>
</body>
</html>"""


def view(account: Account) -> dict[str, Any]:
    """What `Viewer.show` in trace.js takes."""
    told, words = steps.steps(account), account.words
    other = words.name(1 - words.viewpoint) if len(words.names) == 2 else "the others"
    return {
        "headline": account.headline,
        "notes": account.notes(),
        "sides": {"max": words.name(words.viewpoint), "min": other, "other": other, "chance": "chance"},
        "svg": svg.Drawing(words, account.root, told).svg(),
        "steps": [vars(step) for step in told],
        "moves": text.move_rows(account, MOST_ROOT_MOVES),
    }


def page(account: Account) -> str:
    static = resources.files("outplay") / "web" / "static"
    return _PAGE.format(
        title=escape(f"{account.title}: the search, step by step"),
        style=(static / "trace.css").read_text(encoding="utf-8"),
        script=(static / "trace.js").read_text(encoding="utf-8"),
        picture=svg.picture(account),
        data=json.dumps(view(account)).replace("<", "\\u003c"),
    )
