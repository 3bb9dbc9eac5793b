from strooplab.app import track
from strooplab.cli import main
from support.simulated_window import seat


def test_each_ending_is_told_with_what_to_do_next(tmp_path, capsys, monkeypatch):
    def said(*words, **person):
        seat(monkeypatch, track, **person)
        assert main(["track", "--trials", "8", "--out", str(tmp_path), *words]) == 0
        return capsys.readouterr().out

    first = said("--tag", "tea")
    assert first.startswith("Daily test for me: Stroop")
    assert "600 ms" in first and first.endswith(f"Your history: strooplab trend {tmp_path}\n")
    second = said("--participant", "Ann", "--practice", "0", wrong=True)
    assert second.startswith("'Ann' is new here. Known to --participant: me.")
    assert "too few right answers" in second and second.endswith("--participant Ann\n")
    stopped = said(stop_after=3)
    assert "Stopped after 3 trials" in stopped and stopped.endswith("count in your history.\n")
    assert said(stop_after=0).endswith("nothing was saved.\n")
