"""The file of finished games. Each line is one game and stands alone; docs/matches.md has the format."""

from __future__ import annotations

import codecs
import contextlib
import hashlib
import json
import os
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from outplay.arena.standings import GameRecord
from outplay.core import outputs, safe_files
from outplay.core.user_files import game_files
from outplay.errors import ArgumentError, NotationError

FORMAT, VERSION = "outplay-match", 1
LONGEST_LINE = 1 << 24
SYNC_SECONDS = 1.0
_BEGINNING = json.dumps({"format": FORMAT}).removesuffix("}").encode()
_CHANGES = {
    "code": "the source of the game or of a player has been edited",
    "models": "a player has another model, or its model has been trained further",
}


def stamped(record: GameRecord, settings: dict[str, Any]) -> GameRecord:
    return {"format": FORMAT, "version": VERSION, **record, "settings": settings}


def digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:16]


def code_setting(game_and_players: Iterable[Any]) -> str:
    """By which lines without `uses` are judged. It covers game files alone, and is part of the format."""
    texts = []
    for code in game_and_players:
        module = sys.modules.get(getattr(code, "__module__", None) or "")
        sources = game_files.run_of(module).first_sources if game_files.is_game_file(module) else []
        texts.append(sorted(source.replace(b"\r\n", b"\n").decode("latin-1") for source in sources))
    return digest(texts)


def _holds_a_game(line: bytes) -> bool:
    """Whether an unreadable line starts with a whole object, and so was not merely cut short."""
    try:
        return isinstance(json.JSONDecoder().raw_decode(line.decode(errors="replace"))[0], dict)
    except (ValueError, RecursionError):
        return False


def _is_torn(raw: bytes, line: bytes, follows_a_game: bool) -> bool:
    """Whether an unreadable line could be what an interruption left, rather than something a person wrote."""
    if follows_a_game:
        return line[:1] == b"{" or (raw[-1:] != b"\n" and b"\0" in raw)
    return line.startswith(_BEGINNING) or (len(line) > len('{"') and _BEGINNING.startswith(line))


