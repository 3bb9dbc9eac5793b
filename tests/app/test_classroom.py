import json
import socket

import httpx
import pytest

from strooplab.app.classroom import ClassRequest, open_class
from strooplab.app.options.study_choice import StudyChoice
from strooplab.errors import StrooplabError
from strooplab.experiments.design.study import load_study
from strooplab.web.common.browser_limits import shortening
from strooplab.web.common.serving import serving
from support.classroom import protocol_file


def opened(target, out, port=0):
    return open_class(
        ClassRequest(study=StudyChoice(str(target)), out=out, host="127.0.0.1", port=port)
    )


def minutes(study):
    """For a slow pupil, at 1.2 s an answer."""
    design = study.tasks[0].design
    trial_ms = max(design.gap_ms) + max(design.fixation_ms) + 1200
    return (design.trials + design.practice) * trial_ms / 60_000


def test_only_a_bare_variant_is_shortened_and_both_ready_lessons_fit(tmp_path):
    assert minutes(load_study("stroop", shortening(load_study("stroop")))) < 2.5
    assert minutes(load_study("classroom")) < 3
    (tmp_path / "stroop.toml").write_text('[[part]]\nvariant = "stroop"\ntrials = 9\npractice = 0')
    for target in ("lab-stroop", "simple-rt", str(tmp_path / "stroop.toml")):
        assert shortening(load_study(target)) == {}


def test_the_caller_serves_the_class_and_can_open_it_again_after_an_error(tmp_path):
    with pytest.raises(KeyboardInterrupt), opened("stroop", tmp_path) as first:
        with serving(first.app, first.listener):
            for url in (first.join_url, first.projector_url):
                assert httpx.get(url, trust_env=False, follow_redirects=True).status_code == 200
        raise KeyboardInterrupt
    with opened("stroop", tmp_path) as again:
        assert (first.already_joined, again.already_joined) == (None, 0)
        assert (again.join_url, again.warnings) == (first.join_url, ())
    assert (again.saved_trials(), again.listener.fileno()) == (0, -1)


@pytest.mark.parametrize(
    ("table", "said"),
    [("markers = { lsl = true }", "cannot send markers"), ("voice = {}", "cannot take spoken")],
)
def test_what_a_browser_cannot_do_is_refused(tmp_path, table, said):
    with (
        pytest.raises(StrooplabError, match=said),
        opened(protocol_file(tmp_path, table), tmp_path / "out"),
    ):
        pass
    assert not (tmp_path / "out").exists()


def test_a_size_in_degrees_is_not_claimed(tmp_path):
    table = "screen = { viewing_distance_cm = 60, width_cm = 50, letter_height_deg = 1 }"
    with opened(protocol_file(tmp_path, table), tmp_path) as class_:
        (warning,) = class_.warnings
    assert "[screen]" in str(warning)
    state = json.loads(next(tmp_path.rglob("class.json")).read_text())
    assert state["task"]["protocol"]["screen"] is None


def test_a_port_in_use_and_an_unwritable_folder_are_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with (
            pytest.raises(StrooplabError, match=f"port {port} is in use"),
            opened("stroop", tmp_path, port),
        ):
            pass
    (tmp_path / "file").touch()
    with pytest.raises(StrooplabError, match="it is a file"), opened("stroop", tmp_path / "file"):
        pass


def test_a_teacher_without_a_terminal_is_sent_back_to_the_start_page(tmp_path):
    request = ClassRequest(tasks=["stroop"], out=tmp_path, host="127.0.0.1", port=0)
    with open_class(request, from_start_page=True) as class_, serving(class_.app, class_.listener):
        page = httpx.get(class_.projector_url, trust_env=False).text
    assert "on the start page" in page
    assert class_.restart not in page
