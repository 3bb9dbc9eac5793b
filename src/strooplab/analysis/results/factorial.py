"""A design's ANOVA, follow-up contrasts and cell means, as tables. docs/outputs.md has them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from strooplab.analysis.core import columns
from strooplab.analysis.core.design import AnalysisDesign
from strooplab.analysis.core.factor_source import FactorSource
from strooplab.analysis.core.labels import (
    cell_label,
    factor_label,
    level_label,
)
from strooplab.analysis.core.stats import ALPHA, Floats, Record
from strooplab.analysis.measures.design_cells import (
    MEASURES,
    DesignCells,
    cell_name,
    crossing,
    design_cells,
)
from strooplab.analysis.models import follow_ups
from strooplab.analysis.models.anova import GroupedScores, anova, effect_name, subsets
from strooplab.analysis.models.follow_ups import MOST_CONTRASTS, WELCH, ContrastFamily
from strooplab.errors import StrooplabError
from strooplab.store.row import ORDER, spare_name
from strooplab.text.messages import Message, Text, joined, message

ALL_VARIANTS = "all"  # in place of the variant's name, where the variant is a factor
PAIRS = "_pairs"  # for wording a follow-up: each factor that it compares, from and to which level
AT = "_at"  # and the level of each other factor at which it was taken
_WHICH = ["study", "planned", "variant"]
_TESTED = ["effect", "measure"]
COLUMNS = {
    "anova": [
        *(*_TESTED, "participants", "F", "df1", "df2", "p", "epsilon", "p_gg", "ges", "pes", "mse"),
        *("F_welch", "df1_welch", "df2_welch", "p_welch"),
    ],
    "follow_ups": [
        *(*_TESTED, "compared", "contrast", "at", "participants", "difference", "se"),
        *("ci_low", "ci_high", "t", "df", "p", "p_holm", "p_welch", "d", "bf10"),
        *(f"{name}_welch" for name in WELCH if name != "p"),
    ],
    "cell_means": ["measure", "participants", "trials", "mean", "sd", "ci_low", "ci_high"],
}


@dataclass(frozen=True, eq=False)
class Factorial:
    """One design in one variant. If it cannot be tested, `problem` says why."""

    design: AnalysisDesign
    variant: str
    simulated: bool
    cells: DesignCells | None  # None if the trials do not have this design
    problem: Text = ""
    passed_over: Mapping[str, Text] = field(default_factory=dict)  # variants without it, and why

    @property
    def levels(self) -> dict[str, tuple[str, ...]]:
        return dict(self.cells.levels) if self.cells else {}

    @property
    def participants(self) -> int:
        return len(self.cells.people) if self.cells else 0

    @cached_property
    def effects(self) -> dict[str, tuple[str, ...]]:
        """The factors of each effect, from the main effects to the highest interaction."""
        return {effect_name(own): own for own in subsets(self.design.factors) if own}

    @property
    def headline(self) -> str:
        """The highest interaction, leaving aside the order, which is there only as a control."""
        return effect_name([name for name in self.design.factors if name != ORDER] or [ORDER])

    @cached_property
    def _counts(self) -> dict[str, int]:
        return {name: len(levels) for name, levels in self.levels.items()}

    def _inputs(self) -> Iterator[tuple[str, tuple[Any, dict[str, int], Any]]]:
        for measure in MEASURES if self.cells and not self.problem else ():
            assert self.cells
            within = {name: self._counts[name] for name in self.design.within}
            yield measure, (self.cells.scores[measure], within, self.cells.groups)

    @cached_property
    def anova(self) -> pd.DataFrame:
        rows = [
            asdict(terms[effect]) | {"measure": measure, "participants": self.participants}
            for measure, terms in ((name, anova(*inputs)) for name, inputs in self._inputs())
            for effect in self.effects
        ]
        return pd.DataFrame(rows, columns=COLUMNS["anova"])

    @cached_property
    def families(self) -> dict[ContrastFamily, bool]:
        """Each family of contrasts, and whether it is small enough to be tested."""
        found = () if self.problem else follow_ups.families(self.design.factors)
        return {family: family.size(self._counts) <= MOST_CONTRASTS for family in found}

    @cached_property
    def follow_ups(self) -> pd.DataFrame:
        named = {family: self._named(family) for family, small in self.families.items() if small}
        tables = []
        for measure, inputs in self._inputs():
            data = GroupedScores.of(*inputs)
            tables += [
                pd.DataFrame(names | follow_ups.contrast_tests(data, family) | {"measure": measure})
                for family, names in named.items()
            ]
        table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
        return table.reindex(columns=[*COLUMNS["follow_ups"], PAIRS, AT])

    def follow_up_scores(self) -> Iterator[list[Floats]]:
        """People's own values for the rows of `follow_ups` in ms, in their order."""
        for measure, inputs in self._inputs():
            for family in (f for f, small in self.families.items() if small and measure == "rt_ms"):
                yield from follow_ups.contrast_scores(GroupedScores.of(*inputs), family)

    def _named(self, family: ContrastFamily) -> dict[str, Any]:
        levels, compared, contrasts, places = self.levels, [], [], []
        for member in family.members(self._counts):
            compared.append([(n, *(levels[n][i] for i in member[n])) for n in family.compared])
            pairs = [f"{level} − {baseline}" for _, baseline, level in compared[-1]]
            contrasts.append(" × ".join(f"({pair})" for pair in pairs) if pairs[1:] else pairs[0])
            places.append({name: levels[name][member[name][0]] for name in family.at})
        return {
            "effect": effect_name((*family.compared, *family.at)),
            "compared": effect_name(family.compared),
            "contrast": contrasts,
            "at": list(map(cell_name, places)),
            AT: places,
            PAIRS: compared,
        }

    @cached_property
    def uses_welch(self) -> bool:
        """Whether the leading tests let each group keep its variance, which takes two in each."""
        return bool(self.design.between) and all(who.sum() > 1 for _, who in self.groups())

    @cached_property
    def leading_anova(self) -> pd.DataFrame:
        """`anova` with the test that every sentence goes by as its `F`, `df1`, `df2` and `p`."""
        table = self.anova
        own = {name: table[name] * table["epsilon"] for name in ("df1", "df2")}
        own["p"] = table["p_gg"]
        if self.uses_welch:
            own = {name: table[f"{name}_welch"] for name in ("F", "df1", "df2", "p")}
        kept = table[[*_TESTED, "F", "epsilon", "ges", "pes"]]
        return kept.assign(**own, F_pooled=table["F"], p_pooled=table["p_gg"])

    @cached_property
    def leading_follow_ups(self) -> pd.DataFrame:
        """`follow_ups` with the test that every sentence goes by in the columns of WELCH."""
        table = self.follow_ups
        return table.assign(**{name: table[f"{name}_welch"] for name in WELCH if self.uses_welch})

    def term(self, effect: str, measure: str = "rt_ms") -> Record:
        """One row of `leading_anova`, with whether it is `clear`."""
        table = self.leading_anova
        own = (table["effect"] == effect) & (table["measure"] == measure)
        (row,) = table[own].to_dict("records")
        return {**row, "clear": bool(row["p"] < ALPHA)}

    def contrasts(self, effect: str, depth: int, measure: str = "rt_ms") -> Sequence[Record]:
        """The effect's follow-ups that compare its first `depth` factors."""
        table, compared = self.leading_follow_ups, effect_name(self.effects[effect][:depth])
        own = (table["effect"] == effect) & (table["compared"] == compared)
        return table[own & (table["measure"] == measure)].to_dict("records")

    def explaining(self, effect: str, measure: str = "rt_ms") -> Sequence[Record]:
        """The contrasts that say what an effect consists of: for an interaction, one level down."""
        return self.contrasts(effect, max(len(self.effects[effect]) - 1, 1), measure)

    def single(self, effect: str, measure: str = "rt_ms") -> Record | None:
        """The contrast that is the whole effect, if each of its factors has two levels."""
        rows = self.contrasts(effect, len(self.effects[effect]), measure)
        return rows[0] if len(rows) == 1 else None

    def opposed(self, effect: str, measure: str) -> bool:
        """Whether the effect is clear in RT and in this measure, and has opposite signs in them."""
        first, second = self.single(effect), self.single(effect, measure)
        if not (first and second):
            return False
        clear = first["p"] < ALPHA and second["p"] < ALPHA
        return bool(clear and first["difference"] * second["difference"] < 0)

    def scale_conflict(self, effect: str) -> Literal["", "ms_only", "log_only", "reversed"]:
        """How RT and log RT disagree on the effect, if they do."""
        ms, log = self.term(effect), self.term(effect, "log_rt")
        if pd.isna(ms["p"]) or pd.isna(log["p"]):
            return ""
        if ms["clear"] != log["clear"]:
            return "ms_only" if ms["clear"] else "log_only"
        return "reversed" if self.opposed(effect, "log_rt") else ""

    def column_of(self, factor: str) -> str:
        """What a factor is called in `cell_means`."""
        taken = (*COLUMNS["cell_means"], "study", "planned", "simulated")
        return spare_name(factor) if factor in taken else factor

    def groups(self) -> Iterator[tuple[dict[str, str], columns.Mask]]:
        """Each combination of the between factors, and which people have it."""
        for group in crossing({name: self.levels[name] for name in self.design.between}):
            assert self.cells
            members = np.ones(self.participants, bool)
            for name, level in group.items():
                members &= self.cells.groups[name] == self.levels[name].index(level)
            yield group, members

    @cached_property
    def cell_means(self) -> pd.DataFrame:
        if not (self.cells and self.participants):
            return pd.DataFrame(columns=COLUMNS["cell_means"])
        inner = list(crossing({name: self.levels[name] for name in self.design.within}))
        tables = [
            pd.DataFrame([cell | group for cell in inner])
            .rename(columns=self.column_of)
            .assign(measure=measure, participants=int(members.sum()))
            .assign(trials=self.cells.trials[members].sum(axis=0).astype(int))
            .assign(**follow_ups.mean_with_interval(self.cells.scores[measure][members]))
            for measure in MEASURES
            for group, members in self.groups()
            if members.any()
        ]
        return pd.concat(tables, ignore_index=True)

    def marginal_means(
        self, effect: str, measure: str
    ) -> list[tuple[dict[str, str], float, float]]:
        """Each cell of the effect's factors, its mean, and its SD if it pools no other factor.

        Every cell of the design weighs the same, as in the tests.
        """
        factors, rows = self.effects[effect], self.cell_means
        rows, found = rows[rows["measure"] == measure], []
        for cell in crossing({name: self.levels[name] for name in factors}):
            own = rows[np.all([rows[self.column_of(n)] == v for n, v in cell.items()], axis=0)]
            found.append((cell, own["mean"].mean(), own["sd"].iloc[0] if len(own) == 1 else np.nan))
        return found

    def table(self, name: str) -> pd.DataFrame:
        """One of the three, with the columns that tell it from another analysis's."""
        own: pd.DataFrame = getattr(self, name)
        which: dict[str, Any] = {"study": self.design.study, "planned": self.design.planned}
        which |= {} if "variant" in own else {"variant": self.variant}
        rest = [column for column in own.columns if column not in (*_WHICH, PAIRS, AT)]
        return own.assign(**which, simulated=self.simulated)[[*_WHICH, *rest, "simulated"]]


