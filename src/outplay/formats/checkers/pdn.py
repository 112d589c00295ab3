"""Portable Draughts Notation. `1-0` is a win for Black, who moves first."""

from __future__ import annotations

import abc
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TextIO

from outplay.core.copying import duplicate
from outplay.core.notation import quoted, spelt
from outplay.errors import NotationError
from outplay.formats import portable, reviews
from outplay.formats.checkers.layouts import ENGLISH, Layout
from outplay.formats.positions import set_up
from outplay.formats.protocol import Format, Record, Verdict
from outplay.formats.tables import Table
from outplay.game import Game

_COLOURS = ("Black", "White")
_START = "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12"
_RESULTS = rf"{portable.RESULTS}|2-0|0-2|1-1|0-0"
_PADDED = re.compile(r"\d[-xX:] \d.*|.?\d [-xX:](\d.*)?")
_COMMENT = re.compile(r"(?<!\S)%.*")
_MOVE_TEXT = re.compile(r'(?m)^\W*(\{|0*1 ?\.\s*\d+ ?[-xX:]|0*1 ?\.\.)|/\s*FEN\s*"')
_SET_UP = re.compile(r'/\s*(?:FEN)?[\s"“”]*(.*?)[\s"“”]*/', re.IGNORECASE | re.DOTALL)


def _is_pdn(head: str) -> bool:
    text = _COMMENT.sub("", head.replace("\r", "\n"))
    if portable.has_tags(head) or _MOVE_TEXT.search(text):
        return True
    return "%" in head and (not text.strip() or re.search(r"(?m)(^| )\*\s*$", text) is not None)


class Pdn(Format, abc.ABC):
    """For a game that reads and writes moves as PDN does. It says how its positions are FEN."""

    suffix = "pdn"

    @abc.abstractmethod
    def is_fen(self, text: str) -> bool:
        """Whether the text is meant as one, even if it has mistakes."""

    @abc.abstractmethod
    def fen(self, game: Any) -> str: ...

    @abc.abstractmethod
    def set_fen(self, game: Any, fen: str) -> None:
        """Must allow a man on its crowning row, as published problems have."""

    @abc.abstractmethod
    def white_squares(self, game: Any) -> list[int]: ...

    def read(self, start: Game, file: TextIO, head: str) -> Iterable[Record]:
        if not _is_pdn(head):
            return _Positions(self, start, file)
        return (self._record(start, transcript) for transcript in portable.scan(file, _RESULTS, is_pdn=True))

    def _record(self, start: Game, transcript: portable.Transcript) -> Record:
        label = transcript.label(_COLOURS)
        if transcript.result and transcript.tag("Result") is None:
            transcript.tags["Result"] = transcript.result
        replay = _Replay(self, duplicate(start), transcript)
        known: dict[str, Any] = {"number": transcript.number}
        try:
            replay.run()
        except NotationError as error:
            return Record(replay.line, label, error, tags=transcript.tags, **known)
        known |= {"start": replay.start, "tags": replay.tags, "comments": replay.comments}
        return Record(transcript.line, label, replay.game, **known)

    def play_text(self, game: Game, text: str) -> None:
        """Play a list of moves, or one whole game."""
        lines = (line for line in text.replace(";", " ").splitlines() if line.strip())
        listed = text if portable.has_tags(text) else "\n".join(lines)
        transcripts = list(portable.scan(io.StringIO(listed, newline=None), _RESULTS, is_pdn=True))
        if len(transcripts) > 1:
            raise NotationError(f"{quoted(text)} holds {len(transcripts)} games, and a position is one")
        if not transcripts:
            raise NotationError(
                f"cannot read {quoted(text)}: give a FEN such as B:W21-32:B1-12, or moves such as 11-15 23-18"
            )
        _Replay(self, game, transcripts[0]).run()

    def write(self, start: Game, end: Game, record: Mapping[str, Any]) -> str:
        first = set_up(duplicate(start), record["position"])
        black, white = record["players"]
        tags = {
            "Event": portable.event_of(record),
            "Round": str(record["number"]),
            "Black": black,
            "White": white,
        }
        tags |= {"Result": portable.result_of(record), "Termination": record["ending"]}
        return _written(self.fen(first), tags, record["moves"])

    def write_review(
        self, start: Game, record: Record, moves: Sequence[Any], verdicts: Sequence[Verdict]
    ) -> str:
        entries = reviews.annotated(start, record, moves, verdicts, _for_black, spelt)
        tags = {**record.tags, "Annotator": record.tags.get("Annotator", "Outplay")}
        return _written(self.fen(start), tags, entries, reviews.introduction(record))


