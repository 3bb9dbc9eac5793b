"""However a study's table is arranged, it gives the same result or a message, never another."""

from random import Random

import pytest

from strooplab.errors import StrooplabError
from support.trial_files import many

PEOPLE, TRIALS = 3, 24
SHAPES = {
    "named": ("subject", "trial", {}),
    "coded": ("ResponseId", "trial_index", {}),
    "oddly named": ("who", "trial", {}),
    "jsPsych": (None, "trial_index", {"time_elapsed": lambda n: 900 * n}),
}


def study(seed, shape):
    person, counter, more = SHAPES[shape]
    return [
        row
        for n in range(PEOPLE)
        for row in many(
            TRIALS,
            f"{seed}/{n}",
            1 + n / 4,
            **{"subject": None, "acc": lambda i: int(i % 7 > 0), counter: lambda i: i, **more}
            | ({person: f"R_{n}"} if person else {}),
        )
    ]


def effects(reading):
    """Each person's Stroop effect, whatever they are called."""
    right = reading.trials[reading.trials["correct"] == 1]
    means = right.pivot_table("rt_ms", "participant", "condition")
    return sorted((means["incongruent"] - means["congruent"]).round(6))


def true_effects(rows):
    def mean(own, condition):
        times = [row["RT"] for row in own if row["condition"] == condition and row["acc"]]
        return sum(times) / len(times)

    people = [rows[start : start + TRIALS] for start in range(0, len(rows), TRIALS)]
    return pytest.approx(
        sorted(mean(own, "incongruent") - mean(own, "congruent") for own in people)
    )


def shuffled(rows, rng):
    return rng.sample(rows, len(rows))


def by_condition(rows, _):
    return sorted(rows, key=lambda row: row["condition"])


def reordered(rows, rng):
    names = shuffled(list(rows[0]), rng)
    return [{name: row.get(name) for name in names} for row in rows]


def renamed(rows, rng):
    others = {"RT": "latency", "acc": "is_correct", "condition": "stim_type", "subject": "x"}
    chosen = {name: other for name, other in others.items() if rng.random() < 0.5}
    return [{chosen.get(name, name): cell for name, cell in row.items()} for row in rows]


def with_another_task(rows, rng):
    column, task = rng.choice(["task", "block_type", "game"]), rng.choice(["flanker", "arrows"])
    others = [row | {"RT": rng.randrange(300, 500), column: task} for row in rows]
    hidden = {"condition": "-"} if rng.random() < 0.5 else {}
    return [row | hidden | {column: "stroop"} for row in rows] + others


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("seed", range(16))
def test_the_same_result_or_a_message(read_file, shape, seed):
    rng, rows = Random(f"{seed}{shape}"), study(seed, shape)
    due = true_effects(rows)
    for change in (with_another_task, shuffled, by_condition, reordered, renamed):
        rows = change(rows, rng) if rng.random() < 0.4 else rows
    try:
        reading = read_file(rows)
    except StrooplabError:
        return
    assert effects(reading) == due or any("pooled" in each for each in reading.warnings)


@pytest.mark.parametrize("shape", ["named", "coded"])
@pytest.mark.parametrize("change", [shuffled, by_condition, reordered])
def test_order_does_not_even_need_a_message(read_file, shape, change):
    rows = study(0, shape)
    reading = read_file(change(rows, Random(0)))
    assert (effects(reading), reading.warnings) == (true_effects(rows), ())


def test_shuffled_trials_keep_their_numbers(read_file):
    rows = shuffled(study(0, "named"), Random(0))
    trials = read_file(rows).trials
    assert dict(trials[["rt_ms", "trial"]].values) == {row["RT"]: row["trial"] for row in rows}


@pytest.mark.parametrize("counter", ["trial", "trial_index", "onset"])
def test_unnamed_practice_is_noticed_in_any_order(read_file, counter):
    rows = many(60, part=lambda n: "ab"[n >= 8], **{counter: lambda n: n})
    assert read_file(shuffled(rows, Random(0))).warnings == read_file(rows).warnings != ()


def test_fixation_rows_are_no_errors_in_any_order(read_file):
    rows = many(20, screen="word")
    rows += [row | {"screen": "fixation", "acc": 0, "RT": 500} for row in rows]
    assert len(read_file(shuffled(rows, Random(0))).trials) == 20


@pytest.mark.parametrize("seed", range(4))
def test_of_two_spellings_of_a_column_the_fuller_is_taken(read_file, seed):
    rows = study(0, "named")
    rows = [row | {"Subject": row["subject"] if n > 30 else ""} for n, row in enumerate(rows)]
    assert effects(read_file(reordered(rows, Random(seed)))) == true_effects(rows)


def test_one_persons_shuffled_rows_are_one_person(read_file):
    rows = study(0, "jsPsych")[:TRIALS]
    assert effects(read_file(shuffled(rows, Random(0)))) == true_effects(rows)


@pytest.mark.parametrize("column", ["subject", "condition", "acc", "RT", "trial"])
@pytest.mark.parametrize("cell", ["unintelligible", "?!", "", "99x", "a,b"])
def test_one_odd_cell_costs_one_trial(read_file, column, cell):
    rows = study(0, "named")
    rows[9][column] = "ODD"
    lines = [",".join(rows[0]), *(",".join(map(str, row.values())) for row in rows), ""]
    reading = read_file("\n".join(lines).replace("ODD", cell))
    assert len(reading.trials) == len(rows) or (len(reading.trials) == len(rows) - 1)
    assert {row["RT"] for row in rows[:9] + rows[10:]} <= set(reading.trials["rt_ms"])
    assert len(reading.trials) == len(rows) or "Left out" in reading.notes[-1] or reading.warnings


def test_the_stroop_task_is_not_left_out_for_another_that_has_labels(read_file):
    stroop = many(
        12, 1, condition="-", kind="stroop", word="red", ink=lambda n: ("red", "blue")[n % 2]
    )
    rows = stroop + many(12, 2, kind="arrows", word="-", ink="-")
    with pytest.raises(StrooplabError, match="--keep kind=stroop"):
        read_file(rows)
    assert read_file(rows, keep={"kind": "stroop"}).trials["rt_ms"].tolist() == [
        r["RT"] for r in stroop
    ]
    with pytest.raises(StrooplabError, match="go by word and ink"):
        read_file([row | {"kind": None} for row in rows])
