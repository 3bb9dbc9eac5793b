"""What every page shares: the template's frame, its style and its tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

import jinja2
import pandas as pd

from strooplab import __version__
from strooplab.analysis.presentation.folder import GENERATOR
from strooplab.text import numbers

Record = Mapping[Any, Any]
MAX_ROWS = 600  # of a table, shared among its groups
LEAST_ROWS = 12  # that a group keeps, however many groups there are


@dataclass(frozen=True)
class ColumnView:
    title: str
    cell: Callable[[Record], str]
    numeric: bool = True


@dataclass(frozen=True)
class TableView:
    """For the macro `table` in parts.html."""

    columns: Sequence[ColumnView]
    groups: Sequence[tuple[str, Sequence[Sequence[str]]]]  # a heading, if any, and its rows
    left_out: int
    left_out_of: Mapping[str, int] = field(default_factory=dict)  # by heading

    def __bool__(self) -> bool:
        return bool(self.groups)


def words(title: str, key: str, names: Mapping[str, str] | None = None) -> ColumnView:
    return ColumnView(title, lambda row: (names or {}).get(row[key], str(row[key])), numeric=False)


def figure(title: str, key: str, style: Callable[[float], str] = numbers.number) -> ColumnView:
    return ColumnView(title, lambda row: style(row[key]))


def table(
    frame: pd.DataFrame, columns: Sequence[ColumnView], *, by: str | None = "variant"
) -> TableView:
    """The first rows of each value of `by`, under it as a heading, without the empty columns."""
    kept, cut = frame.head(MAX_ROWS), {}
    if by and len(frame) > MAX_ROWS:
        grouped = frame.groupby(by, observed=True, sort=False)
        most = max(MAX_ROWS // grouped.ngroups, LEAST_ROWS)
        kept = grouped.head(most)
        cut = {str(name): size - most for name, size in grouped.size().items() if size > most}
    records = kept.to_dict("records")
    shown = [
        column
        for column in columns
        if any(column.cell(row) not in ("", numbers.MISSING) for row in records)
    ]
    groups: dict[str, list[list[str]]] = {}
    for row in records:
        groups.setdefault(row[by] if by else "", []).append([column.cell(row) for column in shown])
    return TableView(shown, list(groups.items()), len(frame) - len(records), cut)


def text_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> TableView:
    """A table that the terminal shows too: a name, and then its figures."""
    # "ms" and symbols such as "p" keep their case.
    titles = [name if len(name) <= 2 else name[0].upper() + name[1:] for name in header]
    columns = [ColumnView(title, itemgetter(at), numeric=at > 0) for at, title in enumerate(titles)]
    return table(pd.DataFrame(rows), columns, by=None)


def render(template: str, package: str = __package__, **context: Any) -> str:
    """Fill a template from `package`/templates, which may extend base.html and use parts.html."""
    loaders = [jinja2.PackageLoader(name) for name in dict.fromkeys([package, __package__])]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template(template)
    return page.render(generator=GENERATOR, version=__version__, **context)
