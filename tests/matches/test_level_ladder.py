"""Each level beats the one below it. benchmarks/levels.py measures by how much."""

import pytest

import outplay


@pytest.mark.parametrize(
    ("level", "games"), [(2, 40), (3, 60), (4, 60), (5, 60), (6, 60), (7, 40), (8, 30), (9, 20), (10, 8)]
)
def test_a_level_beats_the_one_below_at_connect_four(level, games):
    # Level 10 gets nodes in place of its second, so that the games repeat.
    stronger = f"pvs:level={level}" + ",nodes=1500000" * (level == 10)
    result = outplay.match("connect4", stronger, f"pvs:level={level - 1}", games=games, seed=1)
    assert result.wins > result.losses
