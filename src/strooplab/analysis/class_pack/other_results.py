"""A class's figures beside those of other classes, and beside published ones."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from statistics import stdev

from strooplab.analysis.core.columns import PERSON, USED
from strooplab.analysis.core.stats import t_test
from strooplab.analysis.results.class_headlines import class_headlines
from strooplab.analysis.results.summary import Summary, summarise
from strooplab.data.readers import read
from strooplab.errors import StrooplabError
from strooplab.rules.stroop import Stroop
from strooplab.stimuli.headline_result import HeadlineWords
from strooplab.stimuli.language import Language
from strooplab.stimuli.task_titles import headline_titles, labels_of, task_titles
from strooplab.store.class_files import begun_tasks, classes_beside
from strooplab.store.record import SessionRecord
from strooplab.store.settings.comparing import setting_values
from strooplab.store.settings.described import TASK
from strooplab.store.settings.stored import ResolvedPart, stored_parts

MOST_CLASSES = 6
_LEAST_PUPILS = 3  # fewer were a teacher's try-out


@dataclass(frozen=True)
class PublishedEffect:
    """Incongruent minus congruent, worked out from the study's open data. See docs/classroom.md."""

    name: str  # of its texts
    people: int
    ms: float
    sd_ms: float
    reference: str


PUBLISHED = (
    PublishedEffect(
        "many_labs",
        3325,
        52.4,
        63.3,
        "Ebersole, C. R., Atherton, O. E., Belanger, A. L., et al. (2016). Many Labs 3: Evaluating "
        "participant pool quality across the academic semester via replication. Journal of "
        "Experimental Social Psychology, 67, 68–82.",
    ),
    PublishedEffect(
        "hedge",
        47,
        78.0,
        38.5,
        "Hedge, C., Powell, G., & Sumner, P. (2018). The reliability paradox: Why robust cognitive "
        "tasks do not produce reliable individual differences. Behavior Research Methods. "
        "doi:10.3758/s13428-017-0935-1",
    ),
    PublishedEffect(
        "eisenberg",
        522,
        122.6,
        60.5,
        "Eisenberg, I. W., Bissett, P. G., Enkavi, A. Z., et al. (2019). Uncovering the structure "
        "of self-regulation through data-driven ontology discovery. Nature Communications, 10, "
        "2319.",
    ),
)


@dataclass(frozen=True)
class SampleResult:
    """One class's figure, or one published study's."""

    label: str
    people: int
    ms: float
    ci95_ms: tuple[float, float] | None
    sd_ms: float | None
    procedure: str
    values: Mapping[str, float] = field(default_factory=dict)  # by pupil
    reference: str = ""


@dataclass(frozen=True)
class SideBySide:
    title: str
    words: HeadlineWords  # of the class's own figure
    samples: Sequence[SampleResult]  # the class comes first

    @property
    def caution(self) -> str:
        is_published = any(each.reference for each in self.samples)
        return self.words.say("compare.published" if is_published else "compare.classes")


def earlier_classes(folder: Path, summary: Summary) -> list[tuple[str, Summary]]:
    """The newest classes beside the folder that took one of this class's tasks, by name."""

    def tasks(records: Iterable[SessionRecord]) -> set[str]:
        return {_identity(own) for record in records for own in stored_parts(record)}

    def readable() -> Iterator[tuple[str, Summary]]:
        for other in classes_beside(folder):
            # Another class's files must not cost this one its result.
            with suppress(StrooplabError, OSError):
                if not wanted.isdisjoint(tasks(begun_tasks(other))):
                    found = summarise(read([other], columns=USED))
                    if found.scored["participant"].nunique() >= _LEAST_PUPILS:
                        yield _name(other, found.reading.records.values()), found

    wanted = tasks(summary.reading.records.values())
    return list(islice(readable(), MOST_CLASSES))


