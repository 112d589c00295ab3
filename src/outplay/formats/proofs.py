"""A proof's file: a line of JSON about it, one for each position of each strategy, and a checksum."""

from __future__ import annotations

import hashlib
import itertools
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

from outplay.core import history, proof_checker, rule_code
from outplay.core.copying import duplicate
from outplay.core.outputs import Output
from outplay.core.proof_checker import Claim, Unproven
from outplay.core.safe_files import FilePath
from outplay.errors import ArgumentError, NotationError
from outplay.formats.numbers import number
from outplay.game import Game

FORMAT, VERSION = "outplay-proof", 1
LONGEST_LINE = 1 << 24


@dataclass(frozen=True)
class Verdict:
    """True if the proof holds."""

    ok: bool
    reason: str
    """What it shows, or why it shows nothing."""
    position: str = ""
    positions: int = 0

    def __bool__(self) -> bool:
        return self.ok


def about(game: Game) -> dict[str, Any]:
    """Taken before the solve, which may fill the rules' own caches."""
    code = rule_code.RuleCode(game)
    header = {
        "format": FORMAT,
        "version": VERSION,
        "game": code.summary(),
        "position": game.format_position(),
    }
    return header | {"start": code.settings(game, game.hint_left_out)}


def write(output: Output, header: dict[str, Any], claims: list[Claim]) -> None:
    strategies, digest = [list(claim.strategy) for claim in claims], hashlib.sha256()
    told = [
        {"player": claim.player, "wins": claim.wins, "payoff": claim.payoff, "positions": len(strategy)}
        for claim, strategy in zip(claims, strategies, strict=True)
    ]
    for record in itertools.chain([header | {"claims": told}], *strategies):
        digest.update(line := json.dumps(record).encode())
        output.write_bytes(line + b"\n")
    output.write_bytes(json.dumps({"sha256": digest.hexdigest()}).encode() + b"\n")


def verify(game: Game, file: FilePath) -> Verdict:
    """Replay a proof through the game's own Python. `game` is the proof's position, or a new game."""
    try:
        with open(file, "rb") as opened:
            return _verdict(game, _Reader(opened))
    except OSError as error:
        raise ArgumentError(f"cannot read {os.fspath(file)}: {error.strerror}") from None
    except Unproven as reason:
        return Verdict(False, str(reason))


class _Reader:
    def __init__(self, file: BinaryIO) -> None:
        self._file, self._number, self.digest = file, 0, hashlib.sha256()

    def record(self) -> dict[str, Any]:
        line, self._number = self._file.readline(LONGEST_LINE).removeprefix(b"\xef\xbb\xbf"), self._number + 1
        self.digest.update(line.strip())
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise self.damage()
        return record

    def damage(self) -> Unproven:
        return Unproven(
            "it is not a proof" if self._number == 1 else f"it is damaged or cut short at line {self._number}"
        )

    def strategy(self, count: int) -> Iterator[dict[str, int | None]]:
        for _ in range(count):
            record = self.record()
            if not all(target is None or type(target) is int for target in record.values()):
                raise self.damage()
            yield record

    def is_over(self) -> bool:
        return not self._file.read(LONGEST_LINE).strip()


def _verdict(game: Game, reader: _Reader) -> Verdict:
    match header := reader.record():
        case {"format": "outplay-proof", "version": version} if version != VERSION:
            raise Unproven(f"it has version {version!r:.20}, and this Outplay reads {VERSION}")
        case {
            "format": "outplay-proof",
            "game": {"name": str(), "parts": dict()},
            "position": str(),
            "start": dict(),
            "claims": [_] | [_, _],
        }:
            start, count, shown = _start(game, header), 0, []
        case _:
            raise reader.damage()
    for told in header["claims"]:
        match told:
            case {"player": 0 | 1, "wins": bool(), "payoff": None | int() | float(), "positions": int()}:
                claim = Claim(
                    told["player"], told["wins"], told["payoff"], reader.strategy(told["positions"])
                )
            case _:
                raise Unproven("its claims are damaged")
        count += proof_checker.check(duplicate(start), claim)
        least = "" if claim.payoff is None else f", and gets at least {number(claim.payoff)}"
        shown.append(
            f"player {claim.player} wins{least}" if claim.wins else f"player {claim.player} does not lose"
        )
    checksum = reader.digest.hexdigest()
    if reader.record() != {"sha256": checksum} or not reader.is_over():
        raise Unproven("it has been altered since it was written")
    return Verdict(True, ", and ".join(shown), header["position"], count)


def _start(game: Game, header: dict[str, Any]) -> Game:
    if difference := (code := rule_code.RuleCode(game)).difference(header["game"]):
        raise Unproven(difference)
    start = duplicate(game)
    if start.format_position() != header["position"]:
        if history.moves_played(game):
            raise Unproven("it is for another position")
        try:
            start.parse_position(header["position"])
        except NotationError as error:
            raise Unproven(f"its position is not one of this game: {error}") from None
    if name := rule_code.differing(header["start"], code.settings(start)):
        raise Unproven(f"it is for another position or size, with another {name}")
    return start
