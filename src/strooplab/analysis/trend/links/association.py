"""How a day's cost goes with something that was noted each day, once practice is allowed for.

Good and bad days come in spells, and so do habits, so plain regression finds far too many effects.
The cosine transform makes such noise nearly independent, with a variance for each frequency, and
generalised least squares becomes a weighted fit. Fits under many kinds of noise are averaged by
their restricted likelihood, which widens the interval by the doubt about the noise itself.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import special

from strooplab.analysis.core.stats import Floats

MIN_EACH = 5  # sessions with a tag and without it
MIN_SESSIONS = 14
_Z = 1.96
_FARTHEST_SDS = 3  # a day counts as lying at most so far from the fit
_TERMS = 6  # of the fit: the level, four for practice, and the tag

# Each kind of noise is white noise of variance 1, plus an AR(1) process and a random walk. A row
# holds the AR(1) process's correlation and variance, and the variance of the walk's step.
_SPELLS = [(0.0, 0.0)] * 6 + list(product((0.3, 0.55, 0.75, 0.9), (0.3, 1.0, 3.0, 12.0)))
_NOISES = np.array([(*spell, walk) for spell in _SPELLS for walk in (0, 0.003, 0.03, 0.3)])


@dataclass(frozen=True)
class Estimate:
    size: float
    se: float
    sessions: int

    @property
    def interval(self) -> tuple[float, float]:
        return self.size - _Z * self.se, self.size + _Z * self.se

    @property
    def p(self) -> float:
        """By the t distribution whose SD is `se`, since the far tails decide among many tags."""
        df = self.sessions - _TERMS
        return float(2 * special.stdtr(df, -abs(self.size) / self.se * (df / (df - 2)) ** 0.5))

    @property
    def clear(self) -> bool:
        """Whether the interval leaves out zero."""
        return abs(self.size) > _Z * self.se


def association(costs: Floats, noted: Floats) -> Estimate | None:
    """The cost per unit of `noted`, which is NaN where unknown. None on too few sessions."""
    known = np.flatnonzero(~np.isnan(noted))
    if len(known) < MIN_SESSIONS:
        return None
    noted = noted[known]
    if len(known) - np.unique(noted, return_counts=True)[1].max() < MIN_EACH:
        return None
    practice = np.column_stack([known, np.log1p(known), np.exp(-known / 4), np.exp(-known / 15)])
    basis, sizes, _ = np.linalg.svd(practice - practice.mean(axis=0), full_matrices=False)
    basis = basis[:, sizes > 1e-6]
    unit = noted.std()
    tag, rt = (noted - noted.mean()) / unit, costs[known] - costs[known].mean()
    # What practice explains entirely, such as a count of the days, cannot be told from it.
    if min(_unexplained(basis, tag), _unexplained(basis, rt)) < 1e-6:
        return None
    rt = _winsorised(rt, np.column_stack([np.ones(len(rt)), basis, tag]))
    terms = _cosine_transform(np.column_stack([basis, tag, rt]))

    variance = _spectra(len(known))
    width = terms.shape[1]
    products = (terms[:, :, None] * terms[:, None, :]).reshape(len(terms), -1)
    moments = ((1 / variance) @ products).reshape(-1, width, width)
    inverse = np.linalg.inv(moments[:, :-1, :-1])
    slopes = (inverse @ moments[:, :-1, -1:])[:, :, 0]
    left = np.maximum(moments[:, -1, -1] - (slopes * moments[:, :-1, -1]).sum(axis=1), 1e-12)
    df = len(terms) - (width - 1)
    fit = np.linalg.slogdet(inverse)[1] - np.log(variance).sum(axis=1) - df * np.log(left)
    weight = np.exp((fit - fit.max()) / 2)
    weight /= weight.sum()
    slope = weight @ slopes[:, -1]
    # The variance of a t distribution, so that 1.96 of its SDs hold close to 95%.
    doubt = left / (df - 2) * inverse[:, -1, -1] + (slopes[:, -1] - slope) ** 2
    return Estimate(float(slope / unit), float(np.sqrt(weight @ doubt) / unit), len(known))


def combined(estimates: Iterable[Estimate | None]) -> Estimate | None:
    """Estimates from different setups, weighted by precision. Their levels are never compared."""
    found = [estimate for estimate in estimates if estimate]
    if not found:
        return None
    precision = np.array([estimate.se**-2 for estimate in found])
    size = np.average([estimate.size for estimate in found], weights=precision)
    return Estimate(float(size), float(precision.sum() ** -0.5), sum(e.sessions for e in found))


def _winsorised(costs: Floats, terms: Floats) -> Floats:
    """With the days far from the fit drawn in, since one very bad day would hide any association.

    The fit includes the tag, so a large effect of its own stays whole. This is Huber's method.
    """
    inverse, drawn_in = np.linalg.pinv(terms), costs
    # Residuals are smaller than the noise, and their median size is 0.6745 of their SD.
    factor = _FARTHEST_SDS / 0.6745 * np.sqrt(len(costs) / (len(costs) - _TERMS))
    for _ in range(10):
        fit = terms @ (inverse @ drawn_in)
        limit = factor * np.median(np.abs(costs - fit))
        drawn_in = np.clip(costs, fit - limit, fit + limit)
    # Days that were drawn in say less, and the interval must be wider for it.
    return np.asarray(fit + (drawn_in - fit) / np.mean(drawn_in == costs))


def _unexplained(basis: Floats, values: Floats) -> float:
    return float(np.mean((values - basis @ (basis.T @ values)) ** 2))


def _cosine_transform(columns: Floats) -> Floats:
    """DCT-II of each column, without the constant term."""
    size = len(columns)
    mirrored = np.fft.rfft(np.vstack([columns, columns[::-1]]), axis=0)[1:size]
    turn = np.exp(-0.5j * np.pi * np.arange(1, size) / size)
    return np.asarray((mirrored * turn[:, None]).real / np.sqrt(2 * size))


def _spectra(size: int) -> Floats:
    """A row per kind of noise: its variance at each frequency."""
    cosine = np.cos(np.pi * np.arange(1, size) / size)
    correlation, spells, walk = _NOISES.T[:, :, None]
    lasting = spells * (1 - correlation**2) / (1 - 2 * correlation * cosine + correlation**2)
    return np.asarray(1 + lasting + walk / (2 - 2 * cosine))
