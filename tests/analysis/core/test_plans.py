"""A protocol's [analysis] decides which trials count, and the report says where it was left."""

import json
import shutil

import pandas as pd
import pytest

from strooplab import analysis
from strooplab.analysis.results.summary import plans_of, summarise
from strooplab.cli import main
from strooplab.data.readers import read
from strooplab.errors import StrooplabError
from strooplab.experiments.design.study import load_study, restored, stored
from strooplab.store.settings.fingerprint import fingerprint
from strooplab.web.published.site import public_study
from support.report import methods_of
from support.steps import study_file

PLAN = """[analysis]
hypothesis = "Sad people are <b>slower</b>."
participants = 8
trim = "sd"
cutoff = 2
min_rt = 250
min_accuracy = 0.6
exclude = ["low-accuracy", "attention", "colour-check", "unfinished"]
correlate = ["score_mood"]
"""
BY_FLAGS = ("--ignore-plan", "--trim", "sd", "--cutoff", "2", "--min-rt", "250")


def protocol(folder, plan=PLAN, name="mood"):
    folder.mkdir(exist_ok=True)
    path = study_file(folder, top="colour_check = true")
    text = path.read_text().replace("trials = 6", "trials = 36") + plan
    (path := path.with_stem(name)).write_text(text)
    return path


def simulate(path, out, people=8, seed=1):
    words = ["simulate", path, "--out", out, "--participants", people, "--seed", seed]
    assert main(list(map(str, words))) == 0
    return out


def edit(path, **keys):
    path.write_text(json.dumps(json.loads(path.read_text()) | keys))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """The first four people each break a rule, and the first breaks two."""
    root = tmp_path_factory.mktemp("plan")
    records = sorted(simulate(protocol(root), root / "data").glob("*.json"))
    for number, path in enumerate(records):
        answers = json.loads(path.read_text())["answers"]
        edit(path, answers=answers | {"check": "never" if number in (0, 2) else "often"})
    edit(records[0], finished=False)
    edit(records[1], colour_check={"passed": False})
    trials = pd.read_csv(file := records[3].with_suffix(".csv"), dtype=str)
    trials.loc[::2, "correct"] = "0"
    trials.to_csv(file, index=False)
    return root / "data"


