"""Drop-out from an online study, in sentences and as a section of the report."""

from collections.abc import Iterator

import pandas as pd

from strooplab.analysis.core.stats import ALPHA, Record
from strooplab.analysis.presentation.model import (
    ColumnView,
    Paragraph,
    ReportBlock,
    Section,
    explanation,
    folded,
    table,
)
from strooplab.analysis.presentation.sentences.phrases import named
from strooplab.analysis.results import dropout
from strooplab.analysis.results.summary import Summary
from strooplab.text import numbers as f
from strooplab.text.messages import Message, Text, joined, listed, message


def sentences(summary: Summary) -> Iterator[Message]:
    """For each study, how many began and finished, and whether that differs between its groups."""
    for study, rows in (studies := summary.dropout.groupby("study")):
        counts = dropout.by_group(rows)
        finished, stopped = map(int, counts.sum())
        began = finished + stopped
        numbers = {"began": began, "finished": finished, "stopped": stopped}
        key = "dropout.counts_not_withdrawn" if summary.reading.withdrawn else "dropout.counts"
        lines = [message(key, **numbers, share=f.percent(stopped / began))]
        if untested := int(rows.loc[rows["stage"] == "start", "participants"].sum()):
            lines.append(message("dropout.untested", n=untested))
        said = joined([*lines, *_between_groups(rows)])
        yield named(str(study), said) if studies.ngroups > 1 else said


def _between_groups(rows: pd.DataFrame) -> Iterator[Message]:
    if pd.isna(p := rows["p"].iloc[0]):
        return
    counts = dropout.by_group(rows)
    groups = [
        message("dropout.of_group", group=group, stopped=stopped, began=finished + stopped)
        for group, finished, stopped in counts.itertuples()
    ]
    test = message("dropout.exact" if len(counts) == 2 else "dropout.drawn", n=dropout.RESAMPLES)
    key = "dropout.differs" if p < ALPHA else "dropout.alike"
    yield message(key, groups=listed(groups, 20), test=test, p=f.p_is(p))


def warnings(summary: Summary) -> Iterator[Message]:
    for _, rows in summary.dropout.query(f"p < {ALPHA}").groupby("study"):
        yield joined([*_between_groups(rows), message("dropout.bias")])


def section(summary: Summary, finishers: pd.DataFrame) -> Iterator[Section]:
    blocks: list[ReportBlock] = []
    gist, *others = [*sentences(summary)] or [message("dropout.who")]
    if len(summary.dropout):
        blocks += [*map(Paragraph, others), explanation(message("dropout.about")), _stages(summary)]
    if len(finishers):
        columns = [
            ColumnView(message("dropout.head.participant"), lambda row: row["participant"], False),
            ColumnView(
                message("dropout.head.session"), lambda row: row["session"][:16].replace("T", " ")
            ),
            ColumnView(message("dropout.head.minutes"), lambda row: f.tenths(row["minutes"])),
        ]
        view = table(finishers, columns, "finished", by=None)
        blocks += [explanation(message("dropout.paying")), folded(view, message("dropout.who"), 0)]
    if blocks:
        yield Section("dropout", message("dropout.title"), gist, blocks, any(warnings(summary)))


def _stages(summary: Summary) -> ReportBlock:
    def stage(row: Record) -> Text:
        return message(f"dropout.stage.{row['stage']}", variant=summary.title(row["variant"]))

    rows = summary.dropout
    keys = ["study", "group"] if rows["study"].nunique() > 1 else ["group"]
    columns = [
        ColumnView(message("dropout.head.stage"), stage, numeric=False),
        ColumnView(message("flow.head.participants"), lambda row: f.number(row["participants"])),
        ColumnView(
            message("dropout.head.share"),
            lambda row: f.percent(row["participants"] / row["began"], 0),
        ),
    ]
    headings = [" · ".join(filter(None, own)) for own in rows[keys].to_numpy()]
    return table(rows.assign(heading=headings), columns, "dropout", by="heading")
