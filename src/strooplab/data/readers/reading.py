import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from strooplab.data.readers.frames import normalise
from strooplab.data.readers.options import ReadOptions


@dataclass(frozen=True)
class Reading:
    trials: pd.DataFrame
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    sidecars: dict


def read(paths, options=ReadOptions(), *, columns=None, progress=None):
    files = [f for p in map(Path, paths) for f in (sorted(p.rglob("*.csv")) if p.is_dir() else [p])]
    frames, sidecars = [], {}
    for file in files:
        frame = pd.read_csv(file, sep=None, engine="python", dtype={"participant": str})
        frame = frame.rename(
            columns={
                "ID": "participant",
                "congruency": "condition",
                "RT": "rt_ms",
                "accuracy": "correct",
            }
        )
        frames.append(frame.assign(file=str(file)))
        if file.with_suffix(".json").exists():
            sidecars[str(file)] = json.loads(file.with_suffix(".json").read_text())
    return Reading(normalise(pd.concat(frames)), (), (), sidecars)
