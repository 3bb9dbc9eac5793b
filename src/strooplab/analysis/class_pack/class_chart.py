"""The pack's chart: for each task, its conditions' times and each pupil's figure."""

from textwrap import fill

import numpy as np
from matplotlib.axes import Axes

from strooplab.analysis.class_pack.class_scores import ClassScores
from strooplab.analysis.presentation import figures
from strooplab.stimuli.headline_result import HeadlineWords
from strooplab.text.wording import Edge

_COLOURS = (figures.BLUE, figures.ORANGE, figures.GREEN, figures.PURPLE, figures.MUTED)
_HATCHES = ("", "//", "..", "xx", "--")  # a school's printer has no colours
_MOST_TASKS, _LETTERS_ACROSS = 10, 44


def class_chart(scores: ClassScores) -> bytes | None:
    """As PNG, or None if the class has no figure yet."""
    tasks: dict[str, list[str]] = {}
    for task in scores.tasks:
        if keys := [key for key in task.keys if scores.together[key].ms is not None]:
            tasks.setdefault(task.title, []).extend(keys)
    shown = list(tasks.items())[:_MOST_TASKS]
    if not shown:
        return None
    with figures.styled(edge=Edge("terminal", scores.language.code)):
        figure = figures.new_figure(3.2 * len(shown), simulated=scores.simulated)
        rows = figure.subplots(len(shown), 2, squeeze=False)
        for (title, keys), (left, right) in zip(shown, rows, strict=True):
            left.set_title(fill(title, _LETTERS_ACROSS))
            _times(left, scores, keys)
            _pupils(right, scores, keys)
        return figures.saved(figure, "png")


def _times(axes: Axes, scores: ClassScores, keys: list[str]) -> None:
    """A bar for each condition in each group."""
    say, together = scores.language.say, scores.together
    keys = [key for key in keys if together[key].contrast == together[keys[0]].contrast]
    words = [HeadlineWords(together[key], scores.language) for key in keys]
    names = {level: name for own in words for level, name in own.conditions.items()} or {"": ""}
    width = 0.8 / len(keys)
    for place, own in enumerate(words):
        times = own.headline.whole_rt_ms or {"": round(own.headline.ms or 0)}
        bars = axes.bar(
            [i - 0.4 + width * (place + 0.5) for i, level in enumerate(names) if level in times],
            [times[level] for level in names if level in times],
            width,
            color=_COLOURS[place % len(_COLOURS)],
            hatch=_HATCHES[place % len(_HATCHES)],
            edgecolor="white",
            label=figures.short(_group(scores, keys[place]), _LETTERS_ACROSS),
        )
        axes.bar_label(bars, fontsize=8 if len(keys) * len(names) <= 8 else 5)
    axes.set_xticks(range(len(names)), _wrapped(list(names.values())))
    axes.set(xlabel=say("chart.condition") if any(names) else "", ylabel=say("chart.times"))
    axes.margins(y=0.1 + 0.12 * (len(keys) if keys[1:] else 0))
    if keys[1:]:
        axes.legend(loc="upper left", fontsize=7.5)


def _pupils(axes: Axes, scores: ClassScores, keys: list[str]) -> None:
    language, together = scores.language, scores.together
    words = [HeadlineWords(together[key], language) for key in keys]
    for place, (key, own) in enumerate(zip(keys, words, strict=True)):
        values = [each.ms for each in scores.pupils[key].values() if each.ms is not None]
        beside = place + np.linspace(-0.3, -0.08, len(values))
        axes.plot(beside, values, "o", color=figures.MUTED, markersize=3, alpha=0.7)
        ms = own.headline.ms or 0
        axes.plot([place] * 2, own.headline.ci95_ms or (ms, ms), color=figures.INK)
        axes.plot(place, ms, "D", color=figures.INK, markersize=5)
        axes.annotate(own.number(ms), (place, ms), (6, 0), textcoords="offset points", va="center")
    if words[0].headline.is_difference:
        axes.axhline(0, color=figures.MUTED, linewidth=0.8, linestyle="--")
    name, *others = dict.fromkeys(own.name for own in words)
    labels = [scores.titles[key] if others else _group(scores, key) for key in keys]
    axes.set_xticks(range(len(keys)), _wrapped(labels))
    measure = language.say("chart.difference") if others else name
    axes.set(xlim=(-0.6, len(keys) - 0.4), ylabel=fill(f"{measure} (ms)", _LETTERS_ACROSS))
    axes.set_title(fill(language.say("chart.dots"), _LETTERS_ACROSS), fontsize=8.5)


def _group(scores: ClassScores, key: str) -> str:
    group, say = scores.together[key].group, scores.language.say
    if group is None:
        return scores.titles[key]
    return f"{say('pack.group')} {group}" if group else say("pack.no_group")


def _wrapped(labels: list[str]) -> list[str]:
    return [fill(label, max(_LETTERS_ACROSS // len(labels), 6)) for label in labels]
