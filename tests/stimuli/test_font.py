import pytest
from PIL import features

from strooplab.app.options.study_choice import StudyChoice
from strooplab.app.run import RunRequest, run
from strooplab.errors import StrooplabError
from strooplab.stimuli.font import require_shaping
from support.studies import protocol_in


@pytest.fixture
def no_fribidi(monkeypatch):
    monkeypatch.setattr(features, "check", lambda name: False)


@pytest.mark.parametrize(
    ("text", "script"), [("אדום", "Hebrew"), ("أحمر", "Arabic"), ("लाल", "Devanagari")]
)
def test_text_that_cannot_be_shaped_is_refused(no_fribidi, text, script):
    require_shaping("GRÜN ЖЁЛТЫЙ 赤 빨강 ← “so”")
    with pytest.raises(StrooplabError, match=f"{script} text needs the library FriBiDi"):
        require_shaping(f"RED {text}")


def test_the_refusal_comes_before_the_window_and_leaves_no_file(no_fribidi, monkeypatch, tmp_path):
    monkeypatch.setattr("strooplab.app.run.require_display", lambda: None)
    study = StudyChoice(protocol_in(tmp_path, items="text,ink\nאדום,red\nכחול,blue"), practice=0)
    with pytest.raises(StrooplabError, match="Hebrew text needs"):
        run(RunRequest(study=study, out=tmp_path / "out"))
    assert list((tmp_path / "out").iterdir()) == []
