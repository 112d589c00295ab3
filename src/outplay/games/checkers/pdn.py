"""Portable Draughts Notation. `1-0` is a win for Black, who moves first."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TextIO

from outplay.copying import duplicate
from outplay.errors import NotationError
from outplay.games import portable
from outplay.games.checkers import notation
from outplay.games.checkers.rules import Checkers
from outplay.notation import quoted
from outplay.records import Record, Table

ENGLISH = "21"

_RESULTS = rf"{portable.RESULTS}|2-0|0-2|1-1|0-0"
_PADDED = re.compile(r"\d[-xX:] \d.*|.?\d [-xX:](\d.*)?")
_OTHER_GAMES = {
    "0": "chess",
    "20": "international draughts",
    "22": "Italian draughts",
    "23": "pool checkers",
    "24": "Spanish draughts",
    "25": "Russian draughts",
    "26": "Brazilian draughts",
    "27": "Canadian draughts",
    "28": "Portuguese draughts",
    "29": "Czech draughts",
    "30": "Turkish draughts",
    "31": "Thai draughts",
    "40": "Frisian draughts",
}


def _is_pdn(head: str) -> bool:
    return portable.has_tags(head) or re.search(r"(?m)^\W*(\{|1 ?\.\s*\d+ ?[-xX]|1 ?\.\.)", head) is not None


class _Positions(Table):
    def _delimiter(self, line: str) -> str | None:
        """The commas of a FEN do not part columns, even in one that is faulty."""
        found = super()._delimiter(line)
        return "\t" if found == "," and notation.is_fen(line) and not line.startswith('"') else found


def read(start: Checkers, head: str, file: TextIO) -> Iterator[Record]:
    if not _is_pdn(head):
        return _Positions(start).records(file)
    return (_record(start, transcript) for transcript in portable.scan(file, _RESULTS))


def _record(start: Checkers, transcript: portable.Transcript) -> Record:
    names = [name for side in notation.COLOURS if (name := transcript.tag(side)) not in (None, "", "?")]
    label = f"game {transcript.number}" + (f": {names[0]} v {names[1]}" if len(names) == 2 else "")
    tags, first, line = transcript.tags, duplicate(start), transcript.line
    if transcript.result and transcript.tag("Result") is None:
        tags["Result"] = transcript.result
    try:
        _set_up(first, transcript)
        game, words = duplicate(first), _whole_moves(transcript.words)
        for ply, word in enumerate(words):
            line = word.line
            _play(game, word.text, ply)
    except NotationError as error:
        return Record(line, label, error, number=transcript.number, tags=tags)
    own_start = first if transcript.tag("FEN") else None
    comments = [transcript.comment, *(word.comment for word in words)]
    return Record(
        transcript.line, label, game, number=transcript.number, start=own_start, tags=tags, comments=comments
    )


def play_text(game: Checkers, text: str) -> None:
    """Play a list of moves, or one whole game."""
    listed = text if portable.has_tags(text) else " ".join(text.replace(";", " ").split())
    transcripts = list(portable.scan(io.StringIO(listed), _RESULTS))
    if len(transcripts) > 1:
        raise NotationError(f"{quoted(text)} holds {len(transcripts)} games, and a position is one")
    if not transcripts:
        raise NotationError(
            f"cannot read {quoted(text)}: give a FEN such as B:W21-32:B1-12, or moves such as 11-15 23-18"
        )
    _set_up(game, transcripts[0])
    for ply, word in enumerate(_whole_moves(transcripts[0].words)):
        _play(game, word.text, ply)


def _set_up(game: Checkers, transcript: portable.Transcript) -> None:
    if transcript.fault:
        raise NotationError(transcript.fault)
    kind = (transcript.tag("GameType") or ENGLISH).split(",")[0].strip()
    if kind not in (ENGLISH, "?"):
        name = _OTHER_GAMES.get(kind, "another game")
        raise NotationError(f"GameType {quoted(kind)} is {name}; only English checkers ({ENGLISH}) is played")
    if fen := transcript.tag("FEN"):
        notation.set_fen(game, fen, allows_uncrowned=True)


def _play(game: Checkers, text: str, ply: int) -> None:
    try:
        move = game.parse_move(text)
    except NotationError as error:
        error.args = (f"move {ply // 2 + 1} for {notation.COLOURS[game.player]}: {error}",)
        raise
    game.play(move)


def _whole_moves(words: Iterable[portable.Word]) -> list[portable.Word]:
    """Some programs pad moves into columns, as in `9- 6`."""
    moves: list[portable.Word] = []
    for word in words:
        if moves and _PADDED.fullmatch(f"{moves[-1].text[-2:]} {word.text}"):
            moves[-1] = moves[-1]._replace(text=moves[-1].text + word.text, comment=word.comment)
        else:
            moves.append(word)
    return moves


def write(
    start: Checkers, tags: Mapping[str, str], moves: Iterable[str | portable.Annotated], comment: str = ""
) -> str:
    """A game from `start`, with the tags that a reader needs added to the given ones."""
    header = dict(tags)
    names = {name.lower(): name for name in header}
    result = header.setdefault(names.get("result", "Result"), "*")
    header.setdefault(names.get("gametype", "GameType"), ENGLISH)
    if (fen := start.format_position()) != Checkers().format_position():
        header.setdefault(names.get("fen", "FEN"), fen)
    return portable.write(header, moves, result if re.fullmatch(_RESULTS, result) else "*", comment=comment)


def write_match_game(record: Mapping[str, Any]) -> str:
    start = Checkers()
    if record["position"]:
        start.parse_position(record["position"])
    (black, white), result = record["players"], portable.result_of(record)
    tags = {
        "Event": portable.event_of(record),
        "Round": str(record["number"]),
        "Black": black,
        "White": white,
    }
    return write(start, {**tags, "Result": result, "Termination": record["ending"]}, record["moves"])
