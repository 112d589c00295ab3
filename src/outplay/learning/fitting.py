"""Gradient descent, with JAX and Optax."""

from __future__ import annotations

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
from outplay.models.features import UNIT

BATCH = 512
STEPS_A_CALL = 8
LEARNING_RATE, SLOWING_STEPS = 3e-3, 2000
"""The rate falls with the square root of the steps. It needs no end in view, so a run can be resumed."""
WARM_UP_STEPS = 20
WEIGHT_DECAY = 0.03
LARGEST_GRADIENT = 2.0
AVERAGED_SHARE, MOST_AVERAGED = 1 / 16, 500
"""The weights that play are a running mean over so many of the latest steps, which evens out their noise."""
VALUE_WEIGHT = 2.0


def device() -> str:
    return str(jax.default_backend())


def fit(
    learner: Learner,
    replay: Replay,
    symmetries: tuple[Any, ...],
    is_duel: bool,
    samples: int,
    dice: np.random.Generator,
) -> tuple[Learner, float, float]:
    """Train on about so many samples. Also gives the mean losses of the policy and the value."""
    adam = optax.ScaleByAdamState(np.int32(learner.steps), learner.first_moments, learner.second_moments)
    state, losses = (learner.raw, learner.averaged, adam), []
    for _ in range(max(round(samples / (BATCH * STEPS_A_CALL)), 1)):
        batch = replay.draw(dice, STEPS_A_CALL, BATCH)
        chosen = dice.integers(len(symmetries[0]), size=STEPS_A_CALL)
        parts = (batch.features, batch.policies, batch.values, *(orders[chosen] for orders in symmetries))
        state, loss = _steps(state, parts, is_duel)
        losses.append(np.asarray(loss))  # waits, so that batches do not pile up in memory
    raw, averaged, adam = jax.tree.map(np.array, state)
    if not all(np.isfinite(array).all() for array in jax.tree.leaves((raw, adam))):
        raise ModelError("training has diverged, and its weights are not finite; the last checkpoint is kept")
    policy_loss, value_loss = np.concatenate(losses).mean(axis=0).tolist()
    return Learner(raw, averaged, adam.mu, adam.nu, int(adam.count)), policy_loss, value_loss


@functools.partial(jax.jit, static_argnames="is_duel")
def _steps(state: Any, batches: Any, is_duel: bool) -> Any:
    return jax.lax.scan(functools.partial(_step, is_duel), state, batches)


def _step(is_duel: bool, state: Any, batch: Any) -> Any:
    raw, averaged, adam = state
    gradients, losses = jax.grad(_loss, has_aux=True)(raw, is_duel, *batch)
    gradients, _ = optax.clip_by_global_norm(LARGEST_GRADIENT).update(gradients, optax.EmptyState())
    directions, adam = optax.scale_by_adam(b2=0.99).update(gradients, adam)
    directions, _ = optax.add_decayed_weights(WEIGHT_DECAY).update(directions, optax.EmptyState(), raw)
    steps = adam.count.astype(jnp.float32)
    rate = LEARNING_RATE * jnp.minimum(steps / WARM_UP_STEPS, 1) / jnp.sqrt(1 + steps / SLOWING_STEPS)
    raw = jax.tree.map(lambda weight, direction: weight - rate * direction, raw, directions)
    averaged = optax.incremental_update(raw, averaged, 1 / jnp.clip(AVERAGED_SHARE * steps, 1, MOST_AVERAGED))
    return (raw, averaged, adam), losses


def _loss(
    weights: Any, is_duel: bool, features: Any, policies: Any, values: Any, cells: Any, columns: Any
) -> tuple[Any, Any]:
    inputs = features[:, cells].astype(jnp.float32) / UNIT
    policies = jnp.pad(policies, ((0, 0), (0, 1)))[:, columns]
    shares = jnp.maximum(policies - 1, 0).astype(jnp.float32)
    shares /= jnp.maximum(shares.sum(axis=1, keepdims=True), 1)
    logits, estimates = networks.guide(jnp, weights, inputs, is_duel)
    policy_loss = optax.softmax_cross_entropy(jnp.where(policies > 0, logits, -1e4), shares).mean()
    value_loss = optax.squared_error(estimates, values).mean()
    small_loss = optax.squared_error(networks.small_value(jnp, weights, inputs, is_duel), values).mean()
    return policy_loss + VALUE_WEIGHT * (value_loss + small_loss), jnp.stack([policy_loss, value_loss])
