"""The work behind Analyse, which is done in a job's process."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from strooplab.analysis.core import columns
from strooplab.analysis.core.labels import factor_label
from strooplab.analysis.presentation.sentences import caveats, plan, robustness
from strooplab.analysis.presentation.sentences.finding import finding
from strooplab.analysis.results.differences import headline_differences
from strooplab.analysis.results.headlines import headlines
from strooplab.analysis.results.summary import Summary, summarise
from strooplab.app.analyze import AnalyzeRequest, analyze
from strooplab.app.export import ExportRequest, export
from strooplab.app.options.design_choice import DesignChoice
from strooplab.app.options.reading_choice import ReadingChoice
from strooplab.app.options.trim_choice import TrimChoice
from strooplab.data.readers import Reading, Refusal
from strooplab.data.readers.preview import preview
from strooplab.errors import StrooplabError
from strooplab.home import report_folders
from strooplab.home.messages import Json, in_every_language, page_edge
from strooplab.home.panels.analyze_form import AnalysisForm
from strooplab.home.panels.offered_columns import offered_columns
from strooplab.home.panels.questions import preview_table, question, read_options
from strooplab.home.panels.sources import TrialSource
from strooplab.home.worker import JobLine
from strooplab.stimuli.headline_difference import DifferenceWords, HeadlineDifference, worth_showing
from strooplab.stimuli.headline_result import HeadlineResult, leading_words
from strooplab.stimuli.language import Language
from strooplab.stimuli.task_titles import labels_of, task_titles
from strooplab.store.reports import note_holdings

_EXPORT_NAMES = {"xlsx": "trials.xlsx", "wide": "participants.csv"}  # the others are folders
_MOST_OTHER_COLUMNS = 100
_Titles = dict[str, dict[str, str]]  # by language and variant


class _OpenQuestion(Exception):
    """Stops an analysis at a warning that an option may mend, so that the page can ask first."""


@dataclass(frozen=True)
class AnalysisJob:
    line: JobLine
    form: AnalysisForm
    source: TrialSource
    sheet: Path | None
    out: Path
    preregistration: Path | None = None

    def report(self) -> Json:
        request = AnalyzeRequest(
            paths=self.source.paths,
            out=self.out,
            edge=page_edge(self.form.language),
            preregistration=self.preregistration,
            trimming=self._trimming(),
            reading=self._reading(asking=True),
            design=self._design(),
        )
        try:
            done = analyze(request, progress=self.line.progress)
        except _OpenQuestion as asked:
            return {"question": asked.args[0], "preview": self._preview(asked.args[0]["file"])}
        except Refusal as error:
            if not ((shown := self._preview(error.file)) or error.remedies):
                raise
            return {"question": question(error.why, error.file, error.remedies), "preview": shown}
        return {
            "link": report_folders.link(self.out, done.report or self.out),
            "preview": self._preview() if done.summary.reading.other_columns else None,
            **_digest(done.summary),
            "factors": offered_columns(self._with_other_columns(done.summary)),
        }

    def exported(self, to: str) -> Json:
        reading = self._reading(asking=False)
        if to == "bids" and self.form.exclude:
            # A data set has no column that marks people as left out, so they must not be in it.
            drop = dict(reading.given.drop)
            drop["participant"] = (*drop.get("participant", ()), *self.form.exclude)
            reading = replace(reading, given=replace(reading.given, drop=drop))
        request = ExportRequest(
            paths=self.source.paths,
            to=to,
            out=self.out / _EXPORT_NAMES.get(to, to),
            trimming=TrimChoice() if to == "bids" else self._trimming(),
            reading=reading,
            design=DesignChoice() if to in ("bids", "class") else self._design(),
        )
        path = export(request, progress=self.line.progress).path
        if path.is_dir():
            path = Path(shutil.make_archive(str(path), "zip", path.parent, path.name))
        return {"link": report_folders.link(self.out, path), "name": path.name}

    def _preview(self, file: str = "") -> Json | None:
        return preview_table(preview(self.source.paths, read_options(self.form.answers), file))

    def _design(self) -> DesignChoice:
        names = {"within", "between", "correlate", "equivalence", "robustness"}
        chosen = self.form.model_dump(include=names)
        return DesignChoice(people=self.sheet, hierarchical=self.form.true_effects, **chosen)

    def _trimming(self) -> TrimChoice:
        names = {"trim", "min_rt", "max_rt", "cutoff", "exclude", "exclude_flagged", "ignore_plan"}
        return TrimChoice(**self.form.model_dump(include=names, exclude_none=True))

    def _with_other_columns(self, summary: Summary) -> Summary:
        """Another tool's further columns are read only when named, so this reads them to see."""
        if not (others := summary.reading.other_columns[:_MOST_OTHER_COLUMNS]):
            return summary
        reading = self._design().reading(self._reading(asking=False))
        with suppress(StrooplabError):  # the columns that are known can still be offered
            wider = replace(reading, factors=(*reading.factors, *others))
            found = wider.read(self.source.paths, self.line.progress)
            return summarise(found, summary.given, asked=summary.asked, plans=summary.plans)
        return summary

    def _reading(self, *, asking: bool) -> ReadingChoice:
        def on_reading(reading: Reading) -> None:
            for caution in reading.cautions if asking else ():
                if caution.kind not in self.form.waived:
                    asked = question(caution.text, caution.example, caution.remedies, caution.kind)
                    raise _OpenQuestion(asked)
            sessions = reading.trials[["participant", "session"]].drop_duplicates().astype("str")
            # A spreadsheet may have rewritten the time in the rows, but not in the JSON file.
            stored = [each.id[:2] for each in (*reading.records.values(), *reading.without_trials)]
            stored += [each.record.id[:2] for each in reading.left_out]  # a warning names them
            pairs = [*sessions.itertuples(index=False), *stored]
            note_holdings(self.out, {(str(who), str(when)) for who, when in pairs})

        given = read_options(self.form.answers)
        return ReadingChoice(given=given, base=self.source.base, on_reading=on_reading)


