"""Chess files: PGN games, and EPD or FEN a line."""

from __future__ import annotations

import abc
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TextIO

from outplay.core import history
from outplay.core.copying import duplicate
from outplay.errors import NotationError, OutplayError
from outplay.formats import portable, reviews
from outplay.formats.chess import epd, library, san
from outplay.formats.positions import set_up
from outplay.formats.protocol import Format, Record, Verdict
from outplay.game import Game

if TYPE_CHECKING:
    import chess

_STANDARD = ("", "?", "standard", "chess", "normal", "classical", "orthodox", "from position")
_MOVE_TEXT = re.compile(r"^\s*(\{|1\.\s*[a-hN])", re.MULTILINE)
_REMARK = re.compile(r"(?!--$|@@@@)[\W_²³µƒ]+|e|p[+#]?|ep[+#]?|T?N")
"""Words that are no moves: marks such as +-, the halves of e.p., and N for a novelty."""
_SEVEN_TAGS = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?", "White": "?", "Black": "?"}
_TERMINATIONS = {
    "time": "time forfeit",
    "illegal": "rules infraction",
    "length": "adjudication",
    portable.UNFINISHED: "unterminated",
}


class ChessFiles(Format, abc.ABC):
    """For a game whose positions are FEN. It says how its moves and python-chess's correspond."""

    suffix = "pgn"

    @abc.abstractmethod
    def own_move(self, move: chess.Move) -> Any: ...

    @abc.abstractmethod
    def library_move(self, move: Any) -> chess.Move: ...

    def read(self, start: Game, file: TextIO, head: str) -> Iterable[Record]:
        is_hinted = file.name.lower().endswith(".pgn") or head.startswith("%")
        if not (
            portable.has_tags(head) or _MOVE_TEXT.search(head) or (is_hinted and not epd.FEN.search(head))
        ):
            return epd.Suite(start, file)
        library.python_chess("PGN needs")
        return (self._replayed(start, transcript) for transcript in portable.scan(file))

    def _replayed(self, start: Game, transcript: portable.Transcript) -> Record:
        label = transcript.label(("White", "Black"))
        if transcript.result in ("1-0", "0-1", "1/2-1/2") and transcript.tag("Result") is None:
            transcript.tags["Result"] = transcript.result
        known: dict[str, Any] = {"number": transcript.number, "tags": transcript.tags}
        line, comments = transcript.line, [transcript.comment]
        try:
            first = _set_up(start, transcript)
            game = duplicate(first or start)
            board = library.board_at(game)
            for word, line, comment in transcript.words:  # noqa: B007 - the line is for the error
                if _REMARK.fullmatch(word) or word.lstrip("0") == str(board.fullmove_number):
                    comments[-1] += comment
                    continue
                try:
                    move = san.parse(board, word.removesuffix("*"))  # the mark of no result needs no space
                except NotationError as error:
                    error.args = (f"{library.place(board)}: {error}",)
                    raise
                board.push(move)
                comments.append(comment)
                game.play(self.own_move(move))
        except OutplayError as error:
            return Record(line, label, error, **known)
        return Record(transcript.line, label, game, start=first, comments=comments, **known)

    def write(self, start: Game, end: Game, record: Mapping[str, Any]) -> str:
        board = library.python_chess("writing PGN needs").Board(self.origin(end))
        result = portable.result_of(record)
        tags = {
            "Event": portable.event_of(record),
            "Site": "?",
            "Date": "????.??.??",
            "Round": str(record["number"]),
        }
        tags |= {"White": record["players"][0], "Black": record["players"][1], "Result": result}
        if board.fen() != board.starting_fen:
            tags |= {"SetUp": "1", "FEN": board.fen()}
        usual = "abandoned" if "forfeit" in record else "normal"
        tags["Termination"] = _TERMINATIONS.get(record["ending"], usual)
        ply = board.ply()
        words = [board.san_and_push(self.library_move(move)) for move in history.moves_played(end)]
        return portable.write(tags, words, result, ply)

    def write_review(
        self, start: Game, record: Record, moves: Sequence[Any], verdicts: Sequence[Verdict]
    ) -> str:
        board = library.board_at(start, "writing PGN needs")
        header = {**_SEVEN_TAGS, "Result": "*", **record.tags}
        header.setdefault("Annotator", "Outplay")
        if board.fen() != board.starting_fen or "FEN" in header:
            header |= {"SetUp": "1", "FEN": board.fen()}
        if "Variant" in header:
            header["Variant"] = "Standard"  # other readers know fewer of its names
        result = header["Result"] if header["Result"] in ("1-0", "0-1", "1/2-1/2") else "*"
        entries = reviews.annotated(start, record, moves, verdicts, _eval, self._spelt)
        return portable.write(header, entries, result, board.ply(), reviews.introduction(record))

    def _spelt(self, game: Game, line: Sequence[Any]) -> list[str]:
        board = library.board_at(game)
        return [board.san_and_push(self.library_move(move)) for move in line]


def _eval(verdict: Verdict) -> str:
    """The command that chess programs draw their graphs from: for White, in pawns or in moves to mate."""
    sign = -1 if verdict.position.player else 1
    if verdict.outcome in ("win", "loss"):
        moves = (verdict.plies or 0) // 2 * (sign if verdict.outcome == "win" else -sign)
        return f"[%eval #{moves}]" if moves else ""
    return "" if reviews.is_average(verdict) else f"[%eval {sign * verdict.value / 100 + 0.0:.2f}]"


def _set_up(start: Game, transcript: portable.Transcript) -> Game | None:
    """The position that the tags give, if they give one."""
    if (variant := (transcript.tag("Variant") or "").strip()).lower() not in _STANDARD:
        raise library.unsupported(variant)
    if transcript.fault:
        raise NotationError(transcript.fault)
    if fen := (transcript.tag("FEN") or "").strip():
        return set_up(duplicate(start), fen)
    if transcript.tag("SetUp") == "1":
        raise NotationError("the game has a SetUp tag but no FEN tag")
    return None
