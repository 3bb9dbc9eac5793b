"""The look of every figure, and how one is saved. `plots.py` draws them."""

import calendar
import io
import math
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from textwrap import wrap
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.dates import ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import Formatter, ScalarFormatter

from strooplab.analysis.presentation.folder import GENERATOR
from strooplab.text.locales import locale_of
from strooplab.text.messages import Text, message
from strooplab.text.numbers import Numeral
from strooplab.text.wording import TERMINAL, Edge, worded

WIDTH_INCHES = 7.2  # two columns of a journal
NARROW_INCHES = 3.6  # on a phone, this makes the letters as large as the page's notes
_STAMP_INCHES = 0.2
LONGEST_LABEL = 80  # letters
_PNG_DPI = 200
INK, MUTED, FAINT = "#1c2330", "#667085", "#e4e7ec"
# Okabe and Ito's colours, which the common colour deficiencies keep apart.
BLUE, VERMILION, GREEN, ORANGE, PURPLE = "#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7"
CONDITIONS = {"congruent": (GREEN, "o"), "neutral": (MUTED, "s"), "incongruent": (VERMILION, "^")}

_STYLE: dict[Any, Any] = {
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "font.size": 8.5,
    "text.color": INK,
    "text.parse_math": False,  # a $ in a user's name is a $
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,  # not bold: each font takes a PDF a fifth of a second to embed
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    # Text stays text, for editors and for journals' checks.
    "svg.fonttype": "none",
    "svg.hashsalt": "strooplab",
    "pdf.fonttype": 42,
}
_edge: ContextVar[Edge] = ContextVar("edge", default=TERMINAL)
_labels: ContextVar[Mapping[str, str] | None] = ContextVar("labels", default=None)


