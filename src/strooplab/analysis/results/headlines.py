"""Fills in the headline result, which the window, projector, phones, daily test and report show."""

import math
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from strooplab.analysis.core import contrasts
from strooplab.analysis.core.columns import PERSON, USED
from strooplab.analysis.core.stats import Record
from strooplab.analysis.results.summary import Summary, summarise
from strooplab.data.readers import read
from strooplab.stimuli.headline_result import MEAN_RT, GameScore, HeadlineResult

_Key = tuple[str, ...]


def headlines(summary: Summary) -> dict[str, HeadlineResult]:
    """By variant, for everyone together. One person's intervals come from their trials."""
    overall = contrasts.group_cells(summary.person_overall)
    conditions = contrasts.group_cells(_cells_behind_the_figure(summary))
    found = _headlines(summary, ["variant"], overall, conditions, summary.effects, summary.scores)
    return {headline.variant: headline for headline in found.values()}


def _cells_behind_the_figure(summary: Summary) -> pd.DataFrame:
    """Those of the people who have the headline effect, so that their means differ by it."""
    cells, effects = summary.person_cells, summary.headline_rows(summary.person_effects)
    have = pd.MultiIndex.from_frame(effects.loc[effects["ms"].notna(), PERSON])
    without_effect = ~cells["variant"].isin(list(summary.headline))
    return cells[without_effect | pd.MultiIndex.from_frame(cells[PERSON]).isin(have)]


def headlines_of_files(paths: Iterable[Path]) -> dict[str, HeadlineResult]:
    return headlines(summarise(read(list(paths), columns=USED)))


def person_headlines(summary: Summary) -> dict[str, dict[str, HeadlineResult]]:
    """By variant and then by participant. Everyone's measure is the group's."""
    keys = ["variant", "participant"]
    overall = contrasts.group_cells(summary.person_overall, keys)
    effects = summary.person_effects.assign(participants=1)
    scores = summary.person_scores.rename(columns={"score": "mean"})
    people: dict[str, dict[str, HeadlineResult]] = defaultdict(dict)
    for (variant, name), headline in _headlines(
        summary, keys, overall, summary.person_cells, effects, scores
    ).items():
        people[variant][name] = headline
    return dict(people)


def _headlines(
    summary: Summary,
    keys: list[str],
    overall: pd.DataFrame,
    conditions: pd.DataFrame,
    effects: pd.DataFrame,
    scores: pd.DataFrame,
) -> dict[_Key, HeadlineResult]:
    rts = _by(keys, conditions.dropna(subset="mean_rt_ms"))
    headlines = _by(keys, summary.headline_rows(effects))
    points = {key: _score(row) for key, (row,) in _by(keys, scores).items()}
    found = {}
    for key, (whole,) in _by(keys, overall).items():
        variant = whole["variant"]
        # With too few right answers for any effect, the headline still says which one is missing.
        measure = summary.headline.get(variant) or [*summary.candidates[variant], MEAN_RT][0]
        (figure,) = headlines.get(key, [{}])
        if measure == MEAN_RT:
            figure = {**whole, "ms": whole["mean_rt_ms"]}
        ms, low, high = (_known(figure.get(name)) for name in ("ms", "ci_low_ms", "ci_high_ms"))
        found[key] = HeadlineResult(
            variant=variant,
            description=summary.descriptions[variant],
            measure=measure,
            ms=ms,
            ci95_ms=None if low is None or high is None else (low, high),
            participants=0 if ms is None else figure["participants"],
            accuracy=whole["accuracy"],
            mean_rt_ms=_known(whole["mean_rt_ms"]),
            condition_rt_ms={cell["level"]: cell["mean_rt_ms"] for cell in rts.get(key, [])},
            score=points.get(key),
        )
    return found


def _score(row: Record) -> GameScore:
    interval = None if _known(row.get("ci_low")) is None else (row["ci_low"], row["ci_high"])
    return GameScore(row["mean"], row.get("participants", 1), interval)


def _by(keys: list[str], table: pd.DataFrame) -> dict[_Key, list[Record]]:
    groups: dict[_Key, list[Record]] = {}
    for row in table.to_dict("records"):
        groups.setdefault(tuple(row[key] for key in keys), []).append(row)
    return groups


def _known(value: float | None) -> float | None:
    return None if value is None or math.isnan(value) else value