def contrast_name(row: Record) -> Text:
    """What a row of the follow-ups compares, and at which levels of the other factors."""
    if not row[AT]:
        return compared_levels(row)
    return message("terms.contrast_at", contrast=compared_levels(row), cell=cell_label(row[AT]))


def compared_levels(row: Record) -> Message:
    pairs = [joined(map(level_label, (level, base)), " − ") for _, base, level in row[PAIRS]]
    if len(pairs) == 1:
        return pairs[0]
    return joined((joined(["(", pair, ")"], "") for pair in pairs), " × ")


def stacked(results: Sequence[Factorial], name: str) -> pd.DataFrame:
    """The table of this name from all the analyses, with any factors' columns before the values."""
    tables = [table for each in results if len(table := each.table(name))]
    fixed = [*COLUMNS[name], "simulated"]
    table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=_WHICH)
    return table.reindex(columns=[*(c for c in table.columns if c not in fixed), *fixed])


def analyse(design: AnalysisDesign, source: FactorSource) -> list[Factorial]:
    """A result for each variant that has the design, or one for all if a factor spans them.

    A design that no variant has is an error if it was asked for. A planned one is only reported,
    since the other results must still be had.
    """
    trials = source.trials
    if design.files is not None:
        trials = trials[columns.where(trials["file"], design.files.__contains__)]
    if trials.empty:
        return []
    names = list(trials["variant"].drop_duplicates().sort_values())
    kept = [name for name in names if name in design.keep.get("variant", ())]
    if kept and "variant" not in design.factors:
        names, trials = kept, trials[columns.equals(trials, "variant", *kept)]
    if len(names) == 1 or _spans_variants(design, trials, source):
        parts = {ALL_VARIANTS if names[1:] else names[0]: trials}
    else:
        parts = {name: trials[columns.equals(trials, "variant", name)] for name in names}
    results = [_one(design, name, own, source) for name, own in parts.items()]
    fitting = [each for each in results if each.cells]
    if not fitting and not design.planned:
        raise StrooplabError(results[0].problem)
    if not fitting:
        return results[:1]
    others = {each.variant: each.problem for each in results if not each.cells}
    return [replace(fitting[0], passed_over=others), *fitting[1:]]


