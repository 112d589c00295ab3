"""Chess beside Stockfish: counting moves, and the nodes a second of a search."""

import re
import statistics
import subprocess

from common import KIWIPETE, heading, program, ratios, row, sized, timed

import outplay

PERFTS = {
    "start": ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", sized(6, 5)),
    "Kiwipete": (KIWIPETE, sized(5, 4)),
    "rook ending": ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", sized(7, 6)),
}
ROUNDS, DEPTH = sized((3, 13), (1, 3))


def stockfish(*commands: str) -> str:
    script = "\n".join([*commands, "quit", ""])
    return subprocess.run(
        [program("stockfish")], input=script, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ).stdout


def perft_rates(fen: str, depth: int) -> tuple[float, float]:
    count, seconds = timed(outplay.perft, outplay.load("chess", fen), depth)
    output, theirs = timed(stockfish, f"position fen {fen}", f"go perft {depth}")
    assert f"Nodes searched: {count}" in output
    return count / seconds, count / (theirs - timed(stockfish, "go perft 1")[1])


def search_rates(engine: outplay.Engine) -> tuple[float, float]:
    output = stockfish(f"bench 16 1 {DEPTH}")
    fens = re.findall(r"Position: \d+/\d+ \((.*)\)", output)
    standard = [fen for fen in fens if not re.search(" [A-H]+[a-h]", fen)]  # the others are Chess960
    engine.clear()
    found = [engine.search(outplay.load("chess", fen), depth=DEPTH) for fen in standard]
    rate = sum(result.nodes for result in found) / sum(result.seconds for result in found)
    return rate, int(re.findall(r"Nodes/second\s*: (\d+)", output)[0])


def speed_row(name: str, pairs: list[tuple[float, float]]) -> None:
    ours, theirs = zip(*pairs, strict=True)
    row(name, *(f"{statistics.median(rates) / 1e6:,.2f}" for rates in (ours, theirs)), ratios(ours, theirs))


def main() -> None:
    heading(f"Million nodes a second, {ROUNDS} rounds", "Outplay", "Stockfish", "Ratio")
    outplay.perft(outplay.load("chess"), 1)  # compiles
    for name, (fen, depth) in PERFTS.items():
        speed_row(f"Perft {depth}, {name}", [perft_rates(fen, depth) for _ in range(ROUNDS)])
    engine = outplay.Engine(16)
    speed_row(
        f"Stockfish's `bench` positions to depth {DEPTH}", [search_rates(engine) for _ in range(ROUNDS)]
    )


if __name__ == "__main__":
    main()
