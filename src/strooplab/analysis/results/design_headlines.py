"""A design's contrasts as headline results, for each group and for each person.

The figures and tests of the groups are the follow-ups that `analyze` reports.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd

from strooplab.analysis.core import columns, contrasts, headline
from strooplab.analysis.core.stats import Record
from strooplab.analysis.measures.design_cells import crossing
from strooplab.analysis.models.follow_ups import mean_with_interval
from strooplab.analysis.results.differences import interval_of, tested
from strooplab.analysis.results.factorial import AT, PAIRS, Factorial
from strooplab.analysis.results.summary import Summary
from strooplab.data.readers.core.labels import level_key
from strooplab.rules.base import CONDITIONS
from strooplab.stimuli.headline_difference import HeadlineDifference
from strooplab.stimuli.headline_result import (
    BASELINES,
    CONTRAST,
    MEAN_RT,
    HeadlineResult,
    Pairs,
    cell_weights,
    contrasts_among,
)
from strooplab.store.row import ORDER

Group = tuple[str, ...]  # a level of each between factor


@dataclass(frozen=True)
class DesignHeadlines:
    summary: Summary
    result: Factorial
    variants: list[str]

    @cached_property
    def together(self) -> dict[str, HeadlineResult]:
        return {self._key(*row): self._of_group(*row) for row in self._rows}

    @cached_property
    def pupils(self) -> dict[str, dict[str, HeadlineResult]]:
        return {
            self._key(pairs, group): {
                name: replace(self._people[pairs][name], group=self._name(group))
                for name in self._members[group]
            }
            for pairs, group in self._rows
        }

    def differences(self) -> Iterator[HeadlineDifference]:
        """Between the groups or, where there are none, between the levels."""
        depth = len(self._within) + bool(self._between)
        for pairs in self._contrasts:
            for ms, log, corrected in self._follow_ups(pairs, depth):
                if self._between:
                    _, baseline, level = ms[PAIRS][-1]
                    first, second = (
                        self._key(pairs, (own, *ms[AT].values())) for own in (level, baseline)
                    )
                    values, about = (self._values(first), self._values(second)), ""
                    measure = self._measure(pairs)
                else:
                    (first, second), about = pairs[-1], self._key(pairs, ())
                    values = self._sides(pairs)
                    measure = CONTRAST if pairs[1:] else MEAN_RT
                yield HeadlineDifference(
                    first=first,
                    second=second,
                    measure=measure,
                    paired=not self._between,
                    values=values,
                    corrected=corrected,
                    about=about,
                    **tested(ms, log, values),
                )

    @property
    def _within(self) -> tuple[str, ...]:
        return self.result.design.within

    @property
    def _between(self) -> tuple[str, ...]:
        """The order of the parts is there only as a control."""
        return tuple(name for name in self.result.design.between if name != ORDER)

    @cached_property
    def _cells(self) -> list[str]:
        levels = {name: self.result.levels[name] for name in self._within}
        return ["\n".join(cell.values()) for cell in crossing(levels)]

    @cached_property
    def _effect(self) -> str:
        """The usual effect that stands for the design, if it varies only the usual conditions."""
        levels = self.result.levels.get("condition", ())
        is_usual = self._within == ("condition",) and set(levels) <= set(CONDITIONS)
        return [*headline.candidates({"": levels})[""], ""][0] if is_usual else ""

    @cached_property
    def _contrasts(self) -> list[Pairs]:
        if self._effect:
            return [(("incongruent", BASELINES[self._effect]),)]
        return contrasts_among(map(self.result.levels.__getitem__, self._within))

    def _measure(self, pairs: Pairs) -> str:
        return self._effect or (CONTRAST if pairs else MEAN_RT)

    @cached_property
    def _trials(self) -> pd.DataFrame:
        scored = self.summary.scored
        return scored[columns.equals(scored, "variant", *self.variants)]

    def _levels(self, name: str) -> pd.Series:
        return self.summary.source.levels(name, self.result.design, self._trials)[0].astype("str")

    @cached_property
    def _person_cells(self) -> pd.DataFrame:
        """Of everyone, also of those whom the tests leave out."""
        cell = pd.Series("", self._trials.index, dtype="str")
        for place, name in enumerate(self._within):
            cell = cell + "\n" + self._levels(name) if place else self._levels(name)
        for name, values in self.result.design.keep.items():
            keys = self._levels(name).map(level_key, na_action="ignore")
            cell = cell.where(keys.isin(list(map(level_key, values))))
        # A level may span variants, and its trials are then averaged as one.
        trials = self._trials.assign(variant="")
        cells = contrasts.session_cells(trials, cell.where(cell.isin(self._cells)))
        return contrasts.person_cells(cells).astype({"participant": "str"})

    @cached_property
    def _times(self) -> pd.DataFrame:
        """A row for each person, and a column for each cell."""
        times = self._person_cells.pivot(index="participant", columns="level", values="mean_rt_ms")
        return times.reindex(columns=self._cells)

    @cached_property
    def _overall(self) -> dict[str, Record]:
        """By person, over all trials of the design's tasks."""
        rows = self.summary.person_overall.astype({"participant": "str", "variant": "str"})
        how = {"variant": "first", "correct": "sum", "trials": "sum", "mean_rt_ms": "mean"}
        people = rows[rows["variant"].isin(self.variants)].groupby("participant").agg(how)
        return {row["participant"]: row for row in people.reset_index().to_dict("records")}

    @cached_property
    def _members(self) -> dict[Group | None, list[str]]:
        """Those who have no group, as with homework, come last and under None."""
        who = self._trials["participant"].astype("str")
        levels = [self._levels(name).groupby(who).first() for name in self._between]
        known = product(*map(self.result.levels.__getitem__, self._between))
        found: dict[Group | None, list[str]] = {group: [] for group in known}
        for name in self._times.index:
            group = tuple(own[name] for own in levels)
            found.setdefault(group if all(map(pd.notna, group)) else None, []).append(name)
        return {group: names for group, names in found.items() if names}

    @property
    def _rows(self) -> list[tuple[Pairs, Group | None]]:
        return list(product(self._contrasts, self._members))

    def _key(self, pairs: Pairs, group: Group | None) -> str:
        """It is the same in every class that takes this task."""
        return repr((self.variants[0], pairs, group))

    def _name(self, group: Group | None) -> str | None:
        return " · ".join(group or ()) if self._between else None

    def _strata(self, group: Group | None) -> list[list[str]]:
        """Who counts in the group, by the order of their parts. Each order weighs the same."""
        if group is None:
            return [list(self._times.loc[self._members[None]].dropna().index)]
        assert self.result.cells
        people = np.array(self.result.cells.people)
        return [
            people[members].tolist()
            for cell, members in self.result.groups()
            if members.any() and tuple(map(cell.__getitem__, self._between)) == group
        ]

    def _follow_ups(self, pairs: Pairs, depth: int) -> Iterator[tuple[Record, Record, bool]]:
        """Its rows in ms and in log time, and whether their p allows for further ones."""
        in_ms, in_log = (
            self.result.contrasts(self.result.headline, depth, measure)
            for measure in ("rt_ms", "log_rt")
        )
        for ms, log in zip(in_ms, in_log, strict=True):
            if tuple((level, base) for _, base, level in ms[PAIRS][: len(pairs)]) == pairs:
                yield ms, log, len(in_ms) > 1

    def _of_group(self, pairs: Pairs, group: Group | None) -> HeadlineResult:
        strata = [names for names in self._strata(group) if names]
        counted, weights = [name for own in strata for name in own], pd.Series(cell_weights(pairs))
        means = pd.DataFrame([self._times.loc[names].mean() for names in strata]).mean()
        ms, interval = float(means[weights.index] @ weights) if strata else None, None
        if len(counted) == 1:  # as in every headline, one person's interval is their own
            interval = self._people[pairs][counted[0]].ci95_ms
        elif len(strata) == 1:
            values = self._times.loc[counted, weights.index] @ weights
            plain = mean_with_interval(values.to_numpy()[:, np.newaxis])
            interval = interval_of(plain["ci_low"][0], plain["ci_high"][0])
        for row, _, _ in self._follow_ups(pairs, len(pairs)) if pairs else ():
            if tuple(row[AT].values()) == group and counted[1:]:
                ms, interval = row["difference"], interval_of(row["ci_low"], row["ci_high"])
        whole = self._headline(pairs, self._members[group], means, ms, interval)
        return replace(whole, participants=len(counted), group=self._name(group))

    @cached_property
    def _people(self) -> dict[Pairs, dict[str, HeadlineResult]]:
        return {pairs: self._of_people(pairs) for pairs in self._contrasts}

    def _of_people(self, pairs: Pairs) -> dict[str, HeadlineResult]:
        if pairs:
            contrast = contrasts.Contrast(CONTRAST, "", cell_weights(pairs))
            table = contrasts.person_effects(self._person_cells, [contrast])
        else:
            table = contrasts.group_cells(self._person_cells, ["participant"])
            table = table.rename(columns={"mean_rt_ms": "ms"})
        counted = {name for group in self._members for own in self._strata(group) for name in own}
        figures = {
            row["participant"]: (row["ms"], interval_of(row["ci_low_ms"], row["ci_high_ms"]))
            for row in table.to_dict("records")
            if row["participant"] in counted
        }
        return {
            str(name): self._headline(pairs, [str(name)], times, *figures.get(name, (None, None)))
            for name, times in self._times.iterrows()
        }

    def _headline(
        self,
        pairs: Pairs,
        people: list[str],
        times: pd.Series,
        ms: float | None,
        interval: tuple[float, float] | None,
    ) -> HeadlineResult:
        rows = [self._overall[name] for name in people]
        speeds = [row["mean_rt_ms"] for row in rows if not math.isnan(row["mean_rt_ms"])]
        return HeadlineResult(
            variant=rows[0]["variant"],
            description=self.summary.descriptions[rows[0]["variant"]],
            measure=self._measure(pairs),
            ms=ms,
            ci95_ms=interval,
            participants=int(ms is not None),
            accuracy=sum(row["correct"] for row in rows) / sum(row["trials"] for row in rows),
            mean_rt_ms=sum(speeds) / len(speeds) if speeds else None,
            condition_rt_ms={str(n): own for n, own in times.items() if n and not math.isnan(own)},
            contrast=() if self._effect else pairs,
        )

    def _values(self, key: str) -> dict[str, float]:
        return {name: own.ms for name, own in self.pupils[key].items() if own.ms is not None}

    def _sides(self, pairs: Pairs) -> tuple[dict[str, float], dict[str, float]]:
        """Each person's two values whose difference is the contrast: one for each last level."""
        times, inner = self._times.loc[list(self._values(self._key(pairs, ())))], pairs[:-1]
        first, second = (
            sum(
                sign * times[f"{cell}\n{level}" if inner else level]
                for cell, sign in cell_weights(inner).items()
            )
            for level in pairs[-1]
        )
        return dict(pd.Series(first)), dict(pd.Series(second))
