"""What five minutes of training, or half a minute of tuning, gain over the default at equal time."""

import random
import tempfile
from pathlib import Path

from common import CORES, heading, reference_data, row, sized

import outplay
from outplay.arena.statistics import score_of

OWN = Path(__file__).with_name("games")
GAMES, SECONDS = sized((100, 0.03), (2, 0.001))
TRAINING, TUNING = sized(({"minutes": 5}, {"minutes": 0.5}), ({"rounds": 1, "simulations": 2}, {"rounds": 1}))
TUNED = ("connect_four.py", "ultimate.py", "reversi.py")


def specs() -> list[str]:
    shared = ("breakthrough.py:size=8", "connect_four.py", "kalah.py:pits=6,seeds=6")
    every = [reference_data() / "games" / name for name in shared]
    every += [OWN / name for name in ("ultimate.py", "reversi.py", "gammon.py")]
    return list(map(str, sized(every, every[1:2])))


def with_interval(score: float, low: float, high: float) -> str:
    return f"{score:.0%} ({low:.0%} to {high:.0%})"


def nanoseconds(spec: str, model: Path | None) -> float:
    """For a node, ten random moves into a game, without pruning and at the depth that 0.3 s reach."""
    game, dice = outplay.load(spec), random.Random(1)
    for _ in range(10):
        game.play(dice.choice(list(game.moves())))
    result = outplay.search(game, time=10 * SECONDS, depth=100, model=model)
    return result.seconds / result.nodes * 1e9


def train(spec: str, folder: Path) -> None:
    last = outplay.train(outplay.load(spec), folder, seed=1, **TRAINING)
    players = {"trained": f"auto:model={folder}", "untrained": "auto"}
    result = outplay.match(spec, players, games=GAMES, time=SECONDS, seed=2, workers=sized(CORES, None))
    ours = next(standing for standing in result.standings if standing.name == "trained")
    plain, learnt = (nanoseconds(spec, model) for model in (None, folder))
    row(
        f"`{Path(spec).name}`",
        f"{last.positions / 1e6:.0f}",
        f"`{last.verdict['search']}`" if last.verdict["is_used"] else "None",
        with_interval(ours.score, score_of(ours.elo_low), score_of(ours.elo_high)),
        f"{plain:.0f}",
        f"{learnt / plain:.1f}",
    )


def main() -> None:
    heading("Game", "Million samples", "Search chosen", "Score", "A node, ns", "Times that with the network")
    with tempfile.TemporaryDirectory() as scratch:
        for number, spec in enumerate(specs()):
            train(spec, Path(scratch, str(number)))
    heading("Tuned", "Weights", "Score", "Games", "Seconds a move")
    for spec in (spec for spec in specs() if Path(spec).name in TUNED):
        tuning = outplay.tune(outplay.load(spec), seed=1, **TUNING)
        score = with_interval(tuning.score, tuning.low, tuning.high)
        row(f"`{Path(spec).name}`", len(tuning.weights), score, tuning.games, tuning.seconds)


if __name__ == "__main__":
    main()