def _spans_variants(design: AnalysisDesign, trials: pd.DataFrame, source: FactorSource) -> bool:
    """Whether a factor differs between the variants and within none, as the variant itself does."""
    for name in design.factors:
        with suppress(StrooplabError):  # each variant's own analysis reports it
            levels, _ = source.levels(name, design, trials)
            within = levels.groupby(trials["variant"], observed=True).nunique()
            if within.max() == 1 < levels.nunique():
                return True
    return False


def _one(
    design: AnalysisDesign, variant: str, trials: pd.DataFrame, source: FactorSource
) -> Factorial:
    unreal = bool(columns.simulated(trials).any())
    try:
        cells = design_cells(trials, design, source)
    except StrooplabError as error:
        return Factorial(design, variant, unreal, None, error.message)
    result = Factorial(design, variant, unreal, cells)
    return replace(result, problem=_too_few(result))


def _too_few(result: Factorial) -> Text:
    people = result.participants
    if people < 2:
        return message("analysis.untestable.people", n=people)
    for name in result.design.between:
        if len(result.levels[name]) < 2:
            return message(
                "analysis.untestable.one_group",
                name=factor_label(name),
                level=result.levels[name][0],
            )
    groups = list(result.groups())
    for group, members in groups:
        if not members.any():
            return message("analysis.untestable.empty_group", group=cell_label(group))
    if people == len(groups):
        return message("analysis.untestable.lone_people")
    return ""
