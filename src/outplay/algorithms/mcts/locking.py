"""The one lock on what threads share. Its holder never calls the game's rules, and is never stopped."""

from outplay.algorithms.common.budget import SPINS
from outplay.algorithms.mcts.tree import Tree
from outplay.compiler.intrinsics.atomics import (
    compare_and_swap,
    field_address,
    give_way,
    load_relaxed,
    pause,
    store_release,
)

__kernel__ = True


def lock(tree: Tree) -> None:
    word, spins = field_address(tree.common, "lock"), 0
    while not compare_and_swap(word, 0, 1):
        while load_relaxed(word) != 0:
            pause()
            spins += 1
            if spins % SPINS == 0:  # the holder may be waiting for this core
                give_way()


def unlock(tree: Tree) -> None:
    store_release(field_address(tree.common, "lock"), 0)
