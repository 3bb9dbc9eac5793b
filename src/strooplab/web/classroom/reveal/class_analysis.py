"""The class's numbers and its download, from the files, by the code of `strooplab analyze`."""

import io
import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path

from strooplab.analysis.class_pack.class_scores import class_scores
from strooplab.analysis.class_pack.other_results import SideBySide, earlier_classes, side_by_side
from strooplab.analysis.core.columns import USED, equals
from strooplab.analysis.core.short_runs import SHORT_RUN
from strooplab.analysis.results.class_headlines import ClassHeadlines, as_shown, class_headlines
from strooplab.analysis.results.headlines import person_headlines
from strooplab.analysis.results.summary import Summary, summarise
from strooplab.data.readers import read
from strooplab.errors import failure
from strooplab.stimuli.headline_result import HeadlineResult
from strooplab.stimuli.language import load_language
from strooplab.store.class_files import DROPPED
from strooplab.store.json_files import write_json
from strooplab.store.register import DECISIONS
from strooplab.store.sessions import Store
from strooplab.web.classroom.reveal.class_result import ClassResult, Run
from strooplab.web.common.scenes import Json

_ByPupil = dict[str, dict[str, HeadlineResult]]
_last: dict[tuple[object, ...], tuple[Summary, ClassHeadlines, _ByPupil]] = {}


def _counting(runs: Sequence[Run]) -> tuple[Run, ...]:
    # The teacher may have deleted the file of a pupil who withdrew.
    runs = tuple(run for run in runs if Path(run.path).exists())
    # Of a pupil's run in class and their homework, one may count without the other.
    counting = {(run.name, run.variants) for run in runs if not run.dropped}
    return tuple(run for run in runs if not (run.dropped and (run.name, run.variants) in counting))


def _without_dropped(whole: Summary, runs: Sequence[Run]) -> Summary:
    return whole.without([(name, run.name) for run in runs if run.dropped for name in run.variants])


def class_result(runs: Sequence[Run]) -> ClassResult:
    if not (runs := _counting(runs)):
        return ClassResult()
    whole, of_all, alone = _read(runs)
    kept = _without_dropped(whole, runs)
    shown = ClassHeadlines({}, {}, [])
    if kept.variants:
        known = of_all.pupils if as_shown(kept).headline == as_shown(whole).headline else None
        shown = of_all if kept is whole else class_headlines(kept, known)
    # Whoever was dropped still sees their own result.
    pupils = of_all.pupils | {
        key: of_all.pupils.get(key, {}) | own for key, own in shown.pupils.items()
    }
    short = kept.marked.loc[equals(kept.marked, "status", SHORT_RUN), "file"].nunique()
    return ClassResult(runs, shown.together, pupils, tuple(shown.differences), short, alone)


def _read(runs: Sequence[Run]) -> tuple[Summary, ClassHeadlines, _ByPupil]:
    """All runs, and each pupil's headlines. Dropping a run changes neither, so both are kept."""
    # The time tells a file that was written again from the damaged one before it.
    sizes = tuple((run.name, run.variants, run.tests, *_written(Path(run.path))) for run in runs)
    if sizes not in _last:
        reading = read([run.path for run in runs], columns=USED, with_set_aside=True)
        found = {Path(file).name for file in reading.trials["file"].unique()}
        for run in (run for run in runs if Path(run.path).name not in found):
            raise failure("analysis.classroom.unreadable", name=run.name)
        summary = summarise(reading)
        _last.clear()
        _last[sizes] = summary, class_headlines(summary), _alone(summary)
    return _last[sizes]


def _alone(summary: Summary) -> _ByPupil:
    alone = summary.each_alone()
    return {} if alone is summary else person_headlines(alone)


def _written(path: Path) -> list[int]:
    """The record counts too, as it tells when a try against the clock is whole."""
    return [own.stat().st_mtime_ns for own in (path, path.with_suffix(".json")) if own.exists()]


def comparisons(runs: Sequence[Run], folder: Path, language_code: str) -> list[Json]:
    """The class beside others, each figure as rows for the projector's chart."""
    runs, language = _counting(runs), load_language(language_code)
    if not runs or not (kept := _without_dropped(_read(runs)[0], runs)).variants:
        return []
    return [_rows(each) for each in side_by_side(kept, language, earlier_classes(folder, kept))]


def _rows(figure: SideBySide) -> Json:
    words = figure.words
    rows: list[Json] = [
        {
            "label": own.label,
            "title": own.label,
            "difference": words.headline.is_difference,
            "axis": {},
            "ms": own.ms,
            "ci95_ms": own.ci95_ms,
            "figure": f"{words.number(own.ms)} ms",
            # Another class's code names are not for this one to see.
            "dots": [{"name": own.label, "ms": ms, "finished": True} for ms in own.values.values()],
            "procedure": f"n = {own.people}, {own.procedure}",
        }
        for own in figure.samples
    ]
    return {"title": f"{figure.title} · {words.name}", "rows": rows, "note": figure.caution}


def worksheet(language_code: str) -> str:
    # The pack's matplotlib and scipy.stats would load just while the class is joining.
    from strooplab.analysis.class_pack import writing

    return writing.worksheet(language_code)


def _copy_groups(paths: Sequence[str], data: Path) -> None:
    """Where homework counts in place of a run in class, that run's record tells the group."""
    names = {Path(path).name for path in paths}
    for folder in {Path(path).parent for path in paths}:
        sessions = Store(folder).sessions()
        at_home = {s.participant for s in sessions if s.is_homework and s.path.name in names}
        for run in (s for s in sessions if s.record.lesson and s.path.name not in names):
            if run.record.group and run.participant in at_home:
                (data / DROPPED).mkdir(exist_ok=True)
                write_json(data / DROPPED / run.path.with_suffix(".json").name, run.record.content)


def archive(paths: Sequence[str], own_folder: Path) -> bytes:
    """A ZIP of the class pack, with these trial files of the class's folder in data/."""
    from strooplab.analysis.class_pack import writing

    packed = io.BytesIO()
    # Copies, so that both show the same moment; and from within, so that no path names the user.
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("data").mkdir()
        for path in filter(Path.exists, map(Path, paths)):
            for part in filter(Path.exists, map(path.with_suffix, (".csv", ".json", DECISIONS))):
                shutil.copyfile(part, Path("data", part.name))
        _copy_groups(paths, Path("data"))
        summary = summarise(read([Path("data")], columns=USED), resample=True)
        earlier = earlier_classes(own_folder, summary)
        writing.write_pack(summary, class_scores(summary, None), Path(), earlier)
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as zipped:
            for path in sorted(Path().rglob("*")):
                zipped.write(path)
    return packed.getvalue()
