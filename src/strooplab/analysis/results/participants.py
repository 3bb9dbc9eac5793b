"""A row per participant: for each variant, or with all variants side by side."""

import re
from itertools import starmap

import numpy as np
import pandas as pd

from strooplab.analysis.core import columns, contrasts, factors
from strooplab.analysis.core.columns import PERSON
from strooplab.analysis.measures.design_cells import crossing
from strooplab.analysis.results.factorial import Factorial
from strooplab.analysis.results.summary import Summary

_MOST_LEVELS, _MOST_CELLS = 12, 200


def by_variant(summary: Summary) -> pd.DataFrame:
    """A row per variant and participant."""
    rates = summary.rate_counts
    doubts = summary.marked.groupby(PERSON, observed=True)["doubt"].first().astype("str")
    overall = summary.person_overall.set_index(PERSON)
    parts: list[pd.Series | pd.DataFrame] = [
        summary.session_cells.groupby(PERSON, observed=True)["session"]
        .nunique()
        .rename("sessions"),
        overall[["trials", "accuracy", "mean_rt_ms"]],
        *([summary.person_scores.set_index(PERSON)["score"]] if len(summary.scores) else []),
        _spread(summary.person_cells, "level", ["trials", "accuracy", "mean_rt_ms"]),
        _spread(summary.person_effects, "effect", ["ms", "ci_low_ms", "ci_high_ms", "error_cost"]),
        _spread(rates.assign(rate_=rates["events"] / rates["trials"]), "rate", ["rate_"]),
        doubts.rename("flags"),
    ]
    table = pd.concat([part.reindex(overall.index) for part in parts], axis=1)
    codes = overall.index.get_level_values("participant")
    checks = pd.Series([summary.colour_checks.get(code, "") for code in codes], table.index, "str")
    return _index_first(pd.concat([table, checks.rename("colour_check")], axis=1))


def _index_first(table: pd.DataFrame) -> pd.DataFrame:
    """Like reset_index, which warns about a table of a hundred parts."""
    return pd.concat([table.index.to_frame(), table], axis=1).reset_index(drop=True)


def _spread(table: pd.DataFrame, names: str, values: list[str]) -> pd.DataFrame:
    """The values of each name in columns of their own, as NAME_VALUE."""
    parts = [
        rows.set_index(PERSON)[values].add_prefix(f"{name}_")
        for name, rows in table.groupby(names, observed=True)
    ]
    spread = pd.concat(parts, axis=1) if parts else table.set_index(PERSON)[[]]
    return spread.rename(columns=lambda name: name.rstrip("_"))


def _about_people(summary: Summary) -> pd.DataFrame:
    """The participants' sheet and their answers, with a column of numbers as numbers."""
    table = summary.people.table.astype("str")
    number = r"[0-9]{1,3}|-?(0|[1-9][0-9]{0,8})(\.[0-9]+)?"
    numbers = [name for name in table if table[name].dropna().str.fullmatch(number).all()]
    written = summary.people.answers.free_text.drop(columns=list(table), errors="ignore")
    return table.astype(dict.fromkeys(numbers, "float")).join(written.astype("str"))


def _design_columns(result: Factorial) -> pd.DataFrame:
    """Each person's cells exactly as they went into the ANOVA. Someone it dropped has none."""
    if not result.cells:
        return pd.DataFrame()
    cells, design = result.cells, result.design
    start = f"{result.variant}_{'planned' if design.planned else 'asked'}"
    table: dict[str, object] = {
        f"{start}_{name}": np.array(cells.levels[name], object)[cells.groups[name]]
        for name in design.between
    }
    within = list(crossing({name: cells.levels[name] for name in design.within}))
    for measure, scores in cells.scores.items():
        for cell, column in zip(within, scores.T, strict=True):
            table["_".join([start, *starmap(_part, cell.items()), measure])] = column
    return pd.DataFrame(table, index=list(cells.people))


def _cell_columns(trials: pd.DataFrame, varying: list[str]) -> pd.DataFrame:
    """Each person's cells of the condition crossed with the study's factors, as far as they fit."""
    label, crossed = trials["condition"], False
    for name in varying:
        levels = factors.levels_of(trials[name])
        if 1 < len(levels.cat.categories) <= _MOST_LEVELS:
            named = levels.cat.rename_categories([_part(name, t) for t in levels.cat.categories])
            finer = factors.crossed([label, named.cat.add_categories("").fillna("")], "_")
            if len(finer.cat.categories) <= _MOST_CELLS:
                label, crossed = finer, True
    if not crossed:
        return pd.DataFrame()
    cells = contrasts.person_cells(contrasts.session_cells(trials, label))
    spread = _spread(cells, "level", ["trials", "accuracy", "mean_rt_ms"]).droplevel("variant")
    return spread.set_axis(spread.index.astype("str"))


def _part(factor: str, level: str) -> str:
    """A level in a column's name, which cannot hold the sign that tells -200 from 200."""
    return f"{factor}_{re.sub('^-', 'minus', level)}"


def wide(summary: Summary) -> pd.DataFrame:
    """A row per participant, with columns VARIANT_MEASURE that SPSS takes as names."""
    long = by_variant(summary).astype(dict.fromkeys(PERSON, "str"))
    everyone = summary.scored["participant"].drop_duplicates().sort_values().astype("str")
    table = _about_people(summary).reindex(pd.Index(everyone, name="participant"))
    constant, varying = factors.by_kind(summary.scored)
    table = pd.concat(
        [factors.of_people(summary.scored, constant).reindex(table.index), table], axis=1
    )
    if summary.colour_checks:
        checks = pd.Series(summary.colour_checks, name="colour_check").reindex(table.index)
        table = pd.concat([table, checks], axis=1)
    for variant, rows in long.groupby("variant", sort=False):
        own = rows.set_index("participant").drop(columns=["variant", "colour_check"])
        trials = summary.scored[columns.equals(summary.scored, "variant", str(variant))]
        own = pd.concat([own, _cell_columns(trials, varying)], axis=1)
        table = pd.concat([table, own.dropna(axis=1, how="all").add_prefix(f"{variant}_")], axis=1)
    designs = (_design_columns(result).reindex(table.index) for result in summary.factorials)
    table = pd.concat([table, *designs], axis=1)
    names: list[str] = []
    for column in table.columns:
        name = re.sub(r"^(?=[\d_])", "v", re.sub(r"\W+", "_", column))
        while name in (*names, "participant", "simulated"):
            name += "_2"
        names.append(name)
    return summary.published(_index_first(table.set_axis(names, axis=1)))
