"""Seeded random functions, compiled with the optimiser on, against their Python."""

import linecache
import random

import pytest
from differential import Compiled, huge_inputs, small_inputs

from outplay.compiler.types.problems import WIDE_ARITHMETIC, WIDE_SHIFTS

CONSTANTS = (
    0,
    1,
    2,
    3,
    -1,
    -2,
    7,
    63,
    64,
    255,
    -128,
    2**31,
    2**62,
    2**63 - 1,
    -(2**63),
    2**63,
    2**64 - 1,
    2**64,
)


def define(bodies, filename):
    text = "".join(f"def case{n}(a, b, xs):\n{body}\n" for n, body in enumerate(bodies))
    linecache.cache[filename] = (len(text), None, text.splitlines(True), filename)
    namespace = {"__name__": "generated"}
    exec(compile(text, filename, "exec"), namespace)
    return {namespace[f"case{n}"]: body for n, body in enumerate(bodies)}


def arithmetic(choices, depth):
    """Masks and remainders give the operands narrow ranges, which the compiler reasons from."""
    if depth == 0:
        return choices.choice(["a", "b", "a", "b", f"({choices.choice(CONSTANTS)})"])
    x, y = arithmetic(choices, depth - 1), arithmetic(choices, choices.randrange(depth))
    constant = choices.choice(CONSTANTS[1:])
    return choices.choice(
        [
            *(f"({x} {sign} {y})" for sign in ("+", "-", "*", "//", "%", "&", "|", "^")),
            *(f"({x} {sign} ({y}) % {choices.choice((4, 64, 70))})" for sign in ("<<", ">>")),
            *(f"({x} {sign} ({constant}))" for sign in ("&", "%", "//")),
            *(f"({sign}{x})" for sign in "-~"),
            f"abs({x})",
            f"{choices.choice(('min', 'max'))}({x}, {y})",
            f"int({x} {choices.choice(('<', '<=', '==', '>', '>='))} {y})",
            f"({x} if {y} else b)",
            f"({x}).{choices.choice(('bit_length', 'bit_count'))}()",
        ]
    )


def statements(choices, depth, in_loop=False):
    """Lists that are made, aliased, swapped, stored and changed, inside branches and loops."""
    lines = []
    for _ in range(choices.randint(2, 4)):
        p, q = choices.sample(["p", "q", "r"], 2)
        n = choices.choice(["a", "b", "n", f"{q}[0]", f"{q}[-1]", f"len({q})", "rows[0][1]"])
        simple = [
            f"{p} = {q}", f"{p}, {q} = {q}, {p}", f"{p} = [{n}, n]", f"{p} = {q}[:]", f"{p}[0] = {n} % 9",
            f"{p}[-1] += 1", f"n = (3 * n + {n}) % 11", f"rows[n % 2] = {p}", f"{p} = rows[{n} % 2]",
            f"{p} = [x + n for x in {q}]", f"{p}.append({n})", f"{p} = max({p}, {q})", f"{p}.reverse()",
            f"pair = (n, {p})", f"{p} = pair[1]", f"{p} = {p} if {n} > 0 else [n, 1]", f"maybe = {n} or None",
            "n += maybe or 0",
        ]  # fmt: skip
        if in_loop:
            simple += [f"if {n} == 2: break", f"if {n} == 1: continue"]
        if depth == 0 or choices.random() < 0.5:
            lines.append(choices.choice(simple))
            continue
        head = choices.choice(
            [f"if {n} > 0:", "for n in xs:", "for _ in range(3):", f"for n in (x for x in xs if x > {n}):"]
        )
        lines += [
            head,
            *("    " + line for line in statements(choices, depth - 1, in_loop or head[0] == "f")),
        ]
    return lines


def program(choices):
    start = [
        "n, maybe, p, q, r = 0, None, [a, b], [1, 2], [b, 0]",
        "rows, pair = [[0, 1], [2, 3]], (0, [4, 5])",
    ]
    end = "return n, maybe, [[*row] for row in (p, q, r, *rows, pair[1])]"
    return "\n".join("    " + line for line in [*start, *statements(choices, 2), end])


def compare_all(compiled, cases, inputs):
    for case, body in cases.items():
        try:
            if compiled.refusal(case) is None:
                yield compiled.compare(case, inputs, may_always_raise=True)
        except AssertionError as error:
            raise AssertionError(f"{error}\n{body}") from None


@pytest.mark.parametrize("widened", [(), (WIDE_ARITHMETIC, WIDE_SHIFTS)], ids=["narrow", "wide"])
def test_integer_arithmetic_is_exact_or_given_up(widened, seed=0):
    choices = random.Random(seed)
    cases = define([f"    return {arithmetic(choices, 3)}" for _ in range(80)], f"<arithmetic {seed}>")
    compiled = Compiled(list(cases), widened, optimised=True)
    assert len(list(compare_all(compiled, cases, [*huge_inputs(100), *small_inputs(30)]))) > 70
    assert compiled.share_answered(*cases) > (0.95 if widened else 0.8)


def test_lists_are_shared_as_in_python(seed=0):
    choices = random.Random(seed)
    cases = define([program(choices) for _ in range(20)], f"<lists {seed}>")
    compiled = Compiled(list(cases), optimised=True)
    assert list(compare_all(compiled, cases, small_inputs(40))) == [set()] * len(cases)
