"""The averages of the pupils' sheet, for the teacher's sheet and the report's outline."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean, median, stdev

from strooplab.analysis.class_pack.class_scores import ClassScores
from strooplab.analysis.class_pack.pupil_sheet import PupilColumn


@dataclass(frozen=True)
class ColumnAverages:
    title: str
    n: int
    mean: float
    median: float
    sd: float | None
    lowest: int
    highest: int


def averages(
    scores: ClassScores, columns: Sequence[PupilColumn]
) -> dict[str, list[ColumnAverages]]:
    """By heading: for the whole class, for each group, and for whoever has none."""
    say, groups = scores.language.say, scores.groups
    members = {say("pack.whole_class"): set(scores.names)}
    for name in sorted(groups, key=groups.__getitem__):
        members.setdefault(f"{say('pack.group')} {groups[name]}", set()).add(name)
    if groups and (others := set(scores.names) - groups.keys()):
        members[say("pack.no_group")] = others
    return {
        heading: [
            _of(column.title, values)
            for column in columns
            if (values := [ms for name, ms in column.values.items() if name in names])
        ]
        for heading, names in members.items()
    }


def _of(title: str, values: list[int]) -> ColumnAverages:
    middle, sd = (mean(values), median(values)), stdev(values) if values[1:] else None
    return ColumnAverages(title, len(values), *middle, sd, min(values), max(values))
