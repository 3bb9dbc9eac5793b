"""The data files of SPSS, Stata, R and MATLAB. Each may hold several tables, as a workbook does."""

import io
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from strooplab.errors import failure


def _spss(data: bytes) -> Any:
    import pyreadstat

    return pyreadstat.read_sav(io.BytesIO(data), apply_value_formats=True)[0]


def _stata(data: bytes) -> Any:
    return pd.read_stata(io.BytesIO(data))


def _r(data: bytes) -> Any:
    import rdata

    return rdata.conversion.convert(rdata.parser.parse_data(data), default_encoding="utf-8")


def _matlab(data: bytes) -> Any:
    from scipy.io import loadmat

    if data.startswith(b"MATLAB 7.3"):
        raise ValueError("-v7.3")
    file: Any = io.BytesIO(data)
    found = loadmat(file, simplify_cells=True)
    return {name: value for name, value in found.items() if not name.startswith("__")}


PROGRAMS: dict[str, tuple[str, Callable[[bytes], Any]]] = {
    **dict.fromkeys((".sav", ".zsav"), ("SPSS", _spss)),
    ".dta": ("Stata", _stata),
    **dict.fromkeys((".rda", ".rdata", ".rds"), ("R", _r)),
    ".mat": ("MATLAB", _matlab),
}


def tables_in(data: bytes, suffix: str) -> dict[str, list[list[Any]]]:
    """Each table's rows, by its name. The columns' names, if it has any, are its first row."""
    program, read = PROGRAMS[suffix]
    try:
        with warnings.catch_warnings(action="ignore"):
            found = dict(_tables(read(data), ""))
    except Exception as error:  # these libraries raise errors of any kind for a damaged file
        raise failure("reading.workbook.unopened", program=program, error=str(error)[:99]) from None
    if not found:
        raise failure("reading.workbook.no_table", program=program)
    return found


def _tables(value: Any, name: str) -> Iterator[tuple[str, list[list[Any]]]]:
    """Data frames, matrices, arrays of structs, and structs of equally long vectors."""
    if isinstance(value, dict):
        vectors = {k: v for k, v in value.items() if isinstance(v, np.ndarray) and v.ndim == 1}
        longest = max(map(len, vectors.values()), default=0)
        if len(columns := {k: v for k, v in vectors.items() if len(v) == longest}) > 1:
            shared = {k: v for k, v in value.items() if np.isscalar(v)}
            yield from _tables(pd.DataFrame(columns | shared), name)
        for field, inner in value.items():
            yield from _tables(inner, f"{name}.{field}".lstrip("."))
    elif isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
        yield from _tables(pd.DataFrame(value), name)
    elif isinstance(value, pd.DataFrame):
        cells = value.astype(object).where(value.notna(), "")
        yield name or "data", [list(value.columns), *cells.to_numpy().tolist()]
    elif isinstance(value, np.ndarray) and value.ndim == 2:
        yield name or "data", value.tolist()
