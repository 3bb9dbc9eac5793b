"""The workbook's first sheet: a row per pupil, in few enough columns to work on by hand."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from strooplab.analysis.class_pack.class_scores import ClassScores, TaskScores
from strooplab.data.exports.printed_workbook import Line, PrintedSheet
from strooplab.stimuli.headline_difference import DifferenceWords

MOST_COLUMNS = 12
# From the first to be left out to the last, when the columns are too many.
_OTHER_TIME, _TIME, _ACCURACY, _DIFFERENCE, _FIGURE = range(5)


@dataclass(frozen=True)
class PupilColumn:
    title: str
    values: Mapping[str, int]  # by pupil
    rank: int


def pupil_columns(scores: ClassScores) -> list[PupilColumn]:
    """The columns of numbers. With more tasks than columns, the last tasks have none."""
    # Several contrasts of one task have its times and its share of right answers in common.
    by_title: dict[str, PupilColumn] = {}
    for column in (column for task in scores.tasks for column in _of_task(scores, task)):
        if column.rank == _ACCURACY:  # it comes after the task's last contrast
            by_title.pop(column.title, None)
        by_title[column.title] = column
    columns = list(by_title.values())
    paired = [each for each in scores.differences if each.paired and not each.about]
    if len(scores.tasks) == 2 and len(paired) == 1:
        first, second = paired[0].values
        title = DifferenceWords(paired[0], scores.language, scores.titles).title
        values = {name: round(first[name]) - round(second[name]) for name in first}
        columns.append(PupilColumn(f"{title} (ms)", values, _DIFFERENCE))
    for rank in range(_FIGURE):
        if len(columns) > room(scores):
            columns = [column for column in columns if column.rank != rank]
    return columns[: room(scores)]


def room(scores: ClassScores) -> int:
    return MOST_COLUMNS - 1 - bool(scores.groups)


def pupil_sheet(scores: ClassScores, columns: list[PupilColumn]) -> PrintedSheet:
    say, groups = scores.language.say, scores.groups
    first = say("pack.code_name") + (f"\n{say('pack.simulated_short')}" if scores.simulated else "")
    group = [say("pack.group")] if groups else []
    lines = [Line("header", [first, *group, *(column.title for column in columns)])]
    for name in sorted(scores.names, key=lambda name: groups.get(name, "")):
        numbers = (column.values.get(name) for column in columns)
        lines.append(Line("row", [name, *([groups.get(name)] if groups else []), *numbers]))
    return PrintedSheet(say("pack.pupils"), [17, *[8] * len(group), *[13] * len(columns)], lines)


def _of_task(scores: ClassScores, task: TaskScores) -> Iterator[PupilColumn]:
    words, pupils = task.words, task.pupils
    of = f"{task.title}: " if len({each.title for each in scores.tasks}) > 1 else ""
    if points := {name: round(own.score.points) for name, own in pupils.items() if own.score}:
        yield PupilColumn(f"{of}{words.say('clock.name')}", points, _FIGURE)
    times = {name: headline.whole_rt_ms for name, headline in pupils.items()}
    pair = words.headline.subtracted
    for condition, label in words.conditions.items():
        values = {name: own[condition] for name, own in times.items() if condition in own}
        rank = _TIME if condition in (pair or ()) else _OTHER_TIME
        yield PupilColumn(f"{of}{label} (ms)", values, rank)
    figures = {
        name: times[name][pair[0]] - times[name][pair[1]] if pair else round(headline.ms)
        for name, headline in pupils.items()
        if headline.ms is not None
    }
    yield PupilColumn(f"{of}{words.name} (ms)", figures, _FIGURE)
    right = {name: round(100 * headline.accuracy) for name, headline in pupils.items()}
    yield PupilColumn(f"{of}{words.say('pack.right')}", right, _ACCURACY)
