"""Python's scores are as score_cases.json says, and score.test.js holds the page's."""

import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from strooplab.analysis.results.headlines import headlines
from strooplab.analysis.results.summary import summarise
from strooplab.data.readers import Reading, normalise
from strooplab.experiments.design.study import load_study, stored
from strooplab.stimuli.headline_result import leading_words
from strooplab.stimuli.language import load_language, reworded
from strooplab.store.record import SessionRecord

CASES = json.loads(Path(__file__).with_name("score_cases.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES["sessions"], ids=lambda case: case["name"])
def test_a_sessions_score(case):
    trials = pd.DataFrame(case["trials"]).explode("rts_ms", ignore_index=True)
    trials = trials.rename(columns={"rts_ms": "rt_ms"}).assign(
        participant="A", variant="stroop", file="a", flags=trials["flags"].str.join("|")
    )
    record = SessionRecord.of(stored(load_study("stroop", {"points": case["points"]})))
    (headline,) = headlines(summarise(Reading(normalise(trials), (), (), {"a": record}))).values()
    headline = replace(headline, score=replace(headline.score, earlier_best=case["best"]))
    texts = {f"clock.{name}": text for name, text in CASES["texts"]["score"].items()}
    texts["result.accuracy"] = CASES["texts"]["accuracy"]
    words = leading_words(headline, reworded(load_language("en"), {}, texts))
    assert {name: getattr(words, name) for name in case["words"]} == case["words"]
