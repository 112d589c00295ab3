"""Arithmetic and `math`, written in Python for the compiler to inline."""

import math
import operator
from typing import Any

__prelude__ = True


def divmod_(top: Any, bottom: Any) -> Any:
    return top // bottom, top % bottom


def pow_(base: Any, exponent: Any, modulus: Any = None) -> Any:
    if modulus is None:
        return base**exponent
    if not (isinstance(base, int) and isinstance(exponent, int) and isinstance(modulus, int)):
        raise NotImplementedError("it calls pow with a modulus on other numbers than Python's integers")
    if exponent < 0 or modulus == 0:
        raise NotImplementedError("it calls pow for a modular inverse")
    result = 1 % modulus
    while exponent:
        if exponent & 1:
            result = result * base % modulus
        base, exponent = base * base % modulus, exponent >> 1
    return result


def round_to(number: Any, places: int, fused: Any) -> Any:
    """`fused(x, y, z)` is x * y + z with one rounding, which shows on which side of a half a float lies."""
    if not 0 <= places <= 15:
        raise NotImplementedError("it rounds to fewer than 0 or more than 15 places")
    if not isinstance(number, float):
        return number + 0
    scale = float(10**places)
    scaled = number * scale
    if not abs(scaled) < 2.0**51:
        raise NotImplementedError("it rounds a huge float")
    whole, lost = round(scaled), fused(number, scale, -scaled)
    if abs(scaled - whole) == 0.5 and lost != 0:
        whole = math.ceil(scaled) if lost > 0 else math.floor(scaled)
    return math.copysign(whole / scale, number)


def is_integer(number: float) -> bool:
    size = abs(float(number))
    return size < math.inf if size >= 2.0**52 else size + 2.0**52 - 2.0**52 == size  # the sum is rounded


def is_small_integer(number: float) -> bool:
    return is_integer(number) and abs(float(number)) < 2.0**53


def prod(items: Any, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


def gcd(first: int, second: int, *others: int) -> int:
    first, second = operator.index(first), operator.index(second)
    while second:
        first, second = second, first % second
    return gcd(first, *others) if len(others) > 0 else abs(first)


def lcm(first: int, second: int) -> int:
    first, second = operator.index(first), operator.index(second)
    return abs(first // gcd(first, second) * second) if first and second else 0


def perm(count: int, chosen: int) -> Any:
    count, chosen = operator.index(count), operator.index(chosen)
    if count < 0 or chosen < 0:
        raise ValueError
    return prod(range(count - chosen + 1, count + 1)) if chosen <= count else 0


def comb(count: int, chosen: int) -> int:
    count, chosen = operator.index(count), operator.index(chosen)
    if count < 0 or chosen < 0:
        raise ValueError
    result = 1
    for step in range(chosen):
        result = result * (count - step) // (step + 1)
    return result


def factorial(count: int) -> Any:
    if count < 0:
        raise ValueError
    return prod(range(2, operator.index(count) + 1))


def isqrt(number: int) -> int:
    number = operator.index(number)
    root = int(math.sqrt(number))
    while root * root > number:
        root -= 1
    while (root + 1) * (root + 1) <= number:
        root += 1
    return root


def _real(number: Any) -> float:
    if isinstance(number, str):
        raise TypeError
    return float(number)


def isnan(number: Any) -> Any:
    return _real(number) != _real(number)


def isinf(number: Any) -> Any:
    return abs(_real(number)) == math.inf


def isfinite(number: Any) -> Any:
    return abs(_real(number)) < math.inf


def isclose(a: Any, b: Any, rel_tol: Any = 1e-9, abs_tol: Any = 0.0) -> Any:
    a, b, rel_tol, abs_tol = _real(a), _real(b), _real(rel_tol), _real(abs_tol)
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError
    if a == b or isinf(a) or isinf(b):
        return a == b
    return abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol)


def integer_power(base: int, exponent: int) -> Any:
    if exponent == 2:
        return base * base
    if exponent < 0:
        return float(base) ** exponent
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def float_modulo(top: float, bottom: float) -> float:
    remainder = math.fmod(top, bottom)
    if remainder == 0:
        return math.copysign(0.0, bottom)
    return remainder + bottom if (remainder < 0) != (bottom < 0) else remainder


def float_floor_divide(top: float, bottom: float) -> float:
    remainder = math.fmod(top, bottom)
    quotient = (top - remainder) / bottom
    if remainder != 0 and (remainder < 0) != (bottom < 0):
        quotient -= 1.0
    if quotient == 0:
        return math.copysign(0.0, top / bottom)
    below = float(math.floor(quotient))
    return below + 1.0 if quotient - below > 0.5 else below


_HASH_MODULUS = (1 << 61) - 1


def number_hash(number: Any) -> int:
    if isinstance(number, float) and not is_integer(number):
        raise NotImplementedError("it takes the hash of a float that is not whole")
    whole = int(number)
    if not -_HASH_MODULUS < whole < _HASH_MODULUS:
        whole = whole % _HASH_MODULUS if whole > 0 else whole % -_HASH_MODULUS
    return -2 if whole == -1 else whole


def own_hash(code: int) -> int:
    """What `hash` makes of the result of a `__hash__`."""
    return code if -(2**63) <= code < 2**63 and code != -1 else number_hash(code)
