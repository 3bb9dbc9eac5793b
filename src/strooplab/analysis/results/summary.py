"""The numbers of a study: its conditions, effects, tests and sessions."""

from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from strooplab.analysis.core import columns, contrasts, headline, setups, stored_tasks, trimming
from strooplab.analysis.core.contrasts import EFFECTS
from strooplab.analysis.core.design import MOST_CORRELATED, NOTHING_ASKED, Asked, planned_designs
from strooplab.analysis.core.factor_source import FactorSource
from strooplab.analysis.core.options import DEFAULTS, Options
from strooplab.analysis.core.people import JoinedPeople, join
from strooplab.analysis.core.plans import StudyPlan, rules, study_plans
from strooplab.analysis.core.setups import VariantSetup
from strooplab.analysis.core.short_runs import with_short_runs_flagged
from strooplab.analysis.measures import (
    comparison,
    games,
    order_effects,
    points,
    reliability,
    repetitions,
    session_quality,
)
from strooplab.analysis.models import hierarchical
from strooplab.analysis.results import dropout, factorial, flow, robustness
from strooplab.analysis.results.design_scores import DesignScore, design_scores
from strooplab.analysis.results.factorial import ALL_VARIANTS, Factorial
from strooplab.analysis.results.flow import FlowStep
from strooplab.analysis.results.omnibus import omnibus_tests
from strooplab.analysis.results.true_effects import fitted
from strooplab.data.readers import Reading, normalise
from strooplab.errors import StrooplabError
from strooplab.rules.description import Description
from strooplab.store.record import colour_checks
from strooplab.store.row import COLUMNS, OWN_TIMES, Row
from strooplab.text.messages import Message, Text, joined, message

Trials = Reading | pd.DataFrame | Iterable[Row]


