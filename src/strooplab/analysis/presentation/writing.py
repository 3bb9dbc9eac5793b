"""Writes the report's folder: the page, its tables and its figures."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from markupsafe import Markup

from strooplab.analysis.core.columns import USED
from strooplab.analysis.core.options import DEFAULTS, Options
from strooplab.analysis.presentation import figures, folder, page, plots, sections
from strooplab.analysis.results import tables
from strooplab.analysis.results.summary import Summary, summarise
from strooplab.data.readers import read
from strooplab.data.tables import write_csv
from strooplab.store.drafts import replacing
from strooplab.text.wording import TERMINAL, Edge

Progress = Callable[[int, int], None]  # steps done, and how many there are


@dataclass(frozen=True)
class _Files:
    html: str
    tables: dict[str, pd.DataFrame]
    figures: dict[tuple[str, str], bytes]  # by name and format


def analyse_files(paths: Iterable[Path], out: Path, options: Options = DEFAULTS) -> Summary:
    """Read trial files, and write their report into the folder `out`."""
    folder.check(out)
    summary = summarise(read(list(paths), columns=USED), options, resample=True)
    write_report(summary, out)
    return summary


def write_report(
    summary: Summary, out: Path, progress: Progress | None = None, edge: Edge = TERMINAL
) -> Path:
    """Write the page, the tables and the figures, and return the page's path."""
    folder.check(out)
    report = _build(summary, progress, edge)
    frames = {folder.table_path(out, name): t for name, t in report.tables.items() if len(t)}
    files = {folder.figure_path(out, *key): content for key, content in report.figures.items()}
    files[folder.report_path(out)] = report.html.encode()
    for path, frame in frames.items():
        write_csv(frame, path)
    for path, content in files.items():
        with replacing(path) as draft:
            draft.write_bytes(content)
    # What an earlier report left would pass for part of this one.
    for path in set(folder.outputs(out)) - frames.keys() - files.keys():
        if folder.is_ours(path):
            path.unlink()
    return folder.report_path(out)


def _build(summary: Summary, progress: Progress | None, edge: Edge) -> _Files:
    summary = summary.resampled()
    steps = len(tables.TABLES) + len(plots.PLOTS)
    tell = progress or (lambda *_: None)
    frames = {}
    drawn: dict[tuple[str, str], bytes] = {}
    for done, name in enumerate(tables.TABLES):
        tell(done, steps)
        frames[name] = tables.table(summary, name)
    inline: dict[str, Markup] = {}
    for done, plot in enumerate(plots.PLOTS, len(frames)):
        tell(done, steps)
        name = plot.__name__
        with figures.styled(edge=edge):
            if not (figure := plot(summary, frames)):
                continue
            drawn |= {(name, kind): figures.saved(figure, kind) for kind in folder.FIGURE_FORMATS}
        inline[name] = Markup(figures.inline(drawn[name, "svg"], name))
        # Shrunk to a phone, the wide drawing would have letters of 6 px.
        with figures.styled(narrow=True, edge=edge):
            if figure := plot(summary, frames):
                narrow = figures.saved(figure, "svg")
                inline[name] += Markup(figures.inline(narrow, f"{name}-narrow"))
    report = sections.report(summary, frames, plots.CUT_INTERVAL in inline.get("effects", ""))
    return _Files(
        page.render("report.html", edge=edge, report=report, figures=inline), frames, drawn
    )
