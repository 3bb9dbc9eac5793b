"""Python's headlines are as headline_cases.json says, and headline.test.js holds the page's."""

import json
from pathlib import Path

import pandas as pd
import pytest

from strooplab.analysis.results.headlines import headlines
from strooplab.analysis.results.summary import summarise
from strooplab.stimuli.headline_result import HeadlineWords
from strooplab.stimuli.language import load_language, reworded
from strooplab.web.published.headline_tables import HEADLINE_RULES

CASES = json.loads(Path(__file__).with_name("headline_cases.json").read_text("utf-8"))


def headlines_of(groups):
    trials = pd.DataFrame(groups).explode("rts_ms").rename(columns={"rts_ms": "rt_ms"})
    trials = trials.assign(participant="A", flags=trials["flags"].str.join("|"))
    texts = {f"result.{name}": text for name, text in CASES["texts"].items()}
    language = reworded(load_language("en"), {}, texts)
    return [
        {
            **{
                name: getattr(headline, name) for name in ("variant", "measure", "ms", "mean_rt_ms")
            },
            "ci95_ms": headline.ci95_ms and list(headline.ci95_ms),
            **{
                n: getattr(HeadlineWords(headline, language), n)
                for n in ("figure", "interval", "details")
            },
        }
        for _, headline in sorted(headlines(summarise(trials.reset_index(drop=True))).items())
    ]


@pytest.mark.parametrize("case", CASES["sessions"], ids=lambda case: case["name"])
def test_a_sessions_cards(case):
    for found, due in zip(headlines_of(case["trials"]), case["cards"], strict=True):
        assert found == {name: pytest.approx(value) for name, value in due.items()}


def test_the_cases_have_the_rules_that_a_page_gets():
    assert CASES["rules"] == HEADLINE_RULES
