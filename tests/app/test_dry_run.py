import pytest

from strooplab.app.dry_run import DryRunRequest, dry_run
from strooplab.app.options.study_choice import StudyChoice
from support.sessions import begin, run
from support.studies import ITEM_PART, protocol_in


def test_the_audit_shows_that_equal_shares_let_a_word_predict_its_ink(tmp_path):
    (task,) = dry_run(DryRunRequest(study=StudyChoice("stroop"), out=tmp_path)).tasks
    assert (task.audit.best_guess, task.audit.chance, task.blocks) == (0.5, 0.25, 2)
    assert list(tmp_path.iterdir()) == []


def test_it_is_for_the_participant_who_comes_next(tmp_path):
    run(begin(tmp_path))
    request = DryRunRequest(study=StudyChoice("lab-stroop"), participant="anna", out=tmp_path)
    assert dry_run(request).plan.number == 2


def warnings_of(tmp_path, text):
    (tmp_path / "study.toml").write_text(text)
    request = DryRunRequest(study=StudyChoice(str(tmp_path / "study.toml")), out=tmp_path)
    checks = dry_run(request).checks
    (check,) = checks.variants.values()
    assert [rate.condition for rate in check.rates] == ["congruent", "incongruent"]
    (effect,) = checks.effects
    return [*check.warnings, *[effect.measures["repetition"].remark] * effect.confounded]


@pytest.mark.parametrize(
    ("keys", "warning"),
    [
        ("", ""),
        ('repeats = "no-stimulus-twice"', '"matched" makes them equal'),
        ("trials = 4", "cannot be dealt otherwise"),
    ],
)
def test_it_warns_of_a_confound_and_of_what_cannot_be_dealt(keys, warning, tmp_path):
    part = '[[part]]\nvariant = "stroop"\nshares = { congruent = 3, incongruent = 1 }'
    warnings = warnings_of(tmp_path, f"{keys}\n{part}")
    assert warning in " ".join(map(str, warnings))
    assert bool(warnings) == bool(warning)


def test_compare_games_keeps_each_colour_on_its_key_and_states_its_precision(tmp_path):
    found = dry_run(DryRunRequest(study=StudyChoice("compare-games"), participant="P007"))
    for task in found.tasks:
        assert task.keys[:3] == (("s", "red"), ("d", "blue"), ("f", "yellow"))
        assert task.audit.best_guess < 0.45
    assert not [warning for check in found.checks.variants.values() for warning in check.warnings]
    assert found.checks.passed
    # 27% of 650 ms, with 91.2 usable trials in each condition, and t(180) = 1.973.
    person_ms = 1.973 * 175.5 * (2 / 91.2) ** 0.5
    assert found.checks.variants["stroop"].precision.person_ms == pytest.approx(person_ms, abs=0.1)


@pytest.mark.journeys
def test_categories_that_have_inks_of_their_own_fail_the_audit(tmp_path):
    items = "text,ink,count,mood\nFEAR,red,12,sad\nFEAR,green,12,sad\n"
    items += "DESK,blue,12,plain\nDESK,yellow,12,plain"
    path = protocol_in(tmp_path, f'{ITEM_PART}[analysis]\nwithin = ["mood"]', items)
    (effect,) = dry_run(DryRunRequest(study=StudyChoice(path))).checks.effects
    faults = {name: own.amount for name, own in effect.measures.items() if own.verdict != "even"}
    assert faults == {"ink": pytest.approx(0.5)}
