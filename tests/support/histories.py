"""Histories over days that owe nothing to `strooplab simulate`, with five columns and no JSON."""

from random import Random

import numpy as np
import pandas as pd

from strooplab.analysis.trend.everyone import trend
from strooplab.analysis.trend.experiments import more_days, tag_effect
from strooplab.analysis.trend.links.association import association
from strooplab.analysis.trend.links.finding import links_in
from strooplab.data.readers import Reading, normalise
from strooplab.experiments.design.study import load_study, stored
from strooplab.store.diary.experiment import BLOCK, LONGEST, dealt_schedule
from strooplab.store.record import SessionRecord

# The ms that practice has still to gain in session t of n.
CURVES = {
    "none": lambda t, n: 0 * t,
    "exponential": lambda t, n: 180 * np.exp(-t / 8),
    "power": lambda t, n: 200 * (t + 1) ** -0.4,
    "linear": lambda t, n: 120 * (1 - t / n),
    "late drop": lambda t, n: 80 / (1 + np.exp((t - 0.6 * n) / 2.5)),
}
COSTS = {"congruent": -20, "neutral": 0, "incongruent": 70}


def spells(rng, shape, correlation):
    """AR(1) noise of SD 1 along the last axis."""
    noise = rng.normal(size=shape)
    for i in range(1, noise.shape[-1]):
        noise[..., i] = (
            correlation * noise[..., i - 1] + (1 - correlation**2) ** 0.5 * noise[..., i]
        )
    return noise


def histories(
    people,
    sessions,
    curve="power",
    *,
    bad=0.07,
    bad_ms=100,
    gaps=0.0,
    day_sd=15,
    trial_sd=150,
    lasting=0.0,
    seed=0,
):
    """The trials, and for each person and session whether it was a bad one."""
    rng, shape = np.random.default_rng(seed), (people, sessions)
    planted = rng.random(shape) < bad
    means = (
        rng.normal(650, 60, (people, 1)) + bad_ms * planted + day_sd * spells(rng, shape, lasting)
    )
    means += rng.uniform(0.6, 1.3, (people, 1)) * CURVES[curve](np.arange(sessions), sessions)
    days = np.cumsum(1 + (rng.random(shape) < gaps) * rng.integers(1, 8, shape), axis=1)
    return trials_of(means, days, trial_sd=trial_sd, seed=seed + 1), planted


def trials_of(means, days=None, *, trial_sd=100, trials=96, seed=0):
    """Skewed trials around a mean for each person (row) and session (column)."""
    rng, means = np.random.default_rng(seed), np.atleast_2d(means)
    days = np.indices(means.shape)[1] if days is None else np.atleast_2d(days)
    size = (*means.shape, trials)
    condition = np.broadcast_to(np.arange(trials) % len(COSTS), size)
    noise = 0.6 * rng.normal(size=size) + 0.8 * (rng.exponential(size=size) - 1)
    rt = means[..., None] + np.array(list(COSTS.values()))[condition] + trial_sd * noise
    dates = (np.datetime64("2030-01-01") + np.arange(days.max() + 1)).astype(str)
    people = [f"p{number:04}" for number in range(len(means))]
    return pd.DataFrame(
        {
            "participant": pd.Categorical.from_codes(np.indices(size)[0].ravel(), people),
            "session": pd.Categorical.from_codes(np.repeat(days, trials), dates),
            "condition": pd.Categorical.from_codes(condition.ravel(), list(COSTS)),
            "correct": (rng.random(rt.size) > 0.05).astype(int),
            "rt_ms": rt.ravel().round(1),
        }
    )


def trend_of(trials, keys=None):
    """`keys` gives the JSON file of a session, by its place among the sessions."""
    if keys is None:
        return trend(Reading(normalise(trials), (), (), {}))
    names = trials["session"].astype(str)
    records = {name: SessionRecord.of(keys(place)) for place, name in enumerate(names.unique())}
    return trend(Reading(normalise(trials.assign(file=names)), (), (), records))


