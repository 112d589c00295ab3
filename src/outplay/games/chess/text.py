"""FEN, UCI moves and the diagram."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from outplay.core import history, notation
from outplay.core.notation import quoted
from outplay.errors import IllegalMoveError, NotationError
from outplay.games.chess import bitboards as bb
from outplay.games.chess import keys, movement
from outplay.games.chess.bitboards import BLACK, EMPTY, KING, NAMES, PAWN, ROOK, WHITE

if TYPE_CHECKING:
    from outplay.games.chess.rules import Chess

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
LARGEST_COUNTER = 1_000_000
_LETTERS = "pnbrqk"
_SIDES = ("White", "Black")
_CORNERS = {"K": 7, "Q": 0, "k": 63, "q": 56}
_ROOK_FILES = str.maketrans("HAha", "KQkq", "-")
"""Shredder's FEN names a castling right by its rook's file."""
_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-"))
_OPCODES = ("bm", "am", "dm", "id")
_UCI = re.compile(r"([a-h][1-8])-?([a-h][1-8])=?([nbrq]?)")


def uci(move: int) -> str:
    return NAMES[move & 63] + NAMES[move >> 6 & 63] + (_LETTERS[move >> 12] if move >> 12 else "")


def read_move(game: Chess, word: str) -> int:
    """UCI, or else SAN. In capitals, `B1c3` could be either."""
    word = word.strip()
    parts = _UCI.fullmatch(word.lower() if word.isupper() else word[:4] + word[4:].lower())
    if parts is None:
        from outplay.games.chess import boards

        return boards.read_san(game, word)
    move = NAMES.index(parts[1]) | NAMES.index(parts[2]) << 6 | _LETTERS.find(parts[3]) << 12
    legal = list(game.moves())
    if move in legal:
        return move
    if move | bb.QUEEN << 12 in legal and not parts[3]:
        raise IllegalMoveError(f"{quoted(word)} must say what the pawn becomes, as in {uci(move)}q")
    raise notation.illegal_move(game, word)


def _letter(game: Chess, square: int) -> str:
    if game.board[square] == EMPTY:
        return "."
    letter = _LETTERS[game.board[square]]
    return letter.upper() if game.sides[WHITE] >> square & 1 else letter


def rows(game: Chess) -> list[str]:
    return ["".join(_letter(game, 8 * rank + file) for file in range(8)) for rank in reversed(range(8))]


def diagram(game: Chess) -> str:
    lines = [f"{8 - index}  {' '.join(row)}" for index, row in enumerate(rows(game))]
    return "\n".join([*lines, "   a b c d e f g h"])


def fen(game: Chess, passed: int = 0) -> str:
    """`passed` is an en passant square to name even if no capture on it is legal."""
    placement = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(rows(game)))
    castling = "".join(letter for letter, corner in _CORNERS.items() if game.castling >> corner & 1)
    passant = NAMES[square] if (square := game.passant or passed) else "-"
    return f"{placement} {'wb'[game.player]} {castling or '-'} {passant} {game.clock} {game.plies // 2 + 1}"


def read_position(game: Chess, text: str) -> None:
    """A FEN or `startpos`, perhaps followed by `moves` and moves; or just the moves from the start."""
    words = text.translate(_DASHES).strip().strip("\"'“”").split()
    words = words[words[:1] == ["position"] :]
    words = words[bool(words) and words[0].lower() in ("fen", "fen:") :]
    cut = words.index("moves") if "moves" in words else len(words)
    if any(re.search('["“]', word) for word in words[:cut]) and ";" in "".join(words[cut:]):
        cut = len(words)  # the word is in a string of EPD's
    if words[:1] == ["startpos"]:
        start, moves = START, words[1 + (cut == 1) :]
    elif words and ("/" in words[0] or words[1:2] in (["/"], ["w"], ["b"])):
        start, moves = " ".join(words[:cut]), words[cut + 1 :]
    else:
        start, moves = START, words[cut == 0 :]
    set_fen(game, start)
    unnumbered = (re.sub(r"^\d+\.+", "", word) for word in notation.split_moves(" ".join(moves)))
    notation.play_words(game, [w for w in unnumbered if w not in ("", "1-0", "0-1", "1/2-1/2", "*")])


def set_fen(game: Chess, text: str) -> None:
    """A FEN that is refused leaves the game as it was."""
    made = object.__new__(type(game))
    try:
        _fill(made, text)
        _check_pieces(made)
    except NotationError as error:
        raise NotationError(f"bad FEN {quoted(text)}: {error}") from None
    vars(game).update(vars(made))
    history.set_history(game, None)


def pass_turn(game: Chess) -> None:
    """A null move. The position is set up anew, since no repetition reaches across one."""
    if game.checkers:
        raise IllegalMoveError(f"{_SIDES[game.player]} is in check, so cannot pass")
    placement, _, castling, *_ = fen(game).split()
    counters = f"{game.clock + 1} {(game.plies + 1) // 2 + 1}"
    set_fen(game, f"{placement} {'bw'[game.player]} {castling} - {counters}")


def passed_square(game: Chess) -> int | None:
    """The square that a pawn has just passed, whether or not it can be taken there."""
    if game.passant:
        return game.passant
    if (played := history.history_of(game)) is None:
        field = game._start_fen.split()[3]
        return None if field == "-" else NAMES.index(field)
    origin, target = played.move & 63, played.move >> 6 & 63
    return (origin + target) // 2 if game.board[target] == PAWN and origin ^ target == 16 else None


def _fill(game: Chess, text: str) -> None:
    spaced = " ".join(text.partition(";")[0].split())
    placement, *fields = re.sub(" ?/ ?", "/", spaced, count=7).split() or [""]
    for index, field in enumerate(fields[3:], 3):
        if field in _OPCODES or (";" in text and field[0].isalpha()):
            del fields[index:]  # EPD operations
            break
    if len(fields) > 5:
        raise NotationError(f"it goes on after its move number, with {quoted(fields[5])}")
    mover, castling, passant, clock, number = fields + ["w", "-", "-", "0", "1"][len(fields) :]
    if mover.lower() not in ("w", "b"):
        raise NotationError(f"the side to move must be w or b, not {quoted(mover)}")
    game.pieces, game.sides, game.board, game.key = [0] * 6, [0, 0], [EMPTY] * 64, 0
    _place(game, placement)
    for side, name in enumerate(_SIDES):
        if (kings := (game.pieces[KING] & game.sides[side]).bit_count()) != 1:
            raise NotationError(f"{name} has {f'{kings} kings' if kings else 'no king'}")
    game.player = int(mover.lower() == "b")
    game.castling = _castling(game, castling)
    game.key ^= keys.castling(game.castling) ^ keys.BLACK_TO_MOVE * game.player
    game.clock = _counter("halfmove clock", clock)
    game.plies = 2 * max(_counter("move number", number) - 1, 0) + game.player
    game.past = list(keys.CLOCK[:100])  # numbers that no position has as its key
    game._find_checkers()
    game.passant = passed = 0
    if passant != "-":
        square = _passant(game, passant)
        game._offer_passant(square)
        # A book's key counts a pawn that stands beside, even if it is pinned.
        if bb.PAWN_ATTACKS[game.player ^ 1][square] & game.pieces[PAWN] & game.sides[game.player]:
            passed = square
    game._start_fen = fen(game, passed)


def _place(game: Chess, placement: str) -> None:
    rows = placement.removesuffix("/").split("/")
    if len(rows) != 8:
        raise NotationError(f"it has {len(rows)} {'rank' if len(rows) == 1 else 'ranks'}, not 8")
    for rank, row in zip(reversed(range(8)), rows, strict=True):
        if strange := re.search(r"[^1-8pnbrqkPNBRQK]", row):
            raise NotationError(f"{strange[0]!r} on rank {rank + 1} is not a piece or a number from 1 to 8")
        letters = re.sub(r"\d", lambda gap: "." * int(gap[0]), row)
        if len(letters) != 8:
            overlap = ", so its pieces would overlap" * (len(letters) > 8)
            raise NotationError(f"rank {rank + 1} has {len(letters)} squares{overlap}")
        for file, letter in enumerate(letters):
            if letter != ".":
                game._put(int(letter.islower()), _LETTERS.index(letter.lower()), 8 * rank + file)


def _counter(name: str, word: str) -> int:
    if not re.fullmatch(r"[0-9]{1,7}", word) or int(word) > LARGEST_COUNTER:
        raise NotationError(f"the {name} must be from 0 to {LARGEST_COUNTER:,}, not {quoted(word)}")
    return int(word)


def _castling(game: Chess, field: str) -> int:
    if not re.fullmatch(r"[-A-Ha-hKQkq]{1,8}", field):
        raise NotationError(f"the castling rights must be - or some of KQkq, not {quoted(field)}")
    if re.search("[B-Gb-g]", field):
        raise NotationError(f"the castling rights {field} are Chess960's, and only standard chess is played")
    corners = 0
    for letter in field.translate(_ROOK_FILES):
        side, corner = int(letter.islower()), _CORNERS[letter]
        for kind, name, square in ((KING, "king", corner & 56 | 4), (ROOK, "rook", corner)):
            if not game.pieces[kind] & game.sides[side] & bb.bit(square):
                raise NotationError(
                    f"the castling right {letter} needs {_SIDES[side]}'s {name} on {NAMES[square]}"
                )
        corners |= bb.bit(corner)
    return corners


def _passant(game: Chess, field: str) -> int:
    rank = "3" if game.player == BLACK else "6"
    if not re.fullmatch(f"[a-h]{rank}", field):
        raise NotationError(f"the en passant square must be - or on rank {rank}, not {quoted(field)}")
    square = NAMES.index(field)
    path = bb.bit(square) | bb.forward(bb.bit(square), game.player)
    pawns = game.pieces[PAWN] & game.sides[game.player ^ 1]
    if not pawns & bb.bit(square ^ 8) or path & (game.sides[WHITE] | game.sides[BLACK]):
        raise NotationError(f"no pawn can just have passed the en passant square {field}")
    return square


def _check_pieces(game: Chess) -> None:
    if stranded := game.pieces[PAWN] & bb.LAST_RANKS:
        raise NotationError(f"there is a pawn on {NAMES[bb.lowest(stranded)]}, on a back rank")
    for own, name in zip(game.sides, _SIDES, strict=True):
        for members, most, what in ((own & game.pieces[PAWN], 8, "pawns"), (own, 16, "pieces")):
            if members.bit_count() > most:
                raise NotationError(f"{name} has {members.bit_count()} {what}, and {most} is the most")
    waiting, occupied = game.player ^ 1, game.sides[WHITE] | game.sides[BLACK]
    if movement.attackers(game, movement.king_square(game, waiting), game.player, occupied):
        raise NotationError(f"{_SIDES[waiting]} is in check, but it is {_SIDES[game.player]}'s move")
    if game.checkers.bit_count() > 2:
        raise NotationError(f"{_SIDES[game.player]} is in check from {game.checkers.bit_count()} pieces")
