import pytest

from strooplab.data.readers.core.options import ReadOptions, load_options, save_options
from strooplab.errors import StrooplabError
from support.command import ROOT
from support.trial_files import many, own_rows, own_text, plain, save

EVERYTHING = ReadOptions(
    columns={"rt": ["a.rt", "b.rt"], "session": ""},
    levels={"congruent": "*same*", "incongruent": ["1", "2"]},
    keep={"trials.thisN": "*"},
    drop={"response": "Ctrl+'Q'", "Größe": 'a "b" \\'},
    header=("a.rt", "b.rt"),
    unit="s",
    name_pattern="P{participant}",
    separator="tab",
    decimal=",",
    encoding="cp1251",
    sheet="raw",
    variant="stroop-reverse",
    strict=True,
)


def test_options_survive_their_file_which_is_never_replaced(tmp_path):
    for _ in range(2):
        save_options(EVERYTHING, tmp_path / "o.toml")
    with pytest.raises(StrooplabError, match="exists"):
        save_options(ReadOptions(), tmp_path / "o.toml")
    assert load_options(tmp_path / "o.toml") == EVERYTHING


def test_the_frozen_options_file_opens():
    assert load_options(ROOT / "tests/frozen/reading-options-1.toml") == EVERYTHING


def test_flags_go_over_the_file():
    merged = ReadOptions(unit="ms", levels={"congruent": "c"}).over(EVERYTHING)
    assert (merged.unit, merged.sheet) == ("ms", "raw")
    assert merged.levels == {"congruent": ("c",), "incongruent": ("1", "2")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('units = "s"', "Did you mean 'unit'"),
        ('unit = "min"', "no unit 'min'"),
        ("unit = 3", "must be text"),
        ("unit =", "line 1|end of document"),
        ("format = 2", "Update"),
        ('encoding = "base64"', "no encoding"),
        ('name_pattern = "{subject}"', "no part of a name 'subject'"),
        ('name_pattern = "P1"', "needs {participant}"),
        ("[levels]\ncongruant = 0", "Did you mean 'congruent'"),
        ('[columns]\npartcipant = "x"', "Did you mean 'participant'"),
        ('[keep]\ntrials.thisN = "*"', "needs quotes"),
    ],
)
def test_a_wrong_option_is_refused(tmp_path, text, message):
    with pytest.raises(StrooplabError, match=f"o.toml: .*({message})"):
        load_options(save(tmp_path / "o.toml", text))


def test_filters_know_roles_and_name_their_mistakes(read_file):
    rows = plain(subject="a") + plain(subject="b")
    assert set(read_file(rows, drop={"participant": "A"}).trials["participant"]) == {"b"}
    assert read_file(rows, drop={"subject": "c"}).warnings == ("No row has 'c' in 'subject'.",)
    with pytest.raises(StrooplabError, match="Did you mean 'subject'"):
        read_file(rows, keep={"subjekt": "a"})
    with pytest.raises(StrooplabError, match="16 rows by --keep subject=c"):
        read_file(rows, keep={"subject": "c"})


def test_practice_under_a_name_of_ones_own(read_file):
    rows = plain(teil="A") + plain(teil="B", RT=700)
    reading = read_file(rows, columns={"phase": "teil"}, levels={"practice": "a"})
    assert list(reading.trials["rt_ms"]) == [700] * 8


def test_filters_work_on_our_own_files(read_file):
    text = own_text(own_rows() + own_rows(variant="stroop-reverse"))
    assert len(read_file(text, keep={"variant": "stroop"}).trials) == 10


def test_a_value_may_not_have_two_levels(read_file):
    with pytest.raises(StrooplabError, match="both congruent and incongruent"):
        read_file(plain(), levels={"congruent": "*congruent", "incongruent": "in*"})


def test_the_variant_of_files_that_name_none(read_file):
    assert set(read_file(plain(), variant="numerical").trials["variant"]) == {"numerical"}
    assert set(read_file(own_text(), variant="numerical").trials["variant"]) == {"stroop"}


@pytest.mark.parametrize("keyword", ["keep", "drop"])
def test_each_value_of_a_filter_that_no_row_has_is_named(read_file, keyword):
    rows = many(20, 1, subject="ann") + many(20, 2, subject="ben")
    reading = read_file(rows, **{keyword: {"subject": ["ann", "bne"]}})
    assert reading.warnings == ("No row has 'bne' in 'subject'.",)
