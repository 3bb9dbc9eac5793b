import pytest

from strooplab.app import run as use_case
from strooplab.app.options.study_choice import StudyChoice, VoiceChoice
from strooplab.app.play import PlayRequest, play
from strooplab.app.run import RunRequest, RunStart, run
from strooplab.app.simulate import SimulateRequest, simulate
from strooplab.errors import StrooplabError
from support.sessions import begin, rows_of
from support.simulated_window import seat
from support.speaker import spoken_session


def test_a_failed_session_is_resumed_by_the_same_request(tmp_path, monkeypatch):
    study, starts, failures, warnings = (
        StudyChoice("stroop", trials=6, practice=0, seed=3, keys=tuple("asdf")),
        [],
        [],
        [],
    )
    seat(monkeypatch, use_case, fail_after=3)
    with pytest.raises(OSError, match="No space"):
        run(RunRequest(study=study, out=tmp_path), began=starts.append, failed=failures.append)
    (failure,) = failures
    assert (starts, failure.ending, failure.trials) == ([RunStart("P001", 3)], "failed", 3)

    failure.path.write_bytes(failure.path.read_bytes()[:-20])
    seat(monkeypatch, use_case)
    done = run(RunRequest(study=study, resume=failure.path), warn=warnings.append)
    assert (done.ending, done.trials, len(rows_of(done.path))) == ("finished", 6, 6)
    assert list(map(str, warnings)) == ["the last line was cut short. That trial is run again."]


def test_a_resumed_session_refuses_another_design(tmp_path):
    with begin(tmp_path).file as file:
        request = RunRequest(study=StudyChoice("stroop", trials=7), resume=file.path)
    with pytest.raises(StrooplabError, match="keeps its own 'trials'"):
        run(request)


def test_a_resumed_session_keeps_its_way_of_answering(tmp_path):
    study = StudyChoice(spoken=VoiceChoice(no_audio_files=True))
    with spoken_session(tmp_path, "stroop", 4).file as file:
        request = RunRequest(study=study, resume=file.path)
    with pytest.raises(StrooplabError, match="keeps its own way of answering"):
        run(request)


def test_only_a_session_from_the_window_is_resumed(tmp_path):
    study = StudyChoice("confusion")
    simulate(SimulateRequest(study=study, participants=1, out=tmp_path))
    with pytest.raises(StrooplabError, match="is 'simulated'"):
        run(RunRequest(resume=next(tmp_path.glob("*.csv"))))
    game = play(PlayRequest(study=study, bots=2, no_window=True, out=tmp_path))
    with pytest.raises(StrooplabError, match="is a game"):
        run(RunRequest(resume=game.path))
