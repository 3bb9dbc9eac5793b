"""Rows and columns that look like something else, and would give a wrong number unnoticed."""

import json

import pytest

from strooplab.errors import StrooplabError
from support.reading import read
from support.trial_files import ANSWER, PRACTICE, TRIALS, answer, plain, save, table


def inquisit(trial):
    shared = {"subject": 1, "blockcode": "test", "congruence": trial.condition}
    answered = {"response": 18 if trial.ms else 0, "latency": trial.ms or 2000}
    return [
        shared | {"trialcode": "start", "response": 0, "latency": 500, "correct": 1},
        shared | {"trialcode": "target", "correct": int(trial.correct)} | answered,
    ]


def bids(trial):
    shared = {"onset": 1, "duration": 1, "trial_type": trial.condition}
    return [
        shared | {"event_type": "stimulus", "response_time": "n/a", "accuracy": "n/a"},
        shared | {"event_type": "press", "response_time": trial.s, "accuracy": int(trial.correct)},
    ]


def timed_fixation(trial):
    shared = {"subject": 1, "condition": trial.condition}
    return [
        shared | {"Zone Type": "fixation", "rt": 250, "correct": 0},
        shared | {"Zone Type": "keys", "rt": trial.ms, "correct": int(trial.correct)},
    ]


@pytest.mark.parametrize("screens", [inquisit, bids, timed_fixation])
def test_a_screen_that_carries_its_trials_condition(read_file, screens):
    reading = read_file([row for trial in TRIALS for row in screens(trial)])
    assert answer(reading) == ANSWER
    assert "8 rows of other screens" in reading.notes[1]


def test_a_block_on_the_wrong_keys_is_no_screen(read_file):
    reading = read_file(plain(block=1) + plain(block=2, acc=0))
    assert len(reading.trials) == 16


def test_jspsych_feedback_in_any_language_is_no_miss(read_file):
    rows = [
        {"trial_index": 1, "time_elapsed": 1, "condition": t.condition, "correct": t.correct} | own
        for t in TRIALS
        for own in ({"rt": t.ms, "stimulus": t.word}, {"stimulus": "Gut" if t.correct else "Oje"})
    ]
    assert answer(read_file(json.dumps(rows), "p1.json")) == ANSWER


def test_practice_by_its_conditions_file(read_file):
    rows = plain(condsFile="practice.xlsx")[: len(PRACTICE)] + plain(condsFile="main.xlsx")
    assert answer(read_file(rows)) == ANSWER


@pytest.mark.parametrize("column", [{"session": "pre_training"}, {"item_type": "trained"}])
def test_a_training_study_keeps_its_test_trials(read_file, column):
    assert answer(read_file(plain(**column))) == ANSWER


def test_a_group_taken_for_practice_is_reported(read_file):
    rows = plain(training=0) + plain(subject="s2", training=1)
    assert "'s2' is taken as practice" in read_file(rows).warnings[0]
    assert len(read_file(rows, columns={"phase": ""}).trials) == 16


def test_opensesame_practice_that_no_row_marks_is_reported(read_file):
    assert "suggests practice" in read_file(plain(count_practice_loop=0)).warnings[0]


def test_labels_of_two_tasks_need_a_choice(read_file):
    rows = plain(condition=lambda t: f"ink_naming_{t.condition}")
    rows += plain(condition=lambda t: f"word_reading_{t.condition}", RT=400)
    with pytest.raises(StrooplabError, match=r"several tasks.*condition=\*naming\*"):
        read_file(rows)
    assert answer(read_file(rows, keep={"condition": "*naming*"})) == ANSWER


def mouse(times):
    stimuli = {"condition": None, "word": lambda t: t.word, "colour": lambda t: t.ink}
    clicked = {"mouse.clicked_name": lambda t: [t.ink if t.correct else t.word]}
    return plain(RT=None, **stimuli, **clicked, **{"mouse.time": lambda t: t.s and times(t.s)})


def test_a_click_is_read_and_a_mouse_path_refused(read_file):
    assert answer(read_file(mouse(lambda s: [s]))) == ANSWER
    with pytest.raises(StrooplabError, match="mouse's path"):
        read_file(mouse(lambda s: [0.016, 0.033, s]))


@pytest.mark.parametrize(
    "columns",
    [
        {"acc": lambda t: "✓" if t.correct else "✗"},
        {"acc": lambda t: "Correct" if t.correct else "Incorrect colour"},
        {"acc": None, "status": lambda t: "correct" if t.correct else "wrong"},
        {"acc": None, "key_press": lambda t: 70 if t.correct else 74, "correct_response": "f"},
        {"acc": None, "response": lambda t: "red" if t.correct else "x", "correct_color": "red"},
    ],
)
def test_rarer_codings_of_correctness(read_file, columns):
    assert answer(read_file(plain(**columns))) == ANSWER


def test_a_summary_with_a_column_per_condition_is_named_as_one(read_file):
    rows = [{"Congruent": 12.5 + person, "Incongruent": 19.5 + person} for person in range(5)]
    with pytest.raises(StrooplabError, match="a row per trial"):
        read_file(table(rows))


def test_a_table_of_means_does_not_stop_its_folder(tmp_path):
    save(tmp_path / "trials.csv", table(plain()))
    save(tmp_path / "means.csv", table(plain(acc=0.95)[:2]))
    reading = read([tmp_path])
    assert answer(reading) == ANSWER
    assert "as a summary does" in reading.warnings[0]


