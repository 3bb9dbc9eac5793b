"""A methods paragraph, from the data and from the protocol saved beside them."""

from collections.abc import Iterator
from itertools import chain

import pandas as pd

from strooplab import __version__
from strooplab.analysis.core import columns
from strooplab.analysis.core.columns import SESSION
from strooplab.analysis.core.labels import SIMULATED_NOTE
from strooplab.analysis.core.setups import shown_words
from strooplab.analysis.core.short_runs import SHORT_RUN
from strooplab.analysis.core.trimming import TRIMMED
from strooplab.analysis.presentation import factorial_text, further_text
from strooplab.analysis.presentation.sentences.procedure import Taken, procedure
from strooplab.analysis.results.summary import Summary
from strooplab.store.record import SessionRecord
from strooplab.store.row import BODY
from strooplab.text import numbers as f
from strooplab.text.english import counted, listed


def methods(summary: Summary) -> list[str]:
    """Paragraphs on the sample, the procedure if it is known, and the analysis."""
    if not summary.variants:
        return []
    paragraphs = [
        _sample(summary),
        procedure(_sessions(summary)),
        [*_selection(summary), *_tests(summary)],
    ]
    return list(filter(None, map(" ".join, paragraphs)))


def _sessions(summary: Summary) -> Iterator[Taken]:
    """For each participant's session that counts, its record, which may be empty.

    A game's file is shared by its players, and only its rows tell which words they saw.
    """
    scored = summary.scored
    number = scored["file"].cat.codes
    words = shown_words(scored, number.to_numpy())
    sessions = scored[["participant", "session", "file"]].assign(number=number)
    for row in sessions.drop_duplicates(["participant", "session"]).to_dict("records"):
        record = summary.reading.records.get(row["file"]) or SessionRecord()
        yield Taken(record, row["participant"], words[row["number"]])


def _sample(summary: Summary) -> Iterator[str]:
    if summary.simulated:
        yield SIMULATED_NOTE
    people = summary.sessions.groupby("participant", observed=True).size()
    sessions = (
        "one session" if people.max() == 1 else f"{_span(people.min(), people.max())} sessions"
    )
    each = " each" if len(people) > 1 else ""
    yield f"The data are from {counted(len(people), 'participant')}, with {sessions}{each}."
    per_session = summary.session_cells.groupby(SESSION, observed=True)["trials"].sum()
    designs: dict[str, list[str]] = {}
    for variant, rows in summary.conditions.groupby("variant", observed=True):
        trials = per_session.loc[variant]
        shares = rows["trials"] / rows["trials"].sum()
        mix = ", ".join(f"{s:.0%} {c}" for s, c in zip(shares, rows["condition"], strict=True))
        design = f"{_span(trials.min(), trials.max())} test trials ({mix})"
        designs.setdefault(design, []).append(str(variant))
    for design, variants in designs.items():
        yield f"A session of {listed(variants, 12)} had {design}."
    if inputs := sorted(set(columns.text(summary.scored, "input").unique()) - {"", BODY}):
        yield f"Responses were given by {listed(inputs)}."


def _span(low: int, high: int) -> str:
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def _selection(summary: Summary) -> Iterator[str]:
    count = summary.steps.groupby("status", observed=False)["trials"].sum()
    left_out = {
        "practice": "practice trial",
        "bot": "bot trial",
        "unsure": "unsure answer",
        "fault": "technically faulty trial",
    }
    if dropped := [counted(count[key], noun) for key, noun in left_out.items() if count[key]]:
        yield f"We left out {listed(dropped)}."
    excluded = summary.marked["participant"][columns.equals(summary.marked, "status", "excluded")]
    if len(excluded):
        doubts = summary.marked["doubt"][excluded.index].unique()
        reasons = sorted({reason for doubt in doubts for reason in doubt.split("; ") if reason})
        why = f" (flagged for: {'; '.join(reasons)})" if reasons else ""
        yield f"We excluded data of {counted(excluded.nunique(), 'participant')}{why}."
    in_class = any(record.lesson for record in summary.reading.records.values())
    if in_class:
        yield "Any runs that were dropped in class are not part of these data."
    elif not len(excluded) and not count[SHORT_RUN] and not summary.reading.left_out:
        yield "No participant was excluded."
    if aside := len(summary.reading.left_out):
        yield f"We left out {counted(aside, 'session')} that had been set aside."
    if count[SHORT_RUN]:
        short = summary.marked[columns.equals(summary.marked, "status", SHORT_RUN)]
        runs = counted(len(short[SESSION].drop_duplicates()), "run")
        yield f"By a rule set in advance, we left out {runs} with under half of the test trials."
    yield "Accuracy counts all test trials, and a miss is an error."
    if count["page-hidden"]:
        yield f"We discarded {counted(count['page-hidden'], 'RT')} recorded on a hidden page."
    if (trimmed := count[list(TRIMMED)].sum()) or count["kept"]:
        share = f.percent(trimmed / (trimmed + count["kept"]))
        removed = "" if summary.options.trim == "none" else f", which removed {trimmed:,} ({share})"
        yield f"RTs of correct trials were {summary.trimming_rule}{removed}."
        yield (
            "They were averaged per session, per participant and over participants, in that order."
        )
    if unlike := dict.fromkeys(setup.variant for setup in summary.setups):
        yield (
            f"The sessions of {listed(unlike, 12)} did not all run alike. They were analysed "
            "pooled and for each setup apart, and reliability only within a setup."
        )


def _tests(summary: Summary) -> Iterator[str]:
    each = (factorial_text.methods(own, bool(summary.planned)) for own in summary.factorials)
    yield from dict.fromkeys(chain.from_iterable(each))
    people = summary.effects["participants"]
    if (people > 1).any():
        yield "Effects were tested by two-sided paired t tests, with 95% intervals and Cohen’s dz."
    if (people == 1).any():
        yield "An effect of one participant was tested by Welch’s t test on their trials."
    if len(summary.comparisons):
        yield (
            "Variants were compared within participants, in ms and in proportion to the baseline "
            "RT, with Holm’s correction over the pairs on each scale."
        )
    if len(summary.order_effects):
        yield (
            "On both scales, the interaction of variant and order was split into the place in the "
            "session and the remaining carry-over. Each had an F test with the Greenhouse-Geisser "
            "correction, and Holm’s correction ran over these terms."
        )
    yield from further_text.methods(summary)
    reliability = pd.concat(each.reliability for each in summary.with_setups)
    if (splits := reliability["splits"].max()) > 0:
        yield (
            f"Split-half reliability is the mean correlation over {splits:,.0f} random splits, "
            "with the Spearman-Brown correction."
        )
    if reliability["retest_icc"].notna().any():
        yield (
            "Test-retest reliability is ICC(2,1) between each participant’s first two sessions"
            f"{' of one setup' * bool(summary.setups)}."
        )
    yield f"The analysis used strooplab {__version__}."
