"""Runs that stopped before the minimum which their own JSON file sets, as a class's do."""

from dataclasses import replace

import numpy as np

from strooplab.analysis.core import columns
from strooplab.data.readers import Reading

SHORT_RUN = "short-run"


def with_short_runs_flagged(reading: Reading) -> Reading:
    """The flag goes with the trials into a DataFrame or an export, where no JSON file does."""
    least: dict[object, int] = {
        (file, variant): count
        for file, record in reading.records.items()
        for variant, count in record.minimum_trials.items()
    }
    if not least:
        return reading
    trials = reading.trials
    groups = trials.assign(test=~columns.equals(trials, "phase", "practice")).groupby(
        ["file", "variant"], observed=True
    )
    of_group = [count < least.get(key, 0) for key, count in groups["test"].sum().items()]
    short = np.array(of_group, bool)[groups.ngroup().to_numpy()]
    short &= ~columns.flagged(trials, SHORT_RUN)
    if not short.any():
        return reading
    flags = columns.text(trials, "flags").astype("str")
    flags = flags.mask(short, (flags + f"|{SHORT_RUN}").str.lstrip("|"))
    return replace(reading, trials=trials.assign(flags=flags.astype("category")))
