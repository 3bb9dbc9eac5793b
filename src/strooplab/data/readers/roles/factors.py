"""Factors: a study's own columns in our files, and the columns asked for in anyone else's."""

import re
from collections.abc import Collection, Iterable

from strooplab.data.readers.core import labels
from strooplab.data.readers.core.cells import Column
from strooplab.data.readers.core.file_state import FileState
from strooplab.data.readers.core.file_trials import NUMBERS, Columns, as_numbers, is_wanted
from strooplab.store.row import REAL_SOA, factor_name, is_own_column, spare_name

# As factors these mean what they do in our files, whatever another tool has under their names.
_ROLES = ("participant", "session", "variant", "condition")


def own_columns(written: Iterable[str], wanted: Collection[str] | None) -> dict[str, str]:
    """Among the columns of one of our files, the study's own: each name with its spelling there."""
    found: dict[str, str] = {}
    for spelt in written:
        name = factor_name(spelt)
        named = is_own_column(name) and re.fullmatch(r"[^\W\d_]\w*", name)
        if named and (name != REAL_SOA or is_wanted(name, wanted)):
            found.setdefault(name, spelt)
    return found


def asked_columns(state: FileState) -> Columns:
    """The columns of another tool's table that the options ask for as factors, if it has them."""
    found: Columns = {}
    for name in state.options.factors:
        if name not in _ROLES and (spelt := state.table.find(name)):
            # Another tool's `hand` or `block` need not mean what ours does.
            own = name if is_own_column(name) else spare_name(name)
            found[own] = as_numbers(state.table[spelt]) if own in NUMBERS else _levels(state, spelt)
    return found


def _levels(state: FileState, name: str) -> Column:
    return state.table[name].recode(lambda text: "" if labels.is_no_level(text) else text)
