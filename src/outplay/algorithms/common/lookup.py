"""Finds a position in a tablebase. The first three functions mean the same as Python and as a kernel.

A position's *name* is a row of bits with a column for each of its leaves, which holds 0 if the leaf is absent
and otherwise its number, counted from 1. Names are compared whole: the hash only says where to look first.
A *score* is 0 for a draw. Otherwise its sign says whether player 0 gets more or less than that, and its size

    | how many payoffs away from a draw: 15 bits | FURTHEST less the plies to the end: 16 |
"""

from collections.abc import Iterable
from typing import Any

from outplay.algorithms.common.table_state import TableSearch
from outplay.compiler.intrinsics.paths import FILLER
from outplay.compiler.intrinsics.primitives import apart, inline, view
from outplay.compiler.library.mixing import BITS, MASK, step
from outplay.compiler.types.structs import Buffer, Half, Struct, struct
from outplay.rules.node import Node

__kernel__ = True

PATH, LOW, HIGH, OFFSET, COLUMN_SIZE = range(5)
"""The words of a column. One with no path admits no number."""
NO_PATH = ABSENT = -1
PLY_BITS, FURTHEST = 16, (1 << 16) - 1


@struct
class Book(Struct):
    columns: Buffer[int]
    column_mask: int
    words: int
    """In a name."""
    names: Buffer[int]
    index: Buffer[Half]
    """Open addressing: a position's number plus one, or 0."""
    slots: int
    scores: Buffer[Half]
    payoffs: Buffer[float]
    """Both players', for each distance from a draw. It points at the draw's."""
    ignores_drawn: bool


@inline
def encode(columns: Any, mask: int, leaves: Iterable[tuple[int, int]], name: Any, start: int) -> bool:
    """Into zeros, with a word to spare. False if a leaf fits no column."""
    fits = True
    for path, number in leaves:
        if path != FILLER:
            slot = path & mask
            while columns[COLUMN_SIZE * slot] != path and columns[COLUMN_SIZE * slot] != NO_PATH:
                slot = (slot + 1) & mask
            low, offset = columns[COLUMN_SIZE * slot + LOW], columns[COLUMN_SIZE * slot + OFFSET]
            fits &= low <= number <= columns[COLUMN_SIZE * slot + HIGH]
            name[start + (offset >> 6)] |= (number - low + 1) << (offset & 63)
            name[start + (offset >> 6) + 1] |= (number - low + 1) >> 1 >> (63 - (offset & 63))
    return fits


@inline
def home_of(name: Any, start: int, words: int, slots: int) -> int:
    total = 0
    for word in range(words):
        total = step(total ^ (name[start + word] >> BITS & 3), name[start + word] & MASK)
    return (total >> 31) * slots >> 31


@inline
def slot_of(index: Any, slots: int, names: Any, words: int, name: Any, start: int) -> int:
    """The name's own, or the empty one where it belongs."""
    slot = home_of(name, start, words, slots)
    while index[slot] != 0:
        difference = 0
        for word in range(words):
            difference |= names[(index[slot] - 1) * words + word] ^ name[start + word]
        if difference == 0:
            break
        slot = slot + 1 if slot + 1 < slots else 0
    return slot


@apart
def write_name(book: Book, node: Node, name: Buffer[int], start: int) -> bool:
    for word in range(book.words + 1):
        name[start + word] = 0
    return encode(book.columns, book.column_mask, node.leaves(), name, start)


@inline
def probe(search: TableSearch, node: Node) -> tuple[float, float, int] | None:
    """The viewpoint's payoff, the other's, and the plies to them, if the search's tablebase knows."""
    if not node.is_named() or search.book == 0:
        return None
    book = view(Book, search.book)
    if not write_name(book, node, search.name, 0):
        return None
    number = book.index[slot_of(book.index, book.slots, book.names, book.words, search.name, 0)] - 1
    if number == ABSENT:
        return None
    score = book.scores[number]
    row = 2 * (score >> PLY_BITS if score >= 0 else -(-score >> PLY_BITS))
    plies = FURTHEST - (abs(score) & FURTHEST) if score else 0
    if book.ignores_drawn and plies > node.number("hint_undrawn_plies"):
        return None
    return book.payoffs[row + search.viewpoint], book.payoffs[row + 1 - search.viewpoint], plies