def side_by_side(
    summary: Summary, language: Language, earlier: Sequence[tuple[str, Summary]] = ()
) -> list[SideBySide]:
    """Each figure that another class or a published study has too.

    Every task has the measure that it has by itself, whatever else each class took.
    """
    pooled = _pooled_classes(summary)
    own = language.say("compare.together" if pooled else "compare.this_class")
    first, *others = (
        dict(_figures(each, label, language)) for label, each in [(own, summary), *pooled, *earlier]
    )
    parts, found = _parts(summary), []
    for task, (title, words, sample) in first.items():
        samples = [sample, *(other[task][2] for other in others if task in other)]
        part = parts.get(words.headline.variant)
        if words.headline.measure == "stroop_effect" and part and _is_classic(part):
            samples += [_of_study(each, language) for each in PUBLISHED]
        if samples[1:]:
            found.append(SideBySide(title, words, samples))
    return found


def _pooled_classes(summary: Summary) -> list[tuple[str, Summary]]:
    """Each class by itself, if the files are those of several."""
    folders: dict[Path, dict[str, SessionRecord]] = {}
    for file, record in summary.reading.records.items():
        if record.lesson or record.handed_in:
            folders.setdefault(Path(file).parent, {})[file] = record
    found = []
    for folder, records in folders.items() if len(folders) > 1 else ():
        others = summary.marked.loc[~summary.marked["file"].isin(list(records)), PERSON]
        alone = summary.without(list(others.drop_duplicates().itertuples(index=False)))
        found.append((_name(folder, records.values()), alone))
    found = [(name, each) for name, each in found if each.variants]
    return found if found[1:] else []  # dropped runs lie in a folder of their own


def _name(folder: Path, records: Iterable[SessionRecord]) -> str:
    """The folder's, without the time in it, and the day of its first run."""
    day = min((record.session[:10] for record in records), default="")
    return " · ".join(filter(None, [re.sub(r"^(class-)?\d{8}-\d{6}_?", "", folder.name), day]))


def _parts(summary: Summary) -> dict[str, ResolvedPart]:
    records = summary.reading.records.values()
    return {own.part.variant: own for record in records for own in stored_parts(record)}


def _identity(own: ResolvedPart) -> str:
    return repr((own.part.variant, setting_values(own, TASK)))


def _is_classic(own: ResolvedPart) -> bool:
    """The ink of colour words in the class's language, with both coming at once."""
    game, part = own.game, own.part
    changed = part.items or part.soa_ms or part.word_language not in ("", own.protocol.language)
    return isinstance(game, Stroop) and game.rule == "colour" and not changed


def _figures(
    summary: Summary, label: str, language: Language
) -> Iterator[tuple[object, tuple[str, HeadlineWords, SampleResult]]]:
    """By what makes it the same figure in another class: its title, its words and its sample."""
    found, parts = class_headlines(summary.each_alone()), _parts(summary)
    labels = labels_of(summary.reading.records.values())
    titles = headline_titles(language, task_titles(language, labels), found.together)
    label += f" ({language.say('pack.simulated_short')})" if summary.simulated else ""
    for key, title in titles.items():
        headline, part = found.together[key], parts.get(found.together[key].variant)
        if headline.ms is not None and part:
            values = {n: own.ms for n, own in found.pupils[key].items() if own.ms is not None}
            overall = summary.person_overall
            trials = overall.loc[overall["variant"] == headline.variant, "trials"].median()
            sample = SampleResult(
                label,
                len(values),
                headline.ms,
                headline.ci95_ms,
                stdev(values.values()) if len(values) > 1 else None,
                language.say("compare.rounds", trials=round(trials)),
                values,
            )
            task = (key, headline.measure, labels[headline.variant].group, _identity(part))
            yield task, (title, HeadlineWords(headline, language), sample)


def _of_study(study: PublishedEffect, language: Language) -> SampleResult:
    test = t_test(study.ms, study.sd_ms / study.people**0.5, study.people - 1)
    return SampleResult(
        language.say(f"compare.{study.name}"),
        study.people,
        study.ms,
        (float(test["ci_low"]), float(test["ci_high"])),
        study.sd_ms,
        language.say(f"compare.{study.name}_procedure"),
        reference=study.reference,
    )
