"""Each level beats the one below it. benchmarks/levels.py measures by how much."""

import pytest

import outplay

NEIGHBOURS = [(level, level - 1, 60) for level in range(2, 8)] + [(8, 7, 40)]
# Telling the slowest levels from their neighbours takes minutes, so they meet lower ones here.
SLOWEST = [(9, 7, 16), (10, 6, 6)]


@pytest.mark.parametrize(("level", "lower", "games"), NEIGHBOURS + SLOWEST)
def test_a_level_beats_a_lower_one_at_connect_four(level, lower, games):
    # Level 10 gets nodes in place of its second, so that the games repeat.
    stronger = f"pvs:level={level}" + ",nodes=400000" * (level == 10)
    result = outplay.match("connect4", stronger, f"pvs:level={lower}", games=games, seed=1)
    assert result.wins > result.losses