class _Positions(Table):
    def __init__(self, pdn: Pdn, start: Game, file: TextIO) -> None:
        super().__init__(start, file)
        self._pdn = pdn

    def lines(self) -> Iterator[tuple[int, str]]:
        return ((number, line) for number, line in super().lines() if not line.startswith("%"))

    def _delimiter(self, line: str) -> str | None:
        """The commas of a FEN do not part columns, even in one that is faulty."""
        found = super()._delimiter(line)
        return "\t" if found == "," and self._pdn.is_fen(line) and not line.startswith('"') else found


class _Replay:
    """Plays a transcript on a game. `start`, `tags` and `comments` describe it from its last set-up on."""

    def __init__(self, pdn: Pdn, game: Game, transcript: portable.Transcript) -> None:
        self._pdn, self.game, self._transcript = pdn, game, transcript
        self.start: Game | None = None
        self.tags = dict(transcript.tags)
        self.comments = [transcript.comment]
        self.line = transcript.line
        """How far the replay has come."""

    def run(self) -> None:
        transcript = self._transcript
        if transcript.fault:
            raise NotationError(transcript.fault)
        layout = Layout(transcript.tag("GameType") or ENGLISH)
        if not layout.is_usual:
            self.tags = {layout.tag_name(name): value for name, value in self.tags.items()}
            self._retag("GameType", ENGLISH)
        words, ply = _whole_moves(transcript.words), 0
        texts = [*(word.text for word in words), ""]
        if fen := transcript.tag("FEN"):
            self._set_up(fen, texts[0], layout)
        for word, following in zip(words, texts[1:], strict=True):
            self.line = word.line
            if not word.text.startswith("/"):
                self._play(word, ply, layout)
                ply += 1
            elif (set_up := _SET_UP.fullmatch(word.text)) is None:
                raise NotationError(f"the set-up {quoted(word.text.strip())} is never closed with a /")
            else:
                self._set_up(set_up[1], following, layout)
                self.comments = [self.comments[0] + word.comment]

    def _set_up(self, written: str, next_move: str, layout: Layout) -> None:
        game, fen = self.game, layout.fen(written).strip()
        if turn_alone := re.fullmatch(r"([BRW?])\s*:\s*:\.?", fen, re.IGNORECASE):  # PDN's null move
            fen = turn_alone[1] + self._pdn.fen(game)[1:]
        if fen.startswith("?") and (origin := re.match(r"\d\d?", layout.move(next_move))):
            # The side to move is left for the next move to tell.
            self._pdn.set_fen(game, f"B{fen[1:]}")
            fen = ("W" if int(origin[0]) in self._pdn.white_squares(game) else "B") + fen[1:]
        self._pdn.set_fen(game, fen)
        self.start = duplicate(game)
        self._retag("FEN", fen)

    def _retag(self, name: str, value: str) -> None:
        self.tags[next((own for own in self.tags if own.lower() == name.lower()), name)] = value

    def _play(self, word: portable.Word, ply: int, layout: Layout) -> None:
        try:
            move = self.game.parse_move(layout.move(word.text))
        except NotationError as error:
            error.args = (f"move {ply // 2 + 1} for {_COLOURS[self.game.player]}: {error}",)
            raise
        self.game.play(move)
        self.comments.append(word.comment)


def _whole_moves(words: Iterable[portable.Word]) -> list[portable.Word]:
    """Some programs pad moves into columns, as in `9- 6`."""
    moves: list[portable.Word] = []
    for word in words:
        if moves and _PADDED.fullmatch(f"{moves[-1].text[-2:]} {word.text}"):
            moves[-1] = moves[-1]._replace(text=moves[-1].text + word.text, comment=word.comment)
        else:
            moves.append(word)
    return moves


def _written(
    fen: str, tags: Mapping[str, str], moves: Iterable[str | portable.Annotated], comment: str = ""
) -> str:
    """A game from that position, with the tags that a reader needs added to the given ones."""
    header = dict(tags)
    names = {name.lower(): name for name in header}
    result = header.setdefault(names.get("result", "Result"), "*")
    header.setdefault(names.get("gametype", "GameType"), ENGLISH)
    if fen != _START:
        header.setdefault(names.get("fen", "FEN"), fen)
    return portable.write(header, moves, result if re.fullmatch(_RESULTS, result) else "*", comment=comment)


def _for_black(verdict: Verdict) -> str:
    player = verdict.position.player
    if verdict.outcome in ("win", "loss"):
        return "Black wins." if (verdict.outcome == "win") == (player == 0) else "White wins."
    value = -verdict.value if player else verdict.value
    return (
        "Drawn." if verdict.outcome else f"{value / (1 if reviews.is_average(verdict) else 100) + 0.0:+.2f}"
    )
