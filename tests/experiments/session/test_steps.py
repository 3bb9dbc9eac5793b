from itertools import groupby

import pytest

from strooplab.errors import StrooplabError
from strooplab.experiments.design.plan import make_plan
from strooplab.experiments.design.study import load_study, restored, stored
from strooplab.experiments.session.intake import Declined
from strooplab.experiments.session.recording import resume, start
from strooplab.experiments.session.stage import Stopped
from strooplab.experiments.session.steps import is_complete
from strooplab.stimuli.scene import Text
from support.sessions import run
from support.steps import ANSWERS, QUESTIONS, study_file


def words(scene):
    return " ".join(shape.text for shape in scene.shapes if isinstance(shape, Text))


def answering(stop_at=""):
    """Gives ANSWERS by key."""
    keys = {"calm": ["6"], "tense": ["1"], "often": ["3"], "hours": ["period", "7", "comma", "5"]}

    def question(stage, scene):
        said = words(scene)
        if stop_at and stop_at in said:
            stage.press("escape")
        elif "Anything" in said:
            if scene.answer_for("return"):
                stage.press("return")
            else:
                stage.typed = iter(["", " =1+1 Ox\bk", *[""] * 99]).__next__
        else:
            own = next(presses for word, presses in keys.items() if word in said)
            stage.press(own.pop(0) if own else "space")

    return question


def test_a_whole_study_runs_in_its_order_and_a_screen_stays_its_least_time(tmp_path):
    recording = start(load_study(str(study_file(tmp_path, seconds=30))), tmp_path, group="glad")

    def impatient(stage, scene):
        stage.press("space")

    stage, rows = run(recording, question=answering(), reading=impatient)
    names = [name for name, _ in groupby(scene.name for _, scene in stage.shown)]
    assert (names[:3], names[-2:]) == (
        ["consent", "reading", "instruction"],
        ["question", "reading"],
    )
    said = " ".join(words(scene) for _, scene in stage.shown)
    assert "a glad day" in said and "a sad day" not in said
    record = recording.file.record
    assert (record.answers, record.finished, len(rows)) == (ANSWERS, True, 6)
    assert [each.step for each in record.steps] == [1, 2, 3]
    assert 30 <= record.steps[0].seconds < 31


def test_space_gives_no_consent(tmp_path):
    recording, presses = start(load_study(str(study_file(tmp_path))), tmp_path), ["space"] * 9

    with pytest.raises(Declined):
        run(recording, consent=lambda stage, _: stage.press(presses.pop() if presses else "escape"))
    assert recording.file.record.consented is None


def test_a_stopped_questionnaire_goes_on_at_its_question(tmp_path):
    recording = start(load_study(str(study_file(tmp_path))), tmp_path)
    with pytest.raises(Stopped):
        run(recording, question=answering(stop_at="hours"))
    (tmp_path / "mood.csv").unlink()
    again = resume(recording.file.path)
    assert not is_complete(again) and not again.file.record.finished
    stage, rows = run(again, question=answering())
    assert "hours" in words(stage.shown[0][1])
    assert (again.file.record.answers, len(rows), is_complete(again)) == (ANSWERS, 6, True)


def test_steps_stay_put_when_tasks_take_turns_and_groups_have_their_own(tmp_path):
    parts = ['variant = "stroop"', 'text = "Rest"', 'variant = "pvt"\ngroup = "a"', 'text = "More"']
    parts += ['variant = "confusion"', 'text = "Bye"\ngroup = "b"']
    top = 'groups = ["a", "b"]\ncounterbalance = ["order"]'
    (tmp_path / "s.toml").write_text("\n[[part]]\n".join([top, *parts]))
    study = restored(stored(load_study(str(tmp_path / "s.toml"))), "")
    for number in range(1, 9):
        plan = make_plan(study, 1, number)
        found = [plan.steps_before(place) for place in range(len(plan.tasks) + 1)]
        assert found == ([[], [0], [1], []] if plan.group == "a" else [[], [0, 1], [2]])


@pytest.mark.parametrize(
    "saved",
    [
        QUESTIONS.replace(",", ";").replace("yes", "WAHR"),
        "Mood\n\n" + QUESTIONS.replace("name,text,choices", "Name,Question,Choices") + ",,,\n",
        QUESTIONS.replace(",often,\n", ",3,\n").replace("mood,", "Mood,"),
    ],
)
def test_a_questionnaire_as_people_save_it_is_the_same(tmp_path, saved):
    clean = load_study(str(study_file(tmp_path))).protocol.steps
    assert load_study(str(study_file(tmp_path, questions=saved))).protocol.steps == clean


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (",reverse,", ",reversed,", "'reverse'"),
        ("mood,yes,yes", "mood,maybe,yes", "row 3: 'reverse' is 'maybe'"),
        (",often,\n", ",always,\n", "'expected' is 'always'"),
        ("tense.,not at all||", "tense.,not at all|", "different numbers of choices"),
        ("tense,", "calm,", "two questions are called 'calm'"),
        ("sleep?,,", "sleep?,,rest", "need 'choices'"),
        ("never|sometimes|often", "often", "two or more"),
    ],
)
def test_a_fault_in_a_questionnaire_is_named(tmp_path, old, new, said):
    with pytest.raises(StrooplabError, match=said):
        load_study(str(study_file(tmp_path, questions=QUESTIONS.replace(old, new))))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("trials = 6", "trails = 6", "part 3: .*'trails'"),
        ('group = "sad"', 'group = "sadd"', "Did you mean 'sad'"),
        ("rain.png", "mood.csv", "no picture that can be shown"),
        ('"mood.csv"', '"mood.csv"\nseconds = 5', "least time of a screen"),
        ('text = "Thank you. It was about mood."', 'questionnaire = "mood.csv"', "name = "),
    ],
)
def test_a_fault_in_a_part_is_named(tmp_path, old, new, said):
    path = study_file(tmp_path)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(StrooplabError, match=said):
        load_study(str(path))
