"""Files that the reader cannot read unaided, and the page's questions about them."""

import pytest

from strooplab.data.readers import ReadOptions, Refusal, Remedy, read
from strooplab.data.readers.preview import preview
from strooplab.home.messages import page_texts
from strooplab.home.panels.questions import ReadingAnswer, preview_table, question, read_options
from support.trial_files import ANSWER, TRIALS, answer, plain, save, table


def rt(trial):
    return trial.ms


@pytest.mark.parametrize(
    ("text", "topic", "right"),
    [
        (table(plain(RT=None, rt_a=rt, rt_b=lambda t: t.ms and t.ms + 77)), "rt", "rt_a"),
        (table(plain(RT=lambda t: t.ms and t.ms * 1000)), "unit", "us"),
        (table(plain(task="stroop a") + plain(task="stroop b", RT=300)), "keep", "stroop a"),
    ],
)
def test_the_right_choice_gives_the_right_numbers(tmp_path, text, topic, right):
    path = save(tmp_path / "theirs.csv", text)
    try:
        (caution,) = read([path]).cautions
        asked = question(caution.text, "", caution.remedies, caution.kind)
    except Refusal as error:
        asked = question(error.cause, error.file, error.remedies)
    assert asked["topic"] == topic
    assert all(f"choice.{choice['say']}" in page_texts("en") for choice in asked["choices"])
    (chosen,) = (c for c in asked["choices"] if c["values"]["value"] == right)
    options = read_options([ReadingAnswer.model_validate(chosen["answer"])])
    assert answer(read([path], options)) == ANSWER


def test_answers_about_values_add_up_and_others_replace_each_other():
    answers = [
        ReadingAnswer(levels={"congruent": [value]}, columns={"rt": [value]}) for value in "ab"
    ]
    options = read_options(answers)
    assert (options.levels, options.columns) == ({"congruent": ("a", "b")}, {"rt": ("b",)})


def test_names_that_may_hold_a_person_and_a_session_are_asked_about(tmp_path):
    for slower, name in enumerate(("Study1_P1day1", "Study1_P1day2", "Study1_P12day1")):
        rows = plain(subject=None, RT=lambda t, slower=slower: t.ms and t.ms + slower)
        save(tmp_path / f"{name}.csv", table(rows))
    (caution,) = read([tmp_path]).cautions
    (choice,) = question(caution.text, "", caution.remedies, caution.kind)["choices"]
    assert f"choice.{choice['say']}" in page_texts("en")
    trials = read([tmp_path], read_options([ReadingAnswer.model_validate(choice["answer"])])).trials
    assert trials.groupby("participant")["session"].nunique().to_dict() == {"1": 2, "12": 1}


def test_codes_come_grouped_by_their_names():
    codes = ("redsame", "greensamet", "redwithgreen", "blue_blue", "rotBlau", "7")
    (choice,) = question("", "", [Remedy("levels", ("congruent", "incongruent"), codes)])["choices"]
    assert [each[:3] for each in choice["likely"]] == ["con", "con", "inc", "con", "inc", ""]


def test_the_first_rows_come_with_the_roles_that_were_used(tmp_path):
    rows = plain(acc=None, error=lambda t: int(not t.correct), word=lambda t: t.word, x=7)
    save(tmp_path / "a.csv", table([r | {"ink": t.ink} for r, t in zip(rows, TRIALS, strict=True)]))
    shown = preview_table(preview([tmp_path], ReadOptions()))
    assert shown["roles"] == ["participant", "condition", "rt", "error", "word", "", "colour"]
    assert shown["rows"][0] == ["s1", "congruent", "520", "0", "red", "7", "red"]
    assert all(f"role.{role}" in page_texts("en") for role in shown["offered"])
