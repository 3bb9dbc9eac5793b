"""Other people's files, with the answers that were worked out apart from this code."""

import pandas as pd
import pytest

from strooplab.data.readers import ReadOptions
from strooplab.errors import StrooplabError
from support.reading import read
from support.trial_files import answer

NAN = float("nan")
INQUISIT = ReadOptions(levels={"congruent": "*same*", "incongruent": "*with*"})
# Congruent, incongruent and neutral.
LISTED = [
    ("psychopy.csv", None, [(144, 0.979, 667.13), (36, 1, 869.57)]),
    ("pavlovia.csv", None, [(15, 1, 1079.74), (15, 0.933, 1440.31)]),
    ("jspsych.csv", None, [(48, 1, 441.02), (48, 0.854, 501.00)]),
    ("opensesame.csv", None, [(6, 1, 790.82), (12, 0.667, 1218.62)]),
    ("expyriment.xpd", None, [(9, 0.556, 601.8), (9, 0.333, 578.0)]),
    ("expyriment-no-correct.xpd", None, [(8, 1, 55.88), (8, 0, NAN)]),
    ("eprime.txt", None, [(36, 0.972, 515.17), (36, 0.722, 543.58)]),
    ("inquisit.iqdat", INQUISIT, [(16, 0.75, 800.25), (36, 0.75, 576.04)]),
    (
        "sub-001_task-stroop_events.tsv",
        None,
        [(42, 1, 795.1), (36, 0.833, 941.33), (42, 0.905, 833.9)],
    ),
]


@pytest.mark.parametrize(("name", "options", "listed"), LISTED)
def test_each_tools_file_gives_its_answer(reference_data, name, options, listed):
    reading = read([reference_data / "tools" / name], options or ReadOptions())
    for found, (trials, accuracy, rt) in zip(answer(reading).values(), listed, strict=True):
        assert found[:2] == pytest.approx((trials, accuracy), abs=0.0005)
        assert found[2] == pytest.approx(rt, abs=0.01, nan_ok=True)
    assert reading.trials.groupby(["participant", "session"]).ngroups == 1
    # One file does pool a naming and a reading block, and one many runs under the same subject.
    assert len(reading.warnings) == {"opensesame.csv": 1, "inquisit.iqdat": 2}.get(name, 0)


@pytest.mark.parametrize("name", ["vonbastian2016.csv", "prepdat-trials.csv"])
def test_a_published_study_raises_no_alarm(reference_data, name):
    assert read([reference_data / "published" / name]).warnings == ()


def test_opensesames_naming_block_alone(reference_data):
    found = answer(
        read([reference_data / "tools/opensesame.csv"], ReadOptions(keep={"block": "naming"}))
    )
    assert [x for n, _, rt in found.values() for x in (n, rt)] == pytest.approx(
        [3, 740.25, 6, 1431.54], abs=0.01
    )


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (
            "eprime-vocal-utf16.txt",
            "72 congruent and 36 incongruent.*no response times.*no accuracy",
        ),
        ("inquisit.iqdat", "'trialcode' may be the condition.*--level"),
    ],
)
def test_files_that_cannot_be_read_say_why(reference_data, name, message):
    with pytest.raises(StrooplabError, match=message):
        read([reference_data / "tools" / name])


def test_von_bastian_needs_no_option(reference_data):
    trials = read([reference_data / "published/vonbastian2016.csv"]).trials
    kept = trials[(trials["correct"] == 1) & trials["rt_ms"].between(200, 2000)]
    means = kept.pivot_table("rt_ms", "participant", "condition")
    assert len(means) == 121
    assert (means["incongruent"] - means["congruent"]).mean() == pytest.approx(64.982, abs=0.001)


def test_hedges_files_give_the_authors_accuracies(reference_data):
    options = ReadOptions(
        header=("block", "trial", "unused", "condition", "correct", "rt"),
        levels={"congruent": "0", "neutral": "1", "incongruent": "2"},
        name_pattern="Study1_P{participant}Stroop{session}",
    )
    reading = read([reference_data / "published/hedge2018-study1"], options)
    assert reading.warnings == ()
    trials = reading.trials
    authors = pd.read_csv(
        reference_data / "published/hedge2018-study1-authors-means.csv", index_col=0
    )
    ours = trials.groupby(["participant", "session", "condition"])["correct"].mean()
    assert len(ours) == 282
    for (person, session, condition), accuracy in ours.items():
        theirs = authors.loc[int(person), f"Session{session}_Stroop_{condition}_%correct"]
        assert 100 * accuracy == pytest.approx(theirs, abs=0.001)
