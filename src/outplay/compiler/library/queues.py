"""The classes of `queue`, for rules that use one as a plain container. Nothing here can wait."""

import heapq
from collections import deque
from typing import Any

__prelude__ = True


class Queue:
    def __init__(self) -> None:
        self._items: Any = deque()

    def qsize(self) -> int:
        return len(self._items)

    def empty(self) -> bool:
        return len(self._items) == 0

    def put(self, item: Any) -> None:
        self._items.append(item)

    def get(self) -> Any:
        if self.empty():
            raise NotImplementedError("it takes from an empty queue")
        return self._take()

    def put_nowait(self, item: Any) -> None:
        self.put(item)

    def get_nowait(self) -> Any:
        return self.get()

    def _take(self) -> Any:
        return self._items.popleft()


class LifoQueue(Queue):
    def _take(self) -> Any:
        return self._items.pop()


class PriorityQueue(Queue):
    def __init__(self) -> None:
        self._items = []

    def put(self, item: Any) -> None:
        heapq.heappush(self._items, item)

    def _take(self) -> Any:
        return heapq.heappop(self._items)