def test_an_object_called_s_is_no_unit(read_file):
    columns = {"S.RT": lambda t: t.ms or 0, "S.ACC": lambda t: int(t.correct)}
    assert answer(read_file(plain(RT=None, acc=None, **columns))) == ANSWER


def test_a_voice_key_beside_the_experimenters_key_is_reported(read_file):
    voice = {"Voice.RT": lambda t: t.ms or 0, "Voice.ACC": 0}
    rows = plain(RT=None, acc=None, **voice, **{"Key.RT": 300, "Key.ACC": lambda t: int(t.correct)})
    assert "'Voice.RT' are passed over" in read_file(rows).warnings[0]
    assert answer(read_file(rows, columns={"rt": "Voice.RT", "correct": "Key.ACC"})) == ANSWER


def test_word_and_ink_outrank_a_column_about_something_else(read_file):
    stimuli = {"condition": None, "word": lambda t: t.word, "colour": lambda t: t.ink}
    rows = plain(**stimuli, hand=lambda t: "same" if t.correct else "different")
    assert answer(read_file(rows)) == ANSWER


@pytest.mark.parametrize(("no", "yes"), [("false", "true"), ("0", "1")])
def test_a_flag_for_the_main_part_is_reported(tmp_path, no, yes):
    path = tmp_path / "trials.csv"
    rows = [f"a,{c},1,500,{flag}" for flag in (no, yes) for c in ("congruent", "incongruent")]
    path.write_text("\n".join(["subject,condition,correct,rt,is_test", *rows]))
    assert any("--keep is_test=VALUE" in warning for warning in read([path]).warnings)


def spoken(count, **more):
    """Every fifth answer is wrong, in both conditions by turns."""
    return [
        {"subject": 1, "condition": ("congruent", "incongruent")[n % 2], "rt": 500 + n * 37 % 211}
        | {"accuracy": int(n % 5 > 0)}
        | {name: value(n) for name, value in more.items()}
        for n in range(count)
    ]


def test_a_rare_kind_of_error_is_no_screen(read_file):
    rows = spoken(40, error_type=lambda n: "late" if n == 1 else "" if n % 5 else "wrong word")
    trials = read_file(rows).trials
    assert (len(trials), trials["correct"].mean()) == (40, 0.8)


def test_a_second_coding_of_the_score_is_no_task(read_file):
    reading = read_file(spoken(120, mark=lambda n: "b" if n % 5 else "a"))
    assert not any("mark" in each for each in reading.warnings)


def test_accurate_and_inaccurate_are_scores(read_file):
    rows = spoken(40, accuracy=lambda n: "accurate" if n % 5 else "inaccurate")
    assert read_file(rows).trials["correct"].mean() == 0.8


def test_pooling_on_purpose_gets_no_warning(read_file):
    assert read_file(spoken(40, task=lambda n: n // 20), keep={"task": "*"}).warnings == ()


def test_a_person_who_is_a_copy_of_another_is_named(read_file):
    (warning,) = read_file(spoken(40) + spoken(40, subject=lambda n: 2)).warnings
    assert "participant '2' repeats 40 trials of '1'" in warning


def test_what_describes_a_person_is_not_offered_for_a_trial(read_file):
    rows = [
        {"subject": n, "sex": n % 2, "condition": kind, "mean_rt": 600 + n, "iq": 100 + n * 7 % 31}
        for n in range(30)
        for kind in ("congruent", "incongruent")
    ]
    with pytest.raises(StrooplabError, match="its times are means") as refused:
        read_file(rows)
    assert "--column" not in str(refused.value)
    with pytest.raises(StrooplabError, match=r"The columns are 'subject', 'sex'\.$"):
        read_file([{"subject": n, "sex": n % 2} for n in range(30)])


def test_json_cells_that_a_spreadsheet_cut_are_named(read_file):
    cell = json.dumps(spoken(40), separators=(",", ":"))[:500].replace('"', '""')
    with pytest.raises(StrooplabError, match="the JSON in 'trials' is cut short"):
        read_file(f'id,trials\na,"{cell}"\nb,"{cell}"\n')


def test_a_merged_sheet_is_said_to_repeat_all_its_parts(tmp_path):
    people = [spoken(40), spoken(40, subject=lambda n: 2, rt=lambda n: 600 + n * 41 % 197)]
    for name, rows in {"a": people[0], "b": people[1], "merged": people[0] + people[1]}.items():
        save(tmp_path / f"{name}.csv", table(rows))
    (warning,) = read([tmp_path]).warnings
    assert "merged.csv: it repeats 80 trials of" in warning and "b.csv" in warning


def test_a_coding_that_was_only_tried_gives_no_counts(read_file):
    rows = [{"subject": n // 2, "congruency": n % 2, "mean_rt": 600 + n} for n in range(30)]
    with pytest.raises(StrooplabError, match="Besides, its times are means"):
        read_file(rows)


def test_a_copy_with_one_changed_time_is_no_second_person(tmp_path):
    copy = spoken(40, subject=lambda n: "P6")
    copy[17]["rt"] = 999
    save(tmp_path / "raw.csv", table(spoken(40)))
    save(tmp_path / "sheet.csv", table(copy))
    reading = read([tmp_path])
    assert (len(reading.trials), reading.trials["participant"].nunique()) == (40, 1)
