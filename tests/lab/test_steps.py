import json

import pytest

from support.steps import RAIN, study_file


@pytest.mark.journeys
def test_the_real_window_shows_a_picture_and_takes_typed_words(screen, tmp_path):
    def answers():
        files = list((tmp_path / "data").glob("*.json"))
        return json.loads(files[0].read_text("utf-8")).get("answers", {}) if files else {}

    def tap(*keys):
        for key in keys:
            screen.tap(key)

    questions = "name,text,choices,required\nfirst,Ready?,no|yes,yes\nremark,Anything else?,,yes"
    study = study_file(tmp_path, questions=questions)
    window = screen.launch("run", study, "--out", tmp_path / "data")
    screen.wait(lambda: screen.pixel(400, 280) == RAIN, window, meanwhile=lambda: tap("space", "k"))
    screen.wait(lambda: "first" in answers(), window, meanwhile=lambda: tap("space", "k", "2"))
    before = screen.image()
    screen.wait(lambda: screen.image() != before, window, meanwhile=lambda: tap("x"))
    screen.wait(
        lambda: screen.pixel(400, 465) != screen.pixel(5, 465), window, meanwhile=lambda: tap("x")
    )
    tap(*["BackSpace"] * 30)
    screen.key("Shift_L", True)
    tap("o")
    screen.key("Shift_L", False)
    tap("k", "space", "1", "Return")
    screen.finish(window)
    assert (window.returncode, answers()) == (0, {"first": "yes", "remark": "Ok 1"})
