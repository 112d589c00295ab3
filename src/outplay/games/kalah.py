"""Kalah."""

import re

from outplay.core import notation
from outplay.core.notation import counted
from outplay.errors import NotationError
from outplay.game import Game
from outplay.games.parameters import switch, within


class Kalah(Game):
    """Sow seeds round the board and gather the most. A move is one of your own pits, from 1."""

    hint_repetition = False  # every move fills a store or brings seeds nearer to one

    def __init__(self, pits: int = 6, seeds: int = 4, empty_capture: bool = False) -> None:
        self.pits = within("pits", pits, 1, 30)
        self.seeds = within("seeds", seeds, 1, 1000)
        self.empty_capture = switch("empty_capture", empty_capture)
        # One ring, in sowing order: the first player's pits and store, then the second's.
        self.ring = ([self.seeds] * pits + [0]) * 2
        self.player = 0

    def _store(self, player: int) -> int:
        return self.pits if player == 0 else 2 * self.pits + 1

    def _seeds_in_play(self, player: int) -> int:
        return sum(self.ring[self._store(player) - pit] for pit in range(1, self.pits + 1))

    def _lead(self, player: int) -> int:
        return self.ring[self._store(player)] - self.ring[self._store(1 - player)]

    def moves(self) -> list[int]:
        if self._seeds_in_play(1 - self.player) == 0:
            return []
        before_first = self._store(self.player) - self.pits - 1
        return [pit for pit in range(1, self.pits + 1) if self.ring[before_first + pit]]

    def play(self, move: int) -> None:
        ring, home, skipped = self.ring, self._store(self.player), self._store(1 - self.player)
        place = home - self.pits - 1 + move
        hand, ring[place] = ring[place], 0
        while hand:
            place = place + 1 if place + 1 < len(ring) else 0
            if place != skipped:
                ring[place] += 1
                hand -= 1
        if place == home:
            return
        opposite = 2 * self.pits - place
        if home - self.pits <= place < home and ring[place] == 1 and (ring[opposite] or self.empty_capture):
            ring[home] += ring[opposite] + 1
            ring[place] = ring[opposite] = 0
        self.player = 1 - self.player

    def payoff(self, player: int) -> int:
        return self._lead(player) + self._seeds_in_play(player) - self._seeds_in_play(1 - player)

    def evaluate(self, player: int) -> float:
        return self._lead(player) + (self._seeds_in_play(player) - self._seeds_in_play(1 - player)) / 4

    def hint_bounds(self, player: int) -> tuple[int, int]:
        unclaimed = self._seeds_in_play(0) + self._seeds_in_play(1)
        return self._lead(player) - unclaimed, self._lead(player) + unclaimed

    def hint_priority(self, move: int) -> int:
        """Extra turns, then captures by size, then the rest; among equals, the nearest to the store."""
        home = self._store(self.player)
        start = home - self.pits - 1 + move
        last = start + self.ring[start]
        if last == home:
            return 100_000 + move
        captured = self.ring[2 * self.pits - last] if last < home and self.ring[last] == 0 else 0
        return 32 * captured + move

    def hint_describe_move(self, move: int) -> str:
        home, after = self._store(self.player), notation.after(self, move)
        start = home - self.pits - 1 + move
        sown = (self.ring[start] + 2 * self.pits - (home - start) + 1) // (2 * self.pits + 1)
        if captured := after.ring[home] - self.ring[home] - sown:
            return f"sowed pit {move} and captured {counted(captured, 'seed')}"
        is_extra = after.player == self.player and after.moves()
        return f"sowed pit {move}" + (" and earned another turn" if is_extra else "")

    def hint_describe_end(self) -> str:
        low, high = sorted(self.ring[self._store(player)] + self._seeds_in_play(player) for player in (0, 1))
        return f"{counted(high, 'seed')} to {low}"

    def format_position(self) -> str:
        sides = (self.ring[: self.pits + 1], self.ring[self.pits + 1 :])
        return "/".join([*(",".join(map(str, side)) for side in sides), str(self.player)])

    def parse_position(self, text: str) -> None:
        """Moves, or each side's pits and store and then the player to move: `4,4,0/4,4,0/0`."""
        if "/" not in text:
            spaced = self.pits >= 10
            notation.play_words(
                self, re.findall(r"[^\s,;]+", text) if spaced else notation.split_digits(text)
            )
            return
        side = rf"\d{{1,6}}(?:,\d{{1,6}}){{{self.pits}}}"
        if not re.fullmatch(rf"{side}/{side}/[01]", "".join(text.split())):
            raise NotationError(
                f"cannot read the position {notation.quoted(text)}; give {self.pits} pits and the store "
                f"for each side, then the player to move, as in {self.format_position()}"
            )
        *self.ring, self.player = map(int, re.split("[,/]", "".join(text.split())))

    def __str__(self) -> str:
        def row(numbers: list[int] | range) -> str:
            return "".join(f"{number:4}" for number in numbers)

        pits = self.pits
        return "\n".join(
            [
                f"pit  {row(range(pits, 0, -1))}",
                f"  O  {row(self.ring[-2:pits:-1])}",
                f"[{self.ring[-1]:3}]{' ' * (4 * pits + 2)}[{self.ring[pits]:3}]",
                f"  X  {row(self.ring[:pits])}",
                f"pit  {row(range(1, pits + 1))}",
            ]
        )
