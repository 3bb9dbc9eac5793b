"""Warnings, missing numbers and the shapes that other commands use."""

import io
import json
import re
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from strooplab.analysis import Options
from strooplab.analysis.presentation.json_output import as_json
from strooplab.analysis.presentation.sentences.caveats import about_sessions, gaps
from strooplab.analysis.presentation.terminal import print_summary
from strooplab.analysis.results.headlines import headlines, person_headlines
from strooplab.analysis.results.participants import wide
from strooplab.analysis.results.summary import summarise
from strooplab.analysis.results.tables import TABLES, table
from strooplab.data.readers import Reading, normalise
from strooplab.rules.confusion import Confusion
from strooplab.rules.stroop import Stroop
from strooplab.store.record import SessionRecord
from support.trials import frame_of, played, study, written

EFFECTS = ("interference", "stroop_effect", "facilitation")
EFFECT_KEYS = {
    "ms",
    "sd_ms",
    "ci95_ms",
    "t",
    "df",
    "p",
    "dz",
    "error_cost",
    "split_half",
    "retest_icc",
}


def analysed(trials, **options):
    return json.loads(json.dumps(as_json(summarise(trials, Options(**options))), allow_nan=False))


def warned(result, text):
    return any(text in warning for warning in result["warnings"])


def stroop(people=1, **shared):
    return played(people, games={"stroop": Stroop()}, **{"source": "window"} | shared)


def test_a_clean_study_has_no_warning():
    result = analysed(stroop(3))
    assert (result["warnings"], result["simulated"]) == ([], False)


def test_the_three_effects_have_the_same_keys_even_when_missing():
    result = analysed(played(2))
    for variant in result["variants"].values():
        assert len({tuple(variant[effect]) for effect in EFFECTS}) == 1
        assert set(variant["interference"]) >= EFFECT_KEYS
    assert result["variants"]["meschugge-1988"]["stroop_effect"]["ms"] is None
    assert result["variants"]["meschugge-1988"]["conditions"]["nogo"]["mean_rt_ms"] is None
    assert warned(result, "meschugge-1988: no congruent trials, so no Stroop effect")
    assert warned(result, "not the same thing in each variant")
    assert result["simulated"]
    assert warned(result, "Simulated data")


def test_a_condition_without_a_correct_trial_keeps_its_error_cost():
    result = analysed(written(("congruent", 1, 500), ("incongruent", 0, 600)))
    effect = result["variants"]["stroop"]["stroop_effect"]
    assert (effect["ms"], effect["error_cost"]) == (None, 1)
    assert warned(result, "no correct incongruent trial")


def test_a_person_without_one_condition_is_not_in_the_test():
    trials = study(4).query("participant != 'p1' or condition != 'congruent'")
    result = analysed(trials)
    assert result["variants"]["stroop"]["stroop_effect"]["df"] == 2
    assert warned(result, "rests on 3 of 4 participants")


def test_simple_reaction_has_no_effects_and_no_warnings():
    result = analysed(written(("simple", 1, 250), ("simple", 1, 270), variant="simple-rt"))
    assert result["variants"]["simple-rt"]["conditions"]["simple"]["mean_rt_ms"] == 260
    assert result["variants"]["simple-rt"]["interference"]["ms"] is None
    assert result["warnings"] == []


def test_bots_are_left_out_unless_asked_for():
    rows = stroop() + stroop(participant="robo", bot="hard", source="simulated")
    without, including = analysed(rows), analysed(rows, include_bots=True)
    assert (without["variants"]["stroop"]["participants"], without["simulated"]) == (1, False)
    assert warned(without, "48 trials by bots. --include-bots")
    assert not warned(without, "mixed")
    assert (including["variants"]["stroop"]["participants"], including["simulated"]) == (2, True)


def test_a_game_says_which_scores_it_cannot_give():
    result = analysed(played(2, games={"confusion": Confusion(baseline=False)}, starter="p1"))
    assert warned(result, "no baseline trials, so it gives no interference")
    assert result["variants"]["confusion"]["scores"]["kind_difference"]["ms"] is not None


def test_unsure_answers_are_in_no_score_and_hidden_pages_give_no_rt():
    result = analysed(
        written(
            ("neutral", 1, 500),
            ("neutral", None, 900),
            ("neutral", 1, 900, {"flags": "page-hidden"}),
            ("neutral", 0, 900, {"flags": "page-hidden"}),
            source="browser",
        )
    )
    neutral = result["variants"]["stroop"]["conditions"]["neutral"]
    assert (neutral["trials"], neutral["accuracy"], neutral["mean_rt_ms"]) == (3, 2 / 3, 500)
    assert warned(result, "1 unsure answer")
    assert warned(result, "hidden during 2 trials")


@pytest.mark.parametrize(
    ("other", "text"),
    [
        ({"source": "browser"}, "Sources are mixed: browser and window"),
        ({"input": "touch"}, "Inputs are mixed: keyboard and touch"),
        ({"dropped_frames": 1}, "1 session (b): over 5% of onsets were late"),
        ({"planned_onset_ms": 0.0}, "1 session (b): over 5% of onsets were late"),
        ({"timestamp": "poll"}, "1 session (b): responses were timed by polling"),
        ({"flags": "held-key|no-vblank"}, "1 session (b): the display had no vertical blank"),
        ({"flags": "page-hidden"}, "1 session (b): the page was hidden"),
        ({"timestamp": "browser-handler"}, "1 session (b): responses had no time stamp"),
        ({"flags": "slow-frames"}, "timing in 1 session (b): the device showed 40 frames a second"),
        (
            {"flags": "recoloured"},
            "colours in 1 session (b): the browser may have changed the inks",
        ),
    ],
)
def test_doubtful_sessions_are_named(other, text):
    summary = summarise(stroop() + stroop(participant="b", **other))
    assert any(text in str(line) for line in about_sessions(summary.sessions, summary.scored))


