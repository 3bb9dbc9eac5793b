"""The scenes and trials that static/player.js plays, for a class or a published page."""

from dataclasses import asdict, dataclass, replace
from functools import lru_cache

from strooplab.experiments.design.display_contexts import base_context, task_context
from strooplab.experiments.design.instructions import instruction_pages
from strooplab.experiments.design.plan import Block, Plan, Trial
from strooplab.experiments.design.task import Task
from strooplab.experiments.session.block_screens import feedback_kind
from strooplab.experiments.session.timed.clock import COUNT_MS, TIME_UP_MS
from strooplab.rules.base import Game, Stimulus, Verdict
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.language import reworded
from strooplab.stimuli.scene import Scene
from strooplab.stimuli.screens import COUNTDOWN, announcement, page, score_text, scoreboard
from strooplab.stimuli.trial_scenes import TrialScenes, trial_scenes
from strooplab.store.settings.protocol import Protocol
from strooplab.web.common.finished_trials import trial_key
from strooplab.web.common.scenes import Json, SceneBook

_PARTS = ("before", "stimulus", "after", "gap")


@dataclass(frozen=True)
class ScreenKind:
    """What a device is like, as far as the layout of scenes depends on it."""

    portrait: bool = False
    touch: bool = False
    sideways: bool = False


def browser_context(protocol: Protocol, screen_kind: ScreenKind) -> DisplayContext:
    context = base_context(protocol)
    own = {"consent.decline": context.say("classroom.decline")}  # a phone has no Esc
    language = reworded(context.language, {}, {**own, **protocol.texts})
    return replace(context, language=language, **asdict(screen_kind))


@dataclass(frozen=True)
class _TaskInContext:
    """The key of the scene caches, so that people with the same task and context share them."""

    task: Task
    context: DisplayContext

    def __hash__(self) -> int:
        return hash((self.task.game, self.context.mapping, self.context.height, self.context.touch))


@lru_cache(maxsize=1024)
def _scenes(shown: _TaskInContext, stimulus: Stimulus) -> TrialScenes:
    return trial_scenes(shown.task.game, stimulus, shown.context)


@lru_cache(maxsize=64)
def _instructions(shown: _TaskInContext) -> tuple[Scene, ...]:
    return tuple(instruction_pages(shown.task, shown.context))


@lru_cache(maxsize=64)
def _paused(shown: _TaskInContext) -> Scene:
    return paused(shown.context)


def instructions(task: Task, context: DisplayContext) -> tuple[Scene, ...]:
    return _instructions(_TaskInContext(task, context))


def block_context(plan: Plan, block: Block, screen_kind: ScreenKind) -> DisplayContext:
    context = task_context(
        browser_context(plan.study.protocol, screen_kind), plan, block.task, block.phase
    )
    return _shared_context(_TaskInContext(block.task, context))


@lru_cache(maxsize=64)
def _shared_context(shown: _TaskInContext) -> DisplayContext:
    """One object for all who have this context, since it keeps the pieces that it has drawn."""
    return shown.context


def batch_settings(block: Block, context: DisplayContext, book: SceneBook) -> Json:
    """What the player needs to know of a block besides its screens and trials."""
    design = block.task.design
    return {
        "paused": book.add(_paused(_TaskInContext(block.task, context))),
        "call_ms": design.call_ms if block.task.game.takes_calls else None,
        "late_call": context.say("session.late_call"),
        "mark_ms": design.feedback_ms,
        **({"board": _board(block, context, book)} if block.seconds or design.points else {}),
    }


def _board(block: Block, context: DisplayContext, book: SceneBook) -> Json:
    """For static/scoreboard.js. In its texts, # stands for the number."""
    (sample, *_), words = scoreboard(context, 0, None), ("time-up", context.say("clock.time_up"))
    return {
        "seconds": block.seconds,
        "scored": bool(block.task.design.points),
        "from_zero": block.scored_from == block.start,
        "time_text": context.say("clock.time", seconds="#"),
        "score_text": score_text(context, "#"),
        "colour": getattr(sample, "fill", ""),
        "countdown": [book.add(announcement(context, "countdown", n)) for n in COUNTDOWN],
        "count_ms": COUNT_MS,
        "time_up": book.add(announcement(context, *words)),
        "time_up_ms": TIME_UP_MS,
    }


def paused(context: DisplayContext) -> Scene:
    title, text = context.say("classroom.paused"), context.say("session.resumed_text")
    return page(context, "paused", title, text, go_on="session.start")


@lru_cache(maxsize=4096)
def verdicts(game: Game, stimulus: Stimulus) -> dict[str, list[Verdict]]:
    """On every answer and on none, each without and then with a call."""
    return {
        answer: [game.judge(stimulus, answer, called) for called in (False, True)]
        for answer in ("", *game.offered(stimulus))
    }


def trial_json(block: Block, trial: Trial, context: DisplayContext, book: SceneBook) -> Json:
    game, stimulus = block.task.game, trial.stimulus
    if stimulus.filler >= len(context.fillers):
        stimulus = replace(stimulus, filler=stimulus.filler % len(context.fillers))
    scenes = _scenes(_TaskInContext(block.task, context), stimulus)
    about: Json = {
        "key": trial_key(block, trial),
        "gap_ms": trial.gap_ms,
        "fixation_ms": trial.fixation_ms,
        "deadline_ms": trial.deadline_ms,
        "scenes": {name: book.add(getattr(scenes, name)) for name in _PARTS},
    }
    if trial.interval_ms:
        about["interval_ms"] = trial.interval_ms
    if block.task.design.stimulus_stays:
        about["stays_ms"] = stimulus.exposure_ms or trial.deadline_ms
    if points := block.task.design.points:  # by answer and then by call
        about["points"] = {
            answer: [points.total([verdict.correct]) for verdict in by_call]
            for answer, by_call in verdicts(game, stimulus).items()
        }
    for name in ("lead", "rest", "end"):
        if cue := getattr(scenes, name):
            about["scenes"][name], about[f"{name}_ms"] = book.add(cue.scene), abs(cue.ms)
    if feedback_kind(block, True):
        about["scenes"] |= {"right": book.add(scenes.right), "wrong": book.add(scenes.wrong)}
        # The page looks its feedback up here, by answer and then by call, so it needs no rule.
        about["feedback"] = {
            answer: [feedback_kind(block, verdict.correct) for verdict in by_call]
            for answer, by_call in verdicts(game, stimulus).items()
        }
    return about
