"""Random trees, for exercises."""

from __future__ import annotations

import random

from outplay.core.limits import whole_number
from outplay.errors import LimitError

HIGHEST_LEAF, MOST_LEVELS, MOST_NODES = 20, 100, 1_000_000


def random_tree(branches: int, levels: int, dice: random.Random, most_nodes: int = MOST_NODES) -> str:
    branches, levels = whole_number("branches", branches, 1), whole_number("levels", levels, 1, MOST_LEVELS)
    if (size := sum(branches**level for level in range(levels + 1))) > most_nodes:
        written = f"{size:,}" if size < 10**15 else "too many"
        raise LimitError(f"that tree would have {written} nodes, and the limit is {most_nodes:,}")

    def written_out(levels: int) -> str:
        if levels == 0:
            return str(1 + int(dice.random() * HIGHEST_LEAF))  # `random` alone is the same in every Python
        return f"[{','.join(written_out(levels - 1) for _ in range(branches))}]"

    return written_out(levels)
