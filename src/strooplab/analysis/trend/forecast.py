"""What to expect of a session, given the earlier ones alone.

A session's mean is a level that practice lowers, plus the day's own deviation, plus the noise of
its trials. Nobody knows the shape of a person's practice, how far their level wanders or how much
their days differ, so there is a Kalman filter for each combination, and their forecasts are
weighted by how well each has forecast so far. A filter only ever looks back.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from strooplab.analysis.core.stats import Floats
from strooplab.analysis.trend.learning_curves import shapes

# Sizes are in the first session's `unit`.
_DAY_SDS = np.geomspace(0.008, 0.14, 14)
_TYPICAL_DAY_SD, _DAY_SD_DOUBT = 0.025, 0.8  # a log-normal prior
_DRIFTS = np.array([0.05, 0.25, 0.8])  # the level's step per session, in day SDs
_DRIFT_PRIOR = np.array([0.85, 0.13, 0.02])
_GAIN, _GAIN_SD = 0.17, 0.22  # the prior for what practice gains in 40 sessions
_RUST_SD = 0.004  # how far the level may move on each day without a session
_LONGEST_GAP = 120

# Bad days must not move the usual level. How often they come is learnt, starting from a guess that
# weighs as much as _BAD_SHARE_WORTH sessions.
_BAD_MEAN, _BAD_SD = 0.15, 0.06
_BAD_SHARE, _BAD_SHARE_WORTH, _LONGEST_MEMORY = 0.07, 14, 100
_ODD_DENSITY = 0.04  # the likelihood of a day that fits neither kind, as when a guest plays

# Old evidence fades, and no filter is ever ruled out, since people change.
_MEMORY, _REVIVAL = 0.99, 0.001

# A run of days on one side may be a new level. A gain is believed sooner than a loss, so that a
# bad week does not become the usual. Each day adds its distance in SDs, capped, less the slack.
_CAP, _SLACK, _FASTER_RUN, _SLOWER_RUN = 3.0, 1.0, 1.4, 11.0

_BATCH = 128


@dataclass(frozen=True)
class Series:
    """One measure of one person in one setup, by session."""

    mean: Floats
    trial_variance: Floats
    trials: Floats
    day: Floats
    unit: Floats  # about the size of the measure


@dataclass(frozen=True)
class Forecast:
    """The expected mean of each session, and its SD. Both are NaN for the first session."""

    mean: Floats
    sd: Floats


def forecasts(histories: Sequence[Series]) -> list[Forecast]:
    """Histories of similar length are filtered side by side. None affects another."""
    found: dict[int, Forecast] = {}
    waiting = sorted(range(len(histories)), key=lambda i: -len(histories[i].mean))
    while waiting:
        longest = len(histories[waiting[0]].mean)
        batch = [i for i in waiting[:_BATCH] if 2 * len(histories[i].mean) >= longest]
        padded = {
            field.name: np.array(
                [_padded(getattr(histories[i], field.name), longest) for i in batch]
            )
            for field in fields(Series)
        }
        mean, sd = _filtered(Series(**padded))
        for row, i in enumerate(batch):
            size = len(histories[i].mean)
            found[i] = Forecast(mean[row, :size], sd[row, :size])
        waiting = waiting[len(batch) :]
    return [found[i] for i in range(len(histories))]


def _padded(values: Floats, size: int) -> Floats:
    return np.concatenate([values, np.full(size - len(values), values[-1])])


class _Filters:
    """A row per history and a column per filter. Each tracks the level and the gain of practice."""

    def __init__(self, first: Floats, noise: Floats, sessions: int) -> None:
        steps = np.vstack([np.diff(shapes(sessions + 1)), np.zeros(sessions)])  # last: no practice
        grid = np.meshgrid(range(len(steps)), range(len(_DRIFTS)), _DAY_SDS, indexing="ij")
        shape, drift, day_sd = (axis.ravel() for axis in grid)
        self.steps, self.shape = steps.T.copy(), shape
        self.day_var, self.drift_var = day_sd**2, (_DRIFTS[drift] * day_sd) ** 2
        prior = np.exp(-0.5 * (np.log(day_sd / _TYPICAL_DAY_SD) / _DAY_SD_DOUBT) ** 2)
        prior *= _DRIFT_PRIOR[drift]
        self.prior = prior / prior.sum()
        ones = np.ones((len(first), len(prior)))
        self.level, self.level_var = first * ones, noise + self.day_var
        self.gain, self.gain_var, self.covariance = _GAIN * ones, _GAIN_SD**2 * ones, 0 * ones
        self.bad_share, self.seen = _BAD_SHARE * ones, _BAD_SHARE_WORTH
        self.evidence = ones
        self.weight = self.prior * ones

    def advance(self, session: int, away: Floats) -> None:
        step = self.steps[session - 1][self.shape]
        self.level += step * self.gain
        moved = self.covariance + step * self.gain_var
        self.level_var += step * (self.covariance + moved) + self.drift_var
        self.covariance = moved
        if away.any():
            # Time away may undo practice, or hide some that was done elsewhere.
            practice = (0.5 * np.minimum(away, 10) * step * self.gain) ** 2
            self.level_var += away * _RUST_SD**2 + practice

    def forecast(self, noise: Floats) -> tuple[Floats, Floats]:
        self.spread = self.level_var + self.day_var + noise
        mean = (self.weight * self.level).sum(axis=1, keepdims=True)
        sd = self.weight * np.sqrt(self.spread + (self.level - mean) ** 2)
        return mean, sd.sum(axis=1, keepdims=True)

    def hedge(self, value: Floats, moved: Floats) -> None:
        """Where the level may have moved to `value`, go halfway, and let the next day decide."""
        half = moved * (value - self.level) / 2
        self.level += half
        self.level_var += half**2

    def learn(self, value: Floats) -> None:
        error = value - self.level
        squared = error**2 / self.spread
        ordinary = (1 - self.bad_share) * _density(squared, self.spread)
        wide = self.spread + _BAD_SD**2
        bad = self.bad_share * _density((error - _BAD_MEAN) ** 2 / wide, wide)
        likelihood = ordinary + bad + _ODD_DENSITY
        self.seen = min(self.seen + 1, _LONGEST_MEMORY)
        self.bad_share += (bad / likelihood - self.bad_share) / self.seen
        # The day counts as far as it is likely to be an ordinary one.
        counts = ordinary / likelihood
        pull = counts * error / self.spread
        shrink = counts * (1 - (1 - counts) * squared) / self.spread
        self.level += pull * self.level_var
        self.gain += pull * self.covariance
        self.gain_var -= shrink * self.covariance**2
        left = 1 - shrink * self.level_var
        self.covariance *= left
        self.level_var *= left

        evidence = self.evidence**_MEMORY * likelihood
        evidence /= (evidence * self.prior).sum(axis=1, keepdims=True)
        self.evidence = (1 - _REVIVAL) * evidence + _REVIVAL
        self.weight = self.evidence * self.prior


def _density(squared: Floats, variance: Floats) -> Floats:
    return np.asarray(np.exp(-0.5 * np.minimum(squared, 200)) / np.sqrt(variance))


def _filtered(series: Series) -> tuple[Floats, Floats]:
    scale = series.unit[:, :1]
    # These arrays are indexed by session, and then hold a column with a row per history.
    values = (series.mean / scale).T[:, :, None]
    noise = (_earlier(series.trial_variance) / series.trials / scale**2).T[:, :, None]
    away = np.clip(np.diff(series.day, prepend=0) - 1, 0, _LONGEST_GAP).T[:, :, None]
    filters = _Filters(values[0], noise[0], len(values))
    mean, sd = np.full(values.shape, np.nan), np.full(values.shape, np.nan)
    run = np.zeros((len(scale), 2))
    sides, limits = np.array([-1, 1]), np.array([_FASTER_RUN, _SLOWER_RUN])
    for session in range(1, len(values)):
        filters.advance(session, away[session])
        mean[session], sd[session] = filters.forecast(noise[session])
        error = values[session] - mean[session]
        distance = sides * error / sd[session]
        run = np.maximum(run + np.minimum(distance, _CAP) - _SLACK, 0)
        filters.learn(values[session])
        if (moved := (run > limits).any(axis=1, keepdims=True)).any():
            filters.hedge(values[session], moved)
            run *= ~moved
    return mean[:, :, 0].T * scale, sd[:, :, 0].T * scale


def _earlier(variance: Floats, sessions: int = 10) -> Floats:
    """The mean of the last few sessions' variance. A day's own would rise with its mean."""
    total = np.cumsum(variance, axis=1)
    total[:, sessions:] -= total[:, :-sessions].copy()
    recent = total / np.minimum(np.arange(1, variance.shape[1] + 1), sessions)
    return np.hstack([recent[:, :1], recent[:, :-1]])
