"""The functions of `outplay.h`, and the host that `intrinsics/host.py` asks for, in LLVM assembly."""

from __future__ import annotations

from outplay.algorithms.common.budget import PROGRESS
from outplay.compiler.emit.python_host import BREATHE, CLOCK, NOTIFY
from outplay.compiler.types.structs import Machine
from outplay.exporting import assembly
from outplay.exporting.assembly import function
from outplay.exporting.furnishing import Furnished
from outplay.exporting.runtime import state
from outplay.exporting.runtime.intrinsics import FORMAT
from outplay.exporting.runtime.serving import DESK_OFFSET
from outplay.exporting.runtime.state import Desk
from outplay.exporting.targets import Target

USUAL_TABLE_MB, LEAST_TABLE_MB, MOST_TABLE_MB = 96, 2, 1024
_SLACK = 1 << 20
_CALLS = {
    "moves": (state.MOVES, None, "text"),
    "play": (state.PLAY, "ptr", None),
    "player": (state.PLAYER, None, "i32"),
    "payoff": (state.PAYOFF, "i32", "double"),
    "probability": (state.PROBABILITY, "ptr", "double"),
    "is_drawn": (state.DRAWN, None, "i32"),
    "perft": (state.PERFT, "i32", "i64"),
    "position": (state.POSITION, None, "text"),
    "set_position": (state.SET_POSITION, "ptr", None),
    "view": (state.VIEW, "i32", "text"),
    "undo": (state.UNDO, None, None),
    "reset": (state.RESET, "i64", None),
    "search": (state.SEARCH, "ptr", "text"),
}
"""Each one's operation, the type of its argument, and that of its answer."""


def _field(name: str, game: str = "%game") -> str:
    return f"%{name} = getelementptr i8, ptr {game}, i64 {DESK_OFFSET + getattr(Desk, name).offset}"


def _run(name: str, entry: str) -> str:
    """Carries an operation out, and asks what went wrong if it faulted."""
    return function(
        f"internal i32 @{name}(ptr %game, i64 %asked)",
        *map(_field, ("operation", "status", "error", "root", "is_busy")),
        "%busy = load i64, ptr %is_busy",
        "%is_free = icmp eq i64 %busy, 0",
        "br i1 %is_free, label %free, label %taken",
        "taken:",
        "store ptr @busy, ptr %error",
        f"ret i32 {state.REFUSED}",
        "free:",
        "store i64 1, ptr %is_busy",
        "store i64 %asked, ptr %operation",
        "store i64 0, ptr %status",
        "store i64 0, ptr %error",
        "%node = load ptr, ptr %root",
        f"%faulted = call i64 @{entry}(ptr %game, ptr %node)",
        "%is_done = icmp eq i64 %faulted, 0",
        "br i1 %is_done, label %done, label %explain",
        "explain:",
        f"store i64 {state.EXPLAIN}, ptr %operation",
        f"call i64 @{entry}(ptr %game, ptr %node)",
        "br label %done",
        "done:",
        "store i64 0, ptr %is_busy",
        "%reply = load i32, ptr %status",
        "ret i32 %reply",
    )


def _relocate() -> str:
    """The image has been copied, and the offsets that it lists become addresses."""
    return function(
        "internal void @relocate(ptr %game)",
        _field("relocations"),
        *("%base = ptrtoint ptr %game to i64", "%offset = load i64, ptr %relocations"),
        *("%list = getelementptr i8, ptr %game, i64 %offset", "%count = load i64, ptr %list"),
        "br label %next",
        "next:",
        "%number = phi i64 [%count, %entry], [%left, %next]",
        *("%item = getelementptr i64, ptr %list, i64 %number", "%place = load i64, ptr %item"),
        *("%word = getelementptr i8, ptr %game, i64 %place", "%old = load i64, ptr %word, align 1"),
        *("%new = add i64 %old, %base", "store i64 %new, ptr %word, align 1"),
        *("%left = sub i64 %number, 1", "%is_last = icmp eq i64 %left, 0"),
        "br i1 %is_last, label %done, label %next",
        "done:",
        "ret void",
    )


