"""What went wrong in real lessons: shared phones, figures that moved, and secrets given away."""

import re
from itertools import combinations

import pytest

from strooplab.analysis.class_pack.class_scores import class_scores
from strooplab.analysis.class_pack.pupil_sheet import pupil_columns
from strooplab.analysis.class_pack.teacher_sheets import teacher_sheets
from strooplab.analysis.results.summary import summarise
from strooplab.app.classroom import ClassRequest, open_class
from strooplab.stimuli.language import languages
from support.browser import place_of
from support.classroom import Caller, Player, lesson_of, protocol_file, until
from support.published import Visitor, collected, person, published
from support.trials import written

SHORT = {"trials": 12, "practice": 0}
SIZES = [(320, 553), (360, 640), (375, 667), (390, 750), (553, 320), (667, 320), (1024, 600)]
BOXES = """(selector) => [...document.querySelectorAll(selector)]
  .filter((each) => each.checkVisibility())
  .map((each) => each.getBoundingClientRect())
  .map(({ left, top, right, bottom }) => [left, top, right, bottom])"""


def overlapping(boxes):
    pairs = combinations(boxes, 2)
    return [(a, b) for a, b in pairs if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]]


def controls(pupil, name, size):
    """The boxes of the scene's targets and of the page's buttons, once they fit this screen."""
    page, (width, height) = pupil.page, size
    page.set_viewport_size({"width": width, "height": height})
    shape = (1400 if height > width else 768 if height < 560 else 1000, name)
    until(lambda: (pupil.look()[0].get("height"), pupil.look()[0]["name"]) == shape)
    scene, ((_, _, *stage),) = pupil.look()[0], page.evaluate(BOXES, ".stage")
    corners = (
        [
            {axis: t[axis] + side * t[long] / 2 for axis, long in (("x", "width"), ("y", "height"))}
            for side in (-1, 1)
        ]
        for t in scene["targets"]
    )
    targets = [[*place_of(a, scene, *stage), *place_of(b, scene, *stage)] for a, b in corners]
    return targets + page.evaluate(BOXES, "footer button, #corner button")


@pytest.mark.journeys
@pytest.mark.parametrize("language", languages())
def test_no_control_lies_on_another_on_a_phone_that_many_share(devices, tmp_path, language):
    task = str(protocol_file(tmp_path, "trials = 6\npractice = 0"))
    with lesson_of(tmp_path / "7b", task, task, language=language) as class_:
        earlier = [Caller(class_).finish() for _ in range(4)]
        class_.teacher("next", choice="planned")
        page, store = devices.phone(), f"strooplab/{class_.join.rpartition('/')[2]}"
        people = {each.token: each.name for each in earlier}
        page.add_init_script(
            f"localStorage['{store}/people'] ??= JSON.stringify({people});"
            f"localStorage['{store}/token'] ??= JSON.stringify('{earlier[0].token}');"
        )
        pupil = Player(page, class_.join)
        for name in ("closing", "welcome"):
            for size in SIZES:
                boxes = controls(pupil, name, size)
                assert (len(boxes), overlapping(boxes)) == (2, []), (name, size)
            if name == "closing":
                controls(pupil, name, SIZES[0])
                pupil.press(pupil.look()[0], "continue")
        controls(pupil, "welcome", SIZES[0])
        until(lambda: earlier[0].name in pupil.text())

        page.tap("#next")
        boxes = page.evaluate(BOXES, "dialog button")
        assert (len(boxes), overlapping(boxes)) == (6, [])
        assert all(min(box) >= 0 and box[2] <= 320 and box[3] <= 553 for box in boxes)
        with page.expect_navigation():
            page.get_by_role("button", name=earlier[3].name).tap()
        assert until(lambda: page.text_content("#name")) == earlier[3].name
        assert len(class_.teacher("state").json()["pupils"]) == 4


@pytest.mark.journeys
def test_no_control_lies_on_another_on_a_published_page(devices, tmp_path):
    index = published(protocol_file(tmp_path, "trials = 6"), tmp_path, {"language": "fr"})
    visitor = Visitor(devices.phone(), index.as_uri())
    for name in ("welcome", "block"):
        visitor.go_to(name)
        for size in SIZES:
            boxes = controls(visitor, name, size)
            assert (len(boxes) > 1, overlapping(boxes)) == (True, []), (name, size)


def test_a_pupils_figure_stays_when_a_classmate_finishes_another_task(tmp_path):
    with lesson_of(tmp_path, "stroop", "stroop:fr", **SHORT) as class_:
        waits, goes_on = (Caller(class_).finish(effect_ms=ms) for ms in (120, 80))
        class_.teacher("next", choice="planned")
        goes_on.go_on()
        goes_on.finish().closing_text()
        assert "Stroop effect +120 ms" in waits.closing_text()
        class_.revealed()
        text = waits.closing_text()
        assert "Interference +90 ms" in text
        assert "neutral rounds. Stroop effect, as before: +120 ms." in text


def test_the_projector_keeps_the_groups_tasks_to_itself_until_the_reveal(tmp_path):
    with lesson_of(tmp_path, "stroop-reverse", "stroop:fr", groups=True, **SHORT) as class_:
        offered = class_.teacher("choices").json()["choices"]
        assert [each["label"] for each in offered if each["kind"] == "same"] == ["Task 1"]
        assert not re.search("French|Reverse", class_.teacher("state").text)


def test_a_class_with_only_homework_has_saved_its_trials(tmp_path):
    (session,) = collected(tmp_path, person("Ann")).sessions
    with open_class(ClassRequest(tasks=["stroop"], out=tmp_path, host="127.0.0.1", port=0)) as own:
        pass
    assert own.saved_trials() == session.trials > 0


def test_the_teachers_sheet_has_the_whole_class_and_whoever_has_no_group():
    pupils = {"a": ("A", 10), "b": ("A", 30), "c": ("B", 50), "late": ("", 110)}
    trials = written(
        *[
            (condition, 1, 500 + extra, {"participant": name, "group": group})
            for name, (group, cost) in pupils.items()
            for condition, extra in (("congruent", 0), ("incongruent", cost))
        ]
    )
    scores, found = class_scores(summarise(trials), "en"), {}
    for line in teacher_sheets(scores, pupil_columns(scores))[0].lines:
        if line.kind == "header":
            heading = line.cells[0]
        elif line.kind == "row" and line.cells[0] == "Stroop effect (ms)":
            found[heading] = (line.cells[1], line.cells[2].value)
    assert found == {
        "Whole class": (4, 50),
        "Group A": (2, 20),
        "Group B": (1, 50),
        "Without a group": (1, 110),
    }
