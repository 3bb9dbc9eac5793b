"""Trials to a row per session: RTs, accuracy, lapses, the score and interference.

web/published/page/daily/scores.js is the twin of this, of vigilance.py and of who is left out.
"""

from collections import defaultdict
from collections.abc import Mapping
from itertools import chain, compress

import numpy as np
import pandas as pd

from strooplab.analysis.core import columns, headline, trimming
from strooplab.analysis.core.columns import Mask
from strooplab.analysis.core.options import DEFAULTS
from strooplab.analysis.core.stats import Floats
from strooplab.analysis.measures import points
from strooplab.analysis.trend.measure import RT, SCORE, SPEED
from strooplab.analysis.trend.vigilance import false_starts, vigilance_scores
from strooplab.rules.simple import VIGILANCE, SimpleReaction
from strooplab.store.record import SessionRecord
from strooplab.store.row import BROWSER
from strooplab.store.settings.protocol import Part
from strooplab.store.settings.stored import stored_parts

COLUMNS = ("bot", "input", "flags", "onset_ms")  # read beside those that every table has
KEYS = ["participant", "session"]
LAPSE_FACTOR = 2  # times the session's median
EFFECT_BASELINES = {"interference": "neutral", "stroop_effect": "congruent"}


def measures(trials: pd.DataFrame, records: Mapping[str, SessionRecord]) -> pd.DataFrame:
    """Every session, even one that never got past its practice."""
    groups = trials.groupby(KEYS, observed=True)
    session = groups.ngroup().to_numpy()
    table = groups.size().reset_index()[KEYS].astype("str")

    def count(mask: Mask) -> Floats:
        return np.bincount(session[mask], minlength=len(table)).astype(float)

    simple = columns.equals(trials, "condition", "simple")
    nobody = np.zeros(len(trials), dtype=bool)
    status = trimming.status(trials, DEFAULTS, nobody)
    scored = ~status.isin(trimming.UNSCORED).to_numpy()
    # Whoever taps away while they wait will hit the disc early, without reacting to it.
    false_start = scored & simple & false_starts(trials)
    kept = (status == "kept").to_numpy() & ~false_start
    rt = trials["rt_ms"].where(kept)
    typical = rt.groupby(2 * session + simple).transform("median")
    slow = (rt > LAPSE_FACTOR * typical).to_numpy() | (status == "too-slow").to_numpy()
    missed = (status == "error").to_numpy() & trials["rt_ms"].isna().to_numpy()
    # The effects are the headline result's. The speeds leave out lapses, which are counted apart.
    effects = _effects(trials.assign(session=session, rt_ms=rt))
    rt = rt.mask(slow)

    # In a session of simple reactions alone, they are the task.
    table["only_simple"] = only_simple = count(~simple) == 0
    task = ~simple | only_simple[session]
    for name, part in (("task", task), ("simple", simple)):
        moments = rt.where(part).groupby(session).agg(["mean", "var", "count"]).to_numpy()
        table[[f"{name}_rt_ms", f"{name}_variance", f"{name}_rts"]] = moments
    table["trials"] = count(scored & task)
    right = scored & (status != "error").to_numpy() & ~false_start
    for name, part in (("accuracy", task), ("simple_accuracy", simple)):
        table[name] = count(right & part) / pd.Series(count(scored & part)).replace(0, np.nan)
    table["lapses"] = np.where(count(scored) > 0, count(slow | missed), np.nan)
    table["variant"] = ["+".join(names) for names in _values(trials["variant"], session, task)]
    table["source"] = ["+".join(names) for names in _values(trials["source"], session, ~nobody)]
    table["files"] = _values(trials["file"], session, ~nobody)
    table["input"] = _commonest(columns.text(trials, "input"), session, task & scored)
    table["candidates"] = _candidates(trials, session, scored)
    onsets = columns.numbers(trials, "onset_ms")
    # A page counts its onsets from the session's start, so its first one ends a wait too.
    waits = (
        onsets.groupby(session)
        .diff()
        .fillna(onsets.where(columns.equals(trials, "source", BROWSER)))
    )
    table["longest_wait_ms"] = waits.groupby(session).max()
    vigilant = (table["variant"] == VIGILANCE).to_numpy() & only_simple
    table["false_starts"] = np.where(count(simple) > 0, count(false_start), np.nan)
    if vigilant.any():
        own = vigilance_scores(trials, session, scored & vigilant[session])
        table.loc[own.index, own.columns] = own
    contests = {file: part for file, record in records.items() if (part := _contest(record))}
    parts = [next(filter(None, map(contests.get, files)), None) for files in table["files"]]
    table["measure"] = np.select([vigilant, np.array(list(map(bool, parts)))], [SPEED, SCORE], RT)
    totals = points.session_scores(trials.assign(status=status), {f: records[f] for f in contests})
    return table.join(effects).join(_scores(table, parts, totals))


