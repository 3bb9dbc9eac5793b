"""The class's headlines for the projector: dots, intervals, and what they mean in plain words."""

from collections.abc import Mapping

from strooplab.stimuli.headline_difference import DifferenceWords, worth_showing
from strooplab.stimuli.headline_result import HeadlineWords, ScoreWords
from strooplab.stimuli.language import Language
from strooplab.stimuli.task_titles import headline_titles
from strooplab.web.classroom.reveal.class_result import ClassResult, Rank, Run
from strooplab.web.common.scenes import Json


def explained(language: Language, tasks: Mapping[str, str], result: ClassResult) -> Json:
    """`results` has an entry for each headline of these tasks in which the class has a figure."""
    titles = headline_titles(language, tasks, result.together)
    headlines = {
        variant: (HeadlineWords(headline, language), headline.ms)
        for variant in titles
        if (headline := result.together.get(variant)) and headline.ms is not None
    }
    results = [
        _entry(titles[key], words, ms, result.counted[key]) | {"variant": key}
        for key, (words, ms) in headlines.items()
    ]
    for entry, (words, _) in zip(results, headlines.values(), strict=True):
        if words.name in entry["task"]:  # one of several contrasts, whose heading is their task
            entry["measure"] = tasks[words.headline.variant]
    differences = worth_showing(result.differences, list(titles))
    notes = [language.say("projector.too_short", runs=result.too_short)] if result.too_short else []
    if len(headlines) > 1:
        notes.append(language.say("projector.lines"))
    if len(headlines) > 1 and any(
        words.headline.measure == "interference" and key in tasks
        for key, (words, _) in headlines.items()
    ):
        notes.append(language.say("projector.shared_measure"))
    if len(headlines) > 1 and not differences:
        notes.append(language.say("projector.not_compared"))
    if len(differences) < len(result.differences):
        notes.append(language.say("projector.more"))
    scores = [
        _score_entry(titles[v], ScoreWords(score, HeadlineWords(own, language)), result.rankings[v])
        for v in titles
        if (own := result.together.get(v)) and (score := own.score) and v in result.rankings
    ]
    return {
        "results": [*scores, *results],
        "comparisons": [_difference(DifferenceWords(c, language, titles)) for c in differences],
        "notes": notes,
    }


def _entry(title: str, words: HeadlineWords, ms: float, counted: list[tuple[Run, float]]) -> Json:
    headline = words.headline
    notes = [words.say("projector.dots", percent=round(100 * headline.accuracy))]
    if not all(run.finished for run, _ in counted):
        notes.append(words.say("projector.hollow"))
    names = [words.name] if title in words.name else [title, words.name]
    return {
        "task": title,
        "measure": words.name,
        "title": title if words.name in title else " · ".join(names),
        "difference": headline.is_difference,
        "ms": ms,
        "ci95_ms": headline.ci95_ms,
        "figure": words.figure,
        "range": words.interval,
        "axis": _axis(words),
        "dots": [{"name": run.name, "ms": own, "finished": run.finished} for run, own in counted],
        **_bars(words, ms),
        "sentences": _sentences(words, ms, [own for _, own in counted]),
        "note": " ".join(notes),
    }


def _score_entry(title: str, words: ScoreWords, ranking: list[Rank]) -> Json:
    """The chart takes any figure under the key `ms`, and `unit` says what it is."""
    say = words.effect.say
    return {
        "variant": words.effect.headline.variant,
        "task": title,
        "measure": words.name,
        "title": f"{title} · {words.name}",
        "difference": False,
        "unit": say("clock.unit"),
        "ms": words.score.points,
        "ci95_ms": words.score.ci95,
        "figure": words.figure,
        "range": words.interval,
        "dots": [{"name": r.run.name, "ms": r.points, "finished": r.run.finished} for r in ranking],
        "conditions": [],
        "sum": "",
        "sentences": [words.meaning],
        "note": words.details[0],
        "ranking": [[str(r.place), r.run.name, words.number(r.points)] for r in ranking],
    }


def _axis(words: HeadlineWords) -> Json:
    """What the two sides of zero mean. For a difference of differences no few words can say."""
    ends, pairs = ("faster", "slower"), words.compared
    if pairs[1:]:
        return {}
    if pairs:
        return {end: words.say(f"projector.own_axis_{end}", first=pairs[0][0]) for end in ends}
    return {end: words.say(f"projector.axis_{end}") for end in ends}


def _bars(words: HeadlineWords, ms: float) -> Json:
    """Each condition's mean, and the subtraction that gives the figure."""
    headline = words.headline
    whole, pair, sum_ = headline.whole_rt_ms, headline.subtracted, ""
    if pair and whole[pair[0]] - whole[pair[1]] == round(ms):
        sum_ = f"{whole[pair[0]]} − {whole[pair[1]]} = {words.figure}"
    bars = [
        {
            "label": label,
            "ms": headline.condition_rt_ms[condition],
            "text": f"{whole[condition]} ms",
            "subtracted": condition in (pair or ()),
        }
        for condition, label in words.conditions.items()
    ]
    return {"conditions": bars, "sum": sum_}


def _own_sentences(words: HeadlineWords, ms: float, pupils: list[float]) -> list[str]:
    """Of a protocol's own levels, where neither direction is the expected one."""
    (pair, *further), say, interval = words.compared, words.say, words.headline.ci95_ms
    first, second = pair if ms >= 0 else pair[::-1]
    said = [say("projector.own_slower", ms=round(abs(ms)), first=first, second=second)]
    if len(pupils) < 2 or interval is None:
        return [words.meaning if further else said[0], say("projector.alone")]
    slower = sum(own > 0 if ms >= 0 else own < 0 for own in pupils)
    said.append(say("projector.own_count", slower=slower, pupils=len(pupils), first=first))
    verdict = "projector.unclear" if interval[0] <= 0 <= interval[1] else "projector.own_clear"
    return [words.meaning if further else " ".join(said), say(verdict)]


def _sentences(words: HeadlineWords, ms: float, pupils: list[float]) -> list[str]:
    headline, say, size = words.headline, words.say, round(abs(ms))
    if headline.contrast:
        return _own_sentences(words, ms, pupils)
    if not headline.is_difference:
        return [say("projector.mean_rt", ms=size)]
    than = say(f"projector.than_{headline.measure}")
    average = say(f"projector.{'slower' if ms >= 0 else 'faster'}", ms=size, than=than)
    if len(pupils) < 2 or headline.ci95_ms is None:
        return [average, say("projector.alone")]
    count = say("projector.count", slower=sum(own > 0 for own in pupils), pupils=len(pupils))
    low, high = headline.ci95_ms
    if low <= 0:
        return [f"{average} {count}", say(f"projector.{'reversed' if high < 0 else 'unclear'}")]
    return [f"{average} {count}", say("projector.clear"), say("projector.why")]


def _difference(words: DifferenceWords) -> Json:
    headline = words.headline
    return {
        "variant": headline.about or headline.first,
        "versus": headline.second,
        "effect": headline.measure,
        "paired": headline.paired,
        "ms": headline.ms,
        "ci95_ms": headline.ci95_ms,
        "p": {verdict.scale: verdict.p for verdict in headline.verdicts},
        "title": words.title,
        "figure": words.figure,
        "range": words.interval,
        "basis": words.basis,
        "sentences": words.verdicts,
        "cautions": words.cautions,
    }
