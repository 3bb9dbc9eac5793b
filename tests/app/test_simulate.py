import pytest

from strooplab.app.options.study_choice import StudyChoice
from strooplab.app.simulate import SimulateRequest, simulate
from strooplab.errors import StrooplabError
from support.sessions import rows_of


@pytest.mark.parametrize(("days", "sessions"), [(None, 2), (3, 6)])
def test_a_seed_reproduces_simulated_files_which_say_what_they_are(tmp_path, days, sessions):
    def files(name, interference):
        study, out = StudyChoice("confusion", trials=6, seed=3), tmp_path / name
        request = SimulateRequest(
            study=study, participants=2, days=days, interference=interference, out=out
        )
        return {path.name: path.read_bytes() for path in simulate(request).folder.iterdir()}

    assert files("a", 80) == files("b", 80.0)
    sources = [{row["source"] for row in rows_of(path)} for path in tmp_path.glob("a/*.csv")]
    assert sources == [{"simulated"}] * sessions


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"bad_days": 2}, "'bad_days' describes a history: add days="),
        ({"tag": ["tea"]}, "'tag' describes a history"),
        ({"days": 11, "bad_days": 2}, "room for 1"),
        ({"days": 5, "curve": "powr"}, "Did you mean 'power'"),
        ({"days": 5, "tag": ["tea=1001"]}, "at most 1000 ms"),
        ({"days": 20_000, "participants": 100}, "the limit is"),
    ],
)
def test_an_impossible_history_is_refused_before_any_file(tmp_path, asked, message):
    with pytest.raises(StrooplabError, match=message):
        simulate(SimulateRequest(study=StudyChoice("stroop"), out=tmp_path / "out", **asked))
    assert not (tmp_path / "out").exists()
