"""Whether the demo's two minutes show a newcomer their effect."""

import pandas as pd

from strooplab.analysis.results.summary import summarise
from strooplab.cli import main
from support.trials import reading_of, simulated


def test_the_demo_has_only_what_it_reports_and_ends_in_a_few_plain_lines(tmp_path, capsys):
    assert (
        main(["simulate", "demo", "--participants", "1", "--seed", "1", "--out", str(tmp_path)])
        == 0
    )
    capsys.readouterr()
    assert main(["analyze", str(tmp_path), "--brief"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) < 20
    assert [line.split(",")[0] for line in lines if "answers took" in line] == [
        *("In Stroop", "In Confusion", "In Meschugge Colour")
    ]
    assert len([line for line in lines if "██" in line]) == 6
    summary = summarise(reading_of(simulated("demo", 1)))
    assert [len(names) for names in summary.condition_names.values()] == [2, 2, 2]


def test_most_real_newcomers_are_slower_with_conflict_in_so_many_trials(reference_data):
    """The first trials of each of the 47 people of Hedge and colleagues."""
    conditions = summarise(reading_of(simulated("demo", 1))).conditions
    (count,) = set(conditions.query("variant == 'stroop'")["trials"])
    names, people = ["block", "trial", "unused", "condition", "correct", "seconds"], []
    for path in (reference_data / "published/hedge2018-study1").glob("*Stroop1.csv"):
        own = (
            pd.read_csv(path, names=names).query("condition != 1").groupby("condition").head(count)
        )
        own["condition"] = own["condition"].map({0: "congruent", 2: "incongruent"})
        people.append(own.assign(participant=path.stem, rt_ms=1000 * own["seconds"]))
    trials = pd.concat(people)[["participant", "condition", "correct", "rt_ms"]]
    effects = summarise(trials).person_effects
    slower, clearly = (effects["ms"] > 0).sum(), (effects["ci_low_ms"] > 0).sum()
    assert (len(effects), slower, clearly) == (47, 41, 15)
