"""From the arguments of the public functions to a summary."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd
from pydantic import TypeAdapter

from strooplab.analysis.core.design import (
    NOTHING_ASKED,
    AnalysisDesign,
    Asked,
    Names,
)
from strooplab.analysis.core.options import Options
from strooplab.analysis.core.plans import StudyPlan
from strooplab.analysis.presentation.sentences import anova_findings
from strooplab.analysis.results import tables
from strooplab.analysis.results.summary import Summary, summarise
from strooplab.data.readers import Reading, normalise
from strooplab.data.sheets.people import PeopleSheet, people_in, read_people
from strooplab.errors import failure
from strooplab.text.messages import Option

PathLike = str | os.PathLike[str]
PLAN = "strooplab_analysis"  # a key in the trials' `attrs`
RULES = "strooplab_plans"  # another. It holds JSON, since pandas copies `attrs` at every step
ORIGIN = "strooplab_origin"  # and a third
_PLANS = TypeAdapter(tuple[StudyPlan, ...])


def store_rules(trials: pd.DataFrame, plans: tuple[StudyPlan, ...]) -> None:
    if any(plan.analysis.has_rules for plan in plans):
        trials.attrs[RULES] = _PLANS.dump_json(plans).decode()


class _Origin(str):
    """What was read with the trials. Copies of the table share it, and a saved one has none of it.

    It is a text because Parquet takes only JSON in `attrs`.
    """

    reading: Reading  # its trials are only the names of the files

    def __deepcopy__(self, memo: object) -> "_Origin":
        return self

    def __reduce__(self) -> tuple[type[str], tuple[()]]:
        return str, ()


def store_origin(reading: Reading) -> None:
    origin = _Origin()
    origin.reading = replace(reading, trials=reading.trials[["file"]].drop_duplicates())
    reading.trials.attrs[ORIGIN] = origin


def _with_origin(trials: pd.DataFrame, asked: Asked) -> Reading | pd.DataFrame:
    """The trials with their sessions' records, unless some of them came from elsewhere."""
    origin = trials.attrs.get(ORIGIN)
    if not isinstance(origin, _Origin) or "file" not in trials:
        return trials
    reading, files = origin.reading, set(trials["file"].unique())
    if not files <= set(reading.trials["file"]):
        return trials
    filtered = (record for file, record in reading.records.items() if file not in files)
    return replace(
        reading,
        trials=normalise(trials, any_conditions=asked.design is not None),
        records={file: record for file, record in reading.records.items() if file in files},
        without_trials=(*reading.without_trials, *filtered),
    )


def stored_plan(trials: pd.DataFrame) -> AnalysisDesign | None:
    """The protocol's planned analysis, if `read_trials` found one."""
    if not (plan := getattr(trials, "attrs", {}).get(PLAN)):
        return None
    design = AnalysisDesign.of(plan["within"], plan["between"], plan["keep"])
    return replace(design, planned=True, study=plan["study"])


def asked_design(
    trials: pd.DataFrame,
    within: Names,
    between: Names,
    people: pd.DataFrame | PathLike | None,
    keep: Mapping[str, object] | None,
) -> Asked:
    if isinstance(within, Options) or isinstance(between, Options):
        raise failure("analysis.api.by_keyword")
    design = (
        AnalysisDesign.of(within, between, keep)
        if within or between or keep
        else stored_plan(trials)
    )
    if design is None:
        raise failure("analysis.api.no_factors")
    return Asked(design, people_of(people))


def people_of(people: pd.DataFrame | PathLike | None) -> PeopleSheet | None:
    if isinstance(people, pd.DataFrame):
        return people_in(people)
    return None if people is None else read_people(Path(people))


def told_table(name: str, trials: pd.DataFrame, asked: Asked, options: Options) -> pd.DataFrame:
    summary = checked_summary(trials, options, asked)
    results = summary.factorials
    for warning in (*summary.people.warnings, *anova_findings.omissions(results)):
        warnings.warn(str(warning), stacklevel=3)
    return tables.table(summary, name)


def checked_summary(
    trials: pd.DataFrame, options: Options, asked: Asked = NOTHING_ASKED, *, records: bool = False
) -> Summary:
    if not isinstance(trials, pd.DataFrame):
        raise failure("analysis.api.no_dataframe")
    if not isinstance(options, Options):
        raise failure("analysis.api.options")
    plans = _PLANS.validate_json(trials.attrs.get(RULES, "[]"))
    if plans and "file" not in trials and not options.ignore_plan:
        raise failure("plan.no_file_column", option=Option("ignore_plan", True))
    whole = _with_origin(trials, asked) if records else trials
    return summarise(whole, options, asked=asked, plans=plans)
