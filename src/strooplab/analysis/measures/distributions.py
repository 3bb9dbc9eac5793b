"""Beyond the mean: delta plots, conditional accuracy and ex-Gaussian fits."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import special

from strooplab.analysis.core import columns
from strooplab.analysis.core.columns import PERSON, SESSION
from strooplab.analysis.core.contrasts import EFFECTS
from strooplab.analysis.core.stats import NO_SPREAD, Floats, one_sample

QUANTILES = (0.1, 0.3, 0.5, 0.7, 0.9)
BINS = 5
MIN_FOR_QUANTILES = 10
MIN_FOR_FIT = 25
CELL = [*SESSION, "condition"]
_CONDITIONS = ("congruent", "neutral", "incongruent")


def _cells_of(trials: pd.DataFrame, rt: str, least: int) -> pd.DataFrame:
    """The trials of those cells that have enough RTs."""
    wanted = trials[rt].notna() & columns.equals(trials, "condition", *_CONDITIONS)
    trials = trials.loc[wanted, [*CELL, "correct", rt]]
    return trials[trials.groupby(CELL, observed=True)[rt].transform("size") >= least]


def _deltas(scored: pd.DataFrame, headline: Mapping[str, str]) -> pd.DataFrame:
    """Each person's headline effect, `ms`, at five quantiles, whose mean RT is `rt`."""
    cells = _cells_of(scored, "kept_ms", MIN_FOR_QUANTILES).groupby(CELL, observed=True)["kept_ms"]
    quantiles = pd.concat(
        [cells.quantile(q).reset_index().assign(quantile=q) for q in QUANTILES], ignore_index=True
    )
    keys = [*PERSON, "quantile"]
    people = quantiles.groupby([*keys, "condition"], observed=True)["kept_ms"].mean().reset_index()
    people["effect"] = people["variant"].astype("str").map(headline)
    baselines = {e.name: min(e.weights, key=e.weights.__getitem__) for e in EFFECTS}
    baseline = people[people["condition"].astype("str") == people["effect"].map(baselines)]
    pairs = people[people["condition"] == "incongruent"].merge(baseline, on=[*keys, "effect"])
    return pairs.assign(
        ms=pairs["kept_ms_x"] - pairs["kept_ms_y"], rt=(pairs["kept_ms_x"] + pairs["kept_ms_y"]) / 2
    )


def delta_slope(scored: pd.DataFrame, headline: Mapping[str, str]) -> pd.DataFrame:
    """A t test of people's least-squares slopes, in ms of effect for each 100 ms of RT."""
    pairs, by = _deltas(scored, headline), ["variant", "effect"]
    keys = [*by, "participant"]
    rt = pairs["rt"] - pairs.groupby(keys, observed=True)["rt"].transform("mean")
    sums = pairs[keys].assign(xy=rt * pairs["ms"], xx=rt**2).groupby(keys, observed=True).sum()
    slopes = 100 * sums["xy"] / sums["xx"].where(sums["xx"] > NO_SPREAD)
    return one_sample(slopes.reset_index(name="slope"), by, "slope").rename(
        columns={"mean": "slope"}
    )


def delta_plot(scored: pd.DataFrame, headline: Mapping[str, str]) -> pd.DataFrame:
    """The headline effect at five quantiles of each person's RTs, averaged over people."""
    pairs, by = _deltas(scored, headline), ["variant", "effect", "quantile"]
    tests = one_sample(pairs, by, "ms")
    return tests[[*by, "participants"]].assign(
        rt_ms=pairs.groupby(by, observed=True)["rt"].mean().to_numpy(),
        ms=tests["mean"],
        ci_low_ms=tests["ci_low"],
        ci_high_ms=tests["ci_high"],
    )


def conditional_accuracy(scored: pd.DataFrame) -> pd.DataFrame:
    """Accuracy in each fifth of a cell's responses. Untrimmed, as fast errors are the point."""
    timed = (scored["rt_ms"] > 0) & ~columns.flagged(scored, "page-hidden")
    trials = _cells_of(scored[timed], "rt_ms", MIN_FOR_QUANTILES)
    cells = trials.groupby(CELL, observed=True)["rt_ms"]
    trials["bin"] = ((cells.rank(method="first") - 1) * BINS // cells.transform("size")) + 1
    keys = ["variant", "condition", "bin"]
    values = ["rt_ms", "correct"]
    sessions = trials.groupby([*keys, "participant", "session"], observed=True)[values].mean()
    groups = (
        sessions.groupby([*keys, "participant"], observed=True).mean().groupby(keys, observed=True)
    )
    table = groups.mean().rename(columns={"correct": "accuracy"})
    table.insert(0, "participants", groups.size())
    return table.reset_index().astype({"bin": int})


def ex_gaussian(scored: pd.DataFrame) -> pd.DataFrame:
    """μ, σ and τ for each person and condition: fitted per session, then averaged."""
    cells = _cells_of(scored, "kept_ms", MIN_FOR_FIT).groupby(CELL, observed=True)["kept_ms"]
    table = cells.size().reset_index(name="rt_trials")
    fits = np.reshape([fit_ex_gaussian(rts.to_numpy()) for _, rts in cells], (-1, 3))
    names = ["mu_ms", "sigma_ms", "tau_ms"]
    table[names] = fits
    groups = table.dropna().groupby([*PERSON, "condition"], observed=True)
    return groups[["rt_trials"]].sum().join(groups[names].mean()).reset_index()


def fit_ex_gaussian(rts: Floats) -> tuple[float, float, float]:
    """Maximum likelihood. σ and τ stay above 1% of the SD, where the likelihood is well behaved."""
    from scipy.optimize import minimize

    mean, sd = float(rts.mean()), float(rts.std())
    if sd < NO_SPREAD:
        return (np.nan, np.nan, np.nan)
    z = (rts - mean) / sd
    tau = float(np.clip(np.cbrt((z**3).mean() / 2), 0.3, 0.9))  # by the method of moments
    start = [-tau, np.log(1 - tau**2) / 2, np.log(tau)]
    scale = (np.log(0.01), np.log(3))
    # Not L-BFGS-B, whose BLAS threads make it five times slower on a busy machine.
    fit = minimize(_deviance, start, (z,), "TNC", jac=True, bounds=[(-5, 5), scale, scale])
    mu, log_sigma, log_tau = fit.x
    return (mean + sd * mu, sd * np.exp(log_sigma), sd * np.exp(log_tau))


def _deviance(parameters: Floats, x: Floats) -> tuple[float, Floats]:
    """Minus the mean log likelihood, and its gradient in μ, log σ and log τ."""
    mu, sigma, tau = parameters[0], np.exp(parameters[1]), np.exp(parameters[2])
    z, ratio = (x - mu) / sigma, sigma / tau
    log_cdf = special.log_ndtr(z - ratio)
    hazard = np.exp(-((z - ratio) ** 2) / 2 - log_cdf) / np.sqrt(2 * np.pi)
    mean_z, mean_hazard = z.mean(), hazard.mean()
    likelihood = -np.log(tau) - ratio * mean_z + ratio**2 / 2 + log_cdf.mean()
    gradient = [
        1 / tau - mean_hazard / sigma,
        ratio**2 - (hazard * z).mean() - ratio * mean_hazard,
        -1 + ratio * mean_z - ratio**2 + ratio * mean_hazard,
    ]
    return -float(likelihood), -np.array(gradient)
