"""An outside engine's process: lines in, lines out, deadlines, and nothing left running."""

from __future__ import annotations

import contextlib
import queue
import subprocess
import threading
import time
from collections.abc import Sequence
from typing import IO

from outplay.arena.players import Forfeit
from outplay.arena.process_groups import Group
from outplay.core.notation import quoted

LONGEST_LINE = 1 << 16
LINES_WAITING = 1024
QUIT_SECONDS = 0.5


class Process:
    def __init__(self, command: Sequence[str], environment: dict[str, str] | None = None) -> None:
        self._group = Group()
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=environment,
                process_group=self._group.leader,
            )
        except OSError as error:
            self._group.end()
            raise Forfeit("missing", f"{command[0]}: {error.strerror}") from None
        self._group.adopt(self._process.pid)
        # Threads do all the waiting, so that an engine which stops reading or never stops writing
        # cannot hold up the match.
        self._outgoing: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._incoming: queue.Queue[str | None] = queue.Queue(LINES_WAITING)
        self._complaint, self._closed = "", False
        pipes = (self._process.stdin, self._process.stdout, self._process.stderr)
        self._threads = [
            threading.Thread(target=work, args=[pipe], daemon=True)
            for work, pipe in zip((self._write, self._read, self._read_errors), pipes, strict=True)
        ]
        for thread in self._threads:
            thread.start()

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:  # a crash shows as the end of its output
            while (line := self._outgoing.get()) is not None:
                pipe.write(f"{line}\n".encode())
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while line := pipe.readline(LONGEST_LINE):
                self._deliver(line.decode(errors="replace").strip())
        self._deliver(None)

    def _deliver(self, line: str | None) -> None:
        while not self._closed:
            with contextlib.suppress(queue.Full):
                self._incoming.put(line, timeout=0.1)
                return

    def _read_errors(self, pipe: IO[bytes]) -> None:
        with pipe:
            while line := pipe.readline(LONGEST_LINE):
                self._complaint = line.decode(errors="replace").strip() or self._complaint

    def ask(self, line: str, seconds: float, about: str = "") -> None:
        """Send a line, whose whole reply must come within so many seconds."""
        self._question, self._patience, self._deadline = about or line, seconds, time.monotonic() + seconds
        self.tell(line)

    def allow(self, seconds: float) -> None:
        """So many more."""
        self._deadline += seconds

    def tell(self, line: str) -> None:
        self._outgoing.put(line)

    def reply(self) -> str:
        """The next line of the reply."""
        while (left := self._deadline - time.monotonic()) > 0:
            try:
                line = self._incoming.get(timeout=min(left, 0.5))
            except queue.Empty:
                if self._process.poll() is None:
                    continue
                line = None  # a child of the engine is holding its output open
            if line is None:
                raise self._crash()
            return line
        raise Forfeit("hang", f"did not answer {quoted(self._question)} within {self._patience:.3g} s")

    def _crash(self) -> Forfeit:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(QUIT_SECONDS)
        self._threads[-1].join(QUIT_SECONDS)
        status = self._process.returncode
        how = "closed its output" if status is None else f"exited with status {status}"
        said = f"; it last said {quoted(self._complaint)}" if self._complaint else ""
        return Forfeit("crash", f"crashed: it {how} before answering {quoted(self._question)}{said}")

    def close(self) -> None:
        self._closed = True
        self.tell("quit")
        self._outgoing.put(None)
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(QUIT_SECONDS)
        finally:
            self._process.kill()
            self._group.end()
            self._process.wait()
