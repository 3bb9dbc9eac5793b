"""The trials whose RTs count, as CSV on stdout, for a mixed model in R or statsmodels.

python analysis/trials_for_a_model.py [PATH...] > kept.csv
"""

import sys

from strooplab import analysis

trials = analysis.read_trials(sys.argv[1:] or "data/sample")
marked = analysis.mark_trials(trials, analysis.Options(trim="sd", cutoff=3))

print(marked["status"].value_counts().to_string(), file=sys.stderr)
kept = marked.query("status == 'kept'")
shown = ["participant", "session", "variant", "condition", "correct", "rt_ms", "source"]
kept[shown].to_csv(sys.stdout, index=False, lineterminator="\n")
