"""A simulated person's way through a study's screens and questionnaires."""

from random import Random

from strooplab.experiments.design.plan import Plan
from strooplab.store.record import JsonTable
from strooplab.store.settings.steps import QuestionRow

_ITEM_SD = 0.8  # around the person's trait, whose SD is 1. Four items then have an alpha near .85
_ATTENTIVE = 0.95


def simulated_steps(plan: Plan, person: str, nth: int) -> JsonTable:
    """The record's keys. `person` seeds their traits, which have nothing to do with their RTs."""
    numbers = [n for place in range(len(plan.tasks) + 1) for n in plan.steps_before(place)]
    if not numbers:
        return {}
    steps, rng = plan.study.protocol.steps, Random(f"{person}/answers/{nth}")
    rows = [row for number in numbers for row in steps[number].questions]
    keys: JsonTable = {"steps": [{"step": n, "seconds": steps[n].seconds} for n in numbers]}
    return keys | (
        {"answers": {row.name: _answer(row, person, rng) for row in rows}} if rows else {}
    )


def _answer(row: QuestionRow, person: str, rng: Random) -> str:
    if row.expected and rng.random() < _ATTENTIVE:
        return row.expected
    if not row.choices:
        return str(rng.randint(18, 60)) if row.type == "number" else "simulated"
    if not row.scale:
        return rng.choice([value for value in row.values if value != row.expected])
    level = Random(f"{person}/{row.scale}").gauss(0, 1) + rng.gauss(0, _ITEM_SD)
    last = len(row.choices) - 1
    place = min(max(round(last / 2 + level * last / 5), 0), last)
    return row.values[last - place if row.reverse else place]
