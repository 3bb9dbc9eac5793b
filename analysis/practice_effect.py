"""Does interference shrink with practice? Any subset of the trials can be analysed on its own.

python analysis/practice_effect.py [PATH...]
"""

import sys

import pandas as pd

from strooplab import analysis

trials = analysis.read_trials(sys.argv[1:] or "data/sample").query("phase == 'test'")

sessions = trials.groupby(["participant", "session", "variant"])
early = sessions.cumcount() < sessions["correct"].transform("size") / 2
halves = {"first": trials[early], "second": trials[~early]}

table = pd.concat(analysis.effects(rows).assign(half=half) for half, rows in halves.items())
table = table.query("effect == 'interference'").sort_values(["variant", "half"])
shown = ["variant", "half", "ms", "ci_low_ms", "ci_high_ms", "simulated"]
print(table[shown].round(1).to_string(index=False))