@pytest.fixture
def analysed(capsys):
    def run(*words):
        capsys.readouterr()
        assert main(["analyze", *map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def effect(result):
    return result["variants"]["stroop"]["stroop_effect"]["ms"]


def kinds(result):
    return [each["kind"] for each in result["deviations"]]


def test_the_plan_does_what_its_flags_would_in_the_stated_order(data, analysed):
    result = analysed(data)
    sample = [(s["step"], s["participants"]) for s in result["flow"] if s["stage"] == "sample"]
    reasons = ("unfinished", "colour-check", "attention", "low-accuracy")
    assert sample == [("start", 8), *((why, 1) for why in reasons), ("analysed", 4)]
    codes = [json.loads(p.read_text())["participant"] for p in sorted(data.glob("*.json"))]
    by_hand = analysed(data, *BY_FLAGS, *(f"--exclude={code}" for code in codes[:4]))
    assert (effect(result), result["trim"]) == (effect(by_hand), by_hand["trim"])
    assert kinds(result) == ["participants"]
    assert result["scales"][0]["participants"] == 4
    assert not any("attention check" in line for line in result["warnings"])


def test_the_methods_state_the_plan_and_its_losses(data):
    text = " ".join(methods_of(summarise(reading := read(data), plans=plans_of(reading))))
    assert "1 participant (36 trials) for a failed attention check, as planned" in text
    assert "beyond 2 SD" in text
    assert "The analysis has 4 participants, and the plan has 8." in text


@pytest.mark.parametrize(
    ("flags", "trim", "deviated"),
    [
        (["--trim", "sd"], ["sd", 250, None, 2], []),
        (["--trim", "fixed"], ["fixed", 250, 5000, None], ["trimming"]),
        (["--trim", "none"], ["none", None, None, None], ["trimming"]),
        (["--cutoff", "3"], ["sd", 250, None, 3], ["trimming"]),
        (["--min-accuracy", "0.7"], ["sd", 250, None, 2], ["accuracy"]),
        (["--correlate", "answer_sleep"], ["sd", 250, None, 2], ["not_correlated", "correlated"]),
        (["--drop", "colour=red"], ["sd", 250, None, 2], ["exclusion"]),
        (["--within", "condition"], ["sd", 250, None, 2], ["analysis"]),
    ],
)
def test_a_flag_overrides_its_key_alone_and_is_a_deviation(data, analysed, flags, trim, deviated):
    result = analysed(data, *flags)
    assert (list(result["trim"].values()), kinds(result)) == (trim, ["participants", *deviated])


def test_python_follows_the_plan_as_the_command_does(data, analysed):
    def ms(*options):
        return analysis.effects(trials, *options).set_index("effect")["ms"]["stroop_effect"]

    trials = analysis.read_trials(data, quiet=True).query("phase == 'test'")
    assert ms() == ms(analysis.Options(include_bots=True)) == effect(analysed(data))
    assert ms(analysis.Options(trim="fixed")) == effect(analysed(data, "--trim", "fixed")) != ms()
    assert ms(analysis.Options(ignore_plan=True)) == effect(analysed(data, "--ignore-plan"))


def test_two_studies_in_one_folder_each_keep_their_plan(data, tmp_path, analysed):
    other = simulate(protocol(tmp_path, "[analysis]\nmax_rt = 650", "other"), tmp_path / "b", 3, 2)
    alone = [analysed(folder)["variants"]["stroop"]["trial_status"] for folder in (data, other)]
    both = analysed(data, other)
    assert both["variants"]["stroop"]["trial_status"] == dict(pd.DataFrame(alone).sum().astype(int))
    assert {p["study"]: p["trim"]["rule"] for p in both["plans"]} == {
        "mood": "sd",
        "other": "fixed",
    }


def test_a_plan_that_was_changed_later_does_not_replace_the_first(data, tmp_path, analysed):
    copy = shutil.copytree(data, tmp_path / "data")
    later = stored(load_study(str(protocol(tmp_path, PLAN.replace("cutoff = 2", "cutoff = 3")))))
    edit(max(copy.glob("*.json")), **later)
    result = analysed(copy)
    assert (effect(result), result["setups"]) == (effect(analysed(data)), [])
    assert kinds(result) == ["protocol", "participants"]
    assert "differs in analysis.cutoff" in result["deviations"][0]["text"]


def test_the_fingerprint_follows_the_contents_and_not_the_place(data, tmp_path, analysed):
    study = load_study(str(path := protocol(tmp_path, name="renamed")))
    same = (stored(study), public_study(study), stored(restored(stored(study), "")))
    assert set(map(fingerprint, same)) == set(analysed(data)["plans"][0]["fingerprints"])
    questions = tmp_path / "mood.csv"
    questions.write_text(questions.read_text().replace("I feel calm", "I am calm"))
    assert fingerprint(stored(load_study(str(path)))) != fingerprint(stored(study))


def test_a_plan_of_factors_alone_is_stored_as_it_was_released():
    assert set(stored(load_study("soa"))["protocol"]["analysis"]) == {"within", "between", "keep"}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("cutoff = 2", "a cutoff needs"),
        ('trim = "none"\nmin_rt = 100', "takes neither"),
        ("max_rt = 2", "should be below max_rt"),
        ("min_accuracy = 80", "analysis.min_accuracy"),
        ('exclude = ["slow"]', "low-accuracy"),
        ("participants = true", "analysis.participants"),
    ],
)
def test_a_plan_that_cannot_be_applied_is_refused_before_anyone_runs(tmp_path, keys, cause):
    with pytest.raises(StrooplabError, match=cause):
        load_study(str(protocol(tmp_path, f"[analysis]\n{keys}")))


def test_a_rule_that_can_never_apply_gets_a_warning(tmp_path):
    plan = '[analysis]\nexclude = ["attention", "colour-check"]\ncorrelate = "score_x"'
    (path := tmp_path / "a.toml").write_text(f'[[part]]\nvariant = "stroop"\n{plan}')
    assert len(load_study(str(path)).warnings) == 3
    assert load_study(str(protocol(tmp_path))).warnings == ()
