"""Finds each factor that an analysis names: in the trials, in the people's sheet, or derived."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from strooplab.analysis.core import derived_factors, factors
from strooplab.analysis.core.design import AnalysisDesign
from strooplab.data.readers.core.file_trials import as_numbers
from strooplab.data.readers.core.labels import is_missing, level_key
from strooplab.data.readers.dataframes import text_cells
from strooplab.errors import failure, nearest
from strooplab.store.record import SessionRecord
from strooplab.store.row import COLUMNS, ORDER, factor_name, spare_name
from strooplab.text.messages import Message, Option, Quoted, listed, message


@dataclass(frozen=True, eq=False)
class FactorSource:
    trials: pd.DataFrame  # those that count, of all variants
    people: pd.DataFrame  # by participant
    records: Mapping[str, SessionRecord]
    other_columns: Sequence[str] = ()  # that the files have, for a hint

    def levels(
        self, name: str, design: AnalysisDesign, trials: pd.DataFrame
    ) -> tuple[pd.Series, list[Message]]:
        """The level of each of these trials, and notes on how it was found."""
        column, known = _column(trials, name), _column(self.people, name)
        if name == "session" and (known is None or name not in design.between):
            return derived_factors.nth_session(trials, self.records), []
        own = None if column is None else factors.levels_of(column)
        # In a sheet, a name such as `condition` or `hand` is the user's, and not the trial file's.
        if known is not None and (name in design.between or name not in COLUMNS or own is None):
            from_sheet = _of_people(trials, known)
            return (
                from_sheet if own is None or name in COLUMNS else _merged(trials, own, from_sheet)
            ), []
        if name == ORDER and (own is None or own.isna().all()):
            return self._order(design, trials)
        if own is None:
            raise failure("analysis.factor.unknown", *self._hints(name), name=name)
        return own, []

    def trait(self, name: str) -> pd.Series:
        """By participant, their one number in this column of the sheet or of the trials."""
        # An answer whose choices are words counts by their places.
        scored = _column(self.people, f"{name}_score") if name.startswith("answer_") else None
        column = _column(self.people, name) if scored is None else scored
        if column is None and (own := _column(self.trials, name)) is not None:
            people = factors.levels_of(own).groupby(self.trials["participant"], observed=True)
            if (people.nunique() > 1).any():
                raise failure("analysis.correlate.varies", name=name)
            column = people.first()
        if column is None:
            raise failure("analysis.correlate.unknown", *self._hints(name), name=name)
        cells = text_cells(column)
        numbers = as_numbers(cells)
        for row in np.flatnonzero(np.isnan(numbers) & ~cells.where(is_missing))[:1]:
            groups = message("analysis.correlate.compare_groups", option=Option("between", name))
            remedies = [groups] if np.isnan(numbers).all() else []
            cell, who = Quoted(cells[int(row)]), column.index[row]
            raise failure("analysis.correlate.no_number", *remedies, name=name, cell=cell, who=who)
        return pd.Series(numbers, column.index.astype("str"), name=name)

    def _order(self, design: AnalysisDesign, own: pd.DataFrame) -> tuple[pd.Series, list[Message]]:
        """The order is of all that these people did, also in the other variants."""
        trials = self.trials
        if design.files is not None:
            trials = trials[trials["file"].isin(design.files)]
        names = dict.fromkeys(["variant", *design.within, *design.keep])
        columns = (_column(trials, name) for name in names if name != "session")
        candidates = [factors.levels_of(column) for column in columns if column is not None]
        orders, parts = derived_factors.order_of(trials, candidates, self.records)
        if not parts:
            sheet = message("analysis.factor.order_in_sheet", option=Option("people"))
            raise failure("analysis.factor.no_order", sheet)
        note = message("analysis.factor.order_derived", factors=listed(parts))
        return _of_people(own, orders), [note]

    def _hints(self, name: str) -> Iterator[Message]:
        usual = ["condition", "variant", "session", ORDER]
        own = [*factors.own_factors(self.trials), *self.people.columns, *self.other_columns]
        names = list(dict.fromkeys([*usual, *map(factor_name, own)]))
        yield nearest(name, names[:40])
        if self.people.columns.empty:
            yield message("analysis.factor.give_sheet", option=Option("people"))


def _column(table: pd.DataFrame, name: str) -> pd.Series | None:
    def spellings() -> Iterator[object]:
        yield from (spare_name(name), name)
        yield from (column for column in table.columns if factor_name(str(column)) == name)

    found = next((column for column in spellings() if column in table.columns), None)
    return None if found is None else table[str(found)].rename(name)


def _of_people(trials: pd.DataFrame, values: pd.Series) -> pd.Series:
    """A value by participant as a factor of the trials."""
    people = trials["participant"].cat
    own = factors.levels_of(values.reindex(people.categories)).array
    return factors.levels_of(pd.Series(own.take(people.codes), trials.index, name=values.name))


def _merged(trials: pd.DataFrame, own: pd.Series, from_sheet: pd.Series) -> pd.Series:
    """The sheet fills the trials' gaps. It may not contradict them."""
    both = pd.DataFrame({"who": trials["participant"], "own": own, "sheet": from_sheet})
    for who, first, second in both.drop_duplicates().dropna().to_numpy():
        if level_key(first) != level_key(second):
            values = {"name": own.name, "who": who, "own": first, "sheet": second}
            raise failure("analysis.factor.contradicted", **values)
    spelling = {level_key(level): level for level in own.cat.categories}
    filling = from_sheet.map(
        lambda level: spelling.get(level_key(level), level), na_action="ignore"
    )
    return factors.levels_of(own.astype("str").fillna(filling.astype("str")))
