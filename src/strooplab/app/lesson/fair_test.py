"""An experiment as a class will meet it: a trial's picture, and its audit in school language."""

import base64
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from strooplab.app.dry_run import DryRun, DryRunRequest, dry_run
from strooplab.app.lesson.own_experiment import LIST
from strooplab.app.options.study_choice import StudyChoice
from strooplab.experiments.design.display_contexts import task_context
from strooplab.experiments.design.plan import Plan
from strooplab.stimuli.raster import render
from strooplab.stimuli.trial_scenes import trial_scenes
from strooplab.store.settings.item_row import ItemRow
from strooplab.text.messages import Message, Quoted, listed, message
from strooplab.web.common.batch_scenes import ScreenKind, browser_context

_PICTURE_PX = (320, 560)
_LONGER_BY, _FEW_WORDS, _LONG_MINUTES = 1.0, 4, 6
_CLASS = 30  # pupils, for the remark on the size of the groups


@dataclass(frozen=True)
class FairTestPoint:
    fair: bool
    text: Message


@dataclass(frozen=True)
class ExperimentPreview:
    pictures: list[tuple[str, str]]  # a list's name, and one of its trials as a `data:` address
    points: list[FairTestPoint]


def preview(protocol: Path) -> ExperimentPreview:
    run = dry_run(DryRunRequest(study=StudyChoice(str(protocol)), out=protocol.parent))
    (task,) = run.plan.tasks
    length = message("experiment.length", trials=task.typical_trials, minutes=run.minutes)
    points = [FairTestPoint(run.minutes <= _LONG_MINUTES, length), *_of_audit(run)]
    points += [*_of_words(task.rows), *_of_groups(len(run.plan.study.protocol.groups))]
    return ExperimentPreview(list(_pictures(run.plan)), sorted(points, key=lambda p: p.fair))


def _pictures(plan: Plan) -> Iterator[tuple[str, str]]:
    (task,) = plan.tasks
    phone = browser_context(plan.study.protocol, ScreenKind(portrait=True, touch=True))
    context = task_context(phone, plan, task)
    stimuli = [cell.stimulus for cell in task.items("test")]
    stimuli = stimuli or [c.stimulus for c in task.game.cells() if c.condition == "incongruent"]
    first = {dict(s.item.factors)[LIST] if s.item else "": s for s in reversed(stimuli)}
    for name, stimulus in reversed(first.items()):
        scene, file = trial_scenes(task.game, stimulus, context).stimulus, io.BytesIO()
        render(scene, *_PICTURE_PX, context.font).save(file, "PNG")
        yield name, f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


def _of_audit(run: DryRun) -> Iterator[FairTestPoint]:
    """What `run --dry-run` measures over many pupils' sequences."""
    yield from (FairTestPoint(False, problem) for problem in run.checks.problems)
    verdicts: dict[str, set[str]] = {}
    for effect in run.checks.effects:
        for measure, found in effect.measures.items():
            verdicts.setdefault(measure, set()).add(found.verdict)
    for measure, own in verdicts.items():
        if "confounded" in own:
            yield FairTestPoint(False, message(f"experiment.uneven.{measure}"))
        elif own == {"even"}:
            yield FairTestPoint(True, message(f"experiment.even.{measure}"))


def _of_words(rows: tuple[ItemRow, ...]) -> Iterator[FairTestPoint]:
    """What no way of dealing can even out."""
    lists: dict[str, dict[str, ItemRow]] = {}
    for row in rows:
        lists.setdefault(row.factors[LIST], {})[row.text] = row
    if not lists:
        return
    letters = {name: fmean(map(len, words)) for name, words in lists.items()}
    short, long = min(letters, key=letters.__getitem__), max(letters, key=letters.__getitem__)
    if letters[long] - letters[short] > _LONGER_BY:
        values = {"long": Quoted(long), "short": Quoted(short)}
        said = message("experiment.longer", more=letters[long], fewer=letters[short], **values)
        yield FairTestPoint(False, said)
    else:
        yield FairTestPoint(True, message("experiment.same_length"))
    if colours := dict.fromkeys(Quoted(row.text) for row in rows if row.word):
        yield FairTestPoint(False, message("experiment.colour_words", words=listed(colours)))
    if few := [Quoted(name) for name, words in lists.items() if len(words) < _FEW_WORDS]:
        yield FairTestPoint(False, message("experiment.few", names=listed(few), least=_FEW_WORDS))
    yield FairTestPoint(True, message("experiment.with_themselves"))


def _of_groups(count: int) -> Iterator[FairTestPoint]:
    if count:
        yield FairTestPoint(True, message("experiment.by_chance"))
        yield FairTestPoint(False, message("experiment.small", pupils=_CLASS, size=_CLASS // count))
