"""Sessions of one variant that ran in different ways."""

import io
import json
from dataclasses import replace

import pytest
from rich.console import Console

from strooplab import analysis
from strooplab.analysis.presentation.json_output import as_json
from strooplab.analysis.presentation.terminal import print_summary
from strooplab.analysis.presentation.writing import write_report
from strooplab.analysis.results.summary import summarise
from strooplab.store.record import SessionRecord
from strooplab.text.wording import Edge, worded
from support.trials import reading_of, simulated

SHORT = {"trials": 24, "practice": 0}
SKY = {"blue": "SKY", "yellow": "LEMON"}


def stroop(people=1, settings=None, **keys):
    return simulated("stroop", people, settings, **SHORT | keys)


def described(sessions):
    return sorted(str(setup.description) for setup in summarise(reading_of(sessions)).setups)


def with_rows(sessions, **cells):
    return [replace(each, rows=[replace(row, **cells) for row in each.rows]) for each in sessions]


@pytest.mark.parametrize(
    ("keys", "descriptions"),
    [
        ({"language": "fr"}, ["English", "French"]),
        ({"words": SKY}, ["SKY for blue, LEMON for yellow", "the usual words"]),
        ({"texts": {"words.red": "ROSE"}}, ["ROSE for red", "the usual words"]),
        ({"deadline_ms": 1500}, ["deadline_ms = 1500", "deadline_ms = 3000"]),
        ({"gap_ms": 900}, ["gap_ms = 400–600", "gap_ms = 900"]),
        ({"settings": {"no_repeats": True}}, None),
        ({"palette": "colour-blind"}, ["colour-blind palette", "standard palette"]),
        ({"repeats": "none"}, ["repeats = none", "the usual repeats"]),
        ({"voice": {}}, ["not spoken", "spoken"]),
    ],
)
def test_what_sets_sessions_apart(keys, descriptions):
    found = described(stroop() + stroop(**keys))
    assert found == descriptions if descriptions else "no_repeats = true" in found[1]


def test_the_device_sets_sessions_apart():
    sessions = with_rows(stroop(), source="window") + with_rows(stroop(seed=2), source="browser")
    assert described(sessions) == ["in a browser", "in the window"]


def test_the_design_itself_sets_nothing_apart():
    (older,) = stroop(repeats="no-stimulus-twice", seed=5)
    del older.record.protocol["part"][0]["repeats"]
    sessions = [
        older,
        *stroop(3, counterbalance=["keys"]),
        *stroop(seed=2, trials=3, practice=4, block_size=12),
        *stroop(keys=["k", "j", "f", "d"], nogo_ms=900, words={"blue": "BLUE"}),
        *stroop(shares={"congruent": 2, "neutral": 2, "incongruent": 2}, title="Again"),
        replace(stroop(seed=3)[0], record=SessionRecord()),
        replace(
            stroop(seed=4)[0],
            record=SessionRecord.of({"protocol": {"part": [7], "language": []}, "table": 3}),
        ),
    ]
    assert described(sessions) == []


def test_the_rows_alone_tell_language_and_words():
    sessions = stroop() + stroop(language="fr") + stroop(words=SKY) + stroop(seed=2, trials=2)
    found = summarise(reading_of(sessions).trials).setups
    assert {str(setup.description) for setup in found} >= {"French, the usual words"}
    assert sum("SKY for blue" in str(setup.description) for setup in found) == 1


def test_a_session_that_could_belong_to_either_setup_joins_neither():
    sessions = [
        *stroop(),
        *stroop(deadline_ms=1500),
        replace(stroop(seed=2)[0], record=SessionRecord()),
    ]
    assert described(sessions)[-1] == "deadline_ms unknown"


@pytest.fixture(scope="module")
def classes():
    """The same four people, once in English and twice in French."""
    return stroop(4), stroop(4, language="fr") + stroop(4, language="fr", seed=2)


def test_each_setup_has_the_numbers_of_its_own_files(classes):
    result = as_json(summarise(reading_of([*classes[0], *classes[1]]), resample=True))
    setups = {setup["description"]: setup for setup in json.loads(json.dumps(result))["setups"]}
    for name, sessions in zip(("English", "French"), classes, strict=True):
        alone = as_json(summarise(reading_of(sessions)))["variants"]["stroop"]
        assert setups[name]["conditions"] == alone["conditions"]
        assert setups[name]["stroop_effect"] | {"split_half": None} == alone["stroop_effect"]
        assert (setups[name]["sessions"], setups[name]["differs_in"]) == (
            len(sessions),
            ["language"],
        )
    assert setups["French"]["stroop_effect"]["retest_icc"] is not None
    pooled = result["variants"]["stroop"]["stroop_effect"]
    assert (pooled["participants"], pooled["retest_icc"], pooled["split_half"]) == (4, None, None)


def test_a_dataframe_gets_no_retest_across_languages(classes):
    trials = reading_of([*classes[0], *classes[1][:4]]).trials
    assert analysis.report_table(trials, "reliability")["retest_icc"].isna().all()
    assert len(analysis.report_table(trials, "setups")) == 8


@pytest.mark.journeys
def test_the_report_and_the_terminal_say_so_first(classes, tmp_path):
    summary = summarise(reading_of([*classes[0], *classes[1]]))
    terminal = io.StringIO()
    print_summary(summary, Console(file=terminal))
    lines = terminal.getvalue().splitlines()
    assert lines[1].startswith("Warning: stroop: sessions that differ in 'language' are pooled")
    assert "A participant code in several setups (4 here) counts as one person." in lines[1]
    assert sum("(French): 4 participants" in line for line in lines) == 1
    page = write_report(summary, tmp_path).read_text("utf-8")
    assert page.index("8 sessions (French)") < page.index("<figure>")
    assert "(English) task, responses" in page
    assert ": French</text>" in page
    assert not (tmp_path / "figures" / "retest.svg").exists()


def test_a_long_description_is_cut_in_the_readers_language():
    words = {colour: (colour.upper() * 8)[:20] for colour in ("red", "blue", "green", "yellow")}
    found = summarise(reading_of(stroop() + stroop(words=words)).trials).setups
    texts = [worded(s.description, Edge("terminal", "de")) for s in found]
    (cut,) = (text for text in texts if text.endswith("…"))
    assert (len(cut), " für " in cut) == (120, True)
