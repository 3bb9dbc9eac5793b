from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from strooplab.analysis.core.stats import holm
from strooplab.analysis.power.holm_pairs import PairModel
from strooplab.analysis.power.simulated_studies import CellModel


@pytest.mark.parametrize(("people", "ms"), [(3, 300), (24, 40), (24, 0)])
def test_the_power_is_that_of_paired_tests_of_simulated_people(people, ms):
    shape, rng, studies = (people, 3), np.random.default_rng(1), 4000
    planted, noise = np.broadcast_to([0, 0, ms], shape), np.broadcast_to([30, 40, 50], shape)
    departures = [np.full((people, 1), 90), np.broadcast_to([0, 0, 25], shape)]
    model = CellModel({"variant": 3}, {}, planted, noise, departures)
    weights = np.array([np.eye(3)[a] - np.eye(3)[b] for a, b in combinations(range(3), 2)]).T
    differences = np.array([model.scatter(rng) + planted for _ in range(studies)]) @ weights
    found = np.array(list(map(holm, stats.ttest_1samp(differences, 0, axis=1).pvalue))) < 0.05
    ours = PairModel.of(model, weights).clear(people, studies, 0.05, seed=2)
    assert ours.mean(axis=0) == pytest.approx(found.mean(axis=0), abs=0.035)
    assert ours.any(axis=1).mean() == pytest.approx(found.any(axis=1).mean(), abs=0.035)
