"""Compiled functions give what Python gives, and raise where it raises."""

import functools

import pytest
from cases import (
    arithmetic,
    arrays,
    classes,
    control,
    idioms,
    iterators,
    long_tail,
    mappings,
    marks,
    protocols,
    sequences,
    set_order,
    shortcuts,
    special_methods,
    strings,
    subtleties,
)
from differential import Compiled, Everything, cases_of, huge_inputs, label, small_inputs

from outplay.compiler.types.problems import WIDE_ARITHMETIC, WIDE_SHIFTS, Guess

MODULES = (
    arithmetic,
    sequences,
    mappings,
    control,
    classes,
    strings,
    iterators,
    arrays,
    idioms,
    protocols,
    subtleties,
    set_order,
    long_tail,
    special_methods,
    marks,
    shortcuts,
)


@functools.cache
def compiled(module):
    return Compiled(cases_of(module), Everything(Guess.SMALL_TEXT, limits=(9, 31)))


@pytest.mark.parametrize(
    ("module", "case"),
    [pytest.param(m, c, id=f"{m.__name__[6:]}-{label(c)}") for m in MODULES for c in cases_of(m)],
)
def test_means_what_python_means(module, case):
    assert compiled(module).refusal(case) is None
    assert compiled(module).compare(case, small_inputs()) == set()


@functools.cache
def compiled_for_huge(widened):
    return Compiled(arithmetic.HUGE, widened, optimised=True)


@pytest.mark.parametrize("widened", [(), (WIDE_ARITHMETIC, WIDE_SHIFTS)], ids=["narrow", "wide"])
@pytest.mark.parametrize("case", arithmetic.HUGE, ids=label)
def test_huge_integers_are_exact_or_given_up(case, widened):
    assert compiled_for_huge(widened).refusal(case) is None
    compiled_for_huge(widened).compare(case, huge_inputs())
    assert compiled_for_huge(widened).share_answered(case) > (1 / 2 if widened else 1 / 3)


def test_large_integers_are_written_as_python_writes_them():
    wide = Compiled([shortcuts.in_decimal], Everything(Guess.SMALL_TEXT, limits=range(10**9)))
    assert wide.refusal(shortcuts.in_decimal) is None
    wide.compare(shortcuts.in_decimal, small_inputs() + huge_inputs())
    assert wide.share_answered(shortcuts.in_decimal) > 0.9
