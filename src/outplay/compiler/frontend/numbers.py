"""Arithmetic and comparison across ints, floats, bools and NumPy scalars."""

from __future__ import annotations

import operator as python
from collections import deque
from collections.abc import Callable
from typing import Any

from outplay.compiler.emit import convert, flow, integers, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Runtime, Value
from outplay.compiler.frontend import calls, containers, symbols
from outplay.compiler.library import number_prelude
from outplay.compiler.types import kinds as t
from outplay.compiler.types.describe import is_numpy_scalar
from outplay.compiler.types.problems import Unsupported

FUNCTIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": python.add, "-": python.sub, "*": python.mul, "/": python.truediv, "//": python.floordiv,
    "%": python.mod, "**": python.pow, "<<": python.lshift, ">>": python.rshift, "@": python.matmul,
    "&": python.and_, "|": python.or_, "^": python.xor,
    "==": python.eq, "!=": python.ne, "<": python.lt, "<=": python.le, ">": python.gt, ">=": python.ge,
}  # fmt: skip
EXACT_IN_A_FLOAT = t.Int(-(1 << 53), 1 << 53)
_FLOAT_INSTRUCTIONS = {"+": "fadd", "-": "fsub", "*": "fmul", "/": "fdiv"}
_FLOAT_PREDICATES = {"==": "oeq", "!=": "une", "<": "olt", "<=": "ole", ">": "ogt", ">=": "oge"}


def is_number(value: Value) -> bool:
    """Members of an `IntEnum` count."""
    kind = values.type_of(value)
    if isinstance(value, Const) or isinstance(kind, t.Symbol):
        return all(
            isinstance(obj, int | float) or is_numpy_scalar(obj) for obj in symbols.possibilities(value) or ()
        )
    return isinstance(kind, t.Int) or kind is t.BOOL or t.is_float(kind)


def number(b: Builder, value: Value) -> Runtime:
    if values.is_none(value):
        b.fail("it uses None as a number")
    if not is_number(value):
        raise Unsupported(f"it uses a {values.name_of(value)} as a number")
    lowered = convert.lower(b, value)
    if isinstance(lowered.type, t.Symbol):
        return convert.lower(
            b, symbols.tabulate(b, lambda x: int(x) if isinstance(x, int) else float(x), [value])
        )
    return lowered


def integer(b: Builder, value: Value) -> Runtime:
    """The value as a plain Python integer, as an index is."""
    if isinstance(values.type_of(value), t.Union):
        return convert.lower(b, flow.split(b, value, lambda member: integer(b, member)))
    lowered = number(b, value)
    if t.is_float(lowered.type):
        b.fail("it uses a float where an integer is needed")
    span = integers.span(lowered)
    return Runtime(t.Int(span.low, span.high), (convert.resize(b, lowered, span.bits),))


def index(b: Builder, value: Value) -> Runtime:
    """`operator.index`, which unlike `int` does not take NumPy's bool."""

    def take(member: Value) -> Value:
        if dtype_of(number(b, member)) == "bool":
            b.fail("it uses a NumPy bool where an integer is needed")
        return integer(b, member)

    return convert.lower(b, flow.split(b, value, take))


def to_float(b: Builder, value: Runtime, exactly: bool = False) -> str:
    if t.is_float(value.type):
        return value.ref
    if not b.trusted and exactly:
        value = integers.narrow(b, value, EXACT_IN_A_FLOAT, "an integer is too large to mix with floats")
    elif integers.span(value).bits > 64:
        value = integers.narrow(b, value, t.INT, "an integer is too large to mix with floats")
    conversion = "sitofp" if integers.span(value).is_word else "uitofp"
    return b.op(f"{conversion} i64 {convert.resize(b, value, 64)} to double")


def dtype_of(value: Runtime) -> str:
    return t.dtype_of(value.type)


def is_numpy(value: Value) -> bool:
    return is_numpy_scalar(value.obj) if isinstance(value, Const) else bool(t.dtype_of(values.type_of(value)))


def refuse_broadcast(scalar: Value, other: Value) -> None:
    if is_numpy(scalar) and containers.container_class(other) in (list, tuple, range, deque):
        raise Unsupported(f"it compares a NumPy number with a {values.name_of(other)}", "use int() on it")


def sample(kind: t.Type) -> Any:
    """A value of this type, from which NumPy can say what type an operation gives."""
    if dtype := t.dtype_of(kind):
        import numpy

        return numpy.dtype(dtype).type(1)
    return 1 if isinstance(kind, t.Int) else True if kind is t.BOOL else 1.0


