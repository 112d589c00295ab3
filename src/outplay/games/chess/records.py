"""Chess files: PGN games, and EPD or FEN a line."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, TextIO, cast

from outplay import loading
from outplay.core import history
from outplay.core.copying import duplicate
from outplay.errors import NotationError, OutplayError
from outplay.formats import portable
from outplay.formats.records import Record
from outplay.games.chess import boards, epd, san

if TYPE_CHECKING:
    from outplay.games.chess import Chess

_STANDARD = ("", "?", "standard", "chess", "normal", "classical", "orthodox", "from position")
_MOVE_TEXT = re.compile(r"^\s*(\{|1\.\s*[a-hN])", re.MULTILINE)
_REMARK = re.compile(r"(?!--$|@@@@)[\W_²³µƒ]+|e|p[+#]?|ep[+#]?|T?N")
"""Words that are no moves: marks such as +-, the halves of e.p., and N for a novelty."""
_TERMINATIONS = {
    "time": "time forfeit",
    "illegal": "rules infraction",
    "length": "adjudication",
    portable.UNFINISHED: "unterminated",
}


def read(start: Chess, head: str, file: TextIO) -> Iterator[Record]:
    is_hinted = str(getattr(file, "name", "")).lower().endswith(".pgn") or head.startswith("%")
    if not (portable.has_tags(head) or _MOVE_TEXT.search(head) or (is_hinted and not epd.FEN.search(head))):
        return epd.Suite(start).records(file)
    boards.python_chess("PGN needs")
    return (_replayed(start, transcript) for transcript in portable.scan(file))


def _replayed(start: Chess, transcript: portable.Transcript) -> Record:
    names = [name for side in ("White", "Black") if (name := transcript.tag(side)) not in (None, "", "?")]
    label = f"game {transcript.number}" + (f": {names[0]} v {names[1]}" if len(names) == 2 else "")
    if transcript.result in ("1-0", "0-1", "1/2-1/2") and transcript.tag("Result") is None:
        transcript.tags["Result"] = transcript.result
    known: dict[str, Any] = {"number": transcript.number, "tags": transcript.tags}
    line, comments = transcript.line, [transcript.comment]
    try:
        first = _set_up(start, transcript)
        game = duplicate(first or start)
        board = boards.board_at(game)
        for word, line, comment in transcript.words:  # noqa: B007 - the line is for the error
            if _REMARK.fullmatch(word) or word.lstrip("0") == str(board.fullmove_number):
                comments[-1] += comment
                continue
            try:
                move = san.parse(board, word.removesuffix("*"))  # the mark of no result needs no space
            except NotationError as error:
                error.args = (f"{boards.place(board)}: {error}",)
                raise
            board.push(move)
            comments.append(comment)
            game.play(boards.packed(move))
    except OutplayError as error:
        return Record(line, label, error, **known)
    return Record(transcript.line, label, game, start=first, comments=comments, **known)


def _set_up(start: Chess, transcript: portable.Transcript) -> Chess | None:
    """The position that the tags give, if they give one."""
    if (variant := (transcript.tag("Variant") or "").strip()).lower() not in _STANDARD:
        raise boards.unsupported(variant)
    if transcript.fault:
        raise NotationError(transcript.fault)
    if fen := (transcript.tag("FEN") or "").strip():
        return cast("Chess", loading.set_up(duplicate(start), fen))
    if transcript.tag("SetUp") == "1":
        raise NotationError("the game has a SetUp tag but no FEN tag")
    return None


def format_record(end: Chess, record: Mapping[str, Any]) -> str:
    """A game of a match, as PGN."""
    board = boards.python_chess("writing PGN needs").Board(end._start_fen)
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
    words = [board.san_and_push(boards.unpacked(move)) for move in history.moves_played(end)]
    return portable.write(tags, words, result, ply)