@dataclass(frozen=True, eq=False)
class Summary:
    """Each table is computed when it is first asked for. docs/outputs.md lists their columns."""

    reading: Reading
    given: Options  # by the user. `options` has what the plans add
    marked: pd.DataFrame
    resample: bool = False  # also compute split-half reliability
    asked: Asked = NOTHING_ASKED
    plans: tuple[StudyPlan, ...] = ()

    @cached_property
    def options(self) -> Options:
        return trimming.shared_options(self.marked, self.given, self.plans)

    @cached_property
    def options_by_study(self) -> dict[str, Options]:
        """Trials that no plan is about are under the empty name."""
        found = rules(self.marked, self.given, self.plans)
        return {plan.study if plan else "": options for plan, options, _ in found}

    @property
    def has_stated_plan(self) -> bool:
        """Whether a plan goes beyond naming factors, so that a paper must say how it was kept."""
        return any(plan.analysis.has_rules or plan.preregistered for plan in self.plans)

    @cached_property
    def scored(self) -> pd.DataFrame:
        return trimming.scored(self.marked)

    @cached_property
    def variants(self) -> list[str]:
        return list(self.conditions["variant"].unique())

    @cached_property
    def simulated_people(self) -> pd.DataFrame:
        """Who, in which variant, is no real person."""
        unreal = columns.simulated(self.marked) & ~columns.equals(self.marked, "status", "bot")
        return self.marked.loc[unreal, columns.PERSON].drop_duplicates()

    @property
    def simulated(self) -> bool:
        return not self.simulated_people.empty

    @cached_property
    def session_cells(self) -> pd.DataFrame:
        return contrasts.session_cells(self.scored, self.scored["condition"])

    @cached_property
    def person_cells(self) -> pd.DataFrame:
        return contrasts.person_cells(self.session_cells)

    @cached_property
    def conditions(self) -> pd.DataFrame:
        return contrasts.group_cells(self.person_cells).rename(columns={"level": "condition"})

    @cached_property
    def person_overall(self) -> pd.DataFrame:
        """Each person's cell over all conditions."""
        everything = columns.labelled(self.scored, {}, "all")
        return contrasts.person_cells(contrasts.session_cells(self.scored, everything))

    @cached_property
    def game_cells(self) -> pd.DataFrame:
        cells = games.cells(self.scored)
        return self.person_cells.iloc[:0].astype({"level": "str"}) if cells is None else cells

    @cached_property
    def person_effects(self) -> pd.DataFrame:
        """The three effects and the games' scores."""
        cells = pd.concat([self.person_cells.astype({"level": "str"}), self.game_cells])
        return contrasts.person_effects(cells, (*EFFECTS, *games.SCORES))

    @cached_property
    def effects(self) -> pd.DataFrame:
        return contrasts.group_effects(self.person_effects)

    @cached_property
    def condition_names(self) -> dict[str, set[str]]:
        """The conditions of each variant."""
        groups = self.conditions.groupby("variant", observed=True)["condition"]
        return {str(variant): set(names) for variant, names in groups}

    @cached_property
    def candidates(self) -> dict[str, list[str]]:
        return headline.candidates(self.condition_names)

    @cached_property
    def headline(self) -> dict[str, str]:
        """The effect that stands for each variant, if it has one."""
        return headline.chosen(self.candidates, self.effects)

    @cached_property
    def descriptions(self) -> dict[str, Description]:
        return stored_tasks.descriptions(self.variants, self.reading.records.values())

    def label(self, variant: str, effect: str) -> Text:
        """What the effect is called in the variant's game."""
        own = self.descriptions.get(variant, Description()).effect_names
        return own.get(effect) or games.LABELS.get(effect) or self.design_labels.get(effect, effect)

    @cached_property
    def titles(self) -> dict[str, Text]:
        return stored_tasks.titles(self.variants, self.reading.records.values())

    def title(self, variant: str) -> Text:
        """What a paper calls the variant."""
        is_all = variant == ALL_VARIANTS
        return self.titles.get(variant, message("terms.all_variants") if is_all else variant)

    @property
    def trimming_rule(self) -> Message:
        conditions = set(self.conditions["condition"])
        own = {name: each.describe(conditions) for name, each in self.options_by_study.items()}
        if len(set(own.values())) == 1:
            return next(iter(own.values()))
        return joined(
            message("plan.in_study" if name else "plan.in_others", study=name, text=text)
            for name, text in own.items()
        )

    @cached_property
    def reliability(self) -> pd.DataFrame:
        """For the three effects. Split-half is NaN unless `resample` is set.

        A variant with unlike sessions has none, as their differences would pass for people's.
        """
        keys = reliability.KEYS
        three = self.effects["effect"].isin([effect.name for effect in EFFECTS])
        halves = reliability.split_half(
            self.of_one_setup(self.scored if self.resample else self.scored.iloc[:0])
        )
        return (
            self.effects.loc[three, [*keys, "participants"]]
            .astype(dict.fromkeys(keys, "str"))
            .merge(halves, on=keys, how="left")
            .merge(reliability.retest(self.of_one_setup(self.session_cells)), on=keys, how="left")
        )

    @cached_property
    def setups(self) -> list[VariantSetup]:
        """Of the variants whose sessions are unlike."""
        return setups.unlike_setups(self.scored, self.reading.records)

    def of_one_setup(self, table: pd.DataFrame) -> pd.DataFrame:
        """Without the variants whose sessions are unlike."""
        unlike = {setup.variant for setup in self.setups}
        return table[~table["variant"].isin(unlike)] if unlike else table

    @cached_property
    def apart(self) -> "SetupsApart":
        trials = setups.apart(self.marked, self.setups)
        return SetupsApart(self.reading, self.options, trials, self.resample, whole=self)

    @property
    def with_setups(self) -> list["Summary"]:
        """This summary and, if sessions are unlike, that of its setups."""
        return [self, self.apart] if self.setups else [self]

    @cached_property
    def people(self) -> JoinedPeople:
        codes = list(self.marked["participant"].cat.categories)
        records, marked = self.reading.records, self.marked
        excluded = columns.equals(marked, "status", "excluded")
        gone = set[str]()
        if excluded.any():
            gone = {*marked["file"][excluded].unique()} - {*self.scored["file"].unique()}
        counting = [record for file, record in records.items() if file not in gone]
        return join(codes, self.asked.people, records.values(), counting if gone else None)

    @cached_property
    def factorials(self) -> list[Factorial]:
        """Each protocol's planned analysis, and then the one that was asked for."""
        records, asked = self.reading.records, self.asked.design
        designs = planned_designs(records, self.marked["file"].cat.categories)
        if asked and not any(map(asked.same_as, designs)):
            designs.append(asked)
        return [result for design in designs for result in factorial.analyse(design, self.source)]

    @property
    def source(self) -> FactorSource:
        reading = self.reading
        return FactorSource(self.scored, self.people.table, reading.records, reading.other_columns)

    @cached_property
    def true_effects(self) -> hierarchical.TrueEffects:
        """Its tables have no rows unless it was asked for."""
        if not self.asked.true_effects:
            return fitted(self.scored.iloc[:0], self.headline, self.traits, (), {})
        return fitted(self.scored, self.headline, self.traits, self.leading, self.design_scores)

    @cached_property
    def design_scores(self) -> dict[Factorial, list[DesignScore]]:
        """Of the leading analyses that have any."""
        found = {each: list(design_scores(each, self.scored)) for each in self.leading}
        return {result: scores for result, scores in found.items() if scores}

    @cached_property
    def design_labels(self) -> dict[str, Text]:
        """What those scores are called, by their names in the tables."""
        return {
            each.effect.effect: each.label for own in self.design_scores.values() for each in own
        }

    @cached_property
    def curves(self) -> list[robustness.Curve]:
        """Specification curves, if they were asked for."""
        return robustness.curves(self) if self.asked.robustness and self.variants else []

    @cached_property
    def trial_counts(self) -> pd.DataFrame:
        return flow.trial_counts(self.reading, self.marked, self.given, self.plans)

    @cached_property
    def flow(self) -> list[FlowStep]:
        people = Counter(self.person_overall["variant"])
        return [
            *flow.of_sample(self.trial_counts, self.reading),
            *flow.of_rts(self.steps),
            *(step for own in enumerate(self.factorials, 1) for step in flow.of_analysis(*own)),
            *flow.of_effects(self.headline_rows(self.effects), people),
        ]

    @cached_property
    def dropout(self) -> pd.DataFrame:
        return dropout.stages(self.reading)

    @cached_property
    def colour_checks(self) -> dict[str, str]:
        """Of the participants who count, and took one."""
        found = colour_checks(self.reading.records.values())
        counting = set(self.person_overall["participant"]) if found else set()
        return {code: outcome for code, outcome in found.items() if code in counting}

    @cached_property
    def traits(self) -> pd.DataFrame:
        """By participant, the numbers that the true effects are correlated with."""
        return pd.DataFrame({name: self.source.trait(name) for name in self.asked.correlate})

    @property
    def planned(self) -> list[Factorial]:
        return [each for each in self.factorials if each.design.planned]

    @property
    def leading(self) -> list[Factorial]:
        """The analyses that are the finding, if there are any: planned ones before all else."""
        results = self.planned or self.factorials
        return [each for each in results if each.cells] or results

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        return comparison.compare(self.person_effects)

    @cached_property
    def omnibus(self) -> pd.DataFrame:
        return omnibus_tests(self.person_effects)

    @cached_property
    def orders(self) -> dict[str, order_effects.Orders]:
        """Of the studies that counterbalanced their parts, if variants are compared at all."""
        if self.comparisons.empty:
            return {}
        return order_effects.counterbalanced(self.scored, self.reading.records)

    @cached_property
    def order_effects(self) -> pd.DataFrame:
        return order_effects.tests(comparison.compared_effect(self.person_effects), self.orders)

    @cached_property
    def repetitions(self) -> repetitions.Repetitions:
        return repetitions.find(self.scored)

    @cached_property
    def repetition_rates(self) -> pd.DataFrame:
        return repetitions.by_condition(self.scored, self.repetitions)

    @cached_property
    def confounds(self) -> pd.DataFrame:
        """A row for each row of `effects`: whether repetitions of the right key bias it."""
        keys = ["variant", "effect"]
        found = repetitions.confounds(self.scored, self.repetitions)
        table = self.effects[keys].astype("str").merge(found, on=keys, how="left")
        by_design = table["effect"].isin(list(games.CONFOUNDED_BY_DESIGN))
        return table.assign(confounded=table["confounded"].eq(True) | by_design)

    @cached_property
    def flagged_effects(self) -> pd.DataFrame:
        return self.effects.join(self.confounds[["repetition_excess", "confounded"]])

    @cached_property
    def rate_counts(self) -> pd.DataFrame:
        return games.rate_counts(self.scored)

    @cached_property
    def rates(self) -> pd.DataFrame:
        return games.rates(self.rate_counts)

    @cached_property
    def errors(self) -> pd.DataFrame:
        return games.named_errors(self.scored)

    @cached_property
    def session_scores(self) -> pd.DataFrame:
        return points.session_scores(self.marked, self.reading.records)

    @cached_property
    def person_scores(self) -> pd.DataFrame:
        return points.person_scores(self.session_scores)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each variant that has `points`."""
        return points.group_scores(self.session_scores, self.of_one_setup(self.session_scores))

    @cached_property
    def steps(self) -> pd.DataFrame:
        return trimming.steps(self.marked)

    @cached_property
    def sessions(self) -> pd.DataFrame:
        return session_quality.quality(self.scored, self.reading.records)

    def headline_rows(self, table: pd.DataFrame) -> pd.DataFrame:
        return headline.rows(table, self.headline)

    def without(self, people: Collection[tuple[str, str]]) -> "Summary":
        """As if these pairs of a variant and a participant had not been read.

        One person's scores do not depend on the others', so they are not computed again.
        """

        def others(table: pd.DataFrame) -> pd.DataFrame:
            return table[~pd.MultiIndex.from_frame(table[columns.PERSON]).isin(list(people))]

        if not people:
            return self
        rest = replace(self, marked=others(self.marked))
        for name in ("person_cells", "person_overall", "person_effects"):
            vars(rest)[name] = others(getattr(self, name))
        return rest

    def each_alone(self) -> "Summary":
        """With the headline that each variant would have without the others."""
        alone = replace(self)
        vars(alone).update(vars(self))
        vars(alone).pop("headline", None)
        vars(alone)["candidates"] = {
            name: headline.candidates({name: own})[name]
            for name, own in self.condition_names.items()
        }
        return self if alone.candidates == self.candidates else alone

    def resampled(self) -> "Summary":
        return self if self.resample else replace(self, resample=True)

    def published(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table as users get it: plain text columns, and simulated rows marked."""
        table = table.astype(dict.fromkeys(table.select_dtypes("category"), "str"))
        table = table.reset_index(drop=True)
        if "simulated" in table:
            return table
        keys = [key for key in columns.PERSON if key in table]
        if not keys:
            return table.assign(simulated=self.simulated)
        unreal = pd.MultiIndex.from_frame(self.simulated_people[keys].astype("str"))
        simulated = pd.MultiIndex.from_frame(table[keys]).isin(unreal)
        if "versus" in table:
            simulated |= table["versus"].isin(self.simulated_people["variant"]).to_numpy()
        return pd.concat([table, pd.Series(simulated, name="simulated")], axis=1)


