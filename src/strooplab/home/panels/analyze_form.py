"""What the Analyse panel sends: the source, the answers so far, and the choices."""

from pydantic import Field

from strooplab.home.actions import ShortText
from strooplab.home.panels.questions import ReadingAnswer
from strooplab.web.common.guards import Upload


class Destination(Upload):
    """Where results that were handed in are to go."""

    key: ShortText = ""  # of an earlier collection or a class; otherwise a new collection
    name: ShortText = ""  # of the new collection, or of the person whose daily tests they are
    owners: dict[ShortText, ShortText] = Field(default={}, max_length=200)  # by device
    repeated: bool = False


class AnalysisForm(Upload):
    source: ShortText
    label: ShortText = ""  # what the page calls dropped files
    answers: list[ReadingAnswer] = Field(default_factory=list, max_length=30)
    said: list[ShortText] = Field(default_factory=list, max_length=30)  # each answer, in words
    waived: list[str] = Field(default_factory=list, max_length=30)  # kinds of warning to let pass
    within: list[ShortText] = Field(default_factory=list, max_length=30)
    between: list[ShortText] = Field(default_factory=list, max_length=30)
    people: ShortText | None = None  # the drop that has the participants' sheet
    true_effects: bool = False
    correlate: list[ShortText] = Field(default_factory=list, max_length=30)
    equivalence: float | None = None
    robustness: bool = False
    ignore_plan: bool = False
    trim: ShortText | None = None  # by default the protocol's rule, or else fixed limits
    min_rt: float | None = None
    max_rt: float | None = None
    cutoff: float | None = None
    exclude: list[ShortText] = Field(default_factory=list, max_length=2000)
    exclude_flagged: bool = False
    language: ShortText = "en"  # of the report
    into: Destination | None = None
