"""What White is given in an SGF record, in points."""

import re

from outplay.core import notation
from outplay.errors import NotationError

OUR_RULES = "Tromp-Taylor"
"""They count as Outplay does: by area, with no stones removed and nothing for a handicap."""
HANDICAP_KOMI = 0.5
_UNPAID_STONES = {"chinese": 0, "cn": 0, "goe": 0, "ing": 0, "aga": 1, "bga": 1, "french": 1}
"""The rules that give White a point for each handicap stone, and how many stones they leave out."""


def points(stated: str, rules: str, program: str, area: int) -> float:
    """Fox writes hundredths, and its records lose its name when other programs save them.

    Chinese records count in stones, each worth two points: 3.75 is 7.5, and so is 375.
    """
    if not re.fullmatch(r"[-+]?([0-9]{1,9}[.,]?[0-9]*|[.,][0-9]+)", stated):
        raise NotationError(f"cannot read the komi, {notation.quoted(stated)}")
    komi = float(stated.replace(",", "."))
    if rules == OUR_RULES:
        return komi
    if komi % 25 == 0 and (50 if "foxwq" in program else 200) <= abs(komi) < 10_000:
        return komi / (50 if komi % 50 or komi == 350 else 100)
    if abs(komi) > max(area, 200):
        raise NotationError(f"the komi, {stated}, is more than the whole board; write KM in points")
    return 2 * komi if komi in (2.25, 2.75, 3.25, 3.75) and _name(rules) in ("", "chinese", "cn") else komi


def compensation(rules: str, handicap: int) -> int:
    return handicap - _UNPAID_STONES.get(_name(rules), handicap) if handicap > 1 else 0


def _name(rules: str) -> str:
    """`Chinese`, `chinese-ogs` and `Ing's rules` are known by their first word."""
    return re.split(r"[^a-z]", rules.lower())[0]
