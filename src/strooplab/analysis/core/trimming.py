"""Gives every trial a status: whether it counts at all, and whether its RT does."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from strooplab.analysis.core import columns
from strooplab.analysis.core.columns import PERSON, SESSION, Mask
from strooplab.analysis.core.options import DEFAULTS, Options
from strooplab.analysis.core.plans import LOW_ACCURACY, StudyPlan, rules
from strooplab.analysis.core.short_runs import SHORT_RUN
from strooplab.analysis.core.stats import MAD_TO_SD, NO_SPREAD, Floats
from strooplab.errors import failure, nearest
from strooplab.store.row import BROWSER, FAULTS
from strooplab.store.settings.factors import EXCLUSIONS
from strooplab.text.messages import Message, Text, joined, message

# In the order of the steps. The first that applies is a trial's status.
STATUSES = (
    *("practice", "bot", "excluded", SHORT_RUN, "unsure", "fault", "error", "no-rt"),
    *("page-hidden", "too-fast", "too-slow", "outlier", "kept"),
)
UNSCORED = ("practice", "bot", "excluded", SHORT_RUN, "unsure", "fault")
TRIMMED = ("too-fast", "too-slow", "outlier")

MAX_TRIMMED_SHARE = 0.2
MIN_GROUP_FOR_NORMS = 10
UNUSUAL_SPEED_SDS = 4.0
# In a browser, where nobody watches: the least SD of RTs over their mean, and how many it takes.
MIN_VARIATION, MIN_RTS_FOR_VARIATION = 0.04, 20
UNUSUAL_SPEED_FACTOR = 1.5  # at the least, since a small group can have a tiny MAD by chance


@dataclass(frozen=True)
class Reason:
    """Why trials are left out. messages/flow.toml words it by its name."""

    name: str
    detail: Text = ""
    are_trials: bool = True  # rows that a filter took from another tool's file may be none


def mark(
    trials: pd.DataFrame, given: Options = DEFAULTS, plans: Sequence[StudyPlan] = ()
) -> pd.DataFrame:
    """A reader's trials, every one, with the columns `status` and `doubt`.

    `doubt` says why the participant is flagged in this variant, and is mostly empty.
    """
    trials, options = columns.in_order(trials), shared_options(trials, given, plans)
    ruled_out = np.logical_or.reduce(list(_ruled_out(trials, given, plans).values()))
    trials = trials.assign(status=_by_study(trials, given, plans, ruled_out))
    trials = trials.assign(doubt=_doubts(trials, options))
    if flagged := _flagged(trials, options):
        unwanted = np.logical_or.reduce([ruled_out, *flagged.values()])
        trials = trials.assign(status=_by_study(trials, given, plans, unwanted))
    return trials


def shared_options(trials: pd.DataFrame, given: Options, plans: Sequence[StudyPlan]) -> Options:
    """Those of all the trials or, where studies differ in theirs, those of trials with no plan."""
    first, *others = {options for _, options, _ in rules(trials, given, plans)}
    return given if others else first


def exclusions(
    marked: pd.DataFrame, given: Options, plans: Sequence[StudyPlan] = ()
) -> dict[Reason, Mask]:
    """The trials that get the status `excluded`. They count for the first reason that has them."""
    return _ruled_out(marked, given, plans) | _flagged(marked, shared_options(marked, given, plans))


def _ruled_out(
    trials: pd.DataFrame, given: Options, plans: Sequence[StudyPlan]
) -> dict[Reason, Mask]:
    """By the plans, and then by name: the analyst takes only those whom the rules have left."""
    found: dict[Reason, Mask] = {}
    gone = np.zeros(len(trials), bool)
    for why, plan in product(EXCLUSIONS, plans):
        if why not in plan.excludes(given):
            continue
        if why == LOW_ACCURACY:
            least, own = plan.options(given).min_accuracy, plan.rows(trials)
            reason = Reason(why, message("terms.doubt.accuracy", percent=100 * least))
            rows = own & (accuracy(trials, given, own & ~gone) < least)
        else:
            reason = Reason(why)
            rows = columns.where(trials["file"], plan.excluded_files[why].__contains__)
        found[reason], gone = found.get(reason, rows) | rows, gone | rows
    return found | {Reason("named"): _named(trials, given.exclude)}


def _flagged(marked: pd.DataFrame, options: Options) -> dict[Reason, Mask]:
    doubts = filter(None, marked["doubt"].cat.categories if options.exclude_flagged else ())
    return {
        Reason("flagged", reasons_in(doubt, options)): columns.equals(marked, "doubt", doubt)
        for doubt in doubts
    }


def accuracy(trials: pd.DataFrame, options: Options, among: Mask) -> Floats:
    """For each trial, its participant's share of right answers in those of `among` that count."""
    counts = ~np.logical_or.reduce(list(_unscored(trials, options, ~among).values()))
    people = trials["correct"].where(counts).groupby(trials["participant"], observed=True)
    return np.asarray(people.transform("mean"), float)


def _by_study(
    trials: pd.DataFrame, given: Options, plans: Sequence[StudyPlan], excluded: Mask
) -> pd.Series:
    """The statuses, with each study trimmed by its own rule."""
    (_, first, _), *others = rules(trials, given, plans)
    found = status(trials, first, excluded)
    for _, options, rows in others:
        if options != first:
            found = found.mask(rows, status(trials, options, excluded))
    return found


def scored(marked: pd.DataFrame) -> pd.DataFrame:
    """The trials that count, with `kept_ms`: the RT if it counts too, else NaN."""
    trials = marked.assign(kept_ms=marked["rt_ms"].where(marked["status"] == "kept"))
    unscored = columns.equals(marked, "status", *UNSCORED)
    return trials[~unscored] if unscored.any() else trials


