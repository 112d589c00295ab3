"""How CPython folds the hashes of a tuple's or a frozenset's members into one."""

__kernel__ = True

_FIRST, _SECOND, TUPLE_START = 11400714785074694791, 14029467366897019727, 2870177450012600261


def _down(word: int, places: int) -> int:
    return word >> places & (1 << 64 - places) - 1


def tuple_step(state: int, code: int) -> int:
    state += code * _SECOND
    return (state << 31 | _down(state, 33)) * _FIRST


def tuple_end(state: int, length: int) -> int:
    state += length ^ TUPLE_START ^ 3527539
    return 1546275796 if state == -1 else state


def set_step(state: int, code: int) -> int:
    return state ^ (code ^ 89869747 ^ code << 16) * 3644798167


def set_end(state: int, length: int) -> int:
    state ^= (length + 1) * 1927868237
    state = (state ^ _down(state, 11) ^ _down(state, 25)) * 69069 + 907133923
    return 590923713 if state == -1 else state
