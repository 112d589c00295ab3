"""Draws games, has each one judged, saves what fails, and keeps count."""

import ast
import hashlib
import itertools
import re
import time
from collections import Counter

import hypothesis

from fuzz.findings import CALLS, Finding
from fuzz.games import games, with_helpers
from fuzz.shrinking import shrunk, tricks_of, without
from fuzz.worker import Refusal, Unfit

BATCH = 50
MOST_REFUSALS = 4
"""How many of a game's tricks may be dropped to make it compile."""


def drawn(seed, size):
    """Games without end. Hypothesis follows each with near copies, which are not worth compiling."""
    for batch in itertools.count():
        found, seen = [], set()

        @hypothesis.seed(f"{seed} {batch}")
        @hypothesis.settings(
            max_examples=BATCH,
            phases=[hypothesis.Phase.generate],
            database=None,
            deadline=None,
            derandomize=False,
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(games(size))
        def collect(rules):
            found.append(rules)  # noqa: B023

        collect()
        for rules in found:
            bodies = {"\n".join(map(ast.unparse, each.body)) for each in tricks_of(rules).values()}
            if len(bodies - seen) >= 0.8 * size:
                seen |= bodies
                yield rules


class Campaign:
    def __init__(self, worker, folder, ways):
        self._worker, self._folder, self._ways = worker, folder, ways
        self.counts, self.findings, self.refusals = Counter(), Counter(), Counter()
        self._began = time.monotonic()

    def minutes(self):
        return (time.monotonic() - self._began) / 60

    def run(self, rules):
        try:
            for way in self._ways:
                self._run_one_way(rules, way)
        except Unfit:
            self.counts["unfit"] += 1
        else:
            self.counts["games"] += 1

    def _verdict(self, rules, way):
        verdicts = (self._worker.judge(with_helpers(rules), way, call) for call in CALLS)
        return next(filter(None, verdicts), None)

    def _run_one_way(self, rules, way):
        for dropped in range(MOST_REFUSALS + 1):
            verdict = self._verdict(rules, way)
            if not isinstance(verdict, Refusal):
                self.counts[way] += 1
                self.counts[f"{way} whole"] += not dropped
                if verdict:
                    self._save(rules, verdict)
                return
            self.refusals[re.sub(r"\d+", "N", verdict.reason)] += 1
            line = verdict.line - with_helpers(rules).count("\n") + rules.count("\n")
            culprits = [
                name for name, each in tricks_of(rules).items() if each.lineno <= line <= each.end_lineno
            ]
            if not culprits:
                return
            rules = without(rules, culprits)

    def _save(self, rules, finding):
        def fails(candidate):
            nonlocal finding
            try:
                verdict = self._worker.judge(with_helpers(candidate), finding.way, finding.call)
            except Unfit:
                return False
            if (
                is_same := isinstance(verdict, Finding)
                and verdict.symptom.split()[0] == finding.symptom.split()[0]
            ):
                finding = verdict
            return is_same

        source = with_helpers(shrunk(rules, fails))
        path = self._folder / f"{finding.way}_{hashlib.sha256(source.encode()).hexdigest()[:8]}.py"
        self._folder.mkdir(parents=True, exist_ok=True)
        path.write_text(finding.program(source))
        self.findings[finding.kind] += 1
        print(f"{path}: {finding.kind}", flush=True)

    def report(self):
        games, compiled, whole = (self.counts[name] for name in ("games", "compiled", "compiled whole"))
        return "\n".join(
            [
                "Commonest reasons for not compiling:",
                *(f"{count:6}  {reason}" for reason, count in self.refusals.most_common(25)),
                f"{games} games in {self.minutes():.1f} minutes, and {self.counts['unfit']} unfit to judge",
                f"{compiled} compiled ({compiled / max(games, 1):.0%}): {whole} whole, "
                f"and {compiled - whole} without the tricks that were refused",
                f"{self.findings.total()} differed from Python",
                *(f"{count:6}  {kind}" for kind, count in self.findings.most_common()),
            ]
        )
