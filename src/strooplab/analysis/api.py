"""The public functions. Each takes a table of trials and gives a new table."""

import os
import re
import sys
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from strooplab.analysis.api_arguments import (
    PLAN,
    PathLike,
    asked_design,
    checked_summary,
    store_origin,
    store_rules,
    stored_plan,
    told_table,
)
from strooplab.analysis.core.design import (
    Asked,
    Names,
    planned_designs,
)
from strooplab.analysis.core.options import DEFAULTS, Options
from strooplab.analysis.core.short_runs import with_short_runs_flagged
from strooplab.analysis.results import tables
from strooplab.analysis.results.summary import plans_of
from strooplab.data import readers
from strooplab.data.readers.core.options import load_options
from strooplab.errors import StrooplabError, failure, nearest


def read_trials(
    paths: PathLike | Iterable[PathLike],
    options: readers.ReadOptions | PathLike | None = None,
    *,
    quiet: bool = False,
) -> pd.DataFrame:
    """The trials in files or folders, ours or another tool's. Doubts are Python warnings.

    Parameters
    ----------
    paths : path or list of paths
        Files, or folders of them.
    options : ReadOptions or path, optional
        How to read an unusual file, or a file from `--save-options`. An option that a message
        suggests, such as `unit='s'`, is a keyword of `ReadOptions`.
    quiet : bool
        Do not print on stderr how each column was read.

    Returns
    -------
    DataFrame
        A row per trial, practice included, in the trial file's columns and the study's own.

    Examples
    --------
    >>> from strooplab import analysis
    >>> trials = analysis.read_trials("data/sample")
    >>> sorted(trials["phase"].unique())
    ['practice', 'test']
    """
    if isinstance(options, str | os.PathLike):
        options = load_options(Path(options))
    if not isinstance(options, readers.ReadOptions | None):
        raise failure("analysis.api.read_options")
    several = [paths] if isinstance(paths, str | os.PathLike) else paths
    try:
        reading = readers.read([Path(path) for path in several], options or readers.ReadOptions())
    except StrooplabError as error:
        if not re.search(rf"\b({'|'.join(vars(readers.ReadOptions()))})=", str(error)):
            raise
        raise failure("analysis.api.keywords", error=error.message) from None
    reading = with_short_runs_flagged(reading)
    for note in () if quiet else reading.notes:
        print(note, file=sys.stderr)
    for warning in reading.warnings:
        warnings.warn(str(warning), stacklevel=2)
    plans = planned_designs(reading.records, ())
    if len(plans) == 1 and plans[0].files is None:
        # Plain lists, which pandas can copy along with the table and write to Parquet.
        plan, keep = plans[0], {name: list(values) for name, values in plans[0].keep.items()}
        named = {"within": list(plan.within), "between": list(plan.between), "keep": keep}
        reading.trials.attrs[PLAN] = {"study": plan.study, **named}
    store_rules(reading.trials, plans_of(reading))
    store_origin(reading)
    return reading.trials


def mark_trials(trials: pd.DataFrame, options: Options = DEFAULTS) -> pd.DataFrame:
    """Which trials count, and why the others do not.

    Parameters
    ----------
    trials : DataFrame
        From `read_trials`, or your own with `participant`, `condition`, `correct` and `rt_ms`.
    options : Options
        Which trials count.

    Returns
    -------
    DataFrame
        Every trial with its `status`, which is "kept" where its RT counts, and any `doubt`.

    Examples
    --------
    >>> from strooplab import analysis
    >>> trials = analysis.read_trials("data/sample")
    >>> marked = analysis.mark_trials(trials, analysis.Options(max_rt=900))
    >>> int(marked.query("status == 'kept'")["rt_ms"].gt(900).sum())
    0
    """
    return checked_summary(trials, options).marked


def condition_means(trials: pd.DataFrame, options: Options = DEFAULTS) -> pd.DataFrame:
    """Accuracy and mean RT.

    Parameters
    ----------
    trials : DataFrame
        From `read_trials`, or your own with `participant`, `condition`, `correct` and `rt_ms`.
    options : Options
        Which trials count.

    Returns
    -------
    DataFrame
        A row per variant and condition, as in `conditions.csv`.

    Examples
    --------
    >>> from strooplab import analysis
    >>> trials = analysis.read_trials("data/sample")
    >>> list(analysis.condition_means(trials).query("variant == 'stroop'")["condition"])
    ['congruent', 'neutral', 'incongruent']
    """
    return report_table(trials, "conditions", options)


def effects(trials: pd.DataFrame, options: Options = DEFAULTS) -> pd.DataFrame:
    """Interference, Stroop effect, facilitation and the games' scores, with intervals and tests.

    Parameters
    ----------
    trials : DataFrame
        From `read_trials`, or your own with `participant`, `condition`, `correct` and `rt_ms`.
    options : Options
        Which trials count.

    Returns
    -------
    DataFrame
        A row per variant and effect, as in `effects.csv`.

    Examples
    --------
    >>> from strooplab import analysis
    >>> trials = analysis.read_trials("data/sample")
    >>> list(analysis.effects(trials).query("variant == 'stroop'")["effect"])
    ['interference', 'stroop_effect', 'facilitation']
    """
    return report_table(trials, "effects", options)


def participant_effects(trials: pd.DataFrame, options: Options = DEFAULTS) -> pd.DataFrame:
    """Each person's effects, with intervals from their own trials.

    Parameters
    ----------
    trials : DataFrame
        From `read_trials`, or your own with `participant`, `condition`, `correct` and `rt_ms`.
    options : Options
        Which trials count.

    Returns
    -------
    DataFrame
        A row per variant, participant and effect, as in `participant_effects.csv`.

    Examples
    --------
    >>> from strooplab import analysis
    >>> trials = analysis.read_trials("data/sample")
    >>> list(analysis.participant_effects(trials).columns[:5])
    ['variant', 'participant', 'effect', 'rt_trials', 'ms']
    """
    return report_table(trials, "participant_effects", options)


