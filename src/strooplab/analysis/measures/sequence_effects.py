"""How a trial depends on the one before: the congruency sequence effect and post-error slowing."""

import numpy as np
import pandas as pd

from strooplab.analysis.core import columns, contrasts, previous_trial
from strooplab.analysis.core.columns import SESSION
from strooplab.analysis.core.contrasts import Contrast, difference
from strooplab.analysis.measures.repetitions import Repetitions
from strooplab.text.messages import Text, message


def _sequence_effect(name: str, label: Text, baseline: str) -> Contrast:
    weights = {
        f"incongruent after {baseline}": 1,
        f"{baseline} after {baseline}": -1,
        "incongruent after incongruent": -1,
        f"{baseline} after incongruent": 1,
    }
    return Contrast(name, label, weights)


SEQUENCE = (
    _sequence_effect(
        "congruency_sequence", message("terms.effect.congruency_sequence"), "congruent"
    ),
    _sequence_effect("neutral_sequence", message("terms.effect.neutral_sequence"), "neutral"),
    difference(
        "post_error_slowing", message("terms.effect.post_error"), "after error", "after correct"
    ),
    difference(
        "post_error_robust", message("terms.effect.post_error_robust"), "just after", "just before"
    ),
)


MIN_FREE = 10  # RTs without a repetition, of one person in each cell of an effect
_KEYS = ["variant", "effect"]


def effects(scored: pd.DataFrame, repetitions: Repetitions) -> pd.DataFrame:
    """From the trials that repeat no key, word or ink, if at least half the people have enough.

    Otherwise from all trials, and then the row is marked `confounded`.
    """
    every = _effects(scored, repetitions.before, 0)
    free_trials = scored.assign(kept_ms=scored["kept_ms"].where(repetitions.free))
    free = _effects(free_trials, repetitions.before, MIN_FREE).reindex(every.index)
    enough = 2 * free["participants"] >= every["participants"]
    table = every.mask(enough, free, axis=0).assign(confounded=~enough).reset_index()
    table = table[table["participants"] > 0].astype({"participants": int})
    # Neutral trials are the baseline only where there are no congruent ones.
    classic = table.loc[table["effect"] == "congruency_sequence", "variant"]
    return table[~(table["variant"].isin(classic) & (table["effect"] == "neutral_sequence"))]


def _effects(scored: pd.DataFrame, before: previous_trial.Places, least: int) -> pd.DataFrame:
    """Of the people who have at least `least` RTs in each cell."""
    right = scored["correct"].to_numpy() == 1
    after_right, after_error = (
        previous_trial.came_after(before, right),
        previous_trial.came_after(before, ~right),
    )
    now = {
        name: columns.equals(scored, "condition", name)
        for name in ("congruent", "neutral", "incongruent")
    }
    pairs = {
        f"{this} after {last}": now[this]
        & after_right
        & previous_trial.came_after(before, now[last])
        for this in now
        for last in now
    }
    factors = [pairs, {"after error": after_error, "after correct": after_right}]
    cells = [contrasts.session_cells(scored, columns.labelled(scored, f, None)) for f in factors]
    cells.append(_around_errors(scored, before, after_error))
    people = contrasts.person_cells(pd.concat(cell.astype({"level": "str"}) for cell in cells))
    people["mean_rt_ms"] = people["mean_rt_ms"].where(people["rt_trials"] >= least)
    table = contrasts.group_effects(contrasts.person_effects(people, SEQUENCE))
    return table.loc[:, :"bf10"].set_index(_KEYS)


def _around_errors(
    scored: pd.DataFrame, before: previous_trial.Places, after_error: columns.Mask
) -> pd.DataFrame:
    """The two neighbours of each error, where both have an RT that counts."""
    kept = scored["kept_ms"].notna().to_numpy()
    after = np.flatnonzero(after_error & kept)
    ahead = before[before[after]]
    whole = (ahead >= 0) & kept[ahead]
    trials = scored[[*SESSION, "correct", "kept_ms"]].take(
        np.concatenate([after[whole], ahead[whole]])
    )
    side = pd.Series(np.repeat(["just after", "just before"], whole.sum()))
    return contrasts.session_cells(trials.reset_index(drop=True), side)
