"""What a bout of self-play is asked for, and what it leaves."""

from outplay.compiler.intrinsics.primitives import inline, multiply_high
from outplay.compiler.types.structs import Buffer, Byte, Half, Short, Struct, struct
from outplay.rules.hashing import mix
from outplay.rules.node import Node

__kernel__ = True

EXACT, AT_LEAST, AT_MOST = 0, 1, -1
IN_THE_TREE = -1
WHOLE_SHARE = 255
NO_COLUMN = GAME_OVER = -1


@struct
class Note(Struct):
    """What is known of a sample, beside its values."""

    game: Half
    """`IN_THE_TREE` for a position that was only searched."""
    mover: Half
    bound: Half
    is_ending: Half
    """Whether its values are the payoffs of a finished game, and no estimates."""
    strays: Half
    """Whether the move then played was a random one, or none, so that what followed says nothing of it."""
    is_quiet: Half
    """Whether a search would believe an estimate of it."""
    lesson: Half
    """Its row among the policy's targets, or -1."""
    place: Half
    """Where its move is in the `line`."""


@struct
class Field(Struct):
    seed: int
    dice: int
    effort: int
    """The nodes after which a move's search goes no deeper."""
    enough: int
    shortest_opening: int
    longest_opening: int
    whim: float
    """How often a later move is a random one."""
    longest_game: int
    hopeless: float
    """A game is broken off once a search finds one side so far ahead."""
    repetitions: int
    least_depth: int
    tree_share: float
    """Of the nodes searched at least so deeply, so many are samples."""

    champion: int
    challenger: int
    """In a match, the two networks. Games come in pairs with the same luck: in one the challenger has a seat,
    and in the other all the rest."""
    games: int
    games_wanted: int
    results: Buffer[float]
    """Shape (games, players): the payoffs of each that was finished."""

    start: int
    position: int
    """Where those two are saved."""
    line: Buffer[Half]
    first: int
    length: int
    """The moves of every game, each ended by `GAME_OVER`; where this game's begin, and how many they are."""
    line_room: int
    keys: Buffer[int]

    samples: int
    kept: int
    """Later samples are of a pass that a deeper one may replace."""
    samples_wanted: int
    room: int
    rows: int
    row_size: int
    """Where each sample's features go, and their size in bytes."""
    notes: Buffer[Note]
    values: Buffer[float]
    """Shape (samples, players)."""
    bases: Buffer[float]
    lessons: int
    widest: int
    columns: Buffer[Short]
    shares: Buffer[Byte]
    """Shape (lessons, widest): each legal move's column, and how much the search liked it."""

    @inline
    def below(self, count: int) -> int:
        """A random whole number."""
        self.dice += 0x9E3779B97F4A7C15
        return multiply_high(mix(self.dice), count)

    @inline
    def fraction(self) -> float:
        return (self.below(1 << 52) + 0.5) / float(1 << 52)

    def add(self, node: Node, game: int, bound: int, is_ending: bool) -> int:
        """The sample's number. There must be room."""
        row, note = self.rows + self.samples * self.row_size, self.notes[self.samples]
        if node.is_observed():
            node.observe(row)
            self.bases[self.samples] = node.base()
        note.game, note.mover, note.bound, note.is_ending = game, node.player, bound, is_ending
        note.strays, note.is_quiet, note.lesson, note.place = False, True, -1, self.first + self.length
        self.samples += 1
        return self.samples - 1

    def add_lesson(self, node: Node, sample: int) -> int:
        """For a node whose moves are listed. Gives the place of its first share, or -1 if it has too many."""
        if not node.is_observed() or not 1 < node.count <= self.widest:
            return -1
        self.notes[sample].lesson, first = self.lessons, self.lessons * self.widest
        for move in range(self.widest):
            self.columns[first + move] = node.action(move) if move < node.count else NO_COLUMN
        self.lessons += 1
        return first
