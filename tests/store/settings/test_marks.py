"""Every protocol key describes itself, and no marked difference is pooled without a word."""

import json
from dataclasses import replace

import pytest

from strooplab.analysis.results.summary import summarise
from strooplab.analysis.trend.setups import setup_of
from strooplab.errors import StrooplabError
from strooplab.experiments.design.study import load_study, restored, stored
from strooplab.store.homework_tasks import ClassTasks
from strooplab.store.record import SessionRecord
from strooplab.store.settings.comparing import every_setting
from strooplab.store.settings.described import FREE, SETUP, TASK
from strooplab.store.settings.protocol import Part
from strooplab.store.settings.stored import stored_parts
from support.command import ROOT
from support.report import warnings_of
from support.trials import reading_of, simulated

SCREEN = "screen = { viewing_distance_cm = 60, width_cm = 50, letter_height_deg = %s }"
CONTRA, CONFUSION = "meschugge-1988", "confusion-action"
ITEMS = "text,ink,set\nCUP,red,a\nDOG,blue,a\nHAT,red,b\nPEN,blue,b\n"
# For each marked key: a variant that has a use for it, and two ways to write it.
UNLIKE = {
    "trials": ("stroop", "trials = 24", "trials = 48"),
    "block_size": ("stroop", "", "block_size = 12"),
    "shares": ("stroop", "", "shares = { congruent = 1, neutral = 2, incongruent = 3 }"),
    "repeats": ("stroop", "", "repeats = 'none'"),
    "order": ("stroop", "items = 'a.csv'", "items = 'a.csv'\norder = 'fixed'"),
    "time_limit_s": ("stroop", "time_limit_s = 20", "time_limit_s = 30"),
    "points": ("stroop", "points = { wrong = -1 }", "points = { wrong = -2 }"),
    "feedback_ms": ("stroop", "", "feedback_ms = 900"),
    "onset_interval_ms": ("stroop", "", "onset_interval_ms = { choices = [4000, 6000] }"),
    "stimulus_stays": ("stroop", "", "stimulus_stays = true"),
    "scanner": ("stroop", "", "scanner = { trigger = '5', tr_ms = 2000 }"),
    "feedback": ("stroop", "", "feedback = 'always'"),
    "fixation_ms": ("stroop", "fixation_ms = 100", "fixation_ms = 2000"),
    "gap_ms": ("stroop", "gap_ms = 0", "gap_ms = 900"),
    "deadline_ms": ("stroop", "", "deadline_ms = 1500"),
    "nogo_ms": (CONTRA, "", "nogo_ms = 900"),
    "call_ms": (CONTRA, "", "call_ms = 0"),
    "keys": ("stroop", "", "keys = ['a', 's', 'k', 'l']"),
    "legend": ("stroop", "", "legend = 'words'"),
    "input": ("stroop", "", "input = 'keyboard'"),
    "word_language": ("stroop", "", "word_language = 'fr'"),
    "soa_ms": ("stroop", "", "soa_ms = 100"),
    "exposure_ms": ("stroop", "", "exposure_ms = 200"),
    "neutral": ("stroop", "", "neutral = 'words'"),
    "settings": (
        "stroop",
        "",
        "settings = { baseline = false }",
    ),
    "items": ("stroop", "items = 'a.csv'", "items = 'b.csv'"),
    "rotate": ("stroop", "items = 'a.csv'", "items = 'a.csv'\nrotate = 'set'"),
    "factors": ("stroop", "factors = { load = 'low' }", "factors = { load = 'high' }"),
    "language": ("stroop", "", "language = 'de'"),
    "background": ("stroop", "", "background = '#000000'"),
    "palette": ("stroop", "", "palette = 'colour-blind'"),
    "font": ("stroop", "", "font = 'own.ttf'"),
    "colours": ("stroop", "", "colours = { red = '#ff2020' }"),
    "words": ("stroop", "", "words = { red = 'ROSE' }"),
    "unrelated_words": (
        "stroop",
        "neutral = 'words'",
        "neutral = 'words'\nunrelated_words = ['CUP']",
    ),
    "texts": ("stroop", "", "texts = { 'fillers.unrelated' = 'CUP' }"),
    "screen": ("stroop", "", SCREEN % 1),
    "screen.letter_height_deg": ("stroop", SCREEN % 1, SCREEN % 2),
    "voice": ("stroop", "", "voice = {}"),
    "voice.card_and_call": (CONFUSION, "voice = {}", "voice = { card_and_call = true }"),
    "voice.silent": (CONFUSION, "voice = {}", "voice = { silent = [] }"),
}
IN_COLUMNS = {"soa_ms", "exposure_ms", "factors"}


