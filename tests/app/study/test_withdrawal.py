import json
import shutil

import pytest

from strooplab.app import run as use_case
from strooplab.app.options.study_choice import StudyChoice
from strooplab.app.study.roll import roll
from strooplab.app.study.withdrawal import WithdrawRequest, withdraw
from strooplab.errors import StrooplabError
from strooplab.store.sessions import Store
from support.classroom import protocol_file
from support.simulated_window import seat


@pytest.fixture
def study(tmp_path):
    top = 'counterbalance = ["keys"]\nsessions = 2'
    return StudyChoice(str(protocol_file(tmp_path, top, part="trials = 12\npractice = 0")))


@pytest.fixture
def take(study, tmp_path, monkeypatch):
    def take(participant=None, stop_after=None):
        seat(monkeypatch, use_case, stop_after=stop_after)
        request = use_case.RunRequest(study=study, participant=participant, out=tmp_path / "data")
        return use_case.run(request).path

    return take


def test_the_roll_says_who_is_done_and_who_comes_next(study, take, tmp_path):
    take(), take("P001"), take(), take("P002", stop_after=3)
    lost = take()
    lost.with_suffix(".json").write_text("{")
    found = roll(Store(tmp_path / "data"), study.load())
    assert {code: found.is_done(code) for code in found.people} == {"P001": True, "P002": False}
    assert (found.newcomer.participant, found.unreadable) == ("P004", (lost,))


def test_a_withdrawn_persons_place_is_filled_under_a_new_code(study, take, tmp_path):
    folder = tmp_path / "data"
    take(), take()
    for leaving, stand_in in (("P001", "R001"), ("R001", "RR001")):
        withdraw(WithdrawRequest(folder=folder, participant=leaving, study="quick"))
        assert roll(Store(folder), study.load()).newcomer.participant == stand_in
        take()
    found = roll(Store(folder), study.load())
    assert {code: own[0].record.number for code, own in found.people.items()} == {
        "P002": 2,
        "RR001": 1,
    }
    assert found.newcomer.participant == "P003"


def test_a_withdrawal_takes_all_of_one_person_and_nothing_of_a_namesake(take, tmp_path):
    folder = tmp_path / "data"
    take("A.B")
    theirs = set(folder.glob("[!.]*"))
    take("A B").with_suffix(".corrections.json").write_text("{}")
    withdraw(WithdrawRequest(folder=folder, participant="A B", study="quick"))
    assert set(folder.glob("[!.]*")) == theirs
    assert withdraw(WithdrawRequest(folder=folder, participant="A B")).paths == ()
    with pytest.raises(StrooplabError, match="no session of 'A_B'"):
        withdraw(WithdrawRequest(folder=folder, participant="A_B"))


@pytest.mark.parametrize("other", [{"study": "semantic"}, {"study": "stroop", "source": "browser"}])
def test_a_withdrawal_leaves_the_same_code_of_another_study_or_a_page(take, tmp_path, other):
    own = take("P001")
    theirs = own.with_name("P001_semantic_20260101-090000.csv")
    shutil.copy(own, theirs)
    record = json.loads(own.with_suffix(".json").read_text())
    theirs.with_suffix(".json").write_text(json.dumps(record | other))
    found = withdraw(WithdrawRequest(folder=own.parent, participant="P001", study="quick"))
    assert len(found.sessions) == 1
    assert set(own.parent.glob("P001*")) == {theirs, theirs.with_suffix(".json")}


def test_a_withdrawal_that_was_killed_halfway_is_finished(take):
    own = take("P001")
    own.unlink()
    withdraw(WithdrawRequest(folder=own.parent, participant="P001", study="quick"))
    assert not list(own.parent.glob("P001*"))