@dataclass(frozen=True, eq=False)
class SetupsApart(Summary):
    """The unlike sessions of `whole`, with each setup as a variant of its own."""

    whole: Summary = field(kw_only=True)

    @cached_property
    def setups(self) -> list[VariantSetup]:
        return []

    @cached_property
    def candidates(self) -> dict[str, list[str]]:
        return {setup.name: self.whole.candidates[setup.variant] for setup in self.whole.setups}

    @cached_property
    def descriptions(self) -> dict[str, Description]:
        return {setup.name: setup.game for setup in self.whole.setups}

    @cached_property
    def titles(self) -> dict[str, Text]:
        return {s.name: s.label(self.whole.title(s.variant)) for s in self.whole.setups}


def summarise(
    trials: Trials,
    options: Options = DEFAULTS,
    *,
    resample: bool = False,
    asked: Asked = NOTHING_ASKED,
    plans: tuple[StudyPlan, ...] = (),
) -> Summary:
    """Analyse what a reader read, a DataFrame, or rows of the trial file.

    Screens that show a result at once pass no `plans`: nobody is excluded from their own result.
    """
    if not isinstance(trials, Reading):
        if isinstance(trials, pd.DataFrame):
            frame = normalise(trials, any_conditions=asked.design is not None)
        else:
            frame = _frame_of(trials)
        trials = Reading(trials=frame, notes=(), warnings=(), records={})
    trials = with_short_runs_flagged(trials)
    marked = trimming.mark(trials.trials, options, plans)
    return _with_planned_traits(Summary(trials, options, marked, resample, asked, plans))


