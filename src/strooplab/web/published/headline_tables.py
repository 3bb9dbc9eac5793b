"""What page/headline.js is told, so that the limits and the wording of a headline stand once."""

from collections.abc import Mapping

from strooplab.rules.description import Description
from strooplab.stimuli.headline_result import (
    CONTRAST,
    MEAN_RT,
    HeadlineResult,
    HeadlineWords,
    Pairs,
)
from strooplab.stimuli.language import Language
from strooplab.store.row import FAULTS
from strooplab.store.settings.factors import MAX_RT_MS, MIN_RT_MS, MIN_SIMPLE_RT_MS
from strooplab.web.common.scenes import Json
from strooplab.web.published.compared import Contrasts

HEADLINE_RULES: Mapping[str, object] = {
    "low_ms": MIN_RT_MS,
    "simple_low_ms": MIN_SIMPLE_RT_MS,
    "high_ms": MAX_RT_MS,
    "faults": list(FAULTS),
}


def headline_texts(description: Description, language: Language, contrasts: Contrasts) -> Json:
    """The name and meaning of each measure, and the other texts with their placeholders."""

    def words(measure: str, pairs: Pairs = ()) -> HeadlineWords:
        headline = HeadlineResult(
            variant="",
            description=description,
            measure=measure,
            ms=None,
            ci95_ms=None,
            participants=0,
            accuracy=0,
            mean_rt_ms=None,
            condition_rt_ms={},
            contrast=pairs,
        )
        return HeadlineWords(headline, language)

    measures = {name: words(name) for name in ("interference", "stroop_effect", MEAN_RT)}
    names = {f"{CONTRAST} {number}": pairs for number, pairs in enumerate(contrasts, 1)}
    measures |= {name: words(CONTRAST, pairs) for name, pairs in names.items()}
    unfilled = {name: f"{{{name}}}" for name in ("low", "high", "percent", "ms")}
    return {
        "contrasts": {name: contrasts[pairs] for name, pairs in names.items()},
        "measures": {name: {"name": w.name, "meaning": w.meaning} for name, w in measures.items()},
        **{
            name: measures[MEAN_RT].say(f"result.{name}", **unfilled)
            for name in ("range", "too_few", "accuracy", "speed")
        },
        "score": {
            name: language.say(f"clock.{name}", points="{points}")
            for name in ("name", "meaning", "best", "new_best")
        },
    }
