"""Lays out all that the runtime works in, as `hosting/memory.py` and `rules/workspace.py` do for Python."""

from __future__ import annotations

import ctypes
from typing import NamedTuple

from outplay.algorithms.common.budget import Rally
from outplay.algorithms.common.buffers import Own
from outplay.algorithms.common.found import FOUND_SIZE
from outplay.algorithms.common.state import MAX_PLAYERS, Search
from outplay.algorithms.common.table_state import WRITES_LOGGED
from outplay.algorithms.expectiminimax.state import ExpectiminimaxSearch
from outplay.algorithms.hosting.memory import buffers_of
from outplay.algorithms.ismcts.state import IsmctsSearch
from outplay.algorithms.maxn.state import MaxnSearch
from outplay.algorithms.mcts import memory as tree_memory
from outplay.algorithms.mcts.growing import MctsSearch
from outplay.algorithms.mcts.tree import WORD, Common, Tree
from outplay.algorithms.pvs.state import PvsSearch
from outplay.algorithms.solver.state import SolverSearch
from outplay.compiler.types import kinds as t
from outplay.core.copying import attributes
from outplay.exporting.forms import Forms, text_of
from outplay.exporting.image import ALIGNMENT, Image
from outplay.exporting.runtime import state
from outplay.exporting.runtime.asking import COMMON, STATE_ROOM
from outplay.exporting.runtime.intrinsics import VIEW
from outplay.exporting.runtime.serving import DESK_OFFSET
from outplay.exporting.runtime.state import Desk, Text, Turn
from outplay.exporting.traits import Traits
from outplay.exporting.translating import MOST_MOVES, Translated
from outplay.models.quantising import Seer
from outplay.rules import hints
from outplay.rules.bridge import player_number
from outplay.rules.network import SIGHT_SIZE, SIGHTS, Network
from outplay.rules.node import NODE_SIZE
from outplay.rules.walk import MAX_MOVES, MAX_PLIES

ARENA_SIZE, HISTORY_SIZE, SCRATCH_SIZE = 16 << 20, 8 << 20, 16 << 20
TEXT_SIZE = 4 << 20
"""The longest JSON that goes in or comes out."""
LONGEST_CONSTANT = 4096
"""A longer one is left out of `position`."""
_MARGIN = 4096
_STATES: dict[int, type[Search]] = {
    state.PVS: PvsSearch,
    state.MCTS: MctsSearch,
    state.EXPECTIMINIMAX: ExpectiminimaxSearch,
    state.MAXN: MaxnSearch,
    state.ISMCTS: IsmctsSearch,
    state.SOLVER: SolverSearch,
}


class Furnished(NamedTuple):
    data: bytes
    size: int
    """Of the data and the zeros after it. The table comes next."""


def furnish(rules: Translated, dealer: Translated | None, traits: Traits) -> Furnished:
    image = Image()
    main = _Machine(image, rules, traits)
    links = main.for_searches()
    if dealer is not None:
        (second := _Machine(image, dealer, traits)).finish({})
        links["dealer"] = second.place
    main.finish(links | {"table": image.reserve(0)})
    return Furnished(*image.finish(DESK_OFFSET + Desk.relocations.offset))  # type: ignore[attr-defined]


