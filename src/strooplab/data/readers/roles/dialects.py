"""Each tool's conventions, and the columns by which its files are recognised."""

from dataclasses import dataclass

from strooplab.data.readers.core.cells import CellTable
from strooplab.errors import failure


@dataclass(frozen=True)
class Dialect:
    tool: str
    signs: tuple[str, ...] = ()  # endings of column names, in lower case
    enough: int = 1  # how many of the signs a file must have
    rt: str = ""  # the column in which the tool itself records the time
    unit: str | None = None
    # Whether rows are also written for screens that are no trials. In any other table, a row
    # with a condition and no response is a miss.
    logs_screens: bool = False


PLAIN = Dialect("a trial table")
PSYCHOPY = Dialect(
    "PsychoPy or Pavlovia",
    (".thisn", ".thisrepn", ".thistrialn", "psychopyversion", ".keys", ".corr"),
    unit="s",
    logs_screens=True,
)
JSPSYCH = Dialect(
    "jsPsych",
    ("trial_index", "time_elapsed", "internal_node_id", "plugin_version"),
    enough=2,
    rt="rt",
    unit="ms",
    logs_screens=True,
)
OPENSESAME = Dialect(
    "OpenSesame",
    ("opensesame_version", "subject_nr", "subject_parity", "live_row", "avg_rt", "total_correct"),
    enough=2,
    rt="response_time",
    unit="ms",
    logs_screens=True,
)
EXPYRIMENT = Dialect("Expyriment", unit="ms")
EPRIME = Dialect(
    "E-Prime",
    ("experimentname", ".acc", ".cresp", ".rttime", ".onsettime", "display.refreshrate"),
    enough=2,
    unit="ms",
    logs_screens=True,
)
INQUISIT = Dialect("Inquisit", ("trialcode", "blockcode", "latency"), 2, rt="latency", unit="ms")
BIDS = Dialect("BIDS events", rt="response_time", unit="s")
_ALL = (JSPSYCH, OPENSESAME, EPRIME, INQUISIT, PSYCHOPY, EXPYRIMENT)


def recognise(table: CellTable, file_name: str) -> Dialect:
    names = [name.lower() for name in table.names]
    if any(name.endswith(".rt_raw") for name in names):
        raise failure("reading.table.summary")
    if file_name.endswith(("_events.tsv", "_beh.tsv")) or names[:2] == ["onset", "duration"]:
        return BIDS
    for dialect in _ALL:
        if dialect.tool == table.tool:
            return dialect
    for dialect in _ALL:
        found = sum(any(name.endswith(sign) for name in names) for sign in dialect.signs)
        if found >= dialect.enough:
            return dialect
    return PLAIN
