"""Each person's interference, beside the reliability that says how much it means.

python analysis/individual_scores.py [PATH...]
"""

import sys

from strooplab import analysis

trials = analysis.read_trials(sys.argv[1:] or "data/sample")
options = analysis.Options(trim="mad", exclude_flagged=True)

scores = analysis.participant_effects(trials, options).query("effect == 'interference'")
print(scores.pivot(index=["participant", "simulated"], columns="variant", values="ms").round())

reliability = analysis.report_table(trials, "reliability", options)
shown = ["variant", "split_half", "retest_icc", "simulated"]
print(reliability.query("effect == 'interference'")[shown].round(2).to_string(index=False))
