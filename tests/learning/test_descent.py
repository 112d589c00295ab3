"""The training kernel's slopes, against differences of the loss as NumPy works it out."""

import dataclasses

import numpy as np
import pytest
from learned_games import Bonus, Wager

import outplay
from outplay.learning import descent, fitting, samples
from outplay.learning.checkpoint import Learner
from outplay.models import networks
from outplay.rules.features import UNIT

WIDTH = 64


def loss(weights, encoding, features, mover, values, moves):
    totals = networks.totals(weights, features, mover) + values["bases"][0]
    errors = (np.tanh(totals) if encoding.is_duel else totals) - values["targets"][0]
    logits = networks.layer(weights, "policy", networks.units(weights, features), mover)[moves["columns"][0]]
    shares = moves["shares"][0] / moves["shares"].sum()
    entropy = np.log(np.exp(logits).sum()) - logits @ shares
    return np.square(errors).mean() * (values["bounds"][0] * errors[0] <= 0), entropy


@pytest.mark.parametrize("bound", [-1, 0, 1])
@pytest.mark.parametrize("make", [Bonus, Wager, lambda: outplay.load("tictactoe")])
def test_a_step_follows_the_slope_of_the_loss(make, bound):
    encoding, dice = outplay.encoding(make()), np.random.default_rng(1)
    shapes = networks.shapes(encoding, WIDTH)
    weights = {name: dice.normal(0, 0.12, shape).astype(np.float32) for name, shape in shapes.items()}
    amounts = dice.choice([0, UNIT, UNIT, -UNIT // 2, 3 * UNIT], (1, encoding.size)).astype(np.int16)
    graded, seen = samples.packed(amounts)
    seen["movers"] = np.uint8([1])
    targets = dice.uniform(-1, 1, (1, encoding.values)).astype(np.float32)
    values = seen | {"targets": targets, "bounds": np.int8([bound]), "bases": np.float32([0.3])}
    moves = seen | {"columns": np.int16([[1, 0]]), "shares": np.uint8([[200, 55]])}
    found = samples.Samples(graded, values, moves)
    assert found.fit(encoding)
    assert not dataclasses.replace(found, graded=graded + encoding.size).fit(encoding)

    turned = dice.permutation(encoding.size).astype(np.int32)
    columns = np.arange(len(encoding.move_codes), dtype=np.int32)
    fitter = fitting.Fitter(encoding, WIDTH, (turned[None], columns[None]))
    after, *losses = fitter.fit(Learner.starting_from(weights), [found], 1, 0, dice)
    features = np.zeros(encoding.size)
    features[turned] = amounts[0] / UNIT

    def whole(weights):
        value, policy = loss(weights, encoding, features, 1, values, moves)
        return value + fitting.POLICY_WEIGHT * policy

    assert losses[::-1] == pytest.approx(loss(weights, encoding, features, 1, values, moves), abs=1e-4)
    for name in sorted(shapes.keys() - {networks.REACH}):
        way = dice.normal(0, 1e-6, shapes[name])
        change = whole(weights | {name: weights[name] + way}) - whole(weights | {name: weights[name] - way})
        slopes = after.first_moments[name] / (1 - descent.FIRST_MEMORY)
        assert 2 * (slopes * way).sum() == pytest.approx(change, rel=2e-3, abs=1e-12), name
        steep = np.abs(slopes) > 1e-4
        assert (np.sign(weights[name] - after.raw[name]) == np.sign(slopes))[steep].all(), name
    assert whole(after.averaged) < whole(weights)