def binary(b: Builder, sign: str, left: Value, right: Value) -> Value:
    x, y = number(b, left), number(b, right)
    if dtype_of(x) or dtype_of(y):
        return _numpy_binary(b, sign, x, y)
    if t.FLOAT in (x.type, y.type) or sign == "/":
        return _float_binary(b, sign, x, y)
    if x.type is t.BOOL and y.type is t.BOOL and sign in "&|^":
        return Runtime(t.BOOL, (b.op(f"{ {'&': 'and', '|': 'or', '^': 'xor'}[sign] } i1 {x.ref}, {y.ref}"),))
    maybe_bool = sign in "&|^" and all(v.type is t.BOOL or integers.span(v).maybe_bool for v in (x, y))
    x, y = integer(b, x), integer(b, y)
    if maybe_bool and not b.trusted:
        result = convert.lower(b, integers.binary(b, sign, x, y))
        return Runtime(b.facts.join(result.type, t.BOOL), result.parts)
    if sign == "**":
        if isinstance(left, Const) and left.obj == 2 and integers.span(y).low >= 0:
            return integers.binary(b, "<<", convert.lower(b, Const(1)), y)
        return calls.call_python(b, number_prelude.integer_power, x, right if isinstance(right, Const) else y)
    if sign == "@":
        b.fail("it uses @ on numbers")
    return integers.machine(b, sign, x, y) if b.trusted else integers.binary(b, sign, x, y)


def _float_binary(b: Builder, sign: str, x: Runtime, y: Runtime) -> Value:
    both_whole = not t.is_float(x.type) and not t.is_float(y.type)
    left, right = (Runtime(t.FLOAT, (to_float(b, side, exactly=both_whole),)) for side in (x, y))
    if sign in ("/", "//", "%") and not b.trusted:
        b.require(b.op(f"fcmp une double {right.ref}, 0.0"), "it divides by zero")
    if sign in _FLOAT_INSTRUCTIONS:
        return Runtime(t.FLOAT, (b.op(f"{_FLOAT_INSTRUCTIONS[sign]} double {left.ref}, {right.ref}"),))
    if sign == "**":
        return c_function(b, "pow", left, right)
    if sign not in ("//", "%"):
        b.fail(f"it uses {sign} on a float")
    return calls.call_python(
        b, number_prelude.float_floor_divide if sign == "//" else number_prelude.float_modulo, left, right
    )


def c_function(b: Builder, name: str, *arguments: Runtime) -> Runtime:
    """Call the C library, as Python does. Python is left to deal with a result that is not finite."""
    operands = [f"double {to_float(b, argument)}" for argument in arguments]
    result = b.external("double", "llvm.sqrt.f64" if name == "sqrt" else name, *operands)
    if name != "sqrt":  # LLVM would otherwise swap in formulas that round differently
        b.program.declarations[name] += " nobuiltin nounwind willreturn memory(none)"
    if not b.trusted:
        size = b.external("double", "llvm.fabs.f64", f"double {result}")
        b.require(b.op(f"fcmp one double {size}, 0x7FF0000000000000"), f"{name} gives no finite number")
    return Runtime(t.FLOAT, (result,))


def cast(b: Builder, value: Runtime, dtype: str, wrap: bool) -> Runtime:
    """A number as a NumPy scalar. NumPy wraps its own integers, but refuses Python's that do not fit."""
    kind = t.numpy_scalar(dtype)
    if kind is t.SHORT_FLOAT:
        short = b.op(f"fptrunc double {to_float(b, value, exactly=True)} to float")
        return Runtime(kind, (b.op(f"fpext float {short} to double"),))
    if t.is_float(kind):
        return Runtime(kind, (to_float(b, value),))
    assert isinstance(kind, t.Int)
    if dtype == "bool":
        nonzero = convert.lower(b, compare(b, "!=", value, Const(0)))
        return Runtime(kind, (convert.resize(b, nonzero, 64),))
    if t.is_float(value.type):
        value, wrap = truncate(b, value), False
    if not wrap:
        value = integers.narrow(b, value, kind, f"an integer does not fit NumPy's {dtype}")
    operand, bits = convert.resize(b, value, 64), 8 * kind.size
    if bits < 64 and not integers.span(value).within(kind.low, kind.high):
        short = b.op(f"trunc i64 {operand} to i{bits}")
        operand = b.op(f"{'sext' if kind.low < 0 else 'zext'} i{bits} {short} to i64")
    return Runtime(kind, (operand,))


