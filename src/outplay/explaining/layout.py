"""Where the boxes of a tree go: in rows from the top, or in columns from the left if it is wide."""

from __future__ import annotations

from dataclasses import dataclass

from outplay.explaining.visits import Visit, walk

MOST_LEAVES_UPRIGHT = 32
GAP, ROW_GAP, COLUMN_GAP = 12, 60, 44


@dataclass
class Box:
    width: float
    height: float
    label_width: float
    x: float = 0
    y: float = 0
    """Of its centre."""


def lies_sideways(root: Visit) -> bool:
    leaves = [visit for visit, _, _ in walk(root) if not visit.children]
    is_wordy = any(not visit.is_whole or visit.count > 1 for visit in leaves)
    return len(leaves) > MOST_LEAVES_UPRIGHT // (3 if is_wordy else 1)


def place(root: Visit, boxes: dict[Visit, Box], sideways: bool, is_reversed: bool) -> tuple[float, float]:
    """Give each subtree a strip of its own, with its top in the middle. Returns the width and the height."""
    visits = list(walk(root))
    own = {visit: (b.height if sideways else max(b.width, b.label_width)) + GAP for visit, b in boxes.items()}
    strips: dict[Visit, float] = {}
    for visit, _, _ in reversed(visits):
        below = sum(strips[child] for child in visit.children)
        strips[visit] = max(own[visit], below + GAP * (len(visit.children) > 1 and not sideways))
    starts = {root: 0.0}
    for visit, _, _ in visits:
        start = starts[visit] + (strips[visit] - sum(strips[child] for child in visit.children)) / 2
        for child in visit.children:
            starts[child], start = start, start + strips[child]
    across: dict[Visit, float] = {}
    for visit, _, _ in reversed(visits):
        low, high = starts[visit] + own[visit] / 2, starts[visit] + strips[visit] - own[visit] / 2
        middle = (across[visit.children[0]] + across[visit.children[-1]]) / 2 if visit.children else low
        across[visit] = min(max(middle, low), high)

    if is_reversed:  # the children are in the order visited, and are drawn in the order written
        across = {visit: strips[root] - middle for visit, middle in across.items()}
    levels: dict[int, list[Visit]] = {}
    for visit, _, ply in visits:
        levels.setdefault(ply, []).append(visit)
    edge = 0.0
    for ply, level in levels.items():
        if ply > 0:
            edge += COLUMN_GAP + max(boxes[visit].label_width for visit in level) if sideways else ROW_GAP
        for visit in level:
            box = boxes[visit]
            box.x, box.y = (
                (edge + box.width / 2, across[visit]) if sideways else (across[visit], edge + box.height / 2)
            )
        edge += max(boxes[visit].width if sideways else boxes[visit].height for visit in level)
    return (edge, strips[root]) if sideways else (strips[root], edge)
