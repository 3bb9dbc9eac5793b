"""A folder for R: the trials, their design, and a script that is the same for every study."""

from importlib.resources import files
from pathlib import Path

import pandas as pd

from strooplab.data.tables import write_csv
from strooplab.store.drafts import filled_whole


def write_r_folder(trials: pd.DataFrame, design: pd.DataFrame, folder: Path) -> None:
    """Users' names and values are only ever in the tables, so none of them can be run as code."""
    with filled_whole(folder) as draft:
        write_csv(trials, draft / "trials.csv")
        write_csv(design, draft / "design.csv")
        (draft / "analysis.R").write_bytes((files(__package__) / "analysis.R").read_bytes())
