"""What cannot keep Python's meaning is refused, with one warning that says where and why."""

import inspect
import random
import time
import warnings
from fractions import Fraction

import pytest
from differential import Compiled

import outplay
from outplay.compiler.types.problems import Unsupported
from outplay.games.tictactoe import TicTacToe

SHARED = [0]
calls = 0


def changes_a_module_list(a, b, xs):
    SHARED[0] += a


def changes_a_global(a, b, xs):
    global calls
    calls += 1


def changes_a_default(a, b, xs, seen=[]):  # noqa: B006
    seen.append(a)


def draws_from_a_bell_curve(a, b, xs):
    return random.gauss(3, 1)


class Stone:
    pass


def loops_over_a_set_ordered_by_address(a, b, xs):
    return len(list({Stone(), Stone()}))


def _countdown(count, xs):
    if count > 0:
        yield len(xs)
        yield from _countdown(count - 1, xs)


def changes_what_a_recursive_generator_reads(a, b, xs):
    for length in _countdown(a, xs):
        xs.append(length)


def _logged(count, log):
    if count > 0:
        log.append(count)
        yield count
        yield from _logged(count - 1, log)


def stops_early_in_a_recursive_generator_that_writes(a, b, xs):
    return any(_logged(a, xs)), xs


def reads_what_a_recursive_generator_writes(a, b, xs):
    return [len(xs) for _ in _logged(a, xs)]


def comes_back_to_a_generator(a, b, xs):
    def two_of(items):
        return next(items, 0), next(items, 0)

    return two_of(x for x in xs)


def uses_a_generators_result(a, b, xs):
    def outer():
        yield (yield from xs)

    return list(outer())


def tells_a_bool_from_an_int(a, b, xs):
    return isinstance(a > 0 or b, bool)


def prints_a_bool_or_an_int(a, b, xs):
    return str(a > 0 or b % 2)


def compares_a_view_with_a_set(a, b, xs):
    return {a: b}.items() == {(a, a)}


def loops_over_a_set_made_from_keys(a, b, xs):
    return list({a: b}.keys() | set(xs))


def prints_a_generator(a, b, xs):
    items = (x for x in xs)
    print(list(items))
    return sum(items)


def compares_a_bytearray_with_bytes(a, b, xs):
    return bytearray(a * a) == b""


def compares_a_fraction_with_a_number(a, b, xs):
    return Fraction(2) == a


CASES = {
    compares_a_fraction_with_a_number: "Fraction",
    changes_a_global: "all positions share",
    draws_from_a_bell_curve: "gauss",
    loops_over_a_set_ordered_by_address: "order",
    changes_what_a_recursive_generator_reads: "generator",
    stops_early_in_a_recursive_generator_that_writes: "generator",
    reads_what_a_recursive_generator_writes: "generator",
    comes_back_to_a_generator: "generator",
    uses_a_generators_result: "yield from",
    tells_a_bool_from_an_int: "class",
    prints_a_bool_or_an_int: "text",
    compares_a_view_with_a_set: "view",
    loops_over_a_set_made_from_keys: "order",
    compares_a_bytearray_with_bytes: "bytes",
    prints_a_generator: "message",
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.__name__)
def test_is_refused(case):
    assert CASES[case] in Compiled([case]).refusal(case)


@pytest.mark.parametrize("case", [changes_a_module_list, changes_a_default])
def test_changing_what_positions_share_is_refused(case):
    with pytest.raises(Unsupported, match="all positions share"):
        Compiled([case])


class Timed(TicTacToe):
    def play(self, move):
        super().play(move)
        time.time()


def test_one_warning_gives_the_file_line_reason_and_advice():
    line = inspect.getsourcelines(Timed)[1] + 3
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert outplay.perft(Timed(), 2) == 72
        result = outplay.solve(Timed())
    assert (result.compiled, result.value) == (False, 0)
    (warning,) = caught
    assert (warning.category, warning.filename, warning.lineno) == (outplay.BridgeWarning, __file__, line)
    for part in (
        f"test_refusals.py, line {line}",
        "Timed.play",
        "it calls time.time",
        "To compile it, ",
    ):
        assert part in str(warning.message)


def test_the_bridge_can_be_forced_without_a_warning(monkeypatch):
    game = TicTacToe()
    game.hint_compile = False
    assert not outplay.solve(game).compiled
    monkeypatch.setenv("OUTPLAY_COMPILE", "0")
    assert not outplay.solve(TicTacToe()).compiled