def verdicts(trials, keys=None):
    return trend_of(trials, keys).sessions["task_verdict"].to_numpy(str)


def rates(trials, planted):
    """Of the sessions with a verdict: the ordinary ones flagged, and the bad ones found."""
    found = verdicts(trials).reshape(planted.shape)
    judged = found != "too-early"
    hits = found[judged & planted] == "slower"
    return (found[judged & ~planted] != "usual").mean(), hits.mean() if hits.size else np.nan


def scored_history(rts_ms, accuracy=0.95, seed=0):
    """The trend of 90 s of Stroop Squared a day, with this mean RT for each person and session."""
    rng, days, study = np.random.default_rng(seed), [], stored(load_study("stroop-squared"))
    rts_ms = np.atleast_2d(rts_ms)
    for (person, day), ms in np.ndenumerate(rts_ms):
        rts = ms * rng.lognormal(-0.03, 0.25, 200)
        rts = rts[np.cumsum(rts + 500) < 90_000]
        right = rng.random(len(rts)) < np.broadcast_to(accuracy, rts_ms.shape)[person, day]
        who = {"participant": f"p{person:04}", "session": str(np.datetime64("2030-01-01") + day)}
        days.append(pd.DataFrame({**who, "correct": right.astype(int), "rt_ms": rts}))
    trials = pd.concat(days, ignore_index=True).assign(
        variant="stroop-squared", condition="congruent"
    )
    return trend_of(trials, lambda _: study)


def tag_estimates(count, sessions, *, effect=0, lasting=0.0, habit=0.0, seed=0):
    """A tag's estimate in each of many histories, whose curves take turns."""
    rng, shape = np.random.default_rng(seed), (count, sessions)
    tagged = (spells(rng, shape, habit) > 0.25).astype(float)
    rts = 650 + 15 * spells(rng, shape, lasting) + rng.normal(0, 12, shape) + effect * tagged
    rts += 100 * (rng.random(shape) < 0.03)
    curves = [curve(np.arange(sessions), sessions) for curve in CURVES.values()]
    found = (association(rts[i] + curves[i % len(curves)], tagged[i]) for i in range(count))
    return [estimate for estimate in found if estimate]


def false_findings(count, columns, sessions=60, seed=0):
    """How many histories have a finding among columns of noise: as worded, and with each alone."""
    rng, found = np.random.default_rng(seed), []
    for _ in range(count):
        costs = 650 + 20 * spells(rng, sessions, 0.3) + 100 * (rng.random(sessions) < 0.05)
        days = pd.DataFrame({"task_cost": costs, "setup": 1, "hour": np.nan})
        noise = spells(rng, (columns, sessions), 0.3)
        links = links_in(days, {str(n): (pd.Series(x), True) for n, x in enumerate(noise)}, ())
        found.append([any(x.clear for x in own) for own in (links, [x.estimate for x in links])])
    return np.mean(found, axis=0)


def experiment_answers(count, *, effect=0, lasting=0.0, day_sd=15, bad=0.07, seed=0):
    """The answer of each of many experiments, and its days. Practice curves take turns."""
    rng, shape = np.random.default_rng(seed), (count, LONGEST)
    rts = 650 + day_sd * spells(rng, shape, lasting) + rng.normal(0, 15, shape)
    rts += 100 * (rng.random(shape) < bad)
    curves = [curve(np.arange(LONGEST), LONGEST) for curve in CURVES.values()]
    strata, found = np.arange(LONGEST) // BLOCK, []
    for i in range(count):
        dealt = np.array(list(dealt_schedule(Random(f"{seed}/{i}")))) == "1"
        own = rts[i] + curves[i % len(curves)] + effect * dealt
        days = next(
            n for n in range(BLOCK, LONGEST + 1, BLOCK) if not more_days(own[:n], strata[:n], n)
        )
        found.append((tag_effect(own[:days], dealt[:days], strata[:days]), days))
    return found
