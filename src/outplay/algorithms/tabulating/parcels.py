"""The descriptions of a run of positions, and the workers that can make them."""

from __future__ import annotations

import contextlib
import ctypes
import time
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from outplay.algorithms.common.budget import NEVER
from outplay.algorithms.common.lookup import Book
from outplay.algorithms.hosting.job import Job, Kernel, Request
from outplay.algorithms.hosting.memory import Memory
from outplay.algorithms.hosting.table_memory import table_bytes
from outplay.algorithms.tabulating import kernel
from outplay.algorithms.tabulating.kernel import MOST_SHORT, Head, Place, TabulateSearch
from outplay.algorithms.tabulating.naming import Naming
from outplay.compiler.types.structs import point
from outplay.core.stacks import roomy
from outplay.game import Game
from outplay.rules.workspace import Region

KERNEL = Kernel(kernel.run, TabulateSearch)
HEAD_SIZE, PLACE_SIZE = ctypes.sizeof(Head), ctypes.sizeof(Place)
PLACES = np.dtype([("parent", "<i4"), ("step", "<i2"), ("edges", "<i2"), ("kind", "<i2")])
MOST_SENT, MOST_WORDS_SENT = 1 << 15, 1 << 20
IDLE_SECONDS = 0.05


class Room:
    """Where a kernel describes positions."""

    def __init__(self, search: TabulateSearch, positions: int, words: int, name_words: int) -> None:
        self._heads, self._children = (
            Region(HEAD_SIZE * positions),
            Region(8 * (words + MOST_SHORT * name_words + 1)),
        )
        search.most_described, search.most_child_words = positions, words
        self.lend(search)

    def lend(self, search: TabulateSearch) -> None:
        point(search, "heads", self._heads.address)
        point(search, "children", self._children.address)

    def parcel(self, search: TabulateSearch) -> Parcel:
        heads = ctypes.string_at(self._heads.address, HEAD_SIZE * search.described)
        return Parcel(heads, ctypes.string_at(self._children.address, 8 * search.child_words))


class Parcel(NamedTuple):
    heads: bytes = b""
    children: bytes = b""

    def lend(self, search: TabulateSearch) -> None:
        search.described, search.child_words = len(self.heads) // HEAD_SIZE, len(self.children) // 8
        for name, content in self._asdict().items():
            point(search, name, np.frombuffer(content, np.uint8).ctypes.data)


class Order(NamedTuple):
    """Positions, after all their ancestors, and numbered afresh."""

    first: int
    """Its number in the table."""
    wanted: int
    places: NDArray[Any]
    names: NDArray[np.int64]
    spans: list[list[int]]

    @staticmethod
    def of(first: int, last: int, places: NDArray[Any], names: NDArray[np.int64], naming: Naming) -> Order:
        generations = [np.arange(first, last)]
        while generations[-1][-1] > 0:
            generations.append(np.unique(places["parent"][generations[-1]]))
        numbers = np.unique(np.concatenate(generations))
        own = places[numbers]
        own["parent"] = np.searchsorted(numbers, own["parent"])
        return Order(first, last - first, own, names[numbers], naming.spans)


class Station:
    def __init__(self, game: Game, naming: Naming, ignores_drawn: bool) -> None:
        self._game, self._naming, self._memory = naming.named(game), naming, Memory(table_bytes(0))
        self._book = Book(ignores_drawn=ignores_drawn)

    @roomy
    def __call__(self, order: Order | None) -> tuple[int, Parcel] | None:
        """What goes wrong here is left to the client, who will meet it too."""
        if order is None:
            time.sleep(IDLE_SECONDS)
            return None
        job = Job(self._memory, self._game, Request())
        with contextlib.suppress(Exception):
            return order.first, job.run(
                "retrograde", KERNEL, lambda search: self._describe(job, search, order)
            )
        return order.first, Parcel()

    def _describe(self, job: Job, search: TabulateSearch, order: Order) -> Parcel:
        naming, book = Naming(self._naming.attributes, self._naming.wholeness, order.spans), self._book
        columns, names = np.array(naming.columns, np.int64), order.names.copy()
        book.column_mask, book.words = naming.mask, naming.words
        point(book, "columns", columns.ctypes.data)
        point(book, "names", names.ctypes.data)
        point(search, "book", ctypes.addressof(book))
        point(search, "places", order.places.ctypes.data)
        search.named = search.count = search.until = len(order.places)
        search.expanded, search.checks_steps, search.next_errand = search.count - order.wanted, True, NEVER
        room = Room(search, order.wanted, MOST_WORDS_SENT, naming.words)
        job.call(kernel.DESCRIBE)
        return room.parcel(search)

    def close(self) -> None:
        pass
