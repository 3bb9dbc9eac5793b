"""How often the ANOVA rejects a true null, and its intervals hold the truth, with skewed RTs.

Usage: python benchmarks/anova.py [--studies 10000]

Each cell has the range over the design's effects, or over its contrasts or cells.
"""

import argparse
import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from strooplab.analysis.models.anova import GroupedScores, anova
from strooplab.analysis.models.follow_ups import contrast_tests, families, mean_with_interval

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.factorial import null_study

MIXED = {"sizes": [12, 24], "levels": (2, 2)}
UNEVEN = {"noisier_first": 2}
DESIGNS = {
    "2 × 2, 24 people": {"sizes": [24], "levels": (2, 2)},
    "2 × 2, 8 people, 12 trials": {"sizes": [8], "levels": (2, 2), "trials": 12},
    "2 × 2, groups of 12 and 24": MIXED,
    "3, groups of 10, 15 and 20": {"sizes": [10, 15, 20], "levels": (3,)},
    "4 without sphericity, 24 people": {"sizes": [24], "levels": (4,), "uneven": True},
    "12 and 24, trial SDs vary by 30% between people": MIXED | {"noise_cv": 0.3},
    "12 and 24, the smaller group 1.5 times as spread": MIXED | {"noisier_first": 1.5},
    "8 and 32, the smaller group twice as spread": UNEVEN | {"sizes": [8, 32], "levels": (2,)},
    "4 without sphericity; 8, 15 and 20, the smallest twice as spread": UNEVEN
    | {"sizes": [8, 15, 20], "levels": (4,), "uneven": True},
}
COLUMNS = (
    *("F, RT", "F, log RT", "F, errors", "pooled F, RT", "Holm families"),
    *("contrasts covered", "cells covered"),
)


def events(rng, design):
    """For one study, each column's yes or no for each of its effects, contrasts or cells."""
    scores, groups = null_study(rng, **design)
    within = {f"w{n}": count for n, count in enumerate(design["levels"])}
    between = {"group": groups} if groups.any() else {}
    found = defaultdict(list)
    for column, values in zip(COLUMNS, scores.values(), strict=False):
        found[column] = [term.p_leading < 0.05 for term in anova(values, within, between).values()]
    pooled = anova(scores["rt_ms"], within, between).values()
    found["pooled F, RT"] = [term.p_gg < 0.05 for term in pooled]
    data = GroupedScores.of(scores["rt_ms"], within, between)
    for family in families([*within, *between]):
        tests = contrast_tests(data, family)
        found["Holm families"].append((tests["p_holm_welch"] < 0.05).any())
        found["contrasts covered"].extend(
            (tests["ci_low_welch"] < 0) & (tests["ci_high_welch"] > 0)
        )
    cells = mean_with_interval(scores["rt_ms"][groups == 0])
    # A within-person interval is for a cell's distance from the mean of the cells, rescaled.
    count = len(cells["mean"])
    distance = (cells["mean"] - cells["mean"].mean()) * (count / (count - 1)) ** 0.5
    found["cells covered"] = abs(distance) < cells["ci_high"] - cells["mean"]
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=10_000)
    studies = parser.parse_args().studies
    print(f"| design | {' | '.join(COLUMNS)} |\n{'|---' * (len(COLUMNS) + 1)}|")
    for number, (name, design) in enumerate(DESIGNS.items()):
        rng = np.random.default_rng(number)
        runs = [events(rng, design) for _ in range(studies)]
        rates = (100 * np.mean([run[column] for run in runs], axis=0) for column in COLUMNS)
        spans = ("–".join(dict.fromkeys(f"{x:.1f}" for x in (r.min(), r.max()))) for r in rates)
        print(f"| {name} | {' | '.join(spans)} |", flush=True)
    scores, groups = null_study(rng, **MIXED)
    start = time.process_time()
    for _ in range(1000):
        anova(scores["rt_ms"], {"a": 2, "b": 2}, {"group": groups})
    print(f"\nOne 2 × 2 × 2 ANOVA takes {time.process_time() - start:.2f} ms.")


if __name__ == "__main__":
    main()
