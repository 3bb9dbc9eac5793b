from statistics import mean, median, stdev

import pytest

from strooplab.analysis.results.summary import summarise
from strooplab.experiments.design.study import load_study
from strooplab.experiments.simulation.people import Population
from strooplab.experiments.simulation.sessions import simulate
from support.variants import TEN


def sessions(variant, people, interference_ms, **keys):
    return list(
        simulate(
            load_study(variant, {"practice": 0, **keys}), people, 1, Population(interference_ms)
        )
    )


@pytest.mark.parametrize(("variant", "true_ms"), list(zip(TEN, range(0, 200, 20), strict=True)))
def test_the_analysis_recovers_the_planted_interference(variant, true_ms):
    made = sessions(variant, 30, true_ms, trials=192)
    result = summarise([row for session in made for row in session.rows])
    own = mean(session.record.content["simulation"]["own_interference_ms"] for session in made)
    # Both bounds are three standard errors: of the people drawn, and of their trials.
    assert own == pytest.approx(true_ms, abs=11)
    assert result.effects.set_index("effect")["ms"]["interference"] == pytest.approx(own, abs=15)
    assert result.simulated


def test_people_are_skewed_different_and_sometimes_wrong():
    made = sessions("stroop", 20, 80)
    rts = [[row.rt_ms for row in session.rows] for session in made]
    assert mean(mean(own) - median(own) for own in rts) > 8
    assert stdev(map(mean, rts)) > 30
    assert 0.9 < mean(row.correct for session in made for row in session.rows) < 0.99
