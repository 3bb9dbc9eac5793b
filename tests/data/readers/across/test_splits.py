"""Columns, counts and files that split the trials into parts which should not be pooled unseen."""

import pytest

from strooplab.data.readers import ReadOptions, Refusal
from support.reading import read
from support.trial_files import many, save, table


def counting(n):
    return n + 1


def people(reading):
    return reading.trials["participant"].nunique()


@pytest.mark.parametrize(
    ("column", "values", "slower"),
    [
        ("stroop_type", ("stroop", "reverse"), 1),
        ("kind", ("stroop", "flanker"), 1),
        ("task", ("A", "B"), 1.4),
    ],
)
def test_two_tasks_stop_the_reading_and_each_remedy_does_as_it_says(
    read_file, column, values, slower
):
    rows = many(40, 1, **{column: values[0]}) + many(30, 2, slower, **{column: values[1]})
    with pytest.raises(Refusal, match=f"'{column}' names several tasks") as raised:
        read_file(rows)
    one, apart, pooled = raised.value.remedies
    assert set(one.values) == set(values)
    assert len(read_file(rows, **one.keywords(values[0])).trials) == 40
    variants = read_file(rows, **apart.keywords(column)).trials["variant"]
    assert variants.value_counts().to_dict() == {values[0]: 40, values[1]: 30}
    assert len(read_file(rows, **pooled.keywords("*")).trials) == 70


@pytest.mark.parametrize("mixed", [False, True])
def test_a_column_of_any_name_that_goes_with_much_longer_times(read_file, mixed):
    fast, slow = many(40, 1, xq="a"), many(40, 2, 1.4, xq="b")
    rows = [row for pair in zip(fast, slow, strict=True) for row in pair] if mixed else fast + slow
    (warning,) = read_file(rows).warnings
    assert "longer where 'xq' is 'b' than where it is 'a'" in warning
    assert "--keep xq=VALUE" in warning


def test_a_part_that_is_almost_always_wrong(read_file):
    (warning,) = read_file(many(30, 1, phase=1, acc=0) + many(30, 2, phase=2)).warnings
    assert "0% of the answers are right where 'phase' is '1'" in warning


@pytest.mark.parametrize("rt", ["RT", "rt_ms"])
@pytest.mark.parametrize(("column", "first", "rest"), [("block", 0, 1), ("block", 1, 2)])
def test_a_short_first_block_may_be_practice(read_file, rt, column, first, rest):
    rows = many(6, 1, **{column: first}) + many(24, 2, **{column: rest})
    ours = {"subject": "participant", "acc": "correct", "RT": rt}
    rows = [{ours.get(name, name): cell for name, cell in row.items()} for row in rows]
    (warning,) = read_file(rows).warnings
    assert f"--drop {column}={first}." in warning
    assert read_file(rows, drop={column: first}).warnings == ()


def test_people_in_an_unknown_column_of_codes(read_file):
    rows = [
        r for n in range(3) for r in many(20, n, subject=None, trial=counting, SonaCode=f"R{n}")
    ]
    assert people(read_file(rows)) == 3


def test_jspsych_results_that_do_not_begin_at_0(read_file):
    columns = {"subject": None, "trial_index": lambda n: n + 11, "time_elapsed": counting}
    assert people(read_file([row for n in range(3) for row in many(20, n, **columns)])) == 3


def test_a_count_that_restarts_with_an_unknown_column_needs_a_choice(read_file):
    rows = [row for n in range(3) for row in many(20, n, subject=None, trial=counting, wer=n)]
    with pytest.raises(Refusal, match="starts again where 'wer' changes") as raised:
        read_file(rows)
    found = [people(read_file(rows, **each.keywords("wer"))) for each in raised.value.remedies]
    assert found == [3, 1, 1]


@pytest.mark.parametrize(
    ("columns", "said"), [({}, "20 numbers occur once more"), ({"date": 0}, "'date'")]
)
def test_a_count_that_restarts_under_one_participant(read_file, columns, said):
    rows = [r for n in (1, 2) for r in many(20, n, trial=counting, **dict.fromkeys(columns, n))]
    (warning,) = read_file(rows).warnings
    assert "starts again" in warning
    assert said in warning


