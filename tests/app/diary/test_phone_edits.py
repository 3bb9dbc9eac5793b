import json

from strooplab.app.diary.days import DayEditRequest, edit_day
from support.command import ROOT
from support.diary import history, sessions
from support.published import code_of, collected, result_in

BACKUP = ROOT / "tests" / "frozen" / "phone-1" / "backup.txt"


def test_a_frozen_backup_is_collected_with_its_edits_and_its_experiment(home):
    done = collected(home, BACKUP)
    assert (len(done.sessions), done.damaged, done.warnings) == (2, [], [])
    assert [(s["left_out"], s["tags"], s["experiment_day"]) for s in sessions()] == [
        ("discarded", {"coffee": True}, None),
        (None, {"sleep": 6.5}, 1),
    ]
    on_phone = [day["scores"]["task_rt_ms"] for day in json.loads(BACKUP.read_bytes())["days"]]
    assert [s["task_rt_ms"] for s in sessions()] == [round(ms, 2) for ms in on_phone]
    assert history()["participants"]["Simulated"]["experiments"][0]["tag"] == "tea"


def test_an_edit_at_the_desk_holds_until_the_phone_edits_that_day_again(home):
    first = collected(home, BACKUP).sessions[0].path
    edit_day(DayEditRequest(file=first.name, tag=["desk"]))
    collected(home, BACKUP)
    assert sessions()[0]["tags"] == {"desk": True}
    later = {"tags": ["phone"], "left_out": False, "edited": "2031-06-01T08:00:00.000+02:00"}
    code = code_of(result_in(BACKUP.read_text("utf-8")) | later)
    assert collected(home, BACKUP, code).repeats == 3
    collected(home, BACKUP)
    assert (sessions()[0]["tags"], sessions()[0]["left_out"]) == ({"phone": True}, None)
