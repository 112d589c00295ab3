"""How CPython hashes a string, and folds the hashes of a tuple's or a frozenset's members into one."""

from typing import Any

__kernel__ = True

_FIRST, _SECOND, TUPLE_START = 11400714785074694791, 14029467366897019727, 2870177450012600261


def _down(word: int, places: int) -> int:
    return word >> places & (1 << 64 - places) - 1


def _turned(word: int, places: int) -> int:
    return word << places | _down(word, 64 - places)


def tuple_step(state: int, code: int) -> int:
    state += code * _SECOND
    return _turned(state, 31) * _FIRST


def tuple_end(state: int, length: int) -> int:
    state += length ^ TUPLE_START ^ 3527539
    return 1546275796 if state == -1 else state


def set_step(state: int, code: int) -> int:
    return state ^ (code ^ 89869747 ^ code << 16) * 3644798167


def set_end(state: int, length: int) -> int:
    state ^= (length + 1) * 1927868237
    state = (state ^ _down(state, 11) ^ _down(state, 25)) * 69069 + 907133923
    return 590923713 if state == -1 else state


def _sip_round(a: int, b: int, c: int, d: int) -> tuple[int, int, int, int]:
    a, c = a + b, c + d
    b, d = _turned(b, 13) ^ a, _turned(d, 16) ^ c
    a, c = _turned(a, 32) + d, c + b
    return a, _turned(b, 17) ^ c, _turned(c, 32), _turned(d, 21) ^ a


def of_text(codes: Any, first_key: int, second_key: int) -> int:
    """SipHash-1-3, of code points that each fit in a byte."""
    a, b = first_key ^ 0x736F6D6570736575, second_key ^ 0x646F72616E646F6D
    c, d = first_key ^ 0x6C7967656E657261, second_key ^ 0x7465646279746573
    count = len(codes)
    for start in range(0, count + 1, 8):
        word = count << 56 if start + 8 > count else 0
        for place in range(start, min(start + 8, count)):
            word |= codes[place] << 8 * (place - start)
        a, b, c, d = _sip_round(a, b, c, d ^ word)
        a ^= word
    c ^= 255
    for _ in range(3):
        a, b, c, d = _sip_round(a, b, c, d)
    code = a ^ b ^ c ^ d
    return 0 if count == 0 else -2 if code == -1 else code
