"""Renders sentences and tables as text in the terminal."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from rich import box, text
from rich.console import Console
from rich.table import Table

from strooplab.analysis.core.labels import SIMULATED_NOTE
from strooplab.analysis.presentation.model import Heading, TableView
from strooplab.analysis.presentation.overview import overview
from strooplab.analysis.presentation.sentences import caveats, robustness
from strooplab.analysis.presentation.sentences.finding import finding
from strooplab.analysis.results.summary import Summary
from strooplab.text import numbers as f
from strooplab.text.messages import Text, joined, message
from strooplab.text.wording import TERMINAL, Edge, worded

_STYLES = {"note": "dim", "warning": "yellow", "simulated": "bold magenta"}
_IN_ASCII = str.maketrans("−–×“”’ε₁₀²█", '--x""\'e102#') | str.maketrans({"η": "eta", "α": "alpha"})
_BAR_LETTERS = 44
_edge: ContextVar[Edge] = ContextVar("edge", default=TERMINAL)


@contextmanager
def worded_for(edge: Edge) -> Iterator[None]:
    """Whatever this module prints inside this is in the edge's language."""
    earlier = _edge.set(edge)
    try:
        yield
    finally:
        _edge.reset(earlier)


def plain_console() -> Console:
    """A console that never reads users' text as markup."""
    return Console(markup=False, highlight=False, emoji=False)


def print_summary(summary: Summary, console: Console | None = None) -> None:
    console, after_table = console or plain_console(), False
    for block in overview(summary):
        if isinstance(block, TableView):
            print_view(console, block)
            after_table |= bool(block)
            continue
        if after_table or isinstance(block, Heading):
            console.print()
        style = "bold" if isinstance(block, Heading) else _STYLES.get(block.style, "")
        print_line(console, block.text, style)
        after_table = False


def print_brief(summary: Summary, console: Console | None = None) -> None:
    """The plain finding, with two bars for each variant."""
    console, found = console or plain_console(), finding(summary)
    if summary.simulated:
        print_line(console, SIMULATED_NOTE, _STYLES["simulated"])
    for warning in caveats.unlike(summary):
        print_line(console, message("common.warning", text=warning), _STYLES["warning"])
    print_line(console, found.sentence, "bold")
    longest = max((ms for each in found.variants for ms in each.rt_ms.values()), default=1)
    for each in found.variants:
        console.print()
        if len(found.variants) > 1:
            print_line(console, each.sentence)
        _print_bars(console, each.rt_ms, longest)
    if len(found.variants) < 2 or len(summary.sessions["participant"].unique()) > 1:
        console.print()
        print_line(console, found.detail)
    for line in robustness.conclusions(summary):
        print_line(console, line)
    if doubts := caveats.doubts(summary):
        print_line(console, message("report.brief.warnings", n=len(doubts)), _STYLES["warning"])


def _print_bars(console: Console, rt_ms: Mapping[str, int], longest: int) -> None:
    bars = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
    for condition, ms in rt_ms.items():
        bar = "█" * round(_BAR_LETTERS * ms / max(longest, 1))
        colour = "red" if condition == "incongruent" else "green"
        bars.add_row(
            _printable(message(f"report.brief.{condition}"), console),
            _printable(joined([bar, f.number(ms), "ms"]), console, colour),
        )
    console.print(bars)


def print_view(console: Console, view: TableView) -> None:
    shown = {at: column for at, column in enumerate(view.columns) if column.in_terminal}
    rows = [[row[at] for at in shown] for _, rows in view.groups for row in rows]
    header = [column.title for column in shown.values()]
    print_table(
        console, header, rows, [at for at, own in enumerate(shown.values()) if not own.numeric]
    )


def print_line(console: Console, line: Text, style: str = "") -> None:
    console.print(_printable(line, console, style), soft_wrap=True)


def print_table(
    console: Console,
    header: Sequence[Text],
    rows: Sequence[Sequence[Text]],
    names: Collection[int] = (0,),
) -> None:
    """The columns of `names` align left, and numbers right. Those with no value are dropped."""
    if not rows:
        return
    shown = [i for i in range(len(header)) if any(row[i] != f.MISSING for row in rows)]
    cells = [{i: _printable(row[i], console) for i in shown} for row in rows]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
    for i in shown:
        # Folded, never cut: half a number is a wrong number.
        table.add_column(
            _printable(header[i], console),
            justify="left" if i in names else "right",
            overflow="fold",
            min_width=None if i in names else max(len(row[i]) for row in cells),
        )
    for row in cells:
        table.add_row(*row.values())
    console.print()
    console.print(table, crop=False)


def _printable(line: Text, console: Console, style: str = "") -> text.Text:
    """Without control characters, and within what the terminal can encode."""
    plain = "".join(c if c.isprintable() or c == "\n" else " " for c in worded(line, _edge.get()))
    if not console.encoding.startswith("utf"):
        plain = plain.translate(_IN_ASCII)
    return text.Text(plain.encode(console.encoding, "replace").decode(console.encoding), style)
