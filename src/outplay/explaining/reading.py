"""Turns a tape into visits, with every score on one player's scale."""

from __future__ import annotations

import struct

from outplay.algorithms.common import remarks
from outplay.algorithms.common.tape import MARK_SIZE, Mark
from outplay.compiler.types.structs import read_wide
from outplay.core.conventions import Conventions
from outplay.explaining.job import Recording
from outplay.explaining.scores import estimate_score
from outplay.explaining.visits import EXACT, LOWER, UPPER, Visit
from outplay.game import CHANCE
from outplay.rules.walk import NULL_MOVE, SOURCES


class Reader:
    def __init__(
        self, recording: Recording, searcher: int, viewpoint: int, quiesces: bool, conventions: Conventions
    ) -> None:
        """`searcher` moves at the root. `quiesces` says whether an estimate can be improved on."""
        self._recording, self._searcher, self._viewpoint = recording, searcher, viewpoint
        self._quiesces = quiesces
        self._are_ends_exact = conventions.strict and not conventions.fail_hard

    def read(self) -> Visit:
        recording = self._recording
        offsets = range(0, len(recording.marks), recording.stride)
        marks = [Mark.from_buffer(recording.marks, offset) for offset in offsets]
        visits = list(map(self._visit, marks, offsets))
        for mark, visit in zip(marks[1:], visits[1:], strict=True):
            above, parent = marks[mark.parent], visits[mark.parent]
            if not visit.skipped:
                visit.is_best = mark.order == above.best
                visit.purposes = self._purposes(visit, parent, mark.order < above.trials)
                visit.improves &= "trial" not in visit.purposes
            parent.children.append(visit)
        for mark, visit in zip(marks, visits, strict=True):
            visit.is_whole = len(visit.children) == mark.children
            visit.bound = self._bound(visit)
        return visits[0]

    def _visit(self, mark: Mark, offset: int) -> Visit:
        recording, remark = self._recording, remarks.NAMES[mark.remark]
        visit = Visit(mark.step, SOURCES[mark.source])
        if mark.remark == remarks.FUTILE:
            visit.skipped = remark
            return visit
        visit.order, visit.size, visit.ending = mark.order + 1, mark.size, remark
        visit.player = None if mark.remark == remarks.FINISHED else mark.player
        if mark.size == 0:
            visit.size, visit.ending = recording.source.nodes - mark.order, "stopped"
            return visit
        visit.depth, visit.improves = mark.depth, mark.improves
        score, alpha, beta = (read_wide(mark, name) for name in ("score", "alpha", "beta"))
        is_opponents = recording.is_for_the_mover and mark.player != self._searcher
        if is_opponents != (self._viewpoint != self._searcher):
            score, alpha, beta = -score, -beta, -alpha
        if recording.has_vectors:
            players = (recording.stride - MARK_SIZE) // 8
            visit.values = struct.unpack_from(f"={players}d", recording.marks, offset + MARK_SIZE)
            score = estimate_score(visit.values[self._viewpoint])
        visit.score = score
        if alpha <= beta:
            visit.alpha, visit.beta = alpha, beta
        return visit

    def _purposes(self, visit: Visit, parent: Visit, is_trial: bool) -> tuple[str, ...]:
        if visit.index == NULL_MOVE:
            return ("null_move",)
        if is_trial:
            return ("trial",)
        last = parent.children[-1] if parent.children else None
        is_again = last is not None and last.index == visit.index and "trial" not in last.purposes
        found = {"again": is_again and parent.player != CHANCE}
        if visit.depth is not None and parent.depth is not None:
            found["quiescence"] = parent.depth <= 0 and self._recording.is_for_the_mover
            found["reduced"] = visit.depth < parent.depth - 1 and parent.depth > 0
            found["extended"] = visit.depth >= parent.depth > 0 and parent.player != CHANCE
        return tuple(name for name, holds in found.items() if holds)

    def _bound(self, visit: Visit) -> str | None:
        if visit.score is None:
            return None
        on_own_side = LOWER if visit.player == self._viewpoint else UPPER
        if visit.ending == "probed":
            return on_own_side
        if visit.alpha is None or visit.beta is None or visit.ending in ("finished", "drawn"):
            return EXACT
        if self._are_ends_exact and visit.alpha <= visit.score <= visit.beta:
            return EXACT
        if visit.alpha == visit.score == visit.beta and visit.children:
            return None  # held to a window of one point, it could be on either side
        bound = UPPER if visit.score <= visit.alpha else LOWER if visit.score >= visit.beta else EXACT
        is_plain_estimate = visit.ending == "estimate" and visit.is_whole and not visit.children
        return EXACT if is_plain_estimate and not (self._quiesces and bound == on_own_side) else bound
