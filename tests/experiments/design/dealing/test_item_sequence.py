from collections import Counter, defaultdict
from itertools import groupby, pairwise
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strooplab.errors import StrooplabError
from strooplab.experiments.design.plan import make_plan
from support.dealing import rows_dealt
from support.studies import COLOURS, ITEM_PART, study_in


def spread(rows, *columns):
    """By how much any value's count differs between two blocks."""
    counts = Counter((tuple(row[c] for c in columns), row["block"]) for row in rows)
    blocks = {block for _, block in counts}
    tallies = [[counts[value, block] for block in blocks] for value, _ in counts]
    return max(max(tally) - min(tally) for tally in tallies)


@settings(max_examples=25)
@given(
    counts=st.lists(st.integers(1, 9), min_size=2, max_size=6),
    blocks=st.sampled_from([1, 2, 4]),
    repeats=st.sampled_from(["matched", "none", "free"]),
    seed=st.integers(0, 1000),
)
def test_counts_are_exact_and_even_over_blocks(tmp_path_factory, counts, blocks, repeats, seed):
    due = {(f"W{i}", ink): count for i, count in enumerate(counts) for ink in COLOURS}
    table = "text,ink,count\n" + "".join(f"{w},{ink},{n}\n" for (w, ink), n in due.items())
    keys = {"practice": 0, "block_size": max(4 * sum(counts) // blocks, 4), "repeats": repeats}
    rows = rows_dealt(make_plan(study_in(tmp_path_factory.mktemp("s"), items=table, **keys), seed))
    assert Counter((row["shown"], row["colour"]) for row in rows) == due
    if len(set(Counter(row["block"] for row in rows).values())) == 1:
        assert spread(rows, "shown", "colour") <= 1
        assert spread(rows, "shown") <= 2
    longest = max(len(list(run)) for _, run in groupby(row["expected"] for row in rows))
    assert longest <= (1 if repeats == "none" else 3)


def test_each_word_of_an_emotional_stroop_comes_twelve_times(tmp_path):
    words = [(f"{kind}{i}".upper(), kind) for kind in ("sad", "plain") for i in range(8)]
    table = "text,ink,count,category\n"
    table += "".join(f"{word},{ink},3,{kind}\n" for word, kind in words for ink in COLOURS)
    rows = rows_dealt(make_plan(study_in(tmp_path, items=table, practice=0), 1))
    assert set(Counter(row["shown"] for row in rows).values()) == {12}
    assert (spread(rows, "shown"), spread(rows, "category")) == (0, 0)
    assert spread(rows, "colour") <= 2
    assert not any(
        a["shown"] == b["shown"] and a["colour"] == b["colour"] for a, b in pairwise(rows)
    )


def test_the_key_repeats_equally_often_in_every_cell(tmp_path):
    study, repeated = study_in(tmp_path, practice=0), defaultdict(list)
    for seed in range(80):
        for a, b in pairwise(rows_dealt(make_plan(study, seed))):
            if a["block"] == b["block"]:
                repeated[b["condition"], b["pc"]].append(a["expected"] == b["expected"])
    rates = list(map(mean, repeated.values()))
    assert (len(rates), max(rates) - min(rates) < 0.02, min(rates) > 1 / 8) == (4, True, True)


def test_other_lengths_come_near_the_counts_with_a_warning(tmp_path):
    assert study_in(tmp_path, trials=192).warnings == ()
    study = study_in(tmp_path, trials=16, practice=0)
    assert "sum to 96, so 16 trials" in str(study.warnings[0])
    counts = Counter((r["condition"], r["pc"]) for r in rows_dealt(make_plan(study, 1)))
    assert sorted(counts.values()) == [2, 2, 6, 6]


def test_sets_rotate_over_people_and_over_parts_that_share_a_table(tmp_path):
    table = "text,ink,list\n" + "".join(
        f"{text},{ink},{name}\n"
        for text, name in (("A", 1), ("B", 2), ("X", ""))
        for ink in COLOURS
    )
    parts = "".join(f'{ITEM_PART}rotate = "list"\nfactors = {{ t = {t} }}\n' for t in (1, 2))
    study = study_in(tmp_path, f'counterbalance = ["order"]\n{parts}', table, practice=0)
    seen = [
        (rows[0]["order"], {(r["t"], r["list"], r["shown"]) for r in rows if r["shown"] != "X"})
        for rows in (rows_dealt(make_plan(study, 1, number)) for number in range(1, 5))
    ]
    one, two = {("1", "1", "A"), ("2", "2", "B")}, {("1", "2", "B"), ("2", "1", "A")}
    assert seen == [("1 > 2", one), ("2 > 1", one), ("1 > 2", two), ("2 > 1", two)]


def test_items_that_cannot_be_ordered_are_refused(tmp_path):
    with pytest.raises(StrooplabError, match="no order of these 21 items"):
        make_plan(study_in(tmp_path, items="text,ink,count\nA,red,20\nB,blue,1", practice=0))
