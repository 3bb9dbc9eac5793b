"""Who and what was tested, left out and why, and analysed. The methods are written from this.

Each trial is counted at the first step that takes it, and a session or a participant at the step
that takes their last test trial. So in each stage, the losses add up to the start less the end.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from strooplab.analysis.core import columns, trimming
from strooplab.analysis.core.columns import SESSION
from strooplab.analysis.core.options import Options
from strooplab.analysis.core.plans import StudyPlan
from strooplab.analysis.core.trimming import STATUSES, UNSCORED, Reason
from strooplab.analysis.results.dropout import before_any_trial
from strooplab.analysis.results.factorial import Factorial
from strooplab.data.readers import Reading
from strooplab.data.readers.core.removals import Removal
from strooplab.text.messages import Quoted, Text, listed, message

START, END = "start", "analysed"
COLUMNS = ["stage", "of", "step", "detail", "participants", "sessions", "trials"]
_VISIT = ["participant", "session"]
_PRACTICE, _BOT, _ANALYSED = Reason("practice"), Reason("bot"), Reason(END)
_NOBODY = ""  # in place of the participant of a bot's trials


@dataclass(frozen=True, kw_only=True)
class FlowStep:
    """The start of a stage, its end, or what one reason took in between.

    A loss is of whole participants, or else of whole sessions, or else of single trials.
    """

    stage: Literal["sample", "rts", "analysis", "effect"] = "sample"
    of: str = ""  # the number of the analysis, or the variant of the headline effect
    step: str  # START, END or the name of a reason
    detail: Text = ""
    participants: int = 0
    sessions: int = 0
    trials: int = 0
    affected: int = 0  # participants who lost any of these trials
    are_trials: bool = True  # rows that a filter took from another tool's file may be none

    @property
    def is_loss(self) -> bool:
        return self.step not in (START, END)


def trial_counts(
    reading: Reading, marked: pd.DataFrame, options: Options, plans: Sequence[StudyPlan]
) -> pd.DataFrame:
    """Every trial in the files, counted by session, `condition` and `reason`.

    `place` is the order in which the reasons apply. Those who withdrew are not among them.
    """
    excluded = columns.equals(marked, "status", "excluded")
    exclusions = trimming.exclusions(marked, options, plans)
    cases = {Reason(own): columns.equals(marked, "status", own) for own in UNSCORED[:2]}
    cases |= {reason: rows & excluded for reason, rows in exclusions.items()}
    cases |= {Reason(own): columns.equals(marked, "status", own) for own in UNSCORED[3:]}
    later = [*cases, _ANALYSED]
    codes = columns.labelled(marked, {str(n): rows for n, rows in enumerate(cases.values())}, END)
    keys = [*SESSION, "condition"]
    sizes = marked[keys].assign(code=codes.cat.codes).groupby([*keys, "code"], observed=True).size()
    rows = [
        (*own, later[code], n) for (*own, code), n in zip(sizes.index, sizes.tolist(), strict=True)
    ]
    # Filters come before the register, and a reader leaves both out before any status is given.
    removed = [each for each in reading.removed if each.reason != "withdrawn"]
    earlier = [_reason_of(each, options) for each in removed]
    rows += [
        (each.variant, each.participant, each.session, each.condition, reason, each.rows)
        for each, reason in zip(removed, earlier, strict=True)
    ]
    places = {r: n for n, r in enumerate(dict.fromkeys([_PRACTICE, _BOT, *earlier, *later]))}
    table = pd.DataFrame(rows, columns=[*keys, "reason", "trials"])
    return table.assign(
        participant=table["participant"].mask(table["reason"] == _BOT, _NOBODY),
        place=[places[reason] for reason in table["reason"]],
    )


def _reason_of(removal: Removal, options: Options) -> Reason:
    if removal.bot and not options.include_bots:
        return _BOT
    if removal.phase == "practice":
        return _PRACTICE
    detail: Text = ""
    if removal.column:
        values = listed(map(Quoted, removal.detail), 12, "or")
        detail = message("flow.filter", column=removal.column, values=values)
    elif removal.detail:
        detail = removal.detail[0]
    return Reason(removal.reason, detail, removal.are_trials)


def of_sample(counts: pd.DataFrame, reading: Reading) -> Iterator[FlowStep]:
    with_no_trial = before_any_trial(reading) - set(counts["participant"].unique())
    gone = {"withdrawn": reading.withdrawn, "no-trial": len(with_no_trial)}
    is_person = counts["participant"] != _NOBODY
    with_person, with_session = (
        is_person & (counts["place"] == counts.groupby(keys)["place"].transform("max"))
        for keys in (["participant"], _VISIT)
    )
    counts = counts.assign(unit=2 - with_person.astype(int) - with_session.astype(int))
    yield FlowStep(
        step=START,
        participants=counts.loc[is_person, "participant"].nunique() + sum(gone.values()),
        sessions=len(counts.loc[is_person, _VISIT].drop_duplicates()),
        trials=int(counts["trials"].sum()),
    )
    yield from (FlowStep(step=why, participants=n, affected=n) for why, n in gone.items() if n)
    for _, rows in counts.groupby(["place", "unit"]):
        reason, unit = rows["reason"].iloc[0], rows["unit"].iloc[0]
        people = rows[rows["participant"] != _NOBODY]
        yield FlowStep(
            step=reason.name,
            detail=reason.detail,
            participants=people["participant"].nunique() if unit == 0 else 0,
            sessions=len(people[_VISIT].drop_duplicates()) if unit < 2 else 0,
            trials=int(rows["trials"].sum()),
            affected=people["participant"].nunique(),
            are_trials=reason.are_trials,
        )
    if not (counts["reason"] == _ANALYSED).any():
        yield FlowStep(step=END)


def of_rts(steps: pd.DataFrame) -> Iterator[FlowStep]:
    """From the trials that count to those whose RT does. `steps` is the table `trial_status`."""
    count = steps.groupby("status", observed=False)["trials"].sum()
    *lost, kept = scored = [status for status in STATUSES if status not in UNSCORED]
    yield FlowStep(stage="rts", step=START, trials=int(count[scored].sum()))
    yield from (FlowStep(stage="rts", step=s, trials=int(count[s])) for s in lost if count[s])
    yield FlowStep(stage="rts", step=END, trials=int(count[kept]))


def of_analysis(number: int, result: Factorial) -> Iterator[FlowStep]:
    if not (cells := result.cells):
        return

    def step(name: str, people: int, trials: float, detail: Text = "") -> FlowStep:
        counts = {"participants": people, "trials": int(trials)}
        return FlowStep(stage="analysis", of=str(number), step=name, detail=detail, **counts)  # type: ignore[arg-type]

    yield step(START, len(cells.offered), sum(cells.offered.values()))
    reasons = defaultdict(list)
    for who, why in cells.dropped.items():
        reasons[why].append(cells.offered[who])
    yield from (step("incomplete", len(own), sum(own), why) for why, own in reasons.items())
    if others := sum(cells.offered[who] for who in cells.people) - cells.trials.sum():
        yield step("outside-design", 0, others)
    yield step(END, len(cells.people), cells.trials.sum())


def of_effects(effects: pd.DataFrame, people: Mapping[str, int]) -> Iterator[FlowStep]:
    """For each headline effect that some of its variant's `people` lack."""
    for variant, n in effects[["variant", "participants"]].to_numpy():
        everyone = int(people[variant])
        for name, count in ((START, everyone), ("no-effect", everyone - n), (END, n)):
            if n < everyone:
                yield FlowStep(stage="effect", of=variant, step=name, participants=int(count))


def as_table(steps: Iterable[FlowStep]) -> pd.DataFrame:
    rows = [[getattr(step, name) for name in COLUMNS] for step in steps]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"detail": "str"})


def stage_of(steps: Sequence[FlowStep], stage: str, of: str = "") -> list[FlowStep]:
    return [step for step in steps if (step.stage, step.of) == (stage, of)]


def as_recorded(counts: pd.DataFrame) -> pd.DataFrame:
    """The rows of `trial_counts` that are test trials of the sessions in the analysis.

    Of another tool's file, the rows that a filter took are not known to be trials.
    """
    tests = counts[[own != _PRACTICE and own.are_trials for own in counts["reason"]]]
    counting = tests.loc[tests["reason"] == _ANALYSED, SESSION].drop_duplicates()
    return tests.merge(counting, on=SESSION)