@contextmanager
def styled(
    *, narrow: bool = False, edge: Edge = TERMINAL, labels: Mapping[str, str] | None = None
) -> Iterator[None]:
    """Draw and save inside this. It overrides the user's own matplotlibrc."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        matplotlib.rcParams["figure.figsize"] = (NARROW_INCHES if narrow else WIDTH_INCHES, 1)
        # The browser has the letters that our font lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        warnings.filterwarnings("ignore", "Matplotlib currently does not support")
        earlier = _edge.set(edge), _labels.set(labels)
        try:
            yield
        finally:
            _edge.reset(earlier[0])
            _labels.reset(earlier[1])


def say(text: Text) -> str:
    """In the language of the figure that is being drawn."""
    return worded(text, _edge.get())


def label(name: str, usual: Text, most: int = 28) -> str:
    """What the user wants in place of a name, or else its usual text, shortened."""
    own = (_labels.get() or {}).get(name)
    return short(usual, most) if own is None else short(own, LONGEST_LABEL)


def axis_label(name: str) -> str:
    return name and label(name, message(f"report.axis.{name}"), LONGEST_LABEL)


def is_narrow() -> bool:
    """Whether the figure that is being drawn is for a phone."""
    return bool(matplotlib.rcParams["figure.figsize"][0] == NARROW_INCHES)


def letters_across() -> int:
    """How many letters fit beside a y axis."""
    return 40 if is_narrow() else 88


def panels_across(count: int) -> int:
    return 1 if is_narrow() else 2 if count == 4 else min(count, 3)


def new_figure(height: float, *, simulated: bool) -> Figure:
    size = (NARROW_INCHES if is_narrow() else WIDTH_INCHES, height + _STAMP_INCHES * simulated)
    figure = Figure(figsize=size, layout="constrained")
    if simulated:
        figure.suptitle(
            say(message("report.figure.simulated")), x=0.995, ha="right", color="#a3337f", size=8
        )
    return figure


def panels(
    titles: Sequence[str], *, simulated: bool, height: float = 2.2, share_x: bool = False
) -> tuple[Figure, list[Axes]]:
    """A titled panel for each name, up to three in a row. All have one y axis."""
    across = panels_across(len(titles))
    height *= 0.8 if is_narrow() else 1
    down = math.ceil(len(titles) / across)
    figure = new_figure(down * height + 0.5, simulated=simulated)
    grid = list(figure.subplots(down, across, squeeze=False, sharey=True, sharex=share_x).flat)
    for axes in grid[len(titles) :]:
        axes.remove()
    for axes, title in zip(grid, titles, strict=False):
        axes.set_title(wrapped(title, len(titles)))
        axes.tick_params(labelbottom=True)  # also above a place that no panel fills
    return figure, grid[: len(titles)]


def wrapped(text: str, panels: int) -> str:
    """In lines that fit above one of so many panels."""
    room = letters_across() * 5 // 6 // panels_across(panels)  # a title has larger letters
    return "\n".join(
        part for line in text.split("\n") for part in wrap(line, room, break_on_hyphens=False)
    )


def legend(figure: Figure, entries: Mapping[Any, Line2D]) -> None:
    """Add a strip for the legend, above the panels and below the stamp on simulated data."""
    labels = [short(name, LONGEST_LABEL) for name in entries]
    columns = min(len(labels), max((letters_across() + 12) // (max(map(len, labels)) + 5), 1))
    spacing: dict[str, Any] = {"borderaxespad": 0, "handlelength": 1.4, "columnspacing": 1.2}
    key = figure.legend(entries.values(), labels, loc="upper center", ncols=columns, **spacing)
    strip = key.get_window_extent().height / figure.dpi
    height = figure.get_figheight() + strip
    figure.set_figheight(height)
    figure.set_layout_engine("constrained", rect=(0, 0, 1, 1 - strip / height))
    key.set_bbox_to_anchor((0.5, 1 - _STAMP_INCHES * bool(figure.get_suptitle()) / height))


def short(text: Text, most: int = 28) -> str:
    name = "".join(letter if letter.isprintable() else " " for letter in say(text))
    return name if len(name) <= most else f"{name[: most - 1]}…"


def saved(figure: Figure, suffix: str) -> bytes:
    """As `svg`, `pdf` or `png`. It holds no date, so the same data give the same bytes."""
    _respell_ticks(figure)
    if engine := figure.get_layout_engine():
        # Left to savefig, the layout would cost a whole extra drawing for each format.
        engine.execute(figure)
        figure.set_layout_engine(None)
    file = io.BytesIO()
    date = "Date" if suffix == "svg" else "CreationDate"
    figure.savefig(
        file,
        format=suffix,
        dpi=_PNG_DPI if suffix == "png" else "figure",
        metadata={"Creator": GENERATOR, date: None},
    )
    return file.getvalue()


def _respell_ticks(figure: Figure) -> None:
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        formatter = axis.get_major_formatter()
        if isinstance(formatter, ScalarFormatter | ConciseDateFormatter):
            axis.set_major_formatter(_RespelledTicks(formatter))


class _RespelledTicks(Formatter):
    """Matplotlib's own numbers and dates, with the language's decimal mark and months."""

    def __init__(self, english: Formatter) -> None:
        self._english = english

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self._respelled(self._english(x, pos))

    def format_ticks(self, values: list[float]) -> list[str]:
        return list(map(self._respelled, self._english.format_ticks(values)))

    def get_offset(self) -> str:
        return self._respelled(self._english.get_offset())

    def _respelled(self, text: str) -> str:
        own = locale_of(_edge.get().language).months["stand-alone"]["abbreviated"]
        months = {calendar.month_abbr[number]: name for number, name in own.items()}
        return re.sub(r"[A-Za-z]+", lambda word: months.get(word[0], word[0]), say(Numeral(text)))


def inline(svg: bytes, name: str) -> str:
    """An SVG file as an element of a page, with ids that no other figure has."""
    text = svg.decode()
    text = re.sub(r"<metadata>.*?</metadata>", "", text[text.index("<svg") :], flags=re.DOTALL)

    def own_ids(tag: re.Match[str]) -> str:
        unnamed = re.sub(r' xmlns(:\w+)?="[^"]*"', "", tag[0])
        return re.sub(r'( id="|href="#|url\(#)', rf"\1{name}-", unnamed)

    return re.sub(r"<[^>]+>", own_ids, text)
