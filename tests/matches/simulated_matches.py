"""Matches between imagined players, whose true strengths are known."""

import math
import random
from dataclasses import dataclass

from outplay.arena.game_digests import GameDigests
from outplay.arena.schedule import Schedule
from outplay.arena.standings import Tally


@dataclass
class World:
    """For two seats, each player's expected score against another is exactly what their Elos say."""

    elos: tuple
    games: int
    seats: int = 2
    openings: int = 10**9
    draws: float = 0.0
    """The share of the most draws that the expected score allows."""
    suits: float = 0.0
    """Likewise, how far an opening favours one player of a pair."""
    habit: float = 0.0
    """How often a game goes as it always does from its opening and seating."""
    jitter: bool = False
    """Whether such games still differ in their moves, as under a clock."""
    draws_lots: bool = False
    lines: int = 10**9
    """How many different games there are for each result."""

    def truth(self, result):
        if len(self.elos) == 2:
            return [self.elos[0] - self.elos[1], self.elos[1] - self.elos[0]]
        averaged = [elo for elo, s in zip(self.elos, result.standings, strict=True) if s.in_average]
        return [elo - sum(averaged) / len(averaged) for elo in self.elos]

    def play(self, seed, test=None):
        names, dice = [str(player) for player in range(len(self.elos))], random.Random(seed)
        schedule, usual, favoured = Schedule(len(names), self.seats, seed), {}, {}
        tally = Tally(names, schedule, test, [self.draws_lots] * len(names), 1)
        for number in range(1, self.games + 1):
            seating, opening = schedule.seating(number), schedule.round_of(number) % self.openings
            side = favoured.setdefault((opening, *sorted(seating)), dice.choice(seating))
            places, line = self._places(seating, side, dice), dice.randrange(self.lines)
            if dice.random() < self.habit:
                places, usual_line = usual.setdefault((opening, seating), (places, line))
                line = line if self.jitter else usual_line
            game = hash((opening, seating, tuple(places), line))
            record = {"number": number, "players": [names[player] for player in seating], "places": places}
            tally.add(record, GameDigests(opening, opening, game, game))
            if tally.is_settled:
                break
        return tally.result()

    def _places(self, seating, side, dice):
        strengths = [10 ** (self.elos[player] / 400) for player in seating]
        if self.seats > 2:  # a race of exponential times gives each pair the odds of its strengths
            times = [dice.expovariate(strength) for strength in strengths]
            return [1 + sum(other < time for other in times) for time in times]
        score = strengths[0] / sum(strengths)
        score += self.suits * min(score, 1 - score) * (1 if side == seating[0] else -1)
        half_draws = self.draws * min(score, 1 - score)
        weights = [score - half_draws, 2 * half_draws, 1 - score - half_draws]
        return dice.choices([[1, 2], [1, 1], [2, 1]], weights)[0]

    def coverage(self, matches):
        held = [
            standing.elo_low <= elo <= standing.elo_high
            for result in map(self.play, range(matches))
            for standing, elo in zip(result.standings, self.truth(result), strict=True)
        ]
        return math.fsum(held) / len(held)
