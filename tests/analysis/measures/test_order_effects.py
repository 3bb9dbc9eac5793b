import numpy as np
import pandas as pd
import pingouin
import pytest

from strooplab.analysis.measures import order_effects
from strooplab.analysis.presentation.json_output import as_json
from strooplab.analysis.presentation.sentences import variant_pairs
from strooplab.analysis.results.summary import summarise
from strooplab.experiments.design.plan import williams_square
from support.report import apa_results, warnings_of
from support.trials import reading_of, simulated


def scores(people, variants, seed=0):
    """Effects whose noise differs between the variants, and each person's order."""
    rng, square = np.random.default_rng(seed), williams_square(variants)
    orders = {f"p{i}": tuple(map(str, square[i % len(square)])) for i in range(people)}
    table = pd.DataFrame(
        [
            (name, v, order.index(v), "".join(order))
            for name, order in orders.items()
            for v in order
        ],
        columns=["participant", "variant", "place", "order"],
    )
    ms = rng.normal(80, 15 + 25 * (table["variant"] == "0")) + 30 * table["variant"].astype(int)
    return table.assign(effect="interference", ms=ms, proportion=ms / 600), {"study": orders}


@pytest.mark.parametrize(("people", "variants"), [(11, 2), (18, 3), (14, 4)])
def test_the_two_terms_add_up_to_pingouins_interaction(people, variants):
    table, orders = scores(people, variants)
    ours = order_effects.tests(table, orders).query("measure == 'ms'")
    theirs = pingouin.mixed_anova(table, "ms", "variant", "participant", "order").iloc[-1]
    assert (ours["df1"].sum(), ours["df2"].iloc[0]) == (theirs["DF1"], theirs["DF2"])
    assert np.average(ours["F"], weights=ours["df1"]) == pytest.approx(theirs["F"])
    if variants == 2:
        assert ours["p_holm"].tolist() == pytest.approx([theirs["p_unc"]])


def test_order_seldom_seems_to_matter_where_it_does_not():
    rng, places = np.random.default_rng(0), np.argsort(williams_square(4) * 6)
    alarms = [
        min(term[-1] for term in order_effects._terms(study, places)) < 0.05 / 2
        for study in rng.normal(80, [20, 45, 45, 45], (2000, 24, 4))
    ]
    assert 0.025 < np.mean(alarms) < 0.06


@pytest.fixture(scope="module")
def sessions():
    return simulated("compare-games", 12, trials=40, practice=0)


def test_a_study_in_which_order_does_not_matter(sessions):
    result = as_json(summarise(reading_of(sessions)))
    assert result["conclusions"][-1] == (
        "The order of the parts did not clearly change the interference, in ms or in proportion to "
        "baseline RT."
    )
    assert [(row["df1"], row["df2"]) for row in result["order_effects"]] == [(3, 24), (6, 24)] * 2


@pytest.mark.parametrize(
    ("slowed", "term"),
    [
        (lambda order: order[0], "place in the session"),
        (lambda order: {"stroop": order[1], "confusion": order[1]}.get(order[0]), "carry-over"),
    ],
)
@pytest.mark.journeys
def test_a_planted_order_effect_is_found_and_warned_of(sessions, slowed, term):
    reading = reading_of(sessions)
    trials = reading.trials
    variant = trials["file"].astype(str).map(lambda file: slowed(reading.records[file].order))
    trials["rt_ms"] += 400 * (
        (variant == trials["variant"].astype(str)) & (trials["condition"] == "incongruent")
    )
    summary = summarise(reading)
    (warning,) = (line for line in warnings_of(summary) if "order of the parts" in line)
    assert "clearly changed the interference in ms (" in warning
    assert warning.count(term) == 2
    assert f"The effect of {term} on the interference was significant in ms, F(" in " ".join(
        apa_results(summary)
    )


def test_one_person_in_each_order_is_too_few(sessions):
    result = as_json(summarise(reading_of(sessions[:4])))
    assert result["order_effects"] == []
    assert "counterbalanced, but cannot be tested" in result["conclusions"][-1]


def test_a_fixed_order_is_not_tested():
    fixed = simulated("compare-games", 3, trials=20, practice=0, counterbalance=[])
    assert list(variant_pairs.about_order(summarise(reading_of(fixed)))) == []
