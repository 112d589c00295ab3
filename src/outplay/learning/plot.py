"""The picture of a training run."""

from __future__ import annotations

import io
from pathlib import Path

from matplotlib.figure import Figure

from outplay.core import safe_files
from outplay.learning import checkpoint
from outplay.learning.history import Round
from outplay.models import model

FILE = "progress.png"


def may_replace(folder: Path) -> bool:
    """A picture is a run's own if the folder holds a run."""
    return not (folder / FILE).exists() or any(
        (folder / name).exists() for name in (checkpoint.FILE, model.FILE)
    )


def save(folder: Path, name: str, rounds: list[Round]) -> None:
    figure = Figure(figsize=(10, 3.2), dpi=110)
    figure.subplots_adjust(left=0.06, right=0.98, bottom=0.16, top=0.8, wspace=0.25)
    figure.suptitle(f"{name}: {rounds[-1].positions:,} positions of self-play", parse_math=False)
    policy, value, elo = figure.subplots(1, 3, sharex=True)
    minutes, marker = [each.seconds / 60 for each in rounds], "." if len(rounds) < 30 else ""
    policy.plot(minutes, [each.policy_loss for each in rounds], marker=marker)
    value.plot(minutes, [each.value_loss for each in rounds], marker=marker)
    elo.step([0, *minutes], [0, *(each.elo for each in rounds)], where="post", color="tab:green")
    for axes, title in ((policy, "Policy loss"), (value, "Value loss"), (elo, "Elo of the best model")):
        axes.set_title(title, fontsize="medium")
        axes.set_xlabel("Minutes")
        axes.grid(alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(picture := io.BytesIO(), format="png")
    safe_files.replace(folder / FILE, picture.getvalue())
