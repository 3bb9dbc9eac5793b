"""Which factors an analysis has, whether a protocol named them in advance or they are asked for."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from strooplab.data.sheets.people import PeopleSheet
from strooplab.errors import BadValue
from strooplab.store.record import SessionRecord
from strooplab.store.row import factor_name
from strooplab.store.settings.stored import stored_parts
from strooplab.text.messages import Option, listed, message

MOST_FACTORS = 4
MOST_CORRELATED = 30
Names = str | Sequence[str]


@dataclass(frozen=True, kw_only=True)
class AnalysisDesign:
    within: tuple[str, ...] = ()
    between: tuple[str, ...] = ()
    keep: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # only such trials count
    planned: bool = False
    study: str = ""  # whose protocol planned it
    files: frozenset[str] | None = None  # the study's, if there are others beside them

    @classmethod
    def of(
        cls, within: Names = (), between: Names = (), keep: Mapping[str, Any] | None = None
    ) -> "AnalysisDesign":
        """From names as a user writes them. Each may be several, with commas between them."""
        design = cls(
            within=column_names(within),
            between=column_names(between),
            keep={factor_name(str(name)): _values(own) for name, own in (keep or {}).items()},
        )
        names, both = design.factors, listed([Option("within"), Option("between")])
        if not 1 <= (count := len(names)) <= MOST_FACTORS:
            raise BadValue(message("analysis.factor.count", both=both, most=MOST_FACTORS, n=count))
        for name in names:
            if names.count(name) > 1:
                raise BadValue(message("analysis.factor.twice", both=both, name=name))
            if ":" in name:
                raise BadValue(message("analysis.factor.interaction", name=name))
        return design

    @property
    def factors(self) -> tuple[str, ...]:
        return (*self.within, *self.between)

    def same_as(self, other: "AnalysisDesign") -> bool:
        mine, theirs = (({*d.within}, {*d.between}, d.keep, d.files) for d in (self, other))
        return mine == theirs


@dataclass(frozen=True)
class Asked:
    """What a user wants beyond the usual tables and a protocol's own analysis."""

    design: AnalysisDesign | None = None
    people: PeopleSheet | None = None
    hierarchical: bool = False
    correlate: tuple[str, ...] = ()  # columns with a number for each person
    equivalence: float | None = None  # the least difference that would matter, in ms
    ranks: bool = False
    robustness: bool = False

    def __post_init__(self) -> None:
        margin = self.equivalence
        if margin is not None and not (isinstance(margin, int | float) and 0 < margin <= 10_000):
            raise BadValue(message("analysis.bad_margin", option=Option("equivalence")))
        if len(self.correlate) > MOST_CORRELATED:
            raise BadValue(
                message(
                    "analysis.correlate.count", option=Option("correlate"), most=MOST_CORRELATED
                )
            )

    @property
    def true_effects(self) -> bool:
        return self.hierarchical or bool(self.correlate)


NOTHING_ASKED = Asked()


def column_names(given: Names) -> tuple[str, ...]:
    names = (factor_name(name) for text in _values(given) for name in text.split(","))
    # The follow-ups are about the first factor, and the condition is what a Stroop study is about.
    return tuple(sorted(filter(None, names), key=lambda name: name != "condition"))


def _values(given: Any) -> tuple[str, ...]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return tuple(map(str, given if several else [given]))


@dataclass
class _PlannedStudy:
    design: AnalysisDesign
    names: set[str]
    contents: list[Any]
    files: set[str]


def _variants(parts: Any) -> set[str]:
    return {part["variant"] for part in parts}


def planned_designs(
    records: Mapping[str, SessionRecord], files: Iterable[str]
) -> list[AnalysisDesign]:
    """The `[analysis]` of each study among these files.

    Sessions with one plan are of one study if their protocol has the same name or the same parts.
    """
    studies: list[_PlannedStudy] = []
    for file, record in records.items():
        protocol, name = record.protocol, record.study
        if (parts := stored_parts(record)) and (plan := parts[0].protocol.planned_anova):
            design = AnalysisDesign.of(plan.within, plan.between, plan.keep)
            contents = [protocol.get("part"), protocol.get("item_tables")]
            alike = (each for each in studies if each.design.same_as(design))
            own = next((s for s in alike if name in s.names or s.contents == contents), None)
            if own is None:
                design = replace(design, planned=True, study=name)
                studies.append(own := _PlannedStudy(design, set(), contents, set()))
            own.names.add(name)
            own.files.add(file)
    # Homework that has its group from a class is of the study whose task it took.
    for file, record in records.items():
        if record.handed_in and record.group and not record.groups and stored_parts(record):
            for study in studies:
                if _variants(record.protocol.get("part")) <= _variants(study.contents[0]):
                    study.files.add(file)
    if len(studies) == 1:
        # A file that has lost its JSON file is taken as the study's, if it has the plan's factors.
        studies[0].files |= set(files) - records.keys()
        if studies[0].files.issuperset(records):
            return [studies[0].design]
    return [replace(each.design, files=frozenset(each.files)) for each in studies]
