import pandas as pd

from strooplab.errors import StrooplabError

TEXT = {
    "participant": "",
    "session": "",
    "variant": "stroop",
    "phase": "test",
    "condition": "",
    "source": "imported",
    "file": "",
}
NUMBERS = "block trial correct rt_ms circle called points call_ms planned_onset_ms onset_ms duration_ms dropped_frames confidence format".split()


def normalise(frame: pd.DataFrame) -> pd.DataFrame:
    for name in ("participant", "condition", "correct", "rt_ms"):
        if name not in frame:
            raise StrooplabError(f"the table has no column '{name}'")
    frame = frame.reset_index(drop=True)
    frame = frame.assign(
        **{k: v for k, v in (TEXT | {"block": None, "trial": None}).items() if k not in frame}
    )
    for name in frame:
        if name in NUMBERS:
            frame[name] = pd.to_numeric(frame[name]).astype(float)
        else:
            frame[name] = frame[name].astype("str").fillna("").astype("category")
    return frame
