"""Gradient descent, with JAX and Optax."""

import functools
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from outplay.errors import ModelError
from outplay.learning.checkpoint import Learner
from outplay.learning.replay import Replay
from outplay.models import networks
from outplay.rules.features import UNIT

BATCH, MOVE_BATCH = 512, 64
STEPS_A_CALL = 16
CALLS_A_DRAW = 32
LEARNING_RATE = 4e-3
LAST_RATE_SHARE = 0.03
WARM_UP_STEPS = 30
WEIGHT_DECAY = 0.2
AVERAGED_SHARE, MOST_AVERAGED = 1 / 16, 200
"""The weights that play are a running mean over so many of the latest steps, which evens out their noise."""
POLICY_WEIGHT = 0.05


def device() -> str:
    return str(jax.default_backend())


def fit(
    learner: Learner,
    replay: Replay,
    symmetries: tuple[Any, ...],
    is_duel: bool,
    samples: int,
    progress: float,
    dice: np.random.Generator,
) -> tuple[Learner, float, float]:
    """Train on about so many samples, more gently as `progress` nears 1. Also gives the two mean losses."""
    adam = optax.ScaleByAdamState(np.int32(learner.steps), learner.first_moments, learner.second_moments)
    state, losses = (learner.raw, learner.averaged, adam), []
    rate = np.float32(LEARNING_RATE * max(1 - progress, LAST_RATE_SHARE))
    features, columns = symmetries
    # The weights' rows are put in the order of a sample's bits and amounts, which is less to move.
    rows = np.hstack([np.pad(features, ((0, 0), (0, -features.shape[1] % 8))), features[:, replay.graded]])
    calls = max(round(samples / (BATCH * STEPS_A_CALL)), 1)
    for first in range(0, calls, CALLS_A_DRAW):
        count = min(calls - first, CALLS_A_DRAW)
        values = replay.draw(dice, "values", count, STEPS_A_CALL, BATCH)
        moves = replay.draw(dice, "moves", count, STEPS_A_CALL, MOVE_BATCH)
        chosen = dice.integers(len(rows), size=(count, STEPS_A_CALL))
        for call in range(count):
            batches = jax.tree.map(lambda array: array[call], (values, moves, chosen))  # noqa: B023
            state, loss = _steps(state, batches, rows, columns, rate, is_duel)
            losses.append(loss)
        jax.block_until_ready(state)  # so that batches do not pile up in memory
    raw, averaged, adam = jax.tree.map(np.array, state)
    if not all(np.isfinite(array).all() for array in jax.tree.leaves((raw, adam))):
        raise ModelError("training has diverged, and its weights are not finite; the last checkpoint is kept")
    averaged[networks.REACH] = raw[networks.REACH] = learner.raw[networks.REACH]
    policy_loss, value_loss = np.concatenate(losses).mean(axis=0).tolist()
    return Learner(raw, averaged, adam.mu, adam.nu, int(adam.count)), policy_loss, value_loss


@functools.partial(jax.jit, static_argnames="is_duel")
def _steps(state: Any, batches: Any, rows: Any, columns: Any, rate: Any, is_duel: bool) -> Any:
    def step(state: Any, batch: Any) -> Any:
        (raw, averaged, adam), (values, moves, chosen) = state, batch
        gradients, losses = jax.grad(_loss, has_aux=True)(
            raw, is_duel, values, moves, rows[chosen], columns[chosen]
        )
        directions, adam = optax.scale_by_adam(b2=0.99).update(gradients, adam)
        steps = adam.count.astype(jnp.float32)
        pace = rate * jnp.minimum(steps / WARM_UP_STEPS, 1)
        raw = jax.tree.map(lambda weight, way: weight - pace * (way + WEIGHT_DECAY * weight), raw, directions)
        averaged = optax.incremental_update(
            raw, averaged, 1 / jnp.clip(AVERAGED_SHARE * steps, 1, MOST_AVERAGED)
        )
        return (raw, averaged, adam), losses

    return jax.lax.scan(step, state, batches)


def _inputs(table: Any) -> Any:
    bits = jnp.unpackbits(table["bits"], axis=1).astype(jnp.float32)
    return jnp.concatenate([bits, table["amounts"].astype(jnp.float32) / UNIT], axis=1)


def _loss(weights: Any, is_duel: bool, values: Any, moves: Any, rows: Any, images: Any) -> tuple[Any, Any]:
    weights = weights | {"input.weight": weights["input.weight"][rows]}

    def seen(table: Any) -> tuple[Any, Any]:
        heads = networks.own_heads(jnp, table["movers"], len(weights["value.bias"]))
        return networks.units(jnp, weights, _inputs(table)), heads

    errors = networks.values(jnp, weights, *seen(values), is_duel) - values["targets"]
    # Where a search gave only a bound, an estimate on its right side is no error.
    is_within = values["bounds"][:, None] * errors[:, :1] > 0
    value_loss, policy_loss = jnp.where(is_within, 0, jnp.square(errors)).mean(), jnp.float32(0)
    if moves is not None:
        columns = images[moves["columns"]]
        logits = jnp.take_along_axis(networks.logits(jnp, weights, *seen(moves)), columns, axis=1)
        shares = jnp.where(columns >= 0, moves["shares"], 0).astype(jnp.float32)
        shares /= jnp.maximum(shares.sum(axis=1, keepdims=True), 1)
        policy_loss = optax.softmax_cross_entropy(jnp.where(columns >= 0, logits, -1e4), shares).mean()
    return value_loss + POLICY_WEIGHT * policy_loss, jnp.stack([policy_loss, value_loss])
