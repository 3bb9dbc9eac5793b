"""Puts the report together, as a page or as a folder."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import starmap
from pathlib import Path

import pandas as pd
from markupsafe import Markup, escape

from strooplab.analysis.core.columns import USED
from strooplab.analysis.core.labels import SIMULATED_NOTE
from strooplab.analysis.core.options import DEFAULTS, Options
from strooplab.analysis.measures import comparison, distributions, sequence_effects
from strooplab.analysis.measures.session_quality import EARLY_MS, LATE_MS, PROBLEMS
from strooplab.analysis.presentation import (
    factorial_text,
    factorial_views,
    figures,
    folder,
    further_text,
    further_views,
    page,
    plots,
    views,
)
from strooplab.analysis.presentation.sentences import finding, methods
from strooplab.analysis.results import conclusions, factorial_words, tables, true_words
from strooplab.analysis.results.caveats import LABELS
from strooplab.analysis.results.summary import Summary, summarise
from strooplab.data.readers import read
from strooplab.data.tables import write_csv
from strooplab.store.drafts import replacing
from strooplab.text.english import counted

FEW_TRIALS = 60  # per variant; with fewer, the finer tables are mostly noise and start folded

Progress = Callable[[int, int], None]  # steps done, and how many there are


@dataclass(frozen=True)
class _Report:
    html: str
    tables: dict[str, pd.DataFrame]
    figures: dict[tuple[str, str], bytes]  # by name and format


def analyse_files(paths: Iterable[Path], out: Path, options: Options = DEFAULTS) -> Summary:
    """Read trial files, and write their report into the folder `out`."""
    folder.check(out)
    summary = summarise(read(list(paths), columns=USED), options, resample=True)
    write_report(summary, out)
    return summary


def write_report(summary: Summary, out: Path, progress: Progress | None = None) -> Path:
    """Write the page, the tables and the figures, and return the page's path."""
    folder.check(out)
    report = _build(summary, progress)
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


def _build(summary: Summary, progress: Progress | None) -> _Report:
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
        with figures.styled():
            if not (figure := plot(summary, frames)):
                continue
            drawn |= {(name, kind): figures.saved(figure, kind) for kind in folder.FIGURE_FORMATS}
        inline[name] = Markup(figures.inline(drawn[name, "svg"], name))
        # Shrunk to a phone, the wide drawing would have letters of 6 px.
        with figures.styled(narrow=True):
            if figure := plot(summary, frames):
                narrow = figures.saved(figure, "svg")
                inline[name] += Markup(figures.inline(narrow, f"{name}-narrow"))
    return _Report(_page(summary, frames, inline), frames, drawn)


def _page(summary: Summary, frames: dict[str, pd.DataFrame], inline: dict[str, Markup]) -> str:
    people = summary.sessions["participant"].nunique()
    own = summary.headline_rows(summary.effects)
    pairs = summary.comparisons
    return page.render(
        "report.html",
        simulated=SIMULATED_NOTE if summary.simulated else "",
        scope=[
            counted(people, "participant"),
            summary.variants[0]
            if len(summary.variants) == 1
            else counted(len(summary.variants), "variant"),
            counted(len(summary.scored), "test trial"),
        ],
        finding=finding.finding(summary),
        group=bool((summary.effects["participants"] > 1).any()),
        several=len(own) > 1,
        thin=len(summary.scored) < FEW_TRIALS * len(summary.variants),
        headline=" or ".join(dict.fromkeys(starmap(summary.label, summary.headline.items())))
        or "effect",
        compared=LABELS[pairs["effect"].iloc[0]] if len(pairs) else "",
        conclusion=" ".join(conclusions.about_variants(pairs)),
        order=list(summary.order_conclusions),
        caveat=comparison.caveat(summary.scored),
        unlike=summary.unlike,
        warnings=summary.doubts,
        gaps=summary.gaps,
        notes=summary.reading.notes,
        trimming=summary.trimming_rule,
        bad_sessions=int((summary.sessions["problems"] != "").sum()),
        recoloured=summary.sessions["problems"].str.contains(PROBLEMS["recoloured"]).any(),
        timed=bool(summary.sessions["onset_delay_mean_ms"].notna().any()),
        effect_meanings=views.effect_meanings(summary, summary.effects),
        headline_meanings=views.effect_meanings(summary, own),
        contra=bool((frames["rates"]["rate"] != "false_alarms").any()),
        least={
            "quantiles": distributions.MIN_FOR_QUANTILES,
            "fit": distributions.MIN_FOR_FIT,
            "free": sequence_effects.MIN_FREE,
        },
        sequence_confounded=bool(frames["sequence"]["confounded"].any()),
        conditions=views.condition_meanings(summary),
        definitions=views.definitions(frames["effects"]),
        methods=[_typeset(paragraph) for paragraph in methods.methods(summary)],
        results=[_typeset(paragraph) for paragraph in _results(summary, frames) if paragraph],
        analyses=[factorial_views.view(each, summary.factorials) for each in summary.factorials],
        leading="planned" if summary.planned else "asked" if summary.factorials else "",
        within={
            name: any(r.design.within for r in summary.factorials if r.design.planned == planned)
            for name, planned in (("planned", True), ("asked", False))
        },
        further=further_views.view(summary, frames["evidence"]),
        speed=true_words.SPEED,
        usual=views.usual_meanings(summary),
        bayes=bool(frames["evidence"]["bf10"].notna().any()),
        onset_limits={"late": LATE_MS, "early": EARLY_MS},
        pooling=summary.pooling,
        tables=views.views(summary, frames),
        figures=inline,
    )


def _results(summary: Summary, frames: dict[str, pd.DataFrame]) -> Iterator[str]:
    for each in summary.factorials:
        if sentences := " ".join(factorial_text.results(each)):
            yield f"{factorial_words.title(each, summary.factorials)}. {sentences}"
    yield " ".join(finding.apa_results(summary))
    yield from further_text.results(summary, frames["evidence"])


def _typeset(text: str) -> Markup:
    """Statistical symbols in italics, as APA style has them."""
    symbols = r"\b(M|SD|p|dz|r|U|V)(?= (?:=|&lt;|&gt;))|\b[tF](?=\(\d| test)"
    marked = re.sub(symbols, r"<i>\g<0></i>", str(escape(text)))
    marked = re.sub("η([Gp])²", r"η<sub>\1</sub>²", marked)
    marked = re.sub(r"\bBF10\b", "BF<sub>10</sub>", marked)
    return Markup(marked.replace("<i>dz</i>", "<i>d</i><sub>z</sub>"))