def _digest(summary: Summary) -> Json:
    """What the page shows of the report."""
    trials, found = summary.reading.trials, finding(summary)
    titles = _class_titles(summary)
    differences = (
        worth_showing(headline_differences(summary), [*titles["en"]]) if titles["en"] else []
    )
    return {
        "participants": int(summary.scored["participant"].nunique()),
        "trials": len(summary.scored),
        "simulated": summary.simulated,
        # A study with factors is about them, and not about its trials pooled.
        "finding": [found.sentence, found.detail] if summary.leading else None,
        "cards": [
            _headline(headline, titles)
            for headline in headlines(summary).values()
            if all(each.problem for each in summary.planned)
        ],
        "differences": [_difference(headline, titles) for headline in differences],
        "plan": plan.verdict(summary) if summary.has_stated_plan else None,
        "robustness": robustness.conclusions(summary),
        "unlike": caveats.unlike(summary),
        "warnings": caveats.doubts(summary),
        "flagged": bool(columns.filled(summary.marked, "doubt").any()),
        "notes": summary.reading.notes,
        "codes": sorted(map(str, trials["participant"].unique()), key=columns.level_order),
        "labels": {
            name: factor_label(name) for name in ("condition", "variant", "session", "group")
        },
    }


def _class_titles(summary: Summary) -> _Titles:
    """What the projector called the tasks. Other sessions have no such titles."""
    records = summary.reading.records.values()
    labels = labels_of(records if any(each.lesson for each in records) else ())
    return in_every_language(lambda language: task_titles(language, labels))


def _headline(headline: HeadlineResult, titles: _Titles) -> Json:
    def worded(language: Language) -> Json:
        words = leading_words(headline, language)
        parts = {key: getattr(words, key) for key in ("name", "figure", "interval", "details")}
        return {"title": titles[language.code].get(headline.variant), **parts}

    return {"variant": headline.variant, "words": in_every_language(worded)}


def _difference(headline: HeadlineDifference, titles: _Titles) -> Json:
    def worded(language: Language) -> Json:
        words = DifferenceWords(headline, language, titles[language.code])
        parts = {key: getattr(words, key) for key in ("title", "figure", "interval")}
        return {"name": words.basis, "details": [" ".join(words.verdicts)], **parts}

    return {"words": in_every_language(worded)}
