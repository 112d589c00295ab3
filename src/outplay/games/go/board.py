"""Stones, and the chains that they form.

A *point* is an index into a board with an edge all round. One column of edge serves both sides:

    16 17 18 19 20
    12 13 14 15         13 is A3
     8  9 10 11
     4  5  6  7          5 is A1
     0  1  2  3

A chain is named by one of its stones, and keeps its liberties as a set of bits.
"""

from collections.abc import Iterator

from outplay.core.zobrist import zobrist
from outplay.game import Game

BLACK, WHITE, EMPTY, EDGE = range(4)
PASS = 0
SMALLEST, LARGEST = 2, 19
FULL = (1 << 64) - 1
SIDES, CORNERS = 0x4444, 0x1111
"""Of what `Board.round_about` gives."""
KEYS: tuple[int, ...] = tuple(key >> 2 for key in zobrist(2 * (LARGEST + 1) ** 2))
"""At `2 * point + colour`."""


def words(count: int) -> list[int]:
    """Zeros. The spare item at the end tells the compiler at once that bytes will not do."""
    return [0] * count + [FULL]


class Board(Game):
    """The part of the rules that knows nothing of turns."""

    def _clear(self, size: int) -> None:
        self.size = size
        self.stride = stride = size + 1
        self.area = size * size
        self.cells = cells = (size + 2) * stride + 1
        self.set_words = (size * stride + size >> 6) + 1
        """The words in a set of points."""
        self.steps = [stride, -1, 1, -stride]
        self.corners = [stride - 1, stride + 1, -stride - 1, 1 - stride]
        self.cross = [0, *self.steps]
        self.ring = self.steps + self.corners
        self.clockwise = [stride - 1, stride, stride + 1, 1, 1 - stride, -stride, -stride - 1, -1]
        self.no_chain = cells - 1
        """The chain of every point without a stone. It is never short of liberties."""

        self.colours = [EDGE] * cells
        self.empties = list(self.points())
        """Every point, the first `empty_count` being the empty ones."""
        self.empty_count = self.area
        self.captured = 0
        """How many stones the latest one took. Their points are the last of the empty ones."""
        self.places = [0] * cells
        """Where each point is in `empties`."""
        for place, point in enumerate(self.empties):
            self.colours[point], self.places[point] = EMPTY, place
        self.surroundings = words(cells)
        """Two bits for the colour of each point round a point, clockwise from the top left."""
        for point in self.points():
            for place, step in enumerate(self.clockwise):
                self.surroundings[point] |= self.colours[point + step] << 2 * place
        self.chains = [self.no_chain] * cells
        self.links = [self.no_chain] * cells
        """The next stone of the same chain, in a ring."""
        self.lengths = [self.area] * cells
        self.liberty_counts = [self.area] * cells
        self.liberty_sets = words(cells * self.set_words)
        self.atari_sets = words(2 * self.set_words)
        """For each colour, its chains with one liberty. The bit of `no_chain` may lie in the spare item."""
        self.stone_counts = [0, 0]
        self.key = 0

    def points(self) -> Iterator[int]:
        for row in range(1, self.size + 1):
            yield from range(row * self.stride + 1, (row + 1) * self.stride)

    def point_at(self, row: int, column: int) -> int:
        """Both count from 0, at the bottom left."""
        return (row + 1) * self.stride + column + 1

    def coordinates(self, point: int) -> tuple[int, int]:
        return point // self.stride - 1, point % self.stride - 1

    def round_about(self, point: int, colour: int) -> int:
        """Every other bit stands for a point round this one, and is set if that has the colour."""
        alike = self.surroundings[point] & 0xFFFF ^ 0x5555 * (~colour & 3)
        return alike & alike >> 1 & 0x5555

    def open_sides(self, point: int) -> Iterator[int]:
        sides = self.round_about(point, EMPTY) & SIDES
        while sides:
            yield point + self.clockwise[(~sides & (sides - 1) & 0x7FFF).bit_count() >> 1]
            sides &= sides - 1

    def stones_of(self, chain: int) -> Iterator[int]:
        stone = chain
        while True:
            yield stone
            stone = self.links[stone]
            if stone == chain:
                return

    def chains_beside(self, point: int) -> Iterator[int]:
        first = second = third = self.no_chain
        for step in self.steps:
            chain = self.chains[point + step]
            if (chain != self.no_chain) & (chain != first) & (chain != second) & (chain != third):
                first, second, third = chain, first, second
                yield chain

    def liberties_of(self, chain: int) -> Iterator[int]:
        yield from self._members(self.liberty_sets, chain)

    def last_liberty(self, chain: int) -> int:
        for liberty in self.liberties_of(chain):
            return liberty
        return PASS

    def chains_in_atari(self, colour: int) -> Iterator[int]:
        yield from self._members(self.atari_sets, colour)

    def has_chain_in_atari(self, colour: int) -> bool:
        chains = 0
        for word in range(self.set_words):
            chains |= self.atari_sets[colour * self.set_words + word]
        return chains != 0

    def _members(self, sets: list[int], which: int) -> Iterator[int]:
        for word in range(self.set_words):
            bits = sets[which * self.set_words + word]
            while bits:
                yield 64 * word + (~bits & (bits - 1) & FULL).bit_count()
                bits = bits & (bits - 1) & FULL

    def regions(self) -> Iterator[tuple[list[int], int]]:
        """Each connected set of empty points, with a bit for each colour that it touches."""
        seen = [False] * self.cells
        for place in range(self.empty_count):
            start = self.empties[place]
            if seen[start]:
                continue
            seen[start], region, touches = True, [start], 0
            for point in region:
                for step in self.steps:
                    colour = self.colours[point + step]
                    touches |= 1 << (colour & 3)
                    if colour == EMPTY and not seen[point + step]:
                        seen[point + step] = True
                        region.append(point + step)
            yield region, touches & 3

    def area_margin(self) -> int:
        """Black's stones and the regions that touch only them, less White's."""
        margin = self.stone_counts[BLACK] - self.stone_counts[WHITE]
        for region, touches in self.regions():
            margin += len(region) * ((touches & 1) - (touches >> 1))
        return margin

    def put(self, point: int, colour: int) -> None:
        """Place a stone, and remove the opposing chains that it leaves without liberties."""
        self.empty_count -= 1
        self.captured = 0
        self._move_to_place(point, self.empty_count)
        self._change(point, colour, 1)
        self.colours[point] = colour
        self.chains[point] = self.links[point] = chain = point
        self.lengths[point] = 1
        for word in range(self.set_words):
            self.liberty_sets[point * self.set_words + word] = 0
        # A bit for each side. Branching on what lies there would be guessed wrong half the time.
        friends = prisoners = 0
        for side in range(4):
            beside = point + self.steps[side]
            found = self.colours[beside]
            self.liberty_sets[point * self.set_words + (beside >> 6)] |= (found == EMPTY) << (beside & 63)
            left = self._take_liberty(self.chains[beside], point, found & 1)
            friends |= (found == colour) << side
            prisoners |= ((found != colour) & (left == 0)) << side
        for beside in self._neighbours(point, friends):
            if self.chains[beside] != chain:
                chain = self._join(chain, self.chains[beside], colour)
        for beside in self._neighbours(point, prisoners):
            if self.colours[beside] != EMPTY:
                self._capture(self.chains[beside], colour ^ 1)
        self._count_liberties(chain, colour)

    def _neighbours(self, point: int, sides: int) -> Iterator[int]:
        while sides:
            yield point + self.steps[(~sides & (sides - 1) & 7).bit_count()]
            sides = sides & (sides - 1) & 15

    def _move_to_place(self, point: int, place: int) -> None:
        displaced, vacated = self.empties[place], self.places[point]
        self.empties[vacated], self.places[displaced] = displaced, vacated
        self.empties[place], self.places[point] = point, place

    def _change(self, point: int, colour: int, stones: int) -> None:
        self.stone_counts[colour] += stones
        self.key ^= KEYS[2 * point + colour]
        for place in range(8):
            self.surroundings[point - self.clockwise[place]] ^= (colour & 1 ^ EMPTY) << 2 * place

    def _join(self, chain: int, other: int, colour: int) -> int:
        if self.lengths[chain] <= self.lengths[other]:
            chain, other = other, chain
        for stone in self.stones_of(other):
            self.chains[stone] = chain
        self.links[chain], self.links[other] = self.links[other], self.links[chain]
        self.lengths[chain] += self.lengths[other]
        for word in range(self.set_words):
            self.liberty_sets[chain * self.set_words + word] |= self.liberty_sets[
                other * self.set_words + word
            ]
        self._note_atari(other, colour, False)
        return chain

    def _take_liberty(self, chain: int, point: int, colour: int) -> int:
        """Gives the number left. It is harmless to do twice, or to `no_chain`."""
        word = chain * self.set_words + (point >> 6)
        had = self.liberty_sets[word] >> (point & 63) & 1
        self.liberty_sets[word] ^= had << (point & 63)
        self.liberty_counts[chain] = left = self.liberty_counts[chain] - had
        self.atari_sets[colour * self.set_words + (chain >> 6)] ^= (had & (left <= 1)) << (chain & 63)
        return left

    def _count_liberties(self, chain: int, colour: int) -> int:
        count = 0
        for word in range(self.set_words):
            count += self.liberty_sets[chain * self.set_words + word].bit_count()
        self.liberty_counts[chain] = count
        self._note_atari(chain, colour, count == 1)
        return count

    def _note_atari(self, chain: int, colour: int, in_atari: bool) -> None:
        word, bit = colour * self.set_words + (chain >> 6), 1 << (chain & 63)
        self.atari_sets[word] = self.atari_sets[word] & (FULL ^ bit) | (bit if in_atari else 0)

    def _capture(self, chain: int, colour: int) -> None:
        for stone in self.stones_of(chain):
            self._move_to_place(stone, self.empty_count)
            self.empty_count += 1
            self.captured += 1
            self._change(stone, colour, -1)
            self.colours[stone], self.chains[stone] = EMPTY, self.no_chain
            for step in self.steps:
                if self.colours[stone + step] == colour ^ 1:
                    captor = self.chains[stone + step]
                    self.liberty_sets[captor * self.set_words + (stone >> 6)] |= 1 << (stone & 63)
                    self._count_liberties(captor, colour ^ 1)
