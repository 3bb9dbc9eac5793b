"""Writes the report's folder: the page, its tables and its figures."""

from collections.abc import Callable, Mapping
from pathlib import Path

import pandas as pd
from markupsafe import Markup

from strooplab.analysis.presentation import figures, folder, page, paper, plots, sections, word_file
from strooplab.analysis.results import tables
from strooplab.analysis.results.summary import Summary
from strooplab.data.tables import write_csv
from strooplab.store.drafts import replacing
from strooplab.text.wording import TERMINAL, Edge

Progress = Callable[[int, int], None]  # steps done, and how many there are


def write_report(
    summary: Summary,
    out: Path,
    progress: Progress | None = None,
    edge: Edge = TERMINAL,
    labels: Mapping[str, str] | None = None,
) -> Path:
    """Write the page, the tables and the figures, and return the page's path.

    `labels` has what the figures are to show in place of a name.
    """
    folder.check(out)
    plots.check_labels(summary, labels := labels or {})
    summary, tell = summary.resampled(), progress or (lambda *_: None)
    steps, frames = len(tables.TABLES) + len(plots.PLOTS), {}
    for done, (name, make) in enumerate(tables.TABLES.items()):
        tell(done, steps)
        frames[name] = summary.published(make(summary))
    files: dict[Path, bytes] = {}
    inline: dict[str, Markup] = {}
    pictures: dict[str, bytes] = {}
    in_paper = {drawing.name for drawing in paper.figures(summary, cut_intervals=False)}
    for done, plot in enumerate(plots.PLOTS, len(frames)):
        tell(done, steps)
        name = plot.__name__
        with figures.styled(edge=edge, labels=labels):
            if not (figure := plot(summary, frames)):
                continue
            drawn = {kind: figures.saved(figure, kind) for kind in folder.FIGURE_FORMATS}
            if name in in_paper:
                pictures[name] = figures.saved(figure, "png")
        files |= {folder.figure_path(out, name, kind): drawn[kind] for kind in drawn}
        inline[name] = Markup(figures.inline(drawn["svg"], name))
        # Shrunk to a phone, the wide drawing would have letters of 6 px.
        with figures.styled(narrow=True, edge=edge, labels=labels):
            if figure := plot(summary, frames):
                narrow = figures.saved(figure, "svg")
                inline[name] += Markup(figures.inline(narrow, f"{name}-narrow"))
    is_cut = plots.CUT_INTERVAL in inline.get("effects", "")
    if summary.variants:
        document = word_file.rendered(summary, frames["evidence"], pictures, is_cut, edge)
        files[folder.paper_path(out)] = document
    report = sections.report(summary, frames, is_cut)
    html = page.render("report.html", edge=edge, report=report, figures=inline)
    _replace_report(out, frames, files | {folder.report_path(out): html.encode()})
    return folder.report_path(out)


def _replace_report(out: Path, frames: dict[str, pd.DataFrame], files: dict[Path, bytes]) -> None:
    filled = {folder.table_path(out, name): own for name, own in frames.items() if len(own)}
    for path, frame in filled.items():
        write_csv(tables.in_english(frame), path)
    for path, content in files.items():
        with replacing(path) as draft:
            draft.write_bytes(content)
    # What an earlier report left would pass for part of this one.
    for path in set(folder.outputs(out)) - filled.keys() - files.keys():
        if folder.is_ours(path):
            path.unlink()
