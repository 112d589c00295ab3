"""Turns what the searches found, and how their games ended, into what an evaluation should say."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from outplay.algorithms.practice.driver import Spoils
from outplay.algorithms.practice.field import IN_THE_TREE
from outplay.models.encodings import Gauge

SURE_WIN = 0.97
"""Short of 1, which a network could reach only with endless weights."""
OUTCOME_SHARE = 0.4
"""Of a duel's value. The rest is for the margin, which tells far more of a position than who won."""
GAINS = np.geomspace(0.02, 20, 40)

Values = NDArray[np.float64]


def of_endings(gauge: Gauge, payoffs: Values) -> Values:
    scaled = (payoffs - gauge.centre) / gauge.scale
    if not gauge.is_duel:
        return scaled
    if gauge.unit:
        return np.tanh(gauge.steepness * scaled)
    outcomes = np.sign(payoffs - payoffs[:, ::-1])
    margins = np.clip(np.tanh(scaled) / np.tanh(1), -1, 1)
    mixed: Values = SURE_WIN * (OUTCOME_SHARE * outcomes + (1 - OUTCOME_SHARE) * margins)
    return mixed


def unit_of(gauge: Gauge, spoils: Spoils) -> float:
    """What to divide a duel's estimates by, for their `tanh` to foretell the results. 0 if all are even."""
    notes, results = spoils.notes, of_endings(gauge, spoils.results)
    is_known = (notes["game"] != IN_THE_TREE) & (notes["game"] < len(results)) & (notes["is_ending"] == 0)
    leads = _leads(gauge, spoils)[is_known, 0]
    if not is_known.any() or not (spread := np.abs(leads).mean()):
        return 0.0
    truths = results[notes["game"][is_known], 0]
    return float(
        spread / min(GAINS, key=lambda gain: np.square(np.tanh(gain * leads / spread) - truths).sum())
    )


def _leads(gauge: Gauge, spoils: Spoils) -> Values:
    return np.clip(spoils.values - gauge.centre, -1e30, 1e30)


def of_samples(gauge: Gauge, spoils: Spoils, is_learnt: bool, patience: float) -> Values:
    """Each player's. Along a game it is TD(λ), with `patience` the weight of what came later."""
    notes, results, leads = spoils.notes, of_endings(gauge, spoils.results), _leads(gauge, spoils)
    if gauge.unit:
        targets = np.tanh(leads / gauge.unit)
    elif is_learnt or not gauge.is_duel:
        targets = leads / gauge.scale
    else:
        targets = SURE_WIN * np.tanh(leads / (unit_of(gauge, spoils) or np.inf))
    is_ending = notes["is_ending"] != 0
    targets[is_ending] = of_endings(gauge, spoils.values[is_ending])
    played = np.flatnonzero((notes["game"] != IN_THE_TREE) & (notes["game"] < len(results)))
    games = notes["game"][played]
    moves_left = np.searchsorted(games, games, side="right") - np.arange(len(games))
    trust = patience * ((notes["strays"] == 0) & ~is_ending)
    order = np.argsort(moves_left, kind="stable")
    for step in np.split(order, np.flatnonzero(np.diff(moves_left[order])) + 1):
        own = played[step]
        targets[own] += trust[own, None] * (results[games[step]] - targets[own])
        results[games[step]] = targets[own]
    return targets


def from_the_mover(targets: Values, movers: NDArray[Any], count: int) -> Values:
    seats = (movers[:, None] + np.arange(count)) % targets.shape[1]
    return np.take_along_axis(targets, seats, axis=1)
