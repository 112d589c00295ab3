"""Has workers describe the positions. The client absorbs them in order, as if it had been alone."""

from __future__ import annotations

import contextlib
import functools
import itertools
from collections import deque

from outplay.algorithms.tabulating import parcels
from outplay.algorithms.tabulating.listing import Listing
from outplay.algorithms.tabulating.parcels import Order, Parcel
from outplay.cluster import Cluster
from outplay.game import Game

ALONE_SECONDS, ORDER_SECONDS = 1.0, 0.2
"""A table that is quicker than the first repays no workers."""
MOST_BYTES_A_SECOND = 25e6
"""Nor do rules that make their descriptions faster than this, since sending them would take longer."""
MOST_WAITING = 256


def expand(game: Game, cluster: Cluster, listing: Listing) -> None:
    search, job = listing.search, listing.job
    listing.expand_until(0)
    began, first, edges = job.seconds, search.expanded, search.edge_count
    while job.seconds < began + ALONE_SECONDS or search.expanded == first:
        if search.expanded == search.count:
            return
        listing.expand_until(search.expanded + (search.expanded - first) // 4 + 1)
    done, seconds = search.expanded - first, job.seconds - began
    made = parcels.HEAD_SIZE * done + 8 * listing.naming.words * (search.edge_count - edges)
    if made > MOST_BYTES_A_SECOND * seconds:
        return
    size = int(min(done * ORDER_SECONDS / seconds + 1, parcels.MOST_SENT))
    sent, arrived = deque[tuple[int, int, object]](), dict[int, Parcel]()

    def order(_: int) -> Order | None:
        start = sent[-1][1] if sent else search.expanded
        if search.count - start < size or len(sent) == MOST_WAITING:
            return None
        sent.append((start, start + size, listing.naming))
        return listing.order(start, start + size)

    search.checks_steps = True  # a worker may list the moves in another order
    station = functools.partial(parcels.Station, game, listing.naming, listing.ignores_drawn)
    with contextlib.closing(cluster.run(station, map(order, itertools.count()))) as answers:
        for answer in answers:
            arrived.update([answer] if answer else [])
            while sent and sent[0][0] in arrived:
                start, end, naming = sent.popleft()
                if (parcel := arrived.pop(start)).heads and naming is listing.naming:
                    listing.absorb(parcel)
                listing.expand_until(end)
            while not sent and 0 < search.count - search.expanded < size:
                listing.expand_until(search.count)
            if search.expanded == search.count:
                return
