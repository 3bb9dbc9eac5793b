import numpy as np
import pytest
from scipy import stats

from strooplab.analysis.trend.experiments import tag_effect
from support.histories import experiment_answers


def test_with_no_effect_one_experiment_in_twenty_finds_one():
    found = experiment_answers(2000, lasting=0.6)
    assert 0.035 < np.mean([effect.clear for effect, _ in found]) < 0.065


def test_the_effect_that_is_sought_is_mostly_found_and_comes_back():
    found = [effect for effect, _ in experiment_answers(300, effect=-35)]
    assert np.mean([effect.clear for effect in found]) > 0.72
    assert np.mean([effect.size for effect in found]) == pytest.approx(-35, rel=0.1)


def test_in_blocks_of_two_it_is_the_paired_t_test():
    rt_ms = np.random.default_rng(0).normal(600, 20, 20)
    found = tag_effect(rt_ms, np.arange(20) % 2 == 0, np.arange(20) // 2)
    paired = stats.ttest_rel(rt_ms[::2], rt_ms[1::2])
    assert (found.p, found.low, found.high) == pytest.approx(
        (paired.pvalue, *paired.confidence_interval())
    )
