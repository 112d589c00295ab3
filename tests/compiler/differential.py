"""Compiles many small functions at once, and compares each with its Python on seeded inputs.

A case takes two integers `a` and `b` and a fresh list `xs` of up to six small integers.
"""

import ctypes
import random
import warnings
from collections import Counter

import outplay
from outplay.compiler.emit import backend, convert, flow, stores
from outplay.compiler.emit.values import Const, Intrinsic
from outplay.compiler.frontend import calls, containers, statements
from outplay.compiler.intrinsics.primitives import pointer, word
from outplay.compiler.program import Program
from outplay.compiler.types.decode import as_decoded, decode
from outplay.compiler.types.problems import Misfit
from outplay.compiler.types.structs import struct
from outplay.rules.native import NativeNode
from outplay.rules.walk import Walk
from outplay.rules.workspace import Workspace

EDGES = [
    sign * (2**bits + step) for bits in (0, 5, 31, 32, 53, 62) for step in (-1, 0, 1) for sign in (1, -1)
] + [2**63 - 1, -(2**63), 2, 3, -3, 7, 63, 64, 65]


def small_inputs(count=150):
    choices = random.Random(1)
    return [(choices.randint(-7, 7), choices.randint(-7, 7), choices.getrandbits(24)) for _ in range(count)]


def huge_inputs(count=500):
    choices = random.Random(2)
    return [(choices.choice(EDGES), choices.choice(EDGES), choices.getrandbits(24)) for _ in range(count)]


def digits(seed):
    for place in range(seed % 7):
        yield (seed >> 3 * place & 7) - 3


def cases_of(module):
    """A module's `EXPRESSIONS`, and its functions that take a, b and xs."""
    functions = [
        value
        for value in vars(module).values()
        if hasattr(value, "__code__") and value.__code__.co_varnames[:3] == ("a", "b", "xs")
    ]
    return [*getattr(module, "EXPRESSIONS", ()), *functions]


def label(case):
    return f"{case.__name__.strip('<>')}-{case.__code__.co_firstlineno}"


@struct
class Question(Walk):
    case: int
    a: int
    b: int
    seed: int


class Empty(outplay.Game):
    player = 0


class Everything:
    """Stands for every widening of a guess with one of these limits, whatever line it belongs to."""

    def __init__(self, guess, limits=(0,)):
        self._guess, self._limits = guess, limits

    def __contains__(self, widening):
        return widening.guess is self._guess and widening.limit in self._limits


class _Batch(Program):
    """Keeps each case's refusal apart, so that one does not stop the others."""

    def __init__(self, cases, widened):
        super().__init__(Empty(), widened)
        self.cases, self.current, self.refusals, self.results = cases, None, {}, {}

    def refuse(self, refusal, location):
        if self.current is None:
            super().refuse(refusal, location)
        self.refusals.setdefault(self.current, refusal.reason)


def _emit_cases(b, chosen, first, second, seed, slot):
    batch = b.program
    batch.refusals.clear()

    def emit(case):
        batch.current = b.site = case
        with statements.refusals_noted(b):
            xs = containers.collect(b, list, calls.call_python(b, digits, seed))
            result = convert.lower(b, calls.call(b, Const(case), [first, second, xs]))
            b.facts.note_escape(result.type, stored=True)
            batch.results[case] = result.type
            stores.store(b, result.type, pointer(b, slot), result, None)

    try:
        flow.switch(b, f"i64 {word(b, chosen)}", {n: lambda c=c: emit(c) for n, c in enumerate(batch.cases)})
    finally:
        batch.current = None


run_chosen = Intrinsic(_emit_cases)


def ask(question: Question, node: NativeNode) -> None:
    run_chosen(question.case, question.a, question.b, question.seed, question.moves)


class Compiled:
    def __init__(self, cases, widened=frozenset(), optimised=False):
        self._batch = _Batch(cases, widened)
        assembly = self._batch.translate([ask], NativeNode)
        self._entry = backend.load(assembly, lambda: None, quick=not optimised).entry(0)
        self._faults = list(self._batch.faults)
        self._question = Question()
        self._workspace = Workspace(self._question)
        self._asked, self._answered = Counter(), Counter()

    def refusal(self, case):
        return self._batch.refusals.get(case)

    def share_answered(self, *cases):
        """Of the inputs compared so far on which Python has an answer, those on which these gave it too."""
        return sum(self._answered[case] for case in cases) / sum(self._asked[case] for case in cases)

    def compare(self, case, inputs, may_always_raise=False):
        """Insist on Python's answer or none. Gives the reasons for giving up where Python did not."""
        question, reasons = self._question, set()
        for a, b, seed in inputs:
            self._workspace.begin(b"", 0, 0, 0)
            question.case, question.a, question.b, question.seed = self._batch.cases.index(case), a, b, seed
            faulted = self._entry(ctypes.addressof(question), self._workspace.root)
            where = f"a={a}, b={b}, xs={list(digits(seed))}"
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    expected = case(a, b, list(digits(seed)))
            except Exception as error:
                assert faulted, f"{where}: Python raises {error!r}"
                continue
            self._asked[case] += 1
            self._answered[case] += not faulted
            if faulted:
                reasons.add(self._faults[question.fault - 1].reason)
                continue
            kind = self._batch.results[case]
            found = decode(kind, question.moves)
            try:
                assert [found] == as_decoded(kind, [expected]), f"{where}: {found} for {expected}"
            except Misfit as misfit:
                raise AssertionError(f"{where}: {found} for {expected}: {misfit}") from None
        assert self._asked[case] or may_always_raise, "Python raises on every input"
        return reasons
