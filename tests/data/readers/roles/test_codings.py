"""The ways in which ordinary tables name and code their columns."""

import pytest

from strooplab.errors import StrooplabError
from support.trial_files import ANSWER, PRACTICE, TRIALS, answer, many, plain, table


def coded(congruent, incongruent):
    return lambda trial: congruent if trial.word == trial.ink else incongruent


def scored(right, wrong):
    return lambda trial: right if trial.correct else wrong


def times(spell):
    return lambda trial: trial.ms and spell(trial.ms)


HEX = {"red": "#E62600", "blue": "#1940ff", "green": "#0c0"}
CODINGS = [
    {"condition": coded("Con", "InCon")},
    {"condition": coded("C", "I")},
    {"condition": coded("kongruent", "inkongruent")},
    {"condition": coded("compatible", "non-compatible")},
    {"condition": coded("Congruent.", " ＩＮＣＯＮＧＲＵＥＮＴ ")},
    {"condition": None, "whatever": coded("match", "mismatch")},
    {"condition": None, "isCongruent": coded("TRUE", "FALSE")},
    {"condition": None, "incongruent": coded(0, 1)},
    {"condition": None, "congruency": coded("yes", "no")},
    {"prev_condition": coded("incongruent", "congruent")},
    {"proportion": lambda trial: "mostly_congruent" if trial.correct else "mostly_incongruent"},
    {"condition": coded(1, 2), "word": lambda t: t.word, "ink": lambda t: HEX[t.ink]},
    {"condition": None, "Wort": lambda t: f"x{t.word}", "Farbe": lambda t: f"x{t.ink}"},
    {"condition": coded("CG", "ICG")},
    {"condition": None, "kind": coded("cg", "ig")},
    {"condition": None, "stimulus": coded("img/1-Congruent.jpg", "img/1-Incongruent.jpg")},
    {
        "acc": None,
        "Status": lambda t: "Correct" if t.correct else "Incorrect" if t.ms else "Timeout",
    },
    {
        "acc": None,
        "verdict": lambda t: "Correct" if t.correct else "Incorrect" if t.ms else "Timeout",
    },
    {"acc": scored("Correct", "No/Other Sound")},
    {"RT": None, "Time": lambda trial: trial.s},
    {"RT": None, "Time (ms)": lambda trial: trial.ms},
    {"time": "12:01:55"},
    {"acc": scored("Y", "N")},
    {"acc": scored("1.0", "0.0")},
    {"acc": scored("WAHR", "FALSCH")},
    {"acc": lambda trial: "correct" if trial.correct else "wrong" if trial.ms else "timeout"},
    {"acc": None, "error": scored(0, 1)},
    {"acc": None, "response": scored("f", "j"), "correct_response": "F"},
    {"correct_key": 1},
    {"RT": lambda trial: trial.s},
    {"RT": lambda trial: trial.ms or -1},
    {"RT": lambda trial: trial.ms or "NA"},
    {"RT": None, "Reaction Time (s)": lambda trial: trial.s},
    {"RT": None, "reactionTimeMs": lambda trial: trial.ms, "mean_rt": 700},
    {"RT": None, "rtMS": lambda t: t.ms, "rtS": lambda t: t.s, "cond": coded(1, 2)},
    {"rt_sec": lambda trial: trial.s, "log_rt": 6.2},
    {"RT": times("{} ms".format)},
    {"RT": times("{:,}".format)},
    {"RT": times("{:,.1f}".format)},
    {"RT": times("{:.4e}".format)},
    {"RT": times(lambda ms: f"{ms:,}".replace(",", "."))},
    {"RT": times(lambda ms: f"{ms:,}".replace(",", "\u00a0") + ",0")},
    {"RT": times(lambda ms: f"{ms / 1000}".replace(".", ","))},
]


@pytest.mark.parametrize("changes", CODINGS)
def test_usual_codings(read_file, changes):
    reading = read_file(plain(**changes))
    assert answer(reading) == ANSWER
    assert not reading.warnings


def test_the_notes_say_how_each_column_was_read(read_file):
    rows = [row | {"is_practice": 0} for row in plain(condition=coded("C", "I"))]
    rows += [
        {"subject": "s1", "condition": "C", "acc": 1, "RT": t.ms, "is_practice": 1}
        for t in PRACTICE
    ]
    taken, left_out = read_file(table(rows, ";")).notes
    assert taken.endswith(
        "read as a trial table (semicolons between cells): participant from 'subject'; condition "
        "from 'condition' (C = congruent, I = incongruent); correct from 'acc'; RT from 'RT', in "
        "milliseconds."
    )
    assert left_out == "Left out: 2 rows of practice (by 'is_practice')."


@pytest.mark.parametrize("slip", ["ANNA", "Anna.", "Ａｎｎａ"])
def test_codes_that_look_alike_are_pointed_out(read_file, slip):
    reading = read_file(plain(subject="Anna") + plain(subject=slip))
    assert reading.trials["participant"].nunique() == 2
    assert slip in reading.warnings[0]


def test_identifiers_are_text(read_file):
    rows = [row for name in ("001", "1", "NA", "1e3") for row in plain(subject=name)]
    assert list(read_file(rows).trials["participant"].unique()) == ["001", "1", "NA", "1e3"]


@pytest.mark.parametrize("word", ["XXXX", "chair"])
@pytest.mark.parametrize("flag", [None, coded(1, 0)])
def test_neutral_words(read_file, word, flag):
    rows = plain(condition=None, congruent=flag, word=lambda t: t.word, colour=lambda t: t.ink)
    rows.append(rows[1] | {"word": word, "RT": 800})
    assert answer(read_file(rows)) == ANSWER | {"neutral": (1, 1, 800)}


