"""Which day of a person's experiment today is. Each session hands the experiment to the next."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from strooplab.store.diary.experiment import Experiment, dealt_schedule, experiment_in
from strooplab.store.record import SessionRecord


def begun(tag: str, variant: str, now: str) -> Experiment:
    """Its first day is the next one, since today it is too late to keep to what is dealt."""
    return Experiment(tag, variant, now, dealt_schedule(secrets.SystemRandom()))


def running(sessions: Sequence[SessionRecord], now: str) -> Experiment | None:
    """The experiment under way, with today's `day`. The latest of `sessions` comes first.

    The days are those with a finished test, so a day off upsets no block.
    """
    experiment = experiment_in(sessions[0]) if sessions else None
    if experiment is None or experiment.over:
        return None
    day, date = 0, experiment.began[:10]
    for record in sessions:
        own = experiment_in(record)
        if own is None or own.began != experiment.began:
            break
        if own.day and record.finished:
            day, date = own.day, record.session[:10]
            break
    day += now[:10] != date
    return replace(experiment, day=day) if day <= len(experiment.schedule) else None
