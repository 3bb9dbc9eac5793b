"""Plurals, on the cases that plurals.test.js gives to the start page."""

import json
from pathlib import Path

import pytest

from strooplab.text import catalogue, wording
from strooplab.text.messages import message

CASES = json.loads(Path(__file__).with_name("plural_cases.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["language"])
def test_a_count_picks_its_form(case, monkeypatch):
    for module in (catalogue, wording):
        monkeypatch.setattr(module, "texts_of", lambda code, topic: {"any": case["text"]})
    edge = wording.Edge("page", case["language"])
    assert {n: wording.worded(message("any", n=int(n)), edge) for n in case["said"]} == case["said"]
