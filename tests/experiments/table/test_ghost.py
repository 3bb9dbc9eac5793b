"""A ghost is fitted to simulated people whose figures are known."""

from dataclasses import replace
from random import Random

import pytest

from strooplab.errors import StrooplabError
from strooplab.experiments.design.plan import make_plan
from strooplab.experiments.design.study import load_study
from strooplab.experiments.session.rows import Identity
from strooplab.experiments.simulation.people import Person
from strooplab.experiments.simulation.sessions import simulated_rows
from strooplab.experiments.table.ghost import fit_ghost
from strooplab.store.record import SessionRecord
from strooplab.store.writer import write_session

TRUTH = Person(300, 80, 200, 150, 20, 180, error_rate=0.05, conflict_error_rate=0.2, call_rate=0.4)
SESSION = "2026-03-01T10:00:00.000+01:00"


def task(variant):
    return load_study(variant).tasks[0]


def record(folder, name, variant, person=TRUTH, trials=96, **columns):
    plan = make_plan(load_study(variant, {"trials": trials}), 1)
    rows, _ = simulated_rows(plan, Identity(name, SESSION, "window"), person, Random(name))
    rows = [replace(row, **columns) for row in rows]
    keys = {"format": 1, "participant": name, "study": variant, "session": SESSION}
    write_session(folder, SessionRecord.of(keys), rows)


def test_the_ghost_recovers_a_known_person(tmp_path):
    record(tmp_path, "Ada", "meschugge-1988", trials=1500)
    ghost = fit_ghost([tmp_path], task("meschugge-1988"), None)
    assert (ghost.participant, ghost.trials, ghost.simulated) == ("Ada", 1500, False)
    for name in ("slowness_ms", "sigma_ms", "tau_ms", "interference_ms", "switch_ms"):
        assert getattr(ghost.person, name) == pytest.approx(getattr(TRUTH, name), abs=35), name
    assert ghost.person.error_rate == pytest.approx(0.06, abs=0.03)  # false calls add to it
    assert ghost.person.conflict_error_rate == pytest.approx(0.2, abs=0.04)
    assert ghost.person.call_rate == pytest.approx(0.4, abs=0.1)


def test_the_nearest_task_counts_and_bots_do_not(tmp_path):
    record(tmp_path, "Ada", "stroop", replace(TRUTH, slowness_ms=0))
    record(tmp_path, "Ada", "confusion-pro", replace(TRUTH, slowness_ms=700))
    record(tmp_path, "Bot 1", "confusion", bot="easy")
    ghost = fit_ghost([tmp_path], task("confusion"), None)
    assert ghost.variants == ("confusion-pro",)
    assert ghost.person.slowness_ms == pytest.approx(700, abs=100)
    assert len(fit_ghost([tmp_path], task("meschugge-2009"), None).variants) == 2


def test_whose_ghost_it_is_must_be_clear(tmp_path):
    record(tmp_path, "Ada", "stroop")
    record(tmp_path, "Bo", "stroop", source="simulated")
    record(tmp_path, "Cem", "stroop", trials=6)
    game = task("confusion")
    assert fit_ghost([tmp_path], game, None, player="Ada").participant == "Ada"
    assert fit_ghost([tmp_path], game, "Bo", player="Ada").simulated
    for wanted, message in ((None, "ghost_of="), ("Adda", "mean 'Ada'"), ("Cem", "needs 10")):
        with pytest.raises(StrooplabError, match=message):
            fit_ghost([tmp_path], game, wanted)
