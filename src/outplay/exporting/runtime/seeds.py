"""What `random.Random(seed).getrandbits` first gives, so that a seed means here what it does in Python.

It is the Mersenne Twister of Matsumoto and Nishimura, as far as its second word.
"""

from outplay.compiler.intrinsics.primitives import apart, view
from outplay.compiler.types.structs import Buffer
from outplay.exporting.runtime.state import desk

__kernel__ = True

WORDS, MIDDLE, LOW_32 = 624, 397, 0xFFFFFFFF


@apart
def first_bits(seed: int, count: int) -> int:
    """From 33 to 63 of them."""
    state, seed = view(Buffer[int], desk().scratch.take(8 * WORDS)), abs(seed)
    state[0], place = 19650218, 1
    for index in range(1, WORDS):
        state[index] = 1812433253 * (state[index - 1] ^ state[index - 1] >> 30) + index & LOW_32
    for step in range(2 * WORDS - 1):
        before, half = state[place - 1] ^ state[place - 1] >> 30, step & 1 if seed > LOW_32 else 0
        if step < WORDS:
            state[place] = (state[place] ^ before * 1664525) + (seed >> 32 * half & LOW_32) + half & LOW_32
        else:
            state[place] = (state[place] ^ before * 1566083941) - place & LOW_32
        place += 1
        if place == WORDS:
            state[0], place = state[WORDS - 1], 1
    state[0] = 1 << 31
    return _word(state, 0) | _word(state, 1) >> 64 - count << 32


def _word(state: Buffer[int], place: int) -> int:
    joined = state[place] & 1 << 31 | state[place + 1] & LOW_32 >> 1
    word = state[place + MIDDLE] ^ joined >> 1 ^ (joined & 1) * 0x9908B0DF
    word ^= word >> 11
    word ^= word << 7 & 0x9D2C5680
    word ^= word << 15 & 0xEFC60000
    return word ^ word >> 18
