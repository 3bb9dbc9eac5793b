"""Differences in RT between kinds of trial, for each person and then for the group.

RTs are averaged per session, per participant and over participants, in that order.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pandas as pd

from strooplab.analysis.core.columns import PERSON, SESSION
from strooplab.analysis.core.stats import one_sample, t_test
from strooplab.text.messages import Text, message

T = TypeVar("T")


@dataclass(frozen=True)
class Contrast:
    name: str
    label: Text
    weights: Mapping[str, int]  # by level; the level weighted -1 is the baseline


def difference(name: str, label: Text, level: str, baseline: str) -> Contrast:
    return Contrast(name, label, {level: 1, baseline: -1})


EFFECTS = (
    difference("interference", message("terms.effect.interference"), "incongruent", "neutral"),
    difference("stroop_effect", message("terms.effect.stroop_effect"), "incongruent", "congruent"),
    difference("facilitation", message("terms.effect.facilitation"), "neutral", "congruent"),
)
IN_MS = {"mean": "ms", "sd": "sd_ms", "ci_low": "ci_low_ms", "ci_high": "ci_high_ms"}


def in_turn(factor: str, levels: Iterable[T]) -> tuple[T, ...]:
    """A factor's levels such that each difference is a later one less an earlier one.

    Two variants are subtracted the other way round, as in `comparisons`, so that no pair is shown
    in both directions.
    """
    return tuple(levels)[:: -1 if factor == "variant" else 1]


def session_cells(scored: pd.DataFrame, level: pd.Series) -> pd.DataFrame:
    """Counts and RT moments per session and level. Trials whose level is NaN are passed over."""
    trials = scored[[*SESSION, "correct", "kept_ms"]].assign(level=level)
    if level.hasnans:
        trials = trials[level.notna()]
    groups = trials.groupby([*SESSION, "level"], observed=True)
    cells = groups["kept_ms"].agg(["size", "count", "mean", "var"])
    cells.columns = pd.Index(["trials", "rt_trials", "mean_rt_ms", "variance"])
    return cells.assign(correct=groups["correct"].sum()).reset_index()


def person_cells(cells: pd.DataFrame, keys: list[str] = PERSON) -> pd.DataFrame:
    """Sessions averaged, with the sampling variance of that mean and its share of Welch's df."""
    by = [*keys, "level"]
    free = (cells["rt_trials"] - 1).clip(lower=0)
    cells = cells.assign(free=free, squares=cells["variance"] * free)
    pooled = cells.groupby(by, observed=True)[["squares", "free"]].transform("sum")
    # A session with one RT has no variance of its own, and borrows the person's.
    variance = cells["variance"].fillna(pooled["squares"] / pooled["free"])
    error = (variance / cells["rt_trials"]).where(cells["rt_trials"] > 0)
    groups = cells.assign(
        error=error, welch=error**2 / free.where(free > 0, pooled["free"])
    ).groupby(by, observed=True)
    sessions = groups["mean_rt_ms"].count()
    people = groups[["trials", "correct", "rt_trials"]].sum()
    return people.assign(
        accuracy=people["correct"] / people["trials"],
        mean_rt_ms=groups["mean_rt_ms"].mean(),
        error=groups["error"].sum(min_count=1) / sessions**2,
        welch=groups["welch"].sum(min_count=1) / sessions**4,
    ).reset_index()


def group_cells(people: pd.DataFrame, keys: Sequence[str] = ("variant",)) -> pd.DataFrame:
    """Each level's accuracy over all trials, and its mean RT over participants."""
    by = [*keys, "level"]
    rts = one_sample(
        people.assign(se=np.sqrt(people["error"]), df=people["error"] ** 2 / people["welch"]),
        by,
        "mean_rt_ms",
    )
    groups = people.groupby(by, observed=True)
    counts = groups[["trials", "correct", "rt_trials"]].sum().reset_index()
    return counts[by].assign(
        participants=groups.size().to_numpy(),
        trials=counts["trials"],
        accuracy=counts["correct"] / counts["trials"],
        rt_trials=counts["rt_trials"],
        mean_rt_ms=rts["mean"],
        sd_ms=rts["sd"],
        ci_low_ms=rts["ci_low"],
        ci_high_ms=rts["ci_high"],
    )


def person_effects(
    people: pd.DataFrame, contrasts: Iterable[Contrast], keys: list[str] = PERSON
) -> pd.DataFrame:
    """Each contrast for each person who had trials of all its levels, with Welch's interval."""
    contrasts = list(contrasts)
    weights = pd.DataFrame(
        [(c.name, level, w, len(c.weights)) for c in contrasts for level, w in c.weights.items()],
        columns=["effect", "level", "weight", "levels"],
    ).astype({"effect": pd.CategoricalDtype([c.name for c in contrasts])})
    terms = people.astype({"level": "str"}).merge(weights, on="level")
    weight, baseline = terms["weight"], terms["weight"] < 0
    groups = terms.assign(
        ms=weight * terms["mean_rt_ms"],
        error_cost=-weight * terms["accuracy"],
        baseline_ms=terms["mean_rt_ms"].where(baseline, 0),
        baseline_error=terms["error"].where(baseline, 0),
    ).groupby([*keys, "effect"], observed=True)
    summed = ["rt_trials", "ms", "error", "welch", "error_cost", "baseline_ms", "baseline_error"]
    sums = groups[summed].sum(skipna=False)[groups.size() == groups["levels"].first()]
    se = np.sqrt(sums["error"])
    test = t_test(sums["ms"], se, sums["error"] ** 2 / sums["welch"])
    ratio = sums["ms"] / sums["baseline_ms"]
    # The delta method, for (a - b) / b = a / b - 1.
    ratio_error = sums["error"] + ((1 + ratio) ** 2 - 1) * sums["baseline_error"]
    return (
        sums[["rt_trials", "ms"]]
        .assign(se=se, ci_low_ms=test["ci_low"], ci_high_ms=test["ci_high"])
        .assign(t=test["t"], df=test["df"], p=test["p"], error_cost=sums["error_cost"])
        .assign(proportion=ratio, proportion_se=np.sqrt(ratio_error) / sums["baseline_ms"])
        .reset_index()
    )


def group_effects(effects: pd.DataFrame) -> pd.DataFrame:
    """Paired t over participants. With one, the interval and test are their own."""
    by = ["variant", "effect"]
    tests = one_sample(effects, by, "ms")
    errors = one_sample(effects[[*by, "error_cost"]], by, "error_cost")
    return tests.rename(columns=IN_MS).assign(
        proportion=effects.groupby(by, observed=True)["proportion"].mean().to_numpy(),
        error_cost=errors["mean"],
        error_cost_ci_low=errors["ci_low"],
        error_cost_ci_high=errors["ci_high"],
        error_cost_p=errors["p"],
        error_cost_t=errors["t"],
        error_cost_df=errors["df"],
    )
