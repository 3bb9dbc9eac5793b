"""How well a person's effect would be measured again."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from strooplab.analysis.core import contrasts
from strooplab.analysis.core.columns import PERSON, SESSION
from strooplab.analysis.core.contrasts import EFFECTS
from strooplab.analysis.core.stats import NO_SPREAD, Floats, icc

ADEQUATE = 0.7
MIN_PEOPLE = 3  # two points always correlate perfectly
MOST_SPLITS, FEWEST_SPLITS = 1000, 100
SHUFFLED_TRIALS = 100_000_000  # large studies need fewer splits, and would wait long for more
KEYS = ["variant", "effect"]


def session_pairs(session_cells: pd.DataFrame) -> pd.DataFrame:
    """Each person's effects in the first two sessions that give them, as columns _x and _y."""
    sessions = session_cells.groupby(PERSON, observed=True)["session"].transform("nunique")
    cells = contrasts.person_cells(session_cells[sessions > 1], SESSION)
    keys = [*PERSON, "effect"]
    effects = contrasts.person_effects(cells, EFFECTS, SESSION)[
        [*keys, "ms", "error_cost"]
    ].dropna()
    turn = effects.groupby(keys, observed=True).cumcount()
    return effects[turn == 0].merge(effects[turn == 1], on=keys)


def retest(session_cells: pd.DataFrame) -> pd.DataFrame:
    """ICC(2,1) between two sessions."""
    rows = []
    repeated = session_cells.duplicated([*PERSON, "level"]).any()
    for key, pairs in session_pairs(session_cells).groupby(KEYS, observed=True) if repeated else ():
        rt = icc(pairs[["ms_x", "ms_y"]].to_numpy(float))
        errors = icc(pairs[["error_cost_x", "error_cost_y"]].to_numpy(float))
        rows.append((*key, len(pairs), rt.value, rt.low, rt.high, errors.value))
    names = ["retest_participants", "retest_icc", "retest_ci_low", "retest_ci_high"]
    return _table(rows, [*names, "error_cost_retest_icc"])


def split_half(scored: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """The mean correlation between random halves, stepped up by Spearman and Brown's formula."""
    rng = np.random.default_rng(seed)
    levels = {level for effect in EFFECTS for level in effect.weights}
    kept = scored.loc[scored["kept_ms"].notna() & scored["condition"].isin(levels)]
    splits = int(np.clip(SHUFFLED_TRIALS // max(len(kept), 1), FEWEST_SPLITS, MOST_SPLITS))
    rows = []
    for variant, trials in kept[[*SESSION, "condition", "kept_ms"]].groupby(
        "variant", observed=True
    ):
        if trials["participant"].nunique() < MIN_PEOPLE:
            continue
        halves = _half_means(trials, splits, rng)
        for effect in EFFECTS:
            scores = [
                sum(weight * person[level] for level, weight in effect.weights.items())
                for person in halves
                if effect.weights.keys() <= person.keys()
            ]
            if len(scores) >= MIN_PEOPLE:
                r = _correlations(np.array(scores))
                low, high = stepped_up(np.quantile(r, [0.025, 0.975]).astype(float))
                rows.append((variant, effect.name, stepped_up(r.mean()), low, high, splits))
    return _table(rows, ["split_half", "split_half_low", "split_half_high", "splits"])


def of_halves(scores: Floats) -> float:
    """The same figure, from a people × 2 × splits array."""
    return float(stepped_up(_correlations(scores).mean()))


def _half_means(
    trials: pd.DataFrame, splits: int, rng: np.random.Generator
) -> list[dict[str, Floats]]:
    """For each person and condition, a 2 × splits array. Each session is halved on its own."""
    rts = trials["kept_ms"].to_numpy()
    sessions: dict[object, dict[str, list[Floats]]] = {}
    keys = ["participant", "condition", "session"]
    cells: dict[Any, Any] = trials.groupby(keys, observed=True).indices
    for (participant, condition, _), places in cells.items():
        if (n := len(places)) >= 2:
            first = rng.permuted(np.tile(rts[places], (splits, 1)), axis=1)[:, : n // 2].sum(axis=1)
            means = np.array([first / (n // 2), (rts[places].sum() - first) / (n - n // 2)])
            sessions.setdefault(participant, {}).setdefault(str(condition), []).append(means)
    return [
        {condition: np.mean(means, axis=0) for condition, means in person.items()}
        for person in sessions.values()
    ]


def _correlations(scores: Floats) -> Floats:
    """Between the halves of a people × 2 × splits array, for each split."""
    first, second = (scores - scores.mean(axis=0)).transpose(1, 0, 2)
    spread = np.sqrt((first**2).sum(axis=0) * (second**2).sum(axis=0))
    return np.asarray((first * second).sum(axis=0) / np.where(spread > NO_SPREAD, spread, np.nan))


def stepped_up(r: Floats) -> Floats:
    """Spearman and Brown's formula. The absolute value keeps a negative r above -1."""
    return 2 * r / (1 + abs(r))


def _table(rows: Sequence[tuple[object, ...]], values: list[str]) -> pd.DataFrame:
    types = dict.fromkeys(KEYS, "str") | dict.fromkeys(values, "float")
    return pd.DataFrame(rows, columns=[*KEYS, *values]).astype(types)
