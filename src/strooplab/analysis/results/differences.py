"""Fills in a headline for each difference between two tasks or groups that the analysis tests."""

import math
from collections.abc import Iterator, Mapping, Sequence, Sized
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from strooplab.analysis.core.contrasts import EFFECTS
from strooplab.analysis.core.design import AnalysisDesign, Asked
from strooplab.analysis.core.stats import ALPHA, Record
from strooplab.analysis.measures import comparison
from strooplab.analysis.results.factorial import PAIRS, Factorial
from strooplab.analysis.results.summary import Summary
from strooplab.errors import StrooplabError
from strooplab.stimuli.headline_difference import HeadlineDifference, ScaleVerdict
from strooplab.stimuli.headline_result import MEAN_RT
from strooplab.store.row import GROUP


def headline_differences(summary: Summary) -> list[HeadlineDifference]:
    groups = (headline for result in summary.planned for headline in _of_groups(summary, result))
    return [*groups, *_of_effects(summary), *_of_mean_rts(summary)]


def person_values(summary: Summary, variant: str, measure: str) -> dict[str, float]:
    """Each person's own figure in ms, as far as they have one."""
    if measure == MEAN_RT:
        rows = summary.person_overall.assign(ms=summary.person_overall["mean_rt_ms"])
    else:
        rows = summary.person_effects[summary.person_effects["effect"] == measure]
    rows = rows[(rows["variant"] == variant) & rows["ms"].notna()]
    return dict(zip(rows["participant"].tolist(), rows["ms"].tolist(), strict=True))


def _of_effects(summary: Summary) -> Iterator[HeadlineDifference]:
    """The report's comparison of variants."""
    if len(summary.variants) < 2 or summary.comparisons.empty:
        return
    pairs = comparison.side_by_side(summary.comparisons).to_dict("records")
    values = {name: person_values(summary, name, pairs[0]["effect"]) for name in summary.variants}
    for pair in pairs:
        first, second = values[pair["variant"]], values[pair["versus"]]
        both = [name for name in first if name in second]
        yield HeadlineDifference(
            first=pair["variant"],
            second=pair["versus"],
            measure=pair["effect"],
            paired=True,
            values=({name: first[name] for name in both}, {name: second[name] for name in both}),
            ms=pair["difference_ms"],
            ci95_ms=interval_of(pair["ci_low_ms"], pair["ci_high_ms"]),
            verdicts=tuple(
                scale_verdict(scale, pair[f"difference_{scale}"], pair[f"p_holm_{scale}"])
                for scale in comparison.MEASURES
            ),
            corrected=len(pairs) > 1,
        )


def _of_groups(summary: Summary, result: Factorial) -> Iterator[HeadlineDifference]:
    """A planned analysis of groups that each took a variant of their own."""
    design, cells = result.design, result.cells
    if not cells or result.problem or design.between != (GROUP,):
        return
    conditions = set(result.levels.get("condition", ()))
    effects = [each.name for each in EFFECTS if each.weights.keys() == conditions]
    if design.within != (("condition",) if effects else ()):
        return
    group = cells.of_trials[GROUP]
    met = pd.DataFrame({GROUP: group, "variant": summary.scored["variant"][group.index]})
    met = met.drop_duplicates()
    if met[GROUP].is_unique and met["variant"].is_unique:
        yield from _of_follow_ups(summary, result, dict(met.to_numpy()), [*effects, MEAN_RT][0])


def _of_mean_rts(summary: Summary) -> Iterator[HeadlineDifference]:
    """Tasks that have no effect are compared as `--within variant` does it."""
    names = [name for name in summary.variants if not summary.candidates[name]]
    if len(names) < 2:
        return
    design = AnalysisDesign.of(within="variant", keep={"variant": names})
    with suppress(StrooplabError):  # nobody took them all
        result = replace(summary, asked=Asked(design)).factorials[-1]
        yield from _of_follow_ups(summary, result, {name: name for name in names}, MEAN_RT)


def _of_follow_ups(
    summary: Summary, result: Factorial, variants: Mapping[str, str], measure: str
) -> Iterator[HeadlineDifference]:
    """`variants` are by level of the design's last factor."""
    table, people = result.leading_follow_ups, set(result.cells.people if result.cells else ())
    in_ms, in_log = (
        table[(table["compared"] == result.headline) & (table["measure"] == name)].to_dict(
            "records"
        )
        for name in ("rt_ms", "log_rt")
    )
    values = {
        name: {
            who: ms for who, ms in person_values(summary, name, measure).items() if who in people
        }
        for name in variants.values()
    }
    for ms, log in zip(in_ms, in_log, strict=True):
        _, baseline, level = ms[PAIRS][-1]
        sides = values[variants[level]], values[variants[baseline]]
        yield HeadlineDifference(
            first=variants[level],
            second=variants[baseline],
            measure=measure,
            paired=not result.design.between,
            values=sides,
            corrected=len(in_ms) > 1,
            **tested(ms, log, sides),
        )


def tested(ms: Record, log: Record, sides: Sequence[Sized]) -> dict[str, Any]:
    """A follow-up's rows in ms and in log time, as the figures of a `HeadlineDifference`.

    A group of one has no spread, and a verdict that borrows the other group's would mislead.
    """
    if min(map(len, sides)) < 2:
        ms, log = ({**row, "ci_low": math.nan, "p_holm": math.nan} for row in (ms, log))
    return {
        "ms": ms["difference"],
        "ci95_ms": interval_of(ms["ci_low"], ms["ci_high"]),
        "verdicts": tuple(
            scale_verdict(scale, row["difference"], row["p_holm"])
            for scale, row in (("ms", ms), ("log", log))
        ),
    }


def scale_verdict(scale: str, difference: float, p: float) -> ScaleVerdict:
    if math.isnan(p):
        return ScaleVerdict(scale, None, None)
    return ScaleVerdict(scale, int(np.sign(difference)) if p < ALPHA else 0, p)


def interval_of(low: float, high: float) -> tuple[float, float] | None:
    return None if math.isnan(low) else (low, high)