@pytest.fixture
def study(tmp_path):
    (tmp_path / "a.csv").write_text(ITEMS)
    (tmp_path / "b.csv").write_text(ITEMS.replace("CUP", "WAR"))

    def load(variant, *parts, top=""):
        text = "".join(f"\n[[part]]\nvariant = '{variant}'\n{part}" for part in parts)
        (tmp_path / "study.toml").write_text(top + text)
        return load_study(str(tmp_path / "study.toml"))

    return load


def unworded(session):
    return [replace(row, shown="") for row in session.rows]


def analysed(variant, *studies):
    """The same simulated trials, recorded as each of these studies."""
    sessions = simulated(variant, len(studies), trials=24, practice=0)
    records = (own.record.changed(**stored(s)) for own, s in zip(sessions, studies, strict=True))
    pairs = zip(sessions, records, strict=True)
    return summarise(
        reading_of([replace(own, record=record, rows=unworded(own)) for own, record in pairs])
    )


def test_every_key_has_a_label_a_help_and_a_mark():
    for setting in every_setting().values():
        assert str(setting.label)
        assert str(setting.help).endswith(".")
    marked = {key for key, setting in every_setting().items() if setting.pooling > FREE}
    assert marked - {"variant"} == UNLIKE.keys()


@pytest.mark.parametrize("key", UNLIKE)
def test_sessions_are_kept_apart_as_far_as_the_mark_says(study, key):
    (variant, *ways), level = UNLIKE[key], every_setting()[key].pooling
    is_part = key in Part.model_fields
    studies = [study(variant, way) if is_part else study(variant, "", top=way) for way in ways]
    first, second = (SessionRecord.of(stored(each)) for each in studies)
    assert len({setup_of(record, variant, "", "", []) for record in (first, second)}) == 2
    named = {name for setup in analysed(variant, *studies).setups for name in setup.differs_in}
    assert (key.partition(".")[0] in named) == (level >= SETUP)
    # The language of the instructions is also that of the words, unless a part says otherwise.
    assert bool(ClassTasks([first]).placed(second, {})[1]) == (level == TASK or key == "language")
    assert ClassTasks([second]).placed(second, {})[1] == {}


@pytest.mark.parametrize("key", [key for key in UNLIKE if key in Part.model_fields])
def test_unlike_parts_are_refused_or_warned_of(study, key):
    (variant, *ways), setting = UNLIKE[key], every_setting()[key]
    if setting.refused:
        with pytest.raises(StrooplabError, match=f"differ in .*'{key}'"):
            study(variant, *ways)
        return
    loaded = study(variant, *ways)
    assert restored(json.loads(json.dumps(stored(loaded))), "").tasks == loaded.tasks
    is_pooled = setting.pooling >= SETUP and key not in IN_COLUMNS
    for warnings in (loaded.warnings, warnings_of(analysed(variant, loaded))):
        assert any(f"differ in '{key}'" in str(each) for each in warnings) == is_pooled


def test_parts_that_a_name_a_factor_or_their_groups_tell_apart_get_no_warning(study):
    other = "feedback = 'always'\n"
    assert not study("stroop", "", f"{other}name = 'b'").warnings
    assert not study("stroop", "factors = { a = 1 }", f"{other}factors = {{ a = 2 }}").warnings
    assert not study(
        "stroop", "group = 'a'", f"{other}group = 'b'", top="groups = ['a', 'b']"
    ).warnings


def test_a_groups_own_part_is_pooled_with_everybodys(study):
    loaded = study("stroop", "", "group = 'a'\nlegend = 'words'", top="groups = ['a', 'b']")
    assert [each.key for each in loaded.warnings] == ["design.parts_will_pool"]


def test_one_person_with_the_same_keys_in_two_orders_is_warned_of(study):
    (warning,) = study("stroop", "", "keys = ['k', 'j', 'f', 'd']").warnings
    assert "differ in 'keys'" in str(warning)


def test_sessions_whose_parts_swap_their_settings_differ(study):
    low, high, other = "factors = { a = 1 }\n", "factors = { a = 2 }\n", "feedback = 'never'"
    studies = study("stroop", low + other, high), study("stroop", low, high + other)
    assert {setup.differs_in for setup in analysed("stroop", *studies).setups} == {("feedback",)}


def test_every_frozen_session_has_typed_parts_also_with_a_later_key():
    contents = [json.loads(path.read_bytes()) for path in (ROOT / "tests/frozen").rglob("*.json")]
    sessions = [each for each in contents if {"protocol", "table"} & {*each}]
    assert len(sessions) > 8
    for content in sessions:
        content.get("protocol", {})["later_key"] = 1
        assert stored_parts(SessionRecord.of(content))
