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
from strooplab.data.readers.people_sheet import PeopleSheet, people_in, read_people
from strooplab.errors import failure
from strooplab.text.messages import Option

PathLike = str | os.PathLike[str]
PLAN = "strooplab_analysis"  # a key in the trials' `attrs`
RULES = "strooplab_plans"  # another. It holds JSON, since pandas copies `attrs` at every step
_PLANS = TypeAdapter(tuple[StudyPlan, ...])


def store_rules(trials: pd.DataFrame, plans: tuple[StudyPlan, ...]) -> None:
    if any(plan.analysis.has_rules for plan in plans):
        trials.attrs[RULES] = _PLANS.dump_json(plans).decode()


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
    trials: pd.DataFrame, options: Options, asked: Asked = NOTHING_ASKED
) -> Summary:
    if not isinstance(trials, pd.DataFrame):
        raise failure("analysis.api.no_dataframe")
    if not isinstance(options, Options):
        raise failure("analysis.api.options")
    plans = _PLANS.validate_json(trials.attrs.get(RULES, "[]"))
    if plans and "file" not in trials and not options.ignore_plan:
        raise failure("plan.no_file_column", option=Option("ignore_plan", True))
    return summarise(trials, options, asked=asked, plans=plans)
