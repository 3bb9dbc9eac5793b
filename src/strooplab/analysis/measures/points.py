"""The score of a part that has `points`, and how well it would be measured again."""

import math
from collections.abc import Mapping

import pandas as pd

from strooplab.analysis.core import columns
from strooplab.analysis.core.columns import PERSON, SESSION
from strooplab.analysis.core.short_runs import SHORT_RUN
from strooplab.analysis.core.stats import NO_SPREAD, icc, one_sample
from strooplab.analysis.measures.reliability import MIN_PEOPLE, stepped_up
from strooplab.store.record import SessionRecord
from strooplab.store.settings.stored import stored_parts

_HALVES = {"split_half": ["odd", "even"], "split_half_by_time": ["early", "late"]}
_PARTS = [name for pair in _HALVES.values() for name in pair]
_RELIABILITY = [*_HALVES, "retest_participants", "retest_icc", "retest_ci_low", "retest_ci_high"]


def session_scores(marked: pd.DataFrame, records: Mapping[str, SessionRecord]) -> pd.DataFrame:
    """Each session's `score`, its `trials`, and the scores of its halves.

    It is the score that the participant saw, so no trial is trimmed from it.
    """
    rules = pd.DataFrame(
        [
            (file, part.variant, part.points.right, part.points.wrong, part.time_limit_s)
            for file, record in records.items()
            for part in (own.part for own in stored_parts(record))
            if part.points
        ],
        columns=["file", "variant", "right", "wrong", "seconds"],
    ).drop_duplicates(["file", "variant"])
    if rules.empty:
        return marked.iloc[:0].reindex(columns=[*SESSION, "score", "trials", *_PARTS])
    trials = marked[~columns.equals(marked, "status", "practice", "bot", "excluded", SHORT_RUN)]
    keys = pd.MultiIndex.from_frame(trials[["file", "variant"]].astype("str"))
    own = rules.set_index(["file", "variant"]).reindex(keys).set_axis(trials.index).astype(float)
    trials, own = trials[own["right"].notna()], own[own["right"].notna()]
    gain = own["right"].where(trials["correct"] == 1, own["wrong"])
    onset = columns.numbers(trials, "onset_ms")
    blocks = [trials[name] for name in (*SESSION, "block")]
    since = onset - onset.groupby(blocks, observed=True).transform("min")
    odd, early = trials["trial"] % 2 == 1, since < 500 * own["seconds"]
    timed = (own["seconds"] > 0) & since.notna()
    halves = trials[SESSION].assign(
        score=gain,
        trials=1,
        odd=gain.where(odd, 0),
        even=gain.mask(odd, 0),
        early=gain.where(early, 0).where(timed),
        late=gain.mask(early, 0).where(timed),
    )
    return halves.groupby(SESSION, observed=True).sum(min_count=1).reset_index()


def person_scores(sessions: pd.DataFrame) -> pd.DataFrame:
    """Each person's mean `score` over their sessions."""
    return sessions.groupby(PERSON, observed=True)["score"].mean().reset_index()


def group_scores(sessions: pd.DataFrame, alike: pd.DataFrame) -> pd.DataFrame:
    """A row for each variant. The reliabilities are those of `alike`, the comparable sessions."""
    names = ["variant", "participants", "mean", "sd", "ci_low", "ci_high"]
    table = one_sample(person_scores(sessions), ["variant"], "score")[names]
    rows = [(name, *_reliability(own)) for name, own in alike.groupby("variant", observed=True)]
    reliabilities = pd.DataFrame(rows, columns=["variant", *_RELIABILITY])
    kinds = {"variant": "str"} | dict.fromkeys(_RELIABILITY, "float")
    return table.astype({"variant": "str"}).merge(reliabilities.astype(kinds), how="left")


def _reliability(sessions: pd.DataFrame) -> list[float]:
    """Halves of each person's first session, and their first two sessions."""
    turn = sessions.groupby("participant", observed=True).cumcount()
    first = sessions[turn == 0]
    pairs = first.merge(sessions[turn == 1], on="participant")[["score_x", "score_y"]]
    retest = icc(pairs.to_numpy(float))
    halves = [_consistency(first[names].dropna()) for names in _HALVES.values()]
    return [*halves, len(pairs) or math.nan, retest.value, retest.low, retest.high]


def _consistency(halves: pd.DataFrame) -> float:
    if len(halves) < MIN_PEOPLE or (halves.std() < NO_SPREAD).any():
        return math.nan
    return float(stepped_up(halves.corr().to_numpy(float))[0, 1])
