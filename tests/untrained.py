"""Models with random weights."""

import numpy as np

import outplay
from outplay.models import networks
from outplay.models.model import Model


def save_untrained(folder, spec="tictactoe", seed=0):
    encoding, dice = outplay.encoding(outplay.load(spec)), np.random.default_rng(seed)
    weights = networks.random_weights(encoding, dice)
    weights = {name: (w + dice.normal(0, 0.05, w.shape)).astype(np.float32) for name, w in weights.items()}
    folder.mkdir(exist_ok=True)
    Model(encoding, weights).save(folder)
    return folder
