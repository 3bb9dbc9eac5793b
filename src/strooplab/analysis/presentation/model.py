"""What a report is made of: sections of sentences, tables and figures.

Every text is a `Text` and every number a `Numeral`, so a renderer can give them in any language.
`page.py` renders the model as HTML, and `terminal.py` as plain text.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from strooplab.analysis.core.stats import Record
from strooplab.text import numbers as f
from strooplab.text.messages import Text, joined, message

MAX_ROWS = 600  # of a table, shared among its groups
LEAST_ROWS = 12  # that a group keeps, however many groups there are
Style = Literal["", "strong", "note", "warning", "simulated", "scope", "lead", "words", "pooling"]


@dataclass(frozen=True)
class Paragraph:
    text: Text
    style: Style = ""
    marked: bool = False  # it has **bold** and `code` in it, and so must hold no user's text


@dataclass(frozen=True)
class Heading:
    text: Text
    top: bool = False  # the one of the whole report


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Paragraph]


@dataclass(frozen=True)
class Notices:
    """Warnings, set off from the text around them."""

    title: Text
    lines: Sequence[Text]


@dataclass(frozen=True)
class Quotation:
    """Paragraphs to copy into a paper, whose statistical symbols are typeset."""

    paragraphs: Sequence[Text]


@dataclass(frozen=True)
class Drawing:
    """The place of a figure in `plots.py`. It is left out if the data have nothing to draw."""

    name: str
    caption: Text  # marked, as a paragraph may be


@dataclass(frozen=True)
class ColumnView:
    title: Text
    cell: Callable[[Record], Text]
    numeric: bool = True
    in_terminal: bool = True


@dataclass(frozen=True)
class TableView:
    columns: Sequence[ColumnView]
    groups: Sequence[tuple[Text, Sequence[Sequence[Text]]]]  # a heading, if any, and its rows
    left_out: int = 0
    left_out_of: Mapping[Text, int] = field(default_factory=dict)  # by heading
    file: str = ""  # the table in `results/tables.py` that has all the rows

    def __len__(self) -> int:
        return sum(len(rows) for _, rows in self.groups) + self.left_out


@dataclass(frozen=True)
class Folded:
    """What a reader opens by its title."""

    title: Text
    blocks: Sequence["ReportBlock"]


@dataclass(frozen=True)
class Section:
    """It starts folded, with its title and its `gist` in view."""

    name: str
    title: Text
    gist: Text
    blocks: Sequence["ReportBlock"]
    alarming: bool = False


ReportBlock = (
    Paragraph | Heading | Bullets | Notices | Quotation | Drawing | TableView | Folded | Section
)


@dataclass(frozen=True)
class Report:
    title: Text
    opening: Sequence[ReportBlock]
    body: Sequence[ReportBlock]


def explanation(*sentences: Text, style: Style = "") -> Paragraph:
    """A paragraph of the report's own words. Empty sentences are left out."""
    return Paragraph(joined(sentences), style, marked=True)


def folded(view: TableView, title: Text, most: int = 16) -> ReportBlock:
    """The table, which starts folded if it has over `most` rows."""
    if len(view) <= most:
        return view
    return Folded(message("report.table.folded", title=title, n=len(view)), [view])


def table(
    frame: pd.DataFrame, columns: Sequence[ColumnView], file: str = "", by: str | None = "variant"
) -> TableView:
    """The first rows of each value of `by`, under it as a heading, without the empty columns."""
    kept, cut = frame.head(MAX_ROWS), dict[Text, int]()
    if by and len(frame) > MAX_ROWS:
        grouped = frame.groupby(by, observed=True, sort=False)
        most = max(MAX_ROWS // grouped.ngroups, LEAST_ROWS)
        kept = grouped.head(most)
        cut = {name: size - most for name, size in Counter(frame[by]).items() if size > most}
    records = kept.to_dict("records")
    shown = [own for own in columns if any(own.cell(r) not in ("", f.MISSING) for r in records)]
    groups: dict[Text, list[list[Text]]] = {}
    for row in records:
        groups.setdefault(row[by] if by else "", []).append([column.cell(row) for column in shown])
    return TableView(shown, list(groups.items()), len(frame) - len(records), cut, file)