def test_a_word_in_grey_is_neutral(read_file):
    rows = plain(condition=None, word=lambda t: t.word, colour=lambda t: t.ink)
    rows.append(rows[1] | {"colour": "gray", "RT": 800})
    assert answer(read_file(rows)) == ANSWER | {"neutral": (1, 1, 800)}


def test_a_colour_word_that_we_lack_is_not_taken_as_neutral(read_file):
    words = {"red": "red", "blue": "blue", "green": "gwyrdd"}
    with pytest.raises(StrooplabError, match="no pair gives word and ink"):
        read_file(plain(condition=None, word=lambda t: words[t.word], colour=lambda t: t.ink))


@pytest.mark.parametrize(
    ("changes", "message", "options"),
    [
        (
            {"condition": coded(1, 2)},
            "--level congruent=",
            {"levels": {"congruent": 1, "incongruent": 2}},
        ),
        (
            {"condition": None, "congruency": coded(0, 1)},
            "--level",
            {"levels": {"congruent": 0, "incongruent": 1}},
        ),
        ({"condition": coded("congruent", "hard")}, "--level", {"levels": {"incongruent": "hard"}}),
        (
            {"congruency": coded("inc", "con")},
            "--column condition=",
            {"columns": {"condition": "condition"}},
        ),
        (
            {"acc": None, "error": scored("", "wrong")},
            "--level correct=",
            {"levels": {"correct": ""}},
        ),
        ({"acc": scored(1, 2)}, "--level correct=", {"levels": {"correct": 1}}),
        ({"correct": scored(0, 1)}, "--column correct=", {"columns": {"correct": "acc"}}),
        ({"latency": 950}, "--column rt=", {"columns": {"rt": "RT"}}),
        ({"RT": None, "dauer": lambda t: t.ms}, "--column rt=", {"columns": {"rt": "dauer"}}),
        ({"RT": times(lambda ms: ms * 1000)}, "--unit us", {"unit": "us"}),
        ({"RT": None, "rt_ms": lambda t: t.s}, "--unit s", {"unit": "s"}),
        ({"phase": "training"}, "--column phase=", {"columns": {"phase": ""}}),
        (
            {
                "condition": coded("incongruent", "congruent"),
                "word": lambda t: t.word,
                "ink": lambda t: t.ink,
            },
            "--column condition= to go by word and ink",
            {"columns": {"condition": ""}},
        ),
    ],
)
def test_doubt_stops_and_names_the_option_that_settles_it(read_file, changes, message, options):
    with pytest.raises(StrooplabError, match=message):
        read_file(plain(**changes))
    assert answer(read_file(plain(**changes), **options)) == ANSWER


def test_two_tasks_in_one_file_need_a_choice(read_file):
    rows = plain(task="stroop") + plain(task="flanker", RT=400)
    with pytest.raises(StrooplabError, match="--keep task="):
        read_file(rows)
    assert answer(read_file(rows, keep={"task": "stroop"})) == ANSWER


def test_no_correctness_is_never_assumed(read_file):
    with pytest.raises(StrooplabError, match="--column correct= to take"):
        read_file(plain(acc=None))
    assert read_file(plain(acc=None), columns={"correct": ""}).trials["correct"].sum() == 7


def test_colours_as_answers_are_scored_only_if_the_ink_was_asked_for(read_file):
    columns = {"acc": None, "word": lambda t: t.word, "ink": lambda t: t.ink}
    rows = plain(**columns, response=lambda t: t.ink if t.correct else "yellow")
    rows += [rows[1] | {"RT": 1050}] * 4
    assert answer(read_file(rows))["incongruent"] == (8, 0.75, 1050)
    with pytest.raises(StrooplabError, match="--column expected="):
        read_file(2 * plain(**columns, response=lambda t: t.word))


def test_an_unknown_condition_is_named(read_file):
    rows = plain()
    reading = read_file([*rows, rows[0] | {"condition": "filler"}])
    assert answer(reading) == ANSWER
    assert "'filler'" in reading.warnings[0]


def test_a_person_who_made_only_errors(read_file):
    assert set(read_file(plain(acc=None, err=1)).trials["correct"]) == {0}


def test_word_and_ink_in_codes_that_the_user_explains(read_file):
    rows = plain(condition=None, item=lambda t: t.word, code=lambda t: f"{t.ink}words")
    columns = {"word": "item", "colour": "code"}
    with pytest.raises(StrooplabError, match=r"not known as colours: 'redwords'.*--level red="):
        read_file(rows, columns=columns)
    levels = {trial.ink: f"{trial.ink}*" for trial in TRIALS}
    assert answer(read_file(rows, columns=columns, levels=levels)) == ANSWER


def test_a_row_with_no_time_no_score_and_no_block_is_no_miss(read_file):
    rows = many(20, block=1)
    rows += [rows[0] | {"RT": "", "acc": "", "block": block} for block in (1, "")]
    assert read_file(rows).trials["correct"].tolist() == [1] * 20 + [0]


def test_hits_and_errors_under_any_name(read_file):
    rows = plain(acc=None, response_type=lambda trial: "hit" if trial.correct else "incorrect")
    assert answer(read_file(rows)) == ANSWER


def test_an_events_duration_is_not_offered_where_responses_have_rows_of_their_own(read_file):
    rows = many(20, RT=None, duration=lambda n: 0.5 + n % 7 / 9, trial_type="word")
    with pytest.raises(StrooplabError, match="an event log"):
        read_file([*rows, rows[0] | {"trial_type": "RESPONSE"}], "sub-1_events.tsv")


def test_instructions_that_mention_the_task_are_not_the_task(read_file):
    screens = many(5, 1, condition="instructions", acc=0, shown="stroop1.txt")
    assert len(read_file(screens + many(20, shown="red")).trials) == 20
