"""Dynamic time warping, a row of the cost table at a time."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from strooplab.speech.sound import Floats

_STRETCH = 0.15  # the cost of a step that advances only one of the two sounds


def distances(frames: Floats, templates: Sequence[Floats]) -> Floats:
    """The mean distance between frames along the best path, for each template."""
    lengths = np.array([len(template) for template in templates])
    cost = np.zeros((len(frames), len(templates), lengths.max()))
    for index, template in enumerate(templates):
        cost[:, index, : len(template)] = cdist(frames, template)
    ends = _accumulate(cost, _STRETCH)[-1, np.arange(len(templates)), lengths - 1]
    return np.asarray(ends / (lengths + len(frames)))


def alignment(first: Floats, second: Floats) -> Floats:
    """A matrix that turns `second` into as many frames as `first` has, along the best path."""
    cost = cdist(first, second)
    total = _accumulate(cost, 0)
    path = np.zeros_like(cost)
    i, j = len(first) - 1, len(second) - 1
    path[i, j] = 1
    while i or j:
        steps = [(total[i - 1, j - 1] + cost[i, j], i - 1, j - 1)]
        steps += [(total[i - 1, j], i - 1, j), (total[i, j - 1], i, j - 1)]
        _, i, j = min(step for step in steps if min(step[1:]) >= 0)
        path[i, j] = 1
    return np.asarray(path / path.sum(axis=1, keepdims=True))


def _accumulate(cost: Floats, stretch: float) -> Floats:
    # Steps along a row are a running minimum, once the row's running sum is taken out.
    along = (cost + stretch).cumsum(axis=-1)
    total = np.empty_like(cost)
    total[0] = along[0] + cost[0, ..., :1] - stretch
    for i in range(1, len(cost)):
        entry = total[i - 1] + cost[i] + stretch
        entry[..., 1:] = np.minimum(entry[..., 1:], total[i - 1, ..., :-1] + 2 * cost[i, ..., 1:])
        total[i] = along[i] + np.minimum.accumulate(entry - along[i], axis=-1)
    return total
