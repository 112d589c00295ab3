"""The JSON form of a trace: `outplay-trace`, version 1. See docs/explain.md."""

from __future__ import annotations

import json
import math
from typing import Any

from outplay.explaining.account import Account
from outplay.explaining.visits import Visit, walk
from outplay.explaining.words import is_null_window, split
from outplay.formats.as_json import json_number

FORMAT, VERSION = "outplay-trace", 1


def record(account: Account) -> dict[str, Any]:
    visits = list(walk(account.root))
    places = {visit: place for place, (visit, _, _) in enumerate(visits)}
    return {
        "format": FORMAT,
        "version": VERSION,
        **account.record,
        "viewpoint": account.words.viewpoint,
        "conventions": account.words.conventions.names(),
        "players": list(account.words.names),
        "passes": [vars(each) | {"shown": each is account.shown_pass} for each in account.passes],
        "moves": [
            {"move": each.visit.move, **_worth(each.visit), "line": each.line, "nodes": each.nodes}
            for each in account.moves
        ],
        "budget": account.budget,
        "summarised": account.is_summarised,
        "notes": account.notes(),
        "tree": [
            {"parent": None if parent is None else places[parent], **_node(visit)}
            for visit, parent, _ in visits
        ],
    }


def written(account: Account) -> str:
    return json.dumps(record(account), allow_nan=False)


def _number(value: float) -> float | str | None:
    return json_number(value) if math.isfinite(value) else str(value)


def _score(name: str, outcome_name: str, score: int | None) -> dict[str, Any]:
    value, outcome = (None, None) if score is None else split(score)
    return {name: None if value is None else _number(value)} | ({outcome_name: outcome} if outcome else {})


def _present(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _worth(visit: Visit) -> dict[str, Any]:
    values = list(map(_number, visit.values)) or None
    extras = _present(values=values, probability=visit.probability, skipped=visit.skipped)
    return _score("value", "outcome", visit.score) | {"bound": visit.bound} | extras


def _node(visit: Visit) -> dict[str, Any]:
    node = {"move": visit.move, "player": visit.player, "order": visit.order, "nodes": visit.size}
    node |= _worth(visit)
    if visit.alpha is not None:
        node |= _score("alpha", "alpha_outcome", visit.alpha) | _score("beta", "beta_outcome", visit.beta)
    return node | _present(
        null_window=is_null_window(visit) or None,
        depth=visit.depth,
        ending=visit.ending,
        purposes=list(visit.purposes) or None,
        best=visit.is_best or None,
        principal=visit.is_principal or None,
        moves=list(visit.moves) if visit.count > 1 else None,
        count=visit.count if visit.count > 1 else None,
        summarised=not visit.is_whole or None,
    )
