"""Where games start: at positions from a file, or after a few seeded random moves."""

from __future__ import annotations

import contextlib
import math
import random
import statistics
from dataclasses import dataclass

from outplay.core import history, luck, notation
from outplay.core.copying import duplicate
from outplay.core.fingerprints import position_fingerprint
from outplay.core.move_objects import place_among
from outplay.core.remaking import parameters_of
from outplay.errors import ArgumentError, NotationError, OutplayError
from outplay.formats import records
from outplay.formats.positions import set_up
from outplay.formats.protocol import PLAIN, Record, format_of
from outplay.formats.settings import as_text, made_with
from outplay.game import CHANCE, Game
from outplay.rules import contract, playouts
from outplay.rules.deals import Dealer
from outplay.rules.shape import shape_of

ENOUGH_OPENINGS = 10_000
LONGEST_OPENING = 1000
SHARE_OF_GAME = 0.2
SAMPLE_GAMES = 24
SAMPLE_PLIES = 40
DEALS_TRIED = 500


@dataclass(frozen=True)
class Opening:
    position: str = ""
    """Empty for the game's start, so that outside engines can be told the moves alone."""
    moves: tuple[str, ...] = ()

    def set_up(self, start: Game) -> Game:
        game = set_up(duplicate(start), self.position)
        notation.play_words(game, self.moves)
        return game


def is_over(game: Game) -> bool:
    return not notation.legal_moves(game) or bool(game.hint_drawn())


def deal_for(opening: Opening, dealer: Dealer, name: str) -> tuple[int | None, Game]:
    """The first of a run of seeds that lets the opening be played, and the start that it deals."""
    if not dealer.has_luck:
        return None, dealer.start
    seeds, failure = random.Random(name), "it ends the game"
    for _ in range(DEALS_TRIED):
        try:
            if not is_over(opening.set_up(start := dealer.deal(seed := seeds.getrandbits(48)))):
                return seed, start
        except NotationError as error:
            failure = str(error)
    raise NotationError(
        f"each round is dealt anew, and the opening fits none of {DEALS_TRIED} deals: {failure}"
    )


def opening_of(game: Game, start: Game) -> Opening:
    """The way from the start to a position: by its moves if they lead there."""
    replayed, words = duplicate(start), []
    for move in history.moves_played(game)[len(history.moves_played(start)) :]:
        legal = notation.legal_moves(replayed)
        if (index := place_among(move, legal)) is None:
            break
        words.append(replayed.format_move(legal[index]))
        replayed.play(legal[index])
    if position_fingerprint(replayed) == position_fingerprint(game):
        return Opening("", tuple(words))
    return Opening(game.format_position())


def origin_of(game: Game) -> tuple[Game, Opening]:
    """A newly made game and the way from it to this position; failing that, the position as the start."""
    for parameters in ({}, parameters_of(game)) if not Dealer(game).is_dealt else ():
        with contextlib.suppress(Exception), luck.seeded(0):  # the parameters are a guess
            start = type(game)(**parameters)
            history.set_history(start, None)
            opening = opening_of(game, start)
            if position_fingerprint(opening.set_up(start)) == position_fingerprint(game):
                return start, opening
    return duplicate(game), Opening()


def read(path: str, start: Game, encoding: str | None = None) -> list[Opening]:
    found = []
    for record in records.read(path, start, encoding):
        try:
            if isinstance(record.game, OutplayError):
                raise NotationError(record.game)
            if is_over(record.game):
                raise ArgumentError(f"{record.place(path)}: the game is already over, so it is no opening")
            found.append(_opening_in(record, record.game, start))
        except NotationError as error:
            raise NotationError(f"{record.place(path)}: {error}") from None
    if not found:
        raise NotationError(f"{path} holds no positions")
    return found


def _opening_in(record: Record, game: Game, start: Game) -> Opening:
    stated = record.transcript.settings if record.transcript else None
    if stated is not None and parameters_of(made_with(start, stated, None)) != parameters_of(start):
        raise NotationError(f"the game was played with {as_text(stated)}, and the match is not")
    opening = opening_of(game, start)
    if opening.moves or position_fingerprint(game) == position_fingerprint(start):
        return opening
    if record.start is not None and (position := record.start.format_position()):
        return Opening(position, tuple(notation.spelt(record.start, history.moves_played(game))))
    own = format_of(start)
    if record.transcript or (opening.position and own is not PLAIN and not own.positions_are_games):
        return opening  # the record's text may be only a label
    set_up(duplicate(start), record.text)
    return Opening(record.text)  # a game may read positions that it cannot write


def usual_plies(game: Game) -> int:
    """Enough random moves for many different openings, but too few to settle a short game."""
    if shape_of(game).has_luck:
        return 0
    pick, lengths, widths = playouts.evenly(random.Random(0)), [], []
    for _ in range(SAMPLE_GAMES):
        counts = [len(moves) for _, moves in playouts.playout(duplicate(game), pick, SAMPLE_PLIES) if moves]
        lengths.append(len(counts))
        widths += counts[:4]
    width = max(statistics.geometric_mean(widths), 2)
    length = statistics.mean(lengths)
    harmless = max(int(SHARE_OF_GAME * length), int(length > 2))
    return min(harmless, math.ceil(math.log(ENOUGH_OPENINGS, width)))


def extended(opening: Opening, start: Game, plies: int, seed: int, index: int) -> Opening:
    """An opening with random moves added, none of which ends the game.

    The index is read as digits, each picking from a shuffled list of moves, so that openings seldom
    come round again before all have been used, and none needs to be remembered.
    """
    game, words = opening.set_up(start), list(opening.moves)
    dice = random.Random(f"{seed} opening {index}")
    while plies > 0 and len(words) < len(opening.moves) + LONGEST_OPENING:
        moves = notation.legal_moves(game)
        if game.player == CHANCE:
            moves = dice.choices(moves, contract.check_probabilities(game))
        else:
            random.Random(f"{seed} {words}").shuffle(moves)
            index, digit = divmod(index, len(moves))
            moves, plies = moves[digit:] + moves[:digit], plies - 1
        for move in moves:
            after = notation.after(game, move)
            if not is_over(after):
                words.append(game.format_move(move))
                game = after
                break
        else:
            break
    return Opening(opening.position, tuple(words))
