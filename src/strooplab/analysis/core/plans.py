"""Each study's `[analysis]`, as its sessions stored it, and the rules that follow from it."""

import json
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from strooplab.analysis.core import columns
from strooplab.analysis.core.columns import Mask
from strooplab.analysis.core.options import Options
from strooplab.analysis.core.people import failed_attention
from strooplab.analysis.core.questionnaires import answers_of
from strooplab.store.record import FAILED, SessionRecord, colour_checks
from strooplab.store.row import SIMULATED
from strooplab.store.settings.factors import PlannedAnalysis
from strooplab.store.settings.fingerprint import changed_keys, fingerprint
from strooplab.store.settings.stored import stored_parts

LOW_ACCURACY = "low-accuracy"
_Records = Mapping[str, SessionRecord]  # by file


@dataclass(frozen=True)
class ProtocolVersion:
    fingerprint: str
    sessions: int
    changed: tuple[str, ...]  # the keys in which it differs from the version that has the plan


@dataclass(frozen=True, eq=False)
class StudyPlan:
    study: str
    analysis: PlannedAnalysis
    files: frozenset[str]
    versions: tuple[ProtocolVersion, ...]  # the one whose plan holds comes first
    excluded_files: Mapping[str, frozenset[str]]  # by reason. Accuracy needs the trials
    preregistered: str = ""  # the fingerprint in its preregistration, if that is known

    def rows(self, trials: pd.DataFrame) -> Mask:
        return columns.where(trials["file"], self.files.__contains__)

    def options(self, given: Options) -> Options:
        """The plan's trimming, but for what the user has given."""
        if given.ignore_plan:
            return given
        planned, overrides = planned_options(self.analysis), given.stated()
        ruled = planned.under(overrides.get("trim", planned.trim))
        return replace(given, **(ruled.stated() | overrides))

    def excludes(self, given: Options) -> tuple[str, ...]:
        return () if given.ignore_plan else self.analysis.exclude


def planned_options(analysis: PlannedAnalysis) -> Options:
    return Options(**analysis.model_dump(include={*Options.PLANNED}, exclude_none=True))


def rules(
    trials: pd.DataFrame, given: Options, plans: Sequence[StudyPlan]
) -> list[tuple[StudyPlan | None, Options, Mask]]:
    """Each study's trials with their options, and then those that no plan is about."""
    found: list[tuple[StudyPlan | None, Options, Mask]] = [
        (plan, plan.options(given), plan.rows(trials)) for plan in plans
    ]
    rest = ~np.logical_or.reduce([np.zeros(len(trials), bool), *(rows for *_, rows in found)])
    return [each for each in (*found, (None, given, rest)) if each[2].any()] or [
        (None, given, rest)
    ]


def study_plans(
    records: _Records, files: Collection[str], preregistered: str = ""
) -> tuple[StudyPlan, ...]:
    """Of the studies with an `[analysis]` that these files are of.

    Where a protocol was changed, the plan is that of the preregistered version, or else the first:
    a later one may have been written with the data in view.
    """
    present = {file: records[file] for file in files if file in records}
    if not (preregistered or any(own.protocol.get("analysis") for own in present.values())):
        return ()
    studies = _studies(present)
    plans = []
    for versions in studies:
        is_meant = preregistered in versions or not any(preregistered in s for s in studies)
        if plan := _plan(versions, preregistered if is_meant else ""):
            plans.append(plan)
    if len(plans) == 1 and plans[0].files.issuperset(present):
        # A file that has lost its JSON file is taken as the study's.
        return (replace(plans[0], files=frozenset(files)),)
    return tuple(plans)


def _studies(records: _Records) -> list[dict[str, dict[str, SessionRecord]]]:
    """Each study's sessions by fingerprint, the earliest first. A renamed protocol is the same."""
    studies: list[dict[str, dict[str, SessionRecord]]] = []
    study_of: dict[str, int] = {}  # by name and by fingerprint
    known: dict[str, str] = {}
    for file, record in sorted(records.items(), key=lambda pair: _turn(*pair)):
        if not (record.protocol and stored_parts(record)):
            continue
        if (text := json.dumps(record.design)) not in known:
            known[text] = fingerprint(record.design)
        number = study_of.get(record.study, study_of.get(known[text], len(studies)))
        study_of |= {record.study: number, known[text]: number}
        if number == len(studies):
            studies.append({})
        studies[number].setdefault(known[text], {})[file] = record
    return studies


def _turn(file: str, record: SessionRecord) -> tuple[float, str]:
    """Simulated sessions have invented dates, and their plan must not replace a real one."""
    return math.inf if record.source == SIMULATED else record.began, file


def _plan(versions: Mapping[str, _Records], preregistered: str) -> StudyPlan | None:
    first = {mark: next(iter(own.values())) for mark, own in versions.items()}
    written = {mark: stored_parts(own)[0].protocol.analysis for mark, own in first.items()}
    marks = sorted(versions, key=lambda mark: (mark != preregistered, written[mark] is None))
    if (analysis := written[marks[0]]) is None and not preregistered:
        return None
    analysis, leading = analysis or PlannedAnalysis.model_construct(), first[marks[0]]
    records = {file: record for own in versions.values() for file, record in own.items()}
    changes = [(), *(changed_keys(leading.design, first[mark].design) for mark in marks[1:])]
    return StudyPlan(
        leading.study,
        analysis,
        frozenset(records),
        tuple(
            ProtocolVersion(mark, len(versions[mark]), tuple(keys))
            for mark, keys in zip(marks, changes, strict=True)
        ),
        {why: frozenset(_files(why, records)) for why in analysis.exclude if why != LOW_ACCURACY},
        preregistered,
    )


def _files(reason: str, records: _Records) -> Iterable[str]:
    """An unfinished session goes alone, and a failed check takes all of the person's."""
    if reason == "unfinished":
        return (file for file, record in records.items() if record.finished is False)
    if reason == "attention":
        people = set(failed_attention(answers_of(records.values()).table))
    else:
        people = {who for who, how in colour_checks(records.values()).items() if how == FAILED}
    return (file for file, record in records.items() if record.participant in people)
