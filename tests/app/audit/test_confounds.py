import pytest

from strooplab.app.audit import dealt_study
from strooplab.app.audit.design_checks import design_checks
from strooplab.cli import main
from support.studies import COLOURS, ISPC, ITEM_PART, protocol_in, study_in

STROOP = '[[part]]\nvariant = "stroop"\n'
BY_PC = '[analysis]\nwithin = ["condition", "pc"]\n'
ORDER = 'counterbalance = ["order"]\n'


@pytest.fixture(autouse=True)
def few_sequences(monkeypatch):
    monkeypatch.setattr(dealt_study, "_TRIALS", 1500)


def parts(factor, **levels):
    return "".join(
        f'{STROOP}factors = {{ {factor} = "{level}" }}\n{keys}\n' for level, keys in levels.items()
    )


def found(tmp_path, text, items=ISPC, verdict="confounded"):
    """The amount of each imbalance with that verdict, by effect and measure."""
    checks = design_checks(study_in(tmp_path, f"practice = 0\n{text}", items))
    assert checks.problems == ()
    return {
        (each.effect, measure): round(own.amount, 2)
        for each in checks.effects
        for measure, own in each.measures.items()
        if own.verdict == verdict
    }


@pytest.mark.parametrize("planned", ["", BY_PC])
def test_the_classic_item_specific_design_is_caught(tmp_path, planned):
    # (75% - 25%) - (25% - 75%), and (18 / 6) / (6 / 18).
    due = {("condition:pc", "contingency"): 1, ("condition:pc", "frequency"): 9}
    # Without rotation, red is half of the mostly congruent trials and none of the others.
    due |= {("pc", "ink"): 0.5} | ({} if planned else {("Stroop effect", "ink"): 0.25})
    assert found(tmp_path, ITEM_PART + planned) == due


def test_lists_without_diagnostic_items_are_caught_in_parts_and_in_groups(tmp_path):
    high, low = (f"shares = {{ congruent = {c}, incongruent = {4 - c} }}" for c in (3, 1))
    within = found(tmp_path, ORDER + parts("pc", high=high, low=low) + BY_PC)
    grouped = f'groups = ["a", "b"]\n{STROOP}group = "a"\n{high}\n{STROOP}group = "b"\n{low}'
    for effect, own in (("condition:pc", within), ("condition:group", found(tmp_path, grouped))):
        # (75% - 8.3%) - (25% - 25%), and (18 / 2) / (6 / 6).
        assert (own[effect, "contingency"], own[effect, "frequency"]) == (0.67, 9)
        assert (effect, "position") not in own


def test_a_fixed_order_threatens_the_factor_and_its_interaction_and_turns_mend_it(tmp_path):
    text = parts("pc", high="", low="") + BY_PC
    assert found(tmp_path, text) == {("pc", "position"): 0.5, ("condition:pc", "position"): 0.5}
    assert found(tmp_path, ORDER + text) == {}


def test_before_and_after_is_later_by_design_and_the_groups_share_that(tmp_path):
    text = f'groups = ["a", "b"]\n{parts("time", before="", after="")}'
    text += '[analysis]\nwithin = ["time"]\nbetween = ["group"]'
    assert found(tmp_path, text) == {}
    assert found(tmp_path, text, verdict="built in") == {("time", "position"): 0.5}


def words(column, **kinds):
    """A table in which each kind has so many words, in so many inks, so many times."""
    rows = [
        f"{kind.upper()}{n},{COLOURS[(n + i) % 4]},{count},{kind}"
        for kind, (texts, inks, count) in kinds.items()
        for n in range(texts)
        for i in range(inks)
    ]
    return "\n".join([f"text,ink,count,{column}", *rows])


@pytest.mark.parametrize("column", ["valence", "condition"])
def test_unequal_frequency_is_caught(tmp_path, column):
    items = words(column, sad=(4, 4, 6), plain=(12, 4, 2))
    assert found(tmp_path, ITEM_PART, items) == {(column, "frequency"): 3}


def test_words_in_fewer_inks_are_caught_unless_each_comes_only_once(tmp_path):
    items = words("valence", sad=(8, 2, 3), plain=(4, 4, 3))
    assert found(tmp_path, ITEM_PART, items) == {("valence", "contingency"): 0.25}
    assert found(tmp_path, ITEM_PART, words("valence", sad=(48, 1, 1), plain=(12, 4, 1))) == {}


def test_parts_that_repeat_their_keys_differently_are_caught(tmp_path):
    text = ORDER + parts("pc", high="", low='repeats = "none"') + BY_PC
    assert found(tmp_path, text)["pc", "repetition"] == pytest.approx(0.2, abs=0.06)


def test_the_differences_of_a_plain_stroop_task_are_built_in(tmp_path):
    own = found(tmp_path, STROOP, verdict="built in")
    # Half of RED's trials are red and a sixth blue. Those items come 8 and 8 / 3 times.
    assert own["Stroop effect", "contingency"] == 0.33
    assert own["Stroop effect", "frequency"] == pytest.approx(3, abs=0.05)


def test_a_fixed_seed_is_judged_by_its_one_sequence(tmp_path):
    checks = design_checks(study_in(tmp_path, f'seed = 3\nrepeats = "matched"\n{STROOP}'))
    repetition = checks.effects[1].measures["repetition"]
    assert (checks.sequences, repetition.verdict) == (1, "confounded")
    assert [share for _, share in repetition.cells] == pytest.approx([8 / 31, 7 / 31])
    assert "'seed'" in str(repetition.remark)


@pytest.mark.parametrize(
    ("planned", "problem"),
    [
        ('within = ["condition"]\nbetween = ["pc"]', "so it belongs under 'within'"),
        ('within = ["condition"]\nkeep = { pc = "middle" }', "no trial has pc = middle"),
        ('within = ["colour", "pc"]', "not fully crossed"),
        ('within = ["session"]', "Add sessions = 2"),
    ],
)
def test_an_analysis_that_cannot_be_made_does_not_pass(tmp_path, planned, problem):
    checks = design_checks(study_in(tmp_path, f"{ITEM_PART}[analysis]\n{planned}"))
    assert not checks.passed
    assert problem in str(checks.problems[0])


def test_a_cycle_past_the_limit_is_not_audited(tmp_path, monkeypatch):
    monkeypatch.setattr(dealt_study, "MOST_IN_CYCLE", 300)
    checks = design_checks(study_in(tmp_path, ORDER + parts("pc", high="", low="")))
    assert (checks.passed, checks.effects) == (False, ())


def test_the_dry_run_names_the_effect_the_cause_and_the_cure_in_few_lines(tmp_path, capsys):
    items = words("valence", sad=(20, 4, 4), plain=(80, 4, 1))
    assert (
        main(["run", protocol_in(tmp_path, f"soa_ms = 1000\n{ITEM_PART}", items), "--dry-run"]) == 0
    )
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert len(lines) < 40
    assert "valence even even 4.0× even even FAIL" in lines
    assert "Each item comes once (valence = plain) and 4 times (valence = sad)." in lines
    assert lines[-1] == "Audit not passed: 1 effect confounded."
    # 652 trials of 500 + 500 + 1000 + 650 ms, 12 marks of 400 ms, and 19 screens of 10 s.
    assert "Expected duration: 32 min" in lines
