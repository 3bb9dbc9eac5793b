import json
import re
import shutil
import sys
import time

import pytest

from strooplab.app.audit import dealt_study
from strooplab.app.audit.design_checks import design_checks
from strooplab.cli import main
from strooplab.experiments.design.study import load_study
from support.command import ROOT
from support.sessions import rows_of

# Each study with the effect that it is for, and trials on which that can be planted.
STUDIES = {
    "list-wide": ("condition:pc", "condition=incongruent,pc=high"),
    "item-specific": ("condition:pc", "condition=incongruent,pc=high"),
    "semantic": ("condition", "condition=associate"),
    "emotional": ("valence", "valence=negative"),
    "bilingual": ("condition:words_in", "condition=incongruent,words_in=english"),
    "soa": ("condition:soa_ms", "condition=incongruent,soa_ms=100"),
    "before-after": ("condition:group:session", "condition=incongruent,group=control,session=2"),
    "negative-priming": ("priming", "priming=control,role=probe"),
    "depletion": ("condition:group", "condition=incongruent,group=depletion"),
}


@pytest.mark.parametrize("name", STUDIES)
def test_it_passes_its_audit_with_nothing_built_in_but_time(name, monkeypatch):
    monkeypatch.setattr(dealt_study, "_TRIALS", 3000)
    study = load_study(name)
    checks = design_checks(study)
    assert (checks.passed, study.warnings, checks.variants["stroop"].warnings) == (True, (), ())
    uneven = {
        (each.effect, measure)
        for each in checks.effects
        for measure, found in each.measures.items()
        if found.verdict != "even"
    }
    assert {measure for _, measure in uneven} <= {"position"}
    assert STUDIES[name][0] in {each.effect for each in checks.effects} - {e for e, _ in uneven}


@pytest.mark.parametrize("name", STUDIES)
@pytest.mark.journeys
def test_a_planted_effect_comes_back_and_a_null_one_does_not(name, tmp_path, capsys):
    effect, where = STUDIES[name]

    def p_value(ms):
        out = str(tmp_path / str(ms))
        people = ["--participants", "6", "--seed", "1", "--interference", "0", "--practice", "0"]
        assert main(["simulate", name, *people, "--plant", f"{where}:{ms}", "--out", out]) == 0
        capsys.readouterr()
        assert main(["analyze", out, "--json"]) == 0
        terms = json.loads(capsys.readouterr().out)["anova"]
        (term,) = (t for t in terms if (t["effect"], t["measure"]) == (effect, "rt_ms"))
        return term["p_gg"]

    assert p_value(150) < 0.01
    assert p_value(0) > 0.05


@pytest.mark.journeys
def test_copies_of_all_run_in_the_real_window(screen, tmp_path):
    commands = []
    for name in STUDIES:
        assert main(["variants", name, "--copy", str(tmp_path)]) == 0
        path = tmp_path / f"{name}.toml"
        brisk = "colour_check = false\ngap_ms = 50\nfixation_ms = 50"
        text = re.sub(r"(gap_ms|fixation_ms|seconds) = \d+", "", path.read_text())
        path.write_text(text.replace("colour_check = true", brisk))
        short = ["--trials", "2", "--practice", "0", "--sync-patch"]
        commands.append(["run", str(path), *short, "--out", str(tmp_path / name)])
    # One process runs them all, since starting PsychoPy takes longer than these sessions.
    code = f"from strooplab.cli import main; exit(any(map(main, {commands})))"
    process = screen.launch(command=[sys.executable, "-c", code])
    while process.poll() is None:
        for key in ["d"] if screen.patch() else ["space", "k", "2"]:
            screen.tap(key)
        time.sleep(0.05)
    assert process.returncode == 0, process.communicate()
    for name in STUDIES:
        study, (path,) = load_study(name), (tmp_path / name).glob("*.csv")
        texts = {row.text for task in study.tasks for row in task.rows}
        rows = rows_of(path)
        assert len(rows) == 2 * len(study.tasks)
        for row in rows:
            assert (row["source"], row["input"], row["shown"] in texts) == (
                "window",
                "keyboard",
                True,
            )
            assert all(row[factor] for factor in study.protocol.analysis.within)


def test_a_copy_is_the_same_study_and_never_overwrites_an_edited_one(tmp_path, capsys):
    copy = ["variants", "list-wide", "--copy", str(tmp_path / "mine")]
    assert main(copy) == 0
    assert load_study(str(tmp_path / "mine" / "list-wide.toml")) == load_study("list-wide")
    table = tmp_path / "mine" / "items" / "list-wide-low.csv"
    table.write_text("edited")
    assert (main(copy), table.read_text()) == (1, "edited")
    assert "would be overwritten" in capsys.readouterr().err


def test_a_protocol_that_was_copied_alone_runs_and_says_whose_table_it_uses(tmp_path):
    study = load_study(shutil.copy(ROOT / "experiments" / "soa.toml", tmp_path))
    assert study.tasks == load_study("soa").tasks
    assert "strooplab's own table" in str(study.warnings[0])
