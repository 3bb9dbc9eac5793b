"""A scanner study's runs: their lengths, and how well their sequence suits the planned contrast."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import stats

from strooplab.experiments.design.plan import Plan, Trial
from strooplab.experiments.design.task import Task
from strooplab.store.settings.protocol import Scanner

CANDIDATES = 200  # the seeds 0, 1, … among which a good sequence is picked
_MOST_DEALT = 40_000  # trials in all the candidates
_STEP_S, _RESPONSE_S, _SLOWEST_S = 0.1, 32, 128  # the last is the period of the high-pass filter
_PAIRS = (("incongruent", "neutral"), ("incongruent", "congruent"))


@dataclass(frozen=True)
class RunLength:
    variant: str
    seconds: float
    volumes: int  # that are stored


@dataclass(frozen=True)
class Efficiency:
    contrast: tuple[str, str]  # the first level less the second
    own: float  # of this plan's sequence
    median: float
    best: float
    best_seed: int
    candidates: int


@dataclass(frozen=True)
class ScannerPreview:
    runs: tuple[RunLength, ...]
    efficiency: Efficiency | None  # None if the study has no two levels to compare


def scanner_preview(plan: Plan) -> ScannerPreview | None:
    """None unless the study is for a scanner, with a schedule."""
    scanner = plan.study.protocol.scanner
    if not scanner or not all(task.design.onset_interval_ms for task in plan.tasks):
        return None
    lengths = [(task.variant.name, _seconds(run, scanner)) for task, run in _runs(plan)]
    runs = tuple(RunLength(name, s, _volumes(s, scanner)) for name, s in lengths)
    factor, levels = _contrast(plan)
    if len(levels) < 2:
        return ScannerPreview(runs, None)
    count = min(CANDIDATES, _MOST_DEALT // sum(task.design.trials for task in plan.tasks) + 1)
    own, *others = (
        efficiency(replace(plan, seed=seed), factor, levels) for seed in (plan.seed, *range(count))
    )
    found = (own, float(np.median(others)), max(others), int(np.argmax(others)), count)
    return ScannerPreview(runs, Efficiency((levels[0], levels[1]), *found))


def _runs(plan: Plan) -> list[tuple[Task, list[Trial]]]:
    return [(task, run) for at, task in enumerate(plan.tasks) for run in plan.blocks(at, "test")]


def _seconds(run: Sequence[Trial], scanner: Scanner) -> float:
    return (scanner.lead_in_ms + sum(t.interval_ms for t in run) + scanner.lead_out_ms) / 1000


def _volumes(seconds: float, scanner: Scanner) -> int:
    return math.ceil(round(1000 * seconds / scanner.tr_ms, 6))


def _level(task: Task, trial: Trial, factor: str) -> str:
    cells = {"condition": task.game.condition(trial.stimulus), "variant": task.variant.name}
    return (cells | dict(trial.extra)).get(factor, "")


def _contrast(plan: Plan) -> tuple[str, list[str]]:
    """The first planned factor within people, and its levels. The first two are compared."""
    planned = plan.study.protocol.analysis
    factor = next(iter(planned.within), "condition") if planned else "condition"
    levels = sorted({_level(task, trial, factor) for task, run in _runs(plan) for trial in run})
    kept = [each for each in levels if not planned or each in planned.keep.get(factor, levels)]
    pair = next((pair for pair in _PAIRS if set(pair) <= set(kept)), tuple(kept[:2]))
    return factor, [*pair, *(each for each in levels if each not in pair)] if pair[1:] else []


def efficiency(plan: Plan, factor: str, levels: Sequence[str]) -> float:
    """One over the variance of the contrast's estimate, in white noise whose variance is 1.

    Each level has a regressor: its onsets, each with a canonical response whose peak is 1. Slow
    drifts are taken out of each run.
    """
    scanner = plan.study.protocol.scanner
    assert scanner
    times = np.arange(0, _RESPONSE_S, _STEP_S)
    response = stats.gamma.pdf(times, 6) - stats.gamma.pdf(times, 16) / 6
    information = np.zeros((len(levels), len(levels)))
    for task, run in _runs(plan):
        count = _volumes(seconds := _seconds(run, scanner), scanner)
        onsets = (scanner.lead_in_ms + np.cumsum([0, *(t.interval_ms for t in run[:-1])])) / 1000
        since = np.arange(count)[:, None] * scanner.tr_ms / 1000 - onsets
        each = np.interp(since, times, response / response.max(), left=0, right=0)
        design = each @ np.array([[_level(task, t, factor) == own for own in levels] for t in run])
        waves = np.arange(int(2 * seconds / _SLOWEST_S) + 1)
        drifts = np.cos(np.pi * np.outer(np.arange(count) + 0.5, waves) / count)
        design -= drifts @ np.linalg.lstsq(drifts, design)[0]
        information += design.T @ design
    contrast = np.array([1, -1, *[0] * (len(levels) - 2)])
    return float(1 / (contrast @ np.linalg.pinv(information) @ contrast))
