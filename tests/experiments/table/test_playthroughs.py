"""Each variant's stored game among bots. STROOPLAB_REWRITE=1 writes them anew, for review."""

import os
from pathlib import Path

import pytest

from strooplab.experiments.table.table import play_unseen
from strooplab.experiments.table.transcript import transcript
from strooplab.rules.rescore import rescore
from support.table import TABLE_VARIANTS, game_rows, setup_of

STORED = Path(__file__).with_name("playthroughs")
# Some take another road than the default, so that the penalties and the full hand are on record.
CHOICES = {
    "confusion-pro": {"rules": {"penalty": "wrong-or-last"}},
    "confusion-action": {"rules": {"penalty": "wrong"}},
    "meschugge-1988": {"settings": {"hand": "full"}},
}


def played(variant, folder, seed=1, levels=("easy", "medium", "easy"), **choices):
    setup = setup_of(variant, seed=seed, window=False, bots=len(levels), levels=levels, **choices)
    table = setup.table()
    with table.create_file(folder) as file:
        play_unseen(table, file)
    return table


@pytest.mark.parametrize("variant", TABLE_VARIANTS)
def test_the_stored_playthrough(variant, tmp_path):
    choices = CHOICES.get(variant, {})
    table = played(variant, tmp_path, seed=TABLE_VARIANTS.index(variant), **choices)
    sets = "".join(f" --set {k}={v}" for each in choices.values() for k, v in each.items())
    command = f"{variant} --no-window --bots 3 --level easy medium --seed {table.seed}{sets}"
    text = f"Simulated: strooplab play {command}\n\n{transcript(table)}\n"
    path = STORED / f"{variant}.txt"
    if os.environ.get("STROOPLAB_REWRITE"):
        path.write_text(text, "utf-8")
    assert text == path.read_text("utf-8")

    rows = game_rows(tmp_path)
    assert [(int(r["trial"]), r["starter"], int(r["points"])) for r in rows] == [
        (each.number, f"Bot {each.starter + 1}", points)
        for each in table.match.rounds
        for points in each.after
    ]
    assert {(r["phase"], r["source"]) for r in rows} == {("test", "simulated")}
    assert [r["bot"] for r in rows[:3]] == ["easy", "medium", "easy"]
    assert all(rescore(r).correct == (r["correct"] == "1") for r in rows)
    assert all(r["word"] and r["colour"] and r["condition"] != "congruent" for r in rows)


def test_harder_bots_are_faster_and_right_more_often_and_all_are_misled(tmp_path):
    times, right, errors = {}, {}, []
    for seed in range(12):
        played("meschugge-2009", tmp_path / str(seed), seed, ("easy", "medium", "hard"))
        for row in game_rows(tmp_path / str(seed)):
            right[row["bot"]] = right.get(row["bot"], 0) + int(row["correct"])
            times.setdefault(row["bot"], []).extend([float(row["rt_ms"])] if row["rt_ms"] else [])
            errors.append(row["error"])
    means = {level: sum(each) / len(each) for level, each in times.items()}
    assert means["hard"] + 300 < means["medium"] < means["easy"] - 300
    assert right["hard"] > right["medium"] > right["easy"]
    assert {"ignored-feature", "other-rule", "contra-card", "false-alarm"} <= set(errors)
