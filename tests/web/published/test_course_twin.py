"""Practice rounds and questions, on the cases that course.test.js gives to the page."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from strooplab.experiments.design.display_contexts import base_context
from strooplab.experiments.design.plan import make_plan
from strooplab.experiments.design.study import load_study
from strooplab.experiments.session.questions import ask, colour_verdict, prompt_of
from strooplab.web.published.deals import _enough

CASES = json.loads(Path(__file__).with_name("course_cases.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES["practice"])
def test_practice_is_repeated_until_it_is_passed_or_its_rounds_are_used(case):
    keys = {"practice": 4, "practice_rounds": 3, "practice_criterion": case["criterion"]}
    plan = make_plan(load_study("stroop", keys), seed=1)
    answers = [i < right for right in case["right"] for i in range(4)]
    phases = [plan.next_block(answers[:done]).phase for done in range(0, len(answers) + 1, 4)]
    assert phases == ["practice"] * case["rounds"] + ["test"]
    assert _enough(plan, plan.next_block([])) == case["enough"]


@pytest.mark.parametrize("case", CASES["typed_numbers"])
def test_a_number_is_typed(case):
    protocol = load_study("stroop", {"questions": ["age"]}).protocol
    context = base_context(protocol)
    prompt = prompt_of(context, protocol.questions[0])
    dialogue = ask(context, replace(prompt, digits=case.get("digits", prompt.digits)))
    with pytest.raises(StopIteration) as end:
        for choice in (None, *case["choices"]):
            dialogue.send(choice)
    assert end.value.value == case["answer"]


@pytest.mark.parametrize("case", CASES["colour_checks"])
def test_the_colour_check_is_passed_with_no_miss(case):
    answered = [(["red", "blue"], *pair) for pair in zip(case["odd"], case["choices"], strict=True)]
    assert colour_verdict(answered)["passed"] == case["passed"]
