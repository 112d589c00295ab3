"""Pig, the dice game."""

import math
import re
from collections.abc import Iterator

from outplay.core import notation
from outplay.errors import NotationError
from outplay.game import CHANCE, Game
from outplay.games.parameters import within

AVERAGE_TURN = 8.14
"""What a turn gains on average for a player who holds at `USUAL_HOLD`."""
USUAL_HOLD = 20
VARIANCE_PER_POINT = 22
"""How uncertain the race is for each point still to be scored; fits the solved game at a target of 100."""

_STATE = re.compile(r"(\d{1,6})\s*,\s*(\d{1,6})\s*/\s*(\d{1,6})\s*/\s*([01])(?![^\s,;])[\s,;]*")


class Pig(Game):
    """Roll a die to grow the pot, or hold to bank it; a 1 loses the pot. First to the target wins."""

    def __init__(self, target: int = 100) -> None:
        self.target = within("target", target, 1, 100_000)
        self.scores = [0, 0]
        self.pot = 0
        self.roller = 0  # whose turn it is, even while the die is in the air
        self.player = 0

    def _is_over(self) -> bool:
        return self.scores[1 - self.roller] >= self.target

    def moves(self) -> Iterator[str | int]:
        if self.player == CHANCE:
            yield from range(1, 7)
        elif not self._is_over():
            yield "roll"
            yield "hold"

    def play(self, move: str | int) -> None:
        if move == "roll":
            self.player = CHANCE
        elif isinstance(move, str):
            self._end_turn(self.pot)
        elif move == 1:
            self._end_turn(0)
        elif self.scores[self.roller] + self.pot + move >= self.target:
            self._end_turn(self.pot + move)  # nobody would roll on with a winning pot
        else:
            self.pot += move
            self.player = self.roller

    def _end_turn(self, banked: int) -> None:
        self.scores[self.roller] += banked
        self.pot = 0
        self.roller = 1 - self.roller
        self.player = self.roller

    def probability(self, move: int) -> float:
        return 1 / 6

    def payoff(self, player: int) -> int:
        return 1 if self.scores[player] >= self.target else -1

    def evaluate(self, player: int) -> float:
        """The lead expected after this turn, set against the luck that is left in the race."""
        mine, theirs = self.scores[self.roller], self.scores[1 - self.roller]
        lead = mine + self._expected_gain() - theirs - AVERAGE_TURN / 2
        to_score = max(2 * self.target - mine - self.pot - theirs, 1)
        edge = lead / math.sqrt(lead * lead + VARIANCE_PER_POINT * to_score)
        return edge if player == self.roller else -edge

    def _expected_gain(self) -> float:
        if self.pot >= USUAL_HOLD:
            return (self.pot + 4) * 5 / 6 if self.player == CHANCE else float(self.pot)
        room = 1 - self.pot / USUAL_HOLD
        return self.pot + AVERAGE_TURN * room * room

    def hint_bounds(self, player: int) -> tuple[int, int]:
        return -1, 1

    def hint_describe_move(self, move: str | int) -> str:
        if isinstance(move, str):
            return "rolled" if move == "roll" else f"held, and banked {self.pot}"
        if move == 1:
            return "The die shows 1, which " + (
                f"loses the pot of {self.pot}" if self.pot else "ends the turn"
            )
        return f"The die shows {move}, which makes the pot {self.pot + move}"

    def hint_describe_end(self) -> str:
        return f"{max(self.scores)} points to {min(self.scores)}"

    def format_position(self) -> str:
        rolling = " roll" if self.player == CHANCE else ""
        return f"{self.scores[0]},{self.scores[1]}/{self.pot}/{self.roller}{rolling}"

    def parse_position(self, text: str) -> None:
        """Both scores, the pot and whose turn it is, as in `22,0/5/1`, then any moves; or only moves."""
        text = text.strip()
        if state := _STATE.match(text):
            self._set_state(*map(int, state.groups()))
            text = text[state.end() :]
        elif "/" in text or text[:1].isdigit():
            raise NotationError(
                f"cannot read the position {notation.quoted(text)}; give both scores, the pot and whose "
                "turn it is (0 or 1), as in 22,0/5/1, or moves, as in 'roll 4 hold'"
            )
        notation.play_words(self, re.findall(r"[^\s,;]+", text))

    def _set_state(self, first: int, second: int, pot: int, roller: int) -> None:
        scores = [first, second]
        if min(scores) >= self.target:
            raise NotationError(f"both players cannot have reached the target of {self.target}")
        if max(scores) >= self.target and pot:
            raise NotationError(f"the pot must be 0 once a player has reached the target of {self.target}")
        self.scores, self.pot, self.roller, self.player = scores, pot, roller, roller
        if scores[roller] + pot >= self.target:
            self._end_turn(pot)

    def __str__(self) -> str:
        def row(player: int) -> str:
            score, pot = self.scores[player], self.pot if player == self.roller else 0
            banked, at_risk = (min(points * 25 // self.target, 25) for points in (score, score + pot))
            bar = ("#" * banked).ljust(at_risk, "+").ljust(25, ".")
            turn = f"  pot {pot}" if player == self.roller and not self._is_over() else ""
            rolling = ", rolling" if turn and self.player == CHANCE else ""
            return f"player {player}  {bar} {score:{len(str(self.target))}} of {self.target}{turn}{rolling}"

        return f"{row(0)}\n{row(1)}"
