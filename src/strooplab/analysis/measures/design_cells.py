"""From trials to each person's score in each cell of a design, and who had to be dropped."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from strooplab.analysis.core.columns import SESSION, Mask
from strooplab.analysis.core.design import AnalysisDesign
from strooplab.analysis.core.factor_source import FactorSource
from strooplab.analysis.core.labels import (
    cell_label,
    factor_label,
    level_label,
)
from strooplab.analysis.core.stats import Floats
from strooplab.data.readers.core.labels import level_key
from strooplab.errors import failure
from strooplab.text.messages import Message, Option, listed, message

MEASURES = ("rt_ms", "log_rt", "error")
MOST_LEVELS, MOST_CELLS = 50, 1000  # of one factor, and of all of them crossed
Codes = NDArray[np.intp]
NOT_KEPT = "analysis.dropped.not_kept"  # the key of the reason for someone with no trial to keep


@dataclass(frozen=True, eq=False)
class DesignCells:
    """Arrays have a row per person, and a column per cell with the last factor changing fastest."""

    levels: Mapping[str, tuple[str, ...]]  # of each factor
    people: tuple[str, ...]
    groups: Mapping[str, Codes]  # each person's level of each between factor
    scores: Mapping[str, Floats]  # by measure
    trials: Floats
    dropped: Mapping[str, Message]  # each person with the reason
    offered: Mapping[str, int]  # each person's trials before any were left out for the design
    notes: tuple[Message, ...]
    of_trials: Mapping[str, pd.Series]  # each factor's level in the trials that went into the cells


@dataclass
class _Selection:
    """The trials while some are being left out."""

    frame: pd.DataFrame  # a column for each factor, and `_who`
    rows: Mask
    dropped: dict[str, Message] = field(default_factory=dict)
    notes: list[Message] = field(default_factory=list)

    def present(self, name: str) -> pd.Series:
        return self.frame[name][self.rows].cat.remove_unused_categories()

    def people(self) -> pd.Index:
        return self.present("_who").cat.categories

    def drop(self, people: pd.Index, reason: Message) -> None:
        self.dropped |= dict.fromkeys(people, reason)
        self.rows = self.rows & ~self.frame["_who"].isin(people).to_numpy()

    def narrow(self, rows: Mask, reason: Message) -> None:
        """Leave out the other trials. Whoever has none left is dropped for this reason."""
        before = self.people()
        self.rows = self.rows & rows
        self.drop(before.difference(self.people(), sort=False), reason)


def cell_name(cell: Mapping[str, str]) -> str:
    return ", ".join(f"{name} = {level}" for name, level in cell.items())


def kept_levels(name: str, values: Iterable[str]) -> Message:
    return message(
        "analysis.cells.kept",
        name=factor_label(name),
        levels=listed(map(level_label, values), MOST_LEVELS, "or"),
    )


def design_cells(trials: pd.DataFrame, design: AnalysisDesign, source: FactorSource) -> DesignCells:
    """Raises StrooplabError if the trials do not have this design, however many people come."""
    found = {n: source.levels(n, design, trials) for n in (*design.factors, *design.keep)}
    frame = pd.DataFrame({"_who": trials["participant"]} | {n: f for n, (f, _) in found.items()})
    chosen = _Selection(frame, np.ones(len(frame), bool))
    chosen.notes += [note for _, notes in found.values() for note in notes]
    for name, values in design.keep.items():
        _keep(chosen, name, values)
    for name in design.factors:
        _check_levels(chosen, name, design)
    for name in design.within:
        _leave_out_gaps(chosen, name)
    for name in design.between:
        _one_level_each(chosen, name)
    if "session" in design.within:
        _usual_sessions(chosen)
    if "condition" in design.within:
        _shared_conditions(chosen, design.within)
    return _scored(trials[[*SESSION, "correct", "kept_ms"]][chosen.rows], chosen, design)


def _keep(chosen: _Selection, name: str, values: tuple[str, ...]) -> None:
    column, keys = chosen.frame[name], set(map(level_key, values))
    rows = column.isin([t for t in column.cat.categories if level_key(t) in keys]).to_numpy()
    wanted, levels = kept_levels(name, values), column.cat.categories
    if not (rows & chosen.rows).any():
        has = [message("analysis.cells.it_has", levels=listed(levels))] if len(levels) else []
        raise failure("analysis.cells.none_kept", *has, wanted=wanted)
    chosen.narrow(rows, message(NOT_KEPT, wanted=wanted))


def _check_levels(chosen: _Selection, name: str, design: AnalysisDesign) -> None:
    levels = chosen.present(name).cat.categories
    if not len(levels):
        raise failure("analysis.factor.no_level", name=name)
    # The first participants of a study may all be of one group.
    if len(levels) == 1 and not (design.planned and name in design.between):
        raise failure("analysis.factor.one_level", name=name, level=levels[0])
    if (n := len(levels)) > MOST_LEVELS:
        raise failure("analysis.factor.levels", name=name, n=n, most=MOST_LEVELS)


def _levels_each(chosen: _Selection, name: str) -> pd.Series:
    """How many levels each person has."""
    return chosen.frame[chosen.rows].groupby("_who", observed=True)[name].nunique()


def _leave_out_gaps(chosen: _Selection, name: str) -> None:
    if _levels_each(chosen, name).max() < 2:
        raise failure("analysis.factor.is_between", name=name, option=Option("between"))
    known = chosen.frame[name].notna().to_numpy()
    if gaps := int((chosen.rows & ~known).sum()):
        chosen.notes.append(message("analysis.cells.gaps", n=gaps, name=name))
        chosen.narrow(known, message("analysis.dropped.no_value", name=name))


def _one_level_each(chosen: _Selection, name: str) -> None:
    counts = _levels_each(chosen, name)
    several = counts.index[counts > 1].astype("str")
    if len(several) > (counts > 0).sum() / 2:
        raise failure(
            "analysis.factor.is_within", name=name, who=several[0], option=Option("within")
        )
    chosen.drop(several, message("analysis.dropped.several", name=name))
    without = counts.index[counts == 0].astype("str")
    chosen.drop(without, message("analysis.dropped.no_value", name=name))


def _usual_sessions(chosen: _Selection) -> None:
    """One person who came once more must not leave everyone else with an empty cell."""
    people = chosen.frame[chosen.rows].groupby("session", observed=True)["_who"].nunique()
    rare = [level for level in people.index[2:] if people[level] < people.iloc[:2].min() / 2]
    if rare:
        chosen.notes.append(message("analysis.cells.rare_sessions", names=listed(rare)))
        usual = ~chosen.frame["session"].isin(rare).to_numpy()
        chosen.narrow(usual, message("analysis.dropped.sessions"))


def _shared_conditions(chosen: _Selection, within: tuple[str, ...]) -> None:
    """Variants and item sets differ in their conditions, and only those of all can be crossed."""
    met = chosen.frame.loc[chosen.rows, list(within)].drop_duplicates()
    counts = met.groupby("condition", observed=True).size()
    odd = [name for name, count in counts.items() if count < counts.max() or name == "nogo"]
    if odd and len(counts) - len(odd) > 1:
        chosen.notes.append(message("analysis.cells.odd", n=len(odd), names=listed(odd)))
        shared = ~chosen.frame["condition"].isin(odd).to_numpy()
        chosen.narrow(shared, message("analysis.dropped.conditions"))


def _scored(trials: pd.DataFrame, chosen: _Selection, design: AnalysisDesign) -> DesignCells:
    """RTs are averaged per session and then per person, as everywhere in the analysis."""
    if trials.empty:
        raise failure("analysis.cells.no_trial", factors=listed(design.factors))
    own = {name: chosen.present(name) for name in ("_who", *design.factors)}
    if (size := math.prod(len(own[name].cat.categories) for name in design.factors)) > MOST_CELLS:
        raise failure("analysis.cells.too_many", n=size, most=MOST_CELLS)
    levels = {name: tuple(own[name].cat.categories) for name in design.within}
    people, person = own["_who"].cat.categories, own["_who"].cat.codes.to_numpy(np.intp)
    cells = list(crossing(levels))
    cell = np.zeros(len(trials), np.intp)
    for name in design.within:
        cell = cell * len(levels[name]) + own[name].cat.codes.to_numpy()
    place, shape = person * len(cells) + cell, (len(people), len(cells))
    counts = np.bincount(place, minlength=math.prod(shape)).reshape(shape)
    for empty in np.flatnonzero(counts.sum(axis=0) == 0):
        fewer = message("analysis.cells.keep_fewer", option=Option("keep"))
        raise failure("analysis.cells.empty", fewer, cell=cell_label(cells[empty]))
    right = np.bincount(place, trials["correct"], math.prod(shape)).reshape(shape)
    rts = pd.DataFrame({"rt_ms": trials["kept_ms"], "log_rt": np.log(trials["kept_ms"])})
    by_session = rts.groupby([place, trials["session"].cat.codes.to_numpy()]).mean()
    means = by_session.groupby(level=0).mean().reindex(range(math.prod(shape)))
    scores = {name: means[name].to_numpy().reshape(shape) for name in rts.columns}
    scores["error"] = 1 - right / np.maximum(counts, 1)
    gaps = np.isnan(scores["rt_ms"])
    whole = gaps.sum(axis=1) == 0
    for row in np.flatnonzero(~whole).tolist():
        where = cell_label(cells[int(gaps[row].argmax())])
        key = "analysis.dropped.no_rt_in" if where else "analysis.dropped.no_rt"
        chosen.dropped[people[row]] = message(key, cell=where)
    groups: dict[str, Codes] = {}
    for name in design.between:
        each = own[name].groupby(person).first()[whole].cat.remove_unused_categories()
        levels[name], groups[name] = tuple(each.cat.categories), np.asarray(each.cat.codes, np.intp)
    return DesignCells(
        levels=levels,
        people=tuple(people[whole]),
        groups=groups,
        scores={name: values[whole] for name, values in scores.items()},
        trials=counts[whole].astype(float),
        dropped=chosen.dropped,
        offered={str(who): n for who, n in chosen.frame["_who"].value_counts().items() if n},
        notes=tuple(chosen.notes),
        of_trials={name: own[name] for name in design.factors},
    )


def crossing(levels: Mapping[str, tuple[str, ...]]) -> Iterator[dict[str, str]]:
    """Every combination of the levels, with the last factor changing fastest."""
    for combination in product(*levels.values()):
        yield dict(zip(levels, combination, strict=True))
