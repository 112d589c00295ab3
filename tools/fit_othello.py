"""Fit Othello's pattern weights to games that the engine plays against itself.

It starts from no knowledge. Each round plays with the weights so far, labels every position with a blend of
the searched values that follow it, and fits new weights by least squares. The whole takes about 6 minutes.
"""

import argparse
import ctypes
import lzma
import time
from pathlib import Path

import numpy as np
from othello_self_play import SAMPLE, SelfPlay, play_games

from outplay.algorithms.common.table_state import Choice
from outplay.compiler.types.structs import point
from outplay.games.othello import Othello, patterns
from outplay.games.othello.bitboards import FULL, playable, quarter_turn
from outplay.rules.session import Session
from outplay.rules.workspace import Workspace

ROUNDS = ((0.05, 1, 1.0), (0.1, 1, 1.0), (0.2, 2, 0.95), (0.4, 2, 0.9), (0.6, 3, 0.85), (1.0, 3, 0.8))
"""Each round's share of the games, their depth, and how far a label trusts the values that follow it."""
ROUNDS_KEPT = 2
NEIGHBOURING_EMPTIES = 2
"""A phase also learns from positions this far outside it."""
PULL = 30.0
"""How many positions it takes to draw a weight half way from its value in the next phase."""
STEPS = 20
LONGEST_GAME = 128


def self_play(games: int, depth: int, trust: float, seed: int) -> np.ndarray:
    samples, choices = np.zeros(games * LONGEST_GAME, SAMPLE), (Choice * 4096)()
    state = SelfPlay(games=games, depth=depth, dice=seed, next_poll=1 << 62, trust=trust)
    point(state, "samples", samples.ctypes.data)
    point(state, "choices", ctypes.addressof(choices))
    Session(Workspace(state), Othello(), play_games).run(lambda event: 0)
    return samples[: state.count].copy()


def symmetries(bits: int) -> list[int]:
    """The board's eight images."""
    images = [bits, int.from_bytes(bits.to_bytes(8, "little"), "big")]
    while len(images) < 8:
        images.append(quarter_turn(images[-2]))
    return images


def twins() -> np.ndarray:
    """For each of a phase's weights, the first that a symmetry of the board makes equal to it."""
    first = np.arange(patterns.PHASE_SIZE, dtype=np.int32)
    for number, (start, length) in enumerate(zip(patterns.STARTS, patterns.LENGTHS, strict=True)):
        bits = {1 << square: patterns.pattern_bits(1 << square)[number] for square in range(64)}
        members = sorted(filter(bits.get, bits), key=bits.get)
        digits = np.arange(3**length)[:, None] // 3 ** np.arange(length) % 3
        own = first[start : start + 3**length]
        for image in zip(*map(symmetries, members), strict=True):
            if set(image) == set(members):
                np.minimum(own, start + digits @ [3 ** members.index(square) for square in image], out=own)
    return first


def features(samples: np.ndarray) -> np.ndarray:
    """Shape (features, positions): the weights that `patterns.estimate` adds up."""
    mine, theirs, ternary = samples["mine"], samples["theirs"], np.array(patterns.TERNARY, np.int32)
    rows = [
        start + np.bitwise_count(bits).astype(np.int32)
        for start, bits in (
            (patterns.EMPTIES, ~(mine | theirs)),
            (patterns.MY_MOVES, playable(mine, theirs, FULL)),
            (patterns.THEIR_MOVES, playable(theirs, mine, FULL)),
        )
    ]
    for _ in range(4):
        for start, own, other in zip(
            patterns.STARTS, patterns.pattern_bits(mine), patterns.pattern_bits(theirs), strict=True
        ):
            rows.append(start + ternary[own] + 2 * ternary[other])
        mine, theirs = quarter_turn(mine), quarter_turn(theirs)
    return np.array(rows)


def least_squares(rows: np.ndarray, values: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """Ridge regression towards `prior`, by conjugate gradients."""

    def spread(amounts: np.ndarray) -> np.ndarray:
        return sum(np.bincount(row, amounts, len(prior)) for row in rows)

    weights, scale = prior.copy(), spread(np.ones(len(values))) + PULL
    residual = spread(values - predicted(rows, weights))
    direction = residual / scale
    size = residual @ direction
    for _ in range(STEPS):
        effect = spread(predicted(rows, direction)) + PULL * direction
        step = size / (direction @ effect)
        weights += step * direction
        residual -= step * effect
        size, before = residual @ (residual / scale), size
        direction = residual / scale + size / before * direction
    return weights


def predicted(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return sum(weights.take(row) for row in rows)


def fit(samples: np.ndarray) -> np.ndarray:
    """From the end of the game to its start, each phase leaning on the one after it."""
    first, phases = twins(), [np.zeros(patterns.PHASE_SIZE)]
    empties = np.bitwise_count(~(samples["mine"] | samples["theirs"])).astype(int)
    for phase in range(patterns.PHASES):
        from_middle = np.abs(empties + 0.5 - (phase + 0.5) * patterns.EMPTIES_PER_PHASE)
        near = samples[from_middle < patterns.EMPTIES_PER_PHASE / 2 + NEIGHBOURING_EMPTIES]
        rows = first[features(near)].astype(np.intp)
        phases.append(least_squares(rows, near["value"], phases[-1]))
        error = np.std(predicted(rows, phases[-1]) - near["value"])
        print(f"  phase {phase}: {len(near):,} positions, fitted within {error:.2f} discs", flush=True)
    scaled = np.array(phases[1:])[:, first] * patterns.UNITS_PER_DISC
    return scaled.round().clip(-127, 127).astype(np.int8).ravel()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=80_000, help="in the last round (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=len(ROUNDS), help="stop after so many")
    parser.add_argument("--out", type=Path, default=Path(patterns.__file__).with_name(patterns.WEIGHTS_FILE))
    options = parser.parse_args()
    patterns.WEIGHTS, played = np.zeros_like(patterns.WEIGHTS), []
    for number, (share, depth, trust) in enumerate(ROUNDS[: options.rounds], 1):
        games = max(round(share * options.games), 1)
        played = [*played[1 - ROUNDS_KEPT :], self_play(games, depth, trust, number)]
        print(f"Round {number}: {games:,} games at depth {depth}, {time.process_time():.0f} s", flush=True)
        patterns.WEIGHTS = fit(np.concatenate(played))
    options.out.write_bytes(lzma.compress(patterns.WEIGHTS.tobytes(), preset=9 | lzma.PRESET_EXTREME))


if __name__ == "__main__":
    main()
