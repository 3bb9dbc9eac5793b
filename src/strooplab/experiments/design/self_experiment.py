"""Which day of a person's experiment today is. Each session hands the experiment to the next."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

from strooplab.store.diary.experiment import Experiment, dealt_schedule, experiment_in


def begun(tag: str, variant: str, now: str) -> Experiment:
    """Its first day is the next one, since today it is too late to keep to what is dealt."""
    return Experiment(tag, variant, now, dealt_schedule(secrets.SystemRandom()))


def running(sessions: Iterable[Mapping[str, Any]], now: str) -> Experiment | None:
    """The experiment under way, with today's `day`. `sessions` are JSON files, the latest first.

    The days are those with a finished test, so a day off upsets no block.
    """
    sessions = iter(sessions)
    latest = next(sessions, {})
    experiment = experiment_in(latest)
    if experiment is None or experiment.over:
        return None
    day, date = 0, experiment.began[:10]
    for facts in chain([latest], sessions):
        own = experiment_in(facts)
        if own is None or own.began != experiment.began:
            break
        if own.day and facts.get("finished") is True:
            day, date = own.day, str(facts.get("session"))[:10]
            break
    day += now[:10] != date
    return replace(experiment, day=day) if day <= len(experiment.schedule) else None
