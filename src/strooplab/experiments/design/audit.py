"""Count what a dealt sequence holds, for the dry run: cells, contingency and repetitions."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

from strooplab.experiments.design.plan import Plan, Trial
from strooplab.experiments.design.task import Task
from strooplab.rules.base import right_key

_SCREEN_S = 10  # allowed for each screen that waits for a key
_MOST_ROWS = 12  # of the counts per cell


@dataclass(frozen=True)
class Audit:
    cells: Counter[tuple[str, str]]  # trials by condition, with any rule or factor, and answer
    contingency: Counter[tuple[str, str]]  # trials by the feature to ignore and the answer
    best_guess: float | None  # the share right if the answer is guessed from the ignored feature
    chance: float | None  # the share right if the commonest answer is always given
    repeats: dict[str, int]  # for each feature, the steps in which it stays the same
    steps: int  # from one trial to the next, within blocks
    longest_run: int  # of one answer
    switches: int | None  # the steps in which the rule changes, if there are several rules


def audit(task: Task, blocks: list[list[Trial]]) -> Audit:
    game = task.game
    stimuli = [trial.stimulus for block in blocks for trial in block]
    varies = len({stimulus.rule for stimulus in stimuli}) > 1

    answers = [right_key(s, game.expected(s)) or "none" for s in stimuli]
    rows = [
        ", ".join(
            filter(None, (game.condition(s), f"{s.rule} rule" if varies else "", game.kind(s)))
        )
        for s in stimuli
    ]
    rows = _with_factors(rows, [dict(trial.extra) for block in blocks for trial in block])
    ignored = [
        s.item.text if s.item and s.rule == "colour" else game.distractor(s) for s in stimuli
    ]
    # Where cards are played, the answer that could be guessed is the card's place in the hand.
    pairs = Counter(pair for pair in zip(ignored, answers, strict=True) if pair[0])
    # A later entry takes the place of an earlier one, which leaves each feature's commonest answer.
    best = sum({feature: n for (feature, _), n in reversed(pairs.most_common())}.values())
    overall = Counter(answer for _, answer in pairs.elements())

    firsts = {0}
    for block in blocks:
        firsts.add(max(firsts) + len(block))
    steps = [(a, b) for a, b in pairwise(range(len(stimuli))) if b not in firsts]
    features: dict[str, Sequence[object]] = {
        "stimulus": [s.outline for s in stimuli],
        "word": [s.outline[0] or None for s in stimuli],
        "colour": [s.colour or None for s in stimuli],
        "answer": answers,
    }
    return Audit(
        cells=Counter(zip(rows, answers, strict=True)),
        contingency=pairs,
        best_guess=best / pairs.total() if pairs else None,
        chance=max(overall.values()) / pairs.total() if pairs else None,
        repeats={
            name: sum(values[a] is not None and values[a] == values[b] for a, b in steps)
            for name, values in features.items()
        },
        steps=len(steps),
        longest_run=max(len(list(run)) for _, run in groupby(answers)),
        switches=sum(stimuli[a].rule != stimuli[b].rule for a, b in steps) if varies else None,
    )


def _with_factors(rows: list[str], cells: list[dict[str, str]]) -> list[str]:
    """The rows' names with the level of each factor that varies, while the table stays short."""
    for name in cells[0]:
        longer = [f"{row}, {name} = {own[name]}" for row, own in zip(rows, cells, strict=True)]
        if len(set(rows)) < len(set(longer)) <= _MOST_ROWS:
            rows = [
                new if own[name] else old for old, new, own in zip(rows, longer, cells, strict=True)
            ]
    return rows


def worst_imbalance(task: Task, block: Sequence[Trial]) -> float:
    """The most trials by which any condition is ever ahead of its share of the block, or behind."""
    conditions = [task.game.condition(trial.stimulus) for trial in block]
    return max(
        abs(so_far - done * total / len(block))
        for condition, total in Counter(conditions).items()
        for done, so_far in enumerate(accumulate(int(each == condition) for each in conditions), 1)
    )


def duration_s(plan: Plan, place: int) -> float:
    """How long a task takes a typical person who passes the practice at once."""
    task = plan.tasks[place]
    blocks = plan.blocks(place, "test")
    if task.design.practice:
        blocks = plan.blocks(place, "practice") + blocks
    total_ms = 0.0
    for block in blocks:
        limit_s = task.design.time_limit_s if block[0].phase == "test" else task.design.practice_s
        total_ms += min(_block_ms(task, block), 1000 * (limit_s or math.inf))
    return total_ms / 1000 + _SCREEN_S * (len(blocks) + 4)


def _block_ms(task: Task, block: Sequence[Trial]) -> float:
    total_ms = sum(trial.interval_ms for trial in block)
    for trial in (trial for trial in block if not trial.interval_ms):
        answered = bool(task.game.expected(trial.stimulus))
        total_ms += trial.gap_ms + trial.fixation_ms + trial.stimulus.lead_ms
        total_ms += (
            min(task.variant.typical_rt_ms, trial.deadline_ms) if answered else trial.deadline_ms
        )
        total_ms += task.design.call_ms * (answered and task.game.takes_calls)
        total_ms += task.design.feedback_ms * (task.design.feedback in ("always", trial.phase))
    return total_ms