@pytest.mark.parametrize("seed", range(10))
def test_an_ordinary_study_raises_no_alarm(read_file, seed):
    """People and groups differ greatly, people learn, and blocks count their own trials."""
    rows = [
        row
        for person in range(1 + seed % 4)
        for block in range(3)
        for row in many(
            24,
            f"{seed}/{person}/{block}",
            (1 + person / 2) * (1.25 - block / 8),
            subject=person,
            group=person % 2,
            block=block,
            trial=counting,
            hand=lambda n: n % 3,
        )
    ]
    assert read_file(rows).warnings == ()
    assert read_file(sorted(rows, key=lambda row: row["condition"])).warnings == ()


def write_files(folder, names, **columns):
    for seed, name in enumerate(names):
        own = {key: values[seed] for key, values in columns.items()}
        save(folder / f"{name}.csv", table(many(20, seed, **own)))


def test_numbered_files_that_reuse_a_number_are_different_people(tmp_path):
    write_files(tmp_path, [f"subject-{n}" for n in range(4)], subject="1212")
    reading = read([tmp_path])
    assert people(reading) == 4
    assert "each is taken as another person" in reading.warnings[0]


def test_other_files_that_reuse_a_number_need_a_choice(tmp_path):
    write_files(tmp_path, ["ann", "ben", "cy", "di"], subject="1212")
    with pytest.raises(Refusal, match="same participant") as raised:
        read([tmp_path])
    options = [ReadOptions(**each.keywords(*each.values)) for each in raised.value.remedies]
    found = [read([tmp_path], each).trials for each in options]
    assert [trials["participant"].nunique() for trials in found] == [4, 2, 2]
    assert [trials["session"].nunique() for trials in found] == [1, 4, 1]


def test_a_file_for_each_block_is_one_session(tmp_path):
    write_files(tmp_path, "abc", block="123")
    reading = read([tmp_path])
    assert (people(reading), reading.warnings) == (1, ())


def test_a_file_with_far_longer_times_is_named(tmp_path):
    write_files(tmp_path, "abc", subject="abc")
    save(tmp_path / "d.csv", table(many(20, 9, 10, subject="d")))
    (warning,) = read([tmp_path]).warnings
    assert "d.csv: its typical time is" in warning


def test_a_file_that_is_read_another_way_is_named(tmp_path):
    write_files(tmp_path, "abc", subject="abc")
    save(tmp_path / "d.csv", table(many(20, 9, subject="d")).replace("RT", "latency"))
    (warning,) = read([tmp_path]).warnings
    assert "d.csv: its RT is from 'latency'" in warning


def test_files_named_after_another_task_are_left_out(tmp_path):
    write_files(tmp_path, ["a_stroop", "a_flanker", "b_stroop", "b_flanker"], subject="aabb")
    reading = read([tmp_path])
    assert len(reading.trials) == 40
    assert "another task" in reading.warnings[0]


def test_an_odd_file_does_not_stop_its_folder(tmp_path):
    write_files(tmp_path, "ab", subject="ab")
    shifted = many(20, 9, subject="c", condition=lambda n: ("ROT", "BLAU")[n % 2])
    save(tmp_path / "c.csv", table(shifted))
    reading = read([tmp_path])
    assert people(reading) == 2
    assert "c.csv: left out" in reading.warnings[0]
    assert "--level" not in reading.warnings[0]


def test_another_task_of_a_data_set_is_blamed_and_not_its_codes(tmp_path):
    save(tmp_path / "dataset_description.json", "{}")
    for task, columns in (("Tower", {"condition": lambda n: n % 2}), ("stroop", {})):
        rows = many(20, subject=None, RT=None, response_time=lambda n: 0.5 + n % 7 / 50, **columns)
        save(tmp_path / f"sub-01/func/sub-01_task-{task}_events.tsv", table(rows, "\t"))
    with pytest.raises(Refusal, match=r"--keep task=stroop\.$"):
        read([tmp_path])
    assert len(read([tmp_path], ReadOptions(keep={"task": "stroop"})).trials) == 20


def test_named_parts_are_reported_also_after_one_is_dropped(read_file):
    rows = [r for n, part in enumerate(["t", "ink", "name"]) for r in many(24, n, trial_type=part)]
    (warning,) = read_file(rows, drop={"trial_type": "t"}).warnings
    assert "'ink' (24) and 'name' (24) in 'trial_type' are pooled" in warning


def test_two_samples_that_are_numbered_alike_are_not_offered_as_two_people(tmp_path):
    for name in ("e1", "e2"):
        rows = [row for who in range(3) for row in many(20, f"{name}{who}", subject=who)]
        save(tmp_path / f"{name}.csv", table(rows))
    with pytest.raises(Refusal, match="read each file alone") as raised:
        read([tmp_path])
    assert ("",) not in [remedy.values for remedy in raised.value.remedies]
