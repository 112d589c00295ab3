"""What each round of training reports."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

ACTIVITIES = ("starting", "search", "training", "matches", "other")


@dataclass(frozen=True, kw_only=True)
class Round:
    """A round of self-play and training. Counts and times are totals over every run in the folder."""

    round: int = 0
    seconds: float = 0.0
    games: int = 0
    positions: int = 0
    positions_per_second: float = 0.0
    """Over the time of self-play and training, which go on side by side."""
    policy_loss: float = 0.0
    value_loss: float = 0.0
    score: float | None = None
    """Against the best model so far, if this round had a match."""
    elo: float = 0.0
    """Of the best model, from 0 for random weights."""
    promoted: bool = False
    """Whether this round's weights became the best."""
    verdict: dict[str, Any] | None = None
    """After a run's last round: how the model fared against the untrained default."""
    spent: dict[str, float] = field(default_factory=lambda: dict.fromkeys(ACTIVITIES, 0.0))
    """Seconds, by activity."""
