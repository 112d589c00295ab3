"""Two threads against one, taking turns: solving, searching to a depth, and Monte Carlo simulations."""

import functools
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from chess_duels import openings
from common import CORES, connect4_set, ffo_endgames, heading, ratios, row, sized, timed, times

import outplay
from outplay.algorithms.mcts.memory import TreeMemory

SAMPLED = sized(("connect4", "othello", "go", "hex"), ("connect4",))
MANY = 16
ROUNDS, ROUND_SECONDS = sized((9, 0.3), (2, 0.02))


def same_work(title: str, name: str, positions: Sequence[str], depth: int | None = None) -> None:
    """With no depth it solves them."""
    engine, seconds, nodes = outplay.Engine(), {1: 0.0, CORES: 0.0}, {1: 0, CORES: 0}
    work = functools.partial(engine.search, depth=depth) if depth else engine.solve
    for threads in seconds:
        work(outplay.load(name, positions[0]), time=0.01, threads=threads)  # compiles
    for position in positions:
        for threads in seconds:
            engine.clear()
            result, spent = timed(work, outplay.load(name, position), threads=threads)
            seconds[threads] += spent
            nodes[threads] += result.nodes
    row(title, times(seconds[1] / seconds[CORES]), times(nodes[CORES] / nodes[1]))


def same_time(name: str) -> None:
    game, engines = outplay.load(name), [outplay.Engine() for _ in range(CORES)]

    def rate(seed: int, threads: int, engine: outplay.Engine) -> float:
        engine.clear()
        limits = {"time": ROUND_SECONDS, "threads": threads, "seed": seed}
        result, spent = timed(engine.search, game, algorithm="mcts", **limits)
        return result.nodes / spent

    for engine in engines:
        rate(0, CORES, engine)  # compiles
    alone, shared, separate = [], [], []
    with ThreadPoolExecutor(CORES) as pool:
        for seed in range(ROUNDS):
            alone.append(rate(seed, 1, engines[0]))
            shared.append(rate(seed, CORES, engines[0]))
            separate.append(sum(pool.map(functools.partial(rate, seed, 1), engines)))
    row(f"`{name}`", ratios(shared, alone), ratios(separate, alone))


def contention(name: str) -> None:
    """A claim is sized to last in proportion to the threads, so each holds latches that much less often."""
    game, engine = outplay.load(name), outplay.Engine()
    result = engine.search(game, algorithm="mcts", time=ROUNDS * ROUND_SECONDS, threads=CORES)
    views = engine._memory.lodger(TreeMemory).views
    claims, collisions = sum(view.claims for view in views), sum(view.collisions for view in views)
    met = collisions / max(claims, 1)
    at_many = met * (MANY - 1) / (CORES - 1) * CORES / MANY
    row(f"`{name}`", f"{claims / result.seconds:,.0f}", f"{met:.1%}", f"{at_many:.1%}")


def main() -> None:
    heading("Work", "Speed-up", "Times the nodes")
    for name, count in sized({"Test_L1_R2": 100, "Test_L1_R3": 12}, {"Test_L1_R2": 2}).items():
        same_work(f"`solve`, `{name}`", "connect4", [moves for moves, _ in connect4_set(name, count)])
    same_work("`solve`, FFO", "othello", [position for position, _ in ffo_endgames(sized(5, 1))])
    for name, positions, depth in (
        ("connect4", list("1234567"), sized(17, 6)),
        ("chess", openings(96), sized(14, 3)),
    ):
        same_work(f"`pvs`, {len(positions)} `{name}` openings to depth {depth}", name, positions, depth)
    heading(f"`mcts`, {ROUNDS} rounds of {ROUND_SECONDS} s", "Times the simulations", "Separate searches")
    for name in SAMPLED:
        same_time(name)
    heading("`mcts`", "Claims a second", "Waits for a latch, per claim", f"Estimate for {MANY} threads")
    for name in SAMPLED:
        contention(name)


if __name__ == "__main__":
    main()