def compare_variants(trials: pd.DataFrame, options: Options = DEFAULTS) -> pd.DataFrame:
    """Each pair of variants within participants, in ms and in proportion, with Holm's p.

    Parameters
    ----------
    trials : DataFrame
        From `read_trials`, or your own with `participant`, `condition`, `correct` and `rt_ms`.
    options : Options
        Which trials count.

    Returns
    -------
    DataFrame
        A row per pair and measure, as in `comparisons.csv`.

    Examples
    --------
    >>> from strooplab import analysis
    >>> trials = analysis.read_trials("data/sample")
    >>> list(analysis.compare_variants(trials)["measure"].unique())
    ['ms', 'proportion']
    """
    return report_table(trials, "comparisons", options)


def anova(
    trials: pd.DataFrame,
    within: Names = (),
    between: Names = (),
    *,
    people: pd.DataFrame | PathLike | None = None,
    keep: Mapping[str, object] | None = None,
    options: Options = DEFAULTS,
) -> pd.DataFrame:
    """The ANOVA of RT, log RT and errors. Anyone who is dropped is named in a Python warning.

    Parameters
    ----------
    trials : DataFrame
        From `read_trials`, or your own with `participant`, `condition`, `correct` and `rt_ms`.
    within, between : str or list of str
        Up to four factors in all: columns of `trials` or `people`, or `variant`, `session` (the
        person's nth) or `order`. With neither, the analysis that the trials' protocol planned.
    people : DataFrame or path, optional
        A row per `participant`, with further factors.
    keep : dict, optional
        Only trials with these values count, as in `{"role": "diagnostic"}`.
    options : Options
        Which trials count.

    Returns
    -------
    DataFrame
        A row per measure and effect, as in `anova.csv`.

    Examples
    --------
    >>> from strooplab import analysis
    >>> trials = analysis.read_trials("data/sample")
    >>> table = analysis.anova(trials, within=["condition", "variant"])
    >>> list(table.query("measure == 'rt_ms'")["effect"])
    ['condition', 'variant', 'condition:variant']
    """
    return told_table("anova", trials, asked_design(trials, within, between, people, keep), options)


def follow_ups(
    trials: pd.DataFrame,
    within: Names = (),
    between: Names = (),
    *,
    people: pd.DataFrame | PathLike | None = None,
    keep: Mapping[str, object] | None = None,
    options: Options = DEFAULTS,
) -> pd.DataFrame:
    """The contrasts that follow an ANOVA, with Holm's p within each family.

    Parameters
    ----------
    trials, within, between, people, keep, options
        As for `anova`.

    Returns
    -------
    DataFrame
        A row per measure and contrast, as in `follow_ups.csv`.

    Examples
    --------
    >>> from strooplab import analysis
    >>> trials = analysis.read_trials("data/sample")
    >>> table = analysis.follow_ups(trials, "condition", keep={"variant": "stroop"})
    >>> list(table.query("measure == 'rt_ms'")["contrast"])
    ['neutral − congruent', 'incongruent − congruent', 'incongruent − neutral']
    """
    return told_table(
        "follow_ups", trials, asked_design(trials, within, between, people, keep), options
    )


def cell_means(
    trials: pd.DataFrame,
    within: Names = (),
    between: Names = (),
    *,
    people: pd.DataFrame | PathLike | None = None,
    keep: Mapping[str, object] | None = None,
    options: Options = DEFAULTS,
) -> pd.DataFrame:
    """The mean of each cell of a design, with its within-person interval.

    Parameters
    ----------
    trials, within, between, people, keep, options
        As for `anova`.

    Returns
    -------
    DataFrame
        A row per measure and cell, with a column for each factor, as in `cell_means.csv`.

    Examples
    --------
    >>> from strooplab import analysis
    >>> trials = analysis.read_trials("data/sample")
    >>> table = analysis.cell_means(trials, "condition", keep={"variant": "stroop"})
    >>> list(table.query("measure == 'error'")["condition"])
    ['congruent', 'neutral', 'incongruent']
    """
    return told_table(
        "cell_means", trials, asked_design(trials, within, between, people, keep), options
    )


def report_table(trials: pd.DataFrame, name: str, options: Options = DEFAULTS) -> pd.DataFrame:
    """Any table that `strooplab analyze --out` writes.

    Parameters
    ----------
    trials : DataFrame
        From `read_trials`, or your own with `participant`, `condition`, `correct` and `rt_ms`.
    name : str
        Its file's name without `.csv`, such as "reliability" or "delta_plot".
    options : Options
        Which trials count.

    Returns
    -------
    DataFrame
        The table, with no rows if the trials do not have what it needs.

    Examples
    --------
    >>> from strooplab import analysis
    >>> trials = analysis.read_trials("data/sample")
    >>> analysis.report_table(trials, "delta_plot")["quantile"].unique().tolist()
    [0.1, 0.3, 0.5, 0.7, 0.9]
    """
    if name not in tables.TABLES:
        raise failure("analysis.api.no_table", nearest(name, tables.TABLES), name=name)
    asked = Asked(stored_plan(trials), hierarchical=name.startswith(("true_", "shrunken_")))
    asked = replace(asked, robustness=name == "robustness")
    return tables.table(checked_summary(trials, options, asked, records=True), name)
