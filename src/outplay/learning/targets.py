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
    outcomes = np.sign(payoffs - payoffs[:, ::-1])
    margins = np.clip(np.tanh(scaled) / np.tanh(1), -1, 1)
    mixed: Values = SURE_WIN * (OUTCOME_SHARE * outcomes + (1 - OUTCOME_SHARE) * margins)
    return mixed


def _calibrated(gauge: Gauge, spoils: Spoils, results: Values) -> Values:
    """An author's estimates, on the scale that best foretells the results."""
    notes, leads = spoils.notes, np.clip(spoils.values - gauge.centre, -1e30, 1e30)
    is_known = (notes["game"] != IN_THE_TREE) & (notes["game"] < len(results)) & (notes["is_ending"] == 0)
    if not gauge.is_duel:
        return leads / gauge.scale
    if not is_known.any() or not (spread := np.abs(leads[is_known]).mean()):
        return np.zeros_like(leads)
    known, truths = leads[is_known, 0] / spread, results[notes["game"][is_known], 0]
    gain = min(GAINS, key=lambda gain: float(np.square(np.tanh(gain * known) - truths).sum()))
    return SURE_WIN * np.tanh(gain * leads / spread)  # type: ignore[no-any-return]


def of_samples(gauge: Gauge, spoils: Spoils, is_learnt: bool, patience: float) -> Values:
    """Each player's. Along a game it is TD(λ), with `patience` the weight of what came later."""
    notes, results = spoils.notes, of_endings(gauge, spoils.results)
    if is_learnt:
        targets = (spoils.values - gauge.centre) / gauge.scale
    else:
        targets = _calibrated(gauge, spoils, results)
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