def plans_of(reading: Reading, preregistered: str = "") -> tuple[StudyPlan, ...]:
    return study_plans(reading.records, list(reading.trials["file"].unique()), preregistered)


def _with_planned_traits(summary: Summary) -> Summary:
    """A column that the data lack is reported as a deviation, and costs no other result."""
    planned = [name for plan in summary.plans for name in plan.analysis.correlate]
    if not planned or summary.asked.correlate or summary.given.ignore_plan:
        return summary
    source, found = summary.source, []
    for name in list(dict.fromkeys(planned))[:MOST_CORRELATED]:
        with suppress(StrooplabError):
            source.trait(name)
            found.append(name)
    return replace(summary, asked=replace(summary.asked, correlate=tuple(found)))


def _frame_of(rows: Iterable[Row]) -> pd.DataFrame:
    rows = list(rows)
    cells = [[getattr(row, name) for name in COLUMNS] for row in rows]
    if not cells:
        # A session that ended before its first trial still needs the columns.
        blank = {"participant": "-", "condition": "neutral", "correct": 1, "rt_ms": 1}
        return normalise(pd.DataFrame([blank])).iloc[:0]
    frame = pd.DataFrame(cells, columns=list(COLUMNS))
    if any(row.extra for row in rows):
        own = pd.DataFrame([dict(row.extra) for row in rows]).fillna("")
        for name, texts in own.items():
            typed = pd.to_numeric(texts) if name in OWN_TIMES else texts.astype("category")
            frame.insert(len(frame.columns) - 1, name, typed)
    return normalise(frame)
