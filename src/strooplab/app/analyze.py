"""From trial files to their summary and, if a folder is named, the report."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from strooplab.analysis.core.columns import USED
from strooplab.analysis.core.design import planned_designs
from strooplab.analysis.presentation import folder
from strooplab.analysis.results.summary import Summary, plans_of, summarise
from strooplab.app.options.callbacks import ShowProgress, no_progress
from strooplab.app.options.design_choice import DesignChoice
from strooplab.app.options.limits import check_choice, check_some
from strooplab.app.options.reading_choice import ReadingChoice
from strooplab.app.options.trim_choice import TrimChoice
from strooplab.data.readers import Reading
from strooplab.errors import StrooplabError, failure
from strooplab.stimuli.language import languages
from strooplab.store.row import COLUMNS
from strooplab.store.settings.fingerprint import fingerprint_in
from strooplab.text.messages import Option, Quoted, command, message
from strooplab.text.wording import TERMINAL, Edge


@dataclass(frozen=True, kw_only=True)
class AnalyzeRequest:
    paths: Sequence[Path]
    out: Path | None = None  # the report's folder
    edge: Edge = TERMINAL  # for whom the report is worded, and in which language
    label: Sequence[str] = ()  # NAME=TEXT, for the report's figures
    split_half: bool = False  # a report always has it
    preregistration: Path | None = None  # whose fingerprint the sessions' protocol must have
    trimming: TrimChoice = field(default_factory=TrimChoice)
    reading: ReadingChoice = field(default_factory=ReadingChoice)
    design: DesignChoice = field(default_factory=DesignChoice)

    def __post_init__(self) -> None:
        check_some("paths", self.paths)
        check_choice("language", self.edge.language, languages())
        if not self.trimming.needs_rule:
            self.trimming.options()
        if self.labels() and self.out is None:
            raise failure(
                "analysis.report.label_needs_out", option=Option("label"), out=Option("out")
            )

    def labels(self) -> dict[str, str]:
        for text in self.label:
            if "=" not in text:
                raise failure(
                    "analysis.report.label_form", option=Option("label"), text=Quoted(text)
                )
        return {
            name.strip(): text.strip() for name, text in (own.split("=", 1) for own in self.label)
        }


@dataclass(frozen=True)
class Analysis:
    summary: Summary
    report: Path | None  # the page


def _read(request: AnalyzeRequest, progress: ShowProgress) -> Reading:
    choice, wanted = request.design.reading(request.reading), {*USED, *request.design.columns()}
    found = choice.read(request.paths, progress, wanted)
    # Only the JSON files tell which columns a planned analysis needs, and it is rarely any more.
    plans = planned_designs(found.records, ())
    named = {name for plan in plans for name in (*plan.factors, *plan.keep)}
    more = named.intersection(COLUMNS).difference(found.trials.columns, wanted)
    return choice.read(request.paths, progress, wanted | more) if more else found


def _refuse_uncollected(paths: Sequence[Path]) -> None:
    from strooplab.web.published.jatos_export import is_export  # late, since it is rarely needed

    for path in filter(is_export, filter(Path.is_file, paths)):
        line = command("collect", path, Option("out", "DIR"))
        raise failure("published.collect_first", file=path, command=line) from None


def analyze(request: AnalyzeRequest, *, progress: ShowProgress = no_progress) -> Analysis:
    if request.out:
        folder.check(request.out)
    asked = request.design.asked()
    preregistered = fingerprint_in(request.preregistration) if request.preregistration else ""
    try:
        reading = _read(request, progress)
    except StrooplabError:
        _refuse_uncollected(request.paths)
        raise
    plans = plans_of(reading, preregistered)
    if preregistered and not plans:
        raise failure("plan.no_protocol")
    summary = summarise(
        reading,
        request.trimming.options(plans),
        resample=request.split_half or request.out is not None,
        asked=asked,
        plans=plans,
    )
    # A design that the trials do not have is refused before anything is printed or written.
    summary.factorials, summary.true_effects  # noqa: B018
    if request.out is None:
        return Analysis(summary, None)

    # Imported late, since only a report needs Matplotlib.
    from strooplab.analysis.presentation.writing import write_report

    with progress(message("steps.report")) as advance:
        return Analysis(
            summary, write_report(summary, request.out, advance, request.edge, request.labels())
        )
