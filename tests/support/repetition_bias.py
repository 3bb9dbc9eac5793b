"""By how much a benefit for a repeated key shifts each effect of the same people."""

import math

import pandas as pd
from scipy.stats import sem

from strooplab.analysis.core.design import AnalysisDesign, Asked
from strooplab.analysis.results.factorial import contrast_name
from strooplab.analysis.results.summary import summarise
from strooplab.analysis.results.tables import table
from strooplab.experiments.simulation.people import Population
from strooplab.experiments.simulation.sessions import simulate

KEYS = ["variant", "effect"]


def biases(study, people, benefit_ms=100, seed=1):
    """A row per effect and sequence effect: `bias`, its `se`, and whether it is `confounded`."""
    plan = study.protocol.analysis
    asked = Asked(plan and AnalysisDesign.of(plan.within, plan.between, plan.keep))
    plain, helped = (
        summarise(
            [row for s in simulate(study, people, seed, population) for row in s.rows], asked=asked
        )
        for population in (Population(), Population(repetition_ms=benefit_ms))
    )
    before, after = (
        pd.concat([table(s, "effects"), table(s, "sequence")]).set_index(KEYS)
        for s in (plain, helped)
    )
    own = [
        table(s, "participant_effects").set_index([*KEYS, "participant"]) for s in (plain, helped)
    ]
    se = (own[1]["ms"] - own[0]["ms"]).groupby(KEYS).sem().reindex(after.index).fillna(0)
    usual = after[["confounded"]].assign(bias=after["ms"] - before["ms"], se=se).dropna()
    return pd.concat([usual, *map(_of_planned, plain.factorials, helped.factorials)])


def _of_planned(plain, helped):
    """The contrasts of a protocol's own analysis, none of which may be biased."""
    tables = [each.follow_ups.query("measure == 'rt_ms'") for each in (plain, helped)]
    samples = zip(plain.follow_up_scores(), helped.follow_up_scores(), strict=True)
    se = [math.hypot(*(sem(b - a) for a, b in zip(*pair, strict=True))) for pair in samples]
    names = [(plain.variant, str(contrast_name(row))) for row in tables[0].to_dict("records")]
    bias = (tables[1]["difference"] - tables[0]["difference"]).to_numpy()
    index = pd.MultiIndex.from_tuples(names, names=KEYS)
    return pd.DataFrame({"confounded": False, "bias": bias, "se": se}, index)
