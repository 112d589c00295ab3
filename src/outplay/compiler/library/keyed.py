"""What sets and dicts share, written in Python for the compiler to inline.

Each is a list of its entries. A short one is searched from the front, a long one by `lookup`.
"""

from typing import Any

from outplay.compiler.library import links, lookup, sets, storage, tabled

__prelude__ = True


def remove_entry(entries: Any, place: int) -> None:
    """Where nothing can tell, the last entry takes the place."""
    count = storage.size(entries)
    moved = place + 1 if storage.order_shows(entries) else max(count - 1, place + 1)
    if links.exist(entries):
        links.unlink(entries, moved, count)
        links.unlink(entries, place, place + 1)
    if storage.order_shows(entries):
        storage.shift(entries, place, moved, count - moved)
    elif moved < count:
        storage.set_entry(entries, place, storage.peek(entries, moved))
    storage.shorten(entries, count - 1)
    if links.exist(entries):
        links.link(entries, place, place + count - moved)


def clear(entries: Any) -> None:
    storage.shorten(entries, 0)
    links.drop_table(entries)


def place_of(entries: Any, key: Any) -> Any:
    """Or -1."""
    if sets.is_tabled(entries):
        return tabled.place_of(entries, key)
    if links.exist(entries):
        place = lookup.first(links.table(entries), links.code_of(key))
        while place >= 0 and not _is_at(entries, place, key):
            place = lookup.after(links.table(entries), place)
        return place
    for place in range(storage.size(entries)):
        if _is_at(entries, place, key):
            return place
    return -1


def _is_at(entries: Any, place: int, key: Any) -> Any:
    entry = storage.peek(entries, place)
    return storage.same_key(entry[0] if links.is_dict(entries) else entry, key)