def test_timing_quality_by_hand():
    rows = [replace(row, onset_ms=row.planned_onset_ms + 1) for row in stroop()]
    rows[5] = replace(rows[5], onset_ms=rows[5].onset_ms + 48, dropped_frames=3, flags="late-onset")
    (session,) = summarise(rows).sessions.to_dict("records")
    assert (session["onset_delay_mean_ms"], session["onset_delay_max_ms"]) == (2, 49)
    assert (session["late_onsets"], session["dropped_frames"]) == (1, 3)
    assert (session["flags"], session["problems"]) == ("late-onset × 1", "")


def test_unfinished_and_resumed_sessions_are_named():
    trials = frame_of(stroop(3))
    records = {"p1": {"finished": False}, "p2": {"finished": True, "resumes": [{"row": 9}]}}
    result = analysed(
        Reading(
            normalise(trials.assign(file=trials["participant"])),
            (),
            (),
            {k: SessionRecord.of(v) for k, v in records.items()},
        )
    )
    assert warned(result, "1 session (p1) did not finish")
    assert warned(result, "1 session (p2) stopped and was resumed")


def test_the_cards_agree_with_the_json():
    rows = played(3)
    group, people = headlines(summarise(rows)), person_headlines(summarise(rows))
    effect = analysed(rows)["variants"]["confusion-pro"]["interference"]
    headline = group["confusion-pro"]
    assert (headline.ms, list(headline.ci95_ms), headline.participants) == (
        effect["ms"],
        effect["ci95_ms"],
        3,
    )
    own = [row for row in rows if row.participant == "p2"]
    assert {variant: each["p2"] for variant, each in people.items()} == headlines(summarise(own))
    stroop_rows = [row for row in own if row.variant == "stroop"]
    assert people["stroop"]["p2"].accuracy == sum(row.correct for row in stroop_rows) / 48
    assert headlines(summarise([])) == headlines(summarise(stroop(phase="practice"))) == {}


def test_wide_has_a_row_per_participant_and_plain_names():
    rows = played(2) + stroop(participant="001")
    people = wide(summarise(rows)).set_index("participant")
    assert people["simulated"].to_dict() == {"001": False, "p1": True, "p2": True}
    assert all(re.fullmatch(r"[a-z]\w{,63}", name) for name in people.columns)
    own = person_headlines(summarise(rows))["confusion-pro"]["p2"]
    assert people["confusion_pro_interference_ms"]["p2"] == own.ms
    assert pd.isna(people["confusion_pro_interference_ms"]["001"])


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_the_terminal_shows_names_as_text_and_numbers_whole(encoding):
    stream = io.TextIOWrapper(io.BytesIO(), encoding)
    summary = summarise(study(3, effect=-60, variant="[red]é\x1b[2J"))
    print_summary(summary, Console(file=stream, width=40))
    stream.seek(0)
    shown = stream.read()
    assert "[red]" in shown
    assert "\x1b" not in shown
    assert f"{abs(summary.effects['ms'][0]):.2f}" in shown


TRIAL = st.tuples(
    st.sampled_from(["congruent", "neutral", "incongruent", "action", "nogo", "contra"]),
    st.sampled_from([1, 1, 1, 0, None]),
    st.sampled_from([None, 50, 500, 500, 640, 9000]),
    st.fixed_dictionaries(
        {
            name: st.sampled_from(values)
            for name, values in {
                "participant": ["1", "001"],
                "session": ["", "2"],
                "variant": ["a", "b"],
                "rule": ["word", "colour", ""],
                "phase": ["test", "test", "practice"],
            }.items()
        }
    ),
)


@given(st.lists(TRIAL, min_size=1, max_size=25), st.sampled_from(["none", "fixed", "sd", "mad"]))
@settings(max_examples=3)
@pytest.mark.filterwarnings("error")
def test_any_scrap_of_data_is_analysed_and_every_trial_accounted_for(trials, trim):
    summary = summarise(written(*trials), Options(trim=trim), resample=True)
    result = json.loads(json.dumps(as_json(summary), allow_nan=False))
    tables = {name: table(summary, name) for name in TABLES}
    assert tables["trial_status"]["trials"].sum() == len(trials)
    for name, variant in result["variants"].items():
        if any(variant[effect]["ms"] is None for effect in EFFECTS):
            assert any(
                name in re.findall(r"\w+", str(line).split(":")[0]) for line in gaps(summary)
            )


def test_the_caveat_on_variants_names_meschugge_only_if_it_was_played():
    assert warned(analysed(played(2)), "In Meschugge")
    tasks = pd.concat([study(6, 20, variant=name) for name in "ab"])
    warnings = " ".join(as_json(summarise(tasks))["warnings"])
    assert "not the same thing" in warnings and "Meschugge" not in warnings