class MatchFile:
    """Holds the file for one match at a time. Nothing in it changes until a game is appended."""

    def __init__(self, path: str, inputs: Iterable[str | None] = ()) -> None:
        self.path = path
        if os.path.exists(path) and not os.path.isfile(path):
            raise ArgumentError(f"cannot keep games in {path}: it is not an ordinary file")
        if not os.path.isdir(os.path.dirname(os.path.realpath(path))):
            raise ArgumentError(f"cannot keep games in {path}: there is no such folder")
        with contextlib.ExitStack() as stack:
            stack.enter_context(safe_files.locked(path, f"another match is writing to {path}"))
            self._is_new = not os.path.exists(path)
            is_empty = not self._is_new and not os.path.getsize(path)  # any other is known by what it holds
            if is_empty and outputs.is_input(Path(path), [name for name in inputs if name]):
                raise ArgumentError(f"cannot keep games in {path}: it is an input of the match")
            try:
                self._file = open(path, "a+b")  # noqa: SIM115
            except OSError as error:
                raise ArgumentError(f"cannot keep games in {path}: {error.strerror}") from None
            self._lock = stack.pop_all()
        self._sound_length: int | None = None
        self._synced = time.monotonic()

    def games(self) -> Iterator[tuple[int, GameRecord]]:
        """Each game with its line number. A last line that an interruption cut short is left out."""
        self._file.seek(0)
        length, damaged, any_game = 0, None, False
        for number, raw in enumerate(iter(lambda: self._file.readline(LONGEST_LINE), b""), 1):
            line = raw.removeprefix(codecs.BOM_UTF8).strip(b" \t\r\n\0\x1a")
            if line and damaged:
                raise self.damage(damaged)
            if line:
                try:
                    record = json.loads(line.decode())
                except (ValueError, RecursionError):
                    if _holds_a_game(line) or not _is_torn(raw, line, any_game):
                        raise self.damage(number) from None
                    damaged = number
                    continue
                yield number, self._checked(record, number)
                length, any_game = self._file.tell(), True
        if self._file.tell() and not (any_game or damaged):
            raise self.damage(1)  # blanks or zeros, which something else may be keeping room with
        self._sound_length = length

    def damage(self, line: int) -> NotationError:
        return NotationError(
            f"{self.path}, line {line}: not a game of an Outplay match (UTF-8, one JSON object a line). "
            "The file is unchanged; remove that line or choose another file"
        )

    def _checked(self, record: Any, line: int) -> GameRecord:
        if not isinstance(record, dict) or record.get("format") != FORMAT:
            raise self.damage(line)
        if record.get("version") != VERSION:
            raise NotationError(
                f"{self.path}, line {line}: the format is version {record.get('version')!r}, "
                f"and this release of Outplay reads version {VERSION}"
            )
        kinds = {"number": int, "settings": dict, "position": str, "ending": str}
        lists = {"players": str, "places": int, "moves": str}
        if not (
            all(type(record.get(name)) is kind for name, kind in (kinds | dict.fromkeys(lists, list)).items())
            and all(type(item) is kind for name, kind in lists.items() for item in record[name])
            and len(record["places"]) == len(record["players"])
            and record["number"] > 0
            and type(record.get("seed", 0)) is int
            and all(type(record["settings"].get(name)) is int for name in ("seed", "opening_plies"))
            and isinstance(record["settings"].get("uses", {}), dict)
            and isinstance(record.get("forfeit") or {}, dict)
        ):
            raise self.damage(line)
        return record

    def require_unedited(self, uses: dict[str, str]) -> None:
        """What any line leaves out has changed during play, and so is only a player's state."""
        edited, state = set[str](), set[str]()
        for _, record in self.games() if uses else ():
            if (stored := record["settings"].get("uses")) is not None:
                edited |= {name for name, digest in stored.items() if uses.get(name, digest) != digest}
                state |= uses.keys() - stored.keys()
        if names := sorted(edited - state):
            raise ArgumentError(
                f"{self.path} was made with other settings: {_CHANGES['code']} ({'; '.join(names[:5])}). "
                "Undo that to resume it, or choose another file"
            )

    def require_settings(self, record: GameRecord, line: int, settings: dict[str, Any]) -> None:
        stored, uses = record["settings"], settings.get("uses", {})
        # A setting that is absent is null, so that later releases can add settings.
        if changes := [
            _CHANGES.get(name)
            or f"{name} was {json.dumps(stored.get(name))} and is now {json.dumps(settings.get(name))}"
            for name in {**stored, **settings}
            if stored.get(name) != settings.get(name) and name != "uses"
            if name != "code" or not stored.get("uses", {}).keys() & uses.keys()
        ]:
            raise ArgumentError(
                f"{self.path}, line {line}, was made with other settings: {'; '.join(changes)}. "
                "Use the same settings to resume it, or choose another file"
            )

    def mend(self) -> None:
        """Drop a torn last line. Call it once all the games have been read and accepted."""
        assert self._sound_length is not None
        with safe_files.writing(self.path):
            if self._file.seek(0, os.SEEK_END) > self._sound_length:
                self._file.truncate(self._sound_length)
            self._file.seek(max(self._sound_length - 1, 0))
            if self._file.read(1) not in (b"", b"\n"):
                self._file.write(b"\n")

    def append(self, record: GameRecord) -> None:
        with safe_files.writing(self.path):
            self._file.write(json.dumps(record, allow_nan=False).encode() + b"\n")
            self._file.flush()
            if time.monotonic() > self._synced + SYNC_SECONDS:
                os.fsync(self._file.fileno())
                self._synced = time.monotonic()

    def close(self) -> None:
        with self._lock, safe_files.writing(self.path):
            with self._file:
                self._file.flush()
                os.fsync(self._file.fileno())
                is_empty = not self._file.seek(0, os.SEEK_END)
            if self._is_new and is_empty:
                os.remove(os.path.realpath(self.path))
