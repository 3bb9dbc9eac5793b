from dataclasses import replace

import pytest

from strooplab.experiments.design.display_contexts import base_context
from strooplab.experiments.design.study import load_study
from strooplab.rules.description import Description
from strooplab.stimuli.headline_result import HeadlineResult
from strooplab.stimuli.language import languages
from strooplab.stimuli.scene import Text
from strooplab.stimuli.today import Today, today_screen

RESULT = HeadlineResult(
    variant="stroop",
    description=Description(),
    measure="interference",
    ms=61.0,
    ci95_ms=(-12.0, 134.0),
    participants=1,
    accuracy=0.9,
    mean_rt_ms=700,
    condition_rt_ms={},
)
FULL = Today(
    "me",
    "rt",
    "slower",
    [600, 610, 700],
    (560, 650),
    0,
    True,
    True,
    True,
    700,
    None,
    0.9,
    2,
    3,
    RESULT,
    2,
)


@pytest.mark.parametrize("language", languages())
@pytest.mark.parametrize("portrait", [False, True])
def test_every_result_fits_the_screen_in_every_language(language, portrait):
    protocol = load_study("daily", {"language": language}).protocol
    context = replace(base_context(protocol), portrait=portrait)
    verdicts = {"faster": "rt", "slower": "rt", "better": "score", "worse": "score"}
    days = [
        replace(FULL, measure=m, verdict=c + v)
        for v, m in verdicts.items()
        for c in ("", "clearly-")
    ]
    days += [replace(FULL, verdict="usual"), replace(FULL, verdict="too-early", usual=None)]
    titles = set()
    for today in days:
        texts = [shape for shape in today_screen(context, today).shapes if isinstance(shape, Text)]
        titles.add(texts[0].text)
        for text in texts:
            half = context.font.width(text.text, text.size, text.bold) / 2
            assert half <= text.x <= context.width - half
            assert 0 < text.y < context.height
            assert not context.font.missing(text.text)
    assert len(titles) == len(days)
