"""Every trial with all that a model may need, and which of them each ANOVA used."""

import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from strooplab.analysis.core import columns, derived_factors, factors
from strooplab.analysis.core.contrasts import in_turn
from strooplab.analysis.core.design import AnalysisDesign
from strooplab.analysis.results.factorial import Factorial
from strooplab.analysis.results.summary import Summary
from strooplab.errors import StrooplabError
from strooplab.store.record import colour_checks
from strooplab.store.row import ORDER

_OF_PREVIOUS = ("condition", "correct", "rt_ms", "response", "shown", "colour")
_DESIGN = ["analysis", "study", "planned", "variant", "role", "factor", "column", "place"]


def model_tables(summary: Summary) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The trials, and a row for each factor of each analysis with the column that holds it."""
    trials, rows = _described(summary), []
    for number, result in enumerate(_analyses(summary), 1):
        assert result.cells
        design, levels = result.design, result.cells.of_trials
        used = trials.index.isin(levels[design.factors[0]].index)
        used &= trials["participant"].isin(result.cells.people).to_numpy()
        trials[f"in_analysis_{number}"] = used.astype(int)
        for name in design.factors:
            column = _column_for(trials, name, levels[name], number)
            role = "within" if name in design.within else "between"
            # Where each trial's level comes in strooplab's order, which gives contrasts their sign.
            places = {
                level: place for place, level in enumerate(in_turn(name, result.levels[name]), 1)
            }
            place = f"{name}_place_in_{number}"
            trials[place] = levels[name].astype("str").map(places).astype("Int64")
            which = (number, design.study, design.planned, result.variant)
            rows.append((*which, role, name, column, place))
    names: dict[str, str] = {}
    for name in map(str, trials.columns):
        names[name] = _plain_name(name, names.values())
    table = pd.DataFrame(rows, columns=_DESIGN)
    return trials.apply(_signed).rename(columns=names), table.assign(
        column=table["column"].map(names), place=table["place"].map(names)
    )


def _analyses(summary: Summary) -> list[Factorial]:
    """Without a design, the conditions are compared in each variant."""
    found = summary.factorials
    if not found:
        with suppress(StrooplabError):
            asked = replace(summary.asked, design=AnalysisDesign.of("condition"))
            found = replace(summary, asked=asked).factorials
    return [each for each in found if each.cells and not each.problem]


def _described(summary: Summary) -> pd.DataFrame:
    trials, scored, records = summary.marked.copy(), summary.scored, summary.reading.records
    found, before = summary.repetitions, summary.repetitions.before
    more = {"nth_session": derived_factors.nth_session(trials, records)}
    if ORDER not in trials:
        orders, _ = derived_factors.order_of(
            scored, [factors.levels_of(scored["variant"])], records
        )
        more[ORDER] = trials["participant"].astype("str").map(orders)
    for name in (name for name in _OF_PREVIOUS if name in scored):
        more[f"previous_{name}"] = (
            scored[name].iloc[before].set_axis(scored.index).where(before >= 0)
        )
    more["key_repeats"] = pd.Series(np.where(found.known, found.key, np.nan), scored.index)
    for column, values in summary.people.table.items():
        more[str(column)] = trials["participant"].astype("str").map(values)
    if checks := colour_checks(records.values()):
        more["colour_check"] = trials["participant"].astype("str").map(checks)
    more["simulated"] = pd.Series(columns.simulated(trials).astype(int), trials.index)
    # A file's own column keeps its name, even if one of these has it too.
    return trials.assign(**{f"{n}_2" if n in trials else n: cells for n, cells in more.items()})


def _column_for(trials: pd.DataFrame, name: str, levels: pd.Series, number: int) -> str:
    """The column that has these levels. One is added if the analysis derived them."""
    for column in (name, f"nth_{name}"):
        if column in trials and trials[column][levels.index].astype("str").equals(
            levels.astype("str")
        ):
            return column
    trials[column := f"{name}_in_{number}"] = levels
    return column


def _plain_name(name: str, taken: Collection[str]) -> str:
    """A name that R takes in a formula, in any locale."""
    letters = unicodedata.normalize("NFKD", name.casefold()).encode("ascii", "ignore").decode()
    plain = re.sub(r"\W+", "_", letters).strip("_")
    reserved = ("if", "else", "repeat", "while", "function", "for", "next", "break", "in")
    plain = plain if plain[:1].isalpha() and plain not in reserved else f"x_{plain}"
    while plain in taken:
        plain += "_"
    return plain


def _signed(column: pd.Series) -> pd.Series:
    """Levels such as an SOA of -200 as numbers, since text that begins with a minus is escaped."""
    if pd.api.types.is_numeric_dtype(column) or column.name == "participant":
        return column
    texts = [str(text) for text in column.dropna().unique() if text != ""]
    if any(t.startswith("-") for t in texts) and all(
        re.fullmatch(r"-?\d+(\.\d+)?", t) for t in texts
    ):
        return pd.to_numeric(column.astype("str"), errors="coerce")
    return column
