"""Each tool's conventions, and the columns by which its files are recognised."""

from dataclasses import dataclass

import numpy as np

from strooplab.data.readers.core.cells import CellTable, Mask
from strooplab.data.readers.core.names import time_in, words
from strooplab.data.readers.core.options import ReadOptions
from strooplab.errors import failure
from strooplab.text.messages import Text, message


@dataclass(frozen=True)
class Dialect:
    tool: Text
    signs: str = ""  # endings of column names, in lower case, with spaces between them
    enough: int = 2  # how many of the signs a file must have
    rt: str = ""  # the column in which the tool itself records the time
    unit: str | None = "ms"
    # Whether rows are also written for screens that are no trials. In any other table, a row
    # with a condition and no response is a miss.
    logs_screens: bool = False
    # A column, and its value in a trial that nobody answered, whose time is then the deadline.
    timeout: tuple[str, str] = ("", "")

    def timeouts(self, table: CellTable) -> Mask:
        if not (self.timeout[0] and (name := table.find(self.timeout[0]))):
            return np.zeros(len(table), bool)
        found = table[name].among(self.timeout[1])
        return found & ~found.all()  # where nothing else occurs, the answers were spoken


PLAIN = Dialect(message("reading.table.plain"), unit=None)
BIDS = Dialect(message("reading.table.bids"), rt="response_time", unit="s")
PSYCHOPY = Dialect(
    message("reading.table.psychopy"),
    ".thisn .thisrepn .thistrialn psychopyversion .keys .corr",
    enough=1,
    unit="s",
    logs_screens=True,
)
JSPSYCH = Dialect(
    "jsPsych",
    "trial_index time_elapsed internal_node_id plugin_version",
    rt="rt",
    logs_screens=True,
)
OPENSESAME = Dialect(
    "OpenSesame",
    "opensesame_version subject_nr subject_parity live_row avg_rt total_correct",
    rt="response_time",
    logs_screens=True,
    timeout=("response", "None"),
)
EPRIME = Dialect(
    "E-Prime",
    "experimentname .acc .cresp .rttime .onsettime display.refreshrate",
    logs_screens=True,
)
INQUISIT = Dialect(
    "Inquisit", "trialcode blockcode latency", rt="latency", timeout=("response", "0")
)
LABJS = Dialect("lab.js", "sender ended_on", rt="duration", timeout=("ended_on", "timeout"))
PSYTOOLKIT = Dialect("PsyToolkit", timeout=("status", "3"))
_RESPONSE_ROWS = ("response", "Response", "RESPONSE")
_ALL = (LABJS, JSPSYCH, OPENSESAME, EPRIME, INQUISIT, PSYCHOPY, PSYTOOLKIT, Dialect("Expyriment"))


def recognise(table: CellTable, file_name: str, options: ReadOptions) -> Dialect:
    names = [name.lower().replace(" ", "_") for name in table.names]
    if any(name.endswith((".rt_raw", ".time_raw")) for name in names):
        raise failure("reading.table.summary")
    timed = "rt" in options.columns or any(map(time_in, table.names))
    if {"event_type", "code", "ttime"} <= set(names) and not timed:
        raise failure("reading.table.presentation")
    if "trial_type" in table.cells and not timed and table["trial_type"].has_any(_RESPONSE_ROWS):
        raise failure("reading.table.event_log")
    if file_name.endswith(("_events.tsv", "_beh.tsv")) or names[:2] == ["onset", "duration"]:
        return BIDS
    ends = "".join(f"{name}\n" for name in names)
    for dialect in sorted(_ALL, key=lambda each: each.tool != table.tool):
        found = sum(f"{sign}\n" in ends for sign in words(dialect.signs))
        if dialect.tool == table.tool or found >= dialect.enough:
            return dialect
    return PLAIN
