import json
import shutil
from collections import Counter

import pytest

from strooplab.errors import StrooplabError
from strooplab.experiments.session.recording import resume, start
from strooplab.store.row import COLUMNS
from support.command import ROOT
from support.sessions import rows_of, run
from support.studies import ITEM_PART, study_in

GROUPS = """
groups = ["a", "b", "c"]
counterbalance = ["order"]
trials = 4
practice = 0
[[part]]
variant = "confusion"
factors = { Load = "low" }
[[part]]
variant = "meschugge-2009"
factors = { load = 2 }
[[part]]
variant = "stroop"
group = "c"
"""


def begun(study, folder, *args, **more):
    recording = start(study, folder, *args, **more)
    recording.file.close()
    return recording


def test_groups_are_random_balanced_and_each_has_every_order(tmp_path):
    study = study_in(tmp_path, GROUPS.replace('group = "c"', ""))
    plans = [begun(study, tmp_path / "out").plan for _ in range(18)]
    for done in (6, 12, 18):
        assert set(Counter(plan.group for plan in plans[:done]).values()) == {done // 3}
    assert len({(plan.group, *(t.variant.name for t in plan.tasks)) for plan in plans}) == 18
    again = [begun(study, tmp_path / "again").plan.group for _ in range(18)]
    assert again != [plan.group for plan in plans]


def test_a_returning_person_keeps_the_group_and_a_newcomer_fills_a_gap(tmp_path):
    study, out = study_in(tmp_path, GROUPS), tmp_path / "out"
    first = [begun(study, out) for _ in range(6)]
    assert begun(study, out, "P002").plan.allotment == first[1].plan.allotment
    other = next(group for group in "abc" if group != first[1].plan.group)
    with pytest.raises(StrooplabError, match="P002 is already in the group"):
        start(study, out, "P002", group=other)
    first[3].file.discard()
    assert begun(study, out).plan.allotment == first[3].plan.allotment


def test_named_groups_must_be_named(tmp_path):
    study = study_in(tmp_path, f'assign = "named"\n{GROUPS}')
    with pytest.raises(StrooplabError, match="name the group with"):
        start(study, tmp_path / "out")
    with pytest.raises(StrooplabError, match="there is no group 'd'"):
        start(study, tmp_path / "out", group="d")
    assert begun(study, tmp_path / "out", group="B").who.participant == "P001"


@pytest.mark.parametrize(("group", "tasks"), [("a", 2), ("c", 3)])
def test_factors_are_columns_before_the_last(tmp_path, group, tasks):
    _, rows = run(start(study_in(tmp_path, GROUPS), tmp_path / "out", group=group))
    assert list(rows[0]) == [*COLUMNS[:-1], "load", "group", "order", "format"]
    assert [row["load"] for row in rows] == ["low"] * 4 + ["2"] * 4 + [""] * 4 * (tasks - 2)
    order = " > ".join(["confusion low", "meschugge-2009 2", "stroop"][:tasks])
    assert {(row["group"], row["order"]) for row in rows} == {(group, order)}


def test_a_stopped_session_resumes_without_its_item_file(tmp_path):
    study = study_in(tmp_path, f'groups = ["a", "b"]\npractice = 2\n{ITEM_PART}')
    _, whole = run(start(study, tmp_path / "out", seed=1))
    (path,) = (tmp_path / "out").glob("*.csv")
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:31]))
    (tmp_path / "items.csv").unlink()
    _, rows = run(resume(path))
    columns = ("shown", "colour", "condition", "pc", "group")
    assert [[row[c] for c in columns] for row in rows] == [[r[c] for c in columns] for r in whole]
    assert len(json.loads(path.with_suffix(".json").read_text())["protocol"]["item_tables"]) == 1


STROOP = '[[part]]\nvariant = "stroop"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (STROOP + "factors = { Condition = 1 }", "is the name of a column of strooplab's own"),
        (STROOP + "factors = { order = 1 }", "is the name of a column of strooplab's own"),
        (STROOP + 'factors = { a = "=1+A1" }', "a spreadsheet would run it"),
        (ITEM_PART + "factors = { pc = 1 }", "gets the factor 'pc' from two places"),
        (f'groups = ["a", "b"]\n{STROOP}group = "c"', "the unknown group 'c'"),
        (f'groups = ["a", "b"]\n{STROOP}group = "a"', "the group 'b' has no part"),
        (f'groups = ["a", "A"]\n{STROOP}', "two or more different groups"),
        (f'{ITEM_PART}[analysis]\nwithin = ["condition", "pcc"]', "Did you mean 'pc'"),
        (ITEM_PART.replace("stroop", "confusion"), "'items' is for a Stroop part"),
        (ITEM_PART + "shares = { congruent = 1 }", "cannot have 'shares'"),
        (ITEM_PART + 'rotate = "set"', "items.csv has no such column"),
        (f'{STROOP}{STROOP}word_language = "de"', "differ in 'word_language'"),
        (STROOP + "soa_ms = -300\nexposure_ms = 200", "ends the stimulus at 200 ms"),
        ('[[part]]\nvariant = "confusion"\nsoa_ms = 100', "only a Stroop part"),
        (STROOP + 'legend = "none"\ninput = "pointer"', "needs its legend"),
        (STROOP + "marker = { congruant = 5 }", "Did you mean 'congruent'"),
        (f'background = "#ffe020"\n{STROOP}', "'yellow' is too like the background"),
    ],
)
def test_a_design_that_cannot_be_meant_is_refused(tmp_path, text, message):
    with pytest.raises(StrooplabError) as refusal:
        study_in(tmp_path, text)
    assert message in str(refusal.value)


def test_a_stored_session_with_items_and_groups_resumes(tmp_path):
    shutil.copytree(ROOT / "tests" / "frozen" / "items-1", tmp_path / "out")
    (path,) = (tmp_path / "out").glob("*.csv")
    before = rows_of(path)
    _, rows = run(resume(path))
    assert (len(before), rows[:20], len(rows)) == (20, before, 2 + 96)
    tests = Counter((r["pc"], r["condition"], r["soa_ms"]) for r in rows if r["phase"] == "test")
    assert (sorted(tests.values()), {row["group"] for row in rows}) == ([12, 12, 36, 36], {"b"})
