from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strooplab.app.audit.design_checks import design_checks
from strooplab.errors import StrooplabError
from strooplab.experiments.design.plan import make_plan
from strooplab.experiments.design.study import load_study

INKS = ("red", "blue", "yellow", "green")


def study_of(folder, rows, keys=""):
    (folder / "items.csv").write_text("\n".join(rows))
    (folder / "s.toml").write_text(f'[[part]]\nvariant = "stroop"\nitems = "items.csv"\n{keys}')
    return load_study(str(folder / "s.toml"))


def texts(study, seed):
    return [
        [t.stimulus.item.text for t in block] for block in make_plan(study, seed).blocks(0, "test")
    ]


def test_a_fixed_order_is_the_written_one_for_everyone(tmp_path):
    rows = ["text,ink,count", *(f"W{i},{INKS[i % 4]},{1 + (i == 2)}" for i in range(5))]
    study = study_of(tmp_path, rows, 'order = "fixed"\nblock_size = 4\ntrials = 8')
    assert (
        texts(study, 1) == texts(study, 2) == [["W0", "W1", "W2", "W2"], ["W3", "W4", "W0", "W1"]]
    )


@settings(max_examples=30)
@given(st.lists(st.integers(1, 5), min_size=3, max_size=9), st.integers(4, 12), st.integers(1, 3))
def test_chunks_stay_whole_and_in_order_and_no_break_cuts_one(
    tmp_path_factory, sizes, block, count
):
    chunks = [[f"C{c}N{n}" for n in range(size)] for c, size in enumerate(sizes)]
    cells = ((text, c) for c, chunk in enumerate(chunks) for text in chunk)
    rows = [f"{text},{INKS[i % 4]},{c},{count}" for i, (text, c) in enumerate(cells)]
    study = study_of(
        tmp_path_factory.mktemp("s"), ["text,ink,chunk,count", *rows], f"block_size = {block}"
    )
    seen = Counter()
    for left in texts(study, 1):
        while left:
            chunk = next(each for each in chunks if left[: len(each)] == each)
            seen[chunk[0]], left = seen[chunk[0]] + 1, left[len(chunk) :]
    assert seen == {chunk[0]: count for chunk in chunks}


def test_every_probe_of_negative_priming_is_what_its_label_says():
    study = load_study("negative-priming")
    assert texts(study, 1) != texts(study, 2)
    for block in make_plan(study, 1).blocks(0, "test"):
        for prime, probe in zip(block[::2], block[1::2], strict=True):
            a, b, label = prime.stimulus, probe.stimulus, dict(probe.extra)
            assert (label["role"], b.colour == a.word) == ("probe", label["priming"] != "control")
            assert len({a.word, a.colour, b.word, b.colour}) == 3 + (label["priming"] == "control")


def test_the_audit_judges_a_fixed_order(tmp_path):
    congruent = [f"{ink},{ink}" for ink in INKS] * 6
    clashing = [f"{INKS[i - 1]},{ink}" for i, ink in enumerate(INKS)] * 6
    checks = design_checks(
        study_of(tmp_path, ["text,ink", *congruent, *clashing], 'order = "fixed"')
    )
    position = checks.effects[0].measures["position"]
    assert (checks.passed, position.remark.key) == (False, "audit.advice.written_position")
    assert [each.key for each in checks.variants["stroop"].warnings] == ["audit.foretold"]


def test_an_order_needs_items_and_a_chunk_one_count(tmp_path):
    with pytest.raises(StrooplabError, match="'order'"):
        load_study("stroop", {"order": "fixed"})
    with pytest.raises(StrooplabError, match="chunk 'a' differ"):
        study_of(tmp_path, ["text,ink,chunk,count", "A,red,a,1", "B,blue,a,2"])


def test_a_column_that_looks_as_if_it_changed_the_stimulus_gets_a_warning(tmp_path):
    rows = ["text,ink,Image,position,valence", "A,red,a.png,left,good", "B,blue,b.png,right,bad"]
    assert [each.values["column"] for each in study_of(tmp_path, rows).warnings] == [
        "image",
        "position",
    ]
