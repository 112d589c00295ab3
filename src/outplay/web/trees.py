"""A transcript's moves as the page holds them: nodes, each after its parent and its elder siblings."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel

from outplay.core.copying import duplicate
from outplay.formats.replaying import DEEPEST, Replay
from outplay.formats.transcripts import Entry, Variation
from outplay.presenting import boards
from outplay.web import limits
from outplay.web.positions import check_size
from outplay.web.problems import Refusal

ROOT = -1
_FIELDS = ("word", "move", "player", "position", "comments", "glyphs", "properties")


class Node(BaseModel):
    parent: int
    word: str = ""
    move: str | None = None
    player: int | None = None
    position: str | None = None
    comments: list[str] = []
    glyphs: list[int] = []
    properties: dict[str, list[str]] = {}
    before: list[str] = []
    """The comments that open its variation."""
    unread: list[str] = []
    """The variations that do not replay."""


def _check_count(entries: int) -> None:
    if entries > limits.ENTRIES:
        raise Refusal(f"with its variations, the game has more than the limit of {limits.ENTRIES:,} moves")


def nodes_of(replay: Replay) -> list[dict[str, Any]]:
    nodes: list[dict[str, Any]] = []
    places: dict[Entry, dict[str, Any]] = {}

    def add(entries: list[Entry], parent: int, before: list[str], depth: int) -> None:
        check_size("", depth + len(entries))
        for ply, entry in enumerate(entries, depth):
            unread = [variation.text for variation in entry.variations if variation.fault]
            known = {name: getattr(entry, name) for name in _FIELDS} | {"before": before, "unread": unread}
            stated = {name: value for name, value in known.items() if value not in (None, [], {})}
            places[entry] = {"parent": parent, "label": entry.word, **stated}
            nodes.append(places[entry])
            _check_count(len(nodes))
            own, before = len(nodes) - 1, []
            for variation in entry.variations:
                add(variation.entries, parent, variation.comments, ply)
            parent = own

    add(replay.transcript.entries, ROOT, [], 0)
    for entry, game, move in replay.branches(replay.transcript.entries, duplicate(replay.first)):
        if entry.move is not None:
            places[entry]["label"] = boards.label_of(game, move)
    return nodes


def entries_of(nodes: list[Node]) -> list[Entry]:
    _check_count(len(nodes))
    children: dict[int, list[int]] = {ROOT: []}
    for place, node in enumerate(nodes):
        if node.parent not in children:
            raise Refusal("a move comes before its parent")
        children[node.parent].append(place)
        children[place] = []

    def line(choices: list[int], depth: int) -> list[Entry]:
        if depth > DEEPEST:
            raise Refusal(f"a variation lies within more than the limit of {DEEPEST} others")
        entries = []
        while choices:
            node = nodes[choices[0]]
            entry = Entry(**{name: getattr(node, name) for name in _FIELDS})
            entry.variations = [
                Variation(line([other], depth + 1), nodes[other].before) for other in choices[1:]
            ]
            entry.variations += [Variation(text=text, fault="it does not replay") for text in node.unread]
            entries.append(entry)
            choices = children[choices[0]]
        return entries

    return line(children[ROOT], 0)
