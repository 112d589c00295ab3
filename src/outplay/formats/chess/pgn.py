"""Chess files: PGN games, and EPD or FEN a line."""

from __future__ import annotations

import abc
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TextIO

from outplay.errors import NotationError
from outplay.formats import portable, portable_text
from outplay.formats.chess import epd, library, san
from outplay.formats.dialects import Dialect
from outplay.formats.positions import set_up
from outplay.formats.protocol import Format, Record
from outplay.formats.transcripts import UNFINISHED, Entry, Transcript
from outplay.formats.verdicts import Verdict
from outplay.game import Game

if TYPE_CHECKING:
    import chess

_STANDARD = ("", "?", "standard", "chess", "normal", "classical", "orthodox", "from position")
_MOVE_TEXT = re.compile(r"^\s*(\{|1\.\s*[a-hN])", re.MULTILINE)
_REMARK = re.compile(r"(?!--$|@@@@)[\W_²³µƒ]+|e|p[+#]?|ep[+#]?|T?N|[1-9]\d{0,3}")
"""Words that are no moves: marks such as +-, the halves of e.p., N for a novelty, and a bare move number."""
_MARKED = re.compile(r"(.*?(?:[1-8Oo0]|=?[QRBN])[+#]??)([!?]*)(\+/?-|-/?\+|\+/?=|=/?\+|[=±∓∞⩲⩱²³µ÷]|T?N)?")
_SIGNS = {
    **{
        "=": 10,
        "∞": 13,
        "÷": 13,
        "⩲": 14,
        "²": 14,
        "+=": 14,
        "+/=": 14,
        "⩱": 15,
        "³": 15,
        "=+": 15,
        "=/+": 15,
    },
    **{"±": 16, "+/-": 16, "∓": 17, "µ": 17, "-/+": 17, "+-": 18, "-+": 19, "□": 7, "N": 146, "TN": 146},
}
_SEVEN_TAGS = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?", "White": "?", "Black": "?"}
_RESULTS = ("1-0", "0-1", "1/2-1/2")
_TERMINATIONS = {
    "time": "time forfeit",
    "illegal": "rules infraction",
    "length": "adjudication",
    UNFINISHED: UNFINISHED,
}


class ChessFiles(Format, abc.ABC):
    """For a game whose positions are FEN. It says how its moves and python-chess's correspond."""

    suffix = "pgn"

    @abc.abstractmethod
    def own_move(self, move: chess.Move) -> Any: ...

    @abc.abstractmethod
    def library_move(self, move: Any) -> chess.Move: ...

    @abc.abstractmethod
    def pass_turn(self, game: Any) -> None: ...

    def read(self, start: Game, file: TextIO, head: str) -> Iterable[Record | Transcript]:
        is_hinted = file.name.lower().endswith(".pgn") or head.startswith("%")
        if not (
            portable.has_tags(head) or _MOVE_TEXT.search(head) or (is_hinted and not epd.FEN.search(head))
        ):
            return epd.Suite(start, file)
        library.python_chess("PGN needs")
        return portable.scan(file)

    def dialect(self, transcript: Transcript) -> Dialect:
        library.python_chess("writing PGN needs")
        return _Algebraic(transcript, self)

    def tags(self, end: Game, played: Mapping[str, Any]) -> dict[str, str]:
        usual = "abandoned" if "forfeit" in played else "normal"
        return super().tags(end, played) | {"Termination": _TERMINATIONS.get(played["ending"], usual)}

    def first_ply(self, first: Game) -> int:
        return 2 * int(first.format_position().split()[5]) - 2 + first.player

    def write(self, first: Game, transcript: Transcript) -> str:
        tags = {transcript.tag_name(name): usual for name, usual in (*_SEVEN_TAGS.items(), ("Result", "*"))}
        tags |= transcript.tags
        if (board := library.board_at(first)).fen() != board.starting_fen:
            tags |= {transcript.tag_name("SetUp"): "1", transcript.tag_name("FEN"): board.fen()}
        stated = (
            transcript.result,
            transcript.tag("Result"),
            transcript.result in ("1/2", "½-½") and "1/2-1/2",
        )
        result = next((each for each in stated if each in _RESULTS), "*")
        return portable_text.write(transcript, tags, str(result), self.first_ply(first))

    def value_text(self, verdict: Verdict) -> str:
        """The command that chess programs draw their graphs from: for White, in pawns or in moves to mate."""
        sign = -1 if verdict.position.player else 1
        if verdict.outcome in ("win", "loss"):
            moves = (verdict.plies or 0) // 2 * (sign if verdict.outcome == "win" else -sign)
            return f"[%eval #{moves}]" if moves else ""
        return "" if verdict.is_average else f"[%eval {sign * verdict.value / 100 + 0.0:.2f}]"


class _Algebraic(Dialect):
    def __init__(self, transcript: Transcript, files: ChessFiles) -> None:
        super().__init__(transcript)
        self._files = files
        self._followed: tuple[Game, chess.Board] | None = None

    def begin(self, game: Game) -> Game:
        tag = self.transcript.tag
        if (variant := (tag("Variant") or "").strip()).lower() not in _STANDARD:
            raise library.unsupported(variant)
        if not (fen := (tag("FEN") or "").strip()) and tag("SetUp") == "1":
            raise NotationError("the game has a SetUp tag but no FEN tag")
        return set_up(game, fen)

    def tidied(self, entries: list[Entry]) -> list[Entry]:
        moves: list[Entry] = []
        for entry in entries:
            if not _REMARK.fullmatch(entry.word):
                moves.append(entry)
            elif moves:
                _note_remark(moves[-1], entry.word)
                moves[-1].absorb(entry)
            else:
                self.transcript.comments += entry.comments
        return moves

    def _board(self, game: Game) -> chess.Board:
        """Setting one up takes much longer than a move, so it follows the game."""
        if self._followed is None or self._followed[0] is not game:
            self._followed = game, library.board_at(game)
        return self._followed[1]

    def moves(self, game: Game, entry: Entry) -> Sequence[Any]:
        board, word = self._board(game), entry.word.removesuffix("*")  # the mark of no result needs no space
        if word in san.NULL_MOVES:
            entry.word, entry.player = "--", game.player
            self._files.pass_turn(game)
            entry.position, self._followed = game.format_position(), None
            return ()
        if word[-1:] not in "12345678" and (parts := _MARKED.fullmatch(word)):
            is_promotion = parts[3] == "N" and re.fullmatch(r"([a-h][27]?[-x]?)?[a-h][18]", parts[1])
            if parts[3] and not is_promotion:
                word, entry.glyphs[:0] = parts[1], [*portable.glyphs_in(parts[2]), _SIGNS[parts[3]]]
        board.push(move := san.parse(board, word))
        return [self._files.own_move(move)]

    def place(self, game: Game, entry: Entry, number: int) -> str:
        return library.place(self._board(game))

    def spell(self, game: Game, move: Any) -> str:
        return library.board_at(game).san(self._files.library_move(move))


def _note_remark(move: Entry, word: str) -> None:
    if word in _SIGNS:
        move.glyphs.append(_SIGNS[word])
    elif not re.fullmatch(r"[\dep+#,]+", word):
        move.comments.append(word)
