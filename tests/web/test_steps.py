"""Screens and questionnaires in real browsers: on a published page, and in a class."""

import json

import pytest

from strooplab.experiments.design.study import load_study
from support.classroom import Caller, Player, served, until
from support.published import Visitor, code_of, collected, published, result_in
from support.steps import ANSWERS, RAIN, study_file

MIDDLE = """() => { const c = document.querySelector("canvas.front");
  return [...c.getContext("2d").getImageData(c.width / 2, c.height / 2, 1, 1).data].slice(0, 3) }"""


def choose(player, *answers):
    for answer in answers:
        until(lambda: player.look()[1] != player._done)
        scene, player._done = player.look()
        player.press(scene, answer)


def take_part(player):
    page = player.page
    waiting = player.go_to("reading")
    assert (waiting["targets"], tuple(page.evaluate(MIDDLE))) == ([], RAIN)
    player.go_to("question")
    choose(player, "5", "0")
    until(lambda: "often" in player.text())
    page.reload()
    player._done = None
    until(lambda: "often" in player.text())
    choose(player, "2", ".", "7", ".", "5", "continue")
    page.locator(".typed-answer").wait_for()
    page.keyboard.type("=1+1  Ok\n")
    until(lambda: "Thank you" in player.text())


def check(record):
    assert (record["answers"], record["finished"]) == (ANSWERS, True)
    assert [each["step"] for each in record["steps"]][1:] == [2, 3]
    assert record["steps"][0]["seconds"] >= 2


def test_a_published_page_runs_them_and_goes_on_after_a_reload(devices, tmp_path):
    index = published(study_file(tmp_path, seconds=2), tmp_path)
    visitor = Visitor(devices.laptop(), index.as_uri())
    take_part(visitor)
    visitor.finish()
    saved = visitor.save(tmp_path)
    (session,) = collected(tmp_path / "data", saved).sessions
    text = session.path.with_suffix(".json").read_text("utf-8")
    check(json.loads(text))
    assert tmp_path.name not in text

    forged = result_in(saved.read_text("utf-8"))
    forged["answers"]["calm"] = "9"
    (fault,) = collected(tmp_path / "other", code_of(forged)).damaged
    assert "'calm' was not on offer" in str(fault)


def test_a_class_runs_them_on_a_phone_and_goes_on_after_a_reload(devices, tmp_path):
    with served(load_study(str(study_file(tmp_path, seconds=2))), tmp_path / "7b") as class_:
        pupil = Player(devices.phone(), class_.join)
        take_part(pupil)
        assert not class_.facts(pupil.name)["finished"]
        pupil.go_to("closing")
        check(class_.facts(pupil.name))


@pytest.mark.parametrize(
    "body",
    [
        {"step": 9},
        {"step": 2, "answers": {"calm": "9"}},
        {"step": 2, "answers": {"calm": ""}},
        {"step": 2, "answers": {"other": "1"}},
        {"step": 2, "answers": {"remark": "x" * 501}},
        {"step": 2, "seconds": 3},
    ],
)
def test_a_class_takes_no_answer_that_was_not_on_offer(tmp_path, body):
    with served(load_study(str(study_file(tmp_path))), tmp_path / "7b") as class_:
        pupil = Caller(class_)
        assert pupil.ask("answers", body).status_code == 422
        assert {"answers", "steps"}.isdisjoint(class_.facts(pupil.name))
