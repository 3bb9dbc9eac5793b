"""Which variant interferes most, in ms and in proportion to its own speed?

python analysis/compare_variants.py [PATH...]
"""

import sys

from strooplab import analysis

trials = analysis.read_trials(sys.argv[1:] or "data/sample")

interference = analysis.effects(trials).query("effect == 'interference'")
shown = ["variant", "ms", "ci_low_ms", "ci_high_ms", "proportion", "simulated"]
print(interference[shown].sort_values("ms", ascending=False).round(2).to_string(index=False))

pairs = analysis.compare_variants(trials)
shown = ["variant", "versus", "measure", "difference", "p_holm", "simulated"]
print(pairs[shown].round(3).to_string(index=False))
