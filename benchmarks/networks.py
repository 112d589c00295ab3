"""Each built-in game's search with its network, against the same by `evaluate` alone, at equal time."""

from common import CORES, MATCH_TITLES, heading, match_row, sized
from othello_checkers import checkers_match

import outplay
from outplay.games.checkers import Checkers
from outplay.games.othello import Othello

CHECKERS_GAMES, OTHELLO_GAMES, SECONDS = sized((200, 400, 0.01), (2, 2, 0.002))


class Unaided:
    def hint_model(self) -> None:
        return None


class UnaidedCheckers(Unaided, Checkers):
    pass


class UnaidedOthello(Unaided, Othello):
    pass


def main() -> None:
    heading(f"{SECONDS} s a move", *MATCH_TITLES)
    match_row("Checkers", checkers_match(UnaidedCheckers, CHECKERS_GAMES, SECONDS))
    terms = {"games": OTHELLO_GAMES, "time": SECONDS, "seed": 1, "workers": CORES}
    match_row("Othello", outplay.match("othello", "pvs", UnaidedOthello, **terms))


if __name__ == "__main__":
    main()
