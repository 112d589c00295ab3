"""`bisect` and `heapq`, written in Python for the compiler to inline.

A heap is an ordinary list that rules can look at, so items end up exactly where CPython puts them.
"""

from typing import Any

__prelude__ = True


def _search(items: Any, goes_before: Any) -> int:
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        if goes_before(items[middle]):
            low = middle + 1
        else:
            high = middle
    return low


def bisect_left(items: Any, item: Any) -> int:
    return _search(items, lambda other: other < item)


def bisect_right(items: Any, item: Any) -> int:
    return _search(items, lambda other: not item < other)


def insort(items: Any, item: Any) -> None:
    items.insert(bisect_right(items, item), item)


def _rise(heap: Any, place: int, top: int) -> None:
    while place > top and heap[place] < heap[(place - 1) // 2]:
        above = (place - 1) // 2
        heap[place], heap[above] = heap[above], heap[place]
        place = above


def _settle(heap: Any, top: int) -> None:
    """Take the item at `top` all the way down past the smaller children, then back up to its place."""
    place = top
    while (below := 2 * place + 1) < len(heap):
        if below + 1 < len(heap) and not heap[below] < heap[below + 1]:
            below += 1
        heap[place], heap[below] = heap[below], heap[place]
        place = below
    _rise(heap, place, top)


def heappush(heap: Any, item: Any) -> None:
    heap.append(item)
    _rise(heap, len(heap) - 1, 0)


def heappop(heap: Any) -> Any:
    heap[0], heap[-1] = heap[-1], heap[0]
    smallest = heap.pop()
    _settle(heap, 0)
    return smallest


def heapify(heap: Any) -> None:
    for place in range(len(heap) // 2 - 1, -1, -1):
        _settle(heap, place)


def nlargest(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key, reverse=True)[:n] if n > 0 else []


def nsmallest(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key)[:n] if n > 0 else []
