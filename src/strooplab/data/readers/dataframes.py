"""Brings a user's own DataFrame into the shape that `read` gives."""

import numpy as np
import pandas as pd

from strooplab.data.readers.core import labels, names
from strooplab.data.readers.core.cells import Column, Numbers, clean
from strooplab.data.readers.core.file_trials import (
    ALWAYS,
    DEFAULTS,
    NEEDED,
    NUMBERS,
    as_numbers,
    as_ordinals,
    categorical,
)
from strooplab.data.readers.core.problems import missing_columns, quoted
from strooplab.data.readers.own_files import names_its_conditions
from strooplab.errors import failure
from strooplab.store.row import COLUMNS
from strooplab.text.messages import Quoted, listed, message


def normalise(frame: pd.DataFrame, *, any_conditions: bool = False) -> pd.DataFrame:
    """A copy in the readers' shape. Columns that format 1 lacks are kept as they are.

    Trials that strooplab recorded or read keep the names of their conditions. Others must have a
    usual condition, unless `any_conditions` is set.
    """
    if not isinstance(frame, pd.DataFrame):
        raise failure("reading.frame.other_type", kind=type(frame).__name__)
    if missing := [name for name in NEEDED if name not in frame]:
        raise missing_columns(missing, message("reading.frame.needed", names=listed(NEEDED)))
    if frame.columns.has_duplicates:
        twice = frame.columns[frame.columns.duplicated()]
        raise failure("reading.frame.twice", name=quoted(map(str, twice)))
    if frame.empty:
        raise failure("reading.frame.no_trials")
    result = frame.reset_index(drop=True)
    for name in (*COLUMNS, "file"):
        if name in frame:
            result[name] = (_numbers if name in NUMBERS else _text)(name, result[name])
        elif name in NUMBERS and name in ALWAYS:
            result[name] = np.nan
        elif name in ALWAYS:
            result[name] = categorical([Column.constant(DEFAULTS.get(name, ""), len(frame))])
    as_given = names_its_conditions(set(frame.columns))
    result["condition"] = _conditions(text_cells(result["condition"]), as_given, any_conditions)
    return result


def _conditions(cells: Column, as_given: bool, any_conditions: bool) -> pd.Categorical:
    if as_given:
        return categorical([cells.recode(str.lower)])
    usual = cells.recode(lambda text: labels.condition_in(text) or text.lower())
    if not any_conditions and set(usual.counts()).isdisjoint(labels.CONDITIONS):
        raise failure("reading.frame.conditions", values=quoted(cells.counts()))
    return categorical([usual])


def text_cells(series: pd.Series) -> Column:
    """Any column as text, which is empty where a value is missing."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes, values = series.cat.codes.to_numpy(np.intp), series.cat.categories
    else:
        codes, values = pd.factorize(series)
    # pandas makes whole numbers floats where a cell is empty.
    texts = [
        str(int(value)) if isinstance(value, float) and value.is_integer() else clean(str(value))
        for value in values
    ]
    return Column(codes + 1, ["", *texts])


def _text(name: str, series: pd.Series) -> pd.Categorical:
    cells = text_cells(series)
    if name in NEEDED and not (filled := cells.where(bool)).all():
        hints = [message("reading.frame.called_na")] if name == "participant" else []
        row = str(np.argmin(filled))
        raise failure("reading.frame.empty", *hints, name=name, row=row)
    if name == "phase":
        cells = cells.recode(names.phase_in)
    return categorical([cells], DEFAULTS.get(name, ""))


def _numbers(name: str, series: pd.Series) -> Numbers:
    if pd.api.types.is_numeric_dtype(series):
        numbers = series.to_numpy(float, na_value=np.nan)
        unknown = np.zeros(len(numbers), bool)
    else:
        cells = text_cells(series)
        if name in ("block", "trial"):
            return as_ordinals(cells, np.ones(len(series), bool))
        numbers = cells.numbers(labels.score_of) if name == "correct" else as_numbers(cells)
        unknown = np.isnan(numbers) & ~cells.missing()
    if name == "correct":
        unknown |= (numbers != 0) & (numbers != 1) & ~np.isnan(numbers)
    if name in NEEDED and (unknown := unknown | np.isinf(numbers)).any():
        row = int(np.argmax(unknown))
        key = "reading.frame.no_score" if name == "correct" else "reading.frame.no_time"
        raise failure(key, name=name, value=Quoted(str(series[row])), row=str(row))
    return np.where(numbers > 0, numbers, np.nan) if name == "rt_ms" else numbers