def _contest(record: SessionRecord) -> Part | None:
    """The session's one task, if that is played for points against the clock."""
    tasks = [own.part for own in stored_parts(record) if not isinstance(own.game, SimpleReaction)]
    return tasks[0] if len(tasks) == 1 and tasks[0].points and tasks[0].time_limit_s else None


def _scores(table: pd.DataFrame, parts: list[Part | None], totals: pd.DataFrame) -> pd.DataFrame:
    """Each contest's score, the variance that its errors give it, and the most that it could be."""
    known = {
        tuple(row[:3]): row[3:] for row in totals[[*KEYS, "variant", "score", "trials"]].values
    }
    rows = np.full((len(table), 3), np.nan)
    for place, (keys, part) in enumerate(zip(table[KEYS].values, parts, strict=True)):
        if part and part.points and (key := (*keys, part.variant)) in known:
            score, trials = known[key]
            most, least = trials * part.points.right, trials * part.points.wrong
            rows[place] = score, (most - score) * (score - least) / trials, max(most, trials)
    return pd.DataFrame(rows, columns=["score", "score_variance", "most_score"])


def _candidates(trials: pd.DataFrame, session: np.ndarray, scored: Mask) -> list[tuple[str, ...]]:
    """For each session, the effects that may head its report, the preferred one first."""
    groups = trials.groupby(["variant", "condition"], observed=True)
    cells = list(groups.size().index)
    present = np.zeros((session.max() + 1, len(cells)), dtype=bool)
    present[session[scored], groups.ngroup().to_numpy()[scored]] = True
    # Years of sessions have only a few designs.
    designs, design_of = np.unique(present, axis=0, return_inverse=True)
    found = []
    for design in designs:
        conditions = defaultdict(list)
        for variant, condition in compress(cells, design):
            conditions[variant].append(condition)
        found.append(tuple(dict.fromkeys(chain(*headline.candidates(conditions).values()))))
    return [found[design] for design in design_of]


def _values(column: pd.Series, session: np.ndarray, rows: Mask) -> list[list[str]]:
    names = list(column.cat.categories)
    pairs = session[rows] * len(names) + column.cat.codes.to_numpy()[rows]
    found: list[list[str]] = [[] for _ in range(session.max() + 1)]
    for pair in np.sort(pd.unique(pairs)).tolist():
        found[pair // len(names)].append(names[pair % len(names)])
    return found


def _commonest(column: pd.Series, session: np.ndarray, rows: Mask) -> list[str]:
    """A stray click does not make a session one of the mouse."""
    names = list(column.cat.categories)
    rows = rows & columns.where(column, bool)
    counts = np.zeros((session.max() + 1, len(names)), dtype=int)
    np.add.at(counts, (session[rows], column.cat.codes.to_numpy()[rows]), 1)
    return [names[row.argmax()] if row.any() else "" for row in counts]


def _effects(trials: pd.DataFrame) -> pd.DataFrame:
    """Each effect and its sampling variance, taken within each variant and then averaged."""
    cells = trials.groupby(["session", "variant", "condition"], observed=True)["rt_ms"]
    moments = cells.agg(["mean", "var", "count"])
    wanted = ["incongruent", *EFFECT_BASELINES.values()]
    mean, error = (
        values.unstack("condition").rename(columns=str).reindex(columns=wanted)
        for values in (moments["mean"], moments["var"] / moments["count"])
    )
    effects = {}
    for name, baseline in EFFECT_BASELINES.items():
        ms = (mean["incongruent"] - mean[baseline]).groupby("session")
        errors = (error["incongruent"] + error[baseline]).groupby("session")
        effects[f"{name}_ms"] = ms.mean()
        effects[f"{name}_error"] = errors.mean() / errors.count()
    return pd.DataFrame(effects)
