"""The share of a study's time that its searches take."""

import time
from unittest import mock

from common import heading, reference_data, row, sized

import outplay

GAMES = sized(200, 2)
BUILT_IN = sized(("tictactoe", "connect4", "pig", "leduc", "hearts"), ("tictactoe",))
SAMPLES = sized(("tic_tac_toe.py", "connect_four.py", "kalah.py"), ())


def studied(game: str, games: int) -> tuple[float, float]:
    """The seconds from the first search to the last, and those within searches."""
    search, spans = outplay.Engine.search, []

    def clocked(*arguments, **keywords):
        began = time.perf_counter()
        result = search(*arguments, **keywords)
        spans.append((began, time.perf_counter()))
        return result

    with mock.patch.object(outplay.Engine, "search", clocked):
        outplay.study(game, games=games, ladder="none", seed=1)
    return spans[-1][1] - spans[0][0], sum(ended - began for began, ended in spans)


def main() -> None:
    heading("200 simulations a move", "Games a second", "In the search")
    for name in (*BUILT_IN, *SAMPLES):
        game = str(reference_data() / "games" / name) if name in SAMPLES else name
        studied(game, 2)  # compiles
        seconds, searching = studied(game, GAMES)
        row(f"`{name}`", f"{GAMES / seconds:,.0f}", f"{searching / seconds:.0%}")


if __name__ == "__main__":
    main()
