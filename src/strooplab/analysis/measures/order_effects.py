"""Whether the order of a study's parts changed their effects, where it was counterbalanced.

This is the interaction of variant and order in a mixed ANOVA, in two parts: the place of a variant
in the session, and what the order adds to that.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from strooplab.analysis.core.stats import NO_SPREAD, Floats, holm
from strooplab.analysis.measures.comparison import MEASURES
from strooplab.store.record import SessionRecord
from strooplab.text.messages import message

TERMS = {"place": message("terms.order.place"), "carry_over": message("terms.order.carry_over")}
COLUMNS = {
    **dict.fromkeys(["study", "effect", "measure", "term"], "str"),
    **dict.fromkeys(["participants", "orders", "df1", "df2"], "int"),
    **dict.fromkeys(["F", "epsilon", "p_gg", "p_holm"], "float"),
}
Orders = dict[str, tuple[str, ...]]  # the variants in each participant's order


def counterbalanced(
    scored: pd.DataFrame, records: Mapping[str, SessionRecord]
) -> dict[str, Orders]:
    """By study. Someone who met its parts in several orders has none."""
    found: dict[str, dict[str, set[tuple[str, ...]]]] = defaultdict(lambda: defaultdict(set))
    stored = {file: order for file, record in records.items() if (order := _order(record))}
    if stored:
        for participant, file in scored[["participant", "file"]].drop_duplicates().to_numpy():
            if file in stored:
                found[records[file].study][participant].add(stored[file])
    return {
        study: {name: own.pop() for name, own in people.items() if len(own) == 1}
        for study, people in found.items()
    }


def _order(record: SessionRecord) -> tuple[str, ...]:
    with suppress(LookupError, TypeError):  # any key may be absent, or have been edited
        if "order" in record.protocol["counterbalance"] and len(set(record.order)) > 1:
            return tuple(dict.fromkeys(record.order))
    return ()


def tests(effects: pd.DataFrame, studies: Mapping[str, Orders]) -> pd.DataFrame:
    """A row per study, measure and term, from each person's rows of the compared effect.

    Holm's correction runs over the terms of each measure.
    """
    effects = effects.astype({"variant": "str", "participant": "str"})
    rows = []
    for study, orders in studies.items():
        own = effects[effects["participant"].isin(list(orders))]
        own = own[own["variant"].isin({name for order in orders.values() for name in order})]
        for measure, (value, _) in MEASURES.items():
            scores = own.pivot(index="participant", columns="variant", values=value).dropna()
            whole = [name for name in scores.index if set(scores) <= set(orders[name])]
            if len(scores.columns) < 2 or not whole:
                continue
            places = np.array([[orders[name].index(each) for each in scores] for name in whole])
            # A part with no effect to compare, such as simple reactions, takes no place.
            terms = list(_terms(scores.loc[whole].to_numpy(), places.argsort().argsort()))
            corrected = holm([term[-1] for term in terms])
            rows += [
                (study, own["effect"].iloc[0], measure, *term, p)
                for term, p in zip(terms, corrected, strict=True)
            ]
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)


def _terms(
    scores: Floats, places: NDArray[np.intp]
) -> Iterator[tuple[str, int, int, int, int, float, float, float]]:
    """From people × variants arrays. Nothing, unless people outnumber the orders."""
    people, variants = scores.shape
    orders, group = np.unique(places, axis=0, return_inverse=True)
    within = scores - scores.mean(axis=1, keepdims=True)
    within -= within.mean(axis=0)
    means = np.array([within[group == order].mean(axis=0) for order in range(len(orders))])
    scatter = (within - means[group]).T @ (within - means[group])
    error, df2 = float(np.trace(scatter)), (people - len(orders)) * (variants - 1)
    if not df2 or error < NO_SPREAD**2:
        return
    # Greenhouse and Geisser's correction, since the slower games have the noisier effects.
    epsilon = error**2 / ((variants - 1) * (scatter**2).sum())
    at_place = np.eye(variants)[places]
    design = (at_place - at_place.mean(axis=0)).reshape(-1, variants)
    weights, _, rank, _ = np.linalg.lstsq(design, within.ravel(), rcond=1e-9)
    by_place = (design @ weights).reshape(within.shape)
    parts = {
        "place": (by_place, int(rank)),
        "carry_over": (means[group] - by_place, (len(orders) - 1) * (variants - 1) - int(rank)),
    }
    for term, (fitted, df1) in parts.items():
        if df1:
            ratio = float((fitted**2).sum() / df1 / (error / df2))
            p = float(special.fdtrc(epsilon * df1, epsilon * df2, ratio))
            yield term, people, len(orders), df1, df2, ratio, epsilon, p