class _Machine:
    """A search's state, and after it the desk."""

    def __init__(self, image: Image, translated: Translated, traits: Traits) -> None:
        self._image, self._translated, self._traits = image, translated, traits
        self.place = image.add(bytes(DESK_OFFSET + ctypes.sizeof(Desk)), ALIGNMENT)
        self._buffers: dict[str, int] = {}
        self._links = self._common() | self._for_the_game()

    def _buffers_for(self, cls: type[Search]) -> dict[str, int]:
        """Algorithms share those that they declare alike."""
        links = {}
        for name, (mark, size) in buffers_of(cls).items():
            before, items = mark.before if isinstance(mark, Own) else 0, mark.items
            if (key := f"{name} {mark}") not in self._buffers:
                items = items - MAX_MOVES + MOST_MOVES if MAX_MOVES <= items < MAX_MOVES + 64 else items
                self._buffers[key] = self._image.reserve((before + items) * size) + before * size
            links[name] = self._buffers[key]
        return links

    def _common(self) -> dict[str, int]:
        image, layout = self._image, self._translated.layout
        arena, desk = image.reserve(ARENA_SIZE), self.place + DESK_OFFSET
        pointers = {
            "arena_start": arena,
            "sights": image.reserve(SIGHTS * SIGHT_SIZE * self._traits.has_model),
            "moves": image.reserve((MOST_MOVES + 1) * max(layout.move_size, 1)),
            "shared": image.add(self._translated.shared, ALIGNMENT),
            "rally": image.reserve(ctypes.sizeof(Rally)),
            "stop_flag": desk + Desk.stop.offset,  # type: ignore[attr-defined]
            "host": desk,
        }
        search = Search(players=self._traits.players, threads=1, most_threads=1)
        image.put(search, pointers | self._buffers_for(Search), self.place)
        sizes = {"out": TEXT_SIZE, "listed": TEXT_SIZE, "met": TEXT_SIZE}
        texts = {name: self._text(size) for name, size in (sizes | {"scratch": SCRATCH_SIZE}).items()}
        root = image.reserve((MAX_PLIES + 3) * (NODE_SIZE + layout.capacity))
        return texts | {
            "history": self._text(HISTORY_SIZE),
            "arena_end": arena + ARENA_SIZE - _MARGIN,
            "root": root,
        }

    def _text(self, size: int) -> int:
        start = self._image.reserve(size + ALIGNMENT) + ALIGNMENT
        return self._image.put(Text(), {"start": start, "end": start, "limit": start + size})

    def _for_the_game(self) -> dict[str, int]:
        image, translated = self._image, self._translated
        layout, record = translated.layout, translated.record + bytes(-len(translated.record) % 8)
        first = image.add(
            bytes(Turn(player=player_number(translated.game), size=len(record))) + record + bytes(16)
        )
        constants = {
            name: value
            for name, value in sorted(attributes(self._traits.game).items())
            if name not in layout.position.usage.fields and len(text_of(value)) <= LONGEST_CONSTANT
        }
        seen = translated.program.facts.types.get(VIEW, t.NEVER)
        return {
            "first": first,
            "latest": first,
            "position": Forms(image, layout.position, is_read=True).of_game(layout.position, constants),
            "move": Forms(image, layout.move, is_read=False).of(layout.move),
            "view": Forms(image, seen, is_read=False).of(seen),
            "faults": image.addresses(list(map(image.text, translated.fault_texts()))),
        }

    def for_searches(self) -> dict[str, int]:
        image, traits, blanks = self._image, self._traits, []
        used = {*traits.algorithms, *[state.ISMCTS] * traits.has_draws, *[state.SOLVER] * traits.is_duel}
        for algorithm in range(state.COUNTING + 1):
            cls = _STATES[algorithm] if algorithm in used else Search
            assert ctypes.sizeof(cls) <= STATE_ROOM
            own = {
                name: at for name, at in self._buffers_for(cls).items() if getattr(cls, name).offset >= COMMON
            }
            blanks.append(image.put(cls(), own, image.add(bytes(STATE_ROOM))) + COMMON)
        return {
            "blanks": image.addresses(blanks),
            "inbox": image.reserve(TEXT_SIZE + 1),
            "answer": image.reserve(FOUND_SIZE),
            "earlier": image.reserve(FOUND_SIZE),
            "written": image.reserve(WORD * (1 + WRITES_LOGGED)),
            **({"tree": self._tree()} if state.MCTS in used else {}),
            **({} if traits.model is None else {"network": self._network(traits.model.seer)}),
        }

    def _tree(self) -> int:
        image, traits, tree = self._image, self._traits, Tree(playout_limit=self._traits.playout_limit)
        is_guided, move_size = hints.is_guided(traits.game), self._translated.layout.move_size
        tree_memory.lay_out(tree, traits.players, traits.is_duel, is_guided, move_size)
        words = tree_memory.buffer_words(traits.playout_limit) | {"lows": MAX_PLAYERS, "highs": MAX_PLAYERS}
        links = {name: image.reserve(WORD * count) for name, count in words.items()}
        return image.put(tree, links | {"common": image.reserve(ctypes.sizeof(Common))})

    def _network(self, seer: Seer) -> int:
        network = Network.from_buffer_copy(Network.from_address(seer.address))
        network.serial, links = 1, {}
        for name, (data, offset) in seer.arrays.items():
            links[name] = self._image.add(data.tobytes(), ALIGNMENT) + offset
        return self._image.put(network, links)

    def finish(self, links: dict[str, int]) -> None:
        self._image.put(Desk(), self._links | links, self.place + DESK_OFFSET)