def _unscored(trials: pd.DataFrame, options: Options, excluded: Mask) -> dict[str, Mask]:
    return {
        "practice": columns.equals(trials, "phase", "practice"),
        "bot": columns.filled(trials, "bot") & (not options.include_bots),
        "excluded": excluded,
        SHORT_RUN: columns.flagged(trials, SHORT_RUN) & (not options.include_short),
        "unsure": np.isnan(trials["correct"].to_numpy()),
        "fault": np.logical_or.reduce([columns.flagged(trials, flag) for flag in FAULTS]),
    }


def status(trials: pd.DataFrame, options: Options, excluded: Mask) -> pd.Series:
    rt, correct = trials["rt_ms"].to_numpy(), trials["correct"].to_numpy()
    simple = columns.equals(trials, "condition", "simple")
    low_ms = np.where(simple, options.simple_low_ms, options.low_ms)
    cases = _unscored(trials, options, excluded) | {
        "error": correct == 0,
        "no-rt": ~(rt > 0) | columns.equals(trials, "condition", "nogo"),
        "page-hidden": columns.flagged(trials, "page-hidden"),
        # The mad rule is Hedge, Powell and Sumner's, who drop an RT at the limit too.
        "too-fast": rt <= low_ms if options.trim == "mad" else rt < low_ms,
        "too-slow": rt > options.high_ms,
    }
    left = trials["rt_ms"].mask(np.logical_or.reduce(list(cases.values())))
    return columns.labelled(trials, cases | {"outlier": _outliers(trials, left, options)}, "kept")


def _outliers(trials: pd.DataFrame, rt: pd.Series, options: Options) -> Mask:
    if options.spreads is None:
        return np.zeros(len(trials), dtype=bool)
    cell = trials.groupby([*SESSION, "condition"], observed=True).ngroup()
    if options.trim == "sd":
        spread = rt.groupby(cell).transform("std")
        beyond = (rt - rt.groupby(cell).transform("mean")).abs() > options.spreads * spread
    else:
        above = rt - rt.groupby(cell).transform("median")
        spread = MAD_TO_SD * above.abs().groupby(cell).transform("median")
        beyond = above >= options.spreads * spread
    # With no spread, as in a cell of one trial, the rule would remove everything.
    return np.asarray(beyond & (spread > NO_SPREAD))


def _named(trials: pd.DataFrame, participants: Sequence[str]) -> Mask:
    known = trials["participant"].cat.categories
    for name in participants:
        if name not in known:
            hint = (
                nearest(name, known)
                if len(known) <= 30
                else message("analysis.people.names_are_text")
            )
            raise failure("analysis.people.unknown", hint, name=name)
    return columns.equals(trials, "participant", *participants)


def _doubts(marked: pd.DataFrame, options: Options) -> pd.Series:
    kept = columns.equals(marked, "status", "kept")
    groups = (
        marked[PERSON]
        .assign(
            trials=~columns.equals(marked, "status", *UNSCORED),
            errors=columns.equals(marked, "status", "error"),
            trimmed=columns.equals(marked, "status", *TRIMMED),
            kept=kept,
            total_ms=marked["rt_ms"].where(kept, 0),
            squares=marked["rt_ms"].where(kept, 0) ** 2,
            unwatched=kept & columns.equals(marked, "source", BROWSER),
        )
        .groupby(PERSON, observed=True)
    )
    people = groups.sum()
    trials = people["trials"].where(people["trials"] > 0)
    trimmed = people["trimmed"] / (people["trimmed"] + people["kept"])
    # On a log scale, as people's mean RTs are skewed too.
    speed = (people["total_ms"] / people["kept"]).map(np.log)
    offset = speed - speed.groupby("variant", observed=True).transform("median")
    distances = offset.abs().groupby("variant", observed=True)
    limit = UNUSUAL_SPEED_SDS * MAD_TO_SD * distances.transform("median")
    limit = limit.clip(lower=math.log(UNUSUAL_SPEED_FACTOR))
    limit = limit.where(distances.transform("count") >= MIN_GROUP_FOR_NORMS)
    inaccurate = (trials - people["errors"]) / trials < options.min_accuracy
    relative_variance = people["squares"] * people["kept"] / people["total_ms"] ** 2 - 1
    even = (people["unwatched"] >= MIN_RTS_FOR_VARIATION) & (relative_variance < MIN_VARIATION**2)
    holds = np.c_[inaccurate, trimmed > MAX_TRIMMED_SHARE, offset > limit, -offset > limit, even]
    names = np.array(list(_reasons(options)))
    doubts = pd.Categorical(["; ".join(names[row]) for row in holds])
    return pd.Series(doubts.take(groups.ngroup().to_numpy()), index=marked.index)


def _reasons(options: Options) -> dict[str, Message]:
    """Why a participant may be flagged, by the English that the column `doubt` holds."""
    reasons = (
        message("terms.doubt.accuracy", percent=100 * options.min_accuracy),
        message("terms.doubt.trimmed", share=MAX_TRIMMED_SHARE),
        message("terms.doubt.slow"),
        message("terms.doubt.fast"),
        message("terms.doubt.even"),
    )
    return {str(reason): reason for reason in reasons}


def reasons_in(doubt: str, options: Options) -> Message:
    """A cell of the column `doubt`, for any language."""
    return joined((_reasons(options)[each] for each in doubt.split("; ") if each), "; ")


def steps(marked: pd.DataFrame) -> pd.DataFrame:
    """How many trials of each variant ended in each status."""
    counts = marked.groupby(["variant", "status"], observed=True).size()
    return counts.reset_index(name="trials")
