import io
import zipfile

import pytest

from strooplab.analysis.results.headlines import headlines_of_files
from strooplab.experiments.design.study import load_study
from support.classroom import Caller, protocol_file, served, until
from support.published import FROZEN, collected, person


@pytest.mark.journeys
def test_collected_results_join_a_class_and_its_reveal(tmp_path):
    study, folder = (
        load_study(str(protocol_file(tmp_path, "trials = 12\npractice = 0"))),
        tmp_path / "7b",
    )
    (ann,) = collected(folder, person("Ann")).sessions
    at_home = headlines_of_files([ann.path])["stroop"].ms

    def listed():
        return {each["name"]: each["dropped"] for each in class_.teacher("state").json()["pupils"]}

    with served(study, folder) as class_:
        pupil = Caller(class_).finish(effect_ms=100)
        collected(folder, person("Ben"), FROZEN / "confusion.txt", FROZEN / "daily.txt")
        until(lambda: len(listed()) == 3)
        (result,) = class_.results()
        assert {dot["name"] for dot in result["dots"]} == {pupil.name, "Ann", "Ben"}
        assert result["ms"] == pytest.approx((100 + 2 * at_home) / 3)
        class_.room.files.check()
        state = class_.teacher("state").json()
        assert state["count"] == "3 joined · 3 finished"
        assert "results of confusion-pro do not count" in state["problem"]

        class_.teacher("drop", name="Ben", dropped=True).raise_for_status()
        assert class_.results()[0]["ms"] == pytest.approx((100 + at_home) / 2)
        files = zipfile.ZipFile(io.BytesIO(class_.teacher("download").content)).namelist()
        assert {n[5:].partition("_")[0] for n in files if n.startswith("data/") and "_" in n} == {
            "Ann",
            pupil.name,
        }
    with served(study, folder) as class_:
        assert listed() == {pupil.name: False, "Ann": False, "Ben": True}
        class_.teacher("drop", name="Ben", dropped=False)
        assert len(class_.results()[0]["dots"]) == 3
