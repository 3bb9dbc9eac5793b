"""The options of a factorial analysis: its factors, further tests and participants' sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from strooplab.analysis.core.design import AnalysisDesign, Asked, column_names
from strooplab.app.options.reading_choice import ReadingChoice
from strooplab.data.sheets.people import read_people


@dataclass(frozen=True, kw_only=True)
class DesignChoice:
    within: Sequence[str] = ()
    between: Sequence[str] = ()
    people: Path | None = None
    hierarchical: bool = False
    correlate: Sequence[str] = ()
    equivalence: float | None = None
    ranks: bool = False
    robustness: bool = False

    def __post_init__(self) -> None:
        # Two choices of the same names are equal, whether these came as lists or as tuples.
        for name in ("within", "between", "correlate"):
            if isinstance(names := getattr(self, name), list):
                object.__setattr__(self, name, tuple(names))
        self._asked()

    def _asked(self) -> Asked:
        traits = tuple(dict.fromkeys(column_names(self.correlate)))
        return Asked(
            self.design(),
            None,
            self.hierarchical,
            traits,
            self.equivalence,
            self.ranks,
            self.robustness,
        )

    def design(self) -> AnalysisDesign | None:
        return AnalysisDesign.of(self.within, self.between) if self.within or self.between else None

    def columns(self) -> tuple[str, ...]:
        """What must be read from the trial files for it."""
        asked = self._asked()
        return (*(asked.design.factors if asked.design else ()), *asked.correlate)

    def asked(self) -> Asked:
        """This reads the sheet, so call it before the slow reading of the trials."""
        return replace(self._asked(), people=read_people(self.people) if self.people else None)

    def reading(self, choice: ReadingChoice) -> ReadingChoice:
        beside = (self.people,) if self.people else ()
        return replace(choice, factors=self.columns(), beside=beside)
