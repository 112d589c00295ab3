"""Finds a key in a long dict or set: a hash table with chains, beside entries that stay in Python's order.

A link is the place of an entry plus 1, or 0 at the end of a chain. An entry is put at the head of its
chain, so the latest is the quickest to take out again.
"""

from typing import Any

from outplay.compiler.emit.inlining import Inlining
from outplay.compiler.library import links, storage
from outplay.compiler.library.links import BUCKETS, HEAD, SHIFT

__kernel__ = True

_SPREAD = 0x9E3779B97F4A7C15
_FEWEST_BITS = 6


@Inlining.ALWAYS.mark
def _bucket(table: Any, code: int) -> int:
    """By the top bits of a product, which spreads small numbers and pairs of them almost without a clash."""
    cell: int = HEAD + (code * _SPREAD >> (table[SHIFT] & 63) & table[BUCKETS] - 1)
    return cell


def _code_at(entries: Any, place: int) -> int:
    entry = storage.peek(entries, place)
    code: int = links.code_of(entry[0] if links.is_dict(entries) else entry)
    return code


@Inlining.ALWAYS.mark
def _next(table: Any, place: int) -> int:
    cell: int = HEAD + table[BUCKETS] + place
    return cell


@Inlining.ALWAYS.mark
def first(table: Any, code: int) -> int:
    """The place of an entry that may have this code, or -1."""
    place: int = table[_bucket(table, code)] - 1
    return place


@Inlining.ALWAYS.mark
def after(table: Any, place: int) -> int:
    following: int = table[_next(table, place)] - 1
    return following


def link(entries: Any, start: int, stop: int) -> None:
    table = links.table(entries)
    for place in range(start, stop):
        bucket = _bucket(table, _code_at(entries, place))
        links.change(entries, table, _next(table, place), table[bucket])
        links.change(entries, table, bucket, place + 1)


def unlink(entries: Any, start: int, stop: int) -> None:
    table = links.table(entries)
    for place in range(stop - 1, start - 1, -1):
        cell = _bucket(table, _code_at(entries, place))
        while table[cell] != place + 1:
            assert table[cell] != 0  # its hash has changed
            cell = _next(table, table[cell] - 1)
        links.change(entries, table, cell, table[_next(table, place)])


def _bits_for(count: int) -> int:
    """With room to double, since every child of a node that is just full would have to build it again."""
    bits = _FEWEST_BITS
    while 1 << bits < 2 * count:
        bits += 1
    return bits


def _fill(table: Any, bits: int, codes: Any) -> None:
    table[SHIFT], table[BUCKETS] = 64 - bits, 1 << bits
    for place, code in enumerate(codes):
        bucket = _bucket(table, code)
        table[_next(table, place)], table[bucket] = table[bucket], place + 1


def rebuild(entries: Any) -> None:
    count = storage.size(entries)
    bits = _bits_for(count)
    _fill(links.new_table(entries, 1 << bits), bits, (_code_at(entries, place) for place in range(count)))


def constant_table(codes: list[int]) -> list[int]:
    """This one runs as Python, while compiling."""
    bits = _bits_for(len(codes))
    _fill(table := [0] * (HEAD + (1 << bits) + len(codes)), bits, codes)
    return table


def extend(entries: Any) -> None:
    """Take in the last entry."""
    count = storage.size(entries)
    if links.exist(entries) and count <= links.table(entries)[BUCKETS]:
        link(entries, count - 1, count)
    else:
        links.rebuild(entries)
