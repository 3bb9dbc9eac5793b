"""Every way through a study that a page can offer, dealt ahead and written down as tables."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from random import Random

from strooplab.errors import failure
from strooplab.experiments.design.display_contexts import base_context, task_context
from strooplab.experiments.design.groups import Allotment
from strooplab.experiments.design.plan import Block, Plan, Trial, balanced_after, make_plan
from strooplab.experiments.design.study import Study
from strooplab.experiments.design.task import Task
from strooplab.experiments.session.questions import colour_items
from strooplab.experiments.session.recording import dealt_keys
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.scene import Scene
from strooplab.stimuli.trial_scenes import trial_scenes
from strooplab.web.common.batch_scenes import verdicts
from strooplab.web.common.scenes import Json
from strooplab.web.published.result import ShownStimulus

FEWEST_DEALS = 30
MOST_TRIALS = 200_000  # in all deals together


@dataclass(frozen=True)
class Display:
    """A trial without its waits. Many trials of many deals share one, and so share its scenes."""

    plan: Plan
    block: Block
    trial: Trial
    shown: str

    def stimulus_json(self) -> Json:
        return ShownStimulus.of(self.trial, self.shown).model_dump(exclude_defaults=True)


@dataclass(frozen=True)
class Deal:
    plan: Plan
    blocks: list[Block]  # with every round of practice that may be needed
    displays: list[list[int]]  # of each block's trials


@dataclass
class Deals:
    study: Study
    deals: list[Deal] = field(default_factory=list)
    displays: list[Display] = field(default_factory=list)
    _places: dict[object, int] = field(default_factory=dict)
    _arrangements: dict[Scene, int] = field(default_factory=dict)

    def add(self, plan: Plan) -> None:
        base, blocks = base_context(self.study.protocol), list(_longest_course(plan))
        displays = []
        for block in blocks:
            context = task_context(base, plan, block.task)
            alike = (
                self.task_number(block.task),
                block.phase,
                self._arrangement(block.task, context),
            )
            displays.append([self._place(alike, plan, block, t, context) for t in block.trials])
        self.deals.append(Deal(plan, blocks, displays))

    def task_number(self, task: Task) -> int:
        return next(i for i, each in enumerate(self.study.tasks) if each is task)

    def _arrangement(self, task: Task, context: DisplayContext) -> int:
        """One number for all key mappings that put the task's answers in the same places."""
        scene = trial_scenes(task.game, task.game.cells()[0].stimulus, context).after
        return self._arrangements.setdefault(scene, len(self._arrangements))

    def _place(
        self, alike: object, plan: Plan, block: Block, trial: Trial, context: DisplayContext
    ) -> int:
        stimulus = replace(trial.stimulus, filler=trial.stimulus.filler % len(context.fillers))
        place = self._places.setdefault((alike, stimulus, trial.extra), len(self.displays))
        if place == len(self.displays):
            own = replace(trial, stimulus=stimulus)
            self.displays.append(Display(plan, block, own, context.shown(stimulus)))
        return place

    def json(self) -> Json:
        groups = self.study.protocol.groups
        return {
            "groups": groups,
            "balanced_after": balanced_after(self.study),
            "deals": [self._deal_json(deal) for deal in self.deals],
            "displays": list(map(_display_json, self.displays)),
        }

    def _deal_json(self, deal: Deal) -> Json:
        plan = deal.plan
        blocks = [
            {
                "task": self.task_number(block.task),
                "phase": block.phase,
                "enough": _enough(plan, block),
                "displays": displays,
                "gap_ms": [round(trial.gap_ms) for trial in block.trials],
                "fixation_ms": [round(trial.fixation_ms) for trial in block.trials],
                **_pace_json(block),
            }
            for block, displays in zip(deal.blocks, deal.displays, strict=True)
        ]
        checked = colour_items(plan) if self.study.protocol.colour_check else []
        dealt = {**dealt_keys(plan), "seed": str(plan.seed)}
        about: Json = {"facts": dealt, "blocks": blocks, "colour_check": checked}
        if self.study.protocol.steps:
            # By the task that they come before, and under "end" those after the last.
            tasks = [*map(self.task_number, plan.tasks), "end"]
            about["steps"] = {task: plan.steps_before(place) for place, task in enumerate(tasks)}
        return about


def deal_all(study: Study, seed: int) -> Deals:
    """Whole cycles of the study's counterbalancing, in the order of the participants' numbers."""
    cycle, groups = balanced_after(study), study.protocol.groups
    count = math.ceil(FEWEST_DEALS / cycle) * cycle
    trials = count * sum(task.design.trials + task.design.practice for task in study.tasks)
    if trials > MOST_TRIALS:
        raise failure("published.many_sequences", count=count, trials=trials, most=MOST_TRIALS)
    deals, rng = Deals(study), Random(seed)
    for i in range(count):
        # A protocol that fixes its seed means one particular sequence for everyone.
        own = rng.randrange(10**9) if study.protocol.seed is None else seed
        turn, group = divmod(i, len(groups) or 1)
        deals.add(
            make_plan(study, own, i + 1, Allotment(groups[group], turn + 1) if groups else None)
        )
    return deals


def _pace_json(block: Block) -> Json:
    pace: Json = {"criterion": block.task.design.practice_criterion} if block.seconds else {}
    if block.trials[0].interval_ms:
        pace["interval_ms"] = [round(trial.interval_ms, 1) for trial in block.trials]
    if points := block.task.design.points:
        pace["points"] = [points.wrong, points.right]
    return pace


def _longest_course(plan: Plan) -> Iterator[Block]:
    done = 0
    while block := plan.next_block([False] * done):
        yield block
        done += len(block.trials)


def _enough(plan: Plan, block: Block) -> int | None:
    """The fewest right answers in a block of practice after which the test follows."""
    if block.phase != "practice" or block.seconds:
        return None
    size = len(block.trials)

    def passes(right: int) -> bool:
        then = plan.next_block([False] * (block.start + size - right) + [True] * right)
        return then is not None and then.phase == "test"

    return bisect_left(range(size + 1), True, key=passes)


def _display_json(display: Display) -> Json:
    """What the result will say was shown, and the table in which the page looks up an answer."""
    game, stimulus = display.block.task.game, display.trial.stimulus
    right = {
        answer: [verdict.correct for verdict in by_call]
        for answer, by_call in verdicts(game, stimulus).items()
    }
    return {
        "stimulus": display.stimulus_json(),
        "condition": game.condition(stimulus),
        "right": {answer: by_call for answer, by_call in right.items() if any(by_call)},
    }