def _numpy_binary(b: Builder, sign: str, x: Runtime, y: Runtime) -> Value:
    dtype = symbols.fold(b, FUNCTIONS[sign], sample(x.type), sample(y.type)).obj.dtype.name
    refuse_unsure_dtype(x, y)
    is_scalar_power = {dtype_of(x), dtype_of(y)} <= {"float64", ""}
    x, y = (cast(b, side, dtype, wrap=bool(dtype_of(side))) for side in (x, y))
    if dtype == "float32":
        if sign not in _FLOAT_INSTRUCTIONS:  # for these, rounding a double gives the same
            raise Unsupported(f"it uses {sign} on a float32", "use float64")
        return cast(b, convert.lower(b, _float_binary(b, sign, x, y)), dtype, wrap=True)
    if dtype == "float64":
        real = Runtime(t.NUMPY_FLOAT, convert.lower(b, _float_binary(b, sign, x, y)).parts)
        return whole_power(b, real) if sign == "**" and not is_scalar_power else real
    x, y = integer(b, x), integer(b, y)
    if sign == "**":
        y = integers.narrow(b, y, t.NATURAL, "it raises a NumPy integer to a negative power")
    with b.handling(()):  # where Python raises, NumPy warns
        result = integers.wrapping(b, sign, x, y, 64) if sign in integers.MODULAR else binary(b, sign, x, y)
    return cast(b, convert.lower(b, result), dtype, wrap=True)


def refuse_unsure_dtype(x: Runtime, y: Runtime) -> None:
    kinds = (x.type, y.type)
    if any(map(t.is_int_or_bool, kinds)) and all(
        kind is t.BOOL or t.is_int_or_bool(kind) or t.dtype_of(kind) == "bool" for kind in kinds
    ):
        raise Unsupported("it gives NumPy what may be an int or a bool", "use int() on it")


def whole_power(b: Builder, power: Value) -> Value:
    """On some processors NumPy's loop for powers rounds in its own way, so only an exact one is known."""
    if t.is_float(values.type_of(power)):
        is_whole = convert.lower(b, calls.call_python(b, number_prelude.is_small_integer, power))
        b.require(is_whole.ref, "it takes a power that only NumPy knows how to round")
    return power


def truncate(b: Builder, value: Runtime) -> Runtime:
    size = b.external("double", "llvm.fabs.f64", f"double {value.ref}")
    if not b.trusted:
        b.require(b.op(f"fcmp olt double {size}, 9.0e18"), "a float is too large for an integer")
    return Runtime(t.INT, (b.op(f"fptosi double {value.ref} to i64"),))


def unary(b: Builder, sign: str, operand: Value) -> Value:
    x = number(b, operand)
    if t.is_float(x.type):
        if sign == "~":
            b.fail("it uses ~ on a float")
        return x if sign == "+" else Runtime(x.type, (b.op(f"fneg double {x.ref}"),))
    if dtype := dtype_of(x):
        if dtype == "bool" and sign != "~":
            b.fail("it negates a NumPy bool")
        start = {"~": 1 if dtype == "bool" else -1}.get(sign, 0)
        result = integers.wrapping(
            b, "+" if sign == "+" else "-", convert.lower(b, Const(start)), integer(b, x), 64
        )
        return cast(b, convert.lower(b, result), dtype, wrap=True)
    if sign == "~" and x.type is t.BOOL and not b.trusted:
        raise Unsupported("it uses ~ on a bool, where Python and NumPy differ", "use not")
    if sign == "~" and not b.trusted:
        span = integers.span(x)
        kind = t.Int(~span.high, ~span.low)
        return values.typed(kind, b.op(f"xor i{kind.bits} {convert.resize(b, x, kind.bits)}, -1"))
    return integer(b, x) if sign == "+" else binary(b, "-", Const(-1 if sign == "~" else 0), x)


def compare(b: Builder, sign: str, left: Value, right: Value) -> Value:
    x, y = number(b, left), number(b, right)
    if {dtype_of(x), dtype_of(y)} == {"float32", ""}:  # Python's number gives way
        x, y = (cast(b, side, "float32", wrap=False) for side in (x, y))
    if t.is_float(x.type) or t.is_float(y.type):
        # Rounding cannot carry a huge integer past a constant that is itself small or infinite.
        bound = next((abs(side.obj) for side in (left, right) if isinstance(side, Const)), None)
        exactly = bound is None or EXACT_IN_A_FLOAT.high <= bound < float("inf")
        operands = ", ".join(to_float(b, side, exactly) for side in (x, y))
        result: Value = Runtime(t.BOOL, (b.op(f"fcmp {_FLOAT_PREDICATES[sign]} double {operands}"),))
    else:
        result = integers.compare(b, sign, x, y)
    return result


def compare_like_python(b: Builder, sign: str, left: Value, right: Value) -> Value:
    """As `compare`, but NumPy scalars give a NumPy bool, which `~` and `+` treat differently."""
    result = compare(b, sign, left, right)
    if any(dtype_of(convert.lower(b, side)) for side in (left, right)):
        return Runtime(t.numpy_scalar("bool"), (convert.resize(b, convert.lower(b, result), 64),))
    return result
