"""Othello against gtp-rhino, and checkers against the same search with material alone."""

import csv
import random
import shlex
import tempfile
from pathlib import Path

from common import CORES, MATCH_TITLES, data_lines, heading, match_row, program, sized

import outplay
from outplay.arena.standings import MatchResult
from outplay.games.checkers import Checkers

OTHELLO_GAMES, OTHELLO_SECONDS, RHINO_LEVEL = sized((30, 0.1, 3), (2, 0.005, 1))
CHECKERS_GAMES, CHECKERS_SECONDS = sized((40, 0.01), (2, 0.002))


class MaterialOnly(Checkers):
    def evaluate(self, player: int) -> int:
        men = self.black.bit_count() - self.white.bit_count()
        kings = (self.black & self.kings).bit_count() - (self.white & self.kings).bit_count()
        return (100 * men + 30 * kings) * (1 - 2 * player)


def othello() -> None:
    rhino = f"gtp:{shlex.quote(program('gtp-rhino'))} --book=0 --level={RHINO_LEVEL},name=Rhino"
    ours = f"pvs:time={OTHELLO_SECONDS}"
    result = outplay.match("othello", ours, rhino, games=OTHELLO_GAMES, seed=1, workers=CORES)
    match_row(f"Othello, {OTHELLO_SECONDS} s a move, against `gtp-rhino` level {RHINO_LEVEL}", result)


def checkers_match(rival: type[Checkers], games: int, seconds: float) -> MatchResult:
    ballots = csv.DictReader(data_lines("checkers/three-move-ballots.tsv"), delimiter="\t")
    deck = [ballot["moves"] for ballot in ballots if ballot["class"] != "barred"]
    random.Random(1).shuffle(deck)
    with tempfile.TemporaryDirectory() as folder:
        (openings := Path(folder, "ballots.txt")).write_text("\n".join(deck))
        terms = {"games": games, "time": seconds, "openings": openings}
        return outplay.match("checkers", "pvs", rival, seed=1, workers=CORES, **terms)


def checkers() -> None:
    result = checkers_match(MaterialOnly, CHECKERS_GAMES, CHECKERS_SECONDS)
    match_row(f"Checkers, {CHECKERS_SECONDS} s a move, against material alone", result)


def main() -> None:
    heading("Match", *MATCH_TITLES)
    othello()
    checkers()


if __name__ == "__main__":
    main()
