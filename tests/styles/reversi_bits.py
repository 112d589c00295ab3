"""Bitboards that use all 64 bits, and None for a pass."""

import outplay

FULL = 0xFFFFFFFFFFFFFFFF
NOT_A, NOT_H = 0xFEFEFEFEFEFEFEFE, 0x7F7F7F7F7F7F7F7F
SHIFTS = [(1, NOT_A), (-1, NOT_H), (8, FULL), (-8, FULL), (9, NOT_A), (7, NOT_H), (-7, NOT_A), (-9, NOT_H)]


def shift(bits, amount, mask):
    return ((bits << amount) if amount > 0 else (bits >> -amount)) & mask


def legal(own, other):
    found, empty = 0, ~(own | other) & FULL
    for amount, mask in SHIFTS:
        run = shift(own, amount, mask) & other
        for _ in range(5):
            run |= shift(run, amount, mask) & other
        found |= shift(run, amount, mask) & empty
    return found


class ReversiBits(outplay.Game):
    def __init__(self):
        self.discs = [1 << 45 | 1 << 28 | 1 << 35, 1 << 54 | 1 << 27 | 1 << 36]
        self.player = 0

    def moves(self):
        own, other = self.discs[self.player], self.discs[1 - self.player]
        bits = legal(own, other)
        if not bits and legal(other, own):
            yield None
        while bits:
            lowest = bits & -bits
            yield lowest.bit_length() - 1
            bits ^= lowest

    def play(self, square):
        me, self.player = self.player, 1 - self.player
        if square is None:
            return
        self.discs[me] |= 1 << square
        for amount, mask in SHIFTS:
            flips, cursor = 0, shift(1 << square, amount, mask)
            while cursor & self.discs[1 - me]:
                flips |= cursor
                cursor = shift(cursor, amount, mask)
            if cursor & self.discs[me]:
                self.discs[me] |= flips
                self.discs[1 - me] &= ~flips

    def payoff(self, player):
        return bin(self.discs[player]).count("1") - self.discs[1 - player].bit_count()

    evaluate = payoff