class _Glue:
    def __init__(self, target: Target, furnished: Furnished, areas: int, is_dealt: bool) -> None:
        self._system, self._furnished, self._areas, self._is_dealt = target.system, furnished, areas, is_dealt
        self._size = "i32" if target.system == "web" else "i64"

    def _public(self, result: str, name: str, parameters: list[str], *body: str) -> str:
        mark = "dllexport " * (self._system == "windows")
        suffix = f' "wasm-export-name"="{name}"' * (self._system == "web")
        return function(f"{mark}{result} @outplay_{name}({', '.join(parameters)}){suffix}", *body)

    def _call(self, name: str, operation: int, given: str | None, answer: str | None) -> str:
        body = [
            *map(_field, ("text", "number", "whole", "real", "out")),
            "%is_null = icmp eq ptr %game, null",
        ]
        body += ["br i1 %is_null, label %null, label %run", "null:", f"ret i32 {state.REFUSED}", "run:"]
        if given is not None:
            widen = {
                "ptr": "ptrtoint ptr %given to i64",
                "i32": "sext i32 %given to i64",
                "i64": "add i64 %given, 0",
            }
            body += [
                f"%word = {widen[given]}",
                f"store i64 %word, ptr %{'text' if given == 'ptr' else 'number'}",
            ]
        body.append(f"%status = call i32 @run(ptr %game, i64 {operation})")
        if answer is not None:
            kind = "ptr" if answer == "text" else answer
            body += ["%is_done = icmp eq i32 %status, 0", "%is_wanted = icmp ne ptr %answer, null"]
            body += ["%tells = and i1 %is_done, %is_wanted", "br i1 %tells, label %tell, label %end", "tell:"]
            body += ["%start = load ptr, ptr %out"]
            body.append(
                f"%found = load {kind}, ptr %{ {'text': 'start', 'double': 'real'}.get(answer, 'whole') }"
            )
            body += [f"store {kind} %found, ptr %answer", "br label %end", "end:"]
        parameters = ["ptr %game", *[f"{given} %given"] * bool(given), *["ptr %answer"] * bool(answer)]
        return self._public("i32", name, parameters, *body, "ret i32 %status")

    def _open(self) -> str:
        data, size = self._furnished
        return self._public(
            "i32",
            "open",
            ["ptr %answer", "i32 %asked"],
            "store ptr null, ptr %answer",
            "%is_usual = icmp eq i32 %asked, 0",
            f"%megabytes = select i1 %is_usual, i32 {USUAL_TABLE_MB}, i32 %asked",
            f"%above = sub i32 %megabytes, {LEAST_TABLE_MB}",
            f"%is_allowed = icmp ule i32 %above, {MOST_TABLE_MB - LEAST_TABLE_MB}",
            "br i1 %is_allowed, label %allocate, label %refuse",
            "refuse:",
            f"ret i32 {state.REFUSED}",
            "allocate:",
            "%wide = zext i32 %megabytes to i64",
            "%bytes = shl i64 %wide, 20",
            f"%areas = mul i64 %bytes, {self._areas}",
            f"%size = add i64 %areas, {size + _SLACK}",
            "%game = call ptr @zeros(i64 %size)",
            "%failed = icmp eq ptr %game, null",
            "br i1 %failed, label %full, label %begin",
            "full:",
            f"ret i32 {state.NO_MEMORY}",
            "begin:",
            f"call void @llvm.memcpy.p0.p0.i64(ptr %game, ptr @image, i64 {len(data)}, i1 false)",
            _field("table_size"),
            "store i64 %bytes, ptr %table_size",
            "call void @relocate(ptr %game)",
            "store ptr %game, ptr %answer",
            f"%status = call i32 @run(ptr %game, i64 {state.OPEN})",
            "ret i32 %status",
        )

    def _others(self) -> list[str]:
        error = [
            _field("error"),
            "%is_null = icmp eq ptr %game, null",
            "br i1 %is_null, label %null, label %read",
        ]
        error += [
            "null:",
            "ret ptr @unopened",
            "read:",
            "%text = load ptr, ptr %error",
            "%is_blank = icmp eq ptr %text, null",
        ]
        error += ["%reply = select i1 %is_blank, ptr @blank, ptr %text", "ret ptr %reply"]
        stop = [_field("stop"), "store atomic i8 1, ptr %stop monotonic, align 1", "ret i32 0"]
        watch = [
            _field("callback"),
            _field("user"),
            "store ptr %function, ptr %callback",
            "store ptr %own, ptr %user",
        ]
        return [
            self._public("ptr", "error", ["ptr %game"], *error),
            self._public("i32", "stop", ["ptr %game"], *stop),
            self._public(
                "i32", "on_progress", ["ptr %game", "ptr %function", "ptr %own"], *watch, "ret i32 0"
            ),
        ]

    def _notify(self) -> str:
        cases = f"i64 {PROGRESS}, label %report i64 {state.SHOW}, label %show i64 {state.DEAL}, label %deal"
        dealing = ["%second = load ptr, ptr %dealer", "call i32 @deal(ptr %second, i64 0)"] * self._is_dealt
        shown = "@progress(ptr %json)" if self._system == "web" else "%function(ptr %own, ptr %json)"
        return function(
            f"i64 @{NOTIFY}(ptr %game, i64 %event)",
            *map(_field, ("root", "callback", "user", "out", "stop", "dealer")),
            f"switch i64 %event, label %done [{cases}]",
            "report:",
            "%node = load ptr, ptr %root",
            "call i64 @rules.entry1(ptr %game, ptr %node)",
            f"%fault = getelementptr i8, ptr %game, i64 {Machine.fault.offset}",  # type: ignore[attr-defined]
            "store i64 0, ptr %fault",
            "br label %done",
            "show:",
            *("%function = load ptr, ptr %callback", "%own = load ptr, ptr %user"),
            *("%text = load ptr, ptr %out", "%json = load ptr, ptr %text"),
            "%is_watched = icmp ne ptr %function, null",
            "br i1 %is_watched, label %call, label %done",
            "call:",
            f"call void {shown}",
            "br label %done",
            "deal:",
            *dealing,
            "br label %done",
            "done:",
            "ret i64 0",
        )

    def _for_the_web(self) -> list[str]:
        imports = (("double", "now", ""), ("void", "progress", "ptr"), ("void", "breathe", ""))
        pages = [
            "%more = add i64 %size, 65535",
            "%wide = lshr i64 %more, 16",
            "%pages = trunc i64 %wide to i32",
        ]
        return [
            *(
                f'declare {result} @{name}({given}) "wasm-import-module"="host" "wasm-import-name"="{name}"'
                for result, name, given in imports
            ),
            "declare i32 @llvm.wasm.memory.grow.i32(i32, i32)",
            function(
                "internal ptr @zeros(i64 %size)",
                *pages,
                "%before = call i32 @llvm.wasm.memory.grow.i32(i32 0, i32 %pages)",
                *("%failed = icmp eq i32 %before, -1", "%start = shl i32 %before, 16"),
                *(
                    "%address = inttoptr i32 %start to ptr",
                    "%reply = select i1 %failed, ptr null, ptr %address",
                ),
                "ret ptr %reply",
            ),
            function(
                f"i64 @{CLOCK}()",
                *("%milliseconds = call double @now()", "%real = fmul double %milliseconds, 1.0e6"),
                *("%reply = fptosi double %real to i64", "ret i64 %reply"),
            ),
            function(f"i64 @{BREATHE}(ptr %game)", "call void @breathe()", "ret i64 0"),
            self._public(
                "ptr",
                "inbox",
                ["ptr %game"],
                _field("inbox"),
                "%reply = load ptr, ptr %inbox",
                "ret ptr %reply",
            ),
        ]

    def _native(self) -> list[str]:
        pair = ["%first = alloca [2 x i64]", "%second = getelementptr i64, ptr %first, i64 1"]
        read = ["%one = load i64, ptr %first", "%other = load i64, ptr %second"]
        if self._system == "windows":
            declared = [
                "declare i32 @QueryPerformanceCounter(ptr)",
                "declare i32 @QueryPerformanceFrequency(ptr)",
            ]
            clock = [
                "call i32 @QueryPerformanceCounter(ptr %first)",
                "call i32 @QueryPerformanceFrequency(ptr %second)",
            ]
            clock += [*read, "%seconds = udiv i64 %one, %other", "%rest = urem i64 %one, %other"]
            clock += ["%scaled = mul i64 %rest, 1000000000", "%part = udiv i64 %scaled, %other"]
        else:
            declared = ["declare i32 @clock_gettime(i32, ptr)"]
            monotonic = 6 if self._system == "macos" else 1
            clock = [f"call i32 @clock_gettime(i32 {monotonic}, ptr %first)", *read]
            clock += ["%seconds = add i64 %one, 0", "%part = add i64 %other, 0"]
        clock += ["%whole = mul i64 %seconds, 1000000000", "%reply = add i64 %whole, %part", "ret i64 %reply"]
        return [
            *declared,
            "declare ptr @calloc(i64, i64)",
            "declare void @free(ptr)",
            function(
                "internal ptr @zeros(i64 %size)",
                "%reply = call ptr @calloc(i64 %size, i64 1)",
                "ret ptr %reply",
            ),
            function(f"i64 @{CLOCK}()", *pair, *clock),
            function(f"i64 @{BREATHE}(ptr %game)", "ret i64 0"),
            self._public("i32", "close", ["ptr %game"], "call void @free(ptr %game)", "ret i32 0"),
        ]

    def text(self) -> str:
        texts = {
            "busy": "the game is in the middle of another call",
            "unopened": "the game is not open: it needs memory, "
            f"and a table of {LEAST_TABLE_MB} to {MOST_TABLE_MB} MB",
            "blank": "",
            "pattern": "%.*g",
        }
        entries = ["rules.entry0", "rules.entry1", *["dealer.entry0"] * self._is_dealt]
        return "\n".join(
            [
                assembly.constant("@image", self._furnished.data),
                *(assembly.constant(f"@{name}", text.encode() + b"\0") for name, text in texts.items()),
                *(f"declare i64 @{entry}(ptr, ptr)" for entry in entries),
                "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)",
                f"declare i32 @snprintf(ptr, {self._size}, ptr, ...)",
                function(
                    f"void @{FORMAT}(ptr %text, i64 %wide, double %number)",
                    "%digits = trunc i64 %wide to i32",
                    f"call i32 (ptr, {self._size}, ptr, ...) "
                    f"@snprintf(ptr %text, {self._size} 32, ptr @pattern, i32 %digits, double %number)",
                    "ret void",
                ),
                _run("run", "rules.entry0"),
                *[_run("deal", "dealer.entry0")] * self._is_dealt,
                _relocate(),
                self._notify(),
                self._open(),
                *(self._call(name, *call) for name, call in _CALLS.items()),
                *self._others(),
                *(self._for_the_web() if self._system == "web" else self._native()),
            ]
        )


def module(target: Target, furnished: Furnished, areas: int, is_dealt: bool) -> str:
    """`areas` is how many stretches of the table's size the searches need."""
    return _Glue(target, furnished, areas, is_dealt).text()
